//! The planar rule, which looks only at the first two coordinates of the image.
//!
//! Turn each image triangle counter-clockwise and cancel opposite sides. The winding number of the
//! sides that are left counts the triangles over a generic point. If these sides, the loose
//! segments and the loose points meet only at shared vertices, the winding number is at most 1, and
//! it is 0 along the loose parts, then the map is injective.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};

use creases_certificate::Number;
use rayon::prelude::*;

use super::Complex;
use crate::arithmetic::{Arithmetic, Exact, Interval};

/// Two vertices, and by how much the winding number rises from the right of the segment to its left.
type Side = ([u32; 2], i32);

/// `Some` if the rule holds.
pub(super) fn embeds(complex: &Complex) -> Option<()> {
    let mut sides = boundary(complex)?;
    let loose = complex.simplices.iter().filter(|corners| corners.len() < 3);
    sides.extend(loose.map(|corners| ([corners[0], corners[corners.len() - 1]], 0)));
    let vertices = in_sweep_order(complex, &sides)?;
    let mut ranks = vec![0; complex.known.len()];
    (0..).zip(&vertices).for_each(|(rank, &vertex)| ranks[vertex as usize] = rank);
    for side in &mut sides {
        *side = ascending((side.0.map(|vertex| ranks[vertex as usize]), side.1));
    }
    sweep(&Plane { complex, vertices }, sides)
}

fn ascending(([from, to], rise): Side) -> Side {
    if from < to { ([from, to], rise) } else { ([to, from], -rise) }
}

/// The first two coordinates. A line is the first axis of the plane.
#[inline]
fn planar<N: Arithmetic>(image: &[N]) -> (N, N) {
    (image[0].clone(), if image.len() > 1 { image[1].clone() } else { 0.into() })
}

/// `Greater` if the images of three vertices run counter-clockwise.
fn turn(complex: &Complex, [a, b, c]: [u32; 3]) -> Ordering {
    #[inline]
    fn area<N: Arithmetic>(a: &[N], b: &[N], c: &[N]) -> N {
        let ((ax, ay), (bx, by), (cx, cy)) = (planar(a), planar(b), planar(c));
        (bx - &ax) * &(cy - &ay) - &((by - &ay) * &(cx - &ax))
    }
    let exact = |vertex| &complex.exact(vertex).image;
    let images = [complex.image(a), complex.image(b), complex.image(c)];
    loose_area(images)
        .certain_sign()
        .or_else(|| area(images[0], images[1], images[2]).certain_sign())
        .unwrap_or_else(|| area(exact(a), exact(b), exact(c)).sign())
}

/// Twice the area of a triangle, quickly, but never known to be exact.
///
/// Let r be the sum of all radii, which bounds the error that each of the four differences
/// inherits, and s the sum of their sizes. The products inherit at most r(s + 2r), and rounding adds
/// less than 2ε times their sizes. Doubling both outweighs the rounding of the bound.
#[inline]
fn loose_area([a, b, c]: [&[Interval]; 3]) -> Interval {
    let ((ax, ay), (bx, by), (cx, cy)) = (planar(a), planar(b), planar(c));
    let radii = ax.radius + ay.radius + bx.radius + by.radius + cx.radius + cy.radius;
    let [ux, uy] = [bx.middle - ax.middle, by.middle - ay.middle];
    let [vx, vy] = [cx.middle - ax.middle, cy.middle - ay.middle];
    let inherited = radii * (ux.abs() + uy.abs() + vx.abs() + vy.abs() + 2.0 * radii);
    let rounding = 2.0 * f64::EPSILON * ((ux * vy).abs() + (uy * vx).abs());
    Interval::rounded(ux * vy - uy * vx, 2.0 * (inherited + rounding))
}

/// The sides that do not cancel, unless an image triangle is flat.
fn boundary(complex: &Complex) -> Option<Vec<Side>> {
    let triangles =
        complex.simplices.par_iter().filter_map(|it| <[u32; 3]>::try_from(&it[..]).ok());
    let oriented = triangles.map(|[a, b, c]| {
        let rise = turn(complex, [a, b, c]) as i32;
        (rise != 0).then(|| [[a, b], [b, c], [c, a]].map(|ends| ascending((ends, rise))))
    });
    let mut sides = oriented.collect::<Option<Vec<_>>>()?.into_flattened();
    sides.par_sort_unstable();
    let totals = sides.chunk_by(|a, b| a.0 == b.0);
    let totals = totals.map(|equal| (equal[0].0, equal.iter().map(|side| side.1).sum()));
    Some(totals.filter(|&(_, rise)| rise != 0).collect())
}

