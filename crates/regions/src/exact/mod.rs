//! The one place that falls back to big integers.

mod chart;
mod gap;
mod inside;
mod stages;
mod vertex;

use std::sync::Arc;

use creases_exact::{Integer, Rational};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use self::chart::IntegerChart;
pub use self::stages::IntegerStages;
pub use self::vertex::ExactVertex;
use crate::chart::Chart;
use crate::rows::Form;
use crate::{Engine, Pattern};

/// Exact rows on a chart, kept for as long as the part of the pattern that they depend on.
pub struct Oracle<'a> {
    engine: &'a Engine<'a>,
    chart: &'a Chart,
    /// For each stage, rows by their units, and vertices by their facets, of which the last is of that stage.
    rows: Vec<FxHashMap<u32, Arc<[Integer]>>>,
    vertices: Vec<FxHashMap<SmallVec<[Form; 4]>, Arc<ExactVertex>>>,
    /// The pattern under which these hold.
    pattern: Pattern,
}

impl<'a> Oracle<'a> {
    pub fn new(engine: &'a Engine, chart: &'a Chart) -> Self {
        Self { engine, chart, rows: Vec::new(), vertices: Vec::new(), pattern: Pattern::new(0) }
    }

    /// A positive multiple of the coefficients of `form` on the chart, that of `w` last.
    pub fn row(&mut self, pattern: &Pattern, form: Form) -> Arc<[Integer]> {
        match form {
            Form::Frame(facet) => (0..=self.chart.dimension())
                .map(|at| self.chart.facet_coefficient(facet as usize, at).into())
                .collect(),
            Form::Unit(unit) => self.unit_row(pattern, unit),
            // Rows of one stage share their multiple.
            Form::Lead { winner, rival } => {
                let (winner, rival) =
                    (self.unit_row(pattern, winner), self.unit_row(pattern, rival));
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
            let (terms, constant) = integers.row(circuit, pattern, unit as usize);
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
        &self,
        pattern: &Pattern,
        units: [usize; 2],
        is_open: &dyn Fn(usize) -> bool,
    ) -> bool {
        let (circuit, integers) = (&self.engine.circuit, self.engine.integers());
        let chart = self.chart.integers();
        let row =
            |unit| Some(chart.substitute(integers.settled_row(circuit, pattern, unit, is_open)?));
        row(units[0]).is_some_and(|first| row(units[1]) == Some(first))
    }

    fn unit_row(&mut self, pattern: &Pattern, unit: u32) -> Arc<[Integer]> {
        self.follow(pattern);
        let (engine, chart) = (self.engine, self.chart);
        let row = || engine.integers().row(&engine.circuit, pattern, unit as usize);
        let known = self.rows[engine.circuit.stage_index(unit as usize)].entry(unit);
        known.or_insert_with(|| chart.integers().substitute(row())).clone()
    }

    /// Forgets what need not hold under `pattern`.
    fn follow(&mut self, pattern: &Pattern) {
        let circuit = &self.engine.circuit;
        if self.pattern.0 == pattern.0 {
            return;
        }
        let changed = self.pattern.differences(pattern).next();
        let kept = changed.map_or(0, |unit| circuit.stage_index(unit) + 1);
        self.rows.truncate(kept);
        self.rows.resize_with(circuit.stages.len(), Default::default);
        self.vertices.truncate(kept);
        self.vertices.resize_with(circuit.stages.len(), Default::default);
        self.pattern.0.clone_from(&pattern.0);
    }
}

/// Whether `row` is a multiple, perhaps zero, of `other`, which is not zero.
pub fn is_multiple(row: &[Integer], other: &[Integer]) -> bool {
    let Some((a, b)) = row.iter().zip(other).find(|(_, entry)| **entry != 0) else { return false };
    row.iter().zip(other).all(|(x, y)| Integer::from(x * b) == Integer::from(y * a))
}
