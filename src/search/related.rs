//! Adds the code around the best answer to a listing: what it calls, what calls it, and its test.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::listing::{ListedFile, ListedUnit, Listing};
use super::ranked::Ranked;
use crate::code::references::{self, Origin, Reference, Relation};
use crate::code::{Class, UnitId};
use crate::lines::Span;
use crate::workspace::FileId;

const SAME_FILE_CALLEES: usize = 4;
const OTHER_FILE_REFERENCES: usize = 3;
/// References are sought in this many neighbouring files, besides the locally best.
const NEIGHBOURS: usize = 24;

#[derive(Clone, Copy)]
struct Related {
    id: UnitId,
    relation: Relation,
}

/// Adds what the best unit that is shown calls and what calls it, to be named and no more.
pub(super) fn add_calls(listing: &mut Listing, ranked: &Ranked) {
    let Some(origin) = listing.best_shown().and_then(|id| origin(ranked, id)) else {
        return;
    };
    let mut found = references::in_same_file(&origin);
    found.truncate(SAME_FILE_CALLEES);
    let pool = (ranked.ranking).files_around(&ranked.corpus, &origin.file, NEIGHBOURS);
    let elsewhere = references::in_other_files(&ranked.corpus, &[origin], &pool, &ranked.cancel);
    found.extend(elsewhere.into_iter().take(OTHER_FILE_REFERENCES));

    let score = listing.score_after_units();
    for Related { id, relation } in locate(ranked, &found) {
        if !listing.has_file(id.file) {
            listing.files.push(ListedFile {
                score: listing.score_after_files(),
                relation: Some(relation),
                ..ListedFile::alone(id.file)
            });
        }
        let unit = listing.unit_or(ListedUnit {
            is_entry: false,
            ..ListedUnit::lead(id, score)
        });
        unit.relation = unit.relation.or(Some(relation));
        unit.is_named_with_best = true;
    }
}

/// Adds the likeliest unit of the best file of tests, if the answer is source and that file is near
/// the mark.
pub(super) fn add_best_test(listing: &mut Listing, ranked: &Ranked) {
    let files = &ranked.ranking.best;
    let (Some(best), Some(test)) = (
        files.first(),
        files.iter().find(|it| it.class == Class::Test),
    ) else {
        return;
    };
    let is_near = test.rerank.window_coverage >= best.rerank.window_coverage / 2.0;
    if best.class != Class::Source || !is_near || listing.units_of(test.id).next().is_some() {
        return;
    }
    let Some(id) = ranked.best_unit_of(test.id) else {
        return;
    };
    if !listing.has_file(test.id) {
        listing
            .files
            .push(ListedFile::unjudged(test, listing.score_after_files()));
    }
    listing
        .units
        .push(ListedUnit::lead(id, listing.score_after_units()));
}

/// Adds the best unit of each file that has none listed and `wants_lead`.
pub(super) fn add_leads_of_bare_files(
    listing: &mut Listing,
    ranked: &Ranked,
    wants_lead: &(dyn Fn(FileId) -> bool + Sync),
) {
    let weakest = listing.score_after_units();
    let with_units: BTreeSet<FileId> = listing.units.iter().map(|unit| unit.id.file).collect();
    let bare =
        (listing.files.par_iter()).filter(|it| !with_units.contains(&it.id) && wants_lead(it.id));
    let lead = |file: &ListedFile| {
        Some(ListedUnit::lead(
            ranked.best_unit_of(file.id)?,
            file.score.min(weakest),
        ))
    };
    let leads: Vec<ListedUnit> = bare.filter_map(lead).collect();
    listing.units.extend(leads);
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

/// The units that `references` lead to, with each file parsed once around all of its own.
fn locate(ranked: &Ranked, references: &[Reference]) -> Vec<Related> {
    let locate_one = |reference: &Reference| {
        let of_same_file = references.iter().filter(|it| it.file == reference.file);
        let names: Vec<Span> = of_same_file.map(|it| it.name.clone()).collect();
        let (_, outline) = ranked.open_around(reference.file, &names)?;
        Some(Related {
            id: UnitId::new(reference.file, reference.unit(&outline)?),
            relation: reference.relation,
        })
    };
    references.par_iter().filter_map(locate_one).collect()
}
