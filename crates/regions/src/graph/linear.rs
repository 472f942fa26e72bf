//! Linear regions: adjacent cells with the same affine map, merged.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::CellGraph;
use super::influence::{Influences, Readers};
use crate::builder::Builder;
use crate::lanes::LANES;
use crate::rows::Form;

/// How many pairs in a row one thread compares, so that its caches pay.
const RUN: usize = 1024;

impl CellGraph<'_> {
    /// For each cell, the number of its linear region. Regions are numbered by their first cells.
    ///
    /// Most neighbours differ in their fingerprints, and influences settle most others. The rest
    /// are compared entry by entry.
    pub fn linear_regions(&self) -> Vec<u32> {
        let mut alike = self.found.alike();
        if alike.is_empty() {
            return (0..self.cells() as u32).collect();
        }
        alike.par_sort_unstable();
        let (circuit, readers) = (&self.engine.circuit, Readers::new(&self.engine.circuit));
        let judge = |influences: &mut Influences, &[a, b]: &[u32; 2]| {
            influences.have_one_map(self.pattern(a as usize), &self.pattern(b as usize))
        };
        let verdicts: Vec<_> = alike
            .par_iter()
            .with_min_len(RUN)
            .map_init(|| Influences::new(circuit, &readers), judge)
            .collect();
        let judged = |verdict| {
            alike
                .iter()
                .zip(&verdicts)
                .filter(move |(_, it)| **it == verdict)
                .map(|(&edge, _)| edge)
        };

        let mut regions = UnionFind::<u32>::new(self.cells());
        judged(Some(true)).for_each(|[a, b]| _ = regions.union(a, b));
        let doubtful: Vec<_> =
            judged(None).filter(|&[a, b]| regions.find_mut(a) != regions.find_mut(b)).collect();
        let builders = || [(); 2].map(|()| Builder::new(self.engine, &self.chart, true));
        let same = doubtful
            .into_par_iter()
            .with_min_len(16)
            .map_init(builders, |builders, edge| self.have_one_map(builders, edge).then_some(edge));
        same.flatten().collect::<Vec<_>>().into_iter().for_each(|[a, b]| _ = regions.union(a, b));

        let (mut numbers, mut count) = (vec![None; self.cells()], 0..);
        let number = |root: u32| {
            *numbers[root as usize].get_or_insert_with(|| count.next().unwrap_or(u32::MAX))
        };
        regions.into_labeling().into_iter().map(number).collect()
    }

    /// Compares two cells' maps in floats if their entries are small integers, and otherwise exactly.
    fn have_one_map(&self, builders: &mut [Builder; 2], edge: [u32; 2]) -> bool {
        for (builder, cell) in builders.iter_mut().zip(edge) {
            builder.list_inequalities(&self.pattern(cell as usize));
        }
        self.engine.circuit.outputs().enumerate().all(|(output, unit)| {
            let form = Form::Unit(unit as u32);
            let [a, b] = builders.each_ref().map(|builder| {
                let (sweep, slot) = (builder.outputs().0, builder.outputs().1 + output);
                sweep.block(slot).iter().map(move |lanes| lanes.0[slot % LANES])
            });
            let gaps = a
                .zip(b)
                .enumerate()
                .map(|(at, (a, b))| if at == 0 { a + b } else { (a - b).abs() });
            2.0 * gaps.sum::<f64>() * builders[0].context.denominator(form) < 1.0 || {
                let mut rows = builders
                    .iter_mut()
                    .map(|Builder { context, .. }| context.oracle.row(&context.pattern, form));
                rows.all_equal()
            }
        })
    }
}
