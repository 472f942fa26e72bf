//! The number types of binary tensors.

use half::{bf16, f16};

/// The type of a tensor's entries, stored little-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Element {
    F64,
    F32,
    F16,
    Bf16,
    /// Eight-bit floats, by their bits of exponent and mantissa.
    E4M3,
    E5M2,
    /// The same with no negative zero, and the exponent's bias one greater.
    E4M3Fnuz,
    E5M2Fnuz,
    /// Integers of so many bytes.
    Signed(usize),
    Unsigned(usize),
    Bool,
}

impl Element {
    /// The bytes in one entry.
    pub(super) fn size(self) -> usize {
        match self {
            Self::F64 => 8,
            Self::F32 => 4,
            Self::F16 | Self::Bf16 => 2,
            Self::E4M3 | Self::E5M2 | Self::E4M3Fnuz | Self::E5M2Fnuz | Self::Bool => 1,
            Self::Signed(size) | Self::Unsigned(size) => size,
        }
    }

    pub(super) fn is_float(self) -> bool {
        !matches!(self, Self::Signed(_) | Self::Unsigned(_) | Self::Bool)
    }

    /// The entries. Every float is exact, and so is every integer up to 2^53.
    pub(super) fn decode(self, bytes: &[u8]) -> Vec<f64> {
        match self {
            Self::F64 => each(bytes, f64::from_le_bytes),
            Self::F32 => each(bytes, |entry| f32::from_le_bytes(entry).into()),
            Self::F16 => each(bytes, |entry| f16::from_le_bytes(entry).into()),
            Self::Bf16 => each(bytes, |entry| bf16::from_le_bytes(entry).into()),
            Self::E5M2 => each(bytes, |[bits]| f16::from_le_bytes([0, bits]).into()),
            Self::E4M3 => each(bytes, |[bits]| small_float(bits, 3, 7, bits & 0x7f == 0x7f)),
            Self::E4M3Fnuz => each(bytes, |[bits]| small_float(bits, 3, 8, bits == 0x80)),
            Self::E5M2Fnuz => each(bytes, |[bits]| small_float(bits, 2, 16, bits == 0x80)),
            Self::Signed(size) => {
                let spare = 64 - 8 * size;
                let signed = |entry| ((integer(entry) << spare).cast_signed() >> spare) as f64;
                bytes.chunks_exact(size).map(signed).collect()
            }
            Self::Unsigned(_) | Self::Bool => {
                bytes.chunks_exact(self.size()).map(|entry| integer(entry) as f64).collect()
            }
        }
    }
}

fn each<const SIZE: usize>(bytes: &[u8], decode: impl Fn([u8; SIZE]) -> f64) -> Vec<f64> {
    bytes.as_chunks().0.iter().map(|&entry| decode(entry)).collect()
}

fn integer(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte))
}

fn small_float(bits: u8, mantissa_bits: u8, bias: i32, is_nan: bool) -> f64 {
    let (exponent, mantissa) = ((bits & 0x7f) >> mantissa_bits, bits & ((1 << mantissa_bits) - 1));
    let significand = mantissa | u8::from(exponent > 0) << mantissa_bits;
    let power = i32::from(exponent.max(1)) - bias - i32::from(mantissa_bits);
    let sign = if bits & 0x80 == 0 { 1.0 } else { -1.0 };
    if is_nan { f64::NAN } else { sign * f64::from(significand) * 2f64.powi(power) }
}

/// Names the first entry that is NaN or infinite.
pub(super) fn check_finite(entries: impl Iterator<Item = f64> + Clone) -> Result<(), String> {
    // A pass with no early exit is vectorised.
    if entries.clone().fold(true, |all, entry| all & entry.is_finite()) {
        return Ok(());
    }
    let first = entries.enumerate().find(|(_, entry)| !entry.is_finite());
    first.map_or(Ok(()), |(index, entry)| Err(format!("entry {index} is {entry}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eight_bit_floats_reach_their_documented_extremes() {
        let tiny = |power| 2f64.powi(power);
        assert_eq!(Element::E4M3.decode(&[0x7e, 0x01, 0xb8]), [448.0, tiny(-9), -1.0]);
        assert_eq!(Element::E5M2.decode(&[0x7b, 0x01, 0xbc]), [57344.0, tiny(-16), -1.0]);
        assert_eq!(Element::E4M3Fnuz.decode(&[0x7f, 0x01]), [240.0, tiny(-10)]);
        assert_eq!(Element::E5M2Fnuz.decode(&[0x7f, 0x01]), [57344.0, tiny(-17)]);
        assert!(Element::E4M3.decode(&[0xff])[0].is_nan());
    }

    #[test]
    fn integers_keep_their_sign() {
        assert_eq!(Element::Signed(2).decode(&[0xfe, 0xff, 0x00, 0x01]), [-2.0, 256.0]);
        assert_eq!(Element::Unsigned(2).decode(&[0xfe, 0xff]), [65534.0]);
    }
}
