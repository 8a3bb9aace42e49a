//! What the local ranking alone would list and show. It is the answer when there is no judge, and fills
//! in where the judge has not spoken.

use rayon::prelude::*;

use super::State;
use super::evidence::UnitId;
use crate::rank::{Candidate, Care, Class, Question};
use crate::workspace::FileId;

pub(super) const MAX_FILES: usize = 10;
/// A file is listed if it has this part of the best file's chance.
const MIN_FILE_CHANCE: f32 = 0.002;

/// How far down to go, for a question of a few words and for a bug report. The first has one answer and
/// is cheap to ask again. The second is about several places, and its reader expects to read.
const BRIEF: Depth = Depth {
    lead_chance: 0.015,
    chance_per_kb: 0.02,
    excerpt_bytes: 1_200.0,
    source_bytes: 5_500.0,
};
const LONG: Depth = Depth {
    lead_chance: 0.006,
    chance_per_kb: 0.008,
    excerpt_bytes: 300.0,
    source_bytes: 11_000.0,
};
/// From this [length](crate::rank::Question::length) on, a question is a bug report.
const REPORT_LENGTH: f32 = 0.5;
const MAX_LEADS: usize = 14;

struct Depth {
    /// A unit is listed if it has this chance, or is the best of a listed file.
    lead_chance: f32,
    /// A unit is shown if its chance of being the one sought pays for its bytes at this rate.
    chance_per_kb: f32,
    /// What an excerpt costs its reader beyond its source, so that a short one is not shown for being short.
    excerpt_bytes: f32,
    source_bytes: f32,
}

impl Depth {
    fn of(question: &Question) -> Self {
        let blend = |brief: f32, long: f32| {
            brief * (long / brief).powf((question.length() / REPORT_LENGTH).min(1.0))
        };
        Self {
            lead_chance: blend(BRIEF.lead_chance, LONG.lead_chance),
            chance_per_kb: blend(BRIEF.chance_per_kb, LONG.chance_per_kb),
            excerpt_bytes: blend(BRIEF.excerpt_bytes, LONG.excerpt_bytes),
            source_bytes: blend(BRIEF.source_bytes, LONG.source_bytes),
        }
    }
}

/// A quoted file may have to be parsed, so no further file is quoted once those before it are this large.
const SHOWN_FILES_BYTES: usize = 130_000;
/// One file counts for no more than this, so that a large first file leaves room for a second.
const MAX_COUNTED_BYTES: usize = SHOWN_FILES_BYTES * 2 / 3;
/// Files are parsed even if nothing of them will be shown, while they add up to no more than this.
const CHEAP_PARSE_BYTES: u64 = 24_000;

/// A unit worth pointing at.
pub(super) struct Pick {
    pub id: UnitId,
    /// The probability that it is the one sought.
    pub chance: f32,
    pub is_shown: bool,
}

/// The best files, down to where their chances fall away.
pub(super) fn files<'a>(state: &State<'a>) -> Vec<&'a Candidate> {
    let best = &state.ranking.best;
    best.iter()
        .take(MAX_FILES)
        .take_while(|file| file.chance >= best[0].chance * MIN_FILE_CHANCE)
        .collect()
}

/// The best matching test, if the answer is not one.
pub(super) fn best_test<'a>(state: &State<'a>) -> Option<&'a Candidate> {
    let best = &state.ranking.best;
    let is_apt = |test: &&Candidate| test.agreement >= best[0].agreement / 2.0;
    best.iter()
        .find(|file| file.class == Some(Class::Test))
        .filter(is_apt)
        .filter(|_| best[0].class.is_none())
}

/// The likeliest units of `files` that the judge has not ruled on. A weak match shows only the first.
pub(super) fn picks(state: &mut State, files: &[FileId], is_strong: bool) -> Vec<Pick> {
    let mut cheap = 0;
    let care = |&file: &FileId| {
        cheap += state.ranking.inventory[file].bytes;
        (
            file,
            if cheap <= CHEAP_PARSE_BYTES {
                Care::Parsed
            } else {
                Care::Rough
            },
        )
    };
    let cares = files.iter().map(care).collect();
    state.library.open_each(cares);

    // Choose among rough units first, so that a large file is parsed only if it must be to be quoted.
    let rough = choose(state, files, is_strong, &|_| true);
    let shown: Vec<_> = rough
        .iter()
        .filter(|pick| pick.is_shown)
        .map(|pick| pick.id)
        .collect();
    let (sure, doubtful): (Vec<_>, Vec<_>) = shown
        .into_par_iter()
        .partition(|&id| state.library.is_quotable(id));
    if doubtful.is_empty() {
        return rough;
    }
    state
        .library
        .open(doubtful.iter().map(|id| id.file), Care::Parsed);
    choose(state, files, is_strong, &|id| {
        sure.contains(&id) || state.library.has(id.file, Care::Parsed)
    })
}

fn choose(
    state: &State,
    files: &[FileId],
    is_strong: bool,
    may_show: &dyn Fn(UnitId) -> bool,
) -> Vec<Pick> {
    let mut units = Vec::new();
    for document in files.iter().filter_map(|&file| state.library.get(file)) {
        let file_chance = state.evidence.local_chance(document.id);
        let ids = document.best_units().into_iter().map(|unit| UnitId {
            file: document.id,
            unit,
        });
        let has_terms = |id: &UnitId| {
            !document.hits_in(&document.units[id.unit].span).is_empty() || document.hits.is_empty()
        };
        let open = ids
            .filter(|&id| state.evidence.unit(id).body.answer().is_none())
            .filter(has_terms);
        units.extend(open.take(MAX_LEADS).enumerate().map(|(place, id)| {
            (
                id,
                file_chance * document.chances[id.unit],
                place == 0,
                document,
            )
        }));
    }
    units.sort_by(|a, b| b.1.total_cmp(&a.1));

    let depth = Depth::of(state.ranking.question);
    let (mut picks, mut shown_files, mut source_bytes, mut parsed_bytes) =
        (Vec::new(), Vec::new(), 0, 0);
    for (place, (id, chance, is_best_of_file, document)) in units.into_iter().enumerate() {
        if !is_best_of_file && (place >= MAX_LEADS || chance < depth.lead_chance) {
            continue;
        }
        let bytes: usize = super::excerpt::spans(document, id.unit)
            .iter()
            .map(|span| span.len())
            .sum();
        let pays = chance * 1000.0 / (bytes as f32 + depth.excerpt_bytes) >= depth.chance_per_kb;
        let has_room = (source_bytes + bytes) as f32 <= depth.source_bytes
            && (shown_files.contains(&id.file) || parsed_bytes < SHOWN_FILES_BYTES);
        let is_shown = (source_bytes == 0 || is_strong && pays && has_room) && may_show(id);
        if is_shown {
            source_bytes += bytes;
            if !shown_files.contains(&id.file) {
                shown_files.push(id.file);
                parsed_bytes += document.text().as_str().len().min(MAX_COUNTED_BYTES);
            }
        }
        picks.push(Pick {
            id,
            chance,
            is_shown,
        });
    }
    picks
}
