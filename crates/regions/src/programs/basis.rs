//! The dual simplex method in floats. Nothing here is trusted except the final test for a witness.
//!
//! The unknowns are the variables and the margin. Each *column* is a quantity that is at least
//! zero and is zero at the current point: a variable's distance from a bound, or the amount by which
//! an inequality exceeds the margin. The tableau gives the margin and the other variables in terms
//! of the columns, so its size is the dimension times the number of tight inequalities.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f64x8};

use crate::lanes::{LANES, Lanes};
use crate::rows::Rows;

/// Violations and pivots below this size are noise.
const NOISE: f64 = 1e-11;

/// A multiplier below this is taken for the rounding of a zero.
const SLIGHT: f64 = 1e-9;

/// Above any margin, since rows are scaled to a 1-norm of 1.
const MARGIN_CAP: f64 = 2.0;

/// A reversed inequality is scaled up by this, so that it asks for hardly any margin. The point then
/// only has to step over its wall, which takes few pivots.
const NEAR: f64 = 1024.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Column {
    /// The distance of the margin from its cap.
    Cap,
    /// The distance of a variable from the bound at which it stands.
    Bound(u32),
    /// The excess of a row's inequality.
    Excess(u32),
}

/// One row of a positive combination.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub row: usize,
    /// What turns the row into an inequality `> 0` of 1-norm 1.
    pub scale: f64,
    pub weight: f64,
}

pub enum Outcome {
    /// The current point is proved to meet every inequality strictly.
    Inside,
    /// The method found no positive margin, or gave up.
    NoMargin,
}

#[derive(Clone, Debug, Default)]
pub struct Scratch {
    /// The entering quantity in terms of the columns.
    entering: Vec<Lanes>,
    ratios: Vec<Lanes>,
}

#[derive(Clone, Debug, Default)]
pub struct Basis {
    /// For each row: zero, or what turns it into an inequality `> 0` of 1-norm 1.
    scales: Vec<Lanes>,
    columns: Vec<Column>,
    /// The unknown of each line of the tableau. The first is the margin.
    basic: Vec<u32>,
    tableau: Vec<Lanes>,
    /// The variables, then the margin.
    point: Vec<f64>,
    /// Whether the point is proved to be inside.
    is_witness: bool,
    /// The row that was reversed, and its column if it had one.
    reversed: Option<(usize, Option<usize>)>,
}

#[inline(always)]
fn lane(lanes: &mut [Lanes], index: usize) -> &mut f64 {
    &mut lanes[index / LANES].0[index % LANES]
}

impl Basis {
    pub fn new(variables: usize) -> Self {
        let mut basis = Self { point: vec![0.0; variables + 1], ..Self::default() };
        basis.restart();
        basis
    }

    /// Goes back to a corner of the cube, keeping the inequalities.
    pub fn restart(&mut self) {
        let variables = self.point.len() - 1;
        self.columns = (0..variables as u32).map(Column::Bound).chain([Column::Cap]).collect();
        self.basic = vec![variables as u32];
        self.tableau = vec![Lanes::default(); self.width()];
        *lane(&mut self.tableau, variables) = -1.0;
        self.point.fill(1.0);
        self.point[variables] = MARGIN_CAP;
        self.is_witness = false;
        if let Some((row, _)) = self.reversed.take() {
            *lane(&mut self.scales, row) /= NEAR;
        }
    }

    /// Becomes a copy of a basis in which no row is reversed.
    #[inline(always)]
    pub fn inherit(&mut self, parent: &Self) {
        self.scales.clone_from(&parent.scales);
        self.columns.clone_from(&parent.columns);
        self.basic.clone_from(&parent.basic);
        self.tableau.clone_from(&parent.tableau);
        self.point.clone_from(&parent.point);
        (self.is_witness, self.reversed) = (false, None);
    }

    /// How many vectors a line of the tableau has.
    #[inline(always)]
    fn width(&self) -> usize {
        self.point.len().div_ceil(LANES)
    }

