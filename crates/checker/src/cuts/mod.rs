//! The rules for split trees, which show where a network is affine.
//!
//! The checker replays each split on a polytope. A split must have corners strictly on both sides,
//! so every piece has full dimension. Before the replay leaves a layer, each kink of that layer must
//! keep one weak sign at all corners, so the layer is affine on the piece.

mod chart;
mod edges;
mod estimate;
mod forest;
mod path;
mod polytope;
mod rough;
mod solve;
mod stage;
mod twins;

use creases_certificate::{Activation, Layer, Network};
use fearless_simd::Level;
use rayon::prelude::*;
use smallvec::SmallVec;

pub(crate) use self::chart::Chart;
use self::estimate::Weights;
use self::forest::Forest;
pub(crate) use self::path::{Path, Piece};
pub(crate) use self::polytope::Polytope;
pub(crate) use self::stage::Kink;

/// An affine function of a chart's coordinates, constant term first; or a point, weight first.
pub(crate) type Vector<N> = SmallVec<[N; 4]>;

/// Why a list of splits does not cut a set into pieces on which the network is affine. A node is
/// an index into that list, and every index counts from 0.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message names its fields")]
pub enum SplitError {
    #[error("the splits do not form {expected} whole trees")]
    Trees { expected: usize },
    #[error("node {node} names a kink that the network does not have")]
    NoSuchKink { node: usize },
    #[error("node {node} splits in an earlier layer than a node above it")]
    LayerOrder { node: usize },
    #[error("one part of the split at node {node} has no interior")]
    EmptyPart { node: usize },
    #[error("unit {unit} of layer {layer} bends inside the piece at node {node}")]
    NotAffine { node: usize, layer: usize, unit: usize },
}

/// What is wanted of a leaf.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    /// Only its activation pattern.
    Pattern,
    /// Also its corners, and the network's outputs there.
    Outputs,
}

/// A network and a forest of splits.
pub(crate) struct Replay<'a> {
    network: &'a Network,
    forest: Forest<'a>,
    wanted: Wanted,
    /// The layers that are replayed: for a pattern, up to the last that has kinks.
    weights: Vec<Weights>,
    twins: Vec<Vec<u32>>,
    /// The column of each layer's first value.
    first_columns: Vec<usize>,
    /// The layer that gives each value after the inputs.
    givers: Vec<u32>,
    level: Level,
}

impl<'a> Replay<'a> {
    pub fn new(
        network: &'a Network,
        splits: &'a [Vec<u32>],
        trees: usize,
        wanted: Wanted,
    ) -> Result<Self, SplitError> {
        let forest = Forest::new(network, splits, trees)?;
        let is_needed =
            |layer: &Layer| wanted == Wanted::Outputs || layer.activation != Activation::Identity;
        let layers = &network.layers[..=network.layers.iter().rposition(is_needed).unwrap_or(0)];
        let (weights, twins) =
            layers.par_iter().map(|it| (Weights::new(it), twins::twins(it))).unzip();
        let (mut first_columns, mut givers) = (Vec::new(), Vec::new());
        for (index, layer) in (0..).zip(layers) {
            first_columns.push(network.inputs + givers.len());
            givers.resize(givers.len() + layer.outputs(), index);
        }
        let level = Level::new();
        Ok(Self { network, forest, wanted, weights, twins, first_columns, givers, level })
    }

    /// The nodes of the subtree of `piece`.
    pub fn nodes(&self, piece: &Piece) -> std::ops::Range<usize> {
        piece.node..self.forest.ends[piece.node]
    }

    /// The layer and the unit that give a value, unless it is an input.
    #[inline(always)]
    fn unit(&self, column: usize) -> Option<(usize, usize)> {
        let layer = self.givers[column.checked_sub(self.network.inputs)?] as usize;
        Some((layer, column - self.first_columns[layer]))
    }

    /// A kink with the same zeros, which is the same for all twins.
    fn twin(&self, kink: Kink) -> Kink {
        Kink { row: self.twins[kink.layer as usize][kink.row as usize], ..kink }
    }
}
