//! From a bag of named arrays to a chain of dense layers.

use std::borrow::Cow;
use std::collections::BTreeMap;

use creases_exact::Number;
use creases_network::{Affine, Layer, Model, Network};
use itertools::Itertools;

use super::element::{Element, check_finite};
use super::layer_order::{Token, differ_only_in_numbers, natural_key, tokens};
use super::{ModelOptions, ReadError};

/// A named tensor in row-major order, with as many bytes as its shape calls for.
pub(super) struct Array<'a> {
    pub name: String,
    pub shape: Vec<usize>,
    pub element: Element,
    pub bytes: Cow<'a, [u8]>,
}

const WEIGHT_WORDS: [&str; 6] = ["weight", "weights", "kernel", "w", "coef", "coefs"];
const BIAS_WORDS: [&str; 5] = ["bias", "biases", "b", "intercept", "intercepts"];

impl Array<'_> {
    /// The entries, `count` at a time, once they are all known to be finite.
    fn runs(&self, count: usize) -> Result<impl Iterator<Item = Vec<f64>>, ReadError> {
        let runs =
            self.bytes.chunks(count * self.element.size()).map(|run| self.element.decode(run));
        check_finite(runs.clone().flatten())
            .map_err(|cause| ReadError::tensor(&self.name, cause))?;
        Ok(runs)
    }

    /// The name without its last word from `words`, if it has one: `fc1.bias` gives `fc1`.
    fn layer_name(&self, words: &[&str]) -> Option<Vec<Token>> {
        let mut tokens = tokens(&self.name);
        let listed = |token: &Token| matches!(token, Token::Word(word) if words.contains(&&**word));
        tokens.remove(tokens.iter().rposition(listed)?);
        Some(tokens)
    }

    fn is_bias(&self) -> bool {
        let is_thin_matrix = self.shape.len() == 2 && self.shape.contains(&1);
        let named = |words| self.layer_name(words).is_some();
        self.shape.len() == 1 || (is_thin_matrix && named(&BIAS_WORDS) && !named(&WEIGHT_WORDS))
    }

    fn describe(&self) -> String {
        format!("{:?} has shape {:?}", self.name, self.shape)
    }
}

/// How the matrices are laid out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// Outputs by inputs, as in PyTorch.
    RowPerNeuron,
    /// Inputs by outputs, as in Keras, Flax and scikit-learn.
    ColumnPerNeuron,
}

struct Stage<'a> {
    weight: &'a Array<'a>,
    bias: Option<&'a Array<'a>>,
}

impl Stage<'_> {
    /// The inputs and outputs.
    fn sizes(&self, layout: Layout) -> (usize, usize) {
        let (rows, columns) = (self.weight.shape[0], self.weight.shape[1]);
        if layout == Layout::RowPerNeuron { (columns, rows) } else { (rows, columns) }
    }

    fn map(&self, layout: Layout, first_value: usize) -> Result<Affine, ReadError> {
        let (inputs, outputs) = self.sizes(layout);
        // A block holds the weights of this many neurons, interleaved.
        let neurons = if layout == Layout::RowPerNeuron { 1 } else { outputs };
        let blocks = self.weight.runs(neurons * inputs)?;
        let biases = self.bias.map(|bias| bias.runs(outputs)).transpose()?;
        let mut biases = biases.into_iter().flatten().flatten();
        let exact = |entry| Number::from_f64(entry).expect("the entries were checked");
        let mut map = Affine::with_capacity(outputs, inputs * outputs);
        for block in blocks {
            for neuron in 0..neurons {
                let weights = block[neuron..].iter().step_by(neurons).map(|&entry| exact(entry));
                map.push_row((first_value..).zip(weights), exact(biases.next().unwrap_or(0.0)));
            }
        }
        Ok(map)
    }
}