    /// Requires `row` to be positive, or negative.
    pub fn require(&mut self, rows: &Rows, row: usize, positive: bool) {
        if self.scales.len() <= row / LANES {
            self.scales.resize(row / LANES + 1, Lanes::default());
        }
        let size: f64 =
            rows.coefficients(row).fold(rows.entry(row, 0), |sum, entry| sum + entry.abs());
        let scale = if size.is_normal() { 1.0 / size } else { 1.0 };
        *lane(&mut self.scales, row) = if positive { scale } else { -scale };
    }

    /// Reverses the inequality of `row`. If it is tight, it stays so: its cost would have the wrong
    /// sign for an inequality, but an equation's may have either.
    pub fn reverse(&mut self, row: usize) {
        *lane(&mut self.scales, row) *= -NEAR;
        let column = self.columns.iter().position(|&column| column == Column::Excess(row as u32));
        self.reversed = Some((row, column));
    }

    #[inline(always)]
    fn scale(&self, row: usize) -> f64 {
        self.scales[row / LANES].0[row % LANES]
    }

    /// Each required row, and whether it is to be positive.
    pub fn inequalities(&self) -> impl Iterator<Item = (usize, bool)> {
        let rows = (0..self.scales.len() * LANES).filter(|&row| self.scale(row) != 0.0);
        rows.map(|row| (row, self.scale(row) > 0.0))
    }

    /// Lists the rows that hold the margin down.
    pub fn multipliers(&self, terms: &mut Vec<Term>) {
        terms.clear();
        for (index, column) in self.columns.iter().enumerate() {
            let Column::Excess(row) = *column else { continue };
            let is_reversed = self.reversed.is_some_and(|(reversed, _)| reversed == row as usize);
            let (row, factor) = (row as usize, if is_reversed { NEAR } else { 1.0 });
            let weight = -self.tableau[index / LANES].0[index % LANES] * factor;
            if weight > SLIGHT {
                terms.push(Term { row, scale: self.scale(row) / factor, weight });
            }
        }
    }

    /// The facets of the cube that hold the margin down, each with its weight.
    pub fn tight_facets(&self) -> impl Iterator<Item = (usize, f64)> {
        let costs = self.tableau.iter().flat_map(|lanes| lanes.0);
        self.columns.iter().zip(costs).filter_map(|(column, cost)| match *column {
            Column::Bound(variable) if -cost > SLIGHT => Some((
                2 * variable as usize + usize::from(self.point[variable as usize] > 0.0),
                -cost,
            )),
            _ => None,
        })
    }

    /// The side of `row` on which the witness certainly lies.
    pub fn side_of_witness(&self, rows: &Rows, row: usize) -> Option<bool> {
        let value = self.value(rows, row);
        (self.is_witness && value.abs() > rows.entry(row, 0)).then_some(value > 0.0)
    }

    #[inline(always)]
    fn value(&self, rows: &Rows, row: usize) -> f64 {
        let variables = self.point.len() - 1;
        let coordinate = |at: usize| if at < variables { self.point[at] } else { 1.0 };
        rows.coefficients(row).enumerate().map(|(at, entry)| entry * coordinate(at)).sum()
    }

    /// Pivots until the point is inside or the margin is gone.
    #[inline(always)]
    pub fn solve<S: Simd>(
        &mut self,
        simd: S,
        rows: &Rows,
        is_cone: bool,
        scratch: &mut Scratch,
    ) -> Outcome {
        let margin = self.point.len() - 1;
        // A cone always has margin zero at its apex.
        let hopeless = if is_cone { NOISE } else { -NOISE };
        scratch.entering.resize(self.width(), Lanes::default());
        scratch.ratios.resize(self.width(), Lanes::default());
        if let Some((row, Some(column))) = self.reversed {
            self.express(simd, rows, row, &mut scratch.entering);
            let excess = self.scale(row) * self.value(rows, row) - self.point[margin];
            self.exchange(simd, column, Column::Excess(row as u32), excess, &mut scratch.entering);
        }
        for _ in 0..50 + 10 * (margin + self.scales.len() * LANES) {
            if self.point[margin] < hopeless {
                break;
            }
            let (column, value) = match self.worst_bound(&mut scratch.entering) {
                Some(violated) => violated,
                None => {
                    let (row, excess) = self.worst_row(simd, rows);
                    if self.is_witness {
                        return Outcome::Inside;
                    } else if excess.is_nan() || excess > -NOISE * 1e-3 {
                        break;
                    }
                    self.express(simd, rows, row, &mut scratch.entering);
                    (Column::Excess(row as u32), excess)
                }
            };
            if !self.pivot(simd, column, value, scratch) {
                break;
            }
        }
        Outcome::NoMargin
    }

