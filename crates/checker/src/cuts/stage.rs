//! The branches that a piece has taken, and from them its affine functions: in intervals at once,
//! and exactly on demand.

use std::cell::OnceCell;
use std::cmp::Ordering;

use creases_certificate::Activation;
use fearless_simd::dispatch;

use super::estimate::{Column, Estimate, LANES};
use super::{Chart, Replay, Vector};
use crate::arithmetic::{Arithmetic, Exact, Interval};

/// A row's zero; or where it meets the low (`other` 0) or high (1) end of a clip; or where it ties
/// with another row of a maximum.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Kink {
    pub layer: u32,
    pub row: u32,
    pub other: u32,
}

impl Kink {
    /// The tie of two rows, and the side of it on which `row` is the greater.
    pub(super) fn between(layer: u32, row: u32, other: u32) -> (Self, Ordering) {
        (Self { layer, row: row.max(other), other: row.min(other) }, row.cmp(&other))
    }
}

/// What encloses the corners of a polytope.
pub(super) struct Hull {
    /// Whether one corner is the chart's origin, and is left out of `rest`.
    pub has_origin: bool,
    /// Intervals that hold a positive multiple of each corner.
    pub rest: Vector<Interval>,
}

/// The branch of a unit that may bend inside the piece.
const OPEN: u32 = u32::MAX;

/// The layers that the current piece has entered. What later ones hold is stale.
#[derive(Clone)]
pub(super) struct Stages<'a> {
    pub replay: &'a Replay<'a>,
    pub chart: Chart<'a>,
    /// The length of one function.
    pub width: usize,
    inputs: Vec<Vector<Interval>>,
    layers: Vec<Stage>,
}

#[derive(Clone, Default)]
struct Stage {
    /// For each unit: how many of its kinks it is above, or its winning row.
    branches: Vec<u32>,
    rows: Estimate,
    exact_rows: OnceCell<Vec<OnceCell<Vector<Exact>>>>,
    /// The units that bent inside the piece that entered this layer, by their places among the
    /// columns of the next.
    late: Vec<usize>,
    /// The rows of the next layer without the late units. All parts of that piece share them.
    ahead: Estimate,
}

/// The functions of the inputs and of the rows, in one arithmetic.
pub(super) trait Rows<N> {
    fn input(&self, input: usize, axis: usize) -> N;
    fn row(&self, layer: usize, row: usize, axis: usize) -> N;
}

impl Rows<Interval> for Stages<'_> {
    #[inline(always)]
    fn input(&self, input: usize, axis: usize) -> Interval {
        self.inputs[input][axis]
    }

    #[inline(always)]
    fn row(&self, layer: usize, row: usize, axis: usize) -> Interval {
        self.layers[layer].rows.entry(row, axis)
    }
}

impl Rows<Exact> for Stages<'_> {
    fn input(&self, input: usize, axis: usize) -> Exact {
        self.chart.input(input).swap_remove(axis)
    }

    fn row(&self, layer: usize, index: usize, axis: usize) -> Exact {
        let rows = &self.replay.network.layers[layer].rows;
        let known = self.layers[layer].exact_rows.get_or_init(|| vec![OnceCell::new(); rows.len()]);
        let compute = || {
            let (row, mut sums) = (&rows[index], Vector::from_elem(Exact::default(), self.width));
            sums[0] = Exact::from(&row.bias);
            for (&column, weight) in row.columns.iter().zip(&row.weights) {
                if !Interval::from(weight).is_zero() {
                    let weight = Exact::from(weight);
                    self.read(column as usize, |axis, value: Exact| {
                        sums[axis] = value * &weight + &sums[axis];
                    });
                }
            }
            sums
        };
        known[index].get_or_init(compute)[axis].clone()
    }
}

impl<'a> Stages<'a> {
    pub fn new(replay: &'a Replay<'a>, chart: Chart<'a>) -> Self {
        let stage = |units| Stage { branches: vec![1; units], ..Stage::default() };
        let layers = replay.network.layers.iter().map(|layer| stage(layer.outputs())).collect();
        Self { replay, width: chart.dimension() + 1, chart, inputs: Vec::new(), layers }
    }

