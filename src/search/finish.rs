//! The last steps of a listing, which are the same with a judge and without.

use std::collections::BTreeSet;

use super::exact::{self, Exact};
use super::listing::{ListedFile, Listing};
use super::ranked::Ranked;
use super::related;
use crate::rank::STRONG;
use crate::workspace::FileId;

/// A listed file with no unit gets a lead if it `deserves_lead`, or if a number of files is wanted.
pub(super) fn finish(
    mut listing: Listing,
    ranked: &Ranked,
    exact: &Exact,
    wanted_files: Option<usize>,
    deserves_lead: &(dyn Fn(FileId) -> bool + Sync),
) -> Listing {
    if let Some(wanted) = wanted_files {
        fill_up(&mut listing, ranked, wanted);
    }
    let wants_lead = |file| wanted_files.is_some() || deserves_lead(file);
    related::add_leads_of_bare_files(&mut listing, ranked, &wants_lead);
    exact::lead_with(&mut listing, exact);
    // What surrounds a guess is not worth its bytes.
    if listing.confidence >= STRONG && !ranked.cancel.is_raised() {
        related::add_calls(&mut listing, ranked);
        related::add_best_test(&mut listing, ranked);
    }
    listing
}

/// Adds files that were not reranked, until there are as many as are `wanted`.
fn fill_up(listing: &mut Listing, ranked: &Ranked, wanted: usize) {
    let mut listed = BTreeSet::new();
    for file in &listing.files {
        listed.insert(file.id);
        listed.extend(&file.folded);
    }
    let further = (ranked.ranking.rest.iter()).filter(|file| !listed.contains(&file.id));
    let further = further.take(wanted.saturating_sub(listing.files.len()));
    (listing.files).extend(further.map(|file| ListedFile::alone(file.id)));
}
