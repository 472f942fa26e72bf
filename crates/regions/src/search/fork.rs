//! Handing part of a split to an idle thread.

use super::Search;
use crate::Visitor;
use crate::piece::Piece;
use crate::system::Sweep;

/// With fewer open kinks than this, a piece is not worth handing to another thread.
const WORTH_A_FORK: usize = 14;

impl<V: Visitor> Search<'_, V> {
    /// A visitor for the last part of the latest split, if that should be offered to other threads.
    #[inline(always)]
    pub(super) fn fork_visitor(&mut self, open: usize) -> Option<V> {
        if open >= WORTH_A_FORK && self.job.wants_fork() { self.visitor.fork() } else { None }
    }

    /// Runs `first` here and `last` on a search of its own. That has made no sweep, and knows only
    /// `piece`, with its values for so many blocks of rows.
    #[inline(never)]
    pub(super) fn in_parallel(
        &mut self,
        mut visitor: V,
        (piece, blocks): (Piece, usize),
        first: impl FnOnce(&mut Self) + Send,
        last: impl FnOnce(&mut Search<V>, Piece) + Send,
    ) {
        let (pieces, piece) = self.pieces.extract(piece, blocks);
        let (context, marks, job) = (self.context.fork(), self.marks.clone(), self.job.fork());
        let mut other =
            Search { context, pieces, sweep: Sweep::default(), marks, visitor: &mut visitor, job };
        rayon::join(|| first(self), || last(&mut other, piece));
        self.context.effort += other.context.effort;
        self.job.join(&other.job);
        self.visitor.join(visitor);
    }
}
