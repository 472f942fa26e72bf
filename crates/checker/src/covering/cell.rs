//! Convex cones of directions, held as their rays and cut by walls through the origin.

use std::cmp::Ordering;
use std::rc::Rc;

use itertools::Itertools;
use smallvec::SmallVec;

use super::hinge::Vector;
use crate::arithmetic::{Arithmetic, Exact, Interval, dot};

/// The determinant of the given columns of some rows.
pub(super) fn minor<N: Arithmetic>(rows: &[&Vector<N>], columns: &[usize]) -> N {
    match rows {
        [] => 1.into(),
        [row] => row[columns[0]].clone(),
        [first, second] => {
            let [a, b] = [columns[0], columns[1]];
            first[a].clone() * &second[b] - &(first[b].clone() * &second[a])
        }
        [row, rest @ ..] => (0..columns.len())
            .fold(0.into(), |sum, at| sum + &(cofactor(rest, columns, at) * &row[columns[at]])),
    }
}

fn cofactor<N: Arithmetic>(rows: &[&Vector<N>], columns: &[usize], at: usize) -> N {
    let mut others = SmallVec::<[usize; 5]>::from_slice(columns);
    others.remove(at);
    if at.is_multiple_of(2) { minor(rows, &others) } else { -minor(rows, &others) }
}

/// The normal of n - 1 vectors of R^n: its product with x is the determinant of x and the vectors.
pub(super) fn normal<N: Arithmetic>(vectors: &[&Vector<N>]) -> Vector<N> {
    let columns: SmallVec<[usize; 5]> = (0..=vectors.len()).collect();
    columns.iter().map(|&at| cofactor(vectors, &columns, at)).collect()
}

pub(super) fn negated(vector: Vector<Exact>) -> Vector<Exact> {
    vector.into_iter().map(|entry| -entry).collect()
}

/// A half-space, by its inward normal.
pub(super) type Wall<'a> = &'a Vector<Exact>;

#[derive(Clone)]
struct Ray<'a> {
    vector: Rc<Vector<Exact>>,
    estimate: Vector<Interval>,
    /// The walls of the cell that the ray lies on.
    walls: SmallVec<[Wall<'a>; 4]>,
}

impl<'a> Ray<'a> {
    fn new(vector: Vector<Exact>, walls: SmallVec<[Wall<'a>; 4]>) -> Self {
        Self { estimate: vector.iter().map(Interval::from).collect(), vector: vector.into(), walls }
    }
}

/// The non-negative combinations of some rays.
pub(super) struct Cell<'a>(Vec<Ray<'a>>);

impl<'a> Cell<'a> {
    /// The orthant with these edges, which are also the normals of its walls.
    pub fn orthant(edges: &[Wall<'a>]) -> Self {
        let others = |edge| edges.iter().copied().filter(|&wall| wall != edge).collect();
        Self(edges.iter().map(|&edge| Ray::new(edge.clone(), others(edge))).collect())
    }

    /// Cuts off what is outside each wall in turn, and returns those parts; `None` if nothing
    /// solid is inside all the walls.
    pub fn without(mut self, walls: &'a [Vector<Exact>]) -> Option<Vec<Self>> {
        let mut parts = Vec::new();
        for wall in walls {
            let estimate: Vector<Interval> = wall.iter().map(Interval::from).collect();
            let sign = |ray: &Ray| {
                dot(&estimate, &ray.estimate)
                    .certain_sign()
                    .unwrap_or_else(|| dot(wall, &ray.vector).sign())
            };
            let signs = self.0.iter().map(sign).collect_vec();
            let on_side =
                |side| self.0.iter().zip(&signs).filter(move |it| *it.1 == side).map(|it| it.0);
            on_side(Ordering::Greater).next()?;
            if on_side(Ordering::Less).next().is_none() {
                continue;
            }
            let pairs = on_side(Ordering::Greater).cartesian_product(on_side(Ordering::Less));
            let mut shared = pairs.filter_map(|(up, down)| crossing(wall, up, down)).collect_vec();
            shared.extend(on_side(Ordering::Equal).cloned());
            shared.iter_mut().for_each(|ray| ray.walls.push(wall));
            let half = |side| Self(on_side(side).chain(&shared).cloned().collect());
            parts.push(half(Ordering::Less));
            self = half(Ordering::Greater);
        }
        Some(parts)
    }
}

/// Where `wall` meets the edge between two rays. In R^n, rays that share fewer than n - 2 walls
/// span no edge.
fn crossing<'a>(wall: Wall<'a>, up: &Ray<'a>, down: &Ray<'a>) -> Option<Ray<'a>> {
    let is_shared = |wall: &Wall| down.walls.iter().any(|other| std::ptr::eq(*wall, *other));
    let walls: SmallVec<_> = up.walls.iter().copied().filter(is_shared).collect();
    // The normal of its walls is the same ray in numbers that do not grow with each cut.
    let short = normal(&[walls.get(..wall.len() - 2)?, &[wall]].concat());
    let [above, below] = [up, down].map(|ray| dot(wall, &ray.vector));
    let entry = |axis: usize| &above * &down.vector[axis] - &(&below * &up.vector[axis]);
    let vector = match short.iter().position(|entry| !entry.is_zero()) {
        Some(axis) if short[axis].sign() == entry(axis).sign() => short,
        Some(_) => negated(short),
        None => (0..wall.len()).map(entry).collect(),
    };
    Some(Ray::new(vector, walls))
}
