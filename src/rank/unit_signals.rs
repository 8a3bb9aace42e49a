//! Measures what tells the units of one file apart.

use memchr::memmem;

use super::hits::{count_terms, hits_in};
use super::matched_file::MatchedFile;
use super::query::Query;
use super::quote::Message;
use super::signals::{UnitSignals, make_relative};
use super::term_weights::TermWeights;
use crate::lines::Span;
use crate::syntax::{Kind, Symbol, Unit};

/// BM25's usual constants: how soon repeats stop counting, and how much length dilutes them.
const SATURATION: f32 = 1.2;
const LENGTH_EFFECT: f32 = 0.75;

/// A line of the query that is this long is not found in source by chance.
const MIN_PASTED_LINE_BYTES: usize = 20;
const MAX_PASTED_LINES: usize = 100;

pub(super) struct UnitMeasurer<'a> {
    pub file: &'a MatchedFile,
    pub query: &'a Query,
    pub term_weights: &'a TermWeights,
    pub message: &'a Message,
}

impl UnitMeasurer<'_> {
    /// Each unit's signals, in the order of the outline.
    pub fn measure(&self) -> Vec<UnitSignals> {
        let units = self.file.outline.units();
        let all_bytes: usize = units.iter().map(|unit| unit.span.len()).sum();
        let mean_bytes = all_bytes as f32 / units.len().max(1) as f32;
        let mut all = Vec::new();
        for (unit, pasted_lines) in units.iter().zip(self.count_pasted_lines()) {
            let mut signals = UnitSignals {
                pasted_lines: pasted_lines.ln_1p(),
                size: (unit.lines.count() as f32).ln() / 4.0,
                ..UnitSignals::default()
            };
            self.measure_text(unit, mean_bytes, &mut signals);
            match self.file.outline.symbol_of(unit) {
                Some(symbol) if symbol.kind != Kind::Text => {
                    self.measure_symbol(symbol, unit, &mut signals);
                }
                _ => signals.is_text = 1.0,
            }
            all.push(signals);
        }
        make_relative(&mut all, |unit| &mut unit.text);
        make_relative(&mut all, |unit| &mut unit.headline);
        make_relative(&mut all, |unit| &mut unit.owner);
        make_relative(&mut all, |unit| &mut unit.name);
        all
    }

    fn measure_text(&self, unit: &Unit, mean_bytes: f32, signals: &mut UnitSignals) {
        let source = &self.file.source;
        let hits = hits_in(&self.file.hits, &unit.span);
        signals.quote =
            self.message
                .best_quote(source.text.as_str(), hits, source.language.lexicon);
        let relative_length = unit.span.len() as f32 / mean_bytes;
        let dilution = SATURATION * (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * relative_length);
        for found in count_terms(hits) {
            let count = found.count as f32;
            let score = self.file.local_weight(found.term) * count / (count + dilution);
            signals.text += score;
            if self.query.terms[usize::from(found.term)].in_headline {
                signals.headline += score;
            }
        }
    }

    fn measure_symbol(&self, symbol: &Symbol, unit: &Unit, signals: &mut UnitSignals) {
        let outline = &self.file.outline;
        signals.is_type = symbol.kind.is_type().into();
        signals.is_value = matches!(
            symbol.kind,
            Kind::Value | Kind::Suite | Kind::Section | Kind::Key
        )
        .into();
        if unit.holds_name {
            signals.name = self.weight_of_own_name(symbol);
            signals.mentioned = self.query.mentions_as_code(&symbol.name.own).into();
            signals.is_symbol = (self.query.symbol() == Some(&symbol.name.own)).into();
        }
        if let Some(owner) = outline.owner(symbol) {
            signals.owner = self.weight_of_own_name(owner);
        }
        if let Some(owner) = outline.owner_name(symbol) {
            signals.owner_mentioned = self.query.mentions.contains_key(owner).into();
        }
    }

    /// The weight of the terms in a name, without those in its qualifiers.
    fn weight_of_own_name(&self, symbol: &Symbol) -> f32 {
        let Span { start, end } = symbol.name.span;
        let written = self.file.source.text.as_str().get(start..end);
        let own = written.and_then(|written| written.rfind(&symbol.name.own));
        let span = start + own.unwrap_or(0)..end;
        self.term_weights.of_all(hits_in(&self.file.hits, &span))
    }

    /// For each unit, how many of the query's lines it has, letter for letter.
    fn count_pasted_lines(&self) -> Vec<f32> {
        let outline = &self.file.outline;
        let text = self.file.source.text.as_str().as_bytes();
        let lines = self.query.text.lines().map(str::trim);
        let telling =
            lines.filter(|it| it.len() >= MIN_PASTED_LINE_BYTES && !it.contains("import"));
        let mut counts = vec![0.0; outline.units().len()];
        for line in telling.take(MAX_PASTED_LINES) {
            let places = memmem::find_iter(text, line);
            let mut units: Vec<usize> = places.filter_map(|at| outline.unit_index_at(at)).collect();
            units.dedup();
            for unit in units {
                counts[unit] += 1.0;
            }
        }
        counts
    }
}
