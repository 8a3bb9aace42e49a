//! A *document* is a snapshot cut into units, each with its chance of being what the question is about.

use std::path::PathBuf;
use std::sync::Arc;

use super::class::Class;
use super::mass::{Masses, NameMatch, count_terms, hits_in, rarity, repeats};
use super::matcher::{Finder, Hit};
use super::question::Question;
use super::signals::{Signals, UnitSignals, chances, make_relative};
use super::weights;
use crate::lines::{Span, Text, clip};
use crate::syntax::{Kind, Unit};
use crate::workspace::{FileId, Snapshot};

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
        let hits = finder.hits(snapshot.text.as_str());
        let mut document = Self { id, path, snapshot, units, chances: Vec::new(), hits, masses: Vec::new() };
        let mut units_with = vec![0; question.terms.len()];
        for unit in &document.units {
            count_terms(document.hits_in(&unit.span))
                .iter()
                .for_each(|&(term, _)| units_with[usize::from(term)] += 1);
        }
        let local = |(term, units)| masses.of(term) * rarity(units, document.units.len() + 1);
        document.masses = (0..=u8::MAX).zip(units_with).map(local).collect();
        let weights = UnitSignals::weights(weights::UNIT, question.length());
        let scores: Vec<_> =
            document.signals(question, masses).iter().map(|unit| unit.score(&weights)).collect();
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
        count_terms(self.hits_in(span)).iter().map(|&(term, _)| self.masses[usize::from(term)]).sum()
    }

    /// The unit that holds the byte at `offset`.
    pub fn unit_at(&self, offset: usize) -> Option<usize> {
        let at = self.units.partition_point(|unit| unit.span.end <= offset);
        self.units.get(at).filter(|unit| unit.span.contains(&offset)).map(|_| at)
    }

    /// Its units, likeliest first.
    pub fn best_units(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.units.len()).collect();
        order.sort_by(|&a, &b| self.chances[b].total_cmp(&self.chances[a]));
        order
    }

    /// Whether a unit is a test by its own look, whatever file it is in.
    pub fn is_test(&self, unit: usize) -> bool {
        let Unit { span, anchor, kind, .. } = &self.units[unit];
        let lead_in = clip(&self.text()[span.start..*anchor], 4096);
        let is_marked = lead_in
            .lines()
            .map(str::trim)
            .any(|line| line.starts_with("#[") && line.ends_with("test]") || line == "@Test");
        *kind == Kind::Function && (is_marked || self.units[unit].own_name().starts_with("test_"))
    }

    /// Each unit's signals.
    pub fn signals(&self, question: &Question, masses: &Masses) -> Vec<UnitSignals> {
        let mean_bytes = self.text().as_str().len().max(1) as f32 / self.units.len().max(1) as f32;
        let wants_tests = question.asks_for == Some(Class::Test);
        let measure = |(index, unit): (usize, &Unit)| {
            let hits = self.hits_in(&unit.span);
            let own_name = if unit.opens { unit.own_name() } else { "" };
            let name = NameMatch::new(masses, own_name, self.hits_in(&self.name_span(unit, own_name)));
            let mention = question.mentions.get(own_name).copied().unwrap_or_default();
            let phrase = masses.best_phrase(self.text().as_str(), hits);
            let mut signals = UnitSignals {
                phrase: phrase.mass,
                quote: phrase.quoted,
                name: name.mass,
                headline_name: name.headline_share,
                name_share: name.word_share,
                mentioned: mention.is_code.into(),
                mentioned_first: mention.in_headline.into(),
                owner_mentioned: unit
                    .owner()
                    .is_some_and(|owner| question.mentions.contains_key(owner))
                    .into(),
                is_symbol: (question.symbol() == Some(own_name)).into(),
                size: (unit.lines.count() as f32).ln() / 4.0,
                is_type: (unit.kind == Kind::Type).into(),
                is_text: (unit.kind == Kind::Text).into(),
                is_test: if wants_tests { -1.0 } else { 1.0 }
                    * f32::from(self.is_test(index) && Class::of(&self.path).is_none()),
                ..UnitSignals::default()
            };
            for (term, count) in count_terms(hits) {
                let worth = self.masses[usize::from(term)]
                    * repeats(count as f32, unit.span.len() as f32 / mean_bytes);
                signals.text += worth;
                signals.headline += if question.terms[usize::from(term)].in_headline { worth } else { 0.0 };
            }
            signals
        };
        let mut signals: Vec<_> = self.units.iter().enumerate().map(measure).collect();
        make_relative(&mut signals, |unit| &mut unit.text);
        make_relative(&mut signals, |unit| &mut unit.headline);
        make_relative(&mut signals, |unit| &mut unit.phrase);
        make_relative(&mut signals, |unit| &mut unit.name);
        signals
    }

    /// Where `name` is written, which may be a little past the anchor: `Pool::acquire`, `it("waits"`.
    fn name_span(&self, unit: &Unit, name: &str) -> Span {
        let near = clip(&self.text()[unit.anchor..unit.span.end], 2 * name.len() + 80);
        let start = unit.anchor + near.find(name).unwrap_or(0);
        start..(start + name.len()).min(unit.span.end)
    }
}
