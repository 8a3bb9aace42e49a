//! Finds the terms that are not ASCII words, and so cannot be found where words start: literals,
//! and the words of other scripts.

use aho_corasick::AhoCorasick;
use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

use super::hits::Hit;
use super::terms::{Term, TermId, TermKind};

pub(super) struct VerbatimTerms {
    patterns: AhoCorasick,
    /// Which term each pattern is.
    ids: Vec<TermId>,
    has_ascii_patterns: bool,
}

impl VerbatimTerms {
    /// `None` if the query has no such terms.
    pub fn new(terms: &[Term]) -> Option<Self> {
        let mut patterns = Vec::new();
        let mut ids = Vec::new();
        for (id, term) in (0..=TermId::MAX).zip(terms) {
            if term.is_verbatim() {
                patterns.extend(spellings(term));
                ids.resize(patterns.len(), id);
            }
        }
        if patterns.is_empty() {
            return None;
        }
        Some(Self {
            has_ascii_patterns: patterns.iter().any(|it| it.is_ascii()),
            patterns: AhoCorasick::new(patterns).ok()?,
            ids,
        })
    }

    /// Adds its hits in `text` to `hits`, and keeps those in order.
    pub fn add_hits(&self, text: &[u8], hits: &mut Vec<Hit>) {
        if !self.has_ascii_patterns && text.is_ascii() {
            return;
        }
        let known = hits.len();
        // A plain search is the faster one, and most files end with it.
        if !self.patterns.is_match(text) {
            return;
        }
        for found in self.patterns.find_overlapping_iter(text) {
            if !cuts_a_word(text, found.start()) && !cuts_a_word(text, found.end()) {
                hits.push(Hit {
                    at: found.start() as u32,
                    term: self.ids[found.pattern().as_usize()],
                });
            }
        }
        if hits.len() > known {
            hits.sort_by_key(|hit| hit.at);
        }
    }
}

/// In each case that it is usually written in, and with its accents composed and apart.
fn spellings(term: &Term) -> FxHashSet<String> {
    let (first, rest) = term.stem.split_at(term.stem.ceil_char_boundary(1));
    let other_case = match term.kind {
        TermKind::Literal => term.word.clone(),
        TermKind::Word | TermKind::Compound => term.stem.to_uppercase(),
    };
    let cases = [term.stem.clone(), first.to_uppercase() + rest, other_case];
    let decomposed = cases.iter().map(|case| case.nfd().collect());
    decomposed.chain(cases.clone()).collect()
}

/// Whether `at` is inside an ASCII word, as the end of `--all` is in `--allow`.
fn cuts_a_word(text: &[u8], at: usize) -> bool {
    let is_in_word = |at: usize| text.get(at).is_some_and(u8::is_ascii_alphanumeric);
    at > 0 && is_in_word(at - 1) && is_in_word(at)
}
