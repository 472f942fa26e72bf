//! The decision and its certificates, against brute force on a separately cut shape.

use creases_exact::{Number, Rational};
use creases_network::{Activation, Affine, Dense, Layer};
use itertools::Itertools;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::injectivity::ExactVertex;
use crate::injectivity::tests::{brute_force_collides, random_shape};

type Point = Vec<Rational>;

/// Small whole weights put kinks through vertices, along edges and on top of each other. The
/// outputs start from the first inputs, through a skip connection, so that a yes is common.
fn random_network(rng: &mut ChaCha8Rng, inputs: usize, outputs: usize) -> Network {
    let (mut layers, mut known) = (Vec::new(), inputs);
    for _ in 0..rng.random_range(1..=2) {
        let (rows, activation) = match rng.random_range(0..5) {
            0 => (1, Activation::Clip { low: (-1).into(), high: 2.into() }),
            1 => (2, Activation::Leaky(vec![(-1).into(), Rational::from((1, 3)).into()])),
            2 => (3, Activation::Max(vec![3])),
            _ => (2, Activation::Relu),
        };
        let mut map = Affine::default();
        for _ in 0..rows {
            let bias = rng.random_range(-2..=2).into();
            map.push_row((0..known).map(|column| (column, rng.random_range(-1..=1).into())), bias);
        }
        known += activation.outputs(rows);
        layers.push(Layer { map, activation });
    }
    let (mut map, scale) = (Affine::default(), rng.random_range(1..6));
    for output in 0..outputs {
        let bends = (inputs..known)
            .map(|it| (it, Rational::from((rng.random_range(-1..=1), scale)).into()));
        map.push_row(bends.chain((output < inputs).then_some((output, Number::ONE))), Number::ZERO);
    }
    layers.push(Layer { map, activation: Activation::Identity });
    Network::new(inputs, layers).unwrap()
}

/// Halves a simplex at an edge on which `function` changes sign, until there is none.
fn bisect(simplex: Vec<Point>, function: &impl Fn(&Point) -> Rational) -> Vec<Vec<Point>> {
    let values = simplex.iter().map(function).collect_vec();
    let mut edges = (0..simplex.len()).cartesian_product(0..simplex.len());
    let Some((a, b)) = edges.find(|&(a, b)| values[a] < 0 && values[b] > 0) else {
        return vec![simplex];
    };
    let share = values[a].clone() / (values[a].clone() - &values[b]);
    let between = |(a, b): (&Rational, &Rational)| (b.clone() - a) * &share + a;
    let zero: Point = simplex[a].iter().zip(&simplex[b]).map(between).collect();
    let half = |end: usize| {
        let mut half = simplex.clone();
        half[end] = zero.clone();
        bisect(half, function)
    };
    [half(a), half(b)].concat()
}

/// Simplices that cover the shape, on each of which the network is affine.
fn affine_simplices(shape: &Shape, network: &Network) -> Vec<Vec<Point>> {
    let point = |&vertex: &usize| shape.vertex(vertex).iter().map(Number::to_rational).collect();
    let mut simplices = shape.simplices().map(|it| it.iter().map(point).collect()).collect_vec();
    for Layer { map, activation } in network.layers() {
        let kinks = |point: &Point| {
            let rows = map.apply(&network.values_at(point)).into_iter();
            match activation {
                Activation::Identity => Vec::new(),
                Activation::Max(_) => rows.tuple_combinations().map(|(a, b)| a - b).collect(),
                Activation::Clip { low, high } => rows
                    .cartesian_product([low, high])
                    .map(|(z, end)| z - end.to_rational())
                    .collect(),
                _ => rows.collect(),
            }
        };
        for kink in 0..kinks(&point(&0)).len() {
            let function = |point: &Point| kinks(point).swap_remove(kink);
            simplices = simplices.into_iter().flat_map(|it| bisect(it, &function)).collect();
        }
    }
    simplices
}

/// The result, after the checker has accepted its certificate.
fn certified(shape: &Shape, network: &Network, extent: Extent) -> Encoding {
    let encoding = decide(shape, network, extent, &Progress::default()).unwrap();
    let statement = creases_checker::check(encoding.certificate.as_ref().unwrap());
    let statement = statement.unwrap_or_else(|reason| panic!("{reason}: {shape:?} {network:?}"));
    assert_eq!(statement.contains("is injective"), encoding.verdict == Injectivity::Injective);
    encoding
}

#[test]
fn agrees_with_brute_force_for_every_activation() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let (mut yes, mut compared) = (0, 0);
    for round in 0..900 {
        let (ambient, latent) = [(1, 1), (2, 1), (2, 2), (3, 2), (3, 3), (2, 3)][round % 6];
        let shape = random_shape(&mut rng, ambient);
        let network = random_network(&mut rng, ambient, latent);
        let is_injective =
            certified(&shape, &network, Extent::Whole).verdict == Injectivity::Injective;
        yes += usize::from(is_injective);
        let simplices = affine_simplices(&shape, &network);
        if simplices.len() <= 10 {
            let corner =
                |position: Point| ExactVertex { image: network.evaluate(&position), position };
            let pieces = simplices.into_iter().map(|it| it.into_iter().map(corner).collect());
            assert_eq!(
                is_injective,
                !brute_force_collides(&pieces.collect_vec()),
                "{shape:?} {network:?}"
            );
            compared += 1;
        }
    }
    assert!((100..800).contains(&yes) && compared > 500, "{yes} {compared}");
}

