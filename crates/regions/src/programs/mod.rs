//! Pieces as lists of inequalities, for domains of many dimensions.
//!
//! Whether some strict inequalities can hold together is a linear program: maximise the margin
//! by which they all hold, with every variable in `[-1, 1]`. A dual simplex method in floats
//! proposes the answer, starting from the parent piece's basis. It counts only with a proof: a
//! point inside, or a combination that rules every point out. Otherwise big integers decide.

mod basis;
mod refute;

use creases_exact::Number;
use fearless_simd::dispatch;
use smallvec::SmallVec;

use self::basis::{Basis, Outcome, Scratch};
use self::refute::Refuter;
use crate::chart::{Chart, Frame};
use crate::context::Context;
use crate::lanes::{Stack, bits};
use crate::piece::{Cut, Piece};
use crate::rows::{Batch, Form};

/// How the chart's coordinates become a program's variables.
#[derive(Clone, Copy, Debug)]
struct Variables {
    /// How many coordinates vary. If that leaves `w`, it is 1.
    count: usize,
    /// Whether the rows have no constants, so that a piece is a cone.
    is_cone: bool,
}

impl Variables {
    fn of(chart: &Chart) -> Self {
        let is_centred = chart.central && chart.origin.iter().all(Number::is_zero);
        let varies_w = chart.frame == Frame::Space && !is_centred;
        Self { count: chart.dimension() + usize::from(varies_w), is_cone: is_centred || varies_w }
    }
}

/// A stack of pieces, each with the basis at which its program stopped. A [`Piece`] starts at its index.
#[derive(Clone, Debug)]
pub struct Programs {
    variables: Variables,
    bases: Stack<Basis>,
    scratch: Scratch,
    refuter: Refuter,
}

impl Programs {
    /// The frame of the context's chart.
    pub fn new(context: &mut Context) -> (Self, Piece) {
        let variables = Variables::of(context.chart);
        let (bases, scratch, refuter) = Default::default();
        let mut programs = Self { variables, bases, scratch, refuter };
        programs.bases.grow(1).1[0] = Basis::new(variables.count);
        let dimension = context.chart.dimension();
        let frame = if context.chart.frame == Frame::Simplex {
            context.rows.push_frame(context.chart)
        } else {
            // The cube is the variables' bounds. The whole space needs only w > 0.
            let batch = context.rows.push(variables.count - dimension);
            let w = |entry: usize| {
                if entry == 0 { f64::EPSILON } else { f64::from(entry == dimension + 1) }
            };
            (0..batch.count).for_each(|row| context.rows.set(batch.first + row, Form::Frame(0), w));
            batch
        };
        let mut piece = Piece::default();
        for row in frame.first..frame.first + frame.count {
            piece = programs.restrict(context, piece, row, true).expect("a frame has an interior");
        }
        (programs, piece)
    }

    pub fn top(&self) -> usize {
        self.bases.top()
    }

    pub fn unwind(&mut self, top: usize) {
        self.bases.unwind(top);
    }

    /// The same piece, knowing which of the `wanted` rows cross it.
    pub fn load(
        &mut self,
        context: &mut Context,
        piece: Piece,
        batch: Batch,
        wanted: u32,
    ) -> Piece {
        let mut loaded = Piece { above: 0, below: 0, ..piece };
        for lane in bits(wanted) {
            let (row, top) = (batch.first + lane, self.top());
            let known = self.bases[piece.start as usize].side_of_witness(&context.rows, row);
            let [below, above] = [false, true].map(|side| {
                known == Some(side) || self.restrict(context, piece, row, side).is_some()
            });
            loaded.above |= u32::from(above) << lane;
            loaded.below |= u32::from(below) << lane;
            self.unwind(top);
        }
        loaded
    }

