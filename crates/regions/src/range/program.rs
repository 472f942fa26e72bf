//! Linear programs over one cell: a bound from floats, and the exact optimum.

use creases_exact::{Ball, Integer, Rational, normalise, unit_vector};

use super::tableau::Tableau;
use crate::Cell;
use crate::chart::Frame;
use crate::context::Context;
use crate::rows::Form;

/// A bounded cell as rows that are not negative on it, in floats. With the cube `[-1, 1]^d` they
/// cut out the cell.
pub fn estimated_inequalities(cell: &mut Cell) -> Vec<Vec<Ball>> {
    let (chart, mut rows) = (cell.context.chart, Vec::new());
    let entries = 0..=chart.dimension();
    for facet in 0..chart.facets_within_the_cube() {
        let entry = |at| Ball::exact(chart.facet_coefficient(facet, at).into());
        rows.push(entries.clone().map(entry).collect());
    }
    cell.pieces.for_each_facet(cell.context, cell.piece, |context, row| {
        let (form, radius) = (context.rows.form(row), context.rows.entry(row, 0));
        let sign = if context.is_negative(form) { -1.0 } else { 1.0 };
        let entry = |at| Ball { centre: sign * context.rows.entry(row, at + 1), radius };
        if !matches!(form, Form::Frame(_)) {
            rows.push(entries.clone().map(entry).collect());
        }
    });
    rows
}

/// The same exactly, from the facets of the cell that has the context's pattern.
pub fn exact_inequalities(context: &mut Context, facets: &[Form]) -> Vec<Vec<Integer>> {
    let frame = (0..context.chart.facets_within_the_cube() as u32).map(Form::Frame);
    let kinks = facets.iter().copied().filter(|form| !form.is_frame());
    frame.chain(kinks).map(|form| context.inward_row(form)).collect()
}

impl crate::chart::Chart {
    /// How many facets of the frame must be stated when coordinates are held to `[-1, 1]`.
    fn facets_within_the_cube(&self) -> usize {
        if self.frame == Frame::Simplex { self.facets() } else { 0 }
    }
}

fn propose(objective: Vec<f64>, inequalities: Vec<Vec<f64>>) -> Tableau<f64> {
    let steps = 20 * (inequalities.len() + 1);
    let mut tableau = Tableau::new(objective, inequalities);
    tableau.solve(steps);
    tableau
}

/// A float that `objective` does not exceed where the cube meets the inequalities.
///
/// Adding any positive multiples of the inequalities can only raise the objective there, so the
/// bound holds whatever multipliers the floats propose.
pub fn upper_bound(objective: &[Ball], inequalities: &[Vec<Ball>]) -> f64 {
    let direction = |row: &[Ball]| {
        let mut centres: Vec<f64> = row.iter().map(|entry| entry.centre).collect();
        normalise(&mut centres);
        centres
    };
    let length = |row: &[Ball]| row.iter().map(|entry| entry.centre.powi(2)).sum::<f64>().sqrt();
    let finite = |row: &[Ball]| length(row).is_finite();
    if !finite(objective) || !inequalities.iter().all(|row| finite(row)) {
        return f64::INFINITY;
    }
    let directions = inequalities.iter().map(|row| direction(row)).collect();
    let mut sum = objective.to_vec();
    for (row, multiplier) in propose(direction(objective), directions).multipliers() {
        let weight = multiplier * length(objective) / length(&inequalities[row]);
        for (total, &entry) in sum.iter_mut().zip(&inequalities[row]) {
            *total = *total + Ball::exact(weight.max(0.0)) * entry;
        }
    }
    let constant = sum.pop().unwrap_or_default();
    sum.into_iter().map(absolute).fold(constant, |total, size| total + size).bounds()[1]
}

/// A ball that holds the absolute value.
pub fn absolute(ball: Ball) -> Ball {
    Ball { centre: ball.centre.abs(), ..ball }
}

/// The optimal tableau on the cube, unless it misses the inequalities. The floats that guide it
/// come from the exact rows alone, so the choice among several optima is the same on every CPU.
fn optimum(objective: &[Integer], inequalities: &[Vec<Integer>]) -> Option<Tableau<Rational>> {
    let rational = |row: &[Integer]| row.iter().map(Rational::from).collect();
    let start = || {
        Tableau::new(rational(objective), inequalities.iter().map(|row| rational(row)).collect())
    };
    let directions = inequalities.iter().map(|row| unit_vector(row)).collect();
    let guess = propose(unit_vector(objective), directions);
    let mut tableau = start().at_basis_of(&guess).unwrap_or_else(start);
    tableau.solve(usize::MAX).then_some(tableau)
}

/// A point of the cube that maximises `objective` under the inequalities, if any meets them.
pub fn maximise(objective: &[Integer], inequalities: &[Vec<Integer>]) -> Option<Vec<Rational>> {
    optimum(objective, inequalities).as_ref().map(Tableau::point)
}

/// The same on the whole space, where some point meets the inequalities; none if there is no maximum.
pub fn maximise_in_space(
    objective: &[Integer],
    inequalities: &[Vec<Integer>],
) -> Option<Vec<Rational>> {
    // The rows on the coordinates divided by `reach`; with none, on directions.
    let rescaled = |row: &[Integer], reach: Option<&Integer>| {
        let (constant, slopes) = row.split_last().expect("a row has a constant");
        let slopes = slopes.iter().map(|slope| reach.map_or(slope.clone(), |r| (slope * r).into()));
        slopes.chain([reach.map_or(Integer::new(), |_| constant.clone())]).collect::<Vec<_>>()
    };
    let within = |reach: Option<&Integer>| {
        let rows: Vec<_> = inequalities.iter().map(|row| rescaled(row, reach)).collect();
        optimum(&rescaled(objective, reach), &rows).filter(|best| !best.leans_on_the_cube())
    };
    within(None)?;
    let mut reaches = std::iter::successors(Some(Integer::from(1)), |reach| {
        Some(reach.clone().square().max(2.into()))
    });
    reaches.find_map(|reach| {
        Some(within(Some(&reach))?.point().into_iter().map(|entry| entry * &reach).collect())
    })
}
