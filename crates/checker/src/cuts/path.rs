//! The replay of a tree, depth first.

use std::cmp::Ordering;

use creases_certificate::Activation;
use smallvec::SmallVec;

use super::polytope::{Half, Id, Mark, Mesh, Plane};
use super::stage::Stages;
use super::{Chart, Kink, Polytope, Replay, SplitError, Vector, Wanted};
use crate::arithmetic::{Exact, Interval};

/// What is known along the way from a root to the current piece. Pieces that wait must be taken
/// last in, first out; a clone can take any of them.
#[derive(Clone)]
pub(crate) struct Path<'a> {
    stages: Stages<'a>,
    mesh: Mesh,
    /// What the chart maps from.
    whole: (Polytope, Mark),
}

/// The piece at one node. Every layer before its own is affine on it.
#[derive(Default)]
pub(crate) struct Piece {
    pub node: usize,
    /// It is empty if nothing is left to verify at the corners, and they are not wanted.
    pub polytope: Polytope,
    is_root: bool,
    layer: usize,
    /// The units of its layer that may bend inside it. The others keep one branch.
    open: SmallVec<[u32; 8]>,
    /// What the path must be brought back to: the size of the mesh, the side of the latest wall,
    /// and the branch of a unit that was split for good.
    mark: Mark,
    side: Option<(Id, Ordering)>,
    branch: Option<(u32, u32)>,
}

impl<'a> Path<'a> {
    pub fn new(replay: &'a Replay<'a>, chart: Chart<'a>) -> Self {
        let stages = Stages::new(replay, chart);
        let (mesh, whole) = Mesh::whole(&stages);
        Self { whole: (whole, mesh.mark()), stages, mesh }
    }

    /// Turns from one simplex to another.
    pub fn move_to(&mut self, simplex: Chart<'a>) {
        if simplex.dimension() == self.mesh.dimension() {
            self.stages.chart = simplex;
        } else {
            *self = Self::new(self.stages.replay, simplex);
        }
    }

    /// All that the chart maps from, as the root of a tree.
    pub fn root(&mut self, tree: usize) -> Piece {
        let (node, (polytope, mark)) = (self.stages.replay.forest.roots[tree], self.whole.clone());
        let mut piece = Piece { node, polytope, mark, is_root: true, ..Piece::default() };
        self.enter(&mut piece);
        piece
    }

    /// Verifies one node. At a leaf it returns the piece, on which the whole network is affine.
    /// Otherwise it adds the parts to `waiting`, the first one last.
    ///
    /// `label` names each new vertex from its kink and the labels of the ends of its edge.
    pub fn step(
        &mut self,
        mut piece: Piece,
        waiting: &mut Vec<Piece>,
        mut label: impl FnMut(Kink, [u32; 2]) -> u32,
    ) -> Result<Option<Piece>, SplitError> {
        let (replay, node) = (self.stages.replay, piece.node);
        self.resume(&mut piece);
        let Some((&layer, rows)) = replay.forest.nodes[node].split_first() else {
            self.advance(&mut piece, replay.weights.len())?;
            return Ok(Some(piece));
        };
        self.advance(&mut piece, layer as usize)?;
        let first = waiting.len();
        self.split(&piece, rows, waiting, &mut label).ok_or(SplitError::EmptyPart { node })?;
        let (mut child, mark) = (node + 1, self.mesh.mark());
        for part in &mut waiting[first..] {
            (part.node, part.mark, child) = (child, mark, replay.forest.ends[child]);
        }
        waiting[first..].reverse();
        Ok(None)
    }

    fn resume(&mut self, piece: &mut Piece) {
        self.mesh.rewind(piece.mark);
        piece.branch.inspect(|&(unit, it)| self.stages.set_branch(piece.layer, unit, Some(it)));
        self.mesh.choose(piece.side);
        if !piece.is_root {
            self.settle(piece);
        }
    }

    /// Leaves every layer before `layer`.
    fn advance(&mut self, piece: &mut Piece, layer: usize) -> Result<(), SplitError> {
        let node = piece.node;
        if layer < piece.layer {
            return Err(SplitError::LayerOrder { node });
        }
        while piece.layer < layer {
            if let Some(&unit) = piece.open.first() {
                return Err(SplitError::NotAffine {
                    node,
                    layer: piece.layer,
                    unit: unit as usize,
                });
            }
            piece.layer += 1;
            if piece.layer < self.stages.replay.weights.len() {
                self.enter(piece);
            }
        }
        Ok(())
    }

    fn enter(&mut self, piece: &mut Piece) {
        self.stages.enter(piece.layer);
        piece.open.extend(self.stages.sift(piece.layer, || self.mesh.hull(&piece.polytope)));
        self.settle(piece);
        self.stages.look_ahead(piece.layer, &piece.open);
    }

    /// Keeps open just the units that bend inside the piece.
    fn settle(&mut self, Piece { layer, polytope, open, .. }: &mut Piece) {
        open.retain(|&mut unit| {
            let branch = self.branch(*layer as u32, unit, polytope);
            self.stages.set_branch(*layer, unit, branch);
            branch.is_none()
        });
    }

    fn sign(&self, kink: Kink, polytope: &[Id]) -> Option<Ordering> {
        self.mesh.sign(&Plane::new(&self.stages, kink), polytope)
    }

