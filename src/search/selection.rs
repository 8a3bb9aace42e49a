//! The third stage: which units to read. Sketches choose among many, but only a judged body is selected.

use std::sync::Arc;

use super::State;
use super::evidence::{LEAD, PASS, Subject, UnitId, Verdict};
use super::plan::Reach;
use super::questions;
use super::round::{Round, Source, Stage};
use crate::jev::Item;
use crate::preview;
use crate::rank::{Care, Class, Document};
use crate::workspace::FileId;

const SKETCH_BYTES: usize = 130;
/// Under a budget, a longer body is sent as its signature and best ranges.
const BRIEF_BODY_BYTES: usize = 3_600;

/// Under a budget, units are drawn from this many files.
const OPEN_FILES: usize = 12;
/// Before the judge has spoken, from this many of the locally best.
const UNJUDGED_FILES: usize = 3;
/// A file that has not passed is read only if it has this part of the best file's odds.
const MIN_ODDS: f32 = 0.02;

/// How the odds of a unit are put together. The judge has read the text and counts for more than
/// the local chance, which only counted words.
const ANSWER_WEIGHT: f32 = 2.0;
const LOCAL_FILE_WEIGHT: f32 = 0.6;
const LOCAL_UNIT_WEIGHT: f32 = 0.8;
/// A sketch shows little, so a middling answer to it already speaks for the unit.
const NEUTRAL_SKETCH: f32 = 0.35;
/// Past this, a surer answer says no more about which file to read.
const MAX_ANSWER_ODDS: f32 = 1.2;

pub(super) fn plan(state: &mut State, round: &mut Round) {
    let (shares, reach) = (round.shares, round.ledger.reach);
    if shares.sketches == 0 && shares.bodies == 0 {
        return;
    }
    let queue = queue(state, reach);
    if let Some(mut packer) = round.packer(Stage::Selection, shares.sketches) {
        for (id, document) in queue
            .iter()
            .filter(|(id, _)| state.evidence.unit(*id).sketch == Verdict::Unasked)
        {
            let item = Item::new(
                preview::sketch(document, id.unit, SKETCH_BYTES),
                &questions::SKETCH,
            );
            if !packer.offer(Subject::Sketch(*id), item, vec![Source::from(&**document)]) {
                break;
            }
        }
    }
    if let Some(mut packer) = round.packer(Stage::Selection, shares.bodies) {
        for (id, document) in queue
            .iter()
            .take_while(|_| !state.ranking.cancel.is_raised())
        {
            let item = Item::new(
                preview::body(document, id.unit, body_bytes(reach)),
                &questions::BODY,
            );
            if !packer.offer(Subject::Body(*id), item, vec![Source::from(&**document)]) {
                break;
            }
        }
    }
}

pub(super) fn body_bytes(reach: Reach) -> usize {
    if reach == Reach::BestFirst {
        BRIEF_BODY_BYTES
    } else {
        preview::BODY_BYTES
    }
}

/// The units whose bodies have not been asked about, likeliest first.
fn queue(state: &mut State, reach: Reach) -> Vec<(UnitId, Arc<Document>)> {
    let files = files(state, reach);
    let best = files.first().map_or(0.0, |(_, odds)| *odds);
    state
        .library
        .open(files.iter().map(|(file, _)| *file), Care::Parsed);
    let mut queue = Vec::new();
    for (file, file_odds) in files {
        let Some(document) = state.library.get(file) else {
            continue;
        };
        let is_read_whole = reach == Reach::WholeTree
            || state
                .evidence
                .files
                .get(&file)
                .is_some_and(|file| file.is_admitted());
        for (unit, chance) in document.chances.iter().enumerate() {
            let (id, known) = (
                UnitId { file, unit },
                state.evidence.unit(UnitId { file, unit }),
            );
            let odds = file_odds
                + LOCAL_UNIT_WEIGHT * chance.ln()
                + ANSWER_WEIGHT * known.sketch.log_odds(NEUTRAL_SKETCH);
            if known.body == Verdict::Unasked && (is_read_whole || odds >= best + MIN_ODDS.ln()) {
                queue.push((odds, id, Arc::clone(document)));
            }
        }
    }
    queue.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    queue
        .into_iter()
        .map(|(_, id, document)| (id, document))
        .collect()
}

/// The files worth reading in, with their log-odds, likeliest first.
fn files(state: &State, reach: Reach) -> Vec<(FileId, f32)> {
    let (ranking, evidence) = (state.ranking, &state.evidence);
    let mut files: Vec<FileId> = match reach {
        Reach::WholeTree => ranking
            .inventory
            .top()
            .files()
            .filter(|file| !ranking.best.iter().any(|best| best.copies.contains(file)))
            .collect(),
        Reach::BestFirst | Reach::Thorough => {
            let unjudged = ranking
                .best
                .iter()
                .take(UNJUDGED_FILES)
                .filter(|file| file.class != Some(Class::Data));
            let unjudged = unjudged
                .map(|file| file.id)
                .filter(|&file| evidence.preview(file).answer().is_none());
            let likely = evidence
                .files
                .iter()
                .filter(|(_, file)| file.is_admitted() || file.preview.is_above(LEAD));
            likely.map(|(&file, _)| file).chain(unjudged).collect()
        }
    };
    files.sort_unstable();
    files.dedup();
    let odds = |file: FileId| {
        let body = evidence
            .files
            .get(&file)
            .map_or(0.0, |file| file.best_body().log_odds(PASS).max(0.0));
        let answer = evidence
            .preview(file)
            .log_odds(PASS)
            .max(body)
            .min(MAX_ANSWER_ODDS);
        let answer = if body > 0.0 {
            answer
        } else {
            answer.min(evidence.preview(file).log_odds(PASS))
        };
        ANSWER_WEIGHT * answer + LOCAL_FILE_WEIGHT * evidence.local_chance(file).ln()
    };
    let mut files: Vec<_> = files.into_iter().map(|file| (file, odds(file))).collect();
    files.sort_by(|a, b| b.1.total_cmp(&a.1));
    let best = files.first().map_or(0.0, |(_, odds)| *odds);
    let is_admitted = |file: &FileId| {
        evidence
            .files
            .get(file)
            .is_some_and(|file| file.is_admitted())
    };
    files.retain(|(file, odds)| {
        reach == Reach::WholeTree || is_admitted(file) || *odds >= best + MIN_ODDS.ln()
    });
    if reach == Reach::BestFirst {
        let is_unread = |file: &FileId| {
            let asked = evidence.files.get(file).map_or(0, |file| {
                file.units
                    .values()
                    .filter(|unit| unit.body != Verdict::Unasked)
                    .count()
            });
            !state.library.has(*file, Care::Parsed)
                || state
                    .library
                    .get(*file)
                    .is_some_and(|document| asked < document.units.len())
        };
        files = files
            .into_iter()
            .filter(|(file, _)| is_unread(file))
            .take(OPEN_FILES)
            .collect();
    }
    files
}
