//! Networks whose rows are dependent, for structural reasons or by coincidences of small integers.

use creases_exact::{Rational, rank};
use creases_network::{Activation, Network};
use creases_progress::Progress;
use itertools::Itertools;

use super::random::{Kind, Random};
use super::{agreed, seeds};
use crate::chart::Chart;
use crate::context::Context;
use crate::count::Counter;
use crate::rows::Form;
use crate::search::Settings;
use crate::{Domain, Engine, Method};

#[test]
fn a_span_finds_only_true_dependences() {
    let mut found = 0;
    for (seed, kind) in seeds(6).cartesian_product(Kind::ALL) {
        let network = Random::new(seed, kind).network(4, &[4, 3, 5]);
        let (engine, domain) = (Engine::new(&network), Domain::cube(-1, 1, 4));
        let graph = engine.cell_graph(&domain, &Method::Split, Some(40), &Progress::default());
        let (graph, chart) = (graph.unwrap(), Chart::new(&engine, &domain).unwrap());
        let mut context = Context::new(&engine, &chart);
        for (cell, constants) in (0..graph.cells()).step_by(5).cartesian_product([false, true]) {
            context.pattern = graph.pattern(cell);
            let units = (4..engine.circuit.units() as u32).rev().step_by(1 + cell % 3);
            let forms = units.map(Form::Unit).collect_vec();
            let (mut span, _) = context.span(constants);
            let kept = forms.iter().map(|&form| span.insert(form)).collect_vec();
            let row = |&form: &Form| -> Vec<Rational> {
                let row = context.oracle.row(&context.pattern, form);
                row[..4 + usize::from(constants)].iter().map(Rational::from).collect()
            };
            let rows = forms.iter().map(row).collect_vec();
            for length in 1..=rows.len() {
                let bound = kept[..length].iter().filter(|&&kept| kept).count();
                assert!(rank(&rows[..length]) <= bound, "seed {seed}, {kind:?}");
                assert!(kind != Kind::Generic || rank(&rows[..length]) == bound, "seed {seed}");
                found += usize::from(bound < length.min(4));
            }
        }
    }
    assert!(found > 100, "{found}");
}

#[test]
fn narrow_networks_on_the_whole_space_and_cones_stay_off_big_integers() {
    for (kind, inputs, widths) in [
        (Kind::Generic, 3, &[6, 2, 6][..]),
        (Kind::Generic, 4, &[4, 4, 4]),
        (Kind::Generic, 5, &[6, 5]),
        (Kind::ZeroBias, 5, &[6, 6]),
        (Kind::ZeroBias, 8, &[8, 3]),
    ] {
        let network = Random::new(0, kind).network(inputs, widths);
        let tally =
            Engine::new(&network).count(&Domain::Space, None, &Progress::default()).unwrap();
        assert_eq!(tally.effort.exact, 0, "{kind:?}, {inputs}");
        assert_eq!(agreed(&network, &Domain::Space).0.len() as u64, tally.cells);
    }
}

#[test]
fn pieces_that_become_programs_give_the_same_graph() {
    for (seed, kind) in seeds(2).cartesian_product(Kind::ALL) {
        let inputs = 4 + seed as usize % 2;
        let widths = if kind == Kind::Mixed { vec![inputs, 2] } else { vec![inputs, 3, 2] };
        let network = Random::new(seed, kind).network(inputs, &widths);
        assert!(!agreed(&network, &Domain::Space).0.is_empty());
    }
}

#[test]
fn ties_among_small_integers_stay_off_big_integers() {
    for (inputs, widths) in [(3, &[12, 8][..]), (5, &[8, 4]), (8, &[8, 3])] {
        let network = Random::new(0, Kind::Ternary).network(inputs, widths);
        for domain in [Domain::cube(-1, 1, inputs), Domain::Space] {
            let tally = Engine::new(&network).count(&domain, None, &Progress::default()).unwrap();
            assert!(tally.cells > 20 && tally.effort.exact == 0, "{domain:?}, {tally:?}");
        }
    }
}

#[test]
fn an_apex_on_a_corner_or_under_a_biased_layer_stays_off_big_integers() {
    for kind in [Kind::ZeroBias, Kind::LateBias] {
        let network = Random::new(1, kind).network(3, &[12, 10, 6]);
        let simplex = |corners: [[i32; 3]; 4]| {
            Domain::Simplex(corners.map(|corner| corner.map(Into::into).into()).into())
        };
        let [zero, a, b, c] = [[0, 0, 0], [2, 1, 0], [-1, 2, 1], [1, -1, 3]];
        let domains = [Domain::cube(0, 1, 3), Domain::cube(-1, 1, 3), simplex([zero, a, b, c])];
        assert_eq!(agreed(&network, &simplex([a, b, zero, c])), agreed(&network, &domains[2]));
        for (domain, by_programs) in domains.into_iter().cartesian_product([false, true]) {
            let (engine, settings) =
                (Engine::new(&network), Settings { by_programs, ..Settings::default() });
            let chart = Chart::new(&engine, &domain).unwrap();
            let tally = engine.subdivide(&chart, &mut Counter, &Progress::default(), settings);
            assert_eq!(tally.effort.exact, 0, "{kind:?}, {domain:?}");
            assert_eq!(agreed(&network, &domain).0.len() as u64, tally.cells);
        }
    }
}

#[test]
fn clipped_neurons_on_the_whole_space_stay_off_big_integers() {
    for inputs in [2, 4] {
        let mut layers = Random::new(2, Kind::Generic).network(inputs, &[5, 3]).layers().to_vec();
        for layer in &mut layers[..2] {
            layer.activation = Activation::Clip { low: (-1).into(), high: 2.into() };
        }
        let network = Network::new(inputs, layers).unwrap();
        let tally =
            Engine::new(&network).count(&Domain::Space, None, &Progress::default()).unwrap();
        assert_eq!(tally.effort.exact, 0);
        assert_eq!(agreed(&network, &Domain::Space).0.len() as u64, tally.cells);
    }
}
