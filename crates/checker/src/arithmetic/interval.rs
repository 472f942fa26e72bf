//! Intervals of floats: the filter in front of exact arithmetic.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

use creases_certificate::{Form, Number};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Arithmetic, Exact};

/// Holds every real number within `radius` of `middle`. After an overflow the radius is infinite
/// or NaN, and no sign is certain.
#[derive(Clone, Copy, Debug, Default)]
pub struct Interval {
    /// The estimate.
    pub middle: f64,
    /// A bound on its error.
    pub radius: f64,
}

impl Interval {
    const EVERYTHING: Self = Self { middle: 0.0, radius: f64::INFINITY };

    /// The result of one rounded operation whose operands contribute the error `inherited`.
    ///
    /// With ε = 2^-52, rounding moves the middle by less than ε times its size. The radius is a sum
    /// of non-negative terms, rounded at most six times, which the factor 1 + 4ε outweighs. The
    /// least normal float outweighs every underflow.
    #[inline]
    pub fn rounded(middle: f64, inherited: f64) -> Self {
        let error = inherited + middle.abs() * f64::EPSILON;
        Self { middle, radius: error * (1.0 + 4.0 * f64::EPSILON) + f64::MIN_POSITIVE }
    }

    /// A float, taken exactly.
    #[inline]
    pub fn point(middle: f64) -> Self {
        Self { middle, radius: 0.0 }
    }

    /// Floats below and above the whole interval, never NaN.
    #[inline]
    pub fn bounds(self) -> [f64; 2] {
        if self.radius == 0.0 {
            [self.middle; 2]
        } else if self.radius.is_finite() && self.middle.is_finite() {
            [(self.middle - self.radius).next_down(), (self.middle + self.radius).next_up()]
        } else {
            [f64::NEG_INFINITY, f64::INFINITY]
        }
    }

    /// The quotient, which is unbounded if `divisor` may be zero.
    ///
    /// For x = a + s and y = b + t, x/y - a/b = (s - t·a/b) / y. The least size of y is rounded
    /// down, and an underflow above the fraction bar is covered before it can be magnified.
    #[inline]
    pub fn over(self, divisor: Self) -> Self {
        let least = (divisor.middle.abs() - divisor.radius).next_down();
        let middle = self.middle / divisor.middle;
        let size = middle.abs() + f64::MIN_POSITIVE;
        let above = Self::rounded(0.0, self.radius + divisor.radius * size).radius;
        if least > 0.0 { Self::rounded(middle, above / least) } else { Self::EVERYTHING }
    }

    /// Whether the number is known to be zero.
    #[inline]
    pub fn is_zero(self) -> bool {
        self.middle == 0.0 && self.radius == 0.0
    }

    /// Whether this is a float of at most 26 significant bits: two of these multiply exactly.
    #[inline]
    fn is_short(self) -> bool {
        self.radius == 0.0 && self.middle.to_bits().trailing_zeros() >= 27
    }
}

impl Arithmetic for Interval {
    #[inline]
    fn certain_sign(&self) -> Option<Ordering> {
        let certain = self.middle.abs() > self.radius || self.is_zero();
        self.middle.partial_cmp(&0.0).filter(|_| certain)
    }

    #[inline]
    fn merit(&self) -> f64 {
        if self.middle.abs() > self.radius { self.middle.abs() } else { 0.0 }
    }

    #[inline]
    fn divided(&self, divisor: &Self) -> Self {
        if self.is_zero() { *self } else { self.over(*divisor) }
    }
}

impl From<i32> for Interval {
    #[inline]
    fn from(value: i32) -> Self {
        Self::point(value.into())
    }
}

impl From<&Number> for Interval {
    #[inline]
    fn from(number: &Number) -> Self {
        match number.form() {
            Form::Float(float) => Self::point(float),
            Form::Fraction(above, below) if above.len().max(below.len()) < 300 => {
                let nearest = |digits: &str| Self::rounded(digits.parse().expect("digits"), 0.0);
                nearest(above).over(nearest(below))
            }
            Form::Fraction(..) => Self::from(&Exact::from(number)),
        }
    }
}

impl From<&Exact> for Interval {
    fn from(number: &Exact) -> Self {
        // Dropping all but the leading 53 bits of an integer changes what is left by less than 1.
        let leading = |integer: &BigInt| {
            let dropped = integer.bits().saturating_sub(53);
            let middle = (integer >> dropped).to_f64().expect("53 bits fit");
            (Self { middle, radius: dropped.min(1) as f64 }, dropped as i64)
        };
        let (mut value, mut exponent) = leading(&number.numerator);
        if let Some((below, dropped)) = number.denominator.as_ref().map(leading) {
            (value, exponent) = (value.over(below), exponent - dropped);
        }
        match exponent + number.exponent {
            ..-1022 => Self { middle: 0.0, radius: f64::MIN_POSITIVE * (1u64 << 54) as f64 },
            1024.. => Self::EVERYTHING,
            exponent => value * &Self::point(f64::from_bits(((exponent + 1023) as u64) << 52)),
        }
    }
}

impl Neg for Interval {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { middle: -self.middle, ..self }
    }
}

impl Add<&Self> for Interval {
    type Output = Self;

    #[inline]
    fn add(self, other: &Self) -> Self {
        let (sum, inherited) = (self.middle + other.middle, self.radius + other.radius);
        // Taking the larger term from a rounded sum is exact, so this finds every rounding.
        if inherited == 0.0
            && sum - self.middle == other.middle
            && sum - other.middle == self.middle
        {
            return Self::point(sum);
        }
        Self::rounded(sum, inherited)
    }
}

impl Sub<&Self> for Interval {
    type Output = Self;

    #[inline]
    fn sub(self, other: &Self) -> Self {
        self.add(&other.neg())
    }
}

impl Mul<&Self> for Interval {
    type Output = Self;

    #[inline]
    fn mul(self, other: &Self) -> Self {
        let product = self.middle * other.middle;
        if self.is_zero() || other.is_zero() {
            return Self::point(0.0);
        } else if self.is_short() && other.is_short() && product.is_normal() {
            return Self::point(product);
        }
        let (a, b) = (self.middle.abs(), other.middle.abs());
        Self::rounded(product, a * other.radius + self.radius * (b + other.radius))
    }
}
