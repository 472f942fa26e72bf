//! The rows of a layer in intervals, eight at a time.

use std::array::from_fn;
use std::collections::BTreeMap;

use creases_certificate::Layer;

use crate::arithmetic::Interval;

/// How many rows go through one loop of fixed length, which the compiler turns into vector code.
pub(super) const LANES: usize = 8;

/// No nonzero size or slack is below this, so their product cannot underflow, and it outweighs any
/// underflow in the product of the middles.
const FLOOR: f64 = 1e-150;

/// A number for each of some consecutive rows, and a bound that goes with it.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Lanes {
    middles: [f64; LANES],
    bounds: [f64; LANES],
}

/// A layer's weights by columns, so that a unit that is off costs nothing.
///
/// A sum of n products in floats, in any order, is off by at most nε times the sum of their sizes.
/// Take γ ≥ (n + 2)ε, give a weight w the size |w| + radius(w)/γ, and give a value v the slack
/// γ|v| + radius(v). Then Σ size·slack bounds both that rounding and the inherited errors, and the
/// factor 1 + 2γ outweighs the rounding of the bound itself.
pub(super) struct Weights {
    blocks: usize,
    gamma: f64,
    biases: Column,
    /// The columns that are read, in order.
    pub columns: Vec<(usize, Column)>,
}

/// The weights with which the rows read one value, and their sizes, for some blocks of rows.
#[derive(Default)]
pub(super) struct Column {
    blocks: Vec<usize>,
    weights: Vec<Lanes>,
}

impl Column {
    fn push(&mut self, row: usize, weight: Interval, gamma: f64) {
        let (block, lane) = (row / LANES, row % LANES);
        if weight.is_zero() {
            return;
        }
        // A row may read one value twice.
        let last = self.blocks.last().zip(self.weights.last());
        if last.is_none_or(|(&last, lanes)| last != block || lanes.bounds[lane] != 0.0) {
            self.blocks.push(block);
            self.weights.push(Lanes::default());
        }
        let lanes = self.weights.last_mut().expect("a block was pushed");
        lanes.middles[lane] = weight.middle;
        lanes.bounds[lane] = weight.middle.abs() + weight.radius / gamma + FLOOR;
    }
}

impl Weights {
    pub fn new(layer: &Layer) -> Self {
        let longest = layer.rows.iter().map(|row| row.columns.len()).max().unwrap_or(0);
        let gamma = (longest + 32) as f64 * f64::EPSILON;
        let (mut biases, mut columns) = (Column::default(), BTreeMap::<_, Column>::new());
        for (index, row) in layer.rows.iter().enumerate() {
            biases.push(index, (&row.bias).into(), gamma);
            for (&column, weight) in row.columns.iter().zip(&row.weights) {
                columns.entry(column as usize).or_default().push(index, weight.into(), gamma);
            }
        }
        let (blocks, columns) = (layer.rows.len().div_ceil(LANES), columns.into_iter().collect());
        Self { blocks, gamma, biases, columns }
    }
}

/// Affine functions: the constant terms of all blocks of rows, then their slopes along each axis.
#[derive(Clone, Default)]
pub(super) struct Estimate {
    blocks: usize,
    gamma: f64,
    sums: Vec<Lanes>,
}

impl Estimate {
    /// Starts again from the biases, with functions of this `width`.
    #[inline(always)]
    pub fn reset(&mut self, weights: &Weights, width: usize) {
        (self.blocks, self.gamma) = (weights.blocks, weights.gamma);
        self.sums.clear();
        self.sums.resize(width * self.blocks, Lanes::default());
        self.add(&weights.biases, 0, 1.into());
    }

    /// Starts again from what `other` has summed.
    #[inline(always)]
    pub fn resume(&mut self, other: &Self) {
        (self.blocks, self.gamma) = (other.blocks, other.gamma);
        self.sums.clone_from(&other.sums);
    }

    /// Adds the share of one coefficient of the value that `column` reads.
    #[inline(always)]
    pub fn add(&mut self, column: &Column, axis: usize, value: Interval) {
        if value.is_zero() {
            return;
        }
        let slack = value.middle.abs() * self.gamma + value.radius + FLOOR;
        let slack = slack * (1.0 + 2.0 * self.gamma);
        let sums = &mut self.sums[axis * self.blocks..][..self.blocks];
        for (&block, weights) in column.blocks.iter().zip(&column.weights) {
            let sum = sums[block];
            sums[block] = Lanes {
                middles: from_fn(|lane| sum.middles[lane] + value.middle * weights.middles[lane]),
                bounds: from_fn(|lane| sum.bounds[lane] + slack * weights.bounds[lane]),
            };
        }
    }

    #[inline(always)]
    pub fn entry(&self, row: usize, axis: usize) -> Interval {
        let (sum, lane) = (&self.sums[axis * self.blocks + row / LANES], row % LANES);
        let middle = sum.middles[lane];
        Interval {
            middle,
            radius: if middle.is_finite() { sum.bounds[lane] } else { f64::INFINITY },
        }
    }

    /// The values of one block of rows at a point.
    ///
    /// Summing n products is off by at most nε times the sum of their sizes, and the same goes for
    /// the sum of the errors.
    #[inline(always)]
    pub fn at(&self, block: usize, point: &[Interval]) -> [Interval; LANES] {
        let [mut middles, mut sizes, mut errors] = [[0.0; LANES]; 3];
        for (axis, x) in point.iter().enumerate() {
            let (row, reach) = (&self.sums[axis * self.blocks + block], x.middle.abs() + x.radius);
            for lane in 0..LANES {
                middles[lane] += row.middles[lane] * x.middle;
                sizes[lane] += (row.middles[lane] * x.middle).abs();
                errors[lane] += row.middles[lane].abs() * x.radius + row.bounds[lane] * reach;
            }
        }
        let gamma = (point.len() + 4) as f64 * f64::EPSILON;
        let error = |lane: usize| errors[lane] + (sizes[lane] + errors[lane]) * gamma;
        from_fn(|lane| Interval::rounded(middles[lane], error(lane)))
    }
}
