//! All the cells of a domain, their adjacencies and their linear regions.

mod across;
mod fingerprint;
mod influence;
mod linear;
mod pairing;
mod seed;
mod subdivide;
mod tree;
mod union;
mod walk;

use std::sync::Arc;

use creases_exact::Rational;
use creases_network::Activation;
use creases_progress::Progress;
use itertools::Itertools;
use petgraph::graph::UnGraph;
use rayon::prelude::*;

use self::fingerprint::Fingerprint;
pub(crate) use self::fingerprint::scattered;
pub use self::union::UnionTally;
use crate::builder::Builder;
use crate::chart::{Chart, Frame};
use crate::piece::uses_programs;
use crate::search::Settings;
use crate::{Cell, Domain, DomainError, Effort, Engine, Neuron, Pattern};

/// How cells are found. Complete results are identical.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Subdivide the domain depth first. This is the faster method.
    #[default]
    Split,
    /// Cross wall after wall from the cell at the domain's centre.
    Walk,
    /// Walk from the cell at `point`, crossing at most `steps` walls.
    Around {
        /// An input in the domain. If it is on a wall, the walk starts in one of the cells there.
        point: Vec<Rational>,
        /// How far to go.
        steps: usize,
    },
}

/// What a method found, in the order of the patterns.
#[derive(Debug, Default)]
struct Found {
    /// The words of each cell's pattern, one cell after another.
    patterns: Vec<u64>,
    fingerprints: Vec<Fingerprint>,
    /// Adjacent cells, the lower index first, in no particular order.
    edges: Vec<[u32; 2]>,
    complete: bool,
    effort: Effort,
}

impl Found {
    /// Adds a cell, and returns its index.
    #[inline(always)]
    fn push(&mut self, cell: &Cell) -> u32 {
        let outputs = cell.engine().circuit.outputs().len();
        self.fingerprints.push(Fingerprint::of(cell.sweep, cell.first_output, outputs));
        self.patterns.extend(cell.pattern().0.iter());
        self.fingerprints.len() as u32 - 1
    }

    /// Adds what a fork found, and returns the index of its first cell.
    fn append(&mut self, later: Self) -> u32 {
        let shift = self.fingerprints.len() as u32;
        self.edges.extend(later.edges.into_iter().map(|edge| edge.map(|cell| cell + shift)));
        self.patterns.extend(later.patterns);
        self.fingerprints.extend(later.fingerprints);
        shift
    }
}

/// The cells of a network on a domain, numbered in the order of their patterns.
pub struct CellGraph<'a> {
    engine: &'a Engine<'a>,
    chart: Arc<Chart>,
    found: Arc<Found>,
    /// The length of a pattern.
    words: usize,
}

/// A [`CellGraph`] that has let go of its engine, to be kept beside the network.
#[derive(Clone, Debug)]
pub struct StoredGraph(Arc<Chart>, Arc<Found>);

impl StoredGraph {
    /// The graph again. The engine must be one for the same network.
    pub fn attach<'a>(&self, engine: &'a Engine) -> CellGraph<'a> {
        CellGraph {
            engine,
            chart: self.0.clone(),
            found: self.1.clone(),
            words: engine.circuit.units().div_ceil(64),
        }
    }
}

/// The most cells that a graph can number.
const MOST_CELLS: u64 = u32::MAX as u64 / 2;

impl Engine<'_> {
    /// Finds the cells and their adjacencies, stopping after `max_cells` or when cancelled.
    pub fn cell_graph(
        &self,
        domain: &Domain,
        method: &Method,
        max_cells: Option<u64>,
        progress: &Progress,
    ) -> Result<CellGraph<'_>, DomainError> {
        self.cell_graph_with(domain, method, Settings::for_patterns(max_cells), progress)
    }

    pub(crate) fn cell_graph_with(
        &self,
        domain: &Domain,
        method: &Method,
        settings: Settings,
        progress: &Progress,
    ) -> Result<CellGraph<'_>, DomainError> {
        assert!(self.shard.is_none(), "a graph is not found in shards");
        let chart = Chart::new(self, domain)?;
        let settings = Settings { max_cells: settings.max_cells.min(MOST_CELLS), ..settings };
        let walk = |point: &[Rational], steps| {
            walk::walk(
                self,
                &chart,
                seed::pattern_at(self, &chart, point),
                steps,
                settings,
                progress,
            )
        };
        let found = match method {
            Method::Split => self.split_graph(&chart, settings, progress),
            Method::Walk => walk(&chart.input_at(&chart.centre()), usize::MAX),
            Method::Around { point, steps } => {
                domain.check_point(point, self.network().inputs())?;
                walk(point, *steps)
            }
        };
        Ok(StoredGraph(chart.into(), found.into()).attach(self))
    }

    fn split_graph(&self, chart: &Chart, settings: Settings, progress: &Progress) -> Found {
        // On the whole space, many of the larger pieces become programs on the way.
        let meets_programs = uses_programs(chart, settings.by_programs)
            || (chart.frame == Frame::Space && chart.dimension() > 4);
        let by_tree = meets_programs && !self.circuit.has_maxima();
        let method = if by_tree { tree::subdivide } else { subdivide::subdivide };
        let found = method(self, chart, settings, progress);
        let is_alone = !settings.parallel || rayon::current_num_threads() == 1;
        if found.complete || progress.is_cancelled() || is_alone {
            return found;
        }
        // Past the limit, one thread finds the first cells, which do not depend on the threads' timing.
        drop(found);
        method(self, chart, Settings { parallel: false, ..settings }, progress)
    }
}

