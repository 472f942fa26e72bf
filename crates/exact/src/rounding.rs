//! From rationals to floats.

use rug::{Integer, Rational};

/// The largest relative error of one rounding to nearest, 2^-53, away from underflow.
pub const UNIT_ROUNDOFF: f64 = f64::EPSILON / 2.0;

/// The least positive float is 2 to this power.
const LEAST_EXPONENT: i64 = -1074;

/// The float nearest to `value`, ties to even; infinite beyond the range of floats.
pub fn nearest_f64(value: &Rational) -> f64 {
    let bits = [value.numer(), value.denom()].map(Integer::significant_bits);
    if bits.iter().all(|&bits| bits <= f64::MANTISSA_DIGITS) {
        return value.numer().to_f64() / value.denom().to_f64();
    }
    // In units of 2^`scale` the size has 55 or 56 bits, unless it is subnormal.
    let scale = (i64::from(bits[0]) - i64::from(bits[1]) - 55).max(LEAST_EXPONENT - 2);
    let (units, is_exact) = floor_in_units(value, scale);
    let spare = (u64::BITS - units.leading_zeros()).saturating_sub(f64::MANTISSA_DIGITS).max(2);
    let (kept, rest) = (units >> spare, units & ((1 << spare) - 1) | u64::from(!is_exact));
    let rounded = kept + u64::from(rest + (kept & 1) > 1 << (spare - 1));
    // The leading bit of a normal number carries into the field of the exponent.
    let field = (scale + i64::from(spare) - LEAST_EXPONENT).min(0x7ff).cast_unsigned();
    let size = f64::from_bits(((field << 52) + rounded).min(f64::INFINITY.to_bits()));
    if value.is_negative() { -size } else { size }
}

/// How many whole times 2^`scale` goes into the size of `value`, and whether nothing is left.
fn floor_in_units(value: &Rational, scale: i64) -> (u64, bool) {
    let (above, below, shift) = (value.numer(), value.denom(), scale.unsigned_abs() as usize);
    let (quotient, remainder): (Integer, Integer) = match scale {
        0.. => above.div_rem_ref(&Integer::from(below << shift)).into(),
        _ => Integer::from(above << shift).div_rem_ref(below).into(),
    };
    (quotient.abs().to_u64_wrapping(), remainder.is_zero())
}

/// A finite float as `odd · 2^exponent`; zero is `(0, 0)`.
#[inline]
pub fn odd_and_exponent(float: f64) -> (i64, i32) {
    if float == 0.0 {
        return (0, 0);
    }
    let bits = float.to_bits();
    let field = (bits >> 52 & 0x7ff) as i32;
    let significand = (bits & ((1 << 52) - 1)).cast_signed() | i64::from(field > 0) << 52;
    let zeros = significand.trailing_zeros();
    // Signs are random, so a branch on them would be mispredicted.
    let sign = bits.cast_signed() >> 63 | 1;
    (sign * (significand >> zeros), field.max(1) - 1075 + zeros.cast_signed())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_hardware_division() {
        for p in -40..40 {
            for q in 1..40 {
                assert_eq!(nearest_f64(&Rational::from((p, q))), f64::from(p) / f64::from(q));
            }
        }
    }

    #[test]
    fn values_between_neighbouring_floats_go_to_the_nearer() {
        let exact = |float: f64| Rational::from_f64(float).unwrap();
        let fields = [0, 1, 2, 54, 970, 1023, 1075, 1076, 1078, 1100, 2046];
        let significands = [0, 1, 2, 0x5_5555_5555_5555, (1 << 52) - 2, (1 << 52) - 1];
        for bits in fields.into_iter().flat_map(|field: u64| significands.map(|s| field << 52 | s))
        {
            let (low, high) = (f64::from_bits(bits), f64::from_bits(bits + 1));
            let above = Rational::from_f64(high).unwrap_or_else(|| Rational::from(1) << 1024u32);
            let even = if bits % 2 == 0 { low } else { high };
            let shares = [(0, low), (1, low), (499, low), (500, even), (501, high), (999, high)];
            for (share, expected) in shares {
                let value = (above.clone() - exact(low)) * share / 1000i32 + exact(low);
                assert_eq!((nearest_f64(&value), nearest_f64(&-value)), (expected, -expected));
            }
        }
    }

    #[test]
    fn ties_go_to_even_and_extremes_saturate() {
        let big = 1i64 << 53;
        assert_eq!(nearest_f64(&Rational::from(big + 1)), big as f64);
        assert_eq!(nearest_f64(&Rational::from(big + 3)), (big + 4) as f64);
        assert_eq!(nearest_f64(&(Rational::from(-1) << 1024u32)), f64::NEG_INFINITY);
        assert_eq!(nearest_f64(&(Rational::from(3) >> 1076u32)), 5e-324);
        assert_eq!(nearest_f64(&(Rational::from(1) >> 2000u32)), 0.0);
    }
}
