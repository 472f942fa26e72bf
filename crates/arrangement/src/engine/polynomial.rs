//! Polynomials with integer coefficients.

use creases_exact::Integer;
use itertools::{EitherOrBoth, Itertools};

use crate::bounds::{binomials, most_cells};

/// The coefficients from the constant term up to the last that is not zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polynomial(pub Vec<Integer>);

impl Polynomial {
    pub fn one() -> Self {
        Self(vec![1.into()])
    }

    /// The polynomial with coefficients from 0 to 2^`bits` - 1 that has this value at 2^`bits`.
    pub fn from_digits(value: &Integer, bits: u32) -> Self {
        let shifts = (0..value.significant_bits()).step_by(bits as usize);
        Self(shifts.map(|shift| Integer::from(value >> shift).keep_bits(bits)).collect())
    }

    /// Adds the one further coefficient that makes the value at -1 zero, as it is for the Poincaré
    /// polynomial of any central arrangement that is not empty.
    pub fn with_root_at_minus_one(mut coefficients: Vec<Integer>) -> Self {
        coefficients.push(coefficients.iter().fold(Integer::new(), |sum, next| next - sum));
        while coefficients.pop_if(|last| *last == 0).is_some() {}
        Self(coefficients)
    }

    /// The Poincaré polynomial of `len` vectors of which any `rank` are a basis.
    pub fn uniform_poincare(len: usize, rank: usize) -> Self {
        Self::with_root_at_minus_one(binomials(len).take(rank).collect())
    }

    /// Their faces by codimension: each set of k < `rank` has a restriction of the same kind.
    pub fn uniform_faces(len: usize, rank: usize) -> Self {
        let faces = |(k, sets): (usize, Integer)| sets * 2 * most_cells(rank - k - 1, len - k - 1);
        Self(binomials(len).take(rank).enumerate().map(faces).chain([1.into()]).collect())
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut product = vec![Integer::new(); self.0.len() + other.0.len() - 1];
        for ((i, a), (j, b)) in
            self.0.iter().enumerate().cartesian_product(other.0.iter().enumerate())
        {
            product[i + j] += a * b;
        }
        Self(product)
    }

    /// This plus t times `other`.
    pub fn plus_shifted(&self, other: &Self) -> Self {
        let sum = |pair: EitherOrBoth<&Integer>| {
            pair.map_any(Integer::clone, Integer::clone).reduce(|a, b| a + b)
        };
        let later = self.0[1..].iter().zip_longest(&other.0).map(sum);
        Self([self.0[0].clone()].into_iter().chain(later).collect())
    }

    /// The quotient by 1 + t, which must divide it.
    pub fn over_one_plus_t(mut self) -> Self {
        self.0.pop();
        for degree in 1..self.0.len() {
            let (lower, higher) = self.0.split_at_mut(degree);
            higher[0] -= &lower[degree - 1];
        }
        self
    }
}
