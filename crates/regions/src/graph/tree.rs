//! The graph from the tree of splits, for pieces whose walls each cost a linear program.
//!
//! Take two pieces that share a facet on the wall of a split, and the next kink that cuts either.
//! If it cuts just one, it keeps one sign on the facet, and the part with that sign inherits all of
//! it. If it cuts both, only parts of the same sign can meet. Descending so gives each cell on the
//! upper side at most one candidate on the lower.
//!
//! In the last stage with kinks, the later rows are the same on both sides, so by convexity every
//! such pair is adjacent. In earlier stages the upper cell must show that it touches the wall.

use creases_progress::Progress;
use rayon::prelude::*;

use super::Found;
use crate::chart::Chart;
use crate::search::Settings;
use crate::{Cell, Engine, Split, Visitor};

/// The unit of a leaf, and the cell of a subtree that a stop left empty.
const NONE: u32 = u32::MAX;

/// A subtree. Its node comes right after those of its two parts.
#[derive(Clone, Copy)]
struct Node {
    /// The unit that splits it.
    unit: u32,
    /// How many nodes it has.
    size: u32,
    /// Its first cell.
    cell: u32,
}

#[derive(Default)]
struct Tree {
    found: Found,
    nodes: Vec<Node>,
    /// The first unit of the last stage with kinks.
    last_stage: usize,
    /// Laid out like the patterns: the units before that stage that are on and bound the cell.
    walls: Vec<u64>,
}

impl Visitor for Tree {
    fn cell(&mut self, cell: &mut Cell) {
        let start = self.walls.len();
        self.nodes.push(Node { unit: NONE, size: 1, cell: self.found.push(cell) });
        self.walls.resize(self.found.patterns.len(), 0);
        let is_wanted = |unit, on| on && unit < self.last_stage;
        for row in cell.pieces.walls(cell.context, cell.piece, is_wanted) {
            let unit = cell.context.rows.unit(row);
            self.walls[start + unit / 64] |= 1 << (unit % 64);
        }
    }

    fn leave(&mut self, split: Split) {
        let [off, on] = self.parts(self.nodes.len()).map(|part| self.nodes[part]);
        let (size, cell) = (off.size + on.size + 1, off.cell.min(on.cell));
        self.nodes.push(Node { unit: split.units[0] as u32, size, cell });
    }

    fn interrupt(&mut self) {
        self.nodes.push(Node { unit: NONE, size: 1, cell: NONE });
    }

    fn fork(&mut self) -> Option<Self> {
        Some(Self { last_stage: self.last_stage, ..Self::default() })
    }

    fn join(&mut self, later: Self) {
        let shift = self.found.append(later.found);
        let shifted = |node: Node| Node { cell: node.cell.saturating_add(shift), ..node };
        self.nodes.extend(later.nodes.into_iter().map(shifted));
        self.walls.extend(later.walls);
    }
}

impl Tree {
    /// The nodes of the part of a split where its unit is off, and where it is on.
    #[inline(always)]
    fn parts(&self, split: usize) -> [usize; 2] {
        [split - 1 - self.nodes[split - 1].size as usize, split - 1]
    }

    /// Appends the adjacencies across the wall of a split. A pattern has `words` words.
    fn pair(&self, split: usize, words: usize, pending: &mut Vec<[usize; 2]>, edges: &mut Edges) {
        let bit = |bits: &[u64], cell: u32, unit: u32| {
            (bits[cell as usize * words + unit as usize / 64] >> (unit % 64) & 1) as usize
        };
        let wall = self.nodes[split].unit;
        pending.push(self.parts(split));
        while let Some([mut lower, mut upper]) = pending.pop() {
            while let (a, b) = (self.nodes[lower], self.nodes[upper])
                && a.cell.max(b.cell) != NONE
            {
                if a.unit < b.unit {
                    lower = self.parts(lower)[bit(&self.found.patterns, b.cell, a.unit)];
                } else if b.unit < a.unit {
                    upper = self.parts(upper)[bit(&self.found.patterns, a.cell, b.unit)];
                } else if a.unit != NONE {
                    let (below, above) = (self.parts(lower), self.parts(upper));
                    pending.push([below[0], above[0]]);
                    (lower, upper) = (below[1], above[1]);
                } else {
                    if wall as usize >= self.last_stage || bit(&self.walls, b.cell, wall) == 1 {
                        edges.push([a.cell, b.cell]);
                    }
                    break;
                }
            }
        }
    }
}

type Edges = Vec<[u32; 2]>;

/// The cells and adjacencies of a network without maxima.
pub(super) fn subdivide(
    engine: &Engine,
    chart: &Chart,
    settings: Settings,
    progress: &Progress,
) -> Found {
    let circuit = &engine.circuit;
    let last_stage = circuit.stages[..circuit.kinked_stages()].last();
    let mut tree =
        Tree { last_stage: last_stage.map_or(0, |stage| stage.units.start), ..Tree::default() };
    let tally = engine.subdivide(chart, &mut tree, progress, settings);
    let words = circuit.units().div_ceil(64);
    let splits = (0..tree.nodes.len()).into_par_iter().filter(|&at| tree.nodes[at].unit != NONE);
    let pair = |(mut pending, mut edges): (Vec<_>, Edges), split| {
        tree.pair(split, words, &mut pending, &mut edges);
        (pending, edges)
    };
    let edges: Vec<Edges> = splits.fold(Default::default, pair).map(|(_, edges)| edges).collect();
    Found { edges: edges.concat(), complete: tally.complete, effort: tally.effort, ..tree.found }
}
