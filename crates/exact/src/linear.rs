//! Exact linear algebra on small dense matrices, given as rows of equal length.

use rug::{Integer, Rational};

use crate::make_primitive;
use crate::primitive::cleared;

/// A reduced echelon form found without fractions (Bareiss), so every entry is a minor.
struct Echelon {
    rows: Vec<Vec<Integer>>,
    /// The column of each nonzero row's pivot.
    pivots: Vec<usize>,
    /// The value that all pivots share.
    pivot: Integer,
    /// What the row operations multiplied the determinant by, before any elimination.
    scale: Integer,
}

impl Echelon {
    fn new(matrix: &[Vec<Rational>]) -> Self {
        let (mut rows, scales): (Vec<_>, Vec<_>) = matrix.iter().map(|row| cleared(row)).unzip();
        let mut scale: Integer = scales.into_iter().product();
        let (mut pivots, mut pivot) = (Vec::new(), Integer::from(1));
        for column in 0..rows.first().map_or(0, Vec::len) {
            let top = pivots.len();
            let Some(found) = (top..rows.len()).find(|&row| rows[row][column] != 0) else {
                continue;
            };
            if found != top {
                rows.swap(found, top);
                scale = -scale;
            }
            pivot = eliminate(&mut rows, top, column, &pivot);
            pivots.push(column);
        }
        Self { rows, pivots, pivot, scale }
    }
}

/// Clears `column` outside row `top` and returns the new pivot. The divisions by the `previous`
/// pivot are exact.
pub(crate) fn eliminate(
    rows: &mut [Vec<Integer>],
    top: usize,
    column: usize,
    previous: &Integer,
) -> Integer {
    let pivot_row = std::mem::take(&mut rows[top]);
    let pivot = pivot_row[column].clone();
    for row in rows.iter_mut().filter(|row| !row.is_empty()) {
        let factor = row[column].clone();
        for (entry, above) in row.iter_mut().zip(&pivot_row) {
            *entry *= &pivot;
            *entry -= &factor * above;
            entry.div_exact_mut(previous);
        }
    }
    rows[top] = pivot_row;
    pivot
}

/// The determinant of a square matrix.
pub fn determinant(matrix: &[Vec<Rational>]) -> Rational {
    let echelon = Echelon::new(matrix);
    if echelon.pivots.len() < matrix.len() {
        return Rational::new();
    }
    (echelon.pivot, echelon.scale).into()
}

/// The number of independent rows.
pub fn rank(matrix: &[Vec<Rational>]) -> usize {
    Echelon::new(matrix).pivots.len()
}

/// A solution of `matrix · x = right`, if there is one. Free unknowns are zero.
pub fn solve(matrix: &[Vec<Rational>], right: &[Rational]) -> Option<Vec<Rational>> {
    let unknowns = matrix.first().map_or(0, Vec::len);
    let extend = |(row, value): (&Vec<_>, _)| row.iter().chain([value]).cloned().collect();
    let echelon = Echelon::new(&matrix.iter().zip(right).map(extend).collect::<Vec<_>>());
    let mut solution = vec![Rational::new(); unknowns];
    for (row, &column) in echelon.rows.iter().zip(&echelon.pivots) {
        *solution.get_mut(column)? = (&row[unknowns], &echelon.pivot).into();
    }
    Some(solution)
}

/// A basis of the vectors of length `columns` that every row annuls, each in lowest terms.
pub fn null_space(matrix: &[Vec<Rational>], columns: usize) -> Vec<Vec<Integer>> {
    let Echelon { rows, pivots, pivot, .. } = Echelon::new(matrix);
    let basis_vector = |free: usize| {
        let mut vector = vec![Integer::new(); columns];
        vector[free] = pivot.clone().abs();
        for (row, &column) in rows.iter().zip(&pivots) {
            vector[column] = -pivot.clone().signum() * &row[free];
        }
        make_primitive(&mut vector);
        vector
    };
    (0..columns).filter(|column| !pivots.contains(column)).map(basis_vector).collect()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    fn times(matrix: &[Vec<Rational>], vector: &[Rational]) -> Vec<Rational> {
        matrix.iter().map(|row| crate::rational_dot(row, vector)).collect()
    }

    fn by_cofactors(matrix: &[Vec<Rational>]) -> Rational {
        let term = |i: usize| {
            let others = matrix.iter().enumerate().filter(|&(row, _)| row != i);
            let minor: Vec<_> = others.map(|(_, row)| row[1..].to_vec()).collect();
            by_cofactors(&minor) * &matrix[i][0] * [1, -1][i % 2]
        };
        if matrix.is_empty() { 1.into() } else { (0..matrix.len()).map(term).sum() }
    }

    #[test]
    fn random_matrices_meet_the_definitions() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(2);
        for _ in 0..500 {
            let (height, width) = (rng.random_range(1..5), rng.random_range(1..5));
            let mut entry = |_| Rational::from((rng.random_range(-1..=1), rng.random_range(1..3)));
            let mut row = |_| (0..width).map(&mut entry).collect::<Vec<_>>();
            let (matrix, planted): (Vec<_>, _) = ((0..height).map(&mut row).collect(), row(0));
            let right = times(&matrix, &planted);
            assert_eq!(times(&matrix, &solve(&matrix, &right).unwrap()), right);
            let kernel = null_space(&matrix, width);
            assert_eq!(kernel.len() + rank(&matrix), width);
            for vector in kernel {
                let vector: Vec<_> = vector.into_iter().map(Rational::from).collect();
                assert!(times(&matrix, &vector).iter().all(|entry| *entry == 0));
            }
            if height == width {
                assert_eq!(determinant(&matrix), by_cofactors(&matrix));
            }
        }
    }

    #[test]
    fn a_contradiction_has_no_solution() {
        assert_eq!(solve(&[vec![1.into()], vec![2.into()]], &[1.into(), 1.into()]), None);
    }
}
