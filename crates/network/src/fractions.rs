//! Exact vectors over one denominator, so that sums need no greatest common divisors.

use creases_exact::{Integer, Number, Rational};

use crate::sums::{Sums, numerator_over};
use crate::{Activation, Affine};

/// Rationals with a common positive denominator.
pub(crate) struct Fractions {
    numerators: Vec<Integer>,
    denominator: Integer,
}

impl Fractions {
    pub(crate) fn new(values: &[Rational]) -> Self {
        let denominator = values.iter().fold(Integer::from(1), |all, it| all.lcm(it.denom()));
        let numerators = values.iter().map(|value| numerator_over(value, &denominator)).collect();
        Self { numerators, denominator }
    }

    fn of_numbers<'a>(numbers: impl IntoIterator<Item = &'a Number>) -> Self {
        Self::new(&numbers.into_iter().map(Number::to_rational).collect::<Vec<_>>())
    }

    /// The entries of `parts`, one after another.
    pub(crate) fn join(parts: &[Self]) -> Self {
        let denominator = parts.iter().fold(Integer::from(1), |all, it| all.lcm(&it.denominator));
        let mut numerators = Vec::new();
        for part in parts {
            let factor = Integer::from(denominator.div_exact_ref(&part.denominator));
            numerators.extend(part.numerators.iter().map(|it| Integer::from(it * &factor)));
        }
        Self { numerators, denominator }
    }

    pub(crate) fn into_rationals(self) -> impl Iterator<Item = Rational> {
        self.numerators.into_iter().map(move |above| (above, self.denominator.clone()).into())
    }

    /// The image under `map`, for which these are the values from `first_column` on.
    pub(crate) fn image(&self, map: &Affine, first_column: usize) -> Self {
        let mut sums = Sums::new(map, &self.numerators);
        let row = |row: usize| {
            let (weights, columns, shift) = map.stored_row(row);
            let (sum, bias) =
                (sums.of(weights, columns, shift - first_column as isize), &map.bias()[row]);
            if bias.is_zero() { sum } else { sum + &sums.numerator(bias) * &self.denominator }
        };
        let numerators = (0..map.rows()).map(row).collect();
        Self { numerators, denominator: sums.denominator * &self.denominator }
    }

    /// The values that `activation` gives for these rows, with common factors cancelled.
    pub(crate) fn activate(self, activation: &Activation) -> Self {
        let (mut rows, mut denominator) = (self.numerators.into_iter(), self.denominator);
        let numerators = match activation {
            Activation::Identity => rows.collect(),
            Activation::Relu => rows.map(|z| z.max(Integer::new())).collect(),
            Activation::Leaky(slopes) => {
                let Self { numerators: slopes, denominator: one } = Self::of_numbers(slopes);
                denominator *= &one;
                rows.zip(slopes)
                    .map(|(z, slope)| if z > 0 { z * &one } else { z * slope })
                    .collect()
            }
            Activation::Clip { low, high } => {
                let Self { numerators: ends, denominator: one } = Self::of_numbers([low, high]);
                let [low, high] = [0, 1].map(|end| Integer::from(&ends[end] * &denominator));
                denominator *= &one;
                rows.map(|z| (z * &one).clamp(&low, &high)).collect()
            }
            Activation::Max(groups) => {
                groups.iter().filter_map(|&size| rows.by_ref().take(size).max()).collect()
            }
        };
        Self { numerators, denominator }.cancelled()
    }

    fn cancelled(mut self) -> Self {
        let mut common = self.denominator.clone();
        for numerator in &self.numerators {
            if !numerator.is_divisible(&common) {
                common.gcd_mut(numerator);
            }
        }
        for integer in self.numerators.iter_mut().chain([&mut self.denominator]) {
            integer.div_exact_mut(&common);
        }
        self
    }
}
