//! Numbers as people type them.

use rug::ops::Pow;
use rug::{Integer, Rational};

use crate::Number;

/// The largest decimal exponent that is read, far beyond the range of floats.
const MAX_EXPONENT: u32 = 100_000;

/// Why a text is not a number.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NumberError {
    /// It has none of the accepted forms.
    #[error("{0:?} is not a number (write 2, -0.1, 1e-3 or 1/3)")]
    Malformed(String),
    /// A fraction over zero.
    #[error("{0:?} divides by zero")]
    ZeroDenominator(String),
    /// The exponent is past the limit.
    #[error("the exponent of {0:?} is beyond the limit of {MAX_EXPONENT}")]
    Exponent(String),
}

/// Reads an integer, a decimal with an optional exponent, or a quotient of two of these.
/// The text means what it says: `0.1` is one tenth.
pub fn parse_typed(text: &str) -> Result<Rational, NumberError> {
    let Some((above, below)) = text.split_once('/') else {
        return decimal(text, text);
    };
    let (above, below) = (decimal(above, text)?, decimal(below, text)?);
    if below == 0 {
        return Err(NumberError::ZeroDenominator(quoted(text)));
    }
    Ok(above / below)
}

impl std::str::FromStr for Number {
    type Err = NumberError;

    /// Reads what [`parse_typed`] reads, with no big-number arithmetic for short decimals.
    fn from_str(text: &str) -> Result<Self, NumberError> {
        short_decimal(text).map_or_else(|| parse_typed(text).map(Self::from), Ok)
    }
}

/// The value of a decimal whose digits and power of ten fit in machine integers.
fn short_decimal(text: &str) -> Option<Number> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (mut digits, mut point, mut end) = (0u64, None, 0);
    for byte in unsigned.bytes() {
        match byte {
            b'0'..=b'9' => digits = digits.checked_mul(10)?.checked_add((byte - b'0').into())?,
            b'.' if point.is_none() => point = Some(end + 1),
            _ => break,
        }
        end += 1;
    }
    let exponent: i16 = match &unsigned[end..] {
        "" => 0,
        rest => rest.strip_prefix(['e', 'E'])?.parse().ok()?,
    };
    let places = point.map_or(0, |point| end - point) as i64 - i64::from(exponent);
    let places = u8::try_from(places).ok()?;
    let (fives, nearest) = (5u64.checked_pow(places.into())?, text.parse().ok()?);
    if digits % fives == 0 {
        // The value is an integer over a power of two.
        return Number::from_f64(nearest).filter(|_| digits / fives < 1 << f64::MANTISSA_DIGITS);
    }
    Some(Number::decimal(digits, places, nearest))
}

fn quoted(text: &str) -> String {
    text.trim().chars().take(40).collect()
}

fn decimal(part: &str, whole: &str) -> Result<Rational, NumberError> {
    let malformed = || NumberError::Malformed(quoted(whole));
    let part = part.trim().replace('\u{2212}', "-");
    let (mantissa, exponent) = part.split_once(['e', 'E']).unwrap_or((&part, "0"));
    let exponent: i64 = exponent.parse().map_err(|_| malformed())?;
    if exponent.unsigned_abs() > u64::from(MAX_EXPONENT) {
        return Err(NumberError::Exponent(quoted(whole)));
    }
    let unsigned = mantissa.strip_prefix(['+', '-']).unwrap_or(mantissa);
    let (units, decimals) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = [units, decimals].concat();
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(malformed());
    }
    let size: Integer = digits.parse().map_err(|_| malformed())?;
    let value = if mantissa.starts_with('-') { -size } else { size };
    let shift = exponent - decimals.len() as i64;
    let power = Integer::from(10).pow(u32::try_from(shift.abs()).map_err(|_| malformed())?);
    Ok(if shift < 0 { (value, power).into() } else { (value * power).into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_numbers_mean_what_they_say() {
        let cases =
            [("0.1", 1, 10), (" -1/3 ", -1, 3), ("+.5E1", 5, 1), ("2.", 2, 1), ("−25e-2", -1, 4)];
        for (text, p, q) in cases {
            assert_eq!(parse_typed(text), Ok(Rational::from((p, q))), "{text}");
        }
    }

    #[test]
    fn the_short_path_agrees_with_the_long_one() {
        let mantissas = ["0", "-0.0", "7", ".5", "5.", "-0.1", "0.125", ".", "-", "", "1.2.3"];
        let long = [
            "9007199254740993",
            "0.30000000000000004",
            "-18446744073709551616.5",
            "18446744073709551614",
            "-4294967296",
            "429496.7295",
        ];
        for mantissa in mantissas.into_iter().chain(long) {
            for exponent in ["", "e0", "e-3", "E+2", "e-27", "e-400", "e", "/3"] {
                let text = format!("{mantissa}{exponent}");
                assert_eq!(text.parse(), parse_typed(&text).map(Number::from), "{text}");
            }
        }
    }

    #[test]
    fn other_text_is_refused_with_its_cause() {
        for text in ["", ".", "nan", "inf", "1_000", "1e", "--1", "1/2/3", "0x10"] {
            assert_eq!(parse_typed(text), Err(NumberError::Malformed(text.into())));
        }
        assert_eq!(parse_typed("1/0"), Err(NumberError::ZeroDenominator("1/0".into())));
        assert_eq!(parse_typed("1e999999"), Err(NumberError::Exponent("1e999999".into())));
    }
}
