//! Exact rationals on `num-bigint`.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

use creases_certificate::{Form, Number};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Float, One, Signed, Zero};

use super::Arithmetic;

/// The rational `numerator · 2^exponent / denominator`, not always in lowest terms.
///
/// Powers of two are kept apart, so sums and products of floats need no greatest common divisor.
#[derive(Clone, Debug, Default)]
pub struct Exact {
    pub(super) numerator: BigInt,
    pub(super) exponent: i64,
    /// Odd and above 1; `None` stands for 1.
    pub(super) denominator: Option<BigInt>,
}

impl Exact {
    fn new(numerator: BigInt, exponent: i64, denominator: Option<BigInt>) -> Self {
        match numerator.trailing_zeros() {
            None => Self::default(),
            Some(zeros) => Self {
                numerator: if zeros == 0 { numerator } else { numerator >> zeros },
                exponent: exponent + zeros as i64,
                denominator: denominator.filter(|denominator| !denominator.is_one()),
            },
        }
    }

    /// How the number compares with zero.
    pub fn sign(&self) -> Ordering {
        self.numerator.sign().cmp(&num_bigint::Sign::NoSign)
    }

    /// Whether the number is zero.
    pub fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    /// The quotient, unless `divisor` is zero.
    pub fn over(&self, divisor: &Self) -> Option<Self> {
        let above = divisor.numerator.signum() * divisor.denominator.clone().unwrap_or(1.into());
        let reciprocal = Self::new(above, -divisor.exponent, Some(divisor.numerator.abs()));
        (!divisor.is_zero()).then(|| self * &reciprocal)
    }

    /// The numerator of the same number over a multiple of its denominator, at a lower exponent.
    fn numerator_over(&self, denominator: &Option<BigInt>, exponent: i64) -> BigInt {
        let shifted = &self.numerator << (self.exponent - exponent);
        match (denominator, &self.denominator) {
            (Some(common), Some(own)) if common != own => shifted * (common / own),
            (Some(common), None) => shifted * common,
            _ => shifted,
        }
    }

    /// Applies a sum or a difference to the numerators over the least common denominator.
    fn aligned(&self, other: &Self, combine: fn(BigInt, BigInt) -> BigInt) -> Self {
        if other.is_zero() {
            return self.clone();
        }
        let denominator = match (&self.denominator, &other.denominator) {
            (Some(a), Some(b)) if a != b => {
                let (small, large) = (a.min(b), a.max(b));
                let rest = large % small;
                Some(if rest.is_zero() { large.clone() } else { small / small.gcd(&rest) * large })
            }
            (a, b) => a.as_ref().or(b.as_ref()).cloned(),
        };
        let exponent = self.exponent.min(other.exponent);
        let [a, b] = [self, other].map(|term| term.numerator_over(&denominator, exponent));
        Self::new(combine(a, b), exponent, denominator)
    }
}

impl Arithmetic for Exact {
    fn certain_sign(&self) -> Option<Ordering> {
        Some(self.sign())
    }

    fn merit(&self) -> f64 {
        f64::from(!self.is_zero())
    }

    /// The quotient is in lowest terms, so that elimination does not double the digits at each step.
    fn divided(&self, divisor: &Self) -> Self {
        let quotient = self.over(divisor).expect("the divisor is not zero");
        let Some(denominator) = &quotient.denominator else { return quotient };
        let common = denominator.gcd(&(&quotient.numerator % denominator));
        Self::new(&quotient.numerator / &common, quotient.exponent, Some(denominator / common))
    }
}

impl From<BigInt> for Exact {
    fn from(value: BigInt) -> Self {
        Self::new(value, 0, None)
    }
}

impl From<i32> for Exact {
    fn from(value: i32) -> Self {
        BigInt::from(value).into()
    }
}

impl From<&Number> for Exact {
    fn from(number: &Number) -> Self {
        match number.form() {
            Form::Float(float) => {
                let (mantissa, exponent, sign) = float.integer_decode();
                Self::new((mantissa as i64 * i64::from(sign)).into(), exponent.into(), None)
            }
            Form::Fraction(above, below) => {
                let integer = |digits: &str| digits.parse::<BigInt>().expect("decimal digits");
                let below = integer(below);
                let zeros = below.trailing_zeros().expect("a positive denominator");
                Self::new(integer(above), -(zeros as i64), Some(below >> zeros))
            }
        }
    }
}

impl Add for &Exact {
    type Output = Exact;

    fn add(self, other: Self) -> Exact {
        self.aligned(other, |a, b| a + b)
    }
}

impl Sub for &Exact {
    type Output = Exact;

    fn sub(self, other: Self) -> Exact {
        self.aligned(other, |a, b| a - b)
    }
}

impl Mul for &Exact {
    type Output = Exact;

    fn mul(self, other: Self) -> Exact {
        let denominator = match (&self.denominator, &other.denominator) {
            (Some(a), Some(b)) => Some(a * b),
            (a, b) => a.as_ref().or(b.as_ref()).cloned(),
        };
        Exact::new(&self.numerator * &other.numerator, self.exponent + other.exponent, denominator)
    }
}

macro_rules! by_value {
    ($($operation:ident $method:ident),*) => {$(
        impl $operation<&Exact> for Exact {
            type Output = Exact;

            fn $method(self, other: &Exact) -> Exact {
                (&self).$method(other)
            }
        }
    )*};
}

by_value!(Add add, Sub sub, Mul mul);

impl Neg for Exact {
    type Output = Self;

    fn neg(self) -> Self {
        Self { numerator: -self.numerator, ..self }
    }
}

impl Ord for Exact {
    fn cmp(&self, other: &Self) -> Ordering {
        let exponent = self.exponent.min(other.exponent);
        let crossed = |this: &Self, that: &Self| {
            let shifted = &this.numerator << (this.exponent - exponent);
            that.denominator.iter().fold(shifted, |product, factor| product * factor)
        };
        crossed(self, other).cmp(&crossed(other, self))
    }
}

impl PartialOrd for Exact {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Exact {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Exact {}
