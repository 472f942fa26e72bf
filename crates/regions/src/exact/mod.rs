//! The one place that falls back to big integers.

mod chart;
mod gap;
mod inside;
mod stages;
mod vertex;

use std::sync::Arc;

use creases_exact::{Integer, Rational};
use rustc_hash::FxHashMap;

pub use self::chart::IntegerChart;
use self::stages::Adjoints;
pub use self::stages::IntegerStages;
pub use self::vertex::ExactVertex;
use crate::chart::Chart;
use crate::lanes::bits;
use crate::rows::Form;
use crate::{Engine, Pattern};

/// A unit's row, and the part of a pattern under which it holds.
struct KnownRow {
    row: Arc<[Integer]>,
    /// For some words of a pattern: the index, the units that were read, and those of them that were on.
    reads: Vec<(usize, u64, u64)>,
}

/// Exact rows on a chart, kept for as long as the part of the pattern that they depend on.
pub struct Oracle<'a> {
    engine: &'a Engine<'a>,
    chart: &'a Chart,
    rows: FxHashMap<u32, KnownRow>,
    vertices: vertex::Known,
    adjoints: Option<Adjoints>,
}

impl<'a> Oracle<'a> {
    pub fn new(engine: &'a Engine, chart: &'a Chart) -> Self {
        let (rows, vertices) = Default::default();
        Self { engine, chart, rows, vertices, adjoints: None }
    }

    /// A positive multiple of the coefficients of `form` on the chart, that of `w` last.
    pub fn row(&mut self, pattern: &Pattern, form: Form) -> Arc<[Integer]> {
        match form {
            Form::Frame(facet) => (0..=self.chart.dimension())
                .map(|at| self.chart.facet_coefficient(facet as usize, at).into())
                .collect(),
            Form::Unit(unit) => self.known_row(pattern, unit).row.clone(),
            // Rows of one stage share their multiple.
            Form::Lead { winner, rival } => {
                let (winner, rival) =
                    (self.row(pattern, Form::Unit(winner)), self.row(pattern, Form::Unit(rival)));
                winner.iter().zip(rival.iter()).map(|(a, b)| (a - b).into()).collect()
            }
        }
    }

    /// The coefficients of `form` on the chart, as they are.
    pub fn rational_row(&mut self, pattern: &Pattern, form: Form) -> Vec<Rational> {
        let denominator = match form {
            Form::Frame(_) => Integer::from(1),
            Form::Unit(unit) | Form::Lead { winner: unit, .. } => {
                self.chart.integers().denominator.clone()
                    * self.engine.integers().denominator(&self.engine.circuit, unit as usize)
            }
        };
        self.row(pattern, form).iter().map(|entry| (entry, &denominator).into()).collect()
    }

    /// The coefficient of each input in a kink's form, then its constant.
    pub fn row_on_inputs(&self, pattern: &Pattern, form: Form) -> Vec<Rational> {
        let (circuit, integers) = (&self.engine.circuit, self.engine.integers());
        let row = |unit: u32| {
            let denominator = integers.denominator(circuit, unit as usize);
            let (terms, constant) =
                integers.row(circuit, pattern, unit as usize, &mut Adjoints::new(circuit));
            let mut dense = vec![Rational::new(); circuit.inputs + 1];
            for (at, entry) in terms.into_iter().chain([(circuit.inputs, constant)]) {
                dense[at] = (entry, denominator).into();
            }
            dense.into_iter()
        };
        match form {
            Form::Frame(_) => unreachable!("the frame is no function of the inputs"),
            Form::Unit(unit) => row(unit).collect(),
            Form::Lead { winner, rival } => {
                row(winner).zip(row(rival)).map(|(a, b)| a - b).collect()
            }
        }
    }

    /// Whether two units of a stage have one row, and read nothing that `is_open`.
    pub fn are_tied(
        &mut self,
        pattern: &Pattern,
        units: [usize; 2],
        is_open: &dyn Fn(usize) -> bool,
    ) -> bool {
        let [first, second] = units.map(|unit| self.row(pattern, Form::Unit(unit as u32)));
        let reads = units.iter().flat_map(|&unit| &self.rows[&(unit as u32)].reads);
        let mut read =
            reads.flat_map(|&(word, read, _)| bits(read).map(move |bit| word * 64 + bit));
        first == second && !read.any(is_open)
    }

    fn known_row(&mut self, pattern: &Pattern, unit: u32) -> &KnownRow {
        let holds = |known: &KnownRow| {
            known.reads.iter().all(|&(word, read, on)| pattern.0[word] & read == on)
        };
        if !self.rows.get(&unit).is_some_and(holds) {
            let circuit = &self.engine.circuit;
            let adjoints = self.adjoints.get_or_insert_with(|| Adjoints::new(circuit));
            let row = self.engine.integers().row(circuit, pattern, unit as usize, adjoints);
            let words = adjoints.read.0.iter().enumerate().filter(|&(_, &read)| read != 0);
            let reads = words.map(|(word, &read)| (word, read, pattern.0[word] & read)).collect();
            self.rows.insert(unit, KnownRow { row: self.chart.integers().substitute(row), reads });
        }
        &self.rows[&unit]
    }
}

/// Whether `row` is a multiple, perhaps zero, of `other`, which is not zero.
pub fn is_multiple(row: &[Integer], other: &[Integer]) -> bool {
    let Some((a, b)) = row.iter().zip(other).find(|(_, entry)| **entry != 0) else { return false };
    row.iter().zip(other).all(|(x, y)| Integer::from(x * b) == Integer::from(y * a))
}
