//! The *confidence* of a ranking is the probability that one of its first three units is the answer.
//!
//! The units' own probabilities cannot say that, since they sum to 1 even where there is no answer.

use super::ranking::Ranking;
use super::signals::{ConfidenceSignals, Signals};
use super::terms::TermKind;
use super::weights;

/// From this confidence on, a match is *strong*.
pub const STRONG: f32 = 0.7;

/// Hardly any fitted case has fewer, and the one match in a tiny tree is not doubtful for being alone.
const FEWEST_RIVALS: usize = 20;
const MOST_WITHOUT_THE_SUBJECT: f32 = 0.5;
const MIN_QUOTED: f32 = 0.3;
/// Keeps a logarithm finite.
const LEAST_DOUBT: f32 = 0.01;

impl Ranking {
    pub fn confidence(&self) -> f32 {
        let weights = ConfidenceSignals::weights(weights::CONFIDENCE, self.query.wordiness());
        let Some(signals) = self.confidence_signals() else {
            return 0.0;
        };
        let fitted = 1.0 / (1.0 + (-signals.score(&weights)).exp());
        // Few labelled questions are mostly words that are nowhere, so the fit knows little of those.
        let at_most = signals.found.exp().sqrt();
        if self.asks_about_what_is_nowhere() {
            return fitted.min(at_most).min(MOST_WITHOUT_THE_SUBJECT);
        }
        fitted.min(at_most)
    }

    /// A proper name is what a one-line question is about, unless it is a value in a pasted message.
    fn asks_about_what_is_nowhere(&self) -> bool {
        let is_quotation = self
            .units
            .best()
            .next()
            .is_some_and(|best| best.signals.quoted > MIN_QUOTED);
        self.lacks_a_proper_name() && !is_quotation && !self.query.text.contains('\n')
    }

    /// `None` if no unit was found.
    pub fn confidence_signals(&self) -> Option<ConfidenceSignals> {
        let best = self.units.best().next()?;
        let probability = self.units.probability_of_trusted();
        let weights = &self.clues.weights;
        let words = self
            .query
            .terms
            .iter()
            .filter(|it| it.kind == TermKind::Word);
        let found = |missing: f32| (1.0 - missing).max(LEAST_DOUBT).ln();
        Some(ConfidenceSignals {
            base: 1.0,
            odds: (probability / ((1.0 - probability).max(0.0) + LEAST_DOUBT)).ln(),
            best: best.probability.ln(),
            rivals: (self.units.all().len().max(FEWEST_RIVALS) as f32).ln() / 4.0,
            coverage_in_context: best.signals.coverage_in_context,
            best_file: self.best[0].probability,
            found: found(weights.coverage(weights.missing())),
            found_of_all: found(weights.whole_coverage(weights.missing())),
            lacks_name: self.lacks_a_proper_name().into(),
            whole_coverage: best.signals.whole_coverage,
            name_share: best.signals.name_share,
            headline_words: (words.filter(|it| it.in_headline).count() as f32).ln_1p(),
        })
    }

    /// Whether a word that is nowhere has a capital that no start of a sentence explains: `OAuth`, `PDF`.
    fn lacks_a_proper_name(&self) -> bool {
        let opens_sentence = |word: &str| {
            let before = self
                .query
                .text
                .split(word)
                .next()
                .unwrap_or_default()
                .trim_end();
            before.is_empty() || before.ends_with(['.', '?', '!'])
        };
        let is_proper = |word: &str| {
            let has_later_capital = word.chars().skip(1).any(char::is_uppercase);
            word.starts_with(char::is_uppercase) && (has_later_capital || !opens_sentence(word))
        };
        self.missing_words().into_iter().any(is_proper)
    }
}
