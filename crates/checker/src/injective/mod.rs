//! The rule that a map, affine on each simplex, is injective on their union.
//!
//! It holds if one sweep of the plane succeeds, or else if every pair of simplices passes its test.

mod pairs;
mod plane;

use std::sync::OnceLock;

use smallvec::SmallVec;

use crate::arithmetic::{Exact, Interval};
use crate::{Rejection, Stop};

/// The corners of a triangle, a segment or a point.
pub(crate) type Simplex = SmallVec<[u32; 3]>;

/// A vertex, exactly.
pub(crate) struct Mapped {
    pub position: Vec<Exact>,
    pub image: Vec<Exact>,
}

/// Simplices, and the images of their vertices in R^`latent`.
pub(crate) struct Complex<'a> {
    latent: usize,
    simplices: &'a [Simplex],
    /// `latent` intervals for each vertex.
    images: &'a [Interval],
    compute: &'a (dyn Fn(usize) -> Mapped + Sync),
    known: Vec<OnceLock<Box<Mapped>>>,
}

impl Complex<'_> {
    fn image(&self, vertex: u32) -> &[Interval] {
        &self.images[vertex as usize * self.latent..(vertex as usize + 1) * self.latent]
    }

    fn exact(&self, vertex: u32) -> &Mapped {
        self.known[vertex as usize].get_or_init(|| (self.compute)(vertex as usize).into())
    }
}

/// Two simplices, perhaps the same, that hold distinct points with one image; `None` if the map is
/// injective. `images` encloses what `compute` gives, for each vertex in turn.
pub(crate) fn colliding_pair(
    latent: usize,
    simplices: &[Simplex],
    images: &[Interval],
    compute: &(dyn Fn(usize) -> Mapped + Sync),
    stop: Stop,
) -> Result<Option<[usize; 2]>, Rejection> {
    let known = images.chunks(latent).map(|_| OnceLock::new()).collect();
    let complex = Complex { latent, simplices, images, compute, known };
    stop.poll()?;
    if plane::embeds(&complex).is_some() {
        return Ok(None);
    }
    let pair = pairs::first_collision(&complex, stop);
    stop.poll().map(|()| pair)
}
