//! A *matched file* is a source file with the query's terms found in it.

use std::sync::Arc;

use super::hits::{Hit, count_terms, hits_in};
use super::query::Query;
use super::term_weights::{TermWeights, rarity};
use super::terms::TermId;
use crate::code::SourceFile;
use crate::lines::{Span, join_spans};
use crate::syntax::{Outline, Unit};
use crate::words::{leading_identifier, word_end};

pub struct MatchedFile {
    pub source: Arc<SourceFile>,
    pub outline: Arc<Outline>,
    pub(super) hits: Vec<Hit>,
    /// Each term's weight, less what it loses by being in many of this file's units.
    local_weights: Vec<f32>,
}

impl MatchedFile {
    pub(super) fn new(
        source: Arc<SourceFile>,
        outline: Arc<Outline>,
        query: &Query,
        term_weights: &TermWeights,
    ) -> Self {
        let hits = query
            .matcher
            .finder()
            .find(source.text.as_str().as_bytes())
            .to_vec();
        let mut units_with = vec![0.0; query.terms.len()];
        for unit in outline.units() {
            for found in count_terms(hits_in(&hits, &unit.span)) {
                units_with[usize::from(found.term)] += 1.0;
            }
        }
        let all_units = outline.units().len() as f32 + 1.0;
        let local_weights = (0..=TermId::MAX)
            .zip(units_with)
            .map(|(term, having)| term_weights.of(term) * rarity(having, all_units))
            .collect();
        Self {
            source,
            outline,
            hits,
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
            if identifier.is_ascii() {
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

    pub(super) fn local_weight(&self, term: TermId) -> f32 {
        self.local_weights[usize::from(term)]
    }
}
