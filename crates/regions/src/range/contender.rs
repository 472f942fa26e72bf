//! A cell that floats could not rule out, kept so that big integers can judge it later.

use creases_exact::{Integer, Rational, make_primitive};

use super::Goal;
use super::program::{exact_inequalities, maximise, maximise_in_space};
use super::slope::Metric;
use crate::Pattern;
use crate::cell::CornerForms;
use crate::circuit::Circuit;
use crate::context::Context;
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
    /// Where the score is attained, if scoring found that.
    pub peak: Option<Vec<Rational>>,
}

impl Contender {
    /// Gives the context this cell's pattern, and returns the form of the goal's output.
    fn enter(&self, context: &mut Context) -> Form {
        context.pattern.clone_from(&self.pattern);
        Form::Unit((context.engine.circuit.outputs().start + self.goal.output) as u32)
    }

    /// A positive multiple of the row whose maximum is the score.
    fn objective(&self, context: &mut Context) -> Vec<Integer> {
        let form = self.enter(context);
        let sign = self.goal.quantity.sign();
        context
            .oracle
            .row(&context.pattern, form)
            .iter()
            .map(|entry| (entry * sign).into())
            .collect()
    }

    /// The exact score, unless it is infinite.
    pub fn score(&mut self, context: &mut Context, metric: &Metric) -> Option<Rational> {
        if self.goal.quantity.is_lipschitz() {
            let form = self.enter(context);
            return Some(metric.exact(self.goal.quantity, context, form));
        }
        let objective = self.objective(context);
        let (level, slopes) = objective.split_last().expect("a row has a constant");
        let mut score = Rational::from(level);
        if slopes.iter().any(|slope| *slope != 0) {
            self.peak = Some(self.find_peak(context, &objective)?);
            score = height(&objective, self.peak.as_ref()?);
        }
        let Context { engine, chart, .. } = context;
        let denominator =
            engine.integers().denominator(&engine.circuit, engine.circuit.outputs().start);
        Some(score / denominator / &chart.integers().denominator)
    }

    /// The coordinates of a point that attains a finite score.
    pub fn witness(&self, context: &mut Context) -> Option<Vec<Rational>> {
        match &self.site {
            Site::Within(facets) if self.goal.quantity.is_lipschitz() => {
                self.enter(context);
                let sides = facets.iter().map(|&form| (form, !context.is_negative(form)));
                context.point_inside(&sides.collect::<Vec<_>>())
            }
            _ => self.peak.clone().or_else(|| {
                let objective = self.objective(context);
                self.find_peak(context, &objective)
            }),
        }
    }

    fn find_peak(&self, context: &mut Context, objective: &[Integer]) -> Option<Vec<Rational>> {
        match &self.site {
            Site::Corners(corners) => corners
                .iter()
                .rev()
                .filter_map(|forms| context.oracle.vertex(&context.pattern, forms).coordinates())
                .max_by_key(|point| height(objective, point)),
            Site::Within(facets) => {
                let solve = if context.is_unbounded() { maximise_in_space } else { maximise };
                let mut objective = objective.to_vec();
                make_primitive(&mut objective);
                solve(&objective, &exact_inequalities(context, facets))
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

/// A row at a point. Whole coordinates, which on a box are most, are summed without fractions.
fn height(row: &[Integer], point: &[Rational]) -> Rational {
    let (mut whole, mut rest) = (row[point.len()].clone(), Rational::new());
    for (slope, x) in row.iter().zip(point) {
        match x.is_integer() {
            true => whole += slope * x.numer(),
            false => rest += Rational::from(x * slope),
        }
    }
    rest + whole
}
