//! The listing of a judged search: the local ranking as the judge's answers have moved it, with all
//! that the judge passed, and the code around the best answer.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::exact::Exact;
use super::finish::finish;
use super::listing::{ListedFile, ListedUnit, Listing, local_score};
use super::picks::{self, Chance, MAX_FILES};
use super::ranked::Ranked;
use crate::code::UnitId;
use crate::judge::{Belief, Beliefs, FileVerdicts, PASS, Verdict};
use crate::rank::{Candidate, Group, MIN_LOOK_ALIKES};
use crate::workspace::FileId;

/// Up to this many look-alikes with selected bodies are each an answer. More are still only one.
const MAX_SELECTED_LOOK_ALIKES: usize = MIN_LOOK_ALIKES + 1;
/// Keeps the score of what passed clear of [`PASS`] when it is rounded.
const MARGIN: f32 = 0.01;
/// Log-odds are divided by this for a score, so that good results do not all round to 1.
const SOFTENING: f64 = 4.0;
/// The local ranking is *sure* of a unit that is this likely, and it is listed whatever the judge says.
const LOCALLY_SURE: f32 = 0.25;

pub(super) fn listing(
    ranked: &Ranked,
    beliefs: &Beliefs,
    exact: &Exact,
    wanted_files: Option<usize>,
) -> Listing {
    let confidence = exact
        .confidence()
        .unwrap_or(beliefs.confidence(&ranked.ranking));
    let mut listing = Listing {
        units: units(ranked, beliefs, confidence),
        files: Vec::new(),
        confidence,
    };
    let files = files_to_list(ranked, beliefs, &listing, wanted_files);
    listing.files = fold(ranked, beliefs, &files);
    let listed: BTreeSet<FileId> = listing.files.iter().map(|file| file.id).collect();
    listing.units.retain(|unit| listed.contains(&unit.id.file));
    let is_admitted = |file| beliefs.is_admitted(file);
    finish(listing, ranked, exact, wanted_files, &is_admitted)
}

/// The likeliest, those that the judge spoke for, and those that the local ranking is sure of.
fn units(ranked: &Ranked, beliefs: &Beliefs, confidence: f32) -> Vec<ListedUnit> {
    let units = beliefs.units();
    let chances = units.iter().map(|unit| Chance {
        id: unit.id,
        probability: unit.probability(),
    });
    let picks = picks::likely_units(chances, confidence);
    let sure = (ranked.ranking.units.best()).take_while(|unit| unit.probability >= LOCALLY_SURE);
    let sure: Vec<UnitId> = sure.map(|unit| unit.id).collect();
    let has_selection = units.iter().any(|unit| beliefs.is_selected(unit.id));

    let mut listed = Vec::new();
    for unit in &units {
        let pick = picks.iter().find(|pick| pick.id == unit.id);
        let is_selected = beliefs.is_selected(unit.id);
        let verdicts = beliefs.verdicts.unit(unit.id);
        if pick.is_some() || is_selected || beliefs.is_lead(unit.id) || sure.contains(&unit.id) {
            listed.push(ListedUnit {
                is_selected,
                is_shown: is_selected || !has_selection && pick.is_some_and(|it| it.is_shown),
                is_turned_down: sure.contains(&unit.id) && verdicts.body.is_turned_down(),
                relation: verdicts.relation,
                ..ListedUnit::lead(unit.id, score(unit, is_selected))
            });
        }
    }
    listed
}

/// What passed scores above [`PASS`].
fn score<Id: Ord>(belief: &Belief<Id>, has_passed: bool) -> f32 {
    if !has_passed {
        return local_score(belief.probability());
    }
    let softened = Belief {
        id: (),
        log_odds: belief.log_odds / SOFTENING,
    };
    let lowest = PASS + MARGIN;
    (lowest + (1.0 - lowest) * softened.probability())
        .max(local_score(belief.probability()) - MARGIN)
}

/// Best first: the likeliest, the admitted, those with a listed unit, and those whose question failed.
fn files_to_list(
    ranked: &Ranked,
    beliefs: &Beliefs,
    listing: &Listing,
    wanted: Option<usize>,
) -> Vec<(FileId, f32)> {
    let local = ranked.ranking.best.iter().map(|file| file.id);
    let known: BTreeSet<FileId> = local
        .clone()
        .chain(beliefs.verdicts.files.keys().copied())
        .collect();
    let likeliest = Belief::likeliest_first(known.into_iter().map(|id| beliefs.file(id)));
    let chances = likeliest.iter().map(|file| Chance {
        id: file.id,
        probability: file.probability(),
    });
    let failed = local.filter(|&file| beliefs.verdicts.preview(file) == Verdict::Unknown);

    let mut chosen = BTreeSet::from_iter(picks::likely_files(chances, wanted).map(|file| file.id));
    chosen.extend(beliefs.admitted());
    chosen.extend(listing.units.iter().map(|unit| unit.id.file));
    chosen.extend(failed.take(MAX_FILES));
    let mut files: Vec<(FileId, f32)> = (likeliest.iter().filter(|file| chosen.contains(&file.id)))
        .map(|file| (file.id, score(file, beliefs.is_admitted(file.id))))
        .collect();
    files.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    files
}

fn fold(ranked: &Ranked, beliefs: &Beliefs, scored: &[(FileId, f32)]) -> Vec<ListedFile> {
    let scores: FxHashMap<FileId, f32> = scored.iter().copied().collect();
    let best_first = scored.iter().map(|&(file, _)| file);
    let groups = (ranked.ranking).fold(&ranked.corpus, best_first, &ranked.cancel);
    let mut files = Vec::new();
    for group in unfold_selected(groups, beliefs) {
        let scores_of_copies = group.copies.iter().map(|copy| scores[copy]);
        files.push(ListedFile {
            id: group.leader,
            score: scores_of_copies.fold(scores[&group.leader], f32::max),
            is_judged: beliefs
                .verdicts
                .files
                .get(&group.leader)
                .is_some_and(FileVerdicts::is_judged),
            folded: all_folded(&group, &ranked.ranking.best, &scores),
            relation: None,
        });
    }
    files.sort_by(|a, b| b.score.total_cmp(&a.score));
    files
}

/// Makes a group of each look-alike in which the judge selected something, unless there are many.
fn unfold_selected(mut groups: Vec<Group>, beliefs: &Beliefs) -> Vec<Group> {
    let mut unfolded = Vec::new();
    for group in &mut groups {
        let (selected, others): (Vec<FileId>, Vec<FileId>) =
            (group.look_alikes.iter()).partition(|&&file| beliefs.has_selected(file));
        if selected.len() <= MAX_SELECTED_LOOK_ALIKES {
            group.look_alikes = others;
            unfolded.extend(selected.into_iter().map(Group::alone));
        }
    }
    groups.extend(unfolded);
    groups
}

/// What is folded under a group's leader: now, and by the local ranking unless it has been `listed` since.
fn all_folded(group: &Group, best: &[Candidate], listed: &FxHashMap<FileId, f32>) -> Vec<FileId> {
    let folded_before = (best.iter().filter(|file| file.id == group.leader))
        .flat_map(Candidate::folded)
        .filter(|file| !listed.contains_key(file));
    let folded_now = group.copies.iter().chain(&group.look_alikes).copied();
    folded_now.chain(folded_before).collect()
}
