//! The rule that cones of secants cover every direction.
//!
//! A linear map into a lower dimension sends some direction to zero. If that is a secant's, the
//! secant's ends collide.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use creases_certificate::{Cone, Covering};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::arcs::Trail;
use super::cell::{Cell, negated, normal};
use super::hinge::{Oriented, Vector, beside, between, corners, orient};
use super::{CoveringError, Result, no_linear_map, require};
use crate::arithmetic::{Arithmetic, Exact, Interval, dot, read};
use crate::{Rejection, Stop};

/// The secants of triangles fill no solid cone in more dimensions.
const MOST_AXES: usize = 5;

pub(crate) fn check(proof: &Covering, stop: Stop) -> std::result::Result<String, Rejection> {
    let Covering { shape, axes, cones, .. } = proof;
    let in_range =
        (2..=MOST_AXES).contains(&axes.len()) && axes.iter().all(|&it| it < shape.dimension);
    require(in_range && axes.is_sorted_by(|a, b| a < b), CoveringError::Axes)?;
    require(axes.len() == shape.dimension || spans_shape(proof), CoveringError::Basis)?;
    let oriented = orient(shape, &proof.links)?;
    let trail = Trail::new(proof);
    let distinct = cones.iter().enumerate().unique_by(|it| it.1).collect_vec();
    let walls = distinct.into_par_iter().map(|(at, cone)| {
        stop.poll()?;
        Ok::<_, Rejection>((cone, walls(proof, &oriented, &trail, at)?))
    });
    let walls: FxHashMap<_, _> = walls.collect::<Vec<_>>().into_iter().try_collect()?;

    // A direction and its opposite are the same, so the last coordinate stays positive.
    let unit =
        |axis, sign: i32| (0..axes.len()).map(|it| (sign * i32::from(it == axis)).into()).collect();
    let units: Vec<[Vector<Exact>; 2]> =
        (0..axes.len()).map(|it| [unit(it, 1), unit(it, -1)]).collect();
    let edges = |signs: usize| {
        units.iter().enumerate().map(|(axis, it)| &it[signs >> axis & 1]).collect_vec()
    };
    let mut cells =
        (0..1 << (axes.len() - 1)).rev().map(|signs| Cell::orthant(&edges(signs))).collect_vec();
    for (cone, named) in cones.iter().enumerate() {
        stop.poll()?;
        let cell = cells.pop().ok_or(CoveringError::Surplus { cone })?;
        cells.extend(
            cell.without(&walls[named]).ok_or(CoveringError::Misses { cone })?.into_iter().rev(),
        );
    }
    require(cells.is_empty(), CoveringError::Uncovered)?;
    Ok(no_linear_map(shape.dimension, axes.len() - 1))
}

/// Whether the step from the first vertex to each is the combination of the basis that its
/// coordinates on the axes give. Then those coordinates lose nothing.
fn spans_shape(proof: &Covering) -> bool {
    let Covering { shape, axes, basis, .. } = proof;
    if basis.len() != axes.len() || basis.iter().any(|row| row.len() != shape.dimension) {
        return false;
    }
    let basis = basis.iter().map(|row| read::<Exact>(row)).collect_vec();
    (0..shape.vertex_count() as u32).into_par_iter().all(|vertex| {
        let step = between::<Exact>(shape, 0, vertex);
        (0..shape.dimension).filter(|axis| !axes.contains(axis)).all(|axis| {
            let terms = basis.iter().zip(axes).map(|(row, &own)| &row[axis] * &step[own]);
            terms.fold(Exact::from(0), |sum, term| sum + &term) == step[axis]
        })
    })
}

pub(super) fn on_axes<N: Clone>(axes: &[usize], vector: &[N]) -> Vector<N> {
    axes.iter().map(|&axis| vector[axis].clone()).collect()
}

/// Inward normals of half-spaces whose intersection is the cone.
fn walls(
    proof: &Covering,
    oriented: &[Oriented],
    trail: &Trail,
    cone: usize,
) -> Result<Vec<Vector<Exact>>> {
    let Covering { shape, axes, cones, .. } = proof;
    match cones[cone] {
        Cone::Pair([to, from]) => {
            let ends = corners(shape, to)?.iter().cartesian_product(corners(shape, from)?);
            let secants = ends.map(|(&to, &from)| on_axes(axes, &between(shape, from, to)));
            supporting_walls(&secants.collect_vec(), axes.len())
                .ok_or(CoveringError::NotSolid { cone })
        }
        Cone::Arcs(at) => {
            trail.walls(proof.arcs.get(at).ok_or(CoveringError::BrokenArc { cone })?, cone)
        }
        Cone::Fold([front, back]) => {
            let normal_at = |link| {
                let edges = beside(oriented, link, front)?.edges(shape)?;
                let edges = edges.iter().map(|edge| on_axes(axes, edge)).collect_vec();
                require(edges.len() + 1 == axes.len(), CoveringError::NotSolid { cone })?;
                Ok(normal(&edges.iter().collect_vec()))
            };
            Ok(vec![normal_at(front)?, negated(normal_at(back)?)])
        }
    }
}

/// The sign of a wall at each vector, where that is certain.
fn signs<N: Arithmetic>(wall: &[N], vectors: &[Vector<N>]) -> SmallVec<[Option<Ordering>; 9]> {
    vectors.iter().map(|it| dot(wall, it).certain_sign()).collect()
}

/// The walls through n - 1 of the vectors that have all on one side, each once, unless the vectors
/// do not span R^n. Every facet of their cone is among these.
fn supporting_walls(vectors: &[Vector<Exact>], dimension: usize) -> Option<Vec<Vector<Exact>>> {
    let estimates = vectors.iter().map(|it| it.iter().map(Interval::from).collect()).collect_vec();
    let sides = |signs: &[_]| [Greater, Less].map(|side| signs.contains(&Some(side)));
    let (mut walls, mut is_solid) = (Vec::<(_, SmallVec<_>)>::new(), false);
    for chosen in (0..vectors.len()).combinations(dimension - 1) {
        if walls.iter().any(|(_, signs)| chosen.iter().all(|&at| signs[at] == Some(Equal))) {
            continue;
        }
        let estimate = normal::<Interval>(&chosen.iter().map(|&at| &estimates[at]).collect_vec());
        if sides(&signs(&estimate, &estimates)) == [true; 2] {
            is_solid = true;
            continue;
        }
        let wall = normal(&chosen.iter().map(|&at| &vectors[at]).collect_vec());
        let signs = signs(&wall, vectors);
        let [inner, outer] = sides(&signs);
        is_solid |= inner || outer;
        if inner != outer {
            walls.push((if inner { wall } else { negated(wall) }, signs));
        }
    }
    is_solid.then(|| walls.into_iter().map(|(wall, _)| wall).collect())
}
