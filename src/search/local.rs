//! The listing of a search with no judge: the local ranking, and the code around its best answer.

use super::exact::{self, Exact};
use super::listing::{ListedFile, ListedUnit, Listing, local_score};
use super::picks::{self, Odds};
use super::ranked::Ranked;
use super::related;
use crate::rank::STRONG;

/// `wanted_files` is how many to list, if the caller has said.
pub(super) fn listing(ranked: &Ranked, exact: &Exact, wanted_files: Option<usize>) -> Listing {
    let ranking = &ranked.ranking;
    let confidence = exact.confidence().unwrap_or(ranking.confidence());
    let mut listing = Listing {
        confidence,
        ..Listing::default()
    };
    let files = ranking.best.iter().map(|file| Odds {
        id: file,
        probability: file.probability,
    });
    for Odds { id: file, .. } in picks::likely_files(files, wanted_files) {
        listing
            .files
            .push(ListedFile::unjudged(file, local_score(file.probability)));
    }
    let still_wanted = wanted_files.map_or(0, |wanted| wanted - listing.files.len());
    let further = ranking.rest.iter().take(still_wanted);
    listing
        .files
        .extend(further.map(|file| ListedFile::alone(file.id)));
    let units = ranking.units.best().map(|unit| Odds {
        id: unit.id,
        probability: unit.probability,
    });
    for pick in picks::likely_units(units, confidence) {
        // Beside the very thing that was asked for, the rest are only leads.
        let is_shown = pick.is_shown && !matches!(exact, Exact::Found(_));
        listing.units.push(ListedUnit {
            is_selected: is_shown,
            is_shown,
            ..ListedUnit::lead(pick.id, local_score(pick.probability))
        });
    }
    list_files_of_units(&mut listing, ranked);
    related::add_leads_of_bare_files(&mut listing, ranked, &|_| wanted_files.is_some());
    exact::lead_with(&mut listing, exact);
    // What surrounds a guess is not worth its bytes.
    if confidence >= STRONG && !ranked.cancel.is_raised() {
        related::add_calls(&mut listing, ranked);
        related::add_best_test(&mut listing, ranked);
    }
    listing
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
