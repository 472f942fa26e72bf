//! `creases bound`, and the constructions that attain its lower bounds.

use creases_tests::Scratch;

#[test]
fn answers_and_refusals() {
    let scratch = Scratch::default();
    scratch.write(
        "one.json",
        r#"{"layers": [{"weight": [[1]], "bias": [0]}, {"weight": [[1]], "bias": [0]}]}"#,
    );
    let lines = [
        "bound 2,8,8,1",
        "bound 1,3,3,1 --json",
        "bound 784,11,11,10,10",
        "bound 784,4096x100,10",
        "bound 3,2",
        "bound @one.json --activation clip:0:1",
        "bound 2,0,1",
        "bound 2,8.5,1",
        "bound 2,30000000,1",
        "construct folding 2,8,8,1 --bound serra",
        "construct folding 2,4,4,1 --bound serra",
        "construct sawtooth --width 3 --depth 5",
        "construct general-position --inputs 3 --neurons 6",
    ];
    insta::assert_snapshot!(lines.map(|line| scratch.transcript(line)).join("\n"));
}

#[test]
fn a_built_network_has_the_bounds_of_its_widths() {
    let scratch = Scratch::default();
    let built = scratch.json("construct folding 2,7,5,6,2 -o @net.json");
    let (of_file, of_widths) = (scratch.json("bound @net.json"), scratch.json("bound 2,7,5,6,2"));
    assert_eq!((&of_file["upper"], &of_file["lower"]), (&of_widths["upper"], &of_widths["lower"]));
    assert_eq!(built["cells"], of_widths["lower"]["best"]);
}

#[test]
fn an_affine_bottleneck_lowers_the_bounds() {
    let scratch = Scratch::default();
    scratch.json("train --dataset spiral --widths 2,6,1,6,2 --epochs 1 -o @net.onnx");
    let bounds = scratch.json("bound @net.onnx");
    assert_eq!(bounds["widths"].to_string(), "[2,6,1,6,2]");
    // Six lines make 22 cells, and six parallel cuts make 7 pieces of each.
    assert_eq!(bounds["upper"]["montufar"], "154");
    assert_eq!(bounds["lower"]["best"], "49");

    scratch.json("train --dataset face --widths 3,6,1,6,2,6,3 --epochs 1 -o @net.onnx");
    let defeat = scratch.json("defeat @net.onnx --code-layer 4 --against product");
    assert_eq!(defeat["standing"], "certified");
}

#[test]
fn a_statement_without_the_bottleneck_is_about_the_network_too() {
    let scratch = Scratch::default();
    let network = r#"{"layers": [
        {"weight": [[1, 2], [3, -1], [1, 1]]}, {"weight": [[1, 2, -1]], "activation": "identity"},
        {"weight": [[1], [-1], [2]]}, {"weight": [[1, 1, 1]]}]}"#;
    scratch.write("net.json", network);
    for (subject, code) in [("@net.json", 0), ("2,3,3,1", 0), ("2,3,2,1", 1)] {
        scratch.json(&format!("defeat {subject} --certificate @proof.json"));
        assert_eq!(scratch.run("check @proof.json @net.json").code, code, "{subject}");
    }
}
