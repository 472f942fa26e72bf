//! Convex pieces of the domain, in either of their two representations.

use crate::chart::Chart;
use crate::context::Context;
use crate::polytope::{MOST_DIMENSIONS, Polytopes};
use crate::programs::Programs;
use crate::rows::Batch;
use crate::system::Hull;

/// A handle to a piece in a [`Pieces`] stack.
#[derive(Clone, Copy, Debug, Default)]
pub struct Piece {
    pub start: u32,
    pub end: u32,
    /// The rows of the current batch that may be positive somewhere on it, and those that may be negative.
    pub above: u32,
    pub below: u32,
    /// For a polytope, the bits that its facets use.
    pub facets: u64,
}

impl Piece {
    #[inline(always)]
    pub fn run(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// What a row does to a piece.
#[derive(Clone, Copy, Debug)]
pub enum Cut {
    /// It is zero on all of it.
    Zero,
    /// It is nowhere negative (`true`) or nowhere positive.
    Whole(bool),
    /// It crosses it: the negative part, then the positive part.
    Parts([Piece; 2]),
}

/// A stack of pieces.
#[derive(Clone, Debug)]
pub enum Pieces {
    /// By their vertices.
    Polytopes(Polytopes),
    /// By their inequalities.
    Programs(Programs),
}

/// Whether the pieces of a chart are kept as inequalities. `by_programs` forces that.
pub fn uses_programs(chart: &Chart, by_programs: bool) -> bool {
    by_programs || chart.dimension() > MOST_DIMENSIONS
}

impl Pieces {
    /// A stack that holds the whole domain.
    pub fn new(context: &mut Context, by_programs: bool) -> (Self, Piece) {
        if uses_programs(context.chart, by_programs) {
            let (programs, piece) = Programs::new(context);
            (Self::Programs(programs), piece)
        } else {
            context.rows.push_frame(context.chart);
            let (polytopes, piece) = Polytopes::new(context.chart);
            (Self::Polytopes(polytopes), piece)
        }
    }

    /// The height of the stack, for [`Self::unwind`].
    #[inline(always)]
    pub fn top(&self) -> [usize; 3] {
        match self {
            Self::Polytopes(polytopes) => polytopes.top(),
            Self::Programs(programs) => [programs.top(); 3],
        }
    }

    #[inline(always)]
    pub fn unwind(&mut self, top: [usize; 3]) {
        match self {
            Self::Polytopes(polytopes) => polytopes.unwind(top),
            Self::Programs(programs) => programs.unwind(top[0]),
        }
    }

    /// A stack with which another thread can go on from `piece`.
    pub fn extract(&self, piece: Piece, batch: Batch) -> (Self, Piece) {
        match self {
            Self::Polytopes(polytopes) => {
                let (polytopes, piece) = polytopes.extract(piece, batch.blocks());
                (Self::Polytopes(polytopes), piece)
            }
            Self::Programs(_) => (self.clone(), piece),
        }
    }

    /// The same piece, ready for [`Self::hull`] and [`Self::load`].
    #[inline(always)]
    pub fn renew(&mut self, context: &mut Context, piece: Piece) -> Piece {
        match self {
            Self::Polytopes(polytopes) => polytopes.renew(context, piece),
            Self::Programs(_) => piece,
        }
    }

    /// A set on which to bound rows for the piece that was last renewed.
    #[inline(always)]
    pub fn hull(&self, is_unbounded: bool) -> Hull<'_> {
        match self {
            Self::Polytopes(polytopes) => polytopes.hull(is_unbounded),
            Self::Programs(_) => Hull { corners: &[], error: 0.0, is_unbounded },
        }
    }

    /// The same piece, ready to be cut by the `wanted` rows of `batch`.
    #[inline(always)]
    pub fn load(
        &mut self,
        context: &mut Context,
        piece: Piece,
        batch: Batch,
        wanted: u32,
    ) -> Piece {
        match self {
            Self::Polytopes(polytopes) => polytopes.load(context, piece, batch, wanted),
            Self::Programs(programs) => programs.load(context, piece, batch, wanted),
        }
    }

    /// Cuts by one row of the loaded batch. The parts are ready for the `wanted` rows.
    #[inline(always)]
    pub fn cut(
        &mut self,
        context: &mut Context,
        piece: Piece,
        batch: Batch,
        lane: usize,
        wanted: u32,
    ) -> Cut {
        match (self, piece.above >> lane & 1 == 1, piece.below >> lane & 1 == 1) {
            (_, false, false) => Cut::Zero,
            (_, above, below) if above != below => Cut::Whole(above),
            (Self::Polytopes(polytopes), ..) => {
                Cut::Parts(polytopes.cut(context, piece, batch, lane, wanted))
            }
            (Self::Programs(programs), ..) => programs.cut(context, piece, batch.first + lane),
        }
    }

    /// Calls `visit` once with the row of each facet. Programs leave out those of the domain.
    #[inline(always)]
    pub fn for_each_facet(
        &mut self,
        context: &mut Context,
        piece: Piece,
        mut visit: impl FnMut(&Context, usize),
    ) {
        match self {
            Self::Polytopes(polytopes) => {
                polytopes.for_each_facet(piece, |row| visit(context, row))
            }
            Self::Programs(programs) => {
                let facets = programs.facets(context, piece, |_, _| true);
                facets.into_iter().for_each(|row| visit(context, row));
            }
        }
    }
}
