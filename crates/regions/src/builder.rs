//! Building the cell of a known pattern, by cutting the domain with each of its inequalities.

use smallvec::SmallVec;

use crate::chart::Chart;
use crate::circuit::Gate;
use crate::context::Context;
use crate::graph::scattered;
use crate::lanes::{LANES, Lanes, bits};
use crate::piece::{Piece, Pieces, Walls};
use crate::rows::{Batch, Form, lead_entry};
use crate::system::{Front, Marks, Pass, Scope, Sweep, System, range};
use crate::{Cell, Engine, Pattern};

/// Eight inequalities of a cell.
#[derive(Clone, Copy, Debug)]
pub struct Inequalities {
    pub forms: [Form; LANES],
    /// Their block in the system.
    block: usize,
    /// The lanes that are in use, those among them that repeat an earlier one, and those whose row is to be positive.
    pub used: u8,
    pub twins: u8,
    positive: u8,
    /// The rows' values at the builder's probe.
    pub at_probe: Lanes,
}

/// A piece on the way to a cell.
#[derive(Clone, Copy)]
struct Stop {
    piece: Piece,
    /// It is on the way to every cell whose pattern is the same before this unit.
    unit: usize,
    /// How many blocks of inequalities hold on it, but for the `pending` rows of `batch`.
    blocks: usize,
    batch: Batch,
    pending: u32,
    /// The heights of the stacks of pieces and of rows.
    tops: ([usize; 3], usize),
}

/// One thread's workspace for building cells on a chart.
///
/// It keeps all the work up to the first unit at which a pattern differs from the one before, so
/// cells are best built in order.
pub struct Builder<'a> {
    pub context: Context<'a>,
    system: System<'a>,
    sweep: Sweep,
    marks: Vec<Marks>,
    pieces: Pieces,
    /// The whole domain, then its parts on the way to the last cell.
    path: Vec<Stop>,
    /// The inequalities of the last cell, and a block of rows for each eight.
    pub inequalities: Vec<Inequalities>,
    pub rows: Vec<Lanes>,
    /// A homogeneous point in no special position, whose coordinates add up to less than 1/2.
    pub probe: Vec<f64>,
}

impl<'a> Builder<'a> {
    pub fn new(engine: &'a Engine, chart: &'a Chart, by_programs: bool) -> Self {
        let mut context = Context::new(engine, chart);
        let (pieces, piece) = Pieces::new(&mut context, by_programs);
        let (batch, tops) = (Batch { first: 0, count: 0 }, (pieces.top(), context.rows.top()));
        let path = vec![Stop { piece, unit: 0, blocks: 0, batch, pending: 0, tops }];
        let system = System::root(&engine.circuit, &engine.wiring, chart, true);
        let stride = context.rows.stride;
        let probe = (0..stride - 1).map(|at| scattered(at) / (2 * stride) as f64).collect();
        let (marks, inequalities, rows) = Default::default();
        Self {
            context,
            system,
            sweep: Sweep::default(),
            marks,
            pieces,
            path,
            inequalities,
            rows,
            probe,
        }
    }

    /// The piece of `pattern`, which has one. Cuts come in the network's order, so each wall
    /// belongs to the first neuron that flips across it.
    pub fn build(&mut self, pattern: &Pattern) -> Piece {
        self.list_inequalities(pattern);
        let mut stop = self.path[self.path.len() - 1];
        self.pieces.unwind(stop.tops.0);
        self.context.rows.unwind(stop.tops.1);
        loop {
            stop.pending &= stop.piece.above & stop.piece.below;
            if let Some(lane) = bits(stop.pending).next() {
                if let Form::Unit(unit) = self.context.rows.form(stop.batch.first + lane) {
                    self.remember(Stop { unit: unit as usize, ..stop });
                }
                stop.piece = self.pieces.clip(&mut self.context, stop.piece, stop.batch, lane);
                stop.pending &= stop.pending - 1;
            } else if let Some(next) = self.inequalities.get(stop.blocks) {
                self.remember(Stop { unit: self.system.unit(next.block * LANES), ..stop });
                stop = self.load_next_batch(stop);
            } else {
                return stop.piece;
            }
        }
    }

    fn remember(&mut self, stop: Stop) {
        self.path.pop_if(|last| last.unit == stop.unit);
        self.path.push(Stop { tops: (self.pieces.top(), self.context.rows.top()), ..stop });
    }

    /// Takes up the next few inequalities, all of one stage, that may fail on a stop's piece.
    fn load_next_batch(&mut self, stop: Stop) -> Stop {
        let (piece, mut blocks) = (self.renew(stop.piece), stop.blocks);
        let stage = |at: usize| Some(self.system.blocks()[self.inequalities.get(at)?.block].stage);
        let mut suspects = SmallVec::<[_; 2 * LANES]>::new();
        while stage(blocks) == stage(stop.blocks) && suspects.len() < LANES / 2 {
            suspects.extend(self.may_fail(blocks).map(|lane| (blocks, lane)));
            blocks += 1;
        }
        let (batch, stride) = (self.context.rows.push(suspects.len()), self.context.rows.stride);
        for (row, (index, lane)) in (batch.first..).zip(suspects) {
            let entry = |entry: usize| self.rows[index * stride + entry].0[lane];
            self.context.rows.set(row, self.inequalities[index].forms[lane], entry);
        }
        let piece = match batch.count {
            0 => piece,
            _ => self.pieces.prepare(&mut self.context, piece, batch),
        };
        Stop { piece, blocks, batch, pending: batch.all(), ..stop }
    }

