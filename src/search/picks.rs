//! What the local ranking alone would list and show. That is the answer when there is no judge, and
//! fills in where the judge has not spoken.

use crate::code::{UnitId, excerpt};
use crate::rank::{Candidate, MAX_LEADS, Ranking, STRONG, UnitRanking};

/// Unless more are asked for.
pub(super) const MAX_FILES: usize = 10;
/// A file is listed if it has this share of the best file's probability.
const MIN_RELATIVE_PROBABILITY: f32 = 0.004;
const MIN_LEAD_PROBABILITY: f32 = 0.008;

/// A unit's source is shown if its probability pays for its bytes at this rate.
const PROBABILITY_PER_KB: f32 = 0.075;
/// What an excerpt costs its reader beyond its source, so that none is shown for being short.
const OVERHEAD_BYTES: usize = 300;

/// A unit that is worth pointing at.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pick {
    pub id: UnitId,
    pub probability: f32,
    pub is_shown: bool,
}

/// The best files: as many as are `wanted`, or else down to where their probabilities fall away.
pub(super) fn likely_files(ranking: &Ranking, wanted: Option<usize>) -> Vec<&Candidate> {
    let files = ranking.best.iter().chain(&ranking.rest);
    if let Some(count) = wanted {
        return files.take(count).collect();
    }
    let least = ranking.best.first().map_or(0.0, |it| it.probability) * MIN_RELATIVE_PROBABILITY;
    let best = files.take(MAX_FILES);
    best.take_while(|file| file.probability >= least).collect()
}

/// Which of `units` to list, likeliest first, and which of those to show. The first of a strong
/// match is shown whatever it costs.
pub(super) fn likely_units(units: &UnitRanking, confidence: f32) -> Vec<Pick> {
    // The units' own probabilities take for granted that one of them is the answer.
    let trust = (confidence / units.probability_of_trusted()).min(1.0);
    let mut picks = Vec::new();
    for (place, unit) in units.best().take(MAX_LEADS).enumerate() {
        if place == 0 || unit.probability >= MIN_LEAD_PROBABILITY {
            picks.push(Pick {
                id: unit.id,
                probability: unit.probability,
                is_shown: place == 0 && confidence >= STRONG
                    || trust * unit.probability >= price_of_source(unit.id),
            });
        }
    }
    picks
}

/// The probability that pays for showing a unit.
fn price_of_source(unit: UnitId) -> f32 {
    let bytes = unit.span().len().min(excerpt::MAX_SHOWN_BYTES) + OVERHEAD_BYTES;
    PROBABILITY_PER_KB * bytes as f32 / 1000.0
}
