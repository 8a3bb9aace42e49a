//! The third stage: which units to read. Sketches choose among many, but only a body can be selected.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::context::Context;
use super::preview;
use super::round::{Round, Stage};
use super::strategy::{Reading, Shares};
use super::verdicts::{LEAD, PASS, Subject, Verdict, Verdicts};
use crate::code::{Class, UnitId};
use crate::workspace::FileId;

const SKETCH_BYTES: usize = 130;

/// Until the judge has spoken of them, this many of the locally best files are read on trust.
const TRUSTED_FILES: usize = 3;
/// What has not passed is read only if it has this share of the best file's odds.
const MIN_RELATIVE_ODDS: f32 = 0.02;

/// How the odds of a unit are put together. The judge has read the text, and counts for more than
/// the local ranking, which only counted words.
const ANSWER_WEIGHT: f32 = 2.0;
const FILE_PRIOR_WEIGHT: f32 = 0.6;
const UNIT_PRIOR_WEIGHT: f32 = 0.8;
/// A sketch shows little, so a middling answer to it already speaks for the unit.
const NEUTRAL_SKETCH: f32 = 0.35;
/// Past this, a surer answer says no more about which file to read.
const MAX_ANSWER_LOG_ODDS: f32 = 1.2;

/// The units of the files that have been chosen for reading, so that planning needs no open file.
#[derive(Default)]
pub(super) struct UnitPriors(BTreeMap<FileId, Vec<UnitPrior>>);

struct UnitPrior {
    id: UnitId,
    /// By the local ranking, that it is the unit sought if its file is the file.
    probability: f32,
}

impl UnitPriors {
    fn load(&mut self, context: &Context, files: &[Likely<FileId>]) {
        let loaded: Vec<_> = files
            .par_iter()
            .filter(|file| !self.0.contains_key(&file.id))
            .map(|file| (file.id, priors_of(context, file.id).unwrap_or_default()))
            .collect();
        self.0.extend(loaded);
    }

    fn are_all_asked(&self, file: FileId, verdicts: &Verdicts) -> bool {
        self.0.get(&file).is_some_and(|units| {
            units
                .iter()
                .all(|unit| verdicts.unit(unit.id).body != Verdict::Unasked)
        })
    }
}

fn priors_of(context: &Context, id: FileId) -> Option<Vec<UnitPrior>> {
    let file = context.parsed(id)?;
    let units = file
        .outline
        .units()
        .iter()
        .zip(context.unit_probabilities(&file));
    let priors = units.map(|(unit, probability)| UnitPrior {
        id: UnitId::new(id, unit),
        probability,
    });
    Some(priors.collect())
}

/// A file or a unit, with its log-odds of being the one sought.
#[derive(Clone, Copy, Debug)]
struct Likely<Id> {
    id: Id,
    log_odds: f32,
}

fn sort_likeliest_first<Id: Ord>(all: &mut [Likely<Id>]) {
    all.sort_by(|a, b| b.log_odds.total_cmp(&a.log_odds).then(a.id.cmp(&b.id)));
}

pub(super) fn offer(
    context: &Context,
    verdicts: &Verdicts,
    priors: &mut UnitPriors,
    shares: Shares,
    round: &mut Round,
) {
    if shares.sketches == 0 && shares.bodies == 0 {
        return;
    }
    let reading = context.strategy.reading;
    let files = files_to_read(
        candidate_files(context, verdicts),
        reading,
        verdicts,
        priors,
    );
    priors.load(context, &files);
    let queue = unread_units(&files, reading, verdicts, priors);

    let unsketched = queue
        .iter()
        .filter(|&&id| verdicts.unit(id).sketch == Verdict::Unasked);
    let sketches: Vec<Subject> = unsketched.copied().map(Subject::Sketch).collect();
    let offers = context.unit_offers(&sketches, |file, unit| {
        preview::sketch(file, unit, SKETCH_BYTES)
    });
    round.take(Stage::Declarations, shares.sketches, offers);

    let bodies: Vec<Subject> = queue.into_iter().map(Subject::Body).collect();
    let body_bytes = context.strategy.body_bytes;
    let offers = context.unit_offers(&bodies, |file, unit| preview::body(file, unit, body_bytes));
    round.take(Stage::Declarations, shares.bodies, offers);
}

/// The files that anything speaks for.
fn candidate_files(context: &Context, verdicts: &Verdicts) -> BTreeSet<FileId> {
    let Context {
        corpus, ranking, ..
    } = context;
    if context.strategy.reading == Reading::Everything {
        let all: BTreeSet<FileId> = corpus.inventory.top().files().collect();
        return &all - &ranking.copies().collect();
    }
    let trusted = (ranking.best.iter().take(TRUSTED_FILES))
        .filter(|file| file.class != Class::Data && !verdicts.preview(file.id).is_answered())
        .map(|file| file.id);
    let favoured = (verdicts.files.iter())
        .filter(|(_, file)| file.is_admitted() || file.preview.is_above(LEAD))
        .map(|(&id, _)| id);
    trusted.chain(favoured).collect()
}

