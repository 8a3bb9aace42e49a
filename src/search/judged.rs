//! The listing of a judged search: what the judge passed, then the local ranking where the judge
//! has not spoken, then the code around the best answer.

use rustc_hash::{FxHashMap, FxHashSet};

use super::exact::{self, Exact};
use super::listing::{ListedFile, ListedUnit, Listing, local_score};
use super::picks::{self, MAX_FILES};
use super::ranked::Ranked;
use super::related;
use crate::judge::{LEAD, PASS, UnitVerdicts, Verdict, Verdicts};
use crate::rank::{Candidate, Group, MAX_LEADS, MIN_LOOK_ALIKES};
use crate::workspace::FileId;

/// The local ranking chooses units in this many of the first files.
const FILES_WITH_LOCAL_UNITS: usize = 2 * MAX_FILES;
/// Up to this many look-alikes with selected bodies are each an answer. More are still only one.
const MAX_SELECTED_LOOK_ALIKES: usize = MIN_LOOK_ALIKES + 1;
/// Keeps the score of an admitted file clear of [`PASS`] when it is rounded.
const MARGIN: f32 = 0.01;

pub(super) fn listing(
    ranked: &Ranked,
    verdicts: &Verdicts,
    exact: &Exact,
    wanted_files: Option<usize>,
) -> Listing {
    let mut listing = Listing::default();
    add_judged(&mut listing, ranked, verdicts);
    add_unjudged_files(&mut listing, ranked, verdicts, wanted_files);
    add_unjudged_units(&mut listing, ranked, verdicts);
    exact::lead_with(&mut listing, exact);
    if !ranked.cancel.is_raised() {
        related::add_calls(&mut listing, ranked);
    }
    listing
}

fn add_judged(listing: &mut Listing, ranked: &Ranked, verdicts: &Verdicts) {
    let scored = scored_files(verdicts);
    let scores: FxHashMap<FileId, f32> = scored.iter().copied().collect();
    let best_first = scored.iter().map(|&(file, _)| file);
    let groups = ranked
        .ranking
        .fold(&ranked.corpus, best_first, &ranked.cancel);
    for group in unfold_selected(groups, verdicts) {
        let scores_of_copies = group.copies.iter().map(|copy| scores[copy]);
        listing.files.push(ListedFile {
            id: group.leader,
            score: scores_of_copies.fold(scores[&group.leader], f32::max),
            is_judged: true,
            folded: all_folded(&group, &ranked.ranking.best, verdicts),
            relation: None,
        });
        for (&id, unit) in &verdicts.files[&group.leader].units {
            if let Some(score) = score_of_unit(unit) {
                listing.units.push(ListedUnit {
                    is_selected: unit.body.is_above(PASS),
                    is_shown: unit.body.is_above(PASS),
                    relation: unit.relation,
                    ..ListedUnit::lead(id, score)
                });
            }
        }
    }
    listing.files.sort_by(|a, b| b.score.total_cmp(&a.score));
}

/// Best first: the admitted files, scored above [`PASS`], and then those that have only leads.
fn scored_files(verdicts: &Verdicts) -> Vec<(FileId, f32)> {
    let mut scored = Vec::new();
    for admitted in verdicts.admitted() {
        scored.push((admitted.file, score_of_admitted(admitted.log_odds)));
    }
    let mut seen: FxHashSet<FileId> = scored.iter().map(|&(file, _)| file).collect();
    for lead in verdicts.bodies_above(LEAD) {
        if let Some(score) = verdicts.unit(lead).body.answer()
            && seen.insert(lead.file)
        {
            scored.push((lead.file, score));
        }
    }
    scored
}

/// Maps log-odds onto the scores between [`PASS`] and 1, keeping their order.
fn score_of_admitted(log_odds: f32) -> f32 {
    // They are a sum over several answers. Halving them keeps good files from all rounding to 1.
    let probability = 1.0 / (1.0 + (-log_odds / 2.0).exp());
    let lowest = PASS + MARGIN;
    lowest + (1.0 - lowest) * probability
}

/// `None` unless it is at least a lead. A sketch alone can make a unit a lead, and no more.
fn score_of_unit(unit: &UnitVerdicts) -> Option<f32> {
    let by_sketch = unit.sketch.answer().map(|answer| answer * PASS);
    unit.body
        .answer()
        .or(by_sketch)
        .filter(|&score| score > LEAD)
}

/// Makes a group of each look-alike in which the judge selected something, unless there are many.
fn unfold_selected(mut groups: Vec<Group>, verdicts: &Verdicts) -> Vec<Group> {
    let mut unfolded = Vec::new();
    for group in &mut groups {
        let (selected, others): (Vec<FileId>, Vec<FileId>) =
            (group.look_alikes.iter()).partition(|&&file| verdicts.best_body(file).is_above(PASS));
        if selected.len() <= MAX_SELECTED_LOOK_ALIKES {
            group.look_alikes = others;
            unfolded.extend(selected.into_iter().map(Group::alone));
        }
    }
    groups.extend(unfolded);
    groups
}

/// What is folded under a group's leader: now, and by the local ranking before the judge was asked.
fn all_folded(group: &Group, best: &[Candidate], verdicts: &Verdicts) -> Vec<FileId> {
    let never_asked = (best.iter().filter(|file| file.id == group.leader))
        .flat_map(Candidate::folded)
        .filter(|file| !verdicts.files.contains_key(file));
    let folded_now = group.copies.iter().chain(&group.look_alikes).copied();
    folded_now.chain(never_asked).collect()
}

/// A local score is squeezed below anything that the judge passed or kept as a lead.
fn unjudged_score(probability: f32) -> f32 {
    LEAD * local_score(probability)
}

fn add_unjudged_files(
    listing: &mut Listing,
    ranked: &Ranked,
    verdicts: &Verdicts,
    wanted_files: Option<usize>,
) {
    // A file whose question failed may be the answer, however far down it is.
    let failed = (ranked.ranking.best.iter())
        .filter(|file| verdicts.preview(file.id) == Verdict::Unknown)
        .take(MAX_FILES);
    for file in picks::likely_files(&ranked.ranking, wanted_files)
        .into_iter()
        .chain(failed)
    {
        if !verdicts.preview(file.id).is_answered() && !listing.has_file(file.id) {
            listing
                .files
                .push(ListedFile::unjudged(file, unjudged_score(file.probability)));
        }
    }
}

/// Adds the best leads of the files that have none. If the judge fell short, the local choice is shown too.
fn add_unjudged_units(listing: &mut Listing, ranked: &Ranked, verdicts: &Verdicts) {
    let has_gaps =
        !verdicts.failures.is_empty() || verdicts.shortfall.is_some() || ranked.cancel.is_raised();
    let is_in_doubt = has_gaps && !verdicts.is_confident();
    let needs_fallback = listing.selected().is_empty() || is_in_doubt;
    let files: Vec<FileId> = (listing.files.iter().take(FILES_WITH_LOCAL_UNITS))
        .map(|file| file.id)
        .filter(|&file| needs_fallback || listing.units_of(file).next().is_none())
        .collect();
    let is_open = |unit| !verdicts.unit(unit).body.is_answered();
    let units = ranked.unit_ranker(&is_open).rank(&files, MAX_LEADS);
    for pick in picks::likely_units(&units, needs_fallback.into()) {
        let unit = listing.unit_or(ListedUnit::lead(pick.id, unjudged_score(pick.probability)));
        unit.is_shown |= pick.is_shown && needs_fallback;
    }
}
