//! An exact rational that is stored as a float whenever it is one.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Add, Mul, Neg, Sub};

use rug::Rational;

use crate::{Sign, nearest_f64};

/// An exact rational with a fast form.
///
/// Weights and mesh coordinates are nearly always floats, so these cost no allocation. Each value
/// has one representation, which makes equality and hashing exact.
#[derive(Clone, PartialEq)]
pub struct Number {
    nearest: f64,
    /// The value, unless it is `nearest`.
    ratio: Option<Box<Rational>>,
}

/// Above this size the rounding error of a product is itself a float, so a fused multiply-add
/// finds it exactly.
const CLEAR_OF_UNDERFLOW: f64 = 1e-280;

impl Number {
    /// Zero.
    pub const ZERO: Self = Self { nearest: 0.0, ratio: None };
    /// One.
    pub const ONE: Self = Self { nearest: 1.0, ratio: None };

    /// The exact value of a float, unless it is NaN or infinite.
    #[inline]
    pub fn from_f64(value: f64) -> Option<Self> {
        // Adding zero turns -0.0 into 0.0.
        value.is_finite().then_some(Self { nearest: value + 0.0, ratio: None })
    }

    /// A value that is known not to be a float, with the float nearest to it.
    pub(crate) fn between_floats(value: Rational, nearest: f64) -> Self {
        Self { nearest, ratio: Some(Box::new(value)) }
    }

    /// The nearest float, which is infinite for a value beyond the range of floats.
    #[inline]
    pub fn nearest(&self) -> f64 {
        self.nearest
    }

    /// The value as a float, if it is exactly one.
    #[inline]
    pub fn as_f64(&self) -> Option<f64> {
        self.ratio.is_none().then_some(self.nearest)
    }

    /// The exact value.
    pub fn to_rational(&self) -> Rational {
        match &self.ratio {
            Some(ratio) => (**ratio).clone(),
            None => Rational::from_f64(self.nearest).expect("a stored float is finite"),
        }
    }

    /// Whether the value is exactly zero.
    #[inline]
    pub fn is_zero(&self) -> bool {
        self.as_f64() == Some(0.0)
    }

    /// The exact sign.
    pub fn sign(&self) -> Sign {
        self.cmp(&Self::ZERO).into()
    }

    /// The reciprocal, unless the value is zero.
    pub fn recip(&self) -> Option<Self> {
        (!self.is_zero()).then(|| self.to_rational().recip().into())
    }
}

impl From<Rational> for Number {
    fn from(value: Rational) -> Self {
        let nearest = nearest_f64(&value) + 0.0;
        Self { nearest, ratio: (value != nearest).then(|| Box::new(value)) }
    }
}

impl From<i32> for Number {
    fn from(value: i32) -> Self {
        Self { nearest: value.into(), ratio: None }
    }
}

impl Default for Number {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.nearest.to_bits().hash(state);
        if let Some(ratio) = &self.ratio {
            ratio.hash(state);
        }
    }
}

impl Ord for Number {
    /// Rounding is monotone, so only values with the same nearest float need exact arithmetic.
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.nearest.total_cmp(&other.nearest).then_with(|| match (&self.ratio, &other.ratio) {
            (None, None) => Ordering::Equal,
            _ => self.to_rational().cmp(&other.to_rational()),
        })
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Neg for &Number {
    type Output = Number;

    fn neg(self) -> Number {
        let ratio = self.ratio.as_ref().map(|ratio| Box::new(-(**ratio).clone()));
        Number { nearest: 0.0 - self.nearest, ratio }
    }
}

impl Add for &Number {
    type Output = Number;

    fn add(self, other: Self) -> Number {
        if let (Some(a), Some(b)) = (self.as_f64(), other.as_f64()) {
            // Subtracting the larger term from the rounded sum is exact (Dekker).
            let sum = a + b;
            if sum - a == b && sum - b == a {
                return Number { nearest: sum + 0.0, ratio: None };
            }
        }
        (self.to_rational() + other.to_rational()).into()
    }
}

impl Sub for &Number {
    type Output = Number;

    fn sub(self, other: Self) -> Number {
        self.add(&other.neg())
    }
}

impl Mul for &Number {
    type Output = Number;

    fn mul(self, other: Self) -> Number {
        if self.is_zero() || other.is_zero() {
            return Number::ZERO;
        }
        if let (Some(a), Some(b)) = (self.as_f64(), other.as_f64()) {
            let product = a * b;
            if product.abs() > CLEAR_OF_UNDERFLOW && a.mul_add(b, -product) == 0.0 {
                return Number { nearest: product, ratio: None };
            }
        }
        (self.to_rational() * other.to_rational()).into()
    }
}

impl fmt::Display for Number {
    /// The exact value, as an integer or `p/q`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.to_rational(), f)
    }
}

/// A float is written as a number, and any other value as a string such as `"1/3"`.
impl serde::Serialize for Number {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.as_f64() {
            Some(float) => serializer.serialize_f64(float),
            None => serializer.collect_str(self),
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_and_order_agree_with_rationals() {
        let floats = [0.0, -0.0, 1.0, -0.5, 0.1, 0.2, 1e-17, 1e308, -1e308, 5e-324, 1e-200, 3.0];
        let mut numbers: Vec<Number> = floats.into_iter().filter_map(Number::from_f64).collect();
        let tiny = Rational::from(-1) >> 2000u32;
        numbers.extend([Rational::from((1, 10)), tiny.clone().recip(), tiny].map(Number::from));
        for a in &numbers {
            for b in &numbers {
                let (p, q) = (a.to_rational(), b.to_rational());
                assert_eq!(a.cmp(b), p.cmp(&q));
                assert_eq!(a + b, Number::from(p.clone() + &q));
                assert_eq!(a - b, Number::from(p.clone() - &q));
                assert_eq!(a * b, Number::from(p * q));
            }
        }
    }
}
