//! Upper bounds that follow the rank of each cell's affine map.
//!
//! A cell on which only a neurons of a ReLU layer are on has rank at most a from there onwards.
//! The histogram counts the cells of each rank. A layer of width w cuts a cell of rank d into at
//! most C(d, w) pieces, and the two bounds differ in how many of these must have few neurons on.

use creases_exact::Integer;
use rayon::prelude::*;

use super::binomial::binomials;
use super::{Architecture, Kinks, Withheld};

/// The most multiplications of machine words that a bound may take: about a minute on one core.
const MAX_WORK: f64 = 1.5e11;
/// The most machine words that a histogram and its table of binomials may hold.
const MAX_WORDS: f64 = 1e8;

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    /// At best the pieces take every pattern with at most d neurons off.
    Serra,
    /// On a line at most two pieces have the same number on, and that lifts to every rank.
    Xie,
}

impl Architecture {
    /// The bound of Serra, Tjandraatmadja and Ramalingam.
    pub fn serra_upper(&self) -> Result<Integer, Withheld> {
        self.histogram_bound(Rule::Serra)
    }

    /// The bound of Xie, Chen and Li, and of Hinz. It is never above Serra's.
    pub fn xie(&self) -> Result<Integer, Withheld> {
        self.histogram_bound(Rule::Xie)
    }

    fn histogram_bound(&self, rule: Rule) -> Result<Integer, Withheld> {
        self.require_relu_chain()?;
        self.require_affordable(rule)?;
        let mut histogram = vec![Integer::new(); self.first_rank()];
        histogram.push(1.into());
        for (index, stage) in self.stages.iter().enumerate() {
            if histogram.len() > stage.width {
                let widest = histogram.drain(stage.width..).sum();
                histogram.push(widest);
            }
            if stage.kinks == Kinks::Relu {
                let later = &self.stages[index + 1..];
                let is_last = later.iter().all(|stage| stage.kinks != Kinks::Relu);
                let alike_from = if is_last { 0 } else { later[0].width };
                histogram = cut(&histogram, stage.width, rule, alike_from);
            }
        }
        Ok(histogram.into_iter().sum())
    }

    fn first_rank(&self) -> usize {
        self.stages.first().map_or(0, |first| first.width.min(self.inputs))
    }

    /// Estimates the cost from the range of ranks and the size of the numbers in each layer.
    fn require_affordable(&self, rule: Rule) -> Result<(), Withheld> {
        let (mut low, mut high) = (self.first_rank(), self.first_rank());
        let (mut words, mut work) = (1.0, 0.0);
        for stage in &self.stages {
            let width = stage.width;
            (low, high) = (low.min(width), high.min(width));
            if stage.kinks != Kinks::Relu {
                continue;
            }
            let bits = width.min(high * (width.ilog2() as usize + 1));
            let layer_words = 1.0 + bits as f64 / 64.0;
            let extra = (low..=high).map(|rank| beyond_serra(rank, width).len());
            let products = high + if rule == Rule::Xie { 2 * extra.sum::<usize>() } else { 0 };
            low = low.min((width - high) / if rule == Rule::Xie { 2 } else { 1 });
            work += products as f64 * layer_words * words;
            words += layer_words;
            let held = (high - low + 1) as f64 * words + high as f64 * layer_words;
            if work > MAX_WORK || held > MAX_WORDS {
                return Err(Withheld::TooCostly);
            }
        }
        Ok(())
    }
}

/// The histogram after a ReLU layer, given one with no rank above `width`. Ranks from `alike_from`
/// on are all the same to later layers, so pieces are not moved between them.
fn cut(histogram: &[Integer], width: usize, rule: Rule, alike_from: usize) -> Vec<Integer> {
    let top = histogram.len() - 1;
    // Under both rules a cell of rank d has binom(w, j) pieces with j neurons off, for j < d, and
    // under Serra's for j = d too. `patterns[j]` counts those with fewer than j off.
    let binomials: Vec<Integer> = binomials(width).take(top + 1).collect();
    let mut patterns = vec![Integer::new()];
    for binomial in &binomials {
        patterns.push(binomial.clone() + &patterns[patterns.len() - 1]);
    }
    let full_sets = |rank: usize| rank + usize::from(rule == Rule::Serra);
    let empty = || vec![Integer::new(); top + 1];

    let occupied = histogram.par_iter().enumerate().filter(|(_, cells)| **cells != 0);
    let spread = |mut next: Vec<Integer>, (rank, cells): (usize, &Integer)| {
        let fallen_from = (width - rank + 1).min(full_sets(rank));
        let mut kept = patterns[rank + 1].clone() - &patterns[full_sets(rank)];
        kept += &patterns[fallen_from];
        if rule == Rule::Xie {
            let lower = beyond_serra(rank, width).take_while(|&on| on < alike_from);
            for (on, pieces) in lower.zip(pieces_beyond_serra(rank, width)) {
                next[on] += cells * &pieces;
                kept -= pieces;
            }
        }
        next[rank] += cells * &kept;
        next
    };
    let add = |a: Vec<Integer>, b: Vec<Integer>| a.into_iter().zip(b).map(|(a, b)| a + b).collect();
    let mut next = occupied.fold(empty, spread).reduce_with(add).unwrap_or_else(empty);

    // The full sets that lower the rank, summed over the ranks that have them. None of those is
    // below half the width.
    let mut from_rank = histogram.to_vec();
    for rank in (width / 2..top).rev() {
        let (lower, higher) = from_rank.split_at_mut(rank + 1);
        lower[rank] += &higher[0];
    }
    next.par_iter_mut().enumerate().for_each(|(on, cells)| {
        let least_rank = (on + 1).max(width - on + usize::from(rule == Rule::Xie));
        if let Some(sources) = from_rank.get(least_rank) {
            *cells += sources * &binomials[width - on];
        }
    });
    next
}