    /// The one branch that a unit takes on a polytope, if any.
    fn branch(&self, layer: u32, unit: u32, polytope: &[Id]) -> Option<u32> {
        let above = |other| Some(self.sign(Kink { layer, row: unit, other }, polytope)?.is_gt());
        let reaches = |row, other| {
            let (kink, side) = Kink::between(layer, row, other);
            row == other || self.sign(kink, polytope).is_some_and(|sign| sign != side.reverse())
        };
        match self.stages.activation(layer as usize) {
            Activation::Clip(_) => Some(u32::from(above(0)?) + u32::from(above(1)?)),
            Activation::Max(_) => {
                let group = &self.stages.replay.forest.groups[layer as usize][unit as usize];
                group.clone().find(|&row| group.clone().all(|other| reaches(row, other)))
            }
            _ => above(0).map(u32::from),
        }
    }

    /// Adds the parts of a split to `parts`, unless one has no interior.
    fn split(
        &mut self,
        piece: &Piece,
        rows: &[u32],
        parts: &mut Vec<Piece>,
        label: &mut impl FnMut(Kink, [u32; 2]) -> u32,
    ) -> Option<()> {
        let (replay, layer) = (self.stages.replay, piece.layer);
        let part = |half: Half, branch: Option<(u32, u32)>| {
            let mut open = SmallVec::from_slice(&piece.open);
            open.retain(|open| branch.is_none_or(|(unit, _)| *open != unit));
            Piece {
                polytope: half.polytope,
                layer,
                open,
                side: half.side,
                branch,
                ..Piece::default()
            }
        };
        let activation = self.stages.activation(layer);
        if let Activation::Max(_) = activation {
            for &row in rows {
                parts.push(part(self.led_by(piece, row, rows, label)?, None));
            }
            return Some(());
        }
        let is_for_good = !matches!(activation, Activation::Clip(_));
        let kink = Kink { layer: layer as u32, row: rows[0], other: *rows.get(1).unwrap_or(&0) };
        // The kink of the last unit that bends is known to cross, and the parts have nothing to verify.
        let is_last = is_for_good && layer + 1 == replay.weights.len() && piece.open[..] == *rows;
        let halves = if is_last && replay.wanted == Wanted::Pattern {
            Default::default()
        } else {
            self.cut(piece.node, kink, &piece.polytope, label)?
        };
        for (branch, half) in (0..).zip(halves) {
            parts.push(part(half, is_for_good.then_some((kink.row, branch))));
        }
        Some(())
    }

    fn cut(
        &mut self,
        node: usize,
        kink: Kink,
        polytope: &[Id],
        label: &mut impl FnMut(Kink, [u32; 2]) -> u32,
    ) -> Option<[Half; 2]> {
        // Radii grow from cut to cut, so they start small where many cuts follow.
        let nodes = (self.stages.replay.forest.ends[node] - node) as f64;
        let tolerance = nodes.powi(-3).max(1e-11);
        let plane = Plane::new(&self.stages, kink);
        self.mesh.cut(&plane, polytope, tolerance, |ends| label(kink, ends))
    }

    /// The part on which `row` is the greatest of `rivals`, if it is strictly so anywhere.
    fn led_by(
        &mut self,
        piece: &Piece,
        row: u32,
        rivals: &[u32],
        label: &mut impl FnMut(Kink, [u32; 2]) -> u32,
    ) -> Option<Half> {
        let mut part = Half { polytope: piece.polytope.clone(), side: None };
        for &other in rivals.iter().filter(|&&other| other != row) {
            let (kink, side) = Kink::between(piece.layer as u32, row, other);
            match self.cut(piece.node, kink, &part.polytope, label) {
                Some([below, above]) => part = if side.is_gt() { above } else { below },
                None => (self.sign(kink, &part.polytope)? == side).then_some(())?,
            }
            self.mesh.choose(part.side);
        }
        Some(part)
    }

    /// At a leaf, the branch of every unit.
    pub fn pattern(&self) -> Vec<u32> {
        let layers = 0..self.stages.replay.weights.len();
        layers.flat_map(|layer| self.stages.branches(layer)).copied().collect()
    }

    /// At a leaf, one of the network's outputs as a function of the chart's coordinates.
    pub fn output(&self, output: usize) -> Vector<Interval> {
        let first = self.stages.replay.first_columns.last().expect("a network has a layer");
        let mut function = Vector::from_elem(Interval::default(), self.stages.width);
        self.stages.read(first + output, |axis, entry| function[axis] = entry);
        function
    }

    pub fn label(&self, corner: Id) -> u32 {
        self.mesh.label(corner)
    }

    /// A corner of the current piece in the chart's coordinates, after the weight 1.
    pub fn estimate(&self, corner: Id) -> &[Interval] {
        self.mesh.estimate(&self.stages, corner)
    }

    /// The same, exactly.
    pub fn exact(&self, corner: Id) -> &[Exact] {
        self.mesh.exact(&self.stages, corner)
    }

    /// Whether two corners lie on one wall. In a polygon they are then the ends of an edge.
    pub fn share_a_wall(&self, a: Id, b: Id) -> bool {
        self.mesh.walls_at(a).iter().any(|wall| self.mesh.walls_at(b).contains(wall))
    }
}
