//! The exact optimum of a linear program over one cell.

use creases_exact::{Integer, Rational, unit_vector};

use super::tableau::Tableau;
use crate::chart::Frame;
use crate::context::Context;
use crate::rows::Form;

/// The cell that has the context's pattern, as rows that are not negative on it. On a bounded domain
/// they cut it out of the cube `[-1, 1]^d`.
pub fn exact_inequalities(context: &mut Context, facets: &[Form]) -> Vec<Vec<Integer>> {
    let frame = (0..context.chart.facets_within_the_cube() as u32).map(Form::Frame);
    let kinks = facets.iter().copied().filter(|form| !form.is_frame());
    frame.chain(kinks).map(|form| context.inward_row(form)).collect()
}

impl crate::chart::Chart {
    /// How many facets of the frame must be stated when coordinates are held to `[-1, 1]`.
    pub(super) fn facets_within_the_cube(&self) -> usize {
        if self.frame == Frame::Simplex { self.facets() } else { 0 }
    }
}

/// The optimal tableau on the cube, unless it misses the inequalities. The floats that guide it
/// come from the exact rows alone, so the choice among several optima is the same on every CPU.
fn optimum(objective: &[Integer], inequalities: &[Vec<Integer>]) -> Option<Tableau<Rational>> {
    let start = || {
        let rows = inequalities.iter().flatten().map(Rational::from);
        Tableau::new(objective.iter().map(Rational::from).collect(), rows.collect())
    };
    let directions = inequalities.iter().flat_map(|row| unit_vector(row)).collect();
    let mut guess = Tableau::new(unit_vector(objective), directions);
    guess.propose(f64::NEG_INFINITY);
    let mut tableau = start().at_basis_of(&guess).unwrap_or_else(start);
    tableau.solve(|_| false).then_some(tableau)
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
