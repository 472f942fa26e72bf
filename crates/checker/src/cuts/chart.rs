//! Coordinates on the set that is cut, and that set's walls and corners.

use creases_certificate::Number;
use smallvec::SmallVec;

use super::Vector;
use crate::arithmetic::{Arithmetic, Interval};

/// An affine map onto a set of inputs.
#[derive(Clone)]
pub(crate) enum Chart<'a> {
    /// From the whole space of this dimension.
    Space(usize),
    /// From a cube of side 1: the sides of a box, and the inputs whose side has positive length.
    Box(&'a [[Number; 2]], Vec<usize>),
    /// From the standard simplex: the corners, of which the first is the origin.
    Simplex(SmallVec<[&'a [Number]; 3]>),
}

/// The input at coordinate 0 on a side of positive length. Any would do; with 0, a network without
/// biases has no constant terms.
fn origin<N: Arithmetic>([low, high]: &[Number; 2]) -> N {
    let holds_zero = Interval::from(low).middle <= 0.0 && Interval::from(high).middle >= 0.0;
    if holds_zero { 0.into() } else { low.into() }
}

impl Chart<'_> {
    pub fn dimension(&self) -> usize {
        match self {
            Self::Space(dimension) => *dimension,
            Self::Box(_, free) => free.len(),
            Self::Simplex(corners) => corners.len() - 1,
        }
    }

    /// One input, as an affine function of the coordinates.
    pub fn input<N: Arithmetic>(&self, input: usize) -> Vector<N> {
        let mut function = Vector::from_elem(N::from(0), self.dimension() + 1);
        match self {
            Self::Space(_) => function[input + 1] = 1.into(),
            Self::Box(sides, free) => {
                function[0] = N::from(&sides[input][0]);
                if let Some(axis) = free.iter().position(|&it| it == input) {
                    function[0] = origin(&sides[input]);
                    function[axis + 1] = N::from(&sides[input][1]) - &N::from(&sides[input][0]);
                }
            }
            Self::Simplex(corners) => {
                function[0] = N::from(&corners[0][input]);
                for axis in (1..corners.len()).filter(|&it| corners[it][input] != corners[0][input])
                {
                    function[axis] = N::from(&corners[axis][input]) - &function[0];
                }
            }
        }
        function
    }

    /// How many walls the set has.
    pub(super) fn walls(&self) -> usize {
        if let Self::Box(_, free) = self { 2 * free.len() } else { self.dimension() + 1 }
    }

    /// A function that is zero on one wall. Unless the set is a box, wall `k` is opposite corner
    /// `k`, and positive there.
    pub(super) fn wall<N: Arithmetic>(&self, wall: usize) -> Vector<N> {
        let axes = 0..=self.dimension();
        match self {
            Self::Box(sides, free) => {
                let mut function: Vector<N> = self.input(free[wall / 2]);
                function[0] = -N::from(&sides[free[wall / 2]][wall % 2]) + &function[0];
                function
            }
            Self::Simplex(_) if wall == 0 => {
                axes.map(|axis| if axis == 0 { 1 } else { -1 }.into()).collect()
            }
            _ => axes.map(|axis| i32::from(axis == wall).into()).collect(),
        }
    }

    /// The walls through each corner. Those of the space are the origin and a line along each axis.
    pub(super) fn corners(&self) -> Vec<Vec<u32>> {
        let dimension = self.dimension() as u32;
        let of_box = |bits: u32| (0..dimension).map(|axis| 2 * axis + (bits >> axis & 1)).collect();
        let all_but = |corner| (0..=dimension).filter(|&wall| wall != corner).collect();
        match self {
            Self::Box(..) => (0..1 << dimension).map(of_box).collect(),
            _ => (0..=dimension).map(all_but).collect(),
        }
    }
}
