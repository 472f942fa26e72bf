//! The network in floats, as seen from one piece of the domain.
//!
//! A [`System`] lists units in blocks of eight. The row of each is an affine form in the chart's
//! coordinates plus multiples of the values of earlier units. A [`Sweep`] bounds every row on a
//! piece and settles the units that keep one side there. When many are settled, [`System::compact`]
//! substitutes them away, so that small pieces see a small network whatever the real one's size.

mod combine;
mod compact;
mod fine;
mod groups;
mod hull;
mod panels;
mod root;
mod sweep;

use std::borrow::Cow;
use std::ops::Range;

pub use compact::Scratch;
pub use fine::{FineRows, FineWiring};
pub use hull::Hull;
pub use sweep::{Front, Pass, Scope, Sweep, range};

use crate::Pattern;
use crate::lanes::{LANES, Lanes, bits};

/// What is known of the eight units of a block on the current piece: one bit for each.
#[derive(Clone, Copy, Debug, Default)]
pub struct Marks {
    /// Kinks that may cross the piece.
    pub open: u8,
    /// Settled units that are on.
    pub on: u8,
}

impl Marks {
    #[inline(always)]
    pub fn settle(&mut self, lane: usize, on: bool) {
        self.open &= !(1 << lane);
        self.on |= u8::from(on) << lane;
    }
}

/// Eight units of one stage. A unit's *slot* is eight times its block's index, plus its lane.
#[derive(Clone, Debug, Default)]
pub struct Block {
    /// The slope of each unit when it is off.
    leak: Lanes,
    /// The lanes in which that is not zero.
    leaks: u8,
    pub units: [u32; LANES],
    /// Where the slots that the rows read are listed.
    sources: Range<usize>,
    /// Where the weights of these slots start.
    weights: usize,
    /// The stage in the circuit; inputs have none.
    pub stage: Option<u32>,
    /// What is known before any piece is looked at.
    pub marks: Marks,
    /// Units that share the kink of an earlier one.
    pub twins: u8,
    pub is_max: bool,
}

impl Block {
    /// The lanes that are on under a pattern.
    #[inline(always)]
    pub fn lanes_on(&self, pattern: &Pattern) -> u8 {
        let is_on = |lane: usize| u8::from(pattern.is_on(self.units[lane] as usize)) << lane;
        bits(self.marks.open).fold(self.marks.on, |on, lane| on | is_on(lane))
    }
}

/// The part of a system that does not depend on the chart.
#[derive(Clone, Debug, Default)]
pub struct Wiring {
    blocks: Vec<Block>,
    sources: Vec<u32>,
    weights: Vec<Lanes>,
    /// A bound on the relative error of any one sum, the rounding of its weights included.
    rounding: f64,
    /// For each unit of the root system: its slot, and the power of two by which its row is
    /// divided to keep floats in range.
    pub slots: Vec<u32>,
    pub exponents: Vec<i32>,
}

impl Wiring {
    /// The slots that a block reads, and their weights.
    #[inline(always)]
    fn terms(&self, block: &Block) -> (&[u32], &[Lanes]) {
        (
            &self.sources[block.sources.clone()],
            &self.weights[block.weights..][..block.sources.len()],
        )
    }

    /// A sum of n products has relative error at most nu / (1 - nu) in any order, fused or not
    /// (Higham, Accuracy and Stability of Numerical Algorithms, section 3.1). The terms are the
    /// sources or the coordinates; the extra ones pay for rounded weights and slopes.
    fn rounding_for(terms: usize) -> f64 {
        (terms + 12) as f64 * creases_exact::UNIT_ROUNDOFF * 1.001
    }
}

/// Rows in floats. For any pattern that agrees with the settled units, the exact row of a unit is
/// its row here, read with exact source values, to within its radius in the 1-norm.
#[derive(Clone, Debug)]
pub struct System<'w> {
    wiring: Cow<'w, Wiring>,
    /// For each block, the rows' radius and then their own coefficients, as in [`crate::rows::Rows`].
    own: Vec<Lanes>,
    /// Where a sweep keeps this system's rows: after those of the systems that it came from.
    base: usize,
    /// The dimension plus two.
    stride: usize,
    /// How many of the last blocks hold the network's outputs.
    output_blocks: usize,
    /// An estimate of the work of one sweep.
    cost: usize,
}

impl System<'_> {
    #[inline(always)]
    pub fn blocks(&self) -> &[Block] {
        &self.wiring.blocks[..self.own.len() / self.stride]
    }

    /// The unit in a slot.
    #[inline(always)]
    pub fn unit(&self, slot: usize) -> usize {
        self.wiring.blocks[slot / LANES].units[slot % LANES] as usize
    }

    /// How many kinks to cut a piece by before the next sweep. A large system is swept early, so
    /// that it shrinks before many parts have to pay for it.
    pub fn cuts_between_sweeps(&self) -> usize {
        if self.cost > LARGE_COST { 3 } else { 2 * LANES }
    }

    /// Whether `unit` is in the system and open.
    fn is_open(&self, marks: &[Marks], unit: usize) -> bool {
        let index = self.blocks().partition_point(|block| block.units[0] as usize <= unit);
        let is_in = |index: usize| {
            bits(marks[index].open).any(|lane| self.blocks()[index].units[lane] as usize == unit)
        };
        index.checked_sub(1).is_some_and(is_in)
    }

    /// The slot of the first output.
    pub fn first_output(&self) -> usize {
        (self.blocks().len() - self.output_blocks) * LANES
    }
}

/// What a block costs in a sweep besides its sources, counted in sources.
const BLOCK_COST: usize = 12;

/// The cost above which a sweep takes much longer than a cut.
const LARGE_COST: usize = 300;
