//! Counting cells without keeping them.

use creases_progress::Progress;

use crate::chart::Chart;
use crate::search::Settings;
use crate::{Domain, DomainError, Engine, Needs, Tally, Visitor};

pub(crate) struct Counter;

impl Visitor for Counter {
    const NEEDS: Needs = Needs::Count;

    fn fork(&mut self) -> Option<Self> {
        Some(Self)
    }
}

impl Engine<'_> {
    /// Counts the cells on `domain`, in memory that does not grow with their number. It stops when
    /// cancelled, or on finding more than `max_cells`, and then counts just that many.
    pub fn count(
        &self,
        domain: &Domain,
        max_cells: Option<u64>,
        progress: &Progress,
    ) -> Result<Tally, DomainError> {
        let settings = Settings::for_patterns(max_cells);
        Ok(self.subdivide(&Chart::new(self, domain)?, &mut Counter, progress, settings))
    }
}
