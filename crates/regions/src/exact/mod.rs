//! The one place that falls back to big integers.

mod gap;
mod inside;
mod stages;
mod vertex;

use std::sync::Arc;

use creases_exact::{Integer, Number, Rational};
use rustc_hash::FxHashMap;

pub use self::stages::IntegerStages;
pub use self::vertex::ExactVertex;
use crate::chart::Chart;
use crate::rows::Form;
use crate::{Engine, Pattern};

/// Exact rows on a chart, kept for as long as the part of the pattern that they depend on.
pub struct Oracle<'a> {
    engine: &'a Engine<'a>,
    chart: &'a Chart,
    /// A common denominator of the chart's entries, once one is needed.
    denominator: Option<Integer>,
    rows: FxHashMap<u32, Arc<[Integer]>>,
    /// The pattern under which `rows` hold.
    pattern: Pattern,
}

impl<'a> Oracle<'a> {
    pub fn new(engine: &'a Engine, chart: &'a Chart) -> Self {
        Self {
            engine,
            chart,
            denominator: None,
            rows: FxHashMap::default(),
            pattern: Pattern::new(0),
        }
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
                self.chart_denominator().clone()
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
            integers
                .row(circuit, pattern, unit as usize)
                .into_iter()
                .map(move |entry| Rational::from((entry, denominator)))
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
        let (circuit, integers) = (&self.engine.circuit, self.engine.integers());
        let mut row =
            |unit| Some(self.onto_chart(&integers.settled_row(circuit, pattern, unit, is_open)?));
        row(units[0]).is_some_and(|first| row(units[1]) == Some(first))
    }

    fn unit_row(&mut self, pattern: &Pattern, unit: u32) -> Arc<[Integer]> {
        let circuit = &self.engine.circuit;
        if self.pattern != *pattern {
            let changed = self.pattern.differences(pattern).next().unwrap_or(0);
            self.rows.retain(|&unit, _| circuit.stage_of(unit as usize).units.start <= changed);
            self.pattern.clone_from(pattern);
        }
        if let Some(row) = self.rows.get(&unit) {
            return row.clone();
        }
        let over_inputs = self.engine.integers().row(circuit, pattern, unit as usize);
        let row = self.onto_chart(&over_inputs);
        self.rows.insert(unit, row.clone());
        row
    }

    fn chart_denominator(&mut self) -> &Integer {
        let entries =
            self.chart.origin.iter().chain(self.chart.axes.iter().flatten().map(|(_, step)| step));
        self.denominator.get_or_insert_with(|| stages::common_denominator(entries))
    }

    /// Substitutes the chart, times its denominator, into a row over the inputs and 1.
    fn onto_chart(&mut self, row: &[Integer]) -> Arc<[Integer]> {
        let chart = self.chart;
        let denominator = self.chart_denominator();
        let add =
            |sum: Integer, input: usize, entry: &Number| match row[input] == 0 || entry.is_zero() {
                true => sum,
                false => sum + stages::times(entry, denominator) * &row[input],
            };
        let along = |axis: &Vec<(usize, Number)>| {
            axis.iter().fold(Integer::new(), |sum, (input, step)| add(sum, *input, step))
        };
        let bias = Integer::from(&row[chart.origin.len()] * denominator);
        let constant = chart
            .origin
            .iter()
            .enumerate()
            .fold(bias, |sum, (input, entry)| add(sum, input, entry));
        chart.axes.iter().map(along).chain([constant]).collect()
    }
}

/// Whether `row` is a multiple, perhaps zero, of `other`, which is not zero.
pub fn is_multiple(row: &[Integer], other: &[Integer]) -> bool {
    let Some((a, b)) = row.iter().zip(other).find(|(_, entry)| **entry != 0) else { return false };
    row.iter().zip(other).all(|(x, y)| Integer::from(x * b) == Integer::from(y * a))
}
