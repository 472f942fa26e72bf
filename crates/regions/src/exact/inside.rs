//! Strict inequalities, decided in big integers.

use creases_exact::{Ball, HalfSpace, Integer, Number, Rational, Vectors, null_space};
use itertools::Itertools;

use crate::chart::Frame;
use crate::context::Context;
use crate::rows::Form;

impl Context<'_> {
    /// The coordinates of a point inside the frame at which each form is positive (`true`) or
    /// negative, if there is one. Forms of the frame itself are ignored.
    pub fn point_inside(&mut self, inequalities: &[(Form, bool)]) -> Option<Vec<Rational>> {
        let dimension = self.chart.dimension();
        let mut rows: Vec<Vec<Integer>> =
            vec![(0..=dimension).map(|at| (at == dimension).into()).collect()];
        let frame = (0..self.chart.facets() as u32)
            .filter(|_| self.chart.frame != Frame::Space)
            .map(|facet| (Form::Frame(facet), true));
        for (form, positive) in frame
            .chain(inequalities.iter().copied().filter(|(form, _)| !matches!(form, Form::Frame(_))))
        {
            if self.span(true).0.contains(form) {
                return None;
            }
            let row = self.oracle.row(&self.pattern, form);
            rows.push(
                row.iter()
                    .map(|entry| if positive { entry.clone() } else { -entry.clone() })
                    .collect(),
            );
        }
        // Scaling each row to about length 1 keeps its estimate within the range of floats.
        let exact = |row: usize| {
            let bits = rows[row].iter().map(Integer::significant_bits).max().unwrap_or(0);
            rows[row].iter().map(|entry| Rational::from(entry) >> bits).collect::<Vec<_>>()
        };
        let estimates: Vec<_> =
            (0..rows.len()).flat_map(exact).map(|entry| Ball::from(&Number::from(entry))).collect();
        match (Vectors { dimension: dimension + 1, estimates: &estimates, exact: &exact })
            .half_space()
        {
            HalfSpace::Fits(point) => Some(
                point[..dimension].iter().map(|entry| (entry, &point[dimension]).into()).collect(),
            ),
            HalfSpace::Cancels(_) => None,
        }
    }

    /// Whether a positive combination of all these inequalities' rows is zero, so that they cannot hold together.
    pub fn cancel(&mut self, inequalities: &[(Form, bool)]) -> bool {
        let rows: Vec<_> =
            inequalities.iter().map(|&(form, _)| self.oracle.row(&self.pattern, form)).collect();
        let column = |at: usize| rows.iter().map(|row| Rational::from(&row[at])).collect();
        let columns: Vec<Vec<Rational>> = (0..=self.chart.dimension()).map(column).collect();
        null_space(&columns, rows.len()).iter().any(|weights| {
            let signs = weights.iter().zip(inequalities).filter(|(weight, _)| **weight != 0);
            signs.map(|(weight, (_, positive))| (*weight > 0) == *positive).all_equal()
        })
    }
}
