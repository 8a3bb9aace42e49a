//! The *scan* counts the query's terms in each file as the walk reads it.

use std::path::Path;

use super::hits::{Hit, word_share};
use super::matcher::Finder;
use super::query::Query;
use super::terms::{TERM_IDS, TermId};
use crate::syntax::module_name;
use crate::workspace::Skim;

/// Two terms this close are a phrase, with room for a short word between them.
const PAIR_BYTES: u32 = 20;

/// Stands before the first hit of a piece, and is near to none.
const FAR_AWAY: Hit = Hit {
    at: u32::MAX / 2,
    term: 0,
};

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
}

pub struct Scan<'a> {
    finder: Finder<'a>,
    terms: usize,
    has_foreign_terms: bool,
    /// By two terms' ids: 0 unless they are neighbours in the query, and then which pair they are.
    pair_numbers: Vec<u16>,
    // The rest is about the current file.
    /// By a pair's number. What is no pair is written to place 0, which nobody reads.
    pairs_seen: Vec<bool>,
    in_text: [u32; TERM_IDS],
    words: u32,
    may_hide_terms: bool,
}

impl<'a> Scan<'a> {
    pub fn new(query: &'a Query) -> Self {
        let terms = query.terms.len();
        let mut pair_numbers = vec![0; terms * terms];
        let mut pairs = 0;
        for &[first, second] in query.sequence.array_windows() {
            let number = &mut pair_numbers[usize::from(first) * terms + usize::from(second)];
            if first != second && *number == 0 {
                pairs += 1;
                *number = pairs;
            }
        }
        Self {
            finder: query.matcher.finder_for_tree(),
            terms,
            has_foreign_terms: query.terms.iter().any(|term| !term.stem.is_ascii()),
            pair_numbers,
            pairs_seen: vec![false; usize::from(pairs) + 1],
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
        // Free of branches, since a long query has a hit at every fourth word.
        let mut last = FAR_AWAY;
        for &hit in hits {
            self.in_text[usize::from(hit.term)] += 1;
            let pair =
                self.pair_numbers[usize::from(last.term) * self.terms + usize::from(hit.term)];
            let is_near = hit.at.wrapping_sub(last.at) <= PAIR_BYTES;
            self.pairs_seen[usize::from(pair * u16::from(is_near))] = true;
            last = std::hint::select_unpredictable(hit.at == last.at, last, hit);
        }
    }

    fn finish(&mut self, path: &Path) -> Tally {
        let name = module_name(path);
        let name_hits = self.finder.find(name.as_bytes());
        let name_share = word_share(name, name_hits);
        let in_name = terms_of(name_hits);
        let directory = path.parent().unwrap_or(path).as_os_str();
        let in_directory = terms_of(self.finder.find(directory.as_encoded_bytes()));

        let mut counts = Vec::new();
        for term in 0..self.terms {
            let count = Count {
                term: term as TermId,
                in_text: std::mem::take(&mut self.in_text[term]).min(255) as u8,
                in_name: in_name[term],
                in_directory: in_directory[term],
            };
            if count.in_text > 0 || count.in_name || count.in_directory {
                counts.push(count);
            }
        }
        let pairs = self.pairs_seen[1..].iter().filter(|&&seen| seen).count();
        self.pairs_seen.fill(false);
        Tally {
            counts: counts.into(),
            words: std::mem::take(&mut self.words),
            pairs: pairs as u16,
            name_share,
            may_hide_terms: std::mem::take(&mut self.may_hide_terms),
        }
    }
}

/// For each term, whether any of `hits` is of it.
pub(super) fn terms_of(hits: &[Hit]) -> [bool; TERM_IDS] {
    let mut has = [false; TERM_IDS];
    for hit in hits {
        has[usize::from(hit.term)] = true;
    }
    has
}
