//! A *matched file* is a source file with the query's terms found in it.

use std::sync::Arc;

use super::hits::{Hit, TermSet, count_terms, hits_in, lines_with_hits};
use super::query::Query;
use super::term_weights::{TermWeights, rarity};
use super::terms::TermId;
use crate::code::SourceFile;
use crate::lines::{Span, join_spans};
use crate::syntax::{Outline, Unit};
use crate::words::{leading_identifier, word_end};

/// A telling line is cut to this.
const GLANCE_BYTES: usize = 90;
const KNOWN_TERM_SHARE: f32 = 0.3;

pub struct MatchedFile {
    pub source: Arc<SourceFile>,
    pub outline: Arc<Outline>,
    pub(super) hits: Arc<[Hit]>,
    /// For each term, how few of this file's units have it.
    local_rarities: Vec<f32>,
    /// That times the term's own weight.
    local_weights: Vec<f32>,
}

impl MatchedFile {
    pub(super) fn new(
        source: Arc<SourceFile>,
        outline: Arc<Outline>,
        hits: Arc<[Hit]>,
        query: &Query,
        term_weights: &TermWeights,
    ) -> Self {
        let mut units_with = vec![0.0; query.terms.len()];
        for unit in outline.units() {
            for term in TermSet::of(hits_in(&hits, &unit.span)).iter() {
                units_with[usize::from(term)] += 1.0;
            }
        }
        let all_units = outline.units().len() as f32 + 1.0;
        let local_rarities: Vec<f32> = units_with.iter().map(|&it| rarity(it, all_units)).collect();
        let local_weights = (0..=TermId::MAX)
            .zip(&local_rarities)
            .map(|(term, rarity)| term_weights.share(term) * rarity)
            .collect();
        Self {
            source,
            outline,
            hits,
            local_rarities,
            local_weights,
        }
    }

    /// Where the terms start within `span`.
    pub fn term_offsets(&self, span: &Span) -> impl Iterator<Item = usize> {
        hits_in(&self.hits, span).iter().map(|hit| hit.offset())
    }

    pub fn has_terms_in(&self, span: &Span) -> bool {
        !hits_in(&self.hits, span).is_empty()
    }

    /// The words within `span` that are terms, in order and apart.
    pub fn term_spans(&self, span: &Span) -> Vec<Span> {
        let words = self.term_offsets(span).map(|start| {
            let identifier = leading_identifier(&self.source.text[start..span.end]);
            if !identifier.is_empty() && identifier.is_ascii() {
                start..start + word_end(identifier.as_bytes(), 0)
            } else {
                start..start + identifier.len()
            }
        });
        join_spans(words.collect(), 0)
    }

    /// The total weight of the distinct terms in `span`.
    pub fn relevance(&self, span: &Span) -> f32 {
        let found = count_terms(hits_in(&self.hits, span));
        found.iter().map(|it| self.local_weight(it.term)).sum()
    }

    /// Where to point a reader at a unit: its name, or else the first of its weightiest term.
    pub fn landmark(&self, unit: &Unit) -> usize {
        if let Some(symbol) = self.outline.symbol_named_in(unit) {
            return symbol.name.span.start;
        }
        let last_first = hits_in(&self.hits, &unit.span).iter().rev();
        last_first
            .max_by(|a, b| {
                self.local_weight(a.term)
                    .total_cmp(&self.local_weight(b.term))
            })
            .map_or(unit.span.start, |hit| hit.offset())
    }

    /// The line of a unit that has most of the query, without its indentation and cut to a glance.
    /// Its name is known already, so the terms in that count for less.
    pub fn telling_line(&self, unit: &Unit) -> Option<Span> {
        let text = self.source.text.as_str();
        let named = self.outline.symbol_named_in(unit);
        let name = named.map_or(0..0, |symbol| symbol.name.span.clone());
        let in_name = TermSet::of(hits_in(&self.hits, &name));
        let weight = |term| {
            self.local_weight(term)
                * if in_name.has(term) {
                    KNOWN_TERM_SHARE
                } else {
                    1.0
                }
        };
        let worth = |line: &Span| -> f32 {
            let beside_name = hits_in(&self.hits, line)
                .iter()
                .filter(|hit| !name.contains(&hit.offset()));
            TermSet::from_iter(beside_name.map(|hit| hit.term))
                .iter()
                .map(weight)
                .sum()
        };
        let lines = lines_with_hits(text, hits_in(&self.hits, &unit.span));
        let weighed = lines.map(|line| (worth(&line), line));
        let (_, line) = weighed.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
        let hits = hits_in(&self.hits, &line).iter().rev();
        let best_hit = hits.max_by(|a, b| weight(a.term).total_cmp(&weight(b.term)))?;
        Some(glance(text, line, best_hit.offset()))
    }

    pub(super) fn local_rarity(&self, term: TermId) -> f32 {
        self.local_rarities[usize::from(term)]
    }

    fn local_weight(&self, term: TermId) -> f32 {
        self.local_weights[usize::from(term)]
    }
}

/// All of a short line. Of a long one, what stands around `offset`.
fn glance(text: &str, line: Span, offset: usize) -> Span {
    let code_start = line.end - text[line.clone()].trim_start().len();
    if line.end - code_start <= GLANCE_BYTES {
        return line;
    }
    let start = offset
        .saturating_sub(GLANCE_BYTES / 2)
        .min(line.end - GLANCE_BYTES);
    let end = text.floor_char_boundary(start.max(code_start) + GLANCE_BYTES);
    if start <= code_start {
        line.start..end
    } else {
        text.ceil_char_boundary(start)..end
    }
}
