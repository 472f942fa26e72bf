//! Lists of marks: what a plot holds in its own units, and what the painters get in pixels.

use std::ops::Range;

use crate::style::Pen;
use crate::{Colour, Point};

/// Past this many vertices a drawing is dense: its marks are thinned, and SVG holds it as an image.
pub const DENSE_VERTICES: usize = 40_000;

/// The lengths of a dash and of a gap, in pixels.
pub const DASHES: [f32; 2] = [5.0, 4.0];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Polygon,
    Line,
    Points,
}

impl Kind {
    /// The pen's size, or the usual one for this kind of mark.
    pub fn size(self, pen: Pen) -> f32 {
        pen.size.unwrap_or(self.usual_size())
    }

    /// The size in a dense drawing, where only a pen that is bolder than usual keeps its own.
    /// Lines this thin take a much quicker route through the rasteriser.
    pub fn dense_size(self, pen: Pen) -> f32 {
        let size = self.size(pen);
        match self {
            _ if size > self.usual_size() => size,
            Self::Points => size.min(1.5),
            Self::Polygon | Self::Line => size.min(0.5),
        }
    }

    fn usual_size(self) -> f32 {
        match self {
            Self::Polygon => 0.5,
            Self::Line => 1.6,
            Self::Points => 6.0,
        }
    }
}

/// Marks in the order in which they are painted, with their vertices in one list.
#[derive(Clone, Debug)]
pub struct Marks<P = Point> {
    marks: Vec<(Kind, Pen, Range<usize>)>,
    pub vertices: Vec<P>,
}

impl<P> Default for Marks<P> {
    fn default() -> Self {
        Self { marks: Vec::new(), vertices: Vec::new() }
    }
}

impl<P> Marks<P> {
    /// Adds a mark, unless it has no vertices.
    pub fn push(&mut self, kind: Kind, pen: Pen, vertices: impl IntoIterator<Item = P>) {
        let start = self.vertices.len();
        self.vertices.extend(vertices);
        if self.vertices.len() > start {
            self.marks.push((kind, pen, start..self.vertices.len()));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Kind, Pen, &[P])> {
        self.marks.iter().map(|(kind, pen, span)| (*kind, *pen, &self.vertices[span.clone()]))
    }

    pub fn is_dense(&self) -> bool {
        self.vertices.len() > DENSE_VERTICES
    }
}

/// Which part of a text stands at its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// One line of text, in pixels. Its position is on the baseline.
#[derive(Clone, Debug)]
pub struct Text {
    pub content: String,
    pub at: Point,
    pub anchor: Anchor,
    pub size: f64,
    pub colour: Colour,
    /// Reads from the bottom up.
    pub upright: bool,
    /// Has a white rim, to stand out from the marks under it.
    pub halo: bool,
}

impl Text {
    pub const SIZE: f64 = 12.0;
    pub const HALO_WIDTH: f32 = 3.0;

    /// Plain text. Characters that XML cannot hold become spaces.
    pub fn new(content: &str, at: Point, anchor: Anchor) -> Self {
        let content =
            content.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
        let (size, colour) = (Self::SIZE, Colour::BLACK);
        Self { content, at, anchor, size, colour, upright: false, halo: false }
    }

    /// Shrinks the text until it is at most `width` long.
    pub fn fitted(mut self, width: f64) -> Self {
        self.size *= width / crate::font::width(&self.content, self.size).max(width);
        self
    }
}

/// A whole figure in pixels, with y downwards. The texts lie over the layers.
#[derive(Debug, Default)]
pub struct Scene {
    pub size: Point,
    pub layers: Vec<Marks>,
    pub texts: Vec<Text>,
}
