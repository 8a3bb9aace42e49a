//! The listing of a search with no judge: the local ranking, and the code around its best answer.

use super::exact::Exact;
use super::finish::finish;
use super::listing::{ListedFile, ListedUnit, Listing, local_score};
use super::picks::{self, Chance};
use super::ranked::Ranked;

/// `wanted_files` is how many to list, if the caller has said.
pub(super) fn listing(ranked: &Ranked, exact: &Exact, wanted_files: Option<usize>) -> Listing {
    let ranking = &ranked.ranking;
    let confidence = exact.confidence().unwrap_or(ranking.confidence());
    let mut listing = Listing {
        confidence,
        ..Listing::default()
    };
    let files = ranking.best.iter().map(|file| Chance {
        id: file,
        probability: file.probability,
    });
    for Chance { id: file, .. } in picks::likely_files(files, wanted_files) {
        listing
            .files
            .push(ListedFile::unjudged(file, local_score(file.probability)));
    }
    let units = ranking.units.best().map(|unit| Chance {
        id: unit.id,
        probability: unit.probability,
    });
    for pick in picks::likely_units(units, confidence) {
        // Beside the very thing that was asked for, the rest are only leads.
        let is_shown = pick.is_shown && exact.unit().is_none();
        listing.units.push(ListedUnit {
            is_selected: is_shown,
            is_shown,
            ..ListedUnit::lead(pick.id, local_score(pick.probability))
        });
    }
    list_files_of_units(&mut listing, ranked);
    finish(listing, ranked, exact, wanted_files, &|_| false)
}

/// A unit may be likely though its file, as a whole, is not.
fn list_files_of_units(listing: &mut Listing, ranked: &Ranked) {
    for file in &ranked.ranking.best {
        if listing.units_of(file.id).next().is_some() && !listing.has_file(file.id) {
            listing
                .files
                .push(ListedFile::unjudged(file, local_score(file.probability)));
        }
    }
}
