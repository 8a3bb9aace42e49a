//! The *scan* counts the query's terms in each file as the walk reads it.

use std::path::Path;

use super::hits::{TermSet, word_share};
use super::matcher::Finder;
use super::pairs::{Pairs, PairsSeen};
use super::query::Query;
use super::terms::{TERM_IDS, TermId};
use crate::syntax::module_name;
use crate::workspace::Skim;

/// How often a file has one term.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    pub term: TermId,
    /// Stops at 255, where more makes no difference to a score.
    pub in_text: u8,
    pub in_name: bool,
    pub in_directory: bool,
}

/// What the scan keeps of a file.
#[derive(Debug, Default)]
pub struct Tally {
    /// In order of term, so that sums over it do not depend on where a file was cut into pieces.
    pub(super) counts: Box<[Count]>,
    pub(super) words: u32,
    /// How many of the query's neighbouring terms are neighbours here too.
    pub(super) pairs: u16,
    /// The share of the file name's words that the query has.
    pub(super) name_share: f32,
    /// It has bytes that are not UTF-8, and the query has a term that those could hide.
    pub(super) may_hide_terms: bool,
}

impl Tally {
    pub(super) fn has(&self, term: TermId) -> bool {
        let found = self.counts.binary_search_by_key(&term, |count| count.term);
        found.is_ok()
    }

    pub(super) fn has_all_in_text_of(&self, other: &Self) -> bool {
        let mut in_text = other.counts.iter().filter(|count| count.in_text > 0);
        in_text.all(|count| self.has(count.term))
    }
}

pub struct Scan<'a> {
    finder: Finder<'a>,
    terms: usize,
    has_foreign_terms: bool,
    pairs: &'a Pairs,
    // The rest is about the current file.
    pairs_seen: PairsSeen,
    in_text: [u32; TERM_IDS],
    words: u32,
    may_hide_terms: bool,
}

impl<'a> Scan<'a> {
    pub fn new(query: &'a Query) -> Self {
        Self {
            finder: query.matcher.finder_for_tree(),
            terms: query.terms.len(),
            has_foreign_terms: query.terms.iter().any(|term| !term.stem.is_ascii()),
            pairs: &query.pairs,
            pairs_seen: query.pairs.none_seen(),
            in_text: [0; TERM_IDS],
            words: 0,
            may_hide_terms: false,
        }
    }
}

impl Skim for Scan<'_> {
    type Summary = Tally;

    fn feed(&mut self, text: &[u8]) {
        self.may_hide_terms |= self.has_foreign_terms && str::from_utf8(text).is_err();
        let (hits, words) = self.finder.find_and_count_words(text);
        self.words += words;
        for hit in hits {
            self.in_text[usize::from(hit.term)] += 1;
        }
        self.pairs.note(hits, &mut self.pairs_seen);
    }

    fn finish(&mut self, path: &Path) -> Tally {
        let name = module_name(path);
        let name_hits = self.finder.find(name.as_bytes());
        let name_share = word_share(name, name_hits);
        let in_name = TermSet::of(name_hits);
        let directory = path.parent().unwrap_or(path).as_os_str();
        let in_directory = TermSet::of(self.finder.find(directory.as_encoded_bytes()));

        let mut counts = Vec::new();
        for term in 0..self.terms {
            let count = Count {
                term: term as TermId,
                in_text: std::mem::take(&mut self.in_text[term]).min(255) as u8,
                in_name: in_name.has(term as TermId),
                in_directory: in_directory.has(term as TermId),
            };
            if count.in_text > 0 || count.in_name || count.in_directory {
                counts.push(count);
            }
        }
        Tally {
            counts: counts.into(),
            words: std::mem::take(&mut self.words),
            pairs: self.pairs_seen.take_count() as u16,
            name_share,
            may_hide_terms: std::mem::take(&mut self.may_hide_terms),
        }
    }
}
