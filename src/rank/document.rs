//! A *document* is a snapshot cut into units, each with its chance of being what the question is about.

use std::path::PathBuf;
use std::sync::Arc;

use memchr::memmem;

use super::class::Class;
use super::mass::{Masses, count_terms, hits_in, rarity};
use super::matcher::{Finder, Hit};
use super::question::Question;
use super::signals::{ScanSignals, Signals, UnitSignals, chances, make_relative};
use super::weights;
use crate::lines::{Span, Text, clip};
use crate::syntax::{Kind, Unit};
use crate::workspace::{FileId, Snapshot};

/// BM25's usual constants: how soon repeats stop counting, and how much length dilutes them.
const SATURATION: f32 = 1.2;
const LENGTH_EFFECT: f32 = 0.75;

/// A line of the question that is this long is not found in source by chance.
const PASTED_LINE_BYTES: usize = 20;
const MAX_PASTED_LINES: usize = 100;

#[derive(Debug)]
pub struct Document {
    pub id: FileId,
    /// As in the inventory.
    pub path: PathBuf,
    pub snapshot: Arc<Snapshot>,
    pub units: Vec<Unit>,
    /// For each unit, the probability that it is the one sought, if this is the file. They sum to 1.
    pub chances: Vec<f32>,
    pub hits: Vec<Hit>,
    /// For each term, its mass, less what it loses by being common in this file.
    masses: Vec<f32>,
}

impl Document {
    pub fn new(
        (id, path): (FileId, PathBuf),
        snapshot: Arc<Snapshot>,
        units: Vec<Unit>,
        (question, masses): (&Question, &Masses),
        finder: &mut Finder,
    ) -> Self {
        let hits = finder.find(snapshot.text.as_str().as_bytes()).0.to_vec();
        let mut document = Self {
            id,
            path,
            snapshot,
            units,
            chances: Vec::new(),
            hits,
            masses: Vec::new(),
        };
        let mut units_with = vec![0; question.terms.len()];
        for unit in &document.units {
            count_terms(document.hits_in(&unit.span))
                .iter()
                .for_each(|&(term, _)| units_with[usize::from(term)] += 1);
        }
        let local = |(term, units)| {
            masses.of(term) * rarity(units as f32, document.units.len() as f32 + 1.0)
        };
        document.masses = (0..=u8::MAX).zip(units_with).map(local).collect();
        let weights = UnitSignals::weights(weights::UNIT, question.length());
        // A test inside a source file is demoted, or lifted, as much as a test file is.
        let test_weight = match Class::of(&document.path) {
            None => ScanSignals::weights(weights::FILE, question.length()).test,
            Some(_) => 0.0,
        };
        let test_weight = if question.asks_for == Some(Class::Test) {
            -test_weight
        } else {
            test_weight
        };
        let score = |(unit, signals): (usize, &UnitSignals)| {
            signals.score(&weights) + test_weight * f32::from(document.is_test(unit))
        };
        let scores: Vec<_> = document
            .signals(question, masses)
            .iter()
            .enumerate()
            .map(score)
            .collect();
        document.chances = chances(&scores);
        document
    }

    pub fn text(&self) -> &Text {
        &self.snapshot.text
    }

    pub fn source(&self, unit: usize) -> &str {
        &self.text()[self.units[unit].span.clone()]
    }

    pub fn hits_in(&self, span: &Span) -> &[Hit] {
        hits_in(&self.hits, span)
    }

    /// The mass of the distinct terms in `span`.
    pub fn mass_in(&self, span: &Span) -> f32 {
        count_terms(self.hits_in(span))
            .iter()
            .map(|&(term, _)| self.masses[usize::from(term)])
            .sum()
    }

    /// The unit that holds the byte at `offset`.
    pub fn unit_at(&self, offset: usize) -> Option<usize> {
        let at = self.units.partition_point(|unit| unit.span.end <= offset);
        self.units
            .get(at)
            .filter(|unit| unit.span.contains(&offset))
            .map(|_| at)
    }

    /// Where to point a reader at a unit: its name, or else its weightiest term.
    pub fn landmark(&self, unit: usize) -> usize {
        let Unit {
            opens,
            anchor,
            span,
            ..
        } = &self.units[unit];
        let mass = |hit: &&Hit| self.masses[usize::from(hit.term)];
        let best = self
            .hits_in(span)
            .iter()
            .rev()
            .max_by(|a, b| mass(a).total_cmp(&mass(b)));
        best.filter(|_| !opens)
            .map_or(*anchor, |hit| hit.at as usize)
    }

