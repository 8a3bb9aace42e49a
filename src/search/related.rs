//! Adds the code around the best answer to a listing: what it calls, what calls it, and its test.

use rayon::prelude::*;

use super::listing::{ListedFile, Listing};
use super::picks;
use super::ranked::Ranked;
use crate::code::references::{self, Origin, Reference, Relation};
use crate::code::{Class, UnitId};
use crate::judge::{LEAD, Verdicts};
use crate::lines::Span;
use crate::workspace::FileId;

/// Callees in the same file are sought for this many of the best units.
const ORIGINS: usize = 2;
const SAME_FILE_LEADS: usize = 4;
const OTHER_FILE_LEADS: usize = 2;
/// References are sought in this many neighbouring files, besides the locally best.
const NEIGHBOURS: usize = 24;
/// A short callee is shown, since reading it costs less than asking for it.
const SHORT_CALLEE_BYTES: usize = 400;
const ALL_CALLEES_BYTES: usize = 700;
/// What is related scores this share of the weakest that was ranked, and so comes after it.
const DEMOTION: f32 = 0.9;

/// A unit that is listed for the sake of another. The best test has no relation.
#[derive(Clone, Copy)]
struct Related {
    id: UnitId,
    relation: Option<Relation>,
}

pub(super) fn add_callees_in_same_file(listing: &mut Listing, ranked: &Ranked) {
    let best = listing.selected().into_iter().take(ORIGINS);
    let callees: Vec<Reference> = best
        .filter_map(|id| origin(ranked, id))
        .flat_map(|origin| references::in_same_file(&origin))
        .take(SAME_FILE_LEADS)
        .collect();
    let score = score_after_units(listing);
    let mut bytes_left = ALL_CALLEES_BYTES;
    for callee in locate(ranked, &callees) {
        let unit = listing.unit_or_lead(callee.id, score);
        if unit.is_shown {
            continue;
        }
        unit.relation = callee.relation;
        let bytes = callee.id.span().len();
        if bytes <= SHORT_CALLEE_BYTES.min(bytes_left) {
            unit.is_shown = true;
            bytes_left -= bytes;
        }
    }
}

/// Adds callers and callees of the best unit, and the best test. The weakest of the other files
/// then give way, to keep the listing within `max_files`.
pub(super) fn add_from_other_files(listing: &mut Listing, ranked: &Ranked, max_files: usize) {
    let Some(&best) = listing.selected().first() else {
        return;
    };
    let (mut related, test) = rayon::join(
        || callers_and_callees(ranked, best),
        || best_test(ranked, listing),
    );
    related.extend(test);

    let unit_score = score_after_units(listing);
    for &Related { id, relation } in &related {
        if !listing.has_file(id.file) {
            listing.files.push(ListedFile {
                score: listing.files.last().map_or(0.0, |it| it.score) * DEMOTION,
                relation,
                ..ListedFile::alone(id.file)
            });
        }
        let unit = listing.unit_or_lead(id, unit_score);
        unit.relation = unit.relation.or(relation);
    }
    while listing.files.len() > max_files
        && let Some(weakest) =
            (listing.files.iter()).rposition(|it| can_give_way(it.id, listing, &related))
    {
        listing.files.remove(weakest);
    }
}

fn can_give_way(file: FileId, listing: &Listing, related: &[Related]) -> bool {
    related.iter().all(|unit| unit.id.file != file)
        && listing
            .units_of(file)
            .all(|unit| !unit.is_shown && unit.relation.is_none())
}

/// A score below that of every unit that is listed for its own sake, and too low to be taken for
/// the judge's word.
fn score_after_units(listing: &Listing) -> f32 {
    let unrelated = listing.units.iter().filter(|it| it.relation.is_none());
    unrelated.map(|unit| unit.score).fold(LEAD, f32::min) * DEMOTION
}

fn origin(ranked: &Ranked, id: UnitId) -> Option<Origin> {
    let (file, outline) = ranked.open_around(id.file, &[id.span()])?;
    let unit = outline.unit_of(&id.span())?;
    Some(Origin {
        file,
        outline,
        unit,
    })
}

fn callers_and_callees(ranked: &Ranked, id: UnitId) -> Vec<Related> {
    let Some(origin) = origin(ranked, id) else {
        return Vec::new();
    };
    let pool = ranked
        .ranking
        .files_around(&ranked.corpus, &origin.file, NEIGHBOURS);
    let mut found = references::in_other_files(&ranked.corpus, &[origin], &pool, &ranked.cancel);
    found.truncate(OTHER_FILE_LEADS);
    locate(ranked, &found)
}

/// The units that `references` lead to, with each file parsed once around all of its own.
fn locate(ranked: &Ranked, references: &[Reference]) -> Vec<Related> {
    let locate_one = |reference: &Reference| {
        let of_same_file = references.iter().filter(|it| it.file == reference.file);
        let names: Vec<Span> = of_same_file.map(|it| it.name.clone()).collect();
        let (_, outline) = ranked.open_around(reference.file, &names)?;
        Some(Related {
            id: UnitId::new(reference.file, reference.unit(&outline)?),
            relation: Some(reference.relation),
        })
    };
    references.par_iter().filter_map(locate_one).collect()
}

/// The likeliest unit of the best file of tests, if the answer is source and that file is near the mark.
fn best_test(ranked: &Ranked, listing: &Listing) -> Option<Related> {
    let best = ranked.ranking.best.first()?;
    let test = ranked
        .ranking
        .best
        .iter()
        .find(|it| it.class == Class::Test)?;
    if best.class != Class::Source || test.coverage < best.coverage / 2.0 {
        return None;
    }
    let id = match listing.units_of(test.id).next() {
        Some(listed) => listed.id,
        None => {
            picks::likely_units(ranked, &Verdicts::default(), &[test.id])
                .first()?
                .id
        }
    };
    Some(Related { id, relation: None })
}