    pub fn activation(&self, layer: usize) -> &'a Activation {
        &self.replay.network.layers[layer].activation
    }

    pub fn branches(&self, layer: usize) -> &[u32] {
        &self.layers[layer].branches
    }

    pub fn set_branch(&mut self, layer: usize, unit: u32, branch: Option<u32>) {
        self.layers[layer].branches[unit as usize] = branch.unwrap_or(OPEN);
    }

    /// One coefficient of the function that changes sign at a kink.
    #[inline]
    pub fn kink<N: Arithmetic>(&self, kink: Kink, axis: usize) -> N
    where
        Self: Rows<N>,
    {
        let (layer, other) = (kink.layer as usize, kink.other as usize);
        let entry = self.row(layer, kink.row as usize, axis);
        match self.activation(layer) {
            Activation::Clip(bounds) if axis == 0 => entry - &N::from(&bounds[other]),
            Activation::Max(_) => entry - &self.row(layer, other, axis),
            _ => entry,
        }
    }

    /// All of that function.
    pub fn function<N: Arithmetic>(&self, kink: Kink) -> Vector<N>
    where
        Self: Rows<N>,
    {
        let mut function = Vector::from_elem(N::from(0), self.width);
        function.iter_mut().enumerate().for_each(|(axis, entry)| *entry = self.kink(kink, axis));
        function
    }

    /// Gives `take` each axis and coefficient of one of the network's values, unless it is known to
    /// be zero. An open unit gives nothing.
    #[inline(always)]
    pub fn read<N: Arithmetic>(&self, column: usize, mut take: impl FnMut(usize, N))
    where
        Self: Rows<N>,
    {
        let Some((layer, unit)) = self.replay.unit(column) else {
            return (0..self.width).for_each(|axis| take(axis, self.input(column, axis)));
        };
        let (row, slope) = match (self.activation(layer), self.layers[layer].branches[unit]) {
            (_, OPEN) | (Activation::Relu, 0) => return,
            (Activation::Max(_), winner) => (winner as usize, None),
            (Activation::Leaky(slopes), 0) => (unit, Some(N::from(&slopes[unit]))),
            (Activation::Clip(bounds), end @ (0 | 2)) => {
                return take(0, N::from(&bounds[end as usize / 2]));
            }
            _ => (unit, None),
        };
        for axis in 0..self.width {
            let entry = self.row(layer, row, axis);
            take(axis, slope.iter().fold(entry, |entry, slope| entry * slope));
        }
    }

    #[inline(always)]
    fn add(&self, sums: &mut Estimate, (column, weights): &(usize, Column)) {
        self.read(
            *column,
            #[inline(always)]
            |axis, value| sums.add(weights, axis, value),
        );
    }

    /// The rows of a layer from the units that are not open, in the place of `sums`.
    fn sum_all(&self, layer: usize, mut sums: Estimate) -> Estimate {
        let weights = &self.replay.weights[layer];
        dispatch!(self.replay.level, _ => {
            sums.reset(weights, self.width);
            for column in &weights.columns {
                self.add(&mut sums, column);
            }
        });
        sums
    }

    /// The rows of a layer from what was summed ahead and the late units, in the place of `sums`.
    fn sum_late(&self, layer: usize, mut sums: Estimate) -> Estimate {
        let (before, columns) = (&self.layers[layer - 1], &self.replay.weights[layer].columns);
        dispatch!(self.replay.level, _ => {
            sums.resume(&before.ahead);
            for &place in &before.late {
                self.add(&mut sums, &columns[place]);
            }
        });
        sums
    }

    /// Finds the rows of a layer. The one before it has no open unit.
    pub fn enter(&mut self, layer: usize) {
        let spare = std::mem::take(&mut self.layers[layer].rows);
        self.layers[layer].exact_rows.take();
        self.layers[layer].rows = if layer == 0 {
            self.inputs.clear();
            self.inputs.extend((0..self.replay.network.inputs).map(|it| self.chart.input(it)));
            self.sum_all(0, spare)
        } else {
            self.sum_late(layer, spare)
        };
    }

    /// Settles the units of a new layer that plainly keep one branch on `hull`, and lists the rest.
    pub fn sift(&mut self, layer: usize, hull: impl FnOnce() -> Hull) -> impl Iterator<Item = u32> {
        let activation = self.activation(layer);
        let Stage { branches, rows, .. } = &mut self.layers[layer];
        match activation {
            Activation::Identity => {}
            Activation::Relu | Activation::Leaky(_) => {
                let Hull { has_origin, rest } = hull();
                dispatch!(self.replay.level, _ => signs_on(rows, &rest, branches));
                for (row, branch) in branches.iter_mut().enumerate().filter(|_| has_origin) {
                    let at_origin = rows.entry(row, 0).certain_sign();
                    if !at_origin.is_some_and(|sign| sign.is_eq() || sign.is_gt() == (*branch == 1))
                    {
                        *branch = OPEN;
                    }
                }
            }
            _ => branches.fill(OPEN),
        }
        (0..).zip(branches).filter(|(_, branch)| **branch == OPEN).map(|(unit, _)| unit)
    }

    /// Sums the rows of the next layer as far as is possible while the units `open` are.
    pub fn look_ahead(&mut self, layer: usize, open: &[u32]) {
        let Some(weights) = self.replay.weights.get(layer + 1) else { return };
        let first = self.replay.first_columns[layer];
        let place = |&unit: &u32| {
            weights.columns.binary_search_by_key(&(first + unit as usize), |it| it.0).ok()
        };
        let spare = std::mem::take(&mut self.layers[layer].ahead);
        self.layers[layer].ahead = self.sum_all(layer + 1, spare);
        self.layers[layer].late.clear();
        self.layers[layer].late.extend(open.iter().filter_map(place));
    }
}

/// Gives each row the branch of its strict sign on `hull`, if that is certain.
#[inline(always)]
fn signs_on(rows: &Estimate, hull: &[Interval], branches: &mut [u32]) {
    for (block, branches) in branches.chunks_mut(LANES).enumerate() {
        let (values, mut found) = (rows.at(block, hull), [OPEN; LANES]);
        for (found, value) in found.iter_mut().zip(values) {
            *found = if value.middle.abs() > value.radius {
                u32::from(value.middle > 0.0)
            } else {
                OPEN
            };
        }
        match <&mut [u32; LANES]>::try_from(&mut *branches) {
            Ok(whole) => *whole = found,
            Err(_) => branches.copy_from_slice(&found[..branches.len()]),
        }
    }
}
