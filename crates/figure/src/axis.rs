//! Axes: their ranges and their ticks.

/// The share of a range that is left free at each end of it.
const PADDING: f64 = 0.04;

/// The least and greatest finite value, moved apart if they coincide.
pub fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let finite = values.into_iter().filter(|value| value.is_finite());
    let [low, high] = finite.fold([f64::MAX, f64::MIN], |[low, high], x| [low.min(x), high.max(x)]);
    if low > high {
        [0.0, 1.0]
    } else if half_length([low, high]) > 0.0 {
        [low, high]
    } else {
        widened([low, high], (low.abs() / 8.0).max(0.5))
    }
}

/// Halving first keeps the difference of any two floats finite.
pub fn half_length([low, high]: [f64; 2]) -> f64 {
    high / 2.0 - low / 2.0
}

pub fn widened([low, high]: [f64; 2], margin: f64) -> [f64; 2] {
    [(low - margin).max(f64::MIN), (high + margin).min(f64::MAX)]
}

/// How far `value` is along `ends`: 0 at the first and 1 at the second.
pub fn share(ends: [f64; 2], value: f64) -> f64 {
    half_length([ends[0], value]) / half_length(ends)
}

/// One axis of a plot. Values on a logarithmic axis are placed at their logarithms.
#[derive(Clone, Debug, Default)]
pub struct Axis {
    pub label: String,
    pub logarithmic: bool,
    pub range: Option<[f64; 2]>,
}

impl Axis {
    /// Where `value` stands; not finite if it has no place.
    pub fn place(&self, value: f64) -> f64 {
        if self.logarithmic { libm::log10(value) } else { value }
    }

    /// The places at the two ends: the range asked for, or else one that holds `values`.
    pub fn ends(&self, values: impl Iterator<Item = f64>) -> [f64; 2] {
        if let Some(range) = self.range {
            return extent(range.map(|value| self.place(value)));
        }
        let ends = extent(values.map(|value| self.place(value)));
        widened(ends, half_length(ends) * (2.0 * PADDING))
    }

    /// At most about `most` labelled places between `ends`; whole numbers only, if `whole`.
    pub fn ticks(&self, ends: [f64; 2], most: f64, whole: bool) -> Vec<(f64, String)> {
        if !self.logarithmic {
            return round_numbers(ends, most, whole);
        }
        if half_length(ends) > 1.0 {
            let powers = round_numbers(ends, most, true).into_iter();
            return powers.map(|(power, _)| (power, decimal(1, power as i32))).collect();
        }
        let values = if half_length(ends) > 0.4 {
            let powers = ends[0].floor() as i32..=ends[1] as i32;
            let labels = powers.flat_map(|power| [1, 2, 5].map(|digit| (digit, power)));
            labels.map(|(digit, power)| tick(digit, power)).collect()
        } else {
            round_numbers(ends.map(|end| libm::exp10(end).min(f64::MAX)), most, whole)
        };
        let places = values.into_iter().map(|(value, label)| (self.place(value), label));
        places.filter(|(place, _)| (ends[0]..=ends[1]).contains(place)).collect()
    }
}

/// The multiples between `ends` of a step that is 1, 2 or 5 times a power of ten.
fn round_numbers(ends: [f64; 2], most: f64, whole: bool) -> Vec<(f64, String)> {
    let least_step =
        (half_length(ends) / most.max(2.0) * 2.0).max(if whole { 1.0 } else { 1e-300 });
    let power = libm::log10(least_step).floor() as i32;
    let unit = libm::exp10(power.into());
    let digit =
        [1, 2, 5].into_iter().find(|&digit| digit as f64 * unit >= least_step).unwrap_or(10);
    let [first, last] = ends.map(|end| end / (digit as f64 * unit));
    // The slack keeps a tick that stands exactly at an end.
    let multiples = (first - 1e-9).ceil() as i128..=(last + 1e-9).floor() as i128;
    let mut ticks: Vec<_> =
        multiples.take(50).map(|multiple| tick(multiple * digit, power)).collect();
    ticks.dedup_by_key(|(value, _)| *value);
    ticks
}

fn tick(digits: i128, power: i32) -> (f64, String) {
    (value(digits, power), decimal(digits, power))
}

fn value(digits: i128, power: i32) -> f64 {
    format!("{digits}e{power}").parse().expect("a float in scientific notation")
}

/// `digits` times ten to the `power`, written shortly.
fn decimal(digits: i128, power: i32) -> String {
    let value = value(digits, power);
    let text = if digits == 0 || (1e-3..1e6).contains(&value.abs()) {
        value.to_string()
    } else if value.is_normal() {
        format!("{value:e}")
    } else {
        format!("{digits}e{power}")
    };
    text.replace('-', "−")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(logarithmic: bool, ends: [f64; 2], whole: bool) -> String {
        let ticks = Axis { logarithmic, ..Axis::default() }.ticks(ends, 6.0, whole);
        ticks.into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_short() {
        assert_eq!(labels(false, [-0.3, 0.3], false), "−0.3 −0.2 −0.1 0 0.1 0.2 0.3");
        assert_eq!(labels(false, [0.9, 3.1], true), "1 2 3");
        assert_eq!(labels(false, [0.0, 1e-17], false), "0 2e−18 4e−18 6e−18 8e−18 1e−17");
        assert_eq!(labels(false, [f64::MIN, f64::MAX], false), "−1e308 0 1e308");
        assert_eq!(labels(true, [-0.1, 222.0], false), "1 1e50 1e100 1e150 1e200");
        assert_eq!(labels(true, [-0.1, 1.4], false), "1 2 5 10 20");
    }
}