impl<'a> CellGraph<'a> {
    /// The engine that found the cells.
    pub fn engine(&self) -> &'a Engine<'a> {
        self.engine
    }

    /// The graph without its engine.
    pub fn store(&self) -> StoredGraph {
        StoredGraph(self.chart.clone(), self.found.clone())
    }

    /// How many cells were found.
    pub fn cells(&self) -> usize {
        self.found.fingerprints.len()
    }

    /// How many pairs of them were found to share a wall.
    pub fn adjacencies(&self) -> usize {
        self.found.edges.len()
    }

    /// Whether these are all the cells and adjacencies of the domain.
    pub fn is_complete(&self) -> bool {
        self.found.complete
    }

    /// How well the filters did.
    pub fn effort(&self) -> Effort {
        self.found.effort
    }

    fn words(&self, cell: usize) -> &[u64] {
        &self.found.patterns[cell * self.words..][..self.words]
    }

    /// The pattern of a cell.
    pub fn pattern(&self, cell: usize) -> Pattern {
        Pattern(self.words(cell).into())
    }

    /// The adjacent pairs, in order.
    pub fn edges(&self) -> Vec<[u32; 2]> {
        let mut edges = self.found.edges.clone();
        edges.par_sort_unstable();
        edges
    }

    /// Each adjacent pair in both directions, in order. It uses no other threads.
    pub fn arcs(&self) -> Vec<[u32; 2]> {
        self.found.edges.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).sorted_unstable().collect()
    }

    /// The graph: node `i` is cell `i`, and each edge holds the neurons that flip across its wall.
    pub fn graph(&self) -> UnGraph<(), Vec<Neuron>> {
        let mut graph = UnGraph::with_capacity(self.cells(), self.adjacencies());
        (0..self.cells()).for_each(|_| _ = graph.add_node(()));
        for [a, b] in self.edges() {
            graph.add_edge(
                a.into(),
                b.into(),
                self.engine.flips(&self.pattern(a as usize), &self.pattern(b as usize)),
            );
        }
        graph
    }

    /// For each layer with kinks: its index, and how many cells of the network up to it were met.
    pub fn cells_by_layer(&self) -> Vec<(usize, u64)> {
        let circuit = &self.engine.circuit;
        let mut added = vec![0; circuit.stages.len()];
        for cell in 1..self.cells() {
            let first = crate::pattern::differences(self.words(cell - 1), self.words(cell)).next();
            added[circuit.stage_index(first.expect("cells have distinct patterns"))] += 1;
        }
        self.engine.cells_by_layer(&added)
    }

    /// The ReLU neurons that are off in every cell that was found.
    pub fn dead_neurons(&self) -> Vec<Neuron> {
        let mut ever_on = Pattern::new(self.engine.circuit.units());
        for words in self.found.patterns.chunks_exact(self.words) {
            ever_on.0.iter_mut().zip(words).for_each(|(sum, word)| *sum |= word);
        }
        let is_relu =
            |layer: usize| self.engine.network().layers()[layer].activation == Activation::Relu;
        let stages = self
            .engine
            .circuit
            .stages
            .iter()
            .filter(|stage| stage.has_kinks() && is_relu(stage.layer));
        let dead =
            stages.flat_map(|stage| stage.units.clone()).filter(|&unit| !ever_on.is_on(unit));
        dead.map(|unit| self.engine.neuron_of(unit).0).collect()
    }

    /// Rebuilds the cells that have these indices, in parallel, and returns what `describe` makes of each.
    pub fn map_cells<T: Send>(
        &self,
        cells: std::ops::Range<usize>,
        describe: impl Fn(usize, &mut Cell) -> T + Sync,
    ) -> Vec<T> {
        let builder = || Builder::new(self.engine, &self.chart, false);
        (cells.start..cells.end.min(self.cells()))
            .into_par_iter()
            .with_min_len(16)
            .map_init(builder, |builder, cell| {
                describe(cell, &mut builder.named_cell(&self.pattern(cell)))
            })
            .collect()
    }
}
