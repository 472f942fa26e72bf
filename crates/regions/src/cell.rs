//! One cell, while it is being visited.

use creases_exact::{Ball, Integer, Rational};
use smallvec::SmallVec;

use crate::context::Context;
use crate::exact::ExactVertex;
use crate::lanes::LANES;
use crate::piece::{Piece, Pieces};
use crate::polytope::{MOST_DIMENSIONS, Polytopes};
use crate::rows::Form;
use crate::system::Sweep;
use crate::{Engine, Neuron, Pattern};

/// The forms that meet at a corner.
pub type CornerForms = SmallVec<[Form; MOST_DIMENSIONS]>;

/// What a facet of a cell lies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Wall {
    /// The domain's boundary. For a simplex, the facet opposite this corner. Otherwise `2i` and
    /// `2i + 1` are the low and high end of coordinate `i`; on the whole space they are infinitely far.
    Domain(usize),
    /// A kink. If several neurons share the wall, this is the first.
    Kink {
        /// The neuron.
        neuron: Neuron,
        /// Its side in this cell.
        side: usize,
        /// Its side across the wall.
        across: usize,
    },
}

/// A cell of a subdivision. Floats come with error bounds; exact values are computed on demand.
///
/// *Coordinates* are the domain's own. On a simplex they are the weights of corners 1 onward. On a
/// box they run from -1 to 1 along each side that is not flat. A *row* is the coefficient of each
/// coordinate, then a constant.
pub struct Cell<'c, 'a> {
    pub(crate) context: &'c mut Context<'a>,
    pub(crate) pieces: &'c mut Pieces,
    pub(crate) piece: Piece,
    /// A sweep with every unit settled.
    pub(crate) sweep: &'c Sweep,
    pub(crate) first_output: usize,
    /// The forms of the facets, once they are known.
    pub(crate) forms: Option<SmallVec<[Form; 16]>>,
}

impl Form {
    pub(crate) fn is_frame(&self) -> bool {
        matches!(self, Self::Frame(_))
    }

    /// A unit in the stage of a kink's form.
    pub(crate) fn unit(&self) -> Option<usize> {
        match *self {
            Self::Frame(_) => None,
            Self::Unit(unit) | Self::Lead { winner: unit, .. } => Some(unit as usize),
        }
    }
}

impl Context<'_> {
    /// An exact row that is zero on a wall of the current cell and positive inside.
    pub fn inward_row(&mut self, wall: Form) -> Vec<Integer> {
        let sign: i8 = if self.is_negative(wall) { -1 } else { 1 };
        self.oracle.row(&self.pattern, wall).iter().map(|entry| (entry * sign).into()).collect()
    }
}

