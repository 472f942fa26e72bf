//! The certificate of a count of cells: the tree of splits, for the checker to replay.

use creases_certificate::{self as stated, Certificate, Claim, Regions, Splits};
use creases_exact::Number;
use creases_network::Activation;
use creases_progress::Progress;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::chart::Chart;
use crate::search::Settings;
use crate::{Cell, Domain, DomainError, Engine, Pattern, Split, Visitor};

/// Why the cells on some domain cannot be certified.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message names its fields")]
pub enum CertifyError {
    #[error(transparent)]
    Domain(#[from] DomainError),
    #[error(
        "a certificate covers at most {limit} dimensions of such a domain, not {dimension}; take a slice"
    )]
    Dimension { dimension: usize, limit: usize },
    #[error("a certificate covers one domain, or a union of boxes")]
    Union,
}

impl Split<'_> {
    /// The node of a certificate's tree that stands for this split.
    pub fn node(&self) -> Vec<u32> {
        let neuron = self.neuron();
        let node =
            |rest: &[usize]| [neuron.layer].iter().chain(rest).map(|&it| it as u32).collect();
        match &self.engine.network().layers()[neuron.layer].activation {
            Activation::Max(sizes) => {
                let first: usize = sizes[..neuron.index].iter().sum();
                node(&self.sides().iter().map(|side| first + side).collect_vec())
            }
            Activation::Clip { .. } => node(&[neuron.index, self.sides()[0]]),
            _ => node(&[neuron.index]),
        }
    }
}

impl Domain {
    /// The union of `parts` as a certificate states it: one domain, or any number of boxes.
    pub fn statement(parts: &[Self]) -> Result<stated::Domain, CertifyError> {
        let number = |number: &Number| stated::Number::new(number.as_f64(), number);
        let sides = |part: &Self| match part {
            Self::Box(sides) => {
                Ok(sides.iter().map(|(low, high)| [low, high].map(number)).collect())
            }
            _ => Err(CertifyError::Union),
        };
        Ok(match parts {
            [Self::Space] => stated::Domain::Space,
            [Self::Simplex(corners)] => stated::Domain::Simplex(
                corners.iter().map(|corner| corner.iter().map(number).collect()).collect(),
            ),
            _ => stated::Domain::Boxes(parts.iter().map(sides).collect::<Result<_, _>>()?),
        })
    }

    /// Checks that the domain fits the network and is within the checker's limits.
    pub fn check_certifiable(&self, inputs: usize) -> Result<(), CertifyError> {
        self.check(inputs)?;
        let is_box = matches!(self, Self::Box(_));
        let limit = if is_box { Regions::MAX_BOX_DIMENSION } else { Regions::MAX_DIMENSION };
        match self.dimension(inputs) {
            dimension if dimension > limit => Err(CertifyError::Dimension { dimension, limit }),
            _ => Ok(()),
        }
    }
}

struct Recorder {
    splits: Splits,
    /// Kept only for a union, whose boxes may share cells.
    patterns: Option<FxHashSet<Pattern>>,
}

impl Visitor for Recorder {
    fn cell(&mut self, cell: &mut Cell) {
        self.splits.push(Vec::new());
        if let Some(patterns) = &mut self.patterns {
            patterns.insert(cell.pattern().clone());
        }
    }

    fn split(&mut self, split: Split) {
        self.splits.push(split.node());
    }

    fn fork(&mut self) -> Option<Self> {
        let patterns = self.patterns.as_ref().map(|_| FxHashSet::default());
        Some(Self { splits: Vec::new(), patterns })
    }

    fn join(&mut self, later: Self) {
        self.splits.extend(later.splits);
        if let Some((patterns, later)) = self.patterns.as_mut().zip(later.patterns) {
            patterns.extend(later);
        }
    }
}

impl Engine<'_> {
    /// The certificate of the number of cells on the union of `parts`, unless the job is cancelled.
    pub fn certify(
        &self,
        parts: &[Domain],
        progress: &Progress,
    ) -> Result<Option<Certificate>, CertifyError> {
        let (network, domain) = (self.network(), Domain::statement(parts)?);
        parts.iter().try_for_each(|part| part.check_certifiable(network.inputs()))?;
        let patterns = (parts.len() > 1).then(FxHashSet::default);
        let (mut recorder, mut leaves) = (Recorder { splits: Vec::new(), patterns }, 0);
        for part in parts.iter().max_set_by_key(|part| part.dimension(network.inputs())) {
            let (chart, settings) = (Chart::new(self, part)?, Settings::for_patterns(None));
            let tally = self.subdivide(&chart, &mut recorder, progress, settings);
            if !tally.complete {
                return Ok(None);
            }
            leaves += tally.cells;
        }
        let Recorder { splits, patterns } = recorder;
        let cells = patterns.map_or(leaves, |patterns| patterns.len() as u64);
        Ok(Some(Claim::Regions(Regions { network: network.into(), domain, cells, splits }).into()))
    }
}
