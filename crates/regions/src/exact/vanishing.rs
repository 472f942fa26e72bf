//! Zeros that follow from the network's structure, with no arithmetic.

use smallvec::{SmallVec, smallvec};

use crate::Pattern;
use crate::circuit::Circuit;
use crate::context::Context;
use crate::rows::Form;

/// Whether `form` is certainly zero wherever the forms in `zeros` are, under `pattern`: it has no
/// bias, and reads only units that are off or vanish there too.
pub fn vanishes(circuit: &Circuit, pattern: &Pattern, form: Form, zeros: &[Form]) -> bool {
    let mut pending: SmallVec<[usize; 16]> = match form {
        Form::Frame(_) => return false,
        Form::Unit(unit) => smallvec![unit as usize],
        Form::Lead { winner, rival } => smallvec![winner as usize, rival as usize],
    };
    let mut seen = Pattern::new(circuit.units());
    while let Some(unit) = pending.pop() {
        if zeros.contains(&Form::Unit(circuit.twins[unit].map_or(unit as u32, |twin| twin.leader)))
        {
            continue;
        }
        let stage = circuit.stage_of(unit);
        let row = unit - stage.units.start;
        if !stage.map.bias()[row].is_zero() {
            return false;
        }
        for (source, _) in stage.map.row(row) {
            if source < circuit.inputs {
                return false;
            } else if !seen.is_on(source) && !circuit.is_silent(pattern, source) {
                seen.set(source, true);
                pending.push(source);
            }
        }
    }
    true
}

/// Whether the rows of `forms` are certainly linearly dependent on the current piece: they are
/// combinations of fewer rows, those that they read at some depth of the network.
pub fn are_dependent(context: &Context, forms: impl ExactSizeIterator<Item = Form>) -> bool {
    let (circuit, pattern) = (&context.engine.circuit, &context.pattern);
    let (count, mut span) = (forms.len(), Pattern::new(circuit.units()));
    let leader = |unit: usize| circuit.twins[unit].map_or(unit, |twin| twin.leader as usize);
    // The rows that are not those of units: the frame's, then the constant.
    let (mut others, mut has_constant) = (0, false);
    for form in forms {
        match form {
            Form::Frame(_) if context.is_unbounded() => has_constant = true,
            Form::Frame(_) => others += 1,
            Form::Unit(unit) => span.set(leader(unit as usize), true),
            Form::Lead { winner, rival } => {
                [winner, rival].into_iter().for_each(|unit| span.set(unit as usize, true));
            }
        }
    }
    let is_smaller = |span: &Pattern, has_constant| {
        span.units_on().count() + others + usize::from(has_constant) < count
    };
    for stage in circuit.stages.iter().rev() {
        if is_smaller(&span, has_constant) {
            return true;
        }
        let (members, mut read) = (span.clone(), Pattern::new(circuit.units()));
        for unit in members.units_on().filter(|unit| stage.units.contains(unit)) {
            let row = unit - stage.units.start;
            span.set(unit, false);
            has_constant |= !stage.map.bias()[row].is_zero();
            stage.map.row(row).for_each(|(source, _)| read.set(source, true));
        }
        let live = read.units_on().filter(|&source| !circuit.is_silent(pattern, source));
        live.for_each(|source| span.set(leader(source), true));
    }
    is_smaller(&span, has_constant)
}