    /// The inequalities of a block that bounds do not show to hold on the piece that was last renewed.
    fn may_fail(&self, block: usize) -> impl Iterator<Item = usize> {
        let Inequalities { used, twins, positive, block: index, .. } = self.inequalities[block];
        let (stride, hull) =
            (self.context.rows.stride, self.pieces.hull(self.context.is_unbounded()));
        let hull = hull.for_unit(self.system.unit(index * LANES));
        let (low, high) = range(&self.rows[block * stride..][..stride], hull);
        let holds = move |lane: usize| {
            if positive >> lane & 1 == 1 { low.0[lane] > 0.0 } else { high.0[lane] < 0.0 }
        };
        bits(used & !twins).filter(move |&lane| !holds(lane))
    }

    /// The rows of the walls of the piece that was last built, without the domain's, in order.
    pub fn walls(&mut self, piece: Piece) -> Walls {
        let mut walls = self.pieces.walls(&mut self.context, piece, |_, _| true);
        walls.sort_unstable();
        walls
    }

    pub fn renew(&mut self, piece: Piece) -> Piece {
        self.pieces.renew(&mut self.context, piece)
    }

    /// The piece that was last built, as a cell.
    pub fn view(&mut self, piece: Piece) -> Cell<'_, 'a> {
        let (context, pieces) = (&mut self.context, &mut self.pieces);
        Cell {
            context,
            pieces,
            piece,
            sweep: &self.sweep,
            first_output: self.system.first_output(),
            forms: None,
        }
    }

    /// Computes every row under `pattern`, without building the cell.
    pub fn list_inequalities(&mut self, pattern: &Pattern) {
        let is_first = self.marks.is_empty();
        let Some(changed) = (if is_first { Some(0) } else { self.first_change(pattern) }) else {
            return;
        };
        let blocks = self.system.blocks();
        let first = self.context.engine.wiring.slots[changed] as usize / LANES;
        let resume = (!is_first).then_some(first);
        self.context.pattern.clone_from(pattern);
        self.marks.truncate(first);
        self.marks.extend(
            blocks[first..].iter().map(|block| Marks { open: 0, on: block.lanes_on(pattern) }),
        );
        let circuit = &self.context.engine.circuit;
        let (marks, hull) = (&mut self.marks, self.pieces.hull(false));
        let pass = Pass {
            circuit,
            oracle: &mut self.context.oracle,
            marks,
            pattern: &mut self.context.pattern,
            hull,
            front: Front::default(),
        };
        self.sweep.run(&self.system, Scope { resume, bounds_outputs: false }, pass);
        let kept = self.inequalities.partition_point(|these| these.block < first);
        self.inequalities.truncate(kept);
        self.rows.truncate(kept * self.context.rows.stride);
        self.path.truncate(self.path.partition_point(|stop| stop.unit <= changed));
        let later = blocks.iter().enumerate().skip(first);
        for (index, block) in later.filter(|(_, block)| block.marks.open != 0) {
            let (forms, start) = (block.units.map(Form::Unit), self.rows.len());
            let mut these = Inequalities {
                forms,
                block: index,
                used: block.marks.open,
                twins: block.twins,
                positive: self.marks[index].on,
                at_probe: Lanes::default(),
            };
            self.rows.extend_from_slice(self.sweep.block(index * LANES));
            if block.is_max {
                (these.used, these.positive) = (these.used & !these.positive, u8::MAX);
                for lane in bits(these.used) {
                    let rival = block.units[lane] as usize;
                    let winner = circuit
                        .stage_of(rival)
                        .group(rival)
                        .1
                        .find(|&unit| pattern.is_on(unit))
                        .expect("a maximum has a winner");
                    these.forms[lane] = Form::Lead { winner: winner as u32, rival: rival as u32 };
                    let slot = index * LANES + lane + winner - rival;
                    for (entry, (lanes, ahead)) in
                        self.rows[start..].iter_mut().zip(self.sweep.block(slot)).enumerate()
                    {
                        lanes.0[lane] = lead_entry(entry, ahead.0[slot % LANES], lanes.0[lane]);
                    }
                }
            }
            for (coefficients, x) in self.rows[start + 1..].iter().zip(&self.probe) {
                these.at_probe.0 =
                    std::array::from_fn(|lane| these.at_probe.0[lane] + coefficients.0[lane] * x);
            }
            self.inequalities.push(these);
        }
    }

    /// The first unit whose inequality under `pattern` is not that of the last one.
    fn first_change(&self, pattern: &Pattern) -> Option<usize> {
        let unit = self.context.pattern.differences(pattern).next()?;
        let stage = self.context.engine.circuit.stage_of(unit);
        Some(if let Gate::Max(_) = stage.gate { stage.group(unit).1.start } else { unit })
    }

    /// The outputs' rows under the last pattern.
    pub fn outputs(&self) -> (&Sweep, usize) {
        (&self.sweep, self.system.first_output())
    }
}
