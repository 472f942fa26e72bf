//! For each family of rules: certificates that hold, and corruptions with the reason they fail.

mod collision;
mod embedding;
mod form;
mod regions;
mod stored;

use creases_certificate::Certificate;
use creases_checker::Rejection;

/// The claim of a certificate, as JSON text.
struct Claim(String);

impl Claim {
    /// The same text with its only occurrence of `old` replaced.
    #[track_caller]
    fn with(&self, old: &str, new: &str) -> Self {
        assert_eq!(self.0.matches(old).count(), 1, "{old}");
        Self(self.0.replace(old, new))
    }

    #[track_caller]
    fn check(&self) -> Result<String, Rejection> {
        let text = format!(r#"{{"version": 1, "claim": {}}}"#, self.0);
        creases_checker::check(&Certificate::from_json(text.as_bytes()).unwrap())
    }

    #[track_caller]
    fn fails(&self, reason: impl Into<Rejection>) {
        assert_eq!(self.check(), Err(reason.into()));
    }
}

/// `|x| + |y|`.
const L1_NORM: &str = r#"{"inputs": 2, "layers": [
    {"rows": [{"columns": [0], "weights": [1], "bias": 0},
              {"columns": [1], "weights": [1], "bias": 0}],
     "activation": {"leaky": [-1, -1]}},
    {"rows": [{"columns": [2, 3], "weights": [1, 1], "bias": 0}], "activation": "identity"}]}"#;
