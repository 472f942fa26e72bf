//! A shape, cut by its split trees into simplices on which the network is affine.

use std::ops::Range;

use creases_certificate::Shape;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::arithmetic::{Exact, Interval, dot, read};
use crate::cuts::{Chart, Kink, Path, Piece, Replay};
use crate::injective::Simplex;
use crate::{Rejection, Stop};

/// The most simplices that one thread replays in a row.
const BLOCK: usize = 256;

/// How many blocks are replayed between two weldings.
const ROUND: usize = 256;

/// The fragments of a shape. Their vertices are those of the shape, and then the cut points.
pub(crate) struct Fragments<'a> {
    shape: &'a Shape,
    replay: &'a Replay<'a>,
    latent: usize,
    pub simplices: Vec<Simplex>,
    /// For each fragment, the simplex of the shape that it lies in.
    pub origins: Vec<u32>,
    /// The network's outputs at each vertex.
    pub images: Vec<Interval>,
    /// Where to find each cut point that is a corner of a fragment.
    sites: Vec<Site>,
}

/// A simplex of the shape, a leaf of its tree, and the place of a corner in that leaf's list.
#[derive(Clone, Copy, Default)]
struct Site {
    simplex: usize,
    leaf: usize,
    corner: usize,
}

/// The fragments of some simplices. Their vertices are those of the shape, and then the `cuts`.
#[derive(Default)]
struct Block {
    /// Each cut's kink, and the ends of the edge that it lies on.
    cuts: Vec<(Kink, [u32; 2])>,
    /// The corners of the fragments, once for each simplex.
    corners: Vec<(u32, Site)>,
    /// The network's outputs at each of `corners`.
    images: Vec<Interval>,
    simplices: Vec<Simplex>,
    origins: Vec<u32>,
}

fn corners(shape: &Shape, simplex: usize) -> &[u32] {
    shape.simplex(simplex).expect("the shape has the simplex")
}

fn chart(shape: &Shape, simplex: usize) -> Chart<'_> {
    Chart::Simplex(corners(shape, simplex).iter().map(|&corner| shape.vertex(corner)).collect())
}

impl<'a> Fragments<'a> {
    /// Replays every tree. A kink has one zero on an edge that it crosses, so cuts of one edge by
    /// one kink are the same vertex, whichever piece they were made in.
    pub fn new(
        shape: &'a Shape,
        replay: &'a Replay<'a>,
        latent: usize,
        stop: Stop,
    ) -> Result<Self, Rejection> {
        let images = vec![Interval::default(); shape.vertex_count() * latent];
        let (simplices, origins, sites) = Default::default();
        let mut all = Self { shape, replay, latent, simplices, origins, images, sites };
        let (count, mut names) = (shape.simplex_count(), FxHashMap::default());
        let length = count.div_ceil(ROUND).clamp(1, BLOCK);
        let starts: Vec<usize> = (0..count).step_by(length).collect();
        for round in starts.chunks(ROUND) {
            let blocks =
                round.par_iter().map(|&start| all.block(start..count.min(start + length), stop));
            for block in blocks.collect::<Vec<_>>() {
                all.weld(block?, &mut names);
            }
        }
        Ok(all)
    }

