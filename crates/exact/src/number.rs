//! An exact rational that is stored as a float whenever it is one, and inline if it is a short
//! decimal.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Add, Mul, Neg, Sub};

use rug::Rational;

use crate::{Sign, nearest_f64};

/// An exact rational with a fast form.
///
/// Weights and mesh coordinates are nearly always floats or short decimals, so these cost no
/// allocation. Equality, order and hashing go by the exact value.
#[derive(Clone)]
pub struct Number(Form);

/// A value that is a float always has the first form.
#[derive(Clone, PartialEq)]
enum Form {
    Float(f64),
    /// An integer below 2^64 in size, over 10^`places`. The nearest float fixes its high bits.
    Decimal {
        nearest: f64,
        low_bits: u32,
        places: u8,
    },
    /// The nearest float and the value.
    Ratio(Box<(f64, Rational)>),
}

/// Above this size the rounding error of a product is itself a float, so a fused multiply-add
/// finds it exactly.
const CLEAR_OF_UNDERFLOW: f64 = 1e-280;

impl Number {
    /// Zero.
    pub const ZERO: Self = Self(Form::Float(0.0));
    /// One.
    pub const ONE: Self = Self(Form::Float(1.0));

    /// The exact value of a float, unless it is NaN or infinite.
    #[inline]
    pub fn from_f64(value: f64) -> Option<Self> {
        value.is_finite().then(|| Self::finite(value))
    }

    #[inline]
    fn finite(value: f64) -> Self {
        // Adding zero turns -0.0 into 0.0.
        Self(Form::Float(value + 0.0))
    }

    /// The value of size `digits` / 10^`places` that is nearest to `nearest`, and is not a float.
    /// 5^`places` must be below 2^64.
    pub(crate) fn decimal(digits: u64, places: u8, nearest: f64) -> Self {
        Self(Form::Decimal { nearest, low_bits: digits as u32, places })
    }

    /// The nearest float, which is infinite for a value beyond the range of floats.
    #[inline]
    pub fn nearest(&self) -> f64 {
        match self.0 {
            Form::Float(nearest) | Form::Decimal { nearest, .. } => nearest,
            Form::Ratio(ref ratio) => ratio.0,
        }
    }

    /// The value as a float, if it is exactly one.
    #[inline]
    pub fn as_f64(&self) -> Option<f64> {
        if let Form::Float(value) = self.0 { Some(value) } else { None }
    }

    /// The exact value.
    pub fn to_rational(&self) -> Rational {
        match self.0 {
            Form::Float(value) => Rational::from_f64(value).expect("a stored float is finite"),
            Form::Decimal { nearest, low_bits, places } => decimal_value(nearest, low_bits, places),
            Form::Ratio(ref ratio) => ratio.1.clone(),
        }
    }

    /// The exact value, without a copy if it is stored as a rational.
    fn exact(&self) -> Cow<'_, Rational> {
        match &self.0 {
            Form::Ratio(ratio) => Cow::Borrowed(&ratio.1),
            _ => Cow::Owned(self.to_rational()),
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

/// The value of a [`Form::Decimal`]. Three roundings leave the estimate of its digits within
/// 4·2^-53·2^64 of them, which is far less than the 2^31 that the low bits can make up.
fn decimal_value(nearest: f64, low_bits: u32, places: u8) -> Rational {
    let power = u128::from(5u64.pow(places.into())) << places;
    let estimate = (nearest.abs() * power as f64) as u64;
    let correction = low_bits.wrapping_sub(estimate as u32).cast_signed();
    let size = Rational::from((estimate.wrapping_add_signed(correction.into()), power));
    if nearest < 0.0 { -size } else { size }
}

impl From<Rational> for Number {
    fn from(value: Rational) -> Self {
        let nearest = nearest_f64(&value) + 0.0;
        let is_float = value.denom().is_power_of_two() && value == nearest;
        Self(if is_float { Form::Float(nearest) } else { Form::Ratio(Box::new((nearest, value))) })
    }
}

impl From<i32> for Number {
    fn from(value: i32) -> Self {
        Self(Form::Float(value.into()))
    }
}

impl Default for Number {
    fn default() -> Self {
        Self::ZERO
    }
}

impl PartialEq for Number {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.nearest().to_bits().hash(state);
        if self.as_f64().is_none() {
            self.exact().hash(state);
        }
    }
}

impl Ord for Number {
    /// Rounding is monotone, so only values with the same nearest float need exact arithmetic.
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.nearest().total_cmp(&other.nearest()).then_with(|| match self.0 == other.0 {
            true => Ordering::Equal,
            false => self.exact().cmp(&other.exact()),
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
        let nearest = 0.0 - self.nearest();
        Number(match self.0 {
            Form::Float(_) => Form::Float(nearest),
            Form::Decimal { low_bits, places, .. } => Form::Decimal { nearest, low_bits, places },
            Form::Ratio(ref ratio) => Form::Ratio(Box::new((nearest, -ratio.1.clone()))),
        })
    }
}

impl Add for &Number {
    type Output = Number;

    fn add(self, other: Self) -> Number {
        if let (Some(a), Some(b)) = (self.as_f64(), other.as_f64()) {
            // Subtracting the larger term from the rounded sum is exact (Dekker).
            let sum = a + b;
            if sum - a == b && sum - b == a {
                return Number::finite(sum);
            }
        } else if self.is_zero() || other.is_zero() {
            return if self.is_zero() { other.clone() } else { self.clone() };
        }
        (self.to_rational() + &*other.exact()).into()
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
        for (factor, rest) in [(self, other), (other, self)] {
            match factor.as_f64() {
                Some(0.0) => return Number::ZERO,
                Some(1.0) => return rest.clone(),
                Some(-1.0) => return -rest,
                _ => {}
            }
        }
        if let (Some(a), Some(b)) = (self.as_f64(), other.as_f64()) {
            let product = a * b;
            if product.abs() > CLEAR_OF_UNDERFLOW && a.mul_add(b, -product) == 0.0 {
                return Number::finite(product);
            }
        }
        (self.to_rational() * &*other.exact()).into()
    }
}

impl fmt::Display for Number {
    /// The exact value, as an integer or `p/q`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.exact(), f)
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
    use std::hash::{BuildHasher, RandomState};

    use super::*;

    #[test]
    fn arithmetic_and_order_agree_with_rationals() {
        let floats = [0.0, -0.0, 1.0, -0.5, 0.1, 0.2, 1e-17, 1e308, -1e308, 5e-324, 1e-200, 3.0];
        let mut numbers: Vec<Number> = floats.into_iter().filter_map(Number::from_f64).collect();
        let tiny = Rational::from(-1) >> 2000u32;
        numbers.extend([Rational::from((1, 10)), tiny.clone().recip(), tiny].map(Number::from));
        let typed = ["0.1", "0.10", "-1", "-0.1", "0.10000000000000001", "1.8446744073709551613"];
        numbers.extend(typed.map(|text| text.parse().unwrap()));
        let hasher = RandomState::new();
        for a in &numbers {
            for b in &numbers {
                let (p, q) = (a.to_rational(), b.to_rational());
                assert_eq!(a.cmp(b), p.cmp(&q));
                assert_eq!(hasher.hash_one(a) == hasher.hash_one(b), p == q);
                assert_eq!(a + b, Number::from(p.clone() + &q));
                assert_eq!(a - b, Number::from(p.clone() - &q));
                assert_eq!(a * b, Number::from(p * q));
            }
        }
    }
}
