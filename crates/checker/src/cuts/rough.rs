//! Vertices and functions in plain floats, each with one bound on its error.
//!
//! Only the direction of a vertex's homogeneous vector matters. A *ball* stands for a multiple of
//! it whose coordinates are at most 1 in size, as are those of the ball's middle.

use smallvec::SmallVec;

use super::Vector;
use crate::arithmetic::Interval;

/// Sums of a few numbers below this size do not overflow.
const LARGE: f64 = 1e300;

/// Every coordinate is within `radius` of that of `middle`. All these numbers are finite.
#[derive(Clone, Copy)]
pub(super) struct Ball<'a> {
    pub middle: &'a [f64],
    pub radius: f64,
}

/// Writes the middle of a ball for `vector`, and returns its radius.
pub(super) fn enclose(vector: &[Interval], middle: &mut [f64]) -> f64 {
    let size = vector.iter().flat_map(|it| it.bounds()).map(f64::abs).fold(1.0, f64::max);
    if size > LARGE {
        middle.fill(0.0);
        return 1.0;
    }
    let scale = Interval::point((1.0 / size).next_down());
    middle.iter_mut().zip(vector).fold(0.0, |radius: f64, (middle, entry)| {
        let scaled = scale * entry;
        *middle = scaled.middle;
        radius.max(scaled.radius)
    })
}

/// Intervals that hold a positive multiple of each vertex.
pub(super) fn hull<'a>(width: usize, balls: impl Iterator<Item = Ball<'a>>) -> Vector<Interval> {
    let mut spans = Vector::from_elem([1.0f64, -1.0], width);
    let mut slack: f64 = 0.0;
    for Ball { middle, radius } in balls {
        // Scaling keeps the hull of a small piece small. It rounds numbers of size at most 1.
        let scale = 1.0 / (middle.iter().fold(f64::EPSILON, |size, x| x.abs().max(size)) + radius);
        slack = slack.max(scale * radius);
        for ([low, high], x) in spans.iter_mut().zip(middle) {
            (*low, *high) = (low.min(scale * x), high.max(scale * x));
        }
    }
    let radius = |low: f64, high: f64| (high - low) / 2.0 + slack + 8.0 * f64::EPSILON;
    let around = |&[low, high]: &[f64; 2]| Interval {
        middle: (low + high) / 2.0,
        radius: radius(low, high),
    };
    spans.iter().map(around).collect()
}

/// An affine function. On a ball, its value is within [`Function::error`] of [`Function::at`].
///
/// With coefficients m ± r and γ = (width + 4)ε, the value is off by at most Σr from the
/// coefficients, radius·Σ|m| from the ball, and γΣ|m| from rounding. The factor 1 + γ outweighs the
/// rounding of that bound, and the least normal float every underflow.
pub(super) struct Function {
    middle: SmallVec<[f64; 16]>,
    size: f64,
    slack: f64,
    /// Whether it is known to be zero everywhere.
    pub is_zero: bool,
}

impl Function {
    #[inline]
    pub fn new(width: usize, coefficient: impl Fn(usize) -> Interval) -> Self {
        let (mut middle, mut size, mut radii) = (SmallVec::from_elem(0.0, width), 0.0, 0.0);
        for (axis, middle) in middle.iter_mut().enumerate() {
            let entry = coefficient(axis);
            (*middle, size, radii) =
                (entry.middle, size + entry.middle.abs(), radii + entry.radius);
        }
        let gamma = (width + 4) as f64 * f64::EPSILON;
        let slack = (radii + gamma * size) * (1.0 + gamma) + f64::MIN_POSITIVE;
        let slack = if size < LARGE { slack } else { f64::INFINITY };
        Self { middle, size: size * (1.0 + gamma), slack, is_zero: size + radii == 0.0 }
    }

    #[inline]
    pub fn at(&self, ball: Ball) -> f64 {
        self.middle.iter().zip(ball.middle).map(|(a, b)| a * b).sum()
    }

    /// This may be infinite or NaN.
    #[inline]
    pub fn error(&self, radius: f64) -> f64 {
        self.slack + self.size * radius
    }

    /// Writes the middle of a ball for the function's zero between two vertices at which it has
    /// opposite signs, and returns the radius, which may be infinite or NaN.
    ///
    /// If A and B are the sizes of the values at the ends, the zero is at the share t = A/(A + B)
    /// of the way. With estimates Â and B̂, t̂ - t = ((1 - t)(Â - A) - t(B̂ - B))/(Â + B̂), which is at
    /// most their error over Â + B̂. The roundings of t̂ and of the middle cost less than 5ε.
    #[inline]
    pub fn zero_between(
        &self,
        [(a, at_a), (b, at_b)]: [(Ball, f64); 2],
        middle: &mut [f64],
    ) -> f64 {
        let (radius, rise) = (a.radius.max(b.radius), at_a.abs() + at_b.abs());
        let (share, mut length) = (at_a.abs() / rise, 0.0);
        for ((middle, a), b) in middle.iter_mut().zip(a.middle).zip(b.middle) {
            *middle = (a + share * (b - a)).clamp(-1.0, 1.0);
            length = (b - a).abs().max(length);
        }
        let inherited = radius + self.error(radius) / rise * length;
        inherited * (1.0 + 4.0 * f64::EPSILON) + 5.0 * f64::EPSILON
    }
}

#[cfg(test)]
mod tests {
    use creases_certificate::Number;
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::arithmetic::{Arithmetic, Exact, dot};

    fn exact(float: f64) -> Exact {
        Exact::from(&Number::new(Some(float), ""))
    }

    fn is_within(value: &Exact, middle: f64, radius: f64) -> bool {
        let gap = value - &exact(middle);
        -exact(radius) <= gap && gap <= exact(radius)
    }

    #[test]
    fn the_bounds_hold_at_the_rims_of_what_they_are_given() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut crossings = 0;
        for round in 0..3000 {
            let (width, radius) = (2 + round % 4, [0.0, 1e-15, 1e-3][round % 3]);
            let [(slopes, function), (a, at_a), (b, at_b)] = [(); 3].map(|()| {
                let middle: Vec<f64> = (0..width).map(|_| rng.random_range(-0.99..0.99)).collect();
                let at_rim =
                    |&x: &f64| exact(x) + &exact(if rng.random() { radius } else { -radius });
                let truth: Vec<_> = middle.iter().map(at_rim).collect();
                (middle, truth)
            });
            let rough = Function::new(width, |axis| Interval { middle: slopes[axis], radius });
            let ends = [&a, &b].map(|middle| Ball { middle, radius }).map(|it| (it, rough.at(it)));
            let [low, high] = [&at_a, &at_b].map(|point| dot(&function, point));
            assert!(is_within(&low, ends[0].1, rough.error(radius)));
            if low.sign() != high.sign() {
                let (share, mut middle) = (low.divided(&(&low - &high)), vec![0.0; width]);
                let radius = rough.zero_between(ends, &mut middle);
                for ((a, b), middle) in at_a.iter().zip(&at_b).zip(middle) {
                    assert!(is_within(&((b - a) * &share + a), middle, radius));
                }
                crossings += 1;
            }
        }
        assert!(crossings > 1000);
    }
}
