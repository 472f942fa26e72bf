//! The edges of a polytope, from the walls through its corners.
//!
//! Two corners are the ends of an edge if no third lies on all the walls that they share. In d
//! dimensions they then share at least d - 1 walls. That is enough if one of them lies on only d.

use super::polytope::{Id, Mesh};

/// How many corners are compared with one at a time, as the bits of a word.
const GROUP: usize = u64::BITS as usize;

/// The edges that cross a plane.
#[derive(Clone, Default)]
pub(super) struct Edges {
    /// For each edge, the places of its ends in the lists of the corners on either side.
    pub ends: Vec<[usize; 2]>,
    /// For each wall, the corners of one group that lie on it.
    members: Vec<u64>,
}

impl Edges {
    /// Lists the edges from `below` to `above`, which are among the polytope's `corners`.
    pub fn find(&mut self, mesh: &Mesh, corners: &[Id], [below, above]: [&[Id]; 2]) {
        let dimension = mesh.dimension();
        self.ends.clear();
        for (start, group) in (0..).step_by(GROUP).zip(above.chunks(GROUP)) {
            self.members.clear();
            self.members.resize(mesh.wall_count(), 0);
            for (bit, &corner) in group.iter().enumerate() {
                mesh.walls_at(corner).iter().for_each(|&it| self.members[it as usize] |= 1 << bit);
            }
            let all = u64::MAX >> (GROUP - group.len());
            for (low, &corner) in below.iter().enumerate() {
                let walls = mesh.walls_at(corner);
                let is_simple = walls.len() == dimension;
                let mut near = if is_simple {
                    self.on_most(walls, &mut [all; 2])
                } else {
                    self.on_most(walls, &mut vec![all; walls.len() + 2 - dimension])
                };
                while near != 0 {
                    let high = start + near.trailing_zeros() as usize;
                    if is_simple || is_edge(mesh, corners, walls, mesh.walls_at(above[high])) {
                        self.ends.push([low, high]);
                    }
                    near &= near - 1;
                }
            }
        }
    }

    /// The corners of the group that miss fewer of `walls` than `within` has entries. Entry k starts
    /// as the whole group, and keeps those that have missed at most k.
    #[inline(always)]
    fn on_most(&self, walls: &[Id], within: &mut [u64]) -> u64 {
        for &wall in walls {
            let (members, mut fewer) = (self.members[wall as usize], 0);
            for corners in within.iter_mut() {
                (*corners, fewer) = (*corners & members | fewer, *corners);
            }
        }
        within[within.len() - 1]
    }
}

/// Whether two corners, given by their walls, of which they share enough, are the ends of an edge.
fn is_edge(mesh: &Mesh, corners: &[Id], a: &[Id], b: &[Id]) -> bool {
    let shared: Vec<Id> = a.iter().copied().filter(|wall| b.contains(wall)).collect();
    let is_on_face = |&&corner: &&Id| shared.iter().all(|it| mesh.walls_at(corner).contains(it));
    b.len() == mesh.dimension() || corners.iter().filter(is_on_face).count() == 2
}
