//! Sparse affine maps.

use std::ops::Range;

use creases_exact::{Number, Rational};

/// An affine map with exact coefficients, stored by rows without its zeros.
///
/// A column is the index of a value of the network. Rows share what they can: those of a dense
/// matrix their columns, and those of a convolution their weights too.
#[derive(Clone, Debug, Default)]
pub struct Affine {
    rows: Vec<Row>,
    columns: Vec<u32>,
    weights: Vec<Number>,
    bias: Vec<Number>,
    /// The terms of all the rows.
    weight_count: usize,
}

/// Where the terms of a row are stored.
#[derive(Clone, Debug)]
struct Row {
    first_column: usize,
    first_weight: usize,
    len: usize,
    /// What is added to each stored column.
    shift: u32,
    /// The lowest and the highest stored column, unless the row is empty.
    ends: [u32; 2],
}

impl Affine {
    /// A map with no rows yet, and room for `rows` rows that hold `weights` weights in all.
    pub fn with_capacity(rows: usize, weights: usize) -> Self {
        Self {
            rows: Vec::with_capacity(rows),
            columns: Vec::with_capacity(weights),
            weights: Vec::with_capacity(weights),
            bias: Vec::with_capacity(rows),
            weight_count: 0,
        }
    }

    /// Appends the row `bias + Σ weight · value[column]`. Columns must not repeat.
    #[inline]
    pub fn push_row(&mut self, terms: impl IntoIterator<Item = (usize, Number)>, bias: Number) {
        let (first_column, first_weight) = (self.columns.len(), self.weights.len());
        terms.into_iter().for_each(|(column, weight)| {
            if !weight.is_zero() {
                self.columns.push(saturated(column));
                self.weights.push(weight);
            }
        });
        self.close_row(first_column, first_weight, bias);
    }

    /// Makes a row of the terms from these places on.
    fn close_row(&mut self, first_column: usize, first_weight: usize, bias: Number) {
        let own = &self.columns[first_column..];
        // Comparing two empty lists is slow on some processors, and would save nothing.
        let last = self.rows.last().filter(|last| !own.is_empty() && self.columns_of(last) == own);
        let row = match last.cloned() {
            Some(last) => {
                self.columns.truncate(first_column);
                Row { first_weight, shift: 0, ..last }
            }
            None => {
                let widen = |[low, high]: [u32; 2], &column| [low.min(column), high.max(column)];
                let ends = own.iter().fold([u32::MAX, 0], widen);
                Row { first_column, first_weight, len: own.len(), shift: 0, ends }
            }
        };
        self.push(row, bias);
    }

    /// Appends a row with the weights of the earlier `row`, each `shift` columns further on. It
    /// takes no memory for them.
    pub fn push_shifted_row(&mut self, row: usize, shift: usize, bias: Number) {
        let source = self.rows[row].clone();
        self.push(Row { shift: source.shift.saturating_add(saturated(shift)), ..source }, bias);
    }

    fn push(&mut self, row: Row, bias: Number) {
        self.weight_count += row.len;
        self.rows.push(row);
        self.bias.push(bias);
    }

    #[inline]
    fn columns_of(&self, row: &Row) -> &[u32] {
        &self.columns[row.first_column..][..row.len]
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.bias.len()
    }

    /// The number of nonzero weights.
    pub fn weight_count(&self) -> usize {
        self.weight_count
    }

    /// The nonzero terms of a row, as `(column, weight)`.
    #[inline]
    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = (usize, &Number)> + Clone {
        let (weights, columns, shift) = self.stored_row(row);
        columns.iter().map(move |&column| (column as usize).wrapping_add_signed(shift)).zip(weights)
    }

    /// The weights of a row, their stored columns, and what is added to each of those.
    #[inline]
    pub(crate) fn stored_row(&self, row: usize) -> (&[Number], &[u32], isize) {
        let row = &self.rows[row];
        (&self.weights[row.first_weight..][..row.len], self.columns_of(row), row.shift as isize)
    }

    /// The weights of a row over `columns`, zeros included.
    ///
    /// # Panics
    /// If the row reads a value outside `columns`.
    pub fn dense_row(&self, row: usize, columns: Range<usize>) -> Vec<Number> {
        let mut weights = vec![Number::ZERO; columns.len()];
        for (column, weight) in self.row(row) {
            weights[column - columns.start] = weight.clone();
        }
        weights
    }

    /// The constant term of each row.
    pub fn bias(&self) -> &[Number] {
        &self.bias
    }

    /// The constant term of each row, to be changed.
    pub fn bias_mut(&mut self) -> &mut [Number] {
        &mut self.bias
    }

    /// The nonzero weights, with those that rows share given once.
    pub fn weights(&self) -> &[Number] {
        &self.weights
    }

    /// The columns that are read, from the lowest to the highest.
    pub fn column_span(&self) -> Range<usize> {
        let filled = self.rows.iter().filter(|row| row.len > 0);
        let ends = filled.map(|row| row.ends.map(|end| end as usize + row.shift as usize));
        let hull = ends.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        hull.map_or(0..0, |[low, high]| low..high + 1)
    }

    /// The exact image of `values`.
    pub fn apply(&self, values: &[Rational]) -> Vec<Rational> {
        let row = |row: usize| {
            let terms = self.row(row).filter(|&(column, _)| values[column] != 0);
            terms.fold(self.bias[row].to_rational(), |sum, (column, weight)| {
                sum + weight.to_rational() * &values[column]
            })
        };
        (0..self.rows()).map(row).collect()
    }
}

impl PartialEq for Affine {
    fn eq(&self, other: &Self) -> bool {
        self.bias == other.bias && (0..self.rows()).all(|row| self.row(row).eq(other.row(row)))
    }
}

impl Eq for Affine {}

/// A column that saturates is past every value, so `Network::new` refuses it.
#[inline]
fn saturated(column: usize) -> u32 {
    column.try_into().unwrap_or(u32::MAX)
}
