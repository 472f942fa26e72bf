//! The shape of a network, apart from its weights.

use crate::{Activation, Layer, Network};

/// A layer with an activation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KinkedLayer {
    /// Its index in [`Network::layers`].
    pub index: usize,
    /// How many kinks it has; see [`Layer::kinks`].
    pub kinks: usize,
    /// How many values it gives.
    pub width: usize,
}

/// What bounds on the number of cells depend on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Architecture {
    /// The input dimension.
    pub inputs: usize,
    /// The layers with an activation, a final one included. Affine layers have no kinks and are
    /// counted with the layer that reads them.
    pub kinked: Vec<KinkedLayer>,
    /// The output dimension.
    pub outputs: usize,
    /// Whether a kinked layer or the output reads a value from before the previous kinked layer,
    /// directly or through affine layers.
    pub has_skips: bool,
    /// Whether a layer takes maxima.
    pub has_maxima: bool,
}

impl Layer {
    /// How many hyperplanes the activation bends along: one for a row of a ReLU, two for a
    /// clipped row, and one for each pair of rows in a maximum.
    pub fn kinks(&self) -> usize {
        match &self.activation {
            Activation::Identity => 0,
            Activation::Relu | Activation::Leaky(_) => self.map.rows(),
            Activation::Clip { .. } => 2 * self.map.rows(),
            Activation::Max(groups) => groups.iter().map(|size| size * (size - 1) / 2).sum(),
        }
    }
}

impl Network {
    /// The widths, the kinks and the wiring.
    pub fn architecture(&self) -> Architecture {
        // For each value, the earliest kinked layer of which it is an affine function, counting
        // the input as 0. A constant depends on none.
        let mut origins = vec![0; self.inputs()];
        let (mut kinked, mut has_skips) = (Vec::new(), false);
        for (index, layer) in self.layers().iter().enumerate() {
            // Among values of one origin, the first term of a row speaks for all.
            let is_uniform = origins[layer.map.column_span()].is_sorted_by(|a, b| a == b);
            let terms = |row| layer.map.row(row).take(if is_uniform { 1 } else { usize::MAX });
            let origin = |row| terms(row).map(|(column, _)| origins[column]).min();
            let rows: Vec<usize> =
                (0..layer.map.rows()).map(|row| origin(row).unwrap_or(usize::MAX)).collect();
            let is_affine = layer.activation == Activation::Identity;
            if !is_affine || index + 1 == self.layers().len() {
                has_skips |= rows.iter().any(|&origin| origin < kinked.len());
            }
            if is_affine {
                origins.extend(rows);
            } else {
                kinked.push(KinkedLayer { index, kinks: layer.kinks(), width: layer.outputs() });
                origins.resize(origins.len() + layer.outputs(), kinked.len());
            }
        }
        let has_maxima = self.layers().iter().any(|it| matches!(it.activation, Activation::Max(_)));
        Architecture {
            inputs: self.inputs(),
            kinked,
            outputs: self.outputs(),
            has_skips,
            has_maxima,
        }
    }

    /// The index in [`Self::layers`] at which each layer, as people count them, ends.
    ///
    /// An elementwise step, such as a normalisation, is stored as a layer of its own where folding
    /// it would be costly. Here it counts with its neighbour.
    pub fn stages(&self) -> Vec<usize> {
        let layers = self.layers();
        let is_elementwise = |index: usize| {
            let (map, before) = (&layers[index].map, self.values_before(index));
            map.rows() == before.len()
                && before.enumerate().all(|(row, value)| map.row(row).all(|(it, _)| it == value))
        };
        let is_affine = |index: usize| layers[index].activation == Activation::Identity;
        let ends_a_stage = |&index: &usize| {
            let joins_previous = || is_elementwise(index) && (index == 0 || !is_affine(index - 1));
            index + 1 == layers.len()
                || !is_affine(index)
                || !(is_elementwise(index + 1) || joins_previous())
        };
        (0..layers.len()).filter(ends_a_stage).collect()
    }
}