    /// The bound that a variable oversteps most, expressed in `entering`. If there is none, the point is in the cube.
    #[inline(always)]
    fn worst_bound(&mut self, entering: &mut [Lanes]) -> Option<(Column, f64)> {
        let (mut worst, mut size) = (0, 1.0);
        for (line, &variable) in self.basic.iter().enumerate().skip(1) {
            let this = self.point[variable as usize].abs();
            (worst, size) = if this > size { (line, this) } else { (worst, size) };
        }
        if worst == 0 {
            return None;
        }
        let (variable, width) = (self.basic[worst], self.width());
        let side = -self.point[variable as usize].signum();
        for (target, source) in entering.iter_mut().zip(&self.tableau[worst * width..]) {
            target.0 = source.0.map(|entry| side * entry);
        }
        Some((Column::Bound(variable), 1.0 - size))
    }

    /// The inequality with the least excess over the margin. Also tests the point as a witness.
    #[inline(always)]
    fn worst_row<S: Simd>(&mut self, simd: S, rows: &Rows) -> (usize, f64) {
        let (margin, variables) = self.point.split_last().expect("there is a margin");
        let (mut worst, mut least, mut is_inside) = (0, f64::INFINITY, true);
        for (index, (scales, block)) in
            self.scales.iter().zip(rows.all_blocks().chunks_exact(rows.stride)).enumerate()
        {
            let mut value = block
                .get(variables.len() + 1)
                .map_or(f64x8::splat(simd, 0.0), |constant| constant.load(simd));
            for (coefficient, &variable) in block[1..].iter().zip(variables) {
                value = coefficient.load(simd).mul_add(variable, value);
            }
            let scales = scales.load(simd);
            let is_unused = scales.simd_eq(0.0);
            is_inside &= (is_unused
                | scales.simd_gt(0.0).select(value, -value).simd_gt(block[0].load(simd)))
            .all_true();
            let scaled = is_unused.select(f64x8::splat(simd, f64::INFINITY), value * scales);
            let lowest = scaled.reduce_min();
            if lowest < least {
                (worst, least) = (
                    index * LANES
                        + scaled.simd_eq(lowest).to_bitmask().trailing_zeros() as usize % LANES,
                    lowest,
                );
            }
        }
        self.is_witness = is_inside;
        (worst, least - margin)
    }

    /// Writes the excess of `row` in terms of the columns.
    #[inline(always)]
    fn express<S: Simd>(&self, simd: S, rows: &Rows, row: usize, entering: &mut [Lanes]) {
        let scale = self.scale(row);
        let block = &rows.all_blocks()[row / LANES * rows.stride..][1..rows.stride];
        let coefficient = |variable: u32| scale * block[variable as usize].0[row % LANES];
        entering.fill(Lanes::default());
        for (index, column) in self.columns.iter().enumerate() {
            if let Column::Bound(variable) = *column {
                *lane(entering, index) = -self.point[variable as usize] * coefficient(variable);
            }
        }
        let width = entering.len();
        for (at, target) in entering.iter_mut().enumerate() {
            let mut sum = target.load(simd) - self.tableau[at].load(simd);
            for (line, &variable) in self.basic.iter().enumerate().skip(1) {
                sum =
                    self.tableau[line * width + at].load(simd).mul_add(coefficient(variable), sum);
            }
            target.store(sum);
        }
    }

