//! A cell that floats could not rule out, kept so that big integers can judge it later.

use creases_exact::{Rational, primitive};

use super::program::{exact_inequalities, maximise, maximise_in_space};
use super::slope::Metric;
use super::{Goal, Quantity};
use crate::Pattern;
use crate::cell::CornerForms;
use crate::circuit::Circuit;
use crate::context::Context;
use crate::real::value_at;
use crate::rows::Form;
use crate::same_corner::is_same_corner;

/// Where in a cell its best may be.
#[derive(Clone, Debug)]
pub enum Site {
    /// At one of these corners, which are in order. Every corner that attains it is among them.
    Corners(Vec<CornerForms>),
    /// Anywhere within these facets.
    Within(Vec<Form>),
}

/// A cell that may be the best for a goal. Scores are maximised: that of a minimum is its negative.
#[derive(Clone, Debug)]
pub struct Contender {
    pub goal: Goal,
    /// A float that its score does not exceed.
    pub upper: f64,
    pub pattern: Pattern,
    pub site: Site,
}

impl Contender {
    /// Gives the context this cell's pattern, and returns the form of the goal's output.
    fn enter(&self, context: &mut Context) -> Form {
        context.pattern.clone_from(&self.pattern);
        Form::Unit((context.engine.circuit.outputs().start + self.goal.output) as u32)
    }

    fn objective(&self, context: &mut Context) -> Vec<Rational> {
        let form = self.enter(context);
        let row = context.oracle.rational_row(&context.pattern, form);
        let is_least = self.goal.quantity == Quantity::Min;
        row.into_iter().map(|entry| if is_least { -entry } else { entry }).collect()
    }

    /// The exact score, unless it is infinite.
    pub fn score(&self, context: &mut Context, metric: &Metric) -> Option<Rational> {
        if self.goal.quantity.is_lipschitz() {
            let form = self.enter(context);
            return Some(metric.exact(self.goal.quantity, context, form));
        }
        let objective = self.objective(context);
        match objective.split_last() {
            Some((level, slopes)) if slopes.iter().all(|slope| *slope == 0) => Some(level.clone()),
            _ => Some(value_at(&objective, &self.peak(context, &objective)?)),
        }
    }

    /// The coordinates of a point that attains a finite score.
    pub fn witness(&self, context: &mut Context) -> Option<Vec<Rational>> {
        match &self.site {
            Site::Within(facets) if self.goal.quantity.is_lipschitz() => {
                self.enter(context);
                let sides = facets.iter().map(|&form| (form, !context.is_negative(form)));
                context.point_inside(&sides.collect::<Vec<_>>())
            }
            _ => {
                let objective = self.objective(context);
                self.peak(context, &objective)
            }
        }
    }

    fn peak(&self, context: &mut Context, objective: &[Rational]) -> Option<Vec<Rational>> {
        match &self.site {
            Site::Corners(corners) => corners
                .iter()
                .rev()
                .filter_map(|forms| context.oracle.vertex(&context.pattern, forms).coordinates())
                .max_by_key(|point| value_at(objective, point)),
            Site::Within(facets) => {
                let solve = if context.is_unbounded() { maximise_in_space } else { maximise };
                solve(&primitive(objective), &exact_inequalities(context, facets))
            }
        }
    }

    /// Whether both are certainly at one point, and so have one score.
    pub fn is_at(&self, other: &Self, circuit: &Circuit) -> bool {
        let (Site::Corners(own), Site::Corners(others)) = (&self.site, &other.site) else {
            return false;
        };
        matches!((&own[..], &others[..]), ([a], [b])
            if is_same_corner(circuit, (&self.pattern, a), (&other.pattern, b)))
    }
}
