//! The cells of a network, their graph, and what follows from them.
//!
//! ```
//! use creases_network::{Dense, Network};
//! use creases_regions::{Domain, Engine};
//!
//! let dense = |weight: &[&[i32]]| Dense {
//!     weight: weight.iter().map(|row| row.iter().map(|&entry| entry.into()).collect()).collect(),
//!     bias: vec![0.into(); weight.len()],
//! };
//! // |x| + |y|
//! let network = Network::relu(vec![dense(&[&[1, 0], &[-1, 0], &[0, 1], &[0, -1]]), dense(&[&[1, 1, 1, 1]])])?;
//! let tally = Engine::new(&network).count(&Domain::Space, None, &Default::default())?;
//! assert_eq!(tally.cells, 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod boundary;
mod builder;
mod cell;
mod certify;
mod chart;
mod circuit;
mod context;
mod count;
mod dependence;
mod describe;
mod domain;
mod engine;
mod equality;
mod essential;
mod exact;
mod graph;
mod inverse;
mod lanes;
mod pattern;
mod piece;
mod polytope;
mod programs;
mod range;
mod real;
mod rows;
mod same_corner;
mod search;
mod system;
#[cfg(test)]
mod tests;
mod ties;
mod twins;
mod visitor;

pub use boundary::{BoundaryError, Complex, Divide, Face, Position, Territory};
pub use cell::{Cell, Wall};
pub use certify::CertifyError;
pub use context::Effort;
pub use describe::Description;
pub use domain::{Domain, DomainError};
pub use engine::{Engine, Neuron};
pub use equality::{CompareError, Comparison, compare};
pub use graph::{CellGraph, Method, StoredGraph, UnionTally};
pub use pattern::Pattern;
pub use range::{Condition, Extreme, Goal, Quantity, Ranges, Satisfaction, Wanted};
pub use search::{Shard, Tally};
pub use visitor::{Needs, Settled, Split, Visitor};