/// The unit square as a grid of triangles, half of them wound the other way.
fn square(side: usize) -> Shape {
    let place = |step: usize| Number::from(Rational::from((step, side)));
    let coordinates =
        (0..=side).cartesian_product(0..=side).flat_map(|(y, x)| [place(x), place(y)]);
    let corners = (0..side).cartesian_product(0..side).map(|(y, x)| y * (side + 1) + x);
    let faces = corners.flat_map(|i| [[i, i + 1, i + side + 2], [i, i + side + 1, i + side + 2]]);
    Shape::mesh(2, coordinates.collect(), faces).unwrap()
}

/// `(x, y) ↦ (x + slope · max(x - 7/10, 0), y)` on the unit square.
fn bent(slope: i32) -> Network {
    let rows =
        |rows: &[&[i32]]| rows.iter().map(|it| it.iter().map(|&x| x.into()).collect()).collect();
    let bias = vec![Number::ZERO, Number::ZERO, Rational::from((-7, 10)).into()];
    let hidden = Dense { weight: rows(&[&[1, 0], &[0, 1], &[1, 0]]), bias };
    let output = Dense { weight: rows(&[&[1, 0, slope], &[0, 1, 0]]), bias: vec![Number::ZERO; 2] };
    Network::relu(vec![hidden, output]).unwrap()
}

#[test]
fn the_folded_share_is_the_reversed_or_collapsed_area() {
    for (slope, fold, share) in
        [(1, Fold::Kept, 0.0), (-1, Fold::Collapsed, 0.3), (-9, Fold::Reversed, 0.3)]
    {
        let encoding = certified(&square(3), &bent(slope), Extent::Whole);
        assert_eq!((encoding.cells, encoding.folded_share), (2, share));
        assert_eq!(encoding.fragments.last().unwrap().fold, fold);
        assert_eq!(encoding.verdict == Injectivity::Injective, fold == Fold::Kept);
    }
}

#[test]
fn a_sample_can_refute_but_only_the_whole_can_prove() {
    let refuted = certified(&square(16), &bent(-2), Extent::UntilCollision);
    assert!(!refuted.complete && refuted.folded_share < 0.3);
    assert!(certified(&square(16), &bent(1), Extent::UntilCollision).complete);
    let cancelled = Progress::default();
    cancelled.cancel();
    let stopped = decide(&square(16), &bent(1), Extent::Whole, &cancelled).unwrap();
    assert!(stopped.verdict == Injectivity::Unknown && stopped.certificate.is_none());
}

/// Euler's formula holds only if every cut point became one vertex.
#[test]
fn fragments_are_welded_into_a_disc() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for _ in 0..60 {
        let encoding = certified(&square(4), &random_network(&mut rng, 2, 2), Extent::Whole);
        let sides =
            encoding.fragments.iter().flat_map(|it| it.corners.iter().circular_tuple_windows());
        let edges = sides.map(|(a, b)| (a.min(b), a.max(b))).unique().count();
        assert_eq!(encoding.vertices.len() + encoding.fragments.len(), edges + 1);
    }
}

/// A path of short steps along a line, most of which are taken in stretches.
#[test]
fn a_fine_path_has_the_cells_and_folds_of_the_segment_that_it_traces() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let path = |steps: i32, rise: i32| {
        let point = |step: i32| {
            [6, rise].map(|it| Rational::from((it * (2 * step - steps), 2 * steps)).into())
        };
        Shape::polyline(2, (0..=steps).flat_map(point).collect()).unwrap()
    };
    for round in 0..90 {
        let (network, rise) = (random_network(&mut rng, 2, 1 + round % 2), [0, 6, 1][round % 3]);
        let [coarse, fine] = [1, 240].map(|steps| {
            let encoding = certified(&path(steps, rise), &network, Extent::Whole);
            (encoding.verdict == Injectivity::Injective, encoding.cells, encoding.folded_share)
        });
        assert_eq!((fine.0, fine.1), (coarse.0, coarse.1), "{network:?}");
        assert!((fine.2 - coarse.2).abs() < 1e-3, "{network:?}");
    }
}

#[test]
fn a_stretch_gives_the_pieces_that_its_simplices_give_one_by_one() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    let along = (0..200).flat_map(|step| [7, 3].map(|it| Rational::from((it * step, 500)).into()));
    let shapes = [square(30), Shape::polyline(2, along.collect()).unwrap()];
    for (shape, outputs) in shapes.iter().cartesian_product([1, 2, 2, 3]) {
        let network = random_network(&mut rng, 2, outputs);
        let (engine, count) = (Engine::new(&network), shape.simplex_count());
        let [together, singly] = [count, 1].map(|length| {
            let cut =
                |start| Block::cut(shape, &engine, start..start + length, &Progress::default());
            let blocks = (0..count).step_by(length).map(cut).collect_vec();
            let pieces = blocks.iter().flat_map(|block| &block.pieces);
            let pieces = pieces.map(|it| (it.simplex, it.pattern.clone(), it.turn, it.share));
            (pieces.collect_vec(), blocks.iter().flat_map(|it| it.corners.clone()).collect_vec())
        });
        assert_eq!(together, singly, "{network:?}");
    }
}
