//! A *hit* is a term of the query, found in a text. Lists of hits are in the order of the text.

use super::terms::{TERM_IDS, TermId};
use crate::lines::Span;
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
