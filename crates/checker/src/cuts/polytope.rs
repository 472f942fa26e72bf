//! Convex polyhedra by their corners and walls, and cutting one in two.
//!
//! Coordinates are homogeneous: a point has a positive first coordinate, and a direction has 0. A
//! vertex is *defined* by the walls through it. Its ball settles most signs; for the rest it is
//! solved from those walls, in intervals and then exactly.

use std::cell::OnceCell;
use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::ops::Range;

use smallvec::SmallVec;

use super::Vector;
use super::edges::Edges;
use super::rough::{self, Ball, Function};
use super::solve::solve;
use super::stage::{Hull, Kink, Rows, Stages};
use crate::arithmetic::{Arithmetic, Exact, Interval, dot};

/// The index of a wall or a vertex in a [`Mesh`].
pub(crate) type Id = u32;

/// The corners of a polyhedron of full dimension, which is their non-negative combinations.
pub(crate) type Polytope = SmallVec<[Id; 16]>;

/// The walls and vertices of some polytopes, in the order in which they were made.
#[derive(Clone, Default)]
pub(super) struct Mesh {
    width: usize,
    walls: Vec<Wall>,
    vertices: Vec<Vertex>,
    /// The lists of walls of all vertices, one after another.
    incidences: Vec<Id>,
    /// The middles of all balls, one after another.
    middles: Vec<f64>,
    edges: Edges,
}

#[derive(Clone, Copy)]
struct Wall {
    /// `None` for a wall of the chart.
    kink: Option<Kink>,
    /// The sign of its function inside the current polytope.
    side: Ordering,
}

#[derive(Clone)]
struct Vertex {
    /// Exactly the walls of its polytopes that pass through it.
    walls: Range<usize>,
    /// A wall that does not pass through it, which tells a direction from its opposite.
    facing: Id,
    /// Whether the polytope holds this direction's opposite too. Such a corner is on every wall but
    /// the facing one. That one is no true wall: it pins the other corners in place along the line.
    is_line: bool,
    /// A name for the caller's use.
    label: u32,
    radius: f64,
    estimate: OnceCell<Box<Vector<Interval>>>,
    exact: OnceCell<Box<Vector<Exact>>>,
}

/// How many walls and vertices a mesh had at some time.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    walls: usize,
    vertices: usize,
}

/// One part of a cut.
#[derive(Default)]
pub(super) struct Half {
    pub polytope: Polytope,
    /// The new wall, if any, and the side of it on which the part lies.
    pub side: Option<(Id, Ordering)>,
}

/// A kink's function on the current piece.
pub(super) struct Plane<'s, 'a> {
    stages: &'s Stages<'a>,
    kink: Kink,
    function: Function,
}

impl<'s, 'a> Plane<'s, 'a> {
    #[inline]
    pub fn new(stages: &'s Stages<'a>, kink: Kink) -> Self {
        Self { stages, kink, function: Function::new(stages.width, |axis| stages.kink(kink, axis)) }
    }
}

impl Mesh {
    /// What a chart maps from. The corners of a simplex are labelled 0, 1, … in their order.
    pub fn whole(stages: &Stages) -> (Self, Polytope) {
        let walls = vec![Wall { kink: None, side: Greater }; stages.chart.walls()];
        let mut mesh = Self { width: stages.width, walls, ..Self::default() };
        let is_space = matches!(stages.chart, super::Chart::Space(_));
        let corner = |(index, walls): (u32, Vec<Id>)| {
            mesh.incidences.extend(walls);
            let vertex = mesh.push(index, is_space && index > 0, index);
            mesh.locate(stages, vertex)
        };
        let polytope = (0..).zip(stages.chart.corners()).map(corner).collect();
        (mesh, polytope)
    }

    pub fn dimension(&self) -> usize {
        self.width - 1
    }

    pub fn wall_count(&self) -> usize {
        self.walls.len()
    }

    #[inline]
    pub fn walls_at(&self, vertex: Id) -> &[Id] {
        &self.incidences[self.vertices[vertex as usize].walls.clone()]
    }

    pub fn label(&self, vertex: Id) -> u32 {
        self.vertices[vertex as usize].label
    }

    pub fn mark(&self) -> Mark {
        Mark { walls: self.walls.len(), vertices: self.vertices.len() }
    }

    /// Forgets what was made after `mark`.
    pub fn rewind(&mut self, mark: Mark) {
        self.walls.truncate(mark.walls);
        self.vertices.truncate(mark.vertices);
        self.incidences.truncate(self.vertices.last().map_or(0, |it| it.walls.end));
        self.middles.truncate(mark.vertices * self.width);
    }

    /// Makes one part of a cut the current polytope.
    pub fn choose(&mut self, side: Option<(Id, Ordering)>) {
        side.inspect(|&(wall, side)| self.walls[wall as usize].side = side);
    }