/// The ends of the sides, ordered by `x + slant·y` and then `y`, unless two have the same image.
/// Any slant would do; an odd one spares grids the exact arithmetic of ties.
fn in_sweep_order(complex: &Complex, sides: &[Side]) -> Option<Vec<u32>> {
    fn key<N: Arithmetic>(image: &[N]) -> (N, N) {
        let (x, y) = planar(image);
        (x + &(N::from(&Number::new(Some(0.3090169943749474), "")) * &y), y)
    }
    let compare = |a: &(Interval, u32), b: &(Interval, u32)| {
        (a.0 - &b.0).certain_sign().filter(|sign| sign.is_ne()).unwrap_or_else(|| {
            key::<Exact>(&complex.exact(a.1).image).cmp(&key(&complex.exact(b.1).image))
        })
    };
    let mut is_end = vec![false; complex.known.len()];
    sides.iter().flat_map(|side| side.0).for_each(|vertex| is_end[vertex as usize] = true);
    let ends = (0..).zip(is_end).filter(|&(_, is_end)| is_end);
    let mut keyed: Vec<_> =
        ends.map(|(vertex, _)| (key(complex.image(vertex)).0, vertex)).collect();
    keyed.par_sort_unstable_by(compare);
    let distinct = keyed.is_sorted_by(|a, b| compare(a, b).is_lt());
    distinct.then(|| keyed.into_iter().map(|(_, vertex)| vertex).collect())
}

/// The images of vertices that are named by their rank in the sweep.
struct Plane<'a> {
    complex: &'a Complex<'a>,
    vertices: Vec<u32>,
}

/// A side that the sweep line crosses, or a vertex on that line. The order is by height.
#[derive(Clone, Copy)]
struct Crossing<'a> {
    start: u32,
    end: u32,
    plane: &'a Plane<'a>,
}

impl Crossing<'_> {
    /// `Greater` if the vertex is above the side's line.
    fn locate(&self, rank: u32) -> Ordering {
        let vertex = |rank: u32| self.plane.vertices[rank as usize];
        turn(self.plane.complex, [vertex(self.start), vertex(self.end), vertex(rank)])
    }

    /// Whether this side is still below `upper` where the first of the two ends.
    fn stays_below(&self, upper: &Self) -> bool {
        (self.end >= upper.end || upper.locate(self.end).is_lt())
            && (self.end <= upper.end || self.locate(upper.end).is_gt())
    }
}

impl Ord for Crossing<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.start < other.start {
            self.locate(other.start).reverse()
        } else if self.start > other.start {
            other.locate(self.start)
        } else if self.end != other.end {
            other.locate(self.end)
        } else {
            Ordering::Equal
        }
    }
}

impl PartialOrd for Crossing<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Crossing<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other) == Ordering::Equal
    }
}

impl Eq for Crossing<'_> {}

/// Keeps the sides on the sweep line, each with the winding number above it. Two sides that meet
/// are neighbours before they do, so only neighbours are compared.
#[allow(clippy::mutable_key_type, reason = "the keys only cache exact values")]
fn sweep(plane: &Plane, mut sides: Vec<Side>) -> Option<()> {
    let crossing = |[start, end]: [u32; 2]| Crossing { start, end, plane };
    sides.par_sort_unstable();
    let mut ending: Vec<[u32; 2]> = sides.iter().map(|side| side.0).collect();
    ending.par_sort_unstable_by_key(|ends| ends[1]);
    let (mut sides, mut ending) = (sides.into_iter().peekable(), ending.into_iter().peekable());
    let (mut line, mut fan) = (BTreeMap::<Crossing, i32>::new(), Vec::new());
    for rank in 0..plane.vertices.len() as u32 {
        while let Some(ends) = ending.next_if(|ends| ends[1] == rank) {
            (ends[0] == rank || line.remove(&crossing(ends)).is_some()).then_some(())?;
        }
        let here = crossing([rank; 2]);
        let below = line.range(..=here).next_back();
        let (mut lower, mut winding) = below.map_or((None, 0), |(&side, &it)| (Some(side), it));
        let upper = line.range((Excluded(here), Unbounded)).next().map(|(&side, _)| side);
        (lower != Some(here)).then_some(())?;
        while let Some((ends, rise)) = sides.next_if(|side| side.0[0] == rank) {
            if ends[1] == rank {
                (winding == 0).then_some(())?;
            } else {
                fan.push((crossing(ends), rise));
            }
        }
        fan.sort();
        for (side, rise) in fan.drain(..) {
            winding += rise;
            let covered_once = winding == 0 || (winding, rise) == (1, 1);
            let apart = lower.replace(side).is_none_or(|lower| lower.stays_below(&side));
            (covered_once && apart && line.insert(side, winding).is_none()).then_some(())?;
        }
        lower.zip(upper).is_none_or(|(lower, upper)| lower.stays_below(&upper)).then_some(())?;
    }
    Some(())
}
