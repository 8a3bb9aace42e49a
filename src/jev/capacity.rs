//! A model's *capacity* is the size of request that it takes. A local model's is often far below
//! Jev's, and only a refusal tells.

use std::iter;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use regex::bytes::Regex;

/// Below this, a question and one declaration do not fit together.
pub const MIN_CAPACITY: usize = 3_000;

/// Ollama's two wordings and llama.cpp's fields. Each has the tokens that it got, and then those that it takes.
static COUNTS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r"has (\d+) tokens; expected 1(?:–|-|\\u2013)(\d+)",
        r"|requires (\d+) context tokens for scoring; model has (\d+)",
        r#"|"n_prompt_tokens": ?(\d+), ?"n_ctx": ?(\d+)"#,
    );
    Regex::new(pattern).expect("the pattern is a constant")
});

/// The share of a refused request that would have fitted, if the refusal says.
pub(super) fn share_that_fits(refusal: &[u8]) -> Option<f32> {
    let (_, counts) = COUNTS.captures(refusal)?.extract::<2>();
    let [sent, taken] = counts.map(|it| str::from_utf8(it).ok()?.parse::<f32>().ok());
    Some(taken? / sent?).filter(|share| share.is_finite())
}

/// In bytes. It only ever falls.
pub(super) struct Capacity {
    advertised: usize,
    learned: AtomicUsize,
}

impl Capacity {
    pub fn new(advertised: usize) -> Self {
        Self {
            advertised,
            learned: AtomicUsize::new(advertised),
        }
    }

    pub fn bytes(&self) -> usize {
        self.learned.load(Ordering::Relaxed)
    }

    /// `None` while nothing is known to be too large.
    pub fn learned(&self) -> Option<usize> {
        Some(self.bytes()).filter(|&bytes| bytes < self.advertised)
    }

    /// It falls in fixed steps, so that it ends the same whichever refusal comes first.
    pub fn learn_at_most(&self, bytes: usize) {
        let mut steps = iter::successors(Some(self.advertised), |step| Some(step * 3 / 4));
        let step = steps.find(|&step| step <= bytes).unwrap_or(0);
        self.learned
            .fetch_min(step.max(MIN_CAPACITY), Ordering::Relaxed);
    }
}
