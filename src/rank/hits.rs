//! A *hit* is a term of the query, found in a text. Lists of hits are in the order of the text.

use super::terms::{MAX_TERMS, TERM_IDS, TermId};
use crate::lines::{Span, line_around};
use crate::syntax::shape::MAX_LINE_BYTES;
use crate::words::words;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hit {
    /// A byte offset.
    pub at: u32,
    pub term: TermId,
}

impl Hit {
    pub fn offset(self) -> usize {
        self.at as usize
    }
}

/// Some of a query's terms.
#[derive(Clone, Copy, Debug, Default)]
pub struct TermSet(u128);

const _: () = assert!(MAX_TERMS <= u128::BITS as usize);

impl TermSet {
    pub fn of(hits: &[Hit]) -> Self {
        hits.iter().map(|hit| hit.term).collect()
    }

    pub fn has(self, term: TermId) -> bool {
        self.0 >> term & 1 == 1
    }

    pub fn iter(mut self) -> impl Iterator<Item = TermId> {
        std::iter::from_fn(move || {
            let first = (self.0 != 0).then(|| self.0.trailing_zeros() as TermId)?;
            self.0 &= self.0 - 1;
            Some(first)
        })
    }
}

impl FromIterator<TermId> for TermSet {
    fn from_iter<I: IntoIterator<Item = TermId>>(terms: I) -> Self {
        Self(terms.into_iter().fold(0, |set, term| set | 1 << term))
    }
}

impl std::ops::BitOr for TermSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

pub struct TermCount {
    pub term: TermId,
    pub count: usize,
}

/// The hits that start within `span`.
pub fn hits_in<'a>(hits: &'a [Hit], span: &Span) -> &'a [Hit] {
    let from = hits.partition_point(|hit| hit.offset() < span.start);
    let count = hits[from..].partition_point(|hit| hit.offset() < span.end);
    &hits[from..from + count]
}

/// Each line of `text` that has a hit, once. Of a very long line, what is near the hit.
pub fn lines_with_hits(text: &str, hits: &[Hit]) -> impl Iterator<Item = Span> {
    let mut done = 0;
    hits.iter().filter_map(move |hit| {
        let line =
            (hit.offset() >= done).then(|| line_around(text, hit.offset(), MAX_LINE_BYTES))?;
        done = line.end;
        Some(line)
    })
}

/// Each term of `hits`, once.
pub fn count_terms(hits: &[Hit]) -> Vec<TermCount> {
    let mut terms: Vec<TermId> = hits.iter().map(|hit| hit.term).collect();
    terms.sort_unstable();
    let runs = terms.chunk_by(|a, b| a == b);
    runs.map(|run| TermCount {
        term: run[0],
        count: run.len(),
    })
    .collect()
}

/// The greatest total `weight` of distinct terms within any `bytes` of the text.
pub fn best_window(hits: &[Hit], bytes: u32, weight: impl Fn(TermId) -> f32) -> f32 {
    let mut in_window = [0u32; TERM_IDS];
    let mut oldest = 0;
    let mut total = 0.0;
    let mut best = 0f32;
    for hit in hits {
        while hit.at - hits[oldest].at > bytes {
            let leaving = hits[oldest].term;
            in_window[usize::from(leaving)] -= 1;
            if in_window[usize::from(leaving)] == 0 {
                total -= weight(leaving);
            }
            oldest += 1;
        }
        if in_window[usize::from(hit.term)] == 0 {
            total += weight(hit.term);
        }
        in_window[usize::from(hit.term)] += 1;
        best = best.max(total);
    }
    best
}

/// The share of a name's words that the query has, given the hits in that name.
pub fn word_share(name: &str, hits: &[Hit]) -> f32 {
    match hits.chunk_by(|a, b| a.at == b.at).count() {
        0 => 0.0,
        found => found as f32 / words(name).count().max(found) as f32,
    }
}
