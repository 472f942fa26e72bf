//! Tables of typed numbers: arrangements, curves, slices and training data.
//!
//! Fields are separated by commas, semicolons, tabs, bars or spaces, and may be quoted. A comma
//! that separates nothing is a decimal comma. Comments, empty rows, empty margins, titles and a
//! header are passed over; every other line must be a full row of numbers.

mod layout;
mod line;
mod marks;
#[cfg(test)]
mod tests;

use creases_exact::{Number, NumberError};
use rayon::prelude::*;

use self::layout::Layout;
use self::line::Line;
use self::marks::Marks;

/// Why a text is not a table. Lines and columns are numbered from 1.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message names its fields")]
pub enum RowsError {
    #[error("this is not UTF-8 text; save it as CSV in UTF-8")]
    NotText,
    #[error("no line is a row of numbers")]
    NoNumbers,
    #[error("line {line}, column {column}: {cause}")]
    Number { line: usize, column: usize, cause: NumberError },
    #[error("line {line}, column {column} is empty")]
    Missing { line: usize, column: usize },
    #[error("line {line} has {found} numbers, but line {first} has {expected}")]
    Ragged { line: usize, found: usize, first: usize, expected: usize },
    #[error("line {line}: {text:?} is not a number; if the line is a title, put # before it")]
    Mistyped { line: usize, text: String },
    #[error(
        "line {line}: the comma in {text:?} could mark decimals or thousands; \
         write numbers as 1234.5"
    )]
    AmbiguousComma { line: usize, text: String },
    #[error("line {comma} has a decimal comma and line {point} a point; use one of the two")]
    MixedMarks { comma: usize, point: usize },
}

/// Rows of exact numbers, all of one length.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    /// The name of each column, or nothing if there is no header.
    pub names: Vec<String>,
    /// The length of a row. With no rows it is that of the header, or zero.
    pub columns: usize,
    /// The numbers, row after row.
    pub values: Vec<Number>,
    /// The line of each row in the text, from 1.
    pub lines: Vec<usize>,
}

impl Table {
    /// The rows, in order.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, Number> {
        self.values.chunks_exact(self.columns.max(1))
    }
}

/// How many lines one thread reads at a time.
const BATCH: usize = 4096;

/// Reads a table. Numbers mean what they say: `0.1` is one tenth, and `1/3` is allowed.
///
/// An empty text, or a header alone, gives a table with no rows.
pub fn read(bytes: &[u8]) -> Result<Table, RowsError> {
    if bytes.contains(&0) {
        return Err(RowsError::NotText);
    }
    let text = crate::text::decode(bytes);
    let lines = line::with_content(&text);
    let (layout, body) = Layout::find(&lines)?;
    let batches: Vec<_> = body.par_chunks(BATCH).map(|batch| read_batch(batch, &layout)).collect();
    let count = batches.iter().flatten().map(|(numbers, _)| numbers.len()).sum();
    let (mut values, mut marks) = (Vec::with_capacity(count), Marks::default());
    for batch in batches {
        let (numbers, seen) = batch?;
        values.extend(numbers);
        marks = marks.then(seen);
    }
    marks.check(layout.separator)?;
    let lines = body.iter().map(|line| line.number).collect();
    let mut table = Table { names: layout.names, columns: layout.columns, values, lines };
    drop_row_numbers(&mut table);
    Ok(table)
}

fn read_batch<'a>(
    batch: &[Line<'a>],
    layout: &Layout,
) -> Result<(Vec<Number>, Marks<'a>), RowsError> {
    let (mut values, mut marks) = (Vec::new(), Marks::default());
    for row in batch {
        let (line, start) = (row.number, values.len());
        for (column, field) in (1..).zip(row.fields(layout.separator)) {
            if field.is_empty() && column <= layout.margin {
                continue;
            } else if field.is_empty() {
                return Err(RowsError::Missing { line, column });
            }
            marks.note(line, field);
            let number = marks::parse(field);
            values.push(number.map_err(|cause| RowsError::Number { line, column, cause })?);
        }
        let (found, expected) = (values.len() - start, layout.columns);
        if found != expected {
            return Err(RowsError::Ragged { line, found, first: layout.first_line, expected });
        }
    }
    Ok((values, marks))
}

/// Drops the unnamed first column in which pandas and R number the rows.
fn drop_row_numbers(table: &mut Table) {
    let is_whole = |row: &[Number]| row[0].as_f64().is_some_and(|x| x >= 0.0 && x.fract() == 0.0);
    if table.names.first().is_some_and(String::is_empty) && table.rows().all(is_whole) {
        let mut columns = (0..table.columns).cycle();
        table.values.retain(|_| columns.next() != Some(0));
        table.names.remove(0);
        table.columns -= 1;
    }
}