/// Those of `candidates` that are worth reading in this round, likeliest first.
fn files_to_read(
    candidates: BTreeSet<FileId>,
    reading: Reading,
    verdicts: &Verdicts,
    priors: &UnitPriors,
) -> Vec<Likely<FileId>> {
    let mut files: Vec<_> = (candidates.into_iter())
        .map(|id| Likely {
            id,
            log_odds: log_odds_of_file(id, verdicts),
        })
        .collect();
    sort_likeliest_first(&mut files);
    if let Reading::Likeliest(count) = reading {
        let floor = least_log_odds(&files);
        files.retain(|file| verdicts.is_admitted(file.id) || file.log_odds >= floor);
        files.retain(|file| !priors.are_all_asked(file.id, verdicts));
        // Doubtful files are never read to their end, and must not keep an admitted one waiting.
        let first_admitted = files.iter().position(|it| verdicts.is_admitted(it.id));
        if let Some(place) = first_admitted.filter(|&place| place >= count) {
            files.swap(place, count - 1);
        }
        files.truncate(count);
    }
    files
}

/// A body that passed can speak for its file. One that failed does not speak against it.
fn log_odds_of_file(file: FileId, verdicts: &Verdicts) -> f32 {
    let mut by_judge = verdicts.preview(file).log_odds(PASS);
    let best_body = verdicts.best_body(file);
    if best_body.is_above(PASS) {
        by_judge = by_judge.max(best_body.log_odds(PASS));
    }
    ANSWER_WEIGHT * by_judge.min(MAX_ANSWER_LOG_ODDS)
        + FILE_PRIOR_WEIGHT * verdicts.prior(file).ln()
}

fn least_log_odds(files: &[Likely<FileId>]) -> f32 {
    files.first().map_or(0.0, |best| best.log_odds) + MIN_RELATIVE_ODDS.ln()
}

/// The units of `files` whose bodies are worth asking about and have not been, likeliest first.
fn unread_units(
    files: &[Likely<FileId>],
    reading: Reading,
    verdicts: &Verdicts,
    priors: &UnitPriors,
) -> Vec<UnitId> {
    // The floor sinks as the better files are read to their end and drop out of `files`.
    let floor = least_log_odds(files);
    let mut units = Vec::new();
    for file in files {
        let is_read_whole = reading == Reading::Everything || verdicts.is_admitted(file.id);
        for &UnitPrior { id, probability } in &priors.0[&file.id] {
            let known = verdicts.unit(id);
            let log_odds = file.log_odds
                + UNIT_PRIOR_WEIGHT * probability.ln()
                + ANSWER_WEIGHT * known.sketch.log_odds(NEUTRAL_SKETCH);
            if known.body == Verdict::Unasked && (is_read_whole || log_odds >= floor) {
                units.push(Likely { id, log_odds });
            }
        }
    }
    sort_likeliest_first(&mut units);
    units.into_iter().map(|unit| unit.id).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TWO_FILES: Reading = Reading::Likeliest(2);

    fn unit(file: usize, start: usize) -> UnitId {
        UnitId {
            file: FileId(file),
            start,
            end: start + 1,
        }
    }

    /// Three files of two units each, of which the first is the likelier.
    fn priors() -> UnitPriors {
        let of_file = |file| {
            let units = [(0, 0.9), (1, 0.1)].map(|(start, probability)| UnitPrior {
                id: unit(file, start),
                probability,
            });
            (FileId(file), units.into())
        };
        UnitPriors((0..3).map(of_file).collect())
    }

    fn queue(verdicts: &Verdicts) -> Vec<UnitId> {
        let files = files_to_read((0..3).map(FileId).collect(), TWO_FILES, verdicts, &priors());
        unread_units(&files, TWO_FILES, verdicts, &priors())
    }

    fn after_previews(answers: [f32; 3]) -> Verdicts {
        let mut verdicts = Verdicts::default();
        for (file, answer) in answers.into_iter().enumerate() {
            verdicts.hear(Subject::File(FileId(file)), answer);
        }
        verdicts
    }

    #[test]
    fn a_good_sketch_moves_a_unit_ahead_of_the_locally_likelier_one() {
        let mut verdicts = after_previews([0.9, 0.1, 0.1]);
        assert_eq!(queue(&verdicts), [unit(0, 0), unit(0, 1)]);
        verdicts.hear(Subject::Sketch(unit(0, 1)), 0.9);
        assert_eq!(queue(&verdicts), [unit(0, 1), unit(0, 0)]);
    }

    #[test]
    fn a_file_that_has_been_read_gives_its_place_to_the_next() {
        let mut verdicts = after_previews([0.75, 0.7, 0.6]);
        assert!(!queue(&verdicts).contains(&unit(2, 0)));
        verdicts.hear(Subject::Body(unit(0, 0)), 0.1);
        verdicts.hear(Subject::Body(unit(0, 1)), 0.1);
        assert_eq!(queue(&verdicts)[..2], [unit(1, 0), unit(2, 0)]);
    }
}
