//! The syntax of split trees.

use std::ops::Range;

use creases_certificate::{Activation, Layer, Network};

use super::SplitError;

/// Whole trees whose nodes name kinks of the network.
pub(super) struct Forest<'a> {
    pub nodes: &'a [Vec<u32>],
    /// For each node, the first node after its subtree.
    pub ends: Vec<usize>,
    /// The first node of each tree.
    pub roots: Vec<usize>,
    /// For each layer, the rows of each of its maxima.
    pub groups: Vec<Vec<Range<u32>>>,
}

fn groups(layer: &Layer) -> Vec<Range<u32>> {
    let Activation::Max(sizes) = &layer.activation else { return Vec::new() };
    let next = |end: &mut u32, &size: &usize| {
        *end += size as u32;
        Some(*end - size as u32..*end)
    };
    sizes.iter().scan(0, next).collect()
}

impl<'a> Forest<'a> {
    pub fn new(network: &Network, nodes: &'a [Vec<u32>], trees: usize) -> Result<Self, SplitError> {
        let malformed = || SplitError::Trees { expected: trees };
        let (mut ends, mut roots) = (vec![0; nodes.len()], Vec::new());
        let groups: Vec<_> = network.layers.iter().map(groups).collect();
        for (node, split) in nodes.iter().enumerate().rev() {
            let children =
                children(network, &groups, split).ok_or(SplitError::NoSuchKink { node })?;
            let last_child = roots.len().checked_sub(children).ok_or_else(malformed)?;
            ends[node] = roots.get(last_child).map_or(node + 1, |&child| ends[child]);
            roots.truncate(last_child);
            roots.push(node);
        }
        roots.reverse();
        if roots.len() == trees {
            Ok(Self { nodes, ends, roots, groups })
        } else {
            Err(malformed())
        }
    }
}

/// How many subtrees follow a node, if it is valid.
fn children(network: &Network, groups: &[Vec<Range<u32>>], node: &[u32]) -> Option<usize> {
    let Some((&layer, rest)) = node.split_first() else { return Some(0) };
    let (layer, groups) = network.layers.get(layer as usize).zip(groups.get(layer as usize))?;
    match (&layer.activation, rest) {
        (Activation::Relu | Activation::Leaky(_), &[row])
        | (Activation::Clip(_), &[row, 0 | 1]) => layer.rows.get(row as usize).map(|_| 2),
        (Activation::Max(_), [first, _, ..]) => {
            let group = groups.get(groups.partition_point(|group| group.end <= *first))?;
            (rest.len() <= group.len() && rest.iter().all(|row| group.contains(row)))
                .then_some(rest.len())
        }
        _ => None,
    }
}
