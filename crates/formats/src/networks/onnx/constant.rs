//! Entries that do not depend on the network's input.

use creases_exact::Number;
use prost::bytes::Bytes;

use super::fault::{Fault, Result};
use crate::networks::element::{Element, check_finite};

/// Weights stay plain floats until an operator computes with them.
#[derive(Clone)]
enum Entries {
    /// Single precision, still in the bytes of the file.
    Singles(Bytes),
    Floats(Vec<f64>),
    Exact(Vec<Number>),
}

/// The entries of a constant tensor.
#[derive(Clone)]
pub(super) struct Constant {
    pub element: Element,
    entries: Entries,
}

impl Constant {
    pub(super) fn floats(element: Element, entries: Vec<f64>) -> Self {
        Self { element, entries: Entries::Floats(entries) }
    }

    /// The entries that `bytes` encode.
    pub(super) fn encoded(element: Element, bytes: Bytes) -> Self {
        match element {
            Element::F32 => Self { element, entries: Entries::Singles(bytes) },
            _ => Self::floats(element, element.decode(&bytes)),
        }
    }

    pub(super) fn exact(element: Element, entries: Vec<Number>) -> Self {
        Self { element, entries: Entries::Exact(entries) }
    }

    pub(super) fn len(&self) -> usize {
        match &self.entries {
            Entries::Singles(bytes) => singles(bytes).len(),
            Entries::Floats(entries) => entries.len(),
            Entries::Exact(entries) => entries.len(),
        }
    }

    /// An entry. An infinite one, which only a bound may be, gives the largest float.
    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> Number {
        match &self.entries {
            Entries::Singles(bytes) => saturated(single(bytes, index)),
            Entries::Floats(entries) => saturated(entries[index]),
            Entries::Exact(entries) => entries[index].clone(),
        }
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = Number> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Names the first entry that is NaN or infinite. A computed one never is.
    pub(super) fn check_finite(&self) -> std::result::Result<(), String> {
        match &self.entries {
            Entries::Singles(bytes) => check_finite(singles(bytes)),
            Entries::Floats(entries) => check_finite(entries.iter().copied()),
            Entries::Exact(_) => Ok(()),
        }
    }

    pub(super) fn has_nan(&self) -> bool {
        self.check_finite().is_err() && self.nearest().iter().any(|entry| entry.is_nan())
    }

    /// The entries if they were computed, and none if they are as stored.
    pub(super) fn computed(&self) -> &[Number] {
        match &self.entries {
            Entries::Singles(_) | Entries::Floats(_) => &[],
            Entries::Exact(entries) => entries,
        }
    }

    /// The nearest float to each entry; infinite ones stay so.
    pub(super) fn nearest(&self) -> Vec<f64> {
        match &self.entries {
            Entries::Singles(bytes) => singles(bytes).collect(),
            Entries::Floats(entries) => entries.clone(),
            Entries::Exact(entries) => entries.iter().map(Number::nearest).collect(),
        }
    }

    pub(super) fn select(&self, indices: &[usize]) -> Self {
        let indices = indices.iter();
        match &self.entries {
            Entries::Singles(bytes) => {
                Self::floats(self.element, indices.map(|&at| single(bytes, at)).collect())
            }
            Entries::Floats(all) => {
                Self::floats(self.element, indices.map(|&at| all[at]).collect())
            }
            Entries::Exact(_) => {
                Self::exact(self.element, indices.map(|&at| self.get(at)).collect())
            }
        }
    }

    /// The entries as indices or sizes.
    pub(super) fn integers(&self) -> Result<Vec<i64>> {
        let integer = |entry: Number| match entry.as_f64() {
            Some(float) if float.fract() == 0.0 => Ok(within_reach(float as i64)),
            _ => Err(Fault::invalid(format!("{} is not an integer", entry.nearest()))),
        };
        self.iter().map(integer).collect()
    }
}

#[inline(always)]
fn single(bytes: &[u8], index: usize) -> f64 {
    f32::from_le_bytes(bytes.as_chunks().0[index]).into()
}

fn singles(bytes: &[u8]) -> impl ExactSizeIterator<Item = f64> + Clone {
    bytes.as_chunks().0.iter().map(|&entry| f32::from_le_bytes(entry).into())
}

/// Integers beyond 2^53 only ever mean "to the end"; clamping them keeps sums from overflowing.
pub(super) fn within_reach(integer: i64) -> i64 {
    integer.clamp(-1 << 53, 1 << 53)
}

/// The exact value of a float, or the largest float of the same sign.
#[inline]
pub(super) fn saturated(float: f64) -> Number {
    let finite = if float.is_finite() { float } else { f64::MAX.copysign(float) };
    Number::from_f64(finite).expect("the largest float is finite")
}
