//! A term's *weight* is how much finding it says: more if it is rare in the tree, if it is one of the
//! project's own words, and if the query repeats it.

use super::hits::TermSet;
use super::query::Query;
use super::scan::{Count, Tally};
use super::terms::{self, Term, TermId, TermKind};
use crate::code::Class;

/// Tests and docs say little about which words are rare in code, and count for this much of a file.
const ASIDE_SHARE: f32 = 0.05;
const VAGUE_WORD_FACTOR: f32 = 0.5;
/// For a word that the project names a file or a directory by.
const PATH_WORD_FACTOR: f32 = 1.4;
/// From a word that files only ever have in passing, to one that they are about.
const TOPIC_FACTORS: std::ops::Range<f32> = 0.4..1.4;

#[derive(Debug)]
pub(super) struct TermWeights(Vec<TermWeight>);

#[derive(Debug)]
struct TermWeight {
    /// Its share of the whole query's weight.
    share: f32,
    /// Its share of the headline's weight, and so 0 outside the headline.
    headline_share: f32,
    is_found: bool,
}

/// How the tree uses one term. Files that are not source count for less.
#[derive(Clone, Default)]
struct Usage {
    files: f32,
    /// The sum, over those files, of the logarithm of how often each has it.
    repeats: f32,
    is_in_a_path: bool,
}

impl Usage {
    fn add(&mut self, count: &Count, class: Class) {
        self.files += worth_of_file(class);
        if count.in_text > 1 {
            self.repeats += worth_of_file(class) * f32::from(count.in_text).ln();
        }
        self.is_in_a_path |= class == Class::Source && (count.in_name || count.in_directory);
    }

    /// Before the query's repeats. A compound or a literal is only a guess until it is found.
    fn weight(&self, term: &Term, all_files: f32) -> f32 {
        if term.kind != TermKind::Word && self.files == 0.0 {
            return 0.0;
        }
        // Half a repeat in one more file keeps a word that is nowhere from the extremes.
        let mean_repeats = (self.repeats + 0.5) / (self.files + 1.0);
        let mut weight = rarity(self.files.max(1.0), all_files);
        weight *= (TOPIC_FACTORS.start + mean_repeats).min(TOPIC_FACTORS.end);
        if self.is_in_a_path {
            weight *= PATH_WORD_FACTOR;
        }
        if terms::is_vague(&term.stem) {
            weight *= VAGUE_WORD_FACTOR;
        }
        weight
    }
}

fn worth_of_file(class: Class) -> f32 {
    match class {
        Class::Source => 1.0,
        _ => ASIDE_SHARE,
    }
}

impl TermWeights {
    /// `tallies` and `classes` are those of all files, in the same order.
    pub fn new(query: &Query, tallies: &[Tally], classes: &[Class]) -> Self {
        let mut usages = vec![Usage::default(); query.terms.len()];
        for (tally, &class) in tallies.iter().zip(classes) {
            for count in &tally.counts {
                usages[usize::from(count.term)].add(count, class);
            }
        }
        let all_files = classes.iter().copied().map(worth_of_file).sum();
        let mut weights = Vec::new();
        for (term, usage) in query.terms.iter().zip(&usages) {
            let weight = usage.weight(term, all_files);
            weights.push(TermWeight {
                share: weight * (1.0 + (term.count as f32).ln()),
                headline_share: weight * f32::from(term.in_headline),
                is_found: usage.files > 0.0,
            });
        }
        make_shares(&mut weights, |term| &mut term.share);
        make_shares(&mut weights, |term| &mut term.headline_share);
        Self(weights)
    }

    pub fn share(&self, term: TermId) -> f32 {
        self.0[usize::from(term)].share
    }

    pub fn headline_share(&self, term: TermId) -> f32 {
        self.0[usize::from(term)].headline_share
    }

    /// The share of the headline's weight that `terms` have.
    pub fn coverage(&self, terms: TermSet) -> f32 {
        terms.iter().map(|term| self.headline_share(term)).sum()
    }

    /// The share of the whole query's weight that `terms` have.
    pub fn whole_coverage(&self, terms: TermSet) -> f32 {
        terms.iter().map(|term| self.share(term)).sum()
    }

    /// The terms that no file has.
    pub fn missing(&self) -> TermSet {
        let numbered = (0..).zip(&self.0);
        numbered
            .filter(|(_, it)| !it.is_found)
            .map(|(id, _)| id)
            .collect()
    }
}

fn make_shares(terms: &mut [TermWeight], field: fn(&mut TermWeight) -> &mut f32) {
    let total: f32 = terms.iter_mut().map(|term| *field(term)).sum();
    for term in terms {
        *field(term) /= total.max(f32::MIN_POSITIVE);
    }
}

/// BM25's inverse document frequency, for a term that `having` documents out of `all` have.
pub(super) fn rarity(having: f32, all: f32) -> f32 {
    (((all - having).max(0.0) + 0.5) / (having + 0.5)).ln_1p()
}
