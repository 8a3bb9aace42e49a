//! What the local ranking alone would list and show. That is the answer when there is no judge, and
//! fills in where the judge has not spoken.

use rayon::prelude::*;

use super::ranked::Ranked;
use crate::code::{UnitId, excerpt};
use crate::judge::Verdicts;
use crate::lines::Span;
use crate::rank::{Candidate, Ranking};
use crate::workspace::FileId;

pub(super) const MAX_FILES: usize = 10;
/// A file is listed if it has this share of the best file's probability.
const MIN_RELATIVE_PROBABILITY: f32 = 0.002;
const MAX_LEADS: usize = 14;

/// Parsing around the picks can change the picks. It is done this many times at most.
const MAX_PARSING_ROUNDS: usize = 3;

/// A query of a few words has one answer, and is cheap to ask again.
const FOR_SHORT_QUERY: Generosity = Generosity {
    lead_probability: 0.015,
    probability_per_kb: 0.02,
    overhead_bytes: 1_200.0,
    source_bytes: 5_500.0,
};
/// A bug report is about several places, and its reader expects to read.
const FOR_BUG_REPORT: Generosity = Generosity {
    lead_probability: 0.006,
    probability_per_kb: 0.008,
    overhead_bytes: 300.0,
    source_bytes: 11_000.0,
};
/// From this [wordiness](crate::rank::Query::wordiness) on, a query is a bug report.
const BUG_REPORT_WORDINESS: f32 = 0.5;

/// How far down the ranking a report goes.
#[derive(Clone, Copy)]
struct Generosity {
    /// A unit is listed if it has this probability, or is the best of a listed file.
    lead_probability: f32,
    /// A unit is shown if its probability pays for its bytes at this rate.
    probability_per_kb: f32,
    /// What an excerpt costs its reader beyond its source, so that none is shown for being short.
    overhead_bytes: f32,
    source_bytes: f32,
}

impl Generosity {
    fn new(wordiness: f32, is_strong: bool) -> Self {
        let toward_report = (wordiness / BUG_REPORT_WORDINESS).min(1.0);
        let blend = |field: fn(Self) -> f32| {
            let short = field(FOR_SHORT_QUERY);
            short * (field(FOR_BUG_REPORT) / short).powf(toward_report)
        };
        Self {
            lead_probability: blend(|it| it.lead_probability),
            probability_per_kb: blend(|it| it.probability_per_kb),
            overhead_bytes: blend(|it| it.overhead_bytes),
            // Of a weak match, only the first unit is shown.
            source_bytes: if is_strong {
                blend(|it| it.source_bytes)
            } else {
                0.0
            },
        }
    }

    fn is_worth_showing(self, unit: &Pick, bytes_so_far: usize) -> bool {
        let kilobytes = (unit.bytes as f32 + self.overhead_bytes) / 1000.0;
        unit.probability / kilobytes >= self.probability_per_kb
            && (bytes_so_far + unit.bytes) as f32 <= self.source_bytes
    }
}

/// A unit that may be worth pointing at.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pick {
    pub id: UnitId,
    /// That it is the one sought, among the units of all files.
    pub probability: f32,
    pub is_shown: bool,
    /// What showing it would take.
    bytes: usize,
    is_best_of_file: bool,
    is_parsed: bool,
}

/// The best files, down to where their probabilities fall away.
pub(super) fn likely_files(ranking: &Ranking) -> &[Candidate] {
    let best = &ranking.best[..ranking.best.len().min(MAX_FILES)];
    let least = best.first().map_or(0.0, |it| it.probability) * MIN_RELATIVE_PROBABILITY;
    let count = best.iter().take_while(|it| it.probability >= least).count();
    &best[..count]
}

