//! The *beliefs* are the local priors, moved by the judge's answers as far as its worth allows.
//!
//! They order what is asked next, and what is reported. With a judge of no worth, they are the priors.

use std::collections::BTreeMap;

use super::verdicts::{FileVerdicts, LEAD, PASS, Verdict, Verdicts};
use super::worth::{Background, Heard, Worth};
use crate::code::UnitId;
use crate::rank::{Ranking, TRUSTED_UNITS};
use crate::workspace::FileId;

/// Even a good judge fails to see the answer this often, so no "no" counts for more.
const OVERSIGHT: f64 = 0.03;
/// A yes is believed if it multiplies the odds by this much.
const MIN_BELIEVED_FACTOR: f64 = 10.0;
/// A lead is this many spreads above the background.
const MIN_LEAD_DISTANCE: f64 = 1.5;
/// A sketch shows the judge only so much of a unit.
const CLARITY_OF_SKETCH: f64 = 0.6;
/// How much the answer to "should it be read first?" counts, among files that passed.
const PRIORITY_WEIGHT: f64 = 0.5;
/// With a selected unit, this much confidence ends the search for files.
const SETTLING_CONFIDENCE: f32 = 0.9;
/// The local ranking is never taken to be surer than this, either way.
const MAX_PRIOR: f64 = 0.98;

/// How likely a file or a unit is to be sought.
#[derive(Clone, Copy, Debug)]
pub struct Belief<Id> {
    pub id: Id,
    /// Unlike probabilities, these keep their order when they are very high.
    pub log_odds: f64,
}

impl<Id: Ord> Belief<Id> {
    pub fn probability(&self) -> f32 {
        probability(self.log_odds) as f32
    }

    pub fn likeliest_first(beliefs: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut beliefs: Vec<Self> = beliefs.collect();
        beliefs.sort_by(|a, b| b.log_odds.total_cmp(&a.log_odds).then(a.id.cmp(&b.id)));
        beliefs
    }
}

pub struct Beliefs<'a> {
    pub verdicts: &'a Verdicts,
    worth: Worth,
    previews: Background,
    sketches: Background,
    bodies: Background,
    /// The mean answer to "should it be read first?", as log-odds. Only a difference from it counts.
    usual_priority: f64,
    /// By what all that was said of a file and its units multiplies its odds.
    file_factors: BTreeMap<FileId, f64>,
}

impl<'a> Beliefs<'a> {
    pub fn new(verdicts: &'a Verdicts) -> Self {
        let priors = &verdicts.priors;
        let previews = (verdicts.files.iter()).map(|(&id, it)| (it.preview, priors.of_file(id)));
        let sketches = verdicts
            .units()
            .map(|(id, it)| (it.sketch, priors.of_unit(id)));
        let bodies = verdicts
            .units()
            .map(|(id, it)| (it.body, priors.of_unit(id)));
        let (previews, sketches, bodies) = (heard(previews), heard(sketches), heard(bodies));

        // Previews are the most, so the other kinds are expected to be answered as they are.
        let of_previews = Background::of(&previews, Background::EXPECTED);
        let of_bodies = Background::beside(&bodies, of_previews);
        let priorities: Vec<f64> = verdicts
            .files
            .values()
            .filter_map(|it| it.priority.log_odds())
            .collect();
        let mut beliefs = Self {
            verdicts,
            worth: Worth::unknown()
                .after(&previews, of_previews)
                .after(&bodies, of_bodies),
            previews: of_previews,
            sketches: Background::beside(&sketches, of_previews),
            bodies: of_bodies,
            usual_priority: priorities.iter().sum::<f64>() / priorities.len().max(1) as f64,
            file_factors: BTreeMap::new(),
        };
        let factors = (verdicts.files.iter()).map(|(&id, file)| (id, beliefs.weigh_file(id, file)));
        beliefs.file_factors = factors.collect();
        beliefs
    }

    pub fn file(&self, id: FileId) -> Belief<FileId> {
        let log_odds = log_odds(self.verdicts.priors.of_file(id)) + self.file_factor(id).ln();
        Belief { id, log_odds }
    }

    /// That its file has the unit sought, and that it is the one.
    pub fn unit(&self, id: UnitId) -> Belief<UnitId> {
        let priors = &self.verdicts.priors;
        let of_file = odds(priors.of_units_in(id.file)) * self.file_factor(id.file);
        let in_file = odds(priors.share(id)) * allowing_for_oversight(self.unit_factor(id));
        let both = of_file * in_file / (1.0 + of_file + in_file);
        Belief {
            id,
            log_odds: both.ln(),
        }
    }

    /// Every unit that is known, likeliest first.
    pub fn units(&self) -> Vec<Belief<UnitId>> {
        Belief::likeliest_first(self.verdicts.priors.units().map(|id| self.unit(id)))
    }

    /// Whether its body passed, and that is believed.
    pub fn is_selected(&self, unit: UnitId) -> bool {
        self.is_believed_yes(self.verdicts.unit(unit).body, self.bodies)
    }

    /// Whether the answer about its body makes it worth pointing at.
    pub fn is_lead(&self, unit: UnitId) -> bool {
        let body = self.verdicts.unit(unit).body;
        let distance = body.log_odds().map(|it| self.bodies.distance(it));
        body.is_above(LEAD) && distance >= Some(MIN_LEAD_DISTANCE)
    }

