//! The *priors* are the local ranking's probabilities, which the judge's answers then move.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::code::UnitId;
use crate::rank::{Ranking, UnitScorer};
use crate::workspace::FileId;

/// What any file has. The ranking goes by words, and the file sought may share none with the query.
const LEAST_OF_FILE: f64 = 3e-4;
/// The same for a unit within its file.
const LEAST_SHARE: f64 = 2e-3;

#[derive(Debug, Default)]
pub(super) struct Priors {
    files: FxHashMap<FileId, FilePrior>,
    /// Each unit's share of its file's probability.
    shares: BTreeMap<UnitId, f64>,
}

#[derive(Clone, Copy, Debug, Default)]
struct FilePrior {
    /// That it is the file sought.
    probability: f64,
    /// That it has the unit sought, if its units were ranked. A file may be apt only as a whole.
    by_units: Option<f64>,
    /// Whether all of its units are known, and not only those that are among the locally best.
    is_parsed: bool,
}

impl Priors {
    pub fn new(ranking: &Ranking) -> Self {
        let mut priors = Self::default();
        for file in &ranking.best {
            let by_units = f64::from(ranking.units.probability_of(file.id));
            let prior = FilePrior {
                probability: file.probability.into(),
                by_units: (by_units > 0.0).then_some(by_units),
                is_parsed: false,
            };
            priors.files.insert(file.id, prior);
        }
        for unit in ranking.units.best() {
            let share = unit.probability / ranking.units.probability_of(unit.id.file);
            priors.shares.insert(unit.id, share.into());
        }
        priors
    }

    /// Parses those of `files` that are new, and learns all their units.
    pub fn learn_units(&mut self, files: impl Iterator<Item = FileId>, scorer: UnitScorer) {
        let is_new = |file: &FileId| !self.file(*file).is_parsed;
        let new: Vec<FileId> = files.filter(is_new).collect();
        let parsed = new
            .par_iter()
            .filter_map(|&id| Some((id, shares_in(id, scorer)?)));
        for (file, mut shares) in parsed.collect::<Vec<_>>() {
            // What the ranking gave its best stays, so that a judge of no worth changes no order.
            for (id, known) in self.shares.extract_if(UnitId::all_of(file), |_, _| true) {
                shares.entry(id).and_modify(|share| *share = known);
            }
            self.shares.extend(shares);
            self.files.entry(file).or_default().is_parsed = true;
        }
    }

    pub fn of_file(&self, file: FileId) -> f64 {
        self.file(file).probability + LEAST_OF_FILE
    }

    /// That the unit sought is in `file`.
    pub fn of_units_in(&self, file: FileId) -> f64 {
        let prior = self.file(file);
        prior.by_units.unwrap_or(prior.probability) + LEAST_OF_FILE
    }

    pub fn of_unit(&self, unit: UnitId) -> f64 {
        self.of_units_in(unit.file) * self.share(unit)
    }

    /// That `unit` is the one sought, if its file has that.
    pub fn share(&self, unit: UnitId) -> f64 {
        self.shares
            .get(&unit)
            .map_or(0.0, |&share| share)
            .max(LEAST_SHARE)
    }

    /// Every unit that is known.
    pub fn units(&self) -> impl Iterator<Item = UnitId> {
        self.shares.keys().copied()
    }

    pub fn units_of(&self, file: FileId) -> impl Iterator<Item = UnitId> {
        self.shares.range(UnitId::all_of(file)).map(|(&id, _)| id)
    }

    pub fn knows_all_units_of(&self, file: FileId) -> bool {
        self.file(file).is_parsed
    }

    fn file(&self, file: FileId) -> FilePrior {
        self.files.get(&file).copied().unwrap_or_default()
    }
}

fn shares_in(id: FileId, scorer: UnitScorer) -> Option<BTreeMap<UnitId, f64>> {
    let file = scorer.match_parsed(id)?;
    let ids = file
        .outline
        .units()
        .iter()
        .map(|unit| UnitId::new(id, unit));
    let shares = scorer.probabilities(&file).into_iter().map(f64::from);
    Some(ids.zip(shares).collect())
}

#[cfg(test)]
impl Priors {
    /// Files that are all as likely, and have only `units`.
    pub fn of_units(units: impl Iterator<Item = (UnitId, f64)>) -> Self {
        let shares: BTreeMap<UnitId, f64> = units.collect();
        let prior = FilePrior {
            probability: 0.05,
            by_units: None,
            is_parsed: true,
        };
        Self {
            files: shares.keys().map(|unit| (unit.file, prior)).collect(),
            shares,
        }
    }
}
