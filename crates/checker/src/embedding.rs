//! The rules that a linear map, or a network, is injective on a shape.

use creases_certificate::{Embedding, LinearEmbedding};
use rayon::prelude::*;

use crate::arithmetic::{Exact, Interval, dot, read};
use crate::cuts::{Replay, Wanted};
use crate::forward::evaluate;
use crate::fragments::Fragments;
use crate::injective::{Mapped, Simplex, colliding_pair};
use crate::{Rejection, Stop};

/// Why a map is not shown to be injective on a shape. Every index counts from 0.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message names its fields")]
pub enum EmbeddingError {
    #[error("the matrix needs at least one row, and {dimension} entries in each")]
    Matrix { dimension: usize },
    #[error("simplices {first} and {second} hold distinct points with the same image")]
    Collision { first: usize, second: usize },
}

pub(crate) fn check_linear(proof: &LinearEmbedding, stop: Stop) -> Result<String, Rejection> {
    let LinearEmbedding { shape, matrix } = proof;
    let (dimension, latent) = (shape.dimension, matrix.len());
    if latent == 0 || matrix.iter().any(|row| row.len() != dimension) {
        return Err(EmbeddingError::Matrix { dimension }.into());
    }
    let rows: Vec<Vec<Interval>> = matrix.iter().map(|row| read(row)).collect();
    let images =
        shape.coordinates.par_chunks(dimension).with_min_len(1024).flat_map_iter(|vertex| {
            let position = read(vertex);
            rows.iter().map(move |row| dot(row, &position))
        });
    let exact = |vertex: usize| {
        let position: Vec<Exact> = read(shape.vertex(vertex as u32));
        Mapped { image: matrix.iter().map(|row| dot(&read(row), &position)).collect(), position }
    };
    let simplices: Vec<Simplex> = shape.simplices().map(Simplex::from_slice).collect();
    match colliding_pair(latent, &simplices, &images.collect::<Vec<_>>(), &exact, stop)? {
        Some([first, second]) => Err(EmbeddingError::Collision { first, second }.into()),
        None => {
            Ok(format!("a linear map from R^{dimension} to R^{latent} is injective on the shape"))
        }
    }
}

pub(crate) fn check(proof: &Embedding, stop: Stop) -> Result<String, Rejection> {
    let Embedding { shape, network, splits } = proof;
    let replay = Replay::new(network, splits, shape.simplex_count(), Wanted::Outputs)?;
    let latent = network.outputs();
    let fragments = Fragments::new(shape, &replay, latent, stop)?;
    let exact = |vertex: usize| {
        let position = fragments.position(vertex);
        Mapped { image: evaluate(network, position.clone()), position }
    };
    match colliding_pair(latent, &fragments.simplices, &fragments.images, &exact, stop)? {
        Some(pair) => {
            let [first, second] = pair.map(|fragment| fragments.origins[fragment] as usize);
            Err(EmbeddingError::Collision { first, second }.into())
        }
        None => Ok(format!("the network into R^{latent} is injective on the shape")),
    }
}