/// The likeliest units of `files` whose bodies the judge has not ruled on, likeliest first.
///
/// They are chosen from rough outlines, and then again once the files are parsed around them, so
/// that little is parsed and yet nothing unparsed is printed.
pub(super) fn likely_units(ranked: &Ranked, verdicts: &Verdicts, files: &[FileId]) -> Vec<Pick> {
    let generosity = Generosity::new(ranked.ranking.query.wordiness(), ranked.ranking.is_strong());
    // With no spans, nothing more is parsed. A file keeps what has been, so each round adds to it.
    let mut by_file: Vec<Vec<Pick>> = files
        .par_iter()
        .map(|&file| best_units(ranked, verdicts, file, &[]))
        .collect();
    for _ in 0..MAX_PARSING_ROUNDS {
        let picks = choose(by_file.concat(), generosity);
        if picks.iter().all(|pick| pick.is_parsed) {
            return picks;
        }
        by_file
            .par_iter_mut()
            .zip(files)
            .with_max_len(1)
            .for_each(|(units, &file)| {
                let unparsed = picks
                    .iter()
                    .filter(|it| it.id.file == file && !it.is_parsed);
                let spans: Vec<Span> = unparsed.map(|pick| pick.id.span()).collect();
                if !spans.is_empty() {
                    *units = best_units(ranked, verdicts, file, &spans);
                }
            });
    }
    let mut parsed = by_file.concat();
    parsed.retain(|pick| pick.is_parsed);
    choose(parsed, generosity)
}

/// The likeliest units of one file, by an outline that is parsed at least at `spans`.
fn best_units(ranked: &Ranked, verdicts: &Verdicts, id: FileId, spans: &[Span]) -> Vec<Pick> {
    let Some(file) = ranked.match_around(id, spans) else {
        return Vec::new();
    };
    let probabilities = ranked
        .ranking
        .unit_probabilities(&file, ranked.corpus.class(id));
    // A file may be listed for its path alone.
    let has_terms = file.has_terms_in(&file.source.whole_span());
    let mut units: Vec<_> = (file.outline.units().iter().zip(probabilities))
        .filter(|(unit, _)| !has_terms || file.has_terms_in(&unit.span))
        .filter(|(unit, _)| !verdicts.unit(UnitId::new(id, unit)).body.is_answered())
        .collect();
    units.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    let best = units.into_iter().take(MAX_LEADS).enumerate();
    best.map(|(place, (unit, probability))| Pick {
        id: UnitId::new(id, unit),
        probability: verdicts.prior(id) * probability,
        is_shown: false,
        bytes: excerpt::estimated_bytes(&file.source, &file.outline, unit),
        is_best_of_file: place == 0,
        is_parsed: file.outline.is_parsed(&unit.span),
    })
    .collect()
}

/// Which of `units` to list, likeliest first, and which of those to show. The first always is.
fn choose(mut units: Vec<Pick>, generosity: Generosity) -> Vec<Pick> {
    units.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    let mut picks = Vec::new();
    let mut source_bytes = 0;
    for (place, mut unit) in units.into_iter().enumerate() {
        let is_likely = place < MAX_LEADS && unit.probability >= generosity.lead_probability;
        if is_likely || unit.is_best_of_file {
            unit.is_shown = picks.is_empty() || generosity.is_worth_showing(&unit, source_bytes);
            if unit.is_shown {
                source_bytes += unit.bytes;
            }
            picks.push(unit);
        }
    }
    picks
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether each listed unit is shown, for units of one file with these probabilities and sizes.
    fn shown(units: &[(f32, usize)], is_strong: bool) -> Vec<bool> {
        let units = units
            .iter()
            .enumerate()
            .map(|(at, &(probability, bytes))| Pick {
                id: UnitId {
                    file: FileId(0),
                    start: at,
                    end: at + 1,
                },
                probability,
                is_shown: false,
                bytes,
                is_best_of_file: at == 0,
                is_parsed: true,
            });
        let picks = choose(units.collect(), Generosity::new(0.0, is_strong));
        picks.iter().map(|pick| pick.is_shown).collect()
    }

    #[test]
    fn a_further_unit_is_shown_if_its_probability_pays_for_its_bytes() {
        let units = [(0.6, 900), (0.05, 3_000), (0.04, 300), (0.001, 10)];
        assert_eq!(shown(&units, true), [true, false, true]);
        assert_eq!(shown(&units, false), [true, false, false]);
    }
}