    /// What `row` does to `piece`.
    pub fn cut(&mut self, context: &mut Context, piece: Piece, row: usize) -> Cut {
        let known = self.bases[piece.start as usize].side_of_witness(&context.rows, row);
        let (far, top) = (known == Some(false), self.top());
        let Some(far_part) = self.restrict(context, piece, row, far) else {
            let is_zero = known.is_none() && self.restrict(context, piece, row, !far).is_none();
            self.unwind(top);
            return if is_zero { Cut::Zero } else { Cut::Whole(!far) };
        };
        match self.restrict(context, piece, row, !far) {
            Some(near_part) => {
                Cut::Parts(if far { [near_part, far_part] } else { [far_part, near_part] })
            }
            None => {
                self.unwind(top);
                Cut::Whole(far)
            }
        }
    }

    /// The part of `piece` where `row` is positive, or negative, unless that is empty.
    fn restrict(
        &mut self,
        context: &mut Context,
        piece: Piece,
        row: usize,
        positive: bool,
    ) -> Option<Piece> {
        let index = self.push(piece);
        self.bases[index].require(&context.rows, row, positive);
        self.has_interior(context, index).then_some(Piece { start: index as u32, ..piece })
    }

    /// Pushes a copy of a piece's basis.
    fn push(&mut self, piece: Piece) -> usize {
        let (old, new) = self.bases.grow(1);
        new[0].inherit(&old[piece.start as usize]);
        old.len()
    }

    /// Decides the basis on top of the stack, and pops it if its piece is empty.
    fn has_interior(&mut self, context: &mut Context, index: usize) -> bool {
        context.effort.signs += 1;
        let verdict = self.propose(context, index).or_else(|| {
            // The tableau may have drifted over the path's many pivots, and the rows may be coarse.
            self.bases[index].inequalities().for_each(|(row, _)| _ = context.sharpen(row));
            self.bases[index].restart();
            self.propose(context, index)
        });
        let has_interior = verdict.unwrap_or_else(|| {
            context.effort.exact += 1;
            let basis = &self.bases[index];
            let named = |(row, positive): (usize, bool)| (context.rows.form(row), positive);
            let tight = self.refuter.terms.iter().map(|term| named((term.row, term.scale > 0.0)));
            let tight: Vec<_> = tight.filter(|(form, _)| !matches!(form, Form::Frame(_))).collect();
            let all: Vec<_> = basis.inequalities().map(named).collect();
            !context.cancel(&tight) && context.point_inside(&all).is_some()
        });
        if !has_interior {
            self.unwind(index);
        }
        has_interior
    }

    /// Runs the simplex method, and returns its answer if that is proved.
    fn propose(&mut self, context: &Context, index: usize) -> Option<bool> {
        let (basis, variables) = (&mut self.bases[index], self.variables);
        match dispatch!(creases_exact::simd_level(), simd => basis.solve(simd, &context.rows, variables.is_cone, &mut self.scratch))
        {
            Outcome::Inside => Some(true),
            Outcome::NoMargin => self.refuter.is_empty(basis, context, variables).then_some(false),
        }
    }

    /// The rows of the facets of `piece`: the inequalities whose other side meets all the rest.
    /// That of a unit is tried only if the unit and its side are `wanted`.
    pub fn facets(
        &mut self,
        context: &mut Context,
        piece: Piece,
        wanted: impl Fn(usize, bool) -> bool,
    ) -> SmallVec<[usize; 32]> {
        let cell = piece.start as usize;
        let is_wanted = |&(row, positive): &(usize, bool)| match context.rows.form(row) {
            Form::Frame(_) => false,
            Form::Unit(unit) => wanted(unit as usize, positive),
            Form::Lead { .. } => true,
        };
        let candidates: SmallVec<[_; 32]> =
            self.bases[cell].inequalities().filter(is_wanted).collect();
        let is_facet = |&(row, _): &(usize, bool)| {
            let index = self.push(piece);
            self.bases[index].reverse(row);
            let is_facet = self.has_interior(context, index);
            self.unwind(index);
            is_facet
        };
        candidates.into_iter().filter(is_facet).map(|(row, _)| row).collect()
    }
}