/// The numbers of neurons on, below `rank`, that Xie's rule gives to pieces with `rank` or more off.
fn beyond_serra(rank: usize, width: usize) -> std::ops::Range<usize> {
    (width - rank).div_ceil(2)..rank.min(width - rank + 1)
}

/// How many pieces have each of those numbers on.
///
/// Unrolling g(d, w)[a] = g(d - 1, w - 1)[a] + g(d, w - 1)[a - 1] down to the line gives
/// binom(n - 1, d - 1) + binom(n, d - 1), with n = 2a + 2d - w - 1.
fn pieces_beyond_serra(rank: usize, width: usize) -> impl Iterator<Item = Integer> {
    let column = (1usize..).scan(Integer::from(1), move |next, step| {
        let current = next.clone();
        *next *= rank - 1 + step;
        next.div_exact_mut(&Integer::from(step));
        Some(current)
    });
    let lead = (width - rank).is_multiple_of(2).then(Integer::new);
    itertools::Itertools::tuples(lead.into_iter().chain(column)).map(|(a, b)| a + b)
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::bounds::Widths;

    /// The pieces of a cell of rank `d`, by the number of neurons on, from the definitions.
    fn pieces(d: usize, w: usize, rule: Rule) -> Vec<Integer> {
        if rule == Rule::Serra || d == 0 || d >= w {
            let allowed = |(on, count)| if on + d >= w { count } else { Integer::new() };
            binomials(w).enumerate().map(allowed).collect()
        } else if d == 1 {
            let twice = |on| usize::from(2 * on >= w) + usize::from(2 * on + 1 >= w && on < w);
            (0..=w).map(|on| twice(on).into()).collect()
        } else {
            let split = pieces(d - 1, w - 1, rule).into_iter().chain([Integer::new()]);
            let on_side = [Integer::new()].into_iter().chain(pieces(d, w - 1, rule));
            split.zip(on_side).map(|(a, b)| a + b).collect()
        }
    }

    fn by_definition(rank: usize, hidden: &[usize], rule: Rule) -> Integer {
        let Some((&width, later)) = hidden.split_first() else { return 1.into() };
        let term = |(on, count): (usize, Integer)| count * by_definition(rank.min(on), later, rule);
        pieces(rank, width, rule).into_iter().enumerate().map(term).sum()
    }

    #[test]
    fn the_closed_forms_agree_with_the_definitions_and_the_bounds_are_in_order() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(5);
        for _ in 0..300 {
            let list = (0..rng.random_range(2..6)).map(|_| rng.random_range(1..10)).collect();
            let widths = Widths::new(list).unwrap();
            let network = Architecture::from(&widths);
            let (serra, xie) = (network.serra_upper().unwrap(), network.xie().unwrap());
            assert_eq!(serra, by_definition(widths.inputs(), widths.hidden(), Rule::Serra));
            assert_eq!(xie, by_definition(widths.inputs(), widths.hidden(), Rule::Xie));
            let montufar = network.montufar_upper().unwrap();
            let lowest = network.folding(crate::bounds::Folds::Best).unwrap().cells();
            assert!(
                [lowest, xie, serra, montufar.clone(), network.raghu()].is_sorted(),
                "{widths}"
            );
            assert!(montufar <= network.product().unwrap());
        }
    }

    #[test]
    fn a_bound_past_the_limit_is_withheld() {
        let network = Architecture::from(&"150528,800000,200000,1000".parse().unwrap());
        assert_eq!(network.xie(), Err(Withheld::TooCostly));
    }
}
