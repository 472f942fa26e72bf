//! The point or direction in which some planes meet, by elimination.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::Vector;
use crate::arithmetic::{Arithmetic, dot};

/// The vector of this `width` that `rows` annul, scaled to a point, or else to a direction at which
/// the function `facing` has the given sign. Intervals may fail to find it; exact numbers do not.
pub(super) fn solve<N: Arithmetic>(
    width: usize,
    mut rows: impl Iterator<Item = Vector<N>>,
    facing: impl FnOnce() -> (Vector<N>, Ordering),
) -> Option<Vector<N>> {
    let mut basis: SmallVec<[(usize, Vector<N>); 3]> = SmallVec::with_capacity(width - 1);
    while basis.len() + 1 < width {
        let mut row = rows.next()?;
        for (pivot, reduced) in &basis {
            let factor = std::mem::replace(&mut row[*pivot], 0.into());
            let entries = row
                .iter_mut()
                .zip(reduced)
                .filter(|(_, x)| x.certain_sign() != Some(Ordering::Equal));
            entries.for_each(|(entry, x)| *entry = -(factor.clone() * x) + entry);
        }
        // A reduced row is stored without its pivot, which is 1.
        let pivot = (0..width).max_by_key(|&column| row[column].merit().to_bits())?;
        if row[pivot].merit() > 0.0 {
            let divisor = std::mem::replace(&mut row[pivot], 0.into());
            row.iter_mut().for_each(|entry| *entry = entry.divided(&divisor));
            basis.push((pivot, row));
        }
    }
    let mut vector = Vector::from_elem(N::from(1), width);
    basis.iter().for_each(|(pivot, _)| vector[*pivot] = 0.into());
    for (pivot, reduced) in basis.iter().rev() {
        vector[*pivot] = -dot(reduced, &vector);
    }
    if vector[0].certain_sign()?.is_ne() {
        let weight = std::mem::replace(&mut vector[0], 1.into());
        vector[1..].iter_mut().for_each(|entry| *entry = entry.divided(&weight));
        return Some(vector);
    }
    let (facing, side) = facing();
    let is_facing = dot(&facing, &vector).certain_sign()? == side;
    Some(vector.into_iter().map(|entry| if is_facing { entry } else { -entry }).collect())
}