    /// Makes the entering quantity, now at `value` below zero, a column. Returns whether it could.
    #[inline(always)]
    fn pivot<S: Simd>(
        &mut self,
        simd: S,
        column: Column,
        mut value: f64,
        scratch: &mut Scratch,
    ) -> bool {
        let (width, Scratch { entering, ratios, .. }) = (self.width(), scratch);
        for ((ratio, rate), cost) in ratios.iter_mut().zip(&*entering).zip(&self.tableau) {
            let rate = rate.load(simd);
            ratio.store(
                rate.simd_gt(NOISE)
                    .select(cost.load(simd).abs() / rate, f64x8::splat(simd, f64::INFINITY)),
            );
        }
        if let Some((_, Some(column))) = self.reversed {
            *lane(ratios, column) = f64::INFINITY;
        }
        // A variable that cannot repair the violation on its own just moves to its other bound.
        let leaving = loop {
            let Some(cheapest) = least(simd, ratios) else { return false };
            let rate = *lane(entering, cheapest);
            match self.columns[cheapest] {
                Column::Bound(variable) if value + 2.0 * rate < -NOISE => {
                    value += 2.0 * rate;
                    self.point[variable as usize] *= -1.0;
                    for (line, &unknown) in self.tableau.chunks_exact_mut(width).zip(&self.basic) {
                        self.point[unknown as usize] += 2.0 * *lane(line, cheapest);
                        *lane(line, cheapest) *= -1.0;
                    }
                    (*lane(entering, cheapest), *lane(ratios, cheapest)) = (-rate, f64::INFINITY);
                }
                _ => break cheapest,
            }
        };
        self.exchange(simd, leaving, column, value, entering);
        true
    }

    /// Puts `column`, which is `value` plus `entering`, in the place of the column `leaving`.
    #[inline(always)]
    fn exchange<S: Simd>(
        &mut self,
        simd: S,
        leaving: usize,
        column: Column,
        value: f64,
        entering: &mut [Lanes],
    ) {
        let (width, rate) = (self.width(), *lane(entering, leaving));
        if let Column::Bound(variable) = column {
            let line = self
                .basic
                .iter()
                .position(|&basic| basic == variable)
                .expect("only a basic variable oversteps");
            self.point[variable as usize] = self.point[variable as usize].signum();
            self.basic.swap_remove(line);
            self.tableau.copy_within(self.basic.len() * width.., line * width);
            self.tableau.truncate(self.basic.len() * width);
        }
        if let Column::Bound(variable) = std::mem::replace(&mut self.columns[leaving], column) {
            let line = self.tableau.len();
            self.basic.push(variable);
            self.tableau.resize(line + width, Lanes::default());
            *lane(&mut self.tableau[line..], leaving) = -self.point[variable as usize];
        }
        // The leaving column is (entering - value - the other terms) / rate.
        *lane(entering, leaving) = rate - 1.0;
        let inverse = -1.0 / rate;
        for (line, &unknown) in self.tableau.chunks_exact_mut(width).zip(&self.basic) {
            let factor = *lane(line, leaving) * inverse;
            self.point[unknown as usize] += factor * value;
            for (entry, term) in line.iter_mut().zip(&*entering) {
                entry.store(term.load(simd).mul_add(factor, entry.load(simd)));
            }
        }
    }
}

/// The position of the least finite number.
#[inline(always)]
fn least<S: Simd>(simd: S, numbers: &[Lanes]) -> Option<usize> {
    let mut lowest = f64x8::splat(simd, f64::MAX);
    for lanes in numbers {
        lowest = lowest.min(lanes.load(simd));
    }
    let lowest = lowest.reduce_min();
    for (index, lanes) in numbers.iter().enumerate() {
        let equal = lanes.load(simd).simd_eq(lowest).to_bitmask();
        if equal != 0 {
            return Some(index * LANES + equal.trailing_zeros() as usize);
        }
    }
    None
}
