//! A number that tells most affine maps apart.

use crate::Cell;
use crate::lanes::LANES;

/// A fixed linear function of a cell's affine map, with a bound on its error.
#[derive(Clone, Copy, Debug)]
pub struct Fingerprint {
    value: f64,
    radius: f64,
}

/// Numbers in `[1/2, 1)` with no small relation among them.
#[inline(always)]
pub fn scattered(index: usize) -> f64 {
    let mixed = (index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    f64::from_bits(0x3FE << 52 | (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 12)
}

impl Fingerprint {
    #[inline(always)]
    pub fn of(cell: &Cell) -> Self {
        let (sweep, first_output) = (cell.sweep, cell.first_output);
        let outputs = cell.engine().circuit.outputs().len();
        let (mut value, mut radius, mut index) = (0.0, 0.0, 0);
        for slot in first_output..first_output + outputs {
            let block = sweep.block(slot);
            let terms = block[1..]
                .iter()
                .zip(index..)
                .map(|(lanes, index)| lanes.0[slot % LANES] * scattered(index));
            value += terms.sum::<f64>();
            radius += block[0].0[slot % LANES];
            index += block.len();
        }
        // Each radius has room for its own dot product, and so for at least eight more roundings.
        Self { value, radius: radius * (2 + outputs / 8) as f64 }
    }

    /// Whether the two maps are certainly different.
    #[inline(always)]
    pub fn differs_from(self, other: Self) -> bool {
        (self.value - other.value).abs() > self.radius + other.radius
    }
}
