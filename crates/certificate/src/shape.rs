//! Shapes as unions of simplices.

use serde::{Deserialize, Serialize};

use crate::Number;

/// The set of all points of some triangles, segments and single points.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    /// How many coordinates a vertex has.
    pub dimension: usize,
    /// The coordinates of vertex 0, then those of vertex 1, and so on.
    pub coordinates: Vec<Number>,
    /// The corners of each triangle.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub triangles: Vec<[u32; 3]>,
    /// The ends of each segment.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub segments: Vec<[u32; 2]>,
    /// The vertices that belong to the shape on their own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<u32>,
}

impl Shape {
    /// The number of vertices.
    pub fn vertex_count(&self) -> usize {
        self.coordinates.len().checked_div(self.dimension).unwrap_or(0)
    }

    /// The number of simplices.
    pub fn simplex_count(&self) -> usize {
        self.triangles.len() + self.segments.len() + self.points.len()
    }

    /// The coordinates of a vertex.
    ///
    /// # Panics
    /// If there is no such vertex.
    pub fn vertex(&self, index: u32) -> &[Number] {
        &self.coordinates[index as usize * self.dimension..][..self.dimension]
    }

    /// The corners of every simplex: the triangles, then the segments, then the points.
    pub fn simplices(&self) -> impl Iterator<Item = &[u32]> {
        (0..).map_while(|index| self.simplex(index))
    }

    /// The corners of the simplex with this index in [`Shape::simplices`].
    pub fn simplex(&self, index: usize) -> Option<&[u32]> {
        let Some(index) = index.checked_sub(self.triangles.len()) else {
            return Some(&self.triangles[index]);
        };
        let Some(index) = index.checked_sub(self.segments.len()) else {
            return Some(&self.segments[index]);
        };
        self.points.get(index).map(std::slice::from_ref)
    }
}