/// The chain of dense layers that the arrays form, in the natural order of their names.
pub(super) fn chain(mut arrays: Vec<Array>, options: &ModelOptions) -> Result<Model, ReadError> {
    arrays.sort_by_cached_key(|array| natural_key(&array.name));
    let stages = pair(&arrays).map_err(ReadError::NotAChain)?;
    let mut notes = Vec::new();
    let layout = layout(&stages, &mut notes).map_err(ReadError::NotAChain)?;
    let names = stages.iter().map(|stage| stage.weight.name.as_str());
    if !differ_only_in_numbers(names.clone()) {
        notes.push(format!("the layers were taken in the order {}", names.format(", ")));
    }
    if options.activation.is_none() && stages.len() > 1 {
        notes.push("the file names no activation, so ReLU was assumed (see --activation)".into());
    }
    let activation = options.activation.clone().unwrap_or_default();
    let (mut first_value, mut layers) = (0, Vec::new());
    for (index, stage) in stages.iter().enumerate() {
        let map = stage.map(layout, first_value)?;
        first_value += stage.sizes(layout).0;
        layers.push(Layer { activation: activation.after(index, stages.len(), map.rows()), map });
    }
    Ok(Model { notes, ..Network::new(stages[0].sizes(layout).0, layers)?.into() })
}

/// Gives each matrix the bias of the same name or, if unnamed, the one that directly follows it.
fn pair<'a>(arrays: &'a [Array]) -> Result<Vec<Stage<'a>>, String> {
    let (mut stages, mut named_biases) = (Vec::<Stage>::new(), BTreeMap::new());
    for array in arrays {
        let stray = || format!("{}, and is no layer's matrix or bias", array.describe());
        if array.shape.contains(&0) || !(1..=2).contains(&array.shape.len()) {
            return Err(stray());
        } else if !array.is_bias() {
            stages.push(Stage { weight: array, bias: None });
        } else if let Some(layer) = array.layer_name(&BIAS_WORDS) {
            named_biases.insert(layer, array).map_or(Ok(()), |_| Err(stray()))?;
        } else {
            let stage = stages.last_mut().filter(|stage| {
                let names = [&*stage.weight.name, &*array.name];
                stage.bias.is_none()
                    && array.layer_name(&WEIGHT_WORDS).is_none()
                    && differ_only_in_numbers(names.into_iter())
            });
            stage.ok_or_else(stray)?.bias = Some(array);
        }
    }
    for stage in stages.iter_mut().filter(|stage| stage.bias.is_none()) {
        let layer = stage.weight.layer_name(&WEIGHT_WORDS);
        stage.bias = layer.and_then(|layer| named_biases.remove(&layer));
    }
    match named_biases.values().next() {
        Some(bias) => Err(format!("{}, and belongs to no matrix", bias.describe())),
        None if stages.is_empty() => Err("there is no matrix".into()),
        None => Ok(stages),
    }
}

/// The layout that the names declare, or else the one in which the shapes fit.
fn layout(stages: &[Stage], notes: &mut Vec<String>) -> Result<Layout, String> {
    use Layout::{ColumnPerNeuron, RowPerNeuron};
    let first = stages[0].weight;
    if first.name.ends_with(".weight") || first.name == "weight" {
        return check_shapes(stages, RowPerNeuron);
    } else if first.layer_name(&["kernel", "coefs"]).is_some() {
        return check_shapes(stages, ColumnPerNeuron);
    }
    let (layout, note) =
        match (check_shapes(stages, RowPerNeuron), check_shapes(stages, ColumnPerNeuron)) {
            (Ok(layout), Ok(_)) => {
                (layout, "the shapes fit both ways; each matrix was read as outputs by inputs")
            }
            (Err(_), Ok(layout)) => (layout, "each matrix was read as inputs by outputs"),
            (by_rows, Err(_)) => return by_rows,
        };
    notes.push(note.into());
    Ok(layout)
}

fn check_shapes(stages: &[Stage], layout: Layout) -> Result<Layout, String> {
    let clash = |a: &Array, b: &Array| Err(format!("{} but {}", a.describe(), b.describe()));
    for (index, stage) in stages.iter().enumerate() {
        let (inputs, outputs) = stage.sizes(layout);
        if let Some(before) = stages[..index].last().filter(|it| it.sizes(layout).1 != inputs) {
            return clash(before.weight, stage.weight);
        }
        if let Some(bias) = stage.bias.filter(|it| it.shape.iter().product::<usize>() != outputs) {
            return clash(stage.weight, bias);
        }
    }
    Ok(layout)
}
