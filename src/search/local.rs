//! The listing of a search with no judge: the local ranking, and the code around its best answer.

use super::exact::{self, Exact};
use super::listing::{ListedFile, ListedUnit, Listing, local_score};
use super::picks::{self, MAX_FILES};
use super::ranked::Ranked;
use super::related;
use crate::judge::Verdicts;

pub(super) fn listing(ranked: &Ranked, verdicts: &Verdicts, exact: &Exact) -> Listing {
    let mut listing = Listing::default();
    for file in picks::likely_files(&ranked.ranking) {
        listing
            .files
            .push(ListedFile::unjudged(file, local_score(file.probability)));
    }
    let files: Vec<_> = listing.files.iter().map(|file| file.id).collect();
    for pick in picks::likely_units(ranked, verdicts, &files) {
        listing.units.push(ListedUnit {
            is_selected: pick.is_shown,
            is_shown: pick.is_shown,
            ..ListedUnit::lead(pick.id, local_score(pick.probability))
        });
    }
    exact::lead_with(&mut listing, exact);
    // What surrounds a guess is not worth its bytes.
    if exact.is_strong().unwrap_or(ranked.ranking.is_strong()) && !ranked.cancel.is_raised() {
        related::add_callees_in_same_file(&mut listing, ranked);
        related::add_from_other_files(&mut listing, ranked, MAX_FILES);
    }
    listing
}
