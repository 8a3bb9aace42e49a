//! A term's *weight* is how much finding it says: more if it is rare in the tree, or is repeated in
//! the query.

use super::hits::Hit;
use super::query::Query;
use super::scan::Tally;
use super::terms::TermId;
use crate::code::Class;

/// Tests and docs say little about which words are rare in code, and count for this much of a file.
const ASIDE_SHARE: f32 = 0.05;

#[derive(Debug)]
pub(super) struct TermWeights(Vec<TermWeight>);

#[derive(Debug)]
struct TermWeight {
    weight: f32,
    /// Its share of the headline's weight, and so 0 outside the headline.
    headline_share: f32,
    is_found: bool,
}

impl TermWeights {
    /// `tallies` and `classes` are those of all files, in the same order.
    pub fn new(query: &Query, tallies: &[Tally], classes: &[Class]) -> Self {
        let mut files = 0.0;
        let mut files_with = vec![0.0; query.terms.len()];
        for (tally, class) in tallies.iter().zip(classes) {
            let share = if *class == Class::Source {
                1.0
            } else {
                ASIDE_SHARE
            };
            files += share;
            for count in &tally.counts {
                files_with[usize::from(count.term)] += share;
            }
        }

        let mut weights = Vec::new();
        for (term, &having) in query.terms.iter().zip(&files_with) {
            let is_found = having > 0.0;
            let rarity = if term.is_compound && !is_found {
                0.0
            } else {
                rarity(f32::max(having, 1.0), files)
            };
            weights.push(TermWeight {
                weight: rarity * (1.0 + (term.count as f32).ln()),
                headline_share: if term.in_headline { rarity } else { 0.0 },
                is_found,
            });
        }
        let headline: f32 = weights.iter().map(|term| term.headline_share).sum();
        for term in &mut weights {
            term.headline_share /= headline.max(f32::MIN_POSITIVE);
        }
        Self(weights)
    }

    pub fn of(&self, term: TermId) -> f32 {
        self.0[usize::from(term)].weight
    }

    pub fn of_all(&self, hits: &[Hit]) -> f32 {
        hits.iter().map(|hit| self.of(hit.term)).sum()
    }

    pub fn headline_share(&self, term: TermId) -> f32 {
        self.0[usize::from(term)].headline_share
    }

    /// Whether any file has the term.
    pub fn is_found(&self, term: TermId) -> bool {
        self.0[usize::from(term)].is_found
    }
}

/// BM25's inverse document frequency, for a term that `having` documents out of `all` have.
pub(super) fn rarity(having: f32, all: f32) -> f32 {
    (((all - having).max(0.0) + 0.5) / (having + 0.5)).ln_1p()
}
