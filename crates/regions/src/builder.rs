//! Building the cell of a known pattern, by cutting the domain with each of its inequalities.

use smallvec::SmallVec;

use crate::chart::Chart;
use crate::circuit::Gate;
use crate::context::Context;
use crate::graph::scattered;
use crate::lanes::{LANES, Lanes, bits};
use crate::piece::{Piece, Pieces, Walls};
use crate::rows::{Form, lead_entry};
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
    /// How many blocks of inequalities hold on it.
    blocks: usize,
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
    /// The whole domain, then its part after each batch of the last cell's inequalities.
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
        let path = vec![Stop { piece, blocks: 0, tops: (pieces.top(), context.rows.top()) }];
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
        let Stop { mut piece, mut blocks, tops } = self.path[self.path.len() - 1];
        self.pieces.unwind(tops.0);
        self.context.rows.unwind(tops.1);
        while blocks < self.inequalities.len() {
            piece = self.pieces.renew(&mut self.context, piece);
            let mut suspects = SmallVec::<[_; 2 * LANES]>::new();
            while blocks < self.inequalities.len() && suspects.len() < LANES / 2 {
                suspects.extend(bits(self.may_fail(blocks)).map(|lane| (blocks, lane)));
                blocks += 1;
            }
            piece = self.cut_by(piece, &suspects);
            self.path.push(Stop {
                piece,
                blocks,
                tops: (self.pieces.top(), self.context.rows.top()),
            });
        }
        piece
    }

    /// The inequalities of a block that bounds do not show to hold on the piece that was last renewed.
    fn may_fail(&self, block: usize) -> u8 {
        let Inequalities { used, twins, positive, block: index, .. } = self.inequalities[block];
        let (stride, hull) =
            (self.context.rows.stride, self.pieces.hull(self.context.is_unbounded()));
        let hull = hull.for_unit(self.system.unit(index * LANES));
        let (low, high) = range(&self.rows[block * stride..][..stride], hull);
        let holds = |lane: usize| {
            if positive >> lane & 1 == 1 { low.0[lane] > 0.0 } else { high.0[lane] < 0.0 }
        };
        (0..LANES).fold(used & !twins, |lanes, lane| lanes & !(u8::from(holds(lane)) << lane))
    }

    /// The rows of the walls of the piece that was last built, without the domain's, in order.
    pub fn walls(&mut self, piece: Piece) -> Walls {
        let mut walls = self.pieces.walls(&mut self.context, piece, |_, _| true);
        walls.sort_unstable();
        walls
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
        let resume = (!self.marks.is_empty()).then(|| self.first_changed_block(pattern));
        let (blocks, first) = (self.system.blocks(), resume.unwrap_or(0));
        if first == blocks.len() {
            return;
        }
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
        self.path.truncate(self.path.partition_point(|stop| stop.blocks <= kept));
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

    /// The first block whose inequalities under `pattern` are not those of the last one.
    fn first_changed_block(&self, pattern: &Pattern) -> usize {
        let (engine, changed) =
            (self.context.engine, self.context.pattern.differences(pattern).next());
        changed.map_or(self.system.blocks().len(), |unit| {
            let stage = engine.circuit.stage_of(unit);
            let unit = if let Gate::Max(_) = stage.gate { stage.group(unit).1.start } else { unit };
            engine.wiring.slots[unit] as usize / LANES
        })
    }

    /// The outputs' rows under the last pattern.
    pub fn outputs(&self) -> (&Sweep, usize) {
        (&self.sweep, self.system.first_output())
    }

    /// The part of `piece` on which some inequalities hold, each given by its block and lane.
    fn cut_by(&mut self, piece: Piece, inequalities: &[(usize, usize)]) -> Piece {
        if inequalities.is_empty() {
            return piece;
        }
        let (batch, stride) =
            (self.context.rows.push(inequalities.len()), self.context.rows.stride);
        let mut positive = 0;
        for (place, &(index, lane)) in inequalities.iter().enumerate() {
            let these = &self.inequalities[index];
            let entry = |entry: usize| self.rows[index * stride + entry].0[lane];
            self.context.rows.set(batch.first + place, these.forms[lane], entry);
            positive |= u32::from(these.positive >> lane & 1) << place;
        }
        self.pieces.clip(&mut self.context, piece, batch, positive)
    }
}
