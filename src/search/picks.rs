//! Chooses, from the probabilities of files and units, which to list and which to show.

use crate::code::{UnitId, excerpt};
use crate::rank::{MAX_LEADS, STRONG, TRUSTED_UNITS};

/// Unless more are asked for.
pub(super) const MAX_FILES: usize = 10;
/// A file is listed if it has this share of the best file's probability.
const MIN_RELATIVE_PROBABILITY: f32 = 0.001;
const MIN_LEAD_PROBABILITY: f32 = 0.008;

/// A unit's source is shown if its probability pays for its bytes at this rate.
const PROBABILITY_PER_KB: f32 = 0.068;
/// What an excerpt costs its reader beyond its source, so that none is shown for being short.
const OVERHEAD_BYTES: usize = 300;

/// A unit that is worth pointing at.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pick {
    pub id: UnitId,
    pub probability: f32,
    pub is_shown: bool,
}

/// A file or a unit, with the probability that it is the one sought.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chance<Id> {
    pub id: Id,
    pub probability: f32,
}

/// Of `files`, which come best first, as many as are `wanted`, or else down to where they fall away.
pub(super) fn likely_files<Id>(
    files: impl Iterator<Item = Chance<Id>>,
    wanted: Option<usize>,
) -> impl Iterator<Item = Chance<Id>> {
    let mut files = files.peekable();
    let least = match (files.peek(), wanted) {
        (Some(best), None) => best.probability * MIN_RELATIVE_PROBABILITY,
        _ => 0.0,
    };
    (files.take(wanted.unwrap_or(MAX_FILES))).take_while(move |file| file.probability >= least)
}

/// Which of `units`, which come best first, to list, and which of those to show. The first of a
/// strong match is shown whatever it costs.
pub(super) fn likely_units(
    units: impl Iterator<Item = Chance<UnitId>>,
    confidence: f32,
) -> Vec<Pick> {
    let units: Vec<_> = units.take(MAX_LEADS).collect();
    // The units' own probabilities take for granted that one of them is the answer.
    let trusted = units
        .iter()
        .take(TRUSTED_UNITS)
        .map(|unit| unit.probability);
    let trust = (confidence / trusted.sum::<f32>()).min(1.0);
    let mut picks = Vec::new();
    for (place, unit) in units.into_iter().enumerate() {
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
