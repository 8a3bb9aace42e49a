//! Ranks the units of several files against each other.
//!
//! They are scored from rough outlines, and again once their files are parsed around the best of
//! them. So little is parsed, and yet nothing unparsed is handed on.

use rayon::prelude::*;

use super::matched_file::MatchedFile;
use super::signals::{UnitSignals, softmax};
use super::unit_scorer::{Scored, UnitScorer};
use crate::code::UnitId;
use crate::lines::Span;
use crate::syntax::Unit;
use crate::workspace::FileId;

/// A reader is taken to look at this many.
pub const TRUSTED_UNITS: usize = 3;

/// Parsing around the best units can change which those are. It is done this many times at most.
const MAX_PARSING_ROUNDS: usize = 3;
/// A unit that is less likely than this is not worth a parse, unless it is the best.
const MIN_PROBABILITY: f32 = 0.004;

#[derive(Clone, Copy, Debug)]
pub struct RankedUnit {
    pub id: UnitId,
    /// That it is the one sought, among the units that it was ranked against.
    pub probability: f32,
    pub signals: UnitSignals,
    score: f32,
    is_parsed: bool,
}

/// The units of some files that have a term of the query, best first.
#[derive(Default)]
pub struct UnitRanking(Vec<RankedUnit>);

impl UnitRanking {
    fn new(mut units: Vec<RankedUnit>) -> Self {
        units.sort_by(|a, b| b.score.total_cmp(&a.score));
        let scores: Vec<f32> = units.iter().map(|unit| unit.score).collect();
        for (unit, probability) in units.iter_mut().zip(softmax(&scores)) {
            unit.probability = probability;
        }
        Self(units)
    }

    /// With those that are known only roughly, whose names and lines are not fit to print.
    pub fn all(&self) -> &[RankedUnit] {
        &self.0
    }

    /// Those that are likely and parsed.
    pub fn best(&self) -> impl Iterator<Item = &RankedUnit> {
        likely(self.0.iter().filter(|unit| unit.is_parsed))
    }

    /// That the one sought is among the first [`TRUSTED_UNITS`], if it is any of them.
    pub fn probability_of_trusted(&self) -> f32 {
        self.best()
            .take(TRUSTED_UNITS)
            .map(|unit| unit.probability)
            .sum()
    }

    /// That the one sought is in `file`.
    pub fn probability_of(&self, file: FileId) -> f32 {
        let own = self.0.iter().filter(|unit| unit.id.file == file);
        own.map(|unit| unit.probability).sum()
    }

    fn unparsed_among_best(&self, count: usize) -> Vec<UnitId> {
        let unparsed = likely(self.0.iter().take(count)).filter(|unit| !unit.is_parsed);
        unparsed.map(|unit| unit.id).collect()
    }
}

/// The first of `units`, which come best first, and the others down to [`MIN_PROBABILITY`].
fn likely<'a>(
    mut units: impl Iterator<Item = &'a RankedUnit>,
) -> impl Iterator<Item = &'a RankedUnit> {
    let first = units.next();
    let others = units.take_while(|unit| unit.probability >= MIN_PROBABILITY);
    first.into_iter().chain(others)
}

impl UnitScorer<'_> {
    /// Ranks the units of `files`, and parses the best `count`.
    pub fn rank(&self, files: &[FileId], count: usize) -> UnitRanking {
        let score_roughly = |&file| self.score_file(file, &[]);
        let mut by_file: Vec<_> = files
            .par_iter()
            .with_max_len(1)
            .map(score_roughly)
            .collect();
        let mut ranking = UnitRanking::new(by_file.concat());
        for _ in 0..MAX_PARSING_ROUNDS {
            let unparsed = ranking.unparsed_among_best(count);
            if unparsed.is_empty() {
                break;
            }
            let rescore = |(units, &file): (&mut Vec<RankedUnit>, &FileId)| {
                let own = unparsed.iter().filter(|unit| unit.file == file);
                let spans: Vec<Span> = own.map(|unit| unit.span()).collect();
                if !spans.is_empty() {
                    *units = self.score_file(file, &spans);
                }
            };
            by_file
                .par_iter_mut()
                .zip(files)
                .with_max_len(1)
                .for_each(rescore);
            ranking = UnitRanking::new(by_file.concat());
        }
        ranking
    }

    /// By an outline that is parsed at `spans`, and wherever it was parsed before.
    fn score_file(&self, id: FileId, spans: &[Span]) -> Vec<RankedUnit> {
        let Some(file) = self.match_around(id, spans) else {
            return Vec::new();
        };
        let units = self.units_pointed_at(&file);
        let scored = self.score(&file, &units);
        let ranked = |(unit, Scored { signals, score }): (&Unit, Scored)| RankedUnit {
            id: UnitId::new(id, unit),
            probability: 0.0,
            is_parsed: file.outline.is_parsed(&unit.span),
            score,
            signals,
        };
        units.into_iter().zip(scored).map(ranked).collect()
    }

    /// Those with a term or a line of a stack trace. All, if the file is a candidate for its path alone.
    fn units_pointed_at<'f>(&self, file: &'f MatchedFile) -> Vec<&'f Unit> {
        let mut units = Vec::from_iter(file.outline.units());
        if file.has_terms_in(&file.source.whole_span()) {
            let frames = self.sought.frames;
            units.retain(|unit| {
                file.has_terms_in(&unit.span)
                    || frames.weight_in(file.source.id, |line| unit.lines.contains(line)) > 0.0
            });
        }
        units
    }
}
