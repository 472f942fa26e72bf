//! Bytes as text.

use std::borrow::Cow;

/// What [`String::from_utf8_lossy`] gives, several times as fast if the text is valid.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from)
}
