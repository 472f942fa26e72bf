//! The circuit with its denominators cleared, so that exact rows need no greatest common divisors.

use std::collections::BinaryHeap;
use std::sync::OnceLock;

use creases_exact::{Integer, Number};

use crate::Pattern;
use crate::circuit::{Circuit, Gate, Stage};

/// The terms and the bias of one row.
pub type IntegerRow = (Vec<(usize, Integer)>, Integer);

struct IntegerStage {
    /// What the stage's rows are multiplied by.
    row_denominator: Integer,
    /// A common denominator of the leaks: the slope of a unit that is on.
    slope: Integer,
    /// For the inputs and each earlier stage: `row_denominator` over what its values are multiplied by.
    factors: Vec<Integer>,
    /// Converted when first used.
    rows: Vec<OnceLock<IntegerRow>>,
}

/// The adjoints of the units that one row reads, which in a convolutional network are few.
struct Adjoints {
    /// For each unit: its place in `sums` counted from 1, or one of the two marks.
    places: Vec<u32>,
    sums: Vec<Integer>,
    /// The units whose sums are yet to be taken.
    pending: BinaryHeap<usize>,
}

const UNREAD: u32 = 0;
const SILENT: u32 = u32::MAX;

impl Adjoints {
    /// The last unit that is pending, and its sum.
    fn pop(&mut self) -> Option<(usize, Integer)> {
        let unit = self.pending.pop()?;
        Some((unit, std::mem::take(&mut self.sums[self.places[unit] as usize - 1])))
    }
}

/// Integer weights for every stage of a circuit.
pub struct IntegerStages(Vec<IntegerStage>);

impl IntegerStages {
    pub fn new(circuit: &Circuit) -> Self {
        let mut value_denominators = vec![Integer::from(1)];
        let convert = |stage: &Stage| {
            let weights =
                (0..stage.map.rows()).flat_map(|row| stage.map.row(row).map(|(_, weight)| weight));
            let span = stage.map.column_span();
            let read = source_index(circuit, span.start)
                ..=source_index(circuit, span.end.saturating_sub(1));
            let sources = value_denominators[read.clone()]
                .iter()
                .fold(Integer::from(1), |common, next| common.lcm(next));
            let row_denominator = sources * common_denominator(weights.chain(stage.map.bias()));
            let factor = |source| match read.contains(&source) {
                true => row_denominator.div_exact_ref(&value_denominators[source]).into(),
                false => Integer::new(),
            };
            let factors = (0..=*read.end()).map(factor).collect();
            let slope = match stage.gate {
                Gate::Kink(Some(leaks)) => common_denominator(leaks.iter()),
                _ => Integer::from(1),
            };
            value_denominators.push((&row_denominator * &slope).into());
            IntegerStage {
                row_denominator,
                slope,
                factors,
                rows: vec![OnceLock::new(); stage.map.rows()],
            }
        };
        Self(circuit.stages.iter().map(convert).collect())
    }

    /// What [`Self::row`] multiplies the row of `unit` by.
    pub fn denominator(&self, circuit: &Circuit, unit: usize) -> &Integer {
        &self.0[circuit.stage_index(unit)].row_denominator
    }

    /// The row of `unit` under `pattern`, over the inputs.
    pub fn row(&self, circuit: &Circuit, pattern: &Pattern, unit: usize) -> IntegerRow {
        self.settled_row(circuit, pattern, unit, &|_| false).expect("no unit is open")
    }

    /// The same by back-propagation, unless that reaches a unit that `is_open`.
    pub fn settled_row(
        &self,
        circuit: &Circuit,
        pattern: &Pattern,
        unit: usize,
        is_open: &dyn Fn(usize) -> bool,
    ) -> Option<IntegerRow> {
        let last = circuit.stage_index(unit);
        let mut adjoints = Adjoints {
            places: vec![UNREAD; circuit.stages[last].units.start],
            sums: Vec::new(),
            pending: BinaryHeap::new(),
        };
        let mut constant = Integer::new();
        let mut spread = |adjoints: &mut Adjoints, index: usize, unit: usize, adjoint: &Integer| {
            let (terms, bias) = self.integer_row(circuit, index, unit);
            constant += bias * adjoint;
            for (source, weight) in terms {
                match adjoints.places[*source] {
                    UNREAD if is_open(*source) => return None,
                    UNREAD if circuit.is_silent(pattern, *source) => {
                        adjoints.places[*source] = SILENT
                    }
                    UNREAD => {
                        adjoints.pending.push(*source);
                        adjoints.sums.push((weight * adjoint).into());
                        adjoints.places[*source] = adjoints.sums.len() as u32;
                    }
                    SILENT => {}
                    place => adjoints.sums[place as usize - 1] += weight * adjoint,
                }
            }
            Some(())
        };
        spread(&mut adjoints, last, unit, &Integer::from(1))?;
        let mut terms = Vec::new();
        while let Some((unit, mut adjoint)) = adjoints.pop() {
            if unit < circuit.inputs {
                terms.push((unit, adjoint));
                continue;
            }
            let index = circuit.stage_index(unit);
            let slope = &self.0[index].slope;
            match circuit.stages[index].leak(unit).filter(|_| !pattern.is_on(unit)) {
                Some(leak) => adjoint *= times(leak, slope),
                None => adjoint *= slope,
            }
            spread(&mut adjoints, index, unit, &adjoint)?;
        }
        Some((terms, constant))
    }

    fn integer_row(&self, circuit: &Circuit, index: usize, unit: usize) -> &IntegerRow {
        let (stage, integers) = (&circuit.stages[index], &self.0[index]);
        let row = unit - stage.units.start;
        integers.rows[row].get_or_init(|| {
            let term = |(source, weight)| {
                (source, times(weight, &integers.factors[source_index(circuit, source)]))
            };
            (
                stage.map.row(row).map(term).collect(),
                times(&stage.map.bias()[row], &integers.row_denominator),
            )
        })
    }
}

/// 0 for an input; otherwise one more than the index of the unit's stage.
fn source_index(circuit: &Circuit, unit: usize) -> usize {
    if unit < circuit.inputs { 0 } else { circuit.stage_index(unit) + 1 }
}

/// A nonzero float as an odd integer times a power of two.
fn split_float(value: f64) -> (i64, i32) {
    let (exponent, fraction) =
        ((value.to_bits() >> 52 & 0x7ff) as i32, (value.to_bits() & ((1 << 52) - 1)) as i64);
    let mantissa = if exponent == 0 { fraction } else { fraction | 1 << 52 };
    let zeros = mantissa.trailing_zeros();
    (
        if value < 0.0 { -(mantissa >> zeros) } else { mantissa >> zeros },
        exponent.max(1) - 1075 + zeros as i32,
    )
}

/// The least positive integer that makes every one of `numbers` an integer.
pub fn common_denominator<'a>(numbers: impl Iterator<Item = &'a Number>) -> Integer {
    let (mut twos, mut others) = (0, Integer::from(1));
    for number in numbers.filter(|number| !number.is_zero()) {
        match number.as_f64() {
            Some(value) => twos = twos.max(-split_float(value).1),
            None => others.lcm_mut(number.to_rational().denom()),
        }
    }
    others.lcm(&(Integer::from(1) << twos))
}

/// `number` times a multiple of its denominator.
pub fn times(number: &Number, multiple: &Integer) -> Integer {
    match number.as_f64() {
        Some(0.0) => Integer::new(),
        Some(value) => {
            let (mantissa, exponent) = split_float(value);
            Integer::from(multiple * mantissa) << exponent
        }
        None => (number.to_rational() * multiple).into_numer_denom().0,
    }
}
