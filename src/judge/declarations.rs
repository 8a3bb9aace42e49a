//! The third stage: which units to read. Sketches choose among many, but only a body can be selected.

use std::collections::BTreeSet;

use super::beliefs::{Belief, Beliefs};
use super::context::Context;
use super::preview;
use super::round::{Round, Stage};
use super::strategy::{Reading, Shares};
use super::verdicts::{LEAD, Subject, Verdict};
use crate::code::{Class, UnitId};
use crate::workspace::FileId;

const SKETCH_BYTES: usize = 130;

/// The files of this many of the locally best units are read, whatever is said of their previews.
const UNITS_ALWAYS_READ: usize = 16;
/// Outside an admitted file, a less likely unit is not worth its tokens.
const MIN_PROBABILITY: f32 = 0.008;

/// The files whose units are worth asking about in this round, likeliest first.
pub(super) fn files_to_read(context: &Context, beliefs: &Beliefs) -> Vec<FileId> {
    let Context {
        corpus, ranking, ..
    } = context;
    let Reading::Likeliest(count) = context.strategy.reading else {
        let copies: BTreeSet<FileId> = ranking.copies().collect();
        let all = corpus.inventory.top().files();
        return all.filter(|file| !copies.contains(file)).collect();
    };
    let trusted = (ranking.units.all().iter().take(UNITS_ALWAYS_READ))
        .map(|unit| unit.id.file)
        .filter(|&file| corpus.class(file) != Class::Data);
    let favoured = (beliefs.verdicts.files.iter())
        .filter(|&(&id, file)| file.preview.is_above(LEAD) || beliefs.is_admitted(id))
        .map(|(&id, _)| id);
    likeliest_unread(trusted.chain(favoured).collect(), count, beliefs)
}

fn likeliest_unread(files: BTreeSet<FileId>, count: usize, beliefs: &Beliefs) -> Vec<FileId> {
    let has_more = |file: &Belief<FileId>| {
        if beliefs.verdicts.priors.knows_all_units_of(file.id) {
            unread_units_of(file.id, beliefs.is_admitted(file.id), beliefs)
                .next()
                .is_some()
        } else {
            beliefs.is_admitted(file.id) || file.probability() >= MIN_PROBABILITY
        }
    };
    let files = Belief::likeliest_first(files.into_iter().map(|id| beliefs.file(id)));
    let unread = files.into_iter().filter(has_more);
    unread.take(count).map(|file| file.id).collect()
}

/// The priors must know all the units of `files`.
pub(super) fn offer(
    context: &Context,
    beliefs: &Beliefs,
    files: &[FileId],
    shares: Shares,
    round: &mut Round,
) {
    let queue = unread_units(files, context.strategy.reading, beliefs);

    let is_unsketched = |&&id: &&UnitId| beliefs.verdicts.unit(id).sketch == Verdict::Unasked;
    let unsketched = queue.iter().filter(is_unsketched);
    let sketches: Vec<Subject> = unsketched.copied().map(Subject::Sketch).collect();
    let offers = context.unit_offers(&sketches, |file, unit| {
        preview::sketch(file, unit, SKETCH_BYTES)
    });
    round.take(Stage::Declarations, shares.sketches, offers);

    let bodies: Vec<Subject> = queue.into_iter().map(Subject::Body).collect();
    let body_bytes = context.strategy.body_bytes.min(context.item_bytes);
    let offers = context.unit_offers(&bodies, |file, unit| preview::body(file, unit, body_bytes));
    round.take(Stage::Declarations, shares.bodies, offers);
}

/// The units of `files` whose bodies are worth asking about and have not been, likeliest first.
fn unread_units(files: &[FileId], reading: Reading, beliefs: &Beliefs) -> Vec<UnitId> {
    let units = files.iter().flat_map(|&file| {
        let is_read_whole = reading == Reading::Everything || beliefs.is_admitted(file);
        unread_units_of(file, is_read_whole, beliefs)
    });
    Belief::likeliest_first(units)
        .iter()
        .map(|unit| unit.id)
        .collect()
}

fn unread_units_of(
    file: FileId,
    is_read_whole: bool,
    beliefs: &Beliefs,
) -> impl Iterator<Item = Belief<UnitId>> {
    let verdicts = beliefs.verdicts;
    (verdicts.priors.units_of(file))
        .filter(|&id| verdicts.unit(id).body == Verdict::Unasked)
        .map(|id| beliefs.unit(id))
        .filter(move |unit| is_read_whole || unit.probability() >= MIN_PROBABILITY)
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::judge::priors::Priors;
    use crate::judge::verdicts::Verdicts;

    fn unit(file: usize, start: usize) -> UnitId {
        UnitId {
            file: FileId(file),
            start,
            end: start + 1,
        }
    }

    /// Twenty files of two units each, of which the first is the likelier. The judge has turned
    /// down all but the first few.
    fn after_previews(first: &[f32]) -> Verdicts {
        let units = (0..20).flat_map(|file| [(unit(file, 0), 0.9), (unit(file, 1), 0.1)]);
        let mut verdicts = Verdicts {
            priors: Priors::of_units(units),
            ..Verdicts::default()
        };
        for file in 0..20 {
            verdicts.hear(
                Subject::File(FileId(file)),
                *first.get(file).unwrap_or(&0.05),
            );
        }
        verdicts
    }

    fn queue(verdicts: &Verdicts) -> Vec<UnitId> {
        let beliefs = Beliefs::new(verdicts);
        let files = likeliest_unread((0..20).map(FileId).collect(), 1, &beliefs);
        unread_units(&files, Reading::Likeliest(1), &beliefs)
    }

    #[test]
    fn a_good_sketch_moves_a_unit_ahead_of_the_locally_likelier_one() {
        let mut verdicts = after_previews(&[0.9]);
        assert_eq!(queue(&verdicts), [unit(0, 0), unit(0, 1)]);
        verdicts.hear(Subject::Sketch(unit(0, 1)), 0.9);
        assert_eq!(queue(&verdicts), [unit(0, 1), unit(0, 0)]);
    }

    #[test]
    fn a_file_that_has_been_read_gives_its_place_to_the_next() {
        let mut verdicts = after_previews(&[0.9, 0.7]);
        verdicts.hear(Subject::Body(unit(0, 0)), 0.1);
        verdicts.hear(Subject::Body(unit(0, 1)), 0.1);
        assert_eq!(queue(&verdicts), [unit(1, 0), unit(1, 1)]);
    }
}