    fn block(&self, simplices: Range<usize>, stop: Stop) -> Result<Block, Rejection> {
        let mut path = Path::new(self.replay, chart(self.shape, simplices.start));
        let (mut block, mut waiting, mut is_seen) = (Block::default(), Vec::new(), Vec::new());
        let mut outputs = Vec::new();
        for simplex in simplices {
            // Labels run over the simplex's corners, and then over its cuts.
            let corners = corners(self.shape, simplex);
            let (first_cut, first_name) =
                (block.cuts.len(), self.shape.vertex_count() + block.cuts.len());
            let name = |label: u32| match (label as usize).checked_sub(corners.len()) {
                Some(cut) => (first_name + cut) as u32,
                None => corners[label as usize],
            };
            path.move_to(chart(self.shape, simplex));
            waiting.push(path.root(simplex));
            is_seen.clear();
            while let Some(piece) = waiting.pop() {
                stop.poll()?;
                let label = |kink, ends: [u32; 2]| {
                    block.cuts.push((kink, ends.map(name)));
                    (corners.len() + block.cuts.len() - first_cut - 1) as u32
                };
                let Some(leaf) = path.step(piece, &mut waiting, label)? else { continue };
                outputs.clear();
                outputs.extend((0..self.latent).map(|output| path.output(output)));
                is_seen.resize(corners.len() + block.cuts.len() - first_cut, false);
                for (corner, &vertex) in leaf.polytope.iter().enumerate() {
                    let label = path.label(vertex);
                    if !std::mem::replace(&mut is_seen[label as usize], true) {
                        block
                            .corners
                            .push((name(label), Site { simplex, leaf: leaf.node, corner }));
                        block
                            .images
                            .extend(outputs.iter().map(|it| dot(it, path.estimate(vertex))));
                    }
                }
                triangulate(&path, &leaf, |vertex| name(path.label(vertex)), &mut block.simplices);
            }
            block.origins.resize(block.simplices.len(), simplex as u32);
        }
        Ok(block)
    }

    fn weld(&mut self, block: Block, names: &mut FxHashMap<(Kink, u32, u32), u32>) {
        let (originals, latent) = (self.shape.vertex_count(), self.latent);
        let renamed = |cuts: &[u32], vertex: u32| {
            (vertex as usize).checked_sub(originals).map_or(vertex, |cut| cuts[cut])
        };
        let mut cuts = Vec::new();
        for (kink, ends) in block.cuts {
            let ([a, b], next) = (ends.map(|end| renamed(&cuts, end)), originals + names.len());
            cuts.push(*names.entry((kink, a.min(b), a.max(b))).or_insert(next as u32));
        }
        self.sites.resize(names.len(), Site::default());
        self.images.resize((originals + names.len()) * latent, Interval::default());
        for ((vertex, site), image) in block.corners.into_iter().zip(block.images.chunks(latent)) {
            let vertex = renamed(&cuts, vertex) as usize;
            self.images[vertex * latent..][..latent].copy_from_slice(image);
            vertex.checked_sub(originals).inspect(|&cut| self.sites[cut] = site);
        }
        for mut simplex in block.simplices {
            simplex.iter_mut().for_each(|vertex| *vertex = renamed(&cuts, *vertex));
            self.simplices.push(simplex);
        }
        self.origins.extend(block.origins);
    }

    /// Where a vertex is, exactly. A cut point is found by replaying the way to its leaf.
    pub fn position(&self, vertex: usize) -> Vec<Exact> {
        let Some(cut) = vertex.checked_sub(self.shape.vertex_count()) else {
            return read(self.shape.vertex(vertex as u32));
        };
        let Site { simplex, leaf, corner } = self.sites[cut];
        let chart = chart(self.shape, simplex);
        let mut path = Path::new(self.replay, chart.clone());
        let mut waiting = vec![path.root(simplex)];
        loop {
            let piece = waiting.drain(..).find(|it| self.replay.nodes(it).contains(&leaf));
            let found = path.step(piece.expect("a part holds the leaf"), &mut waiting, |_, _| 0);
            if let Some(leaf) = found.expect("the tree was replayed before") {
                let point = path.exact(leaf.polytope[corner]);
                return (0..self.shape.dimension).map(|it| dot(&chart.input(it), point)).collect();
            }
        }
    }
}

/// Joins the first corner of a polygon to each edge that does not end there.
fn triangulate(path: &Path, leaf: &Piece, name: impl Fn(u32) -> u32, simplices: &mut Vec<Simplex>) {
    let corners = &leaf.polytope[..];
    if corners.len() <= 3 {
        return simplices.push(corners.iter().copied().map(name).collect());
    }
    let pairs = (1..corners.len()).flat_map(|b| (1..b).map(move |a| (corners[a], corners[b])));
    let edges = pairs.filter(|&(a, b)| path.share_a_wall(a, b));
    simplices.extend(edges.map(|(a, b)| Simplex::from_buf([corners[0], a, b].map(&name))));
}