    /// Its units, likeliest first.
    pub fn best_units(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.units.len()).collect();
        order.sort_by(|&a, &b| self.chances[b].total_cmp(&self.chances[a]));
        order
    }

    /// Whether a unit is a test by its own look, whatever file it is in.
    fn is_test(&self, unit: usize) -> bool {
        let Unit {
            span, anchor, kind, ..
        } = &self.units[unit];
        let lead_in = clip(&self.text()[span.start..*anchor], 4096);
        let is_marked = lead_in
            .lines()
            .map(str::trim)
            .any(|line| line.starts_with("#[") && line.ends_with("test]") || line == "@Test");
        *kind == Kind::Function && (is_marked || self.units[unit].own_name().starts_with("test_"))
    }

    /// Each unit's signals.
    pub fn signals(&self, question: &Question, masses: &Masses) -> Vec<UnitSignals> {
        let mean_bytes = self.units.iter().map(|unit| unit.span.len()).sum::<usize>() as f32
            / self.units.len().max(1) as f32;
        let pasted = self.pasted_lines(question);
        let measure = |(index, unit): (usize, &Unit)| {
            let hits = self.hits_in(&unit.span);
            let own_name = if unit.opens { unit.own_name() } else { "" };
            let in_name = self.hits_in(&self.name_span(unit, own_name));
            let owner = unit
                .headers
                .last()
                .zip(unit.owner())
                .map_or(0..0, |(&at, owner)| at..at + owner.len());
            let mut signals = UnitSignals {
                quote: masses.best_quote(self.text().as_str(), hits),
                pasted_lines: pasted[index].ln_1p(),
                name: masses.of_all(in_name),

                owner: masses.of_all(self.hits_in(&owner)),
                mentioned: question
                    .mentions
                    .get(own_name)
                    .is_some_and(|&is_code| is_code)
                    .into(),
                owner_mentioned: unit
                    .owner()
                    .is_some_and(|owner| question.mentions.contains_key(owner))
                    .into(),
                is_symbol: (question.symbol() == Some(own_name)).into(),
                size: (unit.lines.count() as f32).ln() / 4.0,
                is_type: (unit.kind == Kind::Type).into(),
                is_value: (unit.kind == Kind::Value).into(),
                is_text: (unit.kind == Kind::Text).into(),
                ..UnitSignals::default()
            };
            let dilution = SATURATION
                * (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * unit.span.len() as f32 / mean_bytes);
            for (term, count) in count_terms(hits) {
                let worth =
                    self.masses[usize::from(term)] * count as f32 / (count as f32 + dilution);
                signals.text += worth;
                signals.headline += if question.terms[usize::from(term)].in_headline {
                    worth
                } else {
                    0.0
                };
            }
            signals
        };
        let mut signals: Vec<_> = self.units.iter().enumerate().map(measure).collect();
        make_relative(&mut signals, |unit| &mut unit.text);
        make_relative(&mut signals, |unit| &mut unit.headline);
        make_relative(&mut signals, |unit| &mut unit.owner);
        make_relative(&mut signals, |unit| &mut unit.name);
        signals
    }

    /// For each unit, how many of the question's lines it has.
    fn pasted_lines(&self, question: &Question) -> Vec<f32> {
        let mut counts = vec![0.0; self.units.len()];
        let lines = question
            .text
            .lines()
            .map(str::trim)
            .filter(|line| line.len() >= PASTED_LINE_BYTES && !line.contains("import"));
        for line in lines.take(MAX_PASTED_LINES) {
            let mut units: Vec<_> = memmem::find_iter(self.text().as_str().as_bytes(), line)
                .filter_map(|at| self.unit_at(at))
                .collect();
            units.dedup();
            units.into_iter().for_each(|unit| counts[unit] += 1.0);
        }
        counts
    }

    /// Where `name` is written, which may be a little past the anchor: `Pool::acquire`, `it("waits"`.
    fn name_span(&self, unit: &Unit, name: &str) -> Span {
        let near = clip(
            &self.text()[unit.anchor..unit.span.end],
            2 * name.len() + 80,
        );
        let start = unit.anchor + near.find(name).unwrap_or(0);
        start..(start + name.len()).min(unit.span.end)
    }
}
