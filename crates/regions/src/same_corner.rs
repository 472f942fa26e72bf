//! Recognising one point as a corner of two cells, with no arithmetic.

use smallvec::SmallVec;

use crate::Pattern;
use crate::cell::CornerForms;
use crate::circuit::Circuit;
use crate::rows::Form;

/// A cell's pattern, and the forms that meet at one of its corners.
type Corner<'a> = (&'a Pattern, &'a [Form]);

/// Whether two corners are certainly one point.
///
/// At the first, the units that its forms name, and their twins, are zero or tied for their maximum.
/// A pattern that differs only in those gives every unit the same value there. So forms that name
/// only those units are zero there under either pattern.
pub fn is_same_corner(
    circuit: &Circuit,
    (pattern, forms): Corner,
    (other_pattern, other_forms): Corner,
) -> bool {
    let is_named = |unit: u32| {
        forms.iter().any(|form| match *form {
            Form::Frame(_) => false,
            Form::Unit(own) => own == unit,
            Form::Lead { winner, rival } => winner == unit || rival == unit,
        })
    };
    let vanishes = |form: &Form| match *form {
        Form::Lead { winner, rival } => is_named(winner) && is_named(rival),
        _ => forms.contains(form),
    };
    other_forms.iter().all(vanishes)
        && pattern
            .differences(other_pattern)
            .all(|unit| is_named(circuit.twins[unit].map_or(unit as u32, |twin| twin.leader)))
}

/// Corners with equal names are one point, for the same reason.
#[derive(PartialEq, Eq, Hash)]
pub struct CornerName {
    forms: CornerForms,
    /// The words of the pattern for the units that the forms read, less those that are zero here.
    words: SmallVec<[u64; 8]>,
}

impl CornerName {
    pub fn new(circuit: &Circuit, pattern: &Pattern, forms: &[Form]) -> Self {
        let mut forms = CornerForms::from_slice(forms);
        forms.sort_unstable();
        let last = forms.iter().filter_map(Form::unit).max();
        let read = last.map_or(0, |unit| circuit.stage_of(unit).units.start);
        let mut words: SmallVec<_> = SmallVec::from_slice(&pattern.0[..read.div_ceil(64)]);
        if let Some(word) = words.get_mut(read / 64) {
            *word &= (1 << (read % 64)) - 1;
        }
        for form in &forms {
            if let Form::Unit(unit) = *form
                && let Some(word) = words.get_mut(unit as usize / 64)
            {
                *word &= !(1 << (unit % 64));
            }
        }
        Self { forms, words }
    }
}