impl<'a> Cell<'_, 'a> {
    /// The engine that found the cell.
    pub fn engine(&self) -> &'a Engine<'a> {
        self.context.engine
    }

    /// The number of coordinates.
    pub fn dimension(&self) -> usize {
        self.context.chart.dimension()
    }

    /// The activation pattern.
    pub fn pattern(&self) -> &Pattern {
        &self.context.pattern
    }

    /// The forms of the facets, in order.
    pub(crate) fn forms(&mut self) -> SmallVec<[Form; 16]> {
        if let Some(forms) = &self.forms {
            return forms.clone();
        }
        let mut forms = SmallVec::new();
        self.pieces.for_each_facet(self.context, self.piece, |context, row| {
            forms.push(context.rows.form(row))
        });
        forms.sort_unstable();
        self.forms.insert(forms).clone()
    }

    /// Those that are not the domain's.
    pub(crate) fn kinks(&mut self) -> impl Iterator<Item = Form> + use<> {
        self.forms().into_iter().filter(|form| !form.is_frame())
    }

    pub(crate) fn wall(&self, form: Form) -> Wall {
        let engine = self.engine();
        match form {
            Form::Frame(facet) => Wall::Domain(facet as usize),
            Form::Unit(unit) => {
                let ((neuron, upper), on) =
                    (engine.neuron_of(unit as usize), self.pattern().is_on(unit as usize));
                Wall::Kink {
                    neuron,
                    side: upper - usize::from(!on),
                    across: upper - usize::from(on),
                }
            }
            Form::Lead { winner, rival } => {
                let (neuron, side) = engine.neuron_of(winner as usize);
                Wall::Kink { neuron, side, across: engine.neuron_of(rival as usize).1 }
            }
        }
    }

    /// Every facet. Where there are no [`corners`](Self::corners), the domain's are left out.
    pub fn walls(&mut self) -> Vec<Wall> {
        self.forms().into_iter().map(|form| self.wall(form)).collect()
    }

    /// For each wall that is a kink, an exact row that is zero on it and positive in the cell.
    pub fn inequalities(&mut self) -> Vec<(Wall, Vec<Integer>)> {
        self.kinks().map(|form| (self.wall(form), self.context.inward_row(form))).collect()
    }

    /// The row of an output.
    pub fn output_row(&self, output: usize) -> impl Iterator<Item = Ball> {
        let (slot, block) =
            (self.first_output + output, self.sweep.block(self.first_output + output));
        block[1..].iter().map(move |lanes| Ball {
            centre: lanes.0[slot % LANES],
            radius: block[0].0[slot % LANES],
        })
    }

    /// The exact row of an output.
    pub fn exact_output_row(&mut self, output: usize) -> Vec<Rational> {
        let unit = self.engine().circuit.outputs().start + output;
        self.context.oracle.rational_row(&self.context.pattern, Form::Unit(unit as u32))
    }

    /// The input at some coordinates.
    pub fn input_at(&self, coordinates: &[Rational]) -> Vec<Rational> {
        self.context.chart.input_at(coordinates)
    }

    /// How many corners the cell has; zero above seven dimensions, where they are not kept.
    ///
    /// Each corner is a vertex, and each vertex is a corner. From three dimensions on, a vertex on
    /// more facets than there are dimensions is several corners.
    pub fn corners(&self) -> usize {
        match self.pieces {
            Pieces::Polytopes(_) => self.piece.run().len(),
            Pieces::Programs(_) => 0,
        }
    }

    fn polytopes(&self, corner: usize) -> (&Polytopes, usize) {
        match &*self.pieces {
            Pieces::Polytopes(polytopes) if corner < self.corners() => {
                (polytopes, self.piece.start as usize + corner)
            }
            _ => panic!("the cell has no corner {corner}"),
        }
    }

    pub(crate) fn corner_forms(&self, corner: usize) -> CornerForms {
        let (polytopes, position) = self.polytopes(corner);
        polytopes.forms(position, &self.context.rows)
    }

    pub(crate) fn all_corner_forms(&self) -> Vec<CornerForms> {
        (0..self.corners()).map(|corner| self.corner_forms(corner)).collect()
    }

    /// The walls that meet at a corner: as many as there are dimensions. Two corners share an edge
    /// if they differ in one wall.
    pub fn corner_walls(&self, corner: usize) -> impl Iterator<Item = Wall> {
        self.corner_forms(corner).into_iter().map(|form| self.wall(form))
    }

    /// The coordinates of a corner, then its `w`. On a bounded domain `w` is 1; on the whole space
    /// the point is the coordinates over `w`, and is infinitely far if `w` is zero.
    pub fn corner(&mut self, corner: usize) -> SmallVec<[Ball; LANES]> {
        let position = self.polytopes(corner).1;
        if let Pieces::Polytopes(polytopes) = self.pieces {
            polytopes.solve(self.context, position);
        }
        let (point, errors) = self.polytopes(corner).0.coordinates(position);
        (0..=self.dimension())
            .map(|at| Ball { centre: point.0[at], radius: errors.0[at] })
            .collect()
    }

    /// An output at a corner of a cell of a bounded domain.
    pub fn output_at(&mut self, corner: usize, output: usize) -> Ball {
        let point = self.corner(corner);
        self.output_row(output)
            .zip(point)
            .fold(Ball::default(), |sum, (coefficient, x)| sum + coefficient * x)
    }

    pub(crate) fn exact_vertex(&mut self, corner: usize) -> ExactVertex {
        let forms = self.corner_forms(corner);
        self.context.oracle.vertex(&self.context.pattern, &forms)
    }

    /// The exact coordinates of a corner, unless it is infinitely far.
    pub fn exact_corner(&mut self, corner: usize) -> Option<Vec<Rational>> {
        self.exact_vertex(corner).coordinates()
    }

    /// The corners of a cell of two dimensions, in order around it. They are distinct points. The
    /// direction is that of no particular orientation.
    pub fn polygon(&self) -> Vec<usize> {
        let all: Vec<_> = (0..self.corners()).collect();
        self.cycle(&all, None)
    }

    /// The corners of a two-dimensional face in order around it. `shared` is a wall of all of them.
    /// The start and the direction depend only on the walls.
    pub(crate) fn cycle(&self, corners: &[usize], shared: Option<Form>) -> Vec<usize> {
        let mut ends = Vec::with_capacity(2 * corners.len());
        for &corner in corners {
            let mut forms = self.corner_forms(corner);
            forms.retain(|form| Some(*form) != shared);
            ends.extend([(forms[0], forms[1], corner), (forms[1], forms[0], corner)]);
        }
        // Each edge's two ends are now neighbours in the list.
        ends.sort_unstable();
        let next = |&(along, onto, _): &(Form, Form, usize)| {
            let edge = &ends[ends.partition_point(|end| end.0 < onto)..];
            Some(edge[usize::from(edge[0].1 == along)])
        };
        std::iter::successors(ends.first().copied(), next)
            .take(corners.len())
            .map(|end| end.2)
            .collect()
    }
}
