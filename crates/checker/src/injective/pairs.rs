//! The rule for pairs, in any dimension: where the images of two simplices meet, so do they.
//!
//! Give each corner of one simplex the vector `(1, image, position)`, and each corner of the other
//! its negative. The rule holds if every non-negative combination whose first two parts vanish has
//! a vanishing third part too. Fourier-Motzkin elimination lists generators of those combinations.

use std::cmp::Ordering;

use rayon::prelude::*;
use smallvec::SmallVec;

use super::Complex;
use crate::Stop;
use crate::arithmetic::{Arithmetic, Exact, Interval, dot};

/// The corners that a combination uses, as bits, and its coordinates.
type Combination<N> = (u8, SmallVec<[N; 4]>);

/// Once the check is stopped, every pair fails.
pub(super) fn first_collision(complex: &Complex, stop: Stop) -> Option<[usize; 2]> {
    let sheared: Vec<_> = complex.images.par_chunks(complex.latent).flat_map_iter(shear).collect();
    let passes = |a: usize, b: usize| {
        let (a, b) = (&complex.simplices[a], &complex.simplices[b]);
        let sheared = |vertex: u32| &sheared[vertex as usize * complex.latent..][..complex.latent];
        stop.poll().is_ok()
            && (surely_apart(a, b, sheared).is_some() || exactly_apart(complex, a, b))
    };
    let mut simplices: Vec<usize> = (0..complex.simplices.len()).collect();
    if let Some(&flat) = simplices.par_iter().find_first(|&&simplex| !passes(simplex, simplex)) {
        return Some([flat; 2]);
    } else if simplices.is_empty() {
        return None;
    }
    Tree::new(complex, &mut simplices).collision_within(&passes)
}

/// A fixed linear function of an image, under which equal coordinates seldom stay equal.
fn shear(image: &[Interval]) -> impl Iterator<Item = Interval> {
    let odd = |index: usize, step: f64| Interval::point(((index + 1) as f64 * step).sqrt().fract());
    let weights: SmallVec<[_; 4]> = (0..image.len()).map(|axis| odd(axis, 2.1)).collect();
    let mixed = dot(image, &weights);
    image.iter().enumerate().map(move |(axis, y)| odd(axis, 3.3) * &mixed + y)
}

/// The positive multiple of `vector`, plus a multiple of `pivot`, that is zero along `axis`.
fn cancel<N: Arithmetic>(pivot: &[N], vector: &[N], axis: usize) -> SmallVec<[N; 4]> {
    let (mut keep, mut take) = (pivot[axis].clone(), vector[axis].clone());
    if keep.certain_sign() == Some(Ordering::Less) {
        (keep, take) = (-keep, -take);
    }
    let entry = |index: usize| keep.clone() * &vector[index] - &(take.clone() * &pivot[index]);
    (0..vector.len()).map(|index| if index == axis { 0.into() } else { entry(index) }).collect()
}

/// Generators of a cone that holds every combination whose first `axes` coordinates vanish. With
/// exact numbers it holds no other; with intervals an axis with an uncertain sign is left out.
fn vanishing<N: Arithmetic>(mut rays: Vec<Combination<N>>, axes: usize) -> Vec<Combination<N>> {
    for axis in 0..axes {
        let all = |axis: usize, sign| rays.iter().all(|it| it.1[axis].certain_sign() == Some(sign));
        if (axis..axes).any(|axis| all(axis, Ordering::Less) || all(axis, Ordering::Greater)) {
            return Vec::new();
        }
        let signed = |sign| rays.iter().filter(move |ray| ray.1[axis].certain_sign() == sign);
        if signed(None).next().is_some() {
            continue;
        }
        let mut next: Vec<_> = signed(Some(Ordering::Equal)).cloned().collect();
        for up in signed(Some(Ordering::Greater)) {
            for down in signed(Some(Ordering::Less)) {
                // The sum is extreme only if no third generator uses just corners of these two.
                let used = up.0 | down.0;
                if rays.iter().filter(|ray| ray.0 | used == used).count() == 2 {
                    next.push((used, cancel(&up.1, &down.1, axis)));
                }
            }
        }
        rays = next;
    }
    rays
}

