//! Rows that are multiples of each other, and so have the same zeros.

use creases_certificate::{Activation, Layer, Number, Row};
use rustc_hash::FxHashMap;

use crate::arithmetic::{Exact, Interval};

/// For each row, a row whose kinks are known to lie in the same places; most often itself.
pub(super) fn twins(layer: &Layer) -> Vec<u32> {
    let bends_at_zero = matches!(layer.activation, Activation::Relu | Activation::Leaky(_));
    let mut seen = FxHashMap::default();
    let twin = |(index, row): (u32, _)| {
        let first = *seen.entry(likeness(row)).or_insert(index);
        let is_twin =
            bends_at_zero && first != index && is_multiple(row, &layer.rows[first as usize]);
        if is_twin { first } else { index }
    };
    (0..).zip(&layer.rows).map(twin).collect()
}

fn numbers(row: &Row) -> impl Iterator<Item = &Number> {
    row.weights.iter().chain([&row.bias])
}

/// A guess at which rows are multiples: their columns, and their numbers over the first nonzero one.
fn likeness(row: &Row) -> (&[u32], Vec<u32>) {
    let floats = || numbers(row).map(|number| Interval::from(number).middle);
    let first = floats().find(|&it| it != 0.0).unwrap_or(1.0);
    (&row.columns, floats().map(|it| ((it / first + 0.0) as f32).to_bits()).collect())
}

/// Whether each of two rows is a multiple of the other.
fn is_multiple(a: &Row, b: &Row) -> bool {
    let pairs = || numbers(a).map(Exact::from).zip(numbers(b).map(Exact::from));
    let ratio = pairs().find(|(a, b)| !a.is_zero() && !b.is_zero());
    a.columns == b.columns && ratio.is_some_and(|(p, q)| pairs().all(|(a, b)| a * &q == b * &p))
}