    #[inline]
    fn ball(&self, vertex: Id) -> Ball<'_> {
        let middle = &self.middles[vertex as usize * self.width..][..self.width];
        Ball { middle, radius: self.vertices[vertex as usize].radius }
    }

    fn solve<'a, N: Arithmetic>(&self, stages: &Stages<'a>, vertex: Id) -> Option<Vector<N>>
    where
        Stages<'a>: Rows<N>,
    {
        let function = |wall: Id| match self.walls[wall as usize].kink {
            Some(kink) => stages.function(kink),
            None => stages.chart.wall(wall as usize),
        };
        let facing = self.vertices[vertex as usize].facing;
        let rows = self.walls_at(vertex).iter().map(|&wall| function(wall));
        solve(self.width, rows, || (function(facing), self.walls[facing as usize].side))
    }

    /// A vertex in intervals. The first coordinate of a point is 1.
    pub fn estimate(&self, stages: &Stages, vertex: Id) -> &[Interval] {
        let rounded = || self.exact(stages, vertex).iter().map(Interval::from).collect();
        let compute = || self.solve(stages, vertex).unwrap_or_else(rounded).into();
        self.vertices[vertex as usize].estimate.get_or_init(compute)
    }

    /// The same, exactly.
    pub fn exact(&self, stages: &Stages, vertex: Id) -> &[Exact] {
        let compute = || self.solve(stages, vertex).expect("the walls meet in one place").into();
        self.vertices[vertex as usize].exact.get_or_init(compute)
    }

    /// Encloses a polytope. The origin is set apart if many walls meet there, as without biases:
    /// no function that vanishes at a point has a certain sign on intervals around it.
    pub fn hull(&self, polytope: &[Id]) -> Hull {
        let vertex = |corner: Id| &self.vertices[corner as usize];
        if polytope.iter().any(|&corner| vertex(corner).is_line) {
            let rest = Vector::from_elem(Interval { middle: 0.0, radius: 1.0 }, self.width);
            return Hull { has_origin: false, rest };
        }
        let is_zero = |point: &[Interval]| point[1..].iter().all(|it| it.is_zero());
        let origin = polytope.iter().find(|&&corner| {
            let Vertex { walls, estimate, .. } = vertex(corner);
            walls.len() >= self.width && estimate.get().is_some_and(|point| is_zero(point))
        });
        let others = polytope.iter().filter(|&corner| Some(corner) != origin);
        let rest = rough::hull(self.width, others.map(|&corner| self.ball(corner)));
        Hull { has_origin: origin.is_some(), rest }
    }

    /// The exact sign of a function at a vertex, and a rough value.
    #[inline(always)]
    fn sign_at(&self, plane: &Plane, vertex: Id) -> (Ordering, f64) {
        let ball = self.ball(vertex);
        let value = plane.function.at(ball);
        if value.abs() > plane.function.error(ball.radius) {
            (if value > 0.0 { Greater } else { Less }, value)
        } else {
            (self.close_sign_at(plane, vertex), value)
        }
    }

    #[cold]
    fn close_sign_at(&self, &Plane { stages, kink, ref function }: &Plane, vertex: Id) -> Ordering {
        let mut kinks = self.walls_at(vertex).iter().filter_map(|&it| self.walls[it as usize].kink);
        let twin = stages.replay.twin(kink);
        let estimate = || dot(&stages.function(kink), self.estimate(stages, vertex)).certain_sign();
        if function.is_zero || kinks.any(|wall| stages.replay.twin(wall) == twin) {
            return Equal;
        }
        estimate().unwrap_or_else(|| dot(&stages.function(kink), self.exact(stages, vertex)).sign())
    }

    /// The one weak sign of a function, which is `Equal` if it is zero throughout.
    pub fn sign(&self, plane: &Plane, polytope: &[Id]) -> Option<Ordering> {
        polytope.iter().try_fold(Equal, |so_far, &corner| {
            let (sign, _) = self.sign_at(plane, corner);
            let is_line = self.vertices[corner as usize].is_line;
            let crosses = sign.is_ne() && (is_line || sign == so_far.reverse());
            (!crosses).then_some(so_far.then(sign))
        })
    }

    /// The sides on which a function is negative and positive, if it takes both signs.
    ///
    /// `label` names each new vertex from the labels of its edge's ends. A new ball is made from
    /// theirs, unless its radius would then exceed `tolerance`, which is below 1.
    pub fn cut(
        &mut self,
        plane: &Plane,
        polytope: &[Id],
        tolerance: f64,
        mut label: impl FnMut([u32; 2]) -> u32,
    ) -> Option<[Half; 2]> {
        let mut sides: [Polytope; 2] = Default::default();
        let mut values: [SmallVec<[f64; 16]>; 2] = Default::default();
        let mut touched = Polytope::new();
        for &corner in polytope {
            let (sign, value) = self.sign_at(plane, corner);
            if sign.is_eq() {
                touched.push(corner);
            } else if self.vertices[corner as usize].is_line {
                return Some([Less, Greater].map(|side| self.halve(plane, polytope, corner, side)));
            } else {
                sides[usize::from(sign.is_gt())].push(corner);
                values[usize::from(sign.is_gt())].push(value);
            }
        }
        sides.iter().all(|side| !side.is_empty()).then_some(())?;
        let mut edges = std::mem::take(&mut self.edges);
        edges.find(self, polytope, [&sides[0], &sides[1]]);
        let (wall, first) = (self.push_wall(plane, Equal), self.vertices.len() as Id);
        for &[low, high] in &edges.ends {
            let ends = [(sides[0][low], values[0][low]), (sides[1][high], values[1][high])];
            let name = label(ends.map(|(end, _)| self.label(end)));
            let vertex = self.push_between(plane, wall, ends, name);
            if self.ball(vertex).radius.partial_cmp(&tolerance) != Some(Less) {
                self.locate(plane.stages, vertex);
            }
        }
        self.edges = edges;
        touched.into_iter().for_each(|corner| self.push_touched(corner, wall));
        let [below, above] = sides;
        Some([(below, Less), (above, Greater)].map(|(mut polytope, side)| {
            polytope.extend(first..self.vertices.len() as Id);
            Half { polytope, side: Some((wall, side)) }
        }))
    }

    /// Cuts by a wall that a line crosses. The wall replaces the line's pin: the line becomes a
    /// ray, and every other corner slides along it onto the wall.
    fn halve(&mut self, plane: &Plane, polytope: &[Id], line: Id, side: Ordering) -> Half {
        let (wall, pin) = (self.push_wall(plane, side), self.vertices[line as usize].facing);
        let replaced = |it: Id| if it == pin { wall } else { it };
        let moved = |&corner: &Id| {
            let Vertex { facing, is_line, label, .. } = self.vertices[corner as usize];
            let walls: Polytope = self.walls_at(corner).iter().copied().map(replaced).collect();
            self.incidences.extend(walls);
            let vertex = self.push(replaced(facing), is_line && corner != line, label);
            self.locate(plane.stages, vertex)
        };
        Half { polytope: polytope.iter().map(moved).collect(), side: Some((wall, side)) }
    }

    fn push_wall(&mut self, plane: &Plane, side: Ordering) -> Id {
        self.walls.push(Wall { kink: Some(plane.kink), side });
        self.walls.len() as Id - 1
    }

    /// Adds a vertex on the walls that were listed last, with a ball that says nothing.
    #[inline]
    fn push(&mut self, facing: Id, is_line: bool, label: u32) -> Id {
        let walls = self.vertices.last().map_or(0, |it| it.walls.end)..self.incidences.len();
        let (estimate, exact) = Default::default();
        self.vertices.push(Vertex { walls, facing, is_line, label, radius: 1.0, estimate, exact });
        self.middles.resize(self.middles.len() + self.width, 0.0);
        self.vertices.len() as Id - 1
    }

    /// Gives a vertex the ball that its walls give.
    fn locate(&mut self, stages: &Stages, vertex: Id) -> Id {
        let estimate = Vector::from_slice(self.estimate(stages, vertex));
        let middle = &mut self.middles[vertex as usize * self.width..];
        self.vertices[vertex as usize].radius =
            rough::enclose(&estimate, &mut middle[..self.width]);
        vertex
    }

    /// Adds the vertex at which `wall` crosses an edge, given its ends and their rough values.
    #[inline]
    fn push_between(&mut self, plane: &Plane, wall: Id, ends: [(Id, f64); 2], label: u32) -> Id {
        let mut facing = wall;
        for place in self.vertices[ends[0].0 as usize].walls.clone() {
            let through = self.incidences[place];
            // Counting is quicker than a search that stops where it finds.
            if self.walls_at(ends[1].0).iter().filter(|&&it| it == through).count() > 0 {
                self.incidences.push(through);
            } else {
                facing = through;
            }
        }
        self.incidences.push(wall);
        let (vertex, width) = (self.push(facing, false, label), self.width);
        let (older, middle) = self.middles.split_at_mut(vertex as usize * width);
        let balls = ends.map(|(end, value)| {
            let middle = &older[end as usize * width..][..width];
            (Ball { middle, radius: self.vertices[end as usize].radius }, value)
        });
        self.vertices[vertex as usize].radius = plane.function.zero_between(balls, middle);
        vertex
    }

    /// Adds a copy of a vertex that a new wall passes through.
    fn push_touched(&mut self, vertex: Id, wall: Id) {
        let (mut copy, start) = (self.vertices[vertex as usize].clone(), self.incidences.len());
        self.incidences.extend_from_within(copy.walls);
        self.incidences.push(wall);
        copy.walls = start..self.incidences.len();
        self.vertices.push(copy);
        self.middles
            .extend_from_within(vertex as usize * self.width..(vertex as usize + 1) * self.width);
    }
}