/// `Some` if intervals show that the images meet only in those of the shared corners, and that
/// these are affinely independent.
fn surely_apart<'a>(a: &[u32], b: &[u32], image: impl Fn(u32) -> &'a [Interval]) -> Option<()> {
    let lifted = |corner: u32, sign: i32| -> SmallVec<[Interval; 4]> {
        let offsets = image(corner).iter().zip(image(a[0])).map(|(&y, origin)| y - origin);
        let offsets = offsets.map(|offset| if corner == a[0] { 0.into() } else { offset });
        [1.into()].into_iter().chain(offsets).map(|x| if sign > 0 { x } else { -x }).collect()
    };
    let only_a = a.iter().filter(|it| !b.contains(it)).map(|&it| lifted(it, 1));
    let only_b = b.iter().filter(|it| !a.contains(it)).map(|&it| lifted(it, -1));
    let mut rays: Vec<_> = only_a.chain(only_b).enumerate().map(|(i, it)| (1 << i, it)).collect();
    let mut shared: SmallVec<[_; 3]> =
        a.iter().filter(|it| b.contains(it)).map(|&it| lifted(it, 1)).collect();
    // A shared corner can have a net weight of either sign, so it is projected out.
    while let Some(pivot) = shared.pop() {
        let axis = (0..pivot.len()).max_by_key(|&axis| pivot[axis].middle.abs().to_bits())?;
        pivot[axis].certain_sign().filter(|sign| sign.is_ne())?;
        for vector in shared.iter_mut().chain(rays.iter_mut().map(|ray| &mut ray.1)) {
            *vector = cancel(&pivot, vector, axis);
        }
    }
    vanishing(rays, 1 + image(a[0]).len()).is_empty().then_some(())
}

fn exactly_apart(complex: &Complex, a: &[u32], b: &[u32]) -> bool {
    let corners = a.iter().chain(b).enumerate().map(|(index, &corner)| {
        let vertex = complex.exact(corner);
        let entries = vertex.image.iter().chain(&vertex.position).cloned();
        let entries = [Exact::from(1)].into_iter().chain(entries);
        (1 << index, entries.map(|x| if index < a.len() { x } else { -x }).collect())
    });
    let generators = vanishing(corners.collect(), 1 + complex.latent);
    generators.iter().all(|(_, vector)| vector.iter().all(Exact::is_zero))
}

/// Nested boxes around the images of simplices.
struct Tree {
    bounds: SmallVec<[[f64; 2]; 3]>,
    content: Content,
}

enum Content {
    Simplex(usize),
    /// Two subtrees, and how many simplices they hold.
    Halves(Box<[Tree; 2]>, usize),
}

/// The size of a subtree from which its halves go to different threads.
const SHARED_FROM: usize = 512;

fn union(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

impl Tree {
    fn new(complex: &Complex, simplices: &mut [usize]) -> Self {
        let axes = 0..complex.latent;
        if let [simplex] = *simplices {
            let images = complex.simplices[simplex].iter().map(|&corner| complex.image(corner));
            let along =
                |axis: usize| images.clone().map(|image| image[axis].bounds()).reduce(union);
            return Self {
                bounds: axes.filter_map(along).collect(),
                content: Content::Simplex(simplex),
            };
        }
        let place =
            |simplex: usize, axis: usize| complex.image(complex.simplices[simplex][0])[axis].middle;
        let (count, step) = (simplices.len(), simplices.len().div_ceil(32));
        let width = |&axis: &usize| {
            let places = simplices.iter().step_by(step).map(|&simplex| [place(simplex, axis); 2]);
            places.reduce(union).map(|[low, high]| (high - low).to_bits())
        };
        let axis = axes.max_by_key(width).unwrap_or(0);
        simplices
            .select_nth_unstable_by(count / 2, |&a, &b| place(a, axis).total_cmp(&place(b, axis)));
        let (low, high) = simplices.split_at_mut(count / 2);
        let (low, high) = rayon::join(|| Self::new(complex, low), || Self::new(complex, high));
        let bounds = low.bounds.iter().zip(&high.bounds).map(|(&a, &b)| union(a, b)).collect();
        Self { bounds, content: Content::Halves(Box::new([low, high]), count) }
    }

    fn size(&self) -> usize {
        if let Content::Halves(_, count) = self.content { count } else { 1 }
    }

    fn collision_within(
        &self,
        passes: &(impl Fn(usize, usize) -> bool + Sync),
    ) -> Option<[usize; 2]> {
        let Content::Halves(halves, count) = &self.content else { return None };
        let part = |part: usize| match halves.get(part) {
            Some(half) => half.collision_within(passes),
            None => halves[0].collision_with(&halves[1], passes),
        };
        if *count < SHARED_FROM {
            (0..3).find_map(part)
        } else {
            (0..3).into_par_iter().find_map_first(part)
        }
    }

    fn collision_with(
        &self,
        other: &Self,
        passes: &impl Fn(usize, usize) -> bool,
    ) -> Option<[usize; 2]> {
        if self.bounds.iter().zip(&other.bounds).any(|(a, b)| a[1] < b[0] || b[1] < a[0]) {
            return None;
        }
        match (&self.content, &other.content) {
            (&Content::Simplex(a), &Content::Simplex(b)) => {
                (!passes(a, b)).then_some([a.min(b), a.max(b)])
            }
            (Content::Halves(halves, count), _) if *count >= other.size() => {
                halves.iter().find_map(|half| half.collision_with(other, passes))
            }
            _ => other.collision_with(self, passes),
        }
    }
}