    /// Whether its preview or one of its bodies passed, and that is believed.
    pub fn is_admitted(&self, file: FileId) -> bool {
        self.is_believed_yes(self.verdicts.preview(file), self.previews) || self.has_selected(file)
    }

    pub fn has_selected(&self, file: FileId) -> bool {
        self.is_believed_yes(self.verdicts.best_body(file), self.bodies)
    }

    /// Likeliest first.
    pub fn admitted(&self) -> impl Iterator<Item = FileId> {
        let admitted = self
            .verdicts
            .files
            .keys()
            .filter(|&&it| self.is_admitted(it));
        let beliefs = Belief::likeliest_first(admitted.map(|&id| self.file(id)));
        beliefs.into_iter().map(|file| file.id)
    }

    /// The judged units for which `holds`, likeliest first.
    pub fn units_that(&self, holds: impl Fn(&Self, UnitId) -> bool) -> Vec<UnitId> {
        let ids = self.verdicts.units().map(|(id, _)| id);
        let beliefs = ids.filter(|&id| holds(self, id)).map(|id| self.unit(id));
        Belief::likeliest_first(beliefs)
            .iter()
            .map(|unit| unit.id)
            .collect()
    }

    /// The probability that one of the first three units is the answer: the local confidence, moved
    /// by how much more speaks for those than spoke for the local three.
    pub fn confidence(&self, ranking: &Ranking) -> f32 {
        let priors = &self.verdicts.priors;
        let support = |unit: &Belief<UnitId>| {
            let by_both = self.preview_factor(unit.id.file) * self.unit_factor(unit.id);
            priors.of_unit(unit.id) * allowing_for_oversight(by_both)
        };
        let now: f64 = self.units().iter().take(TRUSTED_UNITS).map(support).sum();
        let before = f64::from(ranking.units.probability_of_trusted());
        let local = f64::from(ranking.confidence()).max(1.0 - MAX_PRIOR);
        if before == 0.0 {
            return probability(now.ln()) as f32;
        }
        probability(log_odds(local) + (now / before).ln()) as f32
    }

    /// Whether the answer has been found, and only the follow-up remains.
    pub fn is_settled(&self, ranking: &Ranking) -> bool {
        let has_selection = self.verdicts.units().any(|(id, _)| self.is_selected(id));
        has_selection && self.confidence(ranking) >= SETTLING_CONFIDENCE
    }

    fn is_believed_yes(&self, verdict: Verdict, background: Background) -> bool {
        verdict.is_above(PASS) && self.factor(verdict, background, 1.0) >= MIN_BELIEVED_FACTOR
    }

    /// 1 if there is no answer.
    fn factor(&self, verdict: Verdict, background: Background, clarity: f64) -> f64 {
        let distance = verdict.log_odds().map(|it| background.distance(it));
        distance.map_or(1.0, |distance| self.worth.factor(distance, clarity))
    }

    /// A brief preview may simply not show the body that passed.
    fn preview_factor(&self, file: FileId) -> f64 {
        let factor = self.factor(self.verdicts.preview(file), self.previews, 1.0);
        if self.has_selected(file) {
            factor.max(1.0)
        } else {
            factor
        }
    }

    /// A body has all that its sketch had, so the two are not counted together.
    fn unit_factor(&self, id: UnitId) -> f64 {
        let unit = self.verdicts.unit(id);
        if unit.body.is_answered() {
            self.factor(unit.body, self.bodies, 1.0)
        } else {
            self.factor(unit.sketch, self.sketches, CLARITY_OF_SKETCH)
        }
    }

    fn file_factor(&self, file: FileId) -> f64 {
        self.file_factors.get(&file).copied().unwrap_or(1.0)
    }

    fn weigh_file(&self, id: FileId, file: &FileVerdicts) -> f64 {
        let priors = &self.verdicts.priors;
        let asked: f64 = file.units.keys().map(|&it| priors.share(it)).sum();
        let by_asked = file
            .units
            .keys()
            .map(|&it| priors.share(it) * self.unit_factor(it));
        let by_units = (1.0 - asked).max(0.0) + by_asked.sum::<f64>();
        let by_preview = self.preview_factor(id);
        let by_priority = (file.priority.log_odds()).map_or(1.0, |it| {
            (PRIORITY_WEIGHT * (it - self.usual_priority)).exp()
        });
        allowing_for_oversight(by_preview * allowing_for_oversight(by_units) * by_priority)
    }
}

fn heard(verdicts: impl Iterator<Item = (Verdict, f64)>) -> Vec<Heard> {
    let answered = |(verdict, prior): (Verdict, f64)| {
        Some(Heard {
            log_odds: verdict.log_odds()?,
            prior,
        })
    };
    verdicts.filter_map(answered).collect()
}

fn allowing_for_oversight(factor: f64) -> f64 {
    OVERSIGHT + (1.0 - OVERSIGHT) * factor
}

fn odds(prior: f64) -> f64 {
    let prior = prior.min(MAX_PRIOR);
    prior / (1.0 - prior)
}

fn log_odds(prior: f64) -> f64 {
    odds(prior).ln()
}

fn probability(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}
