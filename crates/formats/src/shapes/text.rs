//! Lines, words and numbers of the text formats.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::{FromStr, SplitAsciiWhitespace};

use creases_exact::Number;

use super::ReadError;

/// The text of a file.
pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, ReadError> {
    // Some exporters pad the end of a file with zeros.
    let bytes = &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    if bytes.contains(&0) {
        return Err(ReadError::NotText);
    }
    Ok(crate::text::decode(bytes))
}

/// The lines that are not blank, without their `#` comments.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let end = if text.contains('\n') { '\n' } else { '\r' };
    let commented = text.contains('#');
    (1..).zip(text.trim_start_matches('\u{feff}').split(end)).filter_map(move |(number, line)| {
        let line =
            if commented { line.split_once('#').map_or(line, |parts| parts.0) } else { line };
        let line = line.trim_ascii();
        (!line.is_empty()).then(|| Line::new(number, line))
    })
}

/// What is still unread of a line.
#[derive(Clone)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub words: SplitAsciiWhitespace<'a>,
}

impl<'a> Line<'a> {
    pub fn new(number: usize, text: &'a str) -> Self {
        Self { number, words: text.split_ascii_whitespace() }
    }

    pub fn fault(&self, cause: impl Display) -> ReadError {
        ReadError::Line { line: self.number, cause: cause.to_string() }
    }

    pub fn unexpected(&self, word: &str, expected: &str) -> ReadError {
        let word: String = word.chars().take(40).collect();
        self.fault(format!("expected {expected}, found {word:?}"))
    }

    pub fn word(&mut self, expected: &str) -> Result<&'a str, ReadError> {
        self.words
            .next()
            .ok_or_else(|| self.fault(format!("expected {expected}, but the line ends")))
    }

    pub fn parse<T: FromStr>(&mut self, expected: &str) -> Result<T, ReadError> {
        let word = self.word(expected)?;
        word.parse().map_err(|_| self.unexpected(word, expected))
    }

    pub fn coordinate(&mut self) -> Result<Number, ReadError> {
        let word = self.word("a coordinate")?;
        let number = word.parse().ok().and_then(Number::from_f64);
        number.ok_or_else(|| self.unexpected(word, "a finite number such as -1.5"))
    }

    pub fn is_finished(&self) -> bool {
        self.words.clone().next().is_none()
    }
}
