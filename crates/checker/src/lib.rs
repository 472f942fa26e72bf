//! Accepts or rejects a certificate, independently of the engines.
//!
//! The checker shares only the certificate's data types with the rest of the workspace, and has
//! its own arithmetic. Each family of rules is one module.

mod arithmetic;
mod collision;
mod covering;
mod curves;
mod cuts;
mod embedding;
mod form;
mod forward;
mod fragments;
mod injective;
mod inseparable;
mod regions;

use creases_certificate::{Certificate, Claim};

pub use collision::CollisionError;
pub use covering::CoveringError;
pub use curves::CurveError;
pub use cuts::SplitError;
pub use embedding::EmbeddingError;
pub use form::FormError;
pub use inseparable::InseparableError;
pub use regions::RegionsError;

/// The first rule that a certificate breaks.
#[derive(Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant is documented by the type that it holds")]
pub enum Rejection {
    #[error(transparent)]
    Covering(#[from] CoveringError),
    #[error(transparent)]
    Form(#[from] FormError),
    #[error(transparent)]
    Inseparable(#[from] InseparableError),
    #[error(transparent)]
    Curve(#[from] CurveError),
    #[error(transparent)]
    Collision(#[from] CollisionError),
    #[error(transparent)]
    Embedding(#[from] EmbeddingError),
    #[error(transparent)]
    Split(#[from] SplitError),
    #[error(transparent)]
    Regions(#[from] RegionsError),
    /// No rule was found broken, but not all were verified.
    #[error("the check was stopped")]
    Stopped,
}

/// Tells the long loops whether to give up.
#[derive(Clone, Copy)]
struct Stop<'a>(&'a (dyn Fn() -> bool + Sync));

impl Stop<'_> {
    #[inline]
    fn poll(self) -> Result<(), Rejection> {
        if (self.0)() { Err(Rejection::Stopped) } else { Ok(()) }
    }
}

/// Verifies a certificate, and returns in words the statement that it proves.
///
/// The shape, network and domain of the claim's subject are found well formed before any other
/// rule runs.
pub fn check(certificate: &Certificate) -> Result<String, Rejection> {
    check_until(certificate, &|| false)
}

/// Like [`check`], but gives [`Rejection::Stopped`] soon after `is_stopped` first says so. Rules
/// that take about as long as reading the certificate do not ask.
pub fn check_until(
    certificate: &Certificate,
    is_stopped: &(dyn Fn() -> bool + Sync),
) -> Result<String, Rejection> {
    let stop = Stop(is_stopped);
    form::check(certificate.claim.subject())?;
    Ok(match &certificate.claim {
        Claim::Inseparable(proof) => inseparable::check(proof)?,
        Claim::Covering(proof) => covering::check_cones(proof, stop)?,
        Claim::Obstructed(proof) => covering::check_obstructions(proof)?,
        Claim::Turning(proof) => covering::check_turning(proof)?,
        Claim::Complexity(proof) => curves::check_complexity(proof)?,
        Claim::Defeat(proof) => curves::check_defeat(proof)?,
        Claim::Collision(proof) => collision::check(proof)?,
        Claim::LinearEmbedding(proof) => embedding::check_linear(proof, stop)?,
        Claim::Embedding(proof) => embedding::check(proof, stop)?,
        Claim::Regions(proof) => regions::check(proof, stop)?,
    })
}
