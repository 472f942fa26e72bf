//! The rule for a count of cells: every cell is present, and none is missing.
//!
//! The leaves of a replayed tree have full dimension, cover the domain and each have one activation
//! pattern. So the cells are the distinct patterns of the leaves.

use creases_certificate::{Activation, Domain, Number, Regions};
use rayon::prelude::*;

use crate::arithmetic::Exact;
use crate::cuts::{Chart, Path, Piece, Replay, Wanted};
use crate::{Rejection, Stop};

/// Why a count of cells is not proved, although its splits may be sound.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message names its fields")]
pub enum RegionsError {
    #[error("the domain has {dimension} dimensions, over the checker's limit of {limit}")]
    Dimension { dimension: usize, limit: usize },
    #[error("the certificate claims {claimed} cells, but its splits give {found}")]
    Count { claimed: u64, found: u64 },
}

pub(crate) fn check(proof: &Regions, stop: Stop) -> Result<String, Rejection> {
    let Regions { network, domain, cells, splits } = proof;
    let charts = charts(domain, network.inputs)?;
    let replay = Replay::new(network, splits, charts.len(), Wanted::Pattern)?;
    // Leaves that part at a ReLU or a clip differ there. A maximum may be split twice on a branch.
    let may_repeat = charts.len() > 1
        || network.layers.iter().any(|layer| matches!(layer.activation, Activation::Max(_)));
    let shared_from = (splits.len() / (64 * rayon::current_num_threads())).max(32);
    let walk = Walk { replay: &replay, wants_patterns: may_repeat, shared_from, stop };
    let mut patterns = Vec::new();
    for (tree, chart) in charts.into_iter().enumerate() {
        let mut path = Path::new(&replay, chart);
        let root = path.root(tree);
        patterns.extend(walk.leaves(path, root)?);
    }
    patterns.par_sort_unstable();
    patterns.dedup();
    let leaves = splits.iter().filter(|split| split.is_empty()).count();
    let found = if may_repeat { patterns.len() } else { leaves } as u64;
    if found != *cells {
        return Err(RegionsError::Count { claimed: *cells, found }.into());
    }
    let plural = if found == 1 { "" } else { "s" };
    Ok(format!("the network has exactly {found} cell{plural} on {}", name(domain, network.inputs)))
}

fn charts<'a>(domain: &'a Domain, inputs: usize) -> Result<Vec<Chart<'a>>, RegionsError> {
    let of_box = |sides: &'a Vec<[Number; 2]>| {
        let is_free = |&axis: &usize| Exact::from(&sides[axis][0]) < Exact::from(&sides[axis][1]);
        Chart::Box(sides, (0..inputs).filter(is_free).collect())
    };
    let (mut charts, limit) = match domain {
        Domain::Space => (vec![Chart::Space(inputs)], Regions::MAX_DIMENSION),
        Domain::Boxes(boxes) => (boxes.iter().map(of_box).collect(), Regions::MAX_BOX_DIMENSION),
        Domain::Simplex(corners) => {
            let corners = corners.iter().map(Vec::as_slice).collect();
            (vec![Chart::Simplex(corners)], Regions::MAX_DIMENSION)
        }
    };
    // A cell has the full dimension of the domain, so a flatter box holds none.
    let dimension = charts.iter().map(Chart::dimension).max().unwrap_or(0);
    charts.retain(|chart| chart.dimension() == dimension);
    if dimension > limit { Err(RegionsError::Dimension { dimension, limit }) } else { Ok(charts) }
}

/// The walk over the trees.
struct Walk<'a> {
    replay: &'a Replay<'a>,
    wants_patterns: bool,
    /// The size from which subtrees go to different threads.
    shared_from: usize,
    stop: Stop<'a>,
}

impl Walk<'_> {
    /// Verifies the subtree of `root`, and returns its leaves' patterns if they are wanted.
    fn leaves(&self, mut path: Path, root: Piece) -> Result<Vec<Vec<u32>>, Rejection> {
        let (mut waiting, mut patterns) = (vec![root], Vec::new());
        let is_large = |part: &Piece| self.replay.nodes(part).len() >= self.shared_from;
        while let Some(piece) = waiting.pop() {
            self.stop.poll()?;
            let first = waiting.len();
            if path.step(piece, &mut waiting, |_, _| 0)?.is_some() {
                patterns.extend(self.wants_patterns.then(|| path.pattern()));
            } else if waiting[first..].iter().filter(|part| is_large(part)).count() > 1 {
                let parts: Vec<_> =
                    waiting.drain(first..).rev().map(|it| (path.clone(), it)).collect();
                let found = parts.into_par_iter().map(|(path, part)| self.leaves(path, part));
                for found in found.collect::<Vec<_>>() {
                    patterns.extend(found?);
                }
            }
        }
        Ok(patterns)
    }
}

fn name(domain: &Domain, inputs: usize) -> String {
    let side = |[low, high]: &[Number; 2]| format!("[{low}, {high}]");
    match domain {
        Domain::Space => format!("all of R^{inputs}"),
        Domain::Simplex(corners) => format!("a simplex with {} corners", corners.len()),
        Domain::Boxes(boxes) => match &boxes[..] {
            [sides] if sides.iter().all(|it| *it == sides[0]) => {
                format!("the box {}^{inputs}", side(&sides[0]))
            }
            [sides] if inputs <= Regions::MAX_BOX_DIMENSION => {
                format!("the box {}", sides.iter().map(side).collect::<Vec<_>>().join(" × "))
            }
            [_] => format!("a box in R^{inputs}"),
            _ => format!("a union of {} boxes", boxes.len()),
        },
    }
}
