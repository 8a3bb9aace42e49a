//! The one *follow-up*: with the selected code of all files in view, the judge hears the units that it
//! refers to, and hears the selected units and leads again.

use std::collections::BTreeSet;

use serde_json::Value;

use super::evidence::{LEAD, PASS, Subject, UnitId};
use super::plan::Reach;
use super::round::{Round, Source, Stage};
use super::{State, questions, references, selection};
use crate::jev::Item;
use crate::preview::{self, Bytes};
use crate::rank::Care;

/// For the selected code that every request of the follow-up carries: in all, and for one unit.
const BRIEF_EVIDENCE: (usize, usize) = (3_000, 1_400);
const FULL_EVIDENCE: (usize, usize) = (10_000, 3_000);
/// Leaves room for that evidence in the smallest request.
const MAX_BODY_BYTES: usize = 16_000;

/// References are sought in this many neighbouring files, besides the locally best.
const NEIGHBOURS: usize = 1_000;
const BRIEF_REFERENCES: usize = 6;
const FULL_REFERENCES: usize = 200;

pub(super) fn plan(state: &mut State, round: &mut Round) {
    let reach = round.ledger.reach;
    let Some(packer) = round.packer(Stage::Selection, round.shares.follow_up) else {
        return;
    };
    let selected = state.evidence.bodies_above(PASS);
    let is_brief = reach == Reach::BestFirst;
    let (all_bytes, unit_bytes) = if is_brief {
        BRIEF_EVIDENCE
    } else {
        FULL_EVIDENCE
    };

    let (mut left, mut shown, mut donors) = (Bytes(all_bytes), Vec::new(), Vec::new());
    for id in &selected {
        let Some(document) = state.library.get(id.file) else {
            continue;
        };
        let body = preview::body(document, id.unit, unit_bytes);
        if !left.take(body.to_string().len()) {
            break;
        }
        shown.push(body);
        donors.push(Source::from(&**document));
    }
    if shown.is_empty() {
        return;
    }
    let seeds = &selected[..shown.len()];
    let mut packer = packer.sharing("selected", Value::Array(shown), donors);

    let most = if is_brief {
        BRIEF_REFERENCES
    } else {
        FULL_REFERENCES
    };
    let mut referred = references::in_other_files(state, seeds, NEIGHBOURS, most, Care::Parsed);
    referred.extend(
        seeds
            .iter()
            .flat_map(|&seed| references::in_same_file(state, seed))
            .take(most),
    );
    referred.retain(|(id, _)| !selected.contains(id));

    // What is new goes first. Then the doubtful on both sides of the line, and last the sure.
    let mut again = state.evidence.bodies_above(LEAD);
    let doubt = |id: &UnitId| state.evidence.unit(*id).body.log_odds(PASS).abs();
    again.sort_by(|a, b| doubt(a).total_cmp(&doubt(b)));
    let mut seen = BTreeSet::new();
    let queue = referred
        .into_iter()
        .map(|(id, relation)| (id, Some(relation)))
        .chain(again.into_iter().map(|id| (id, None)));
    for (id, relation) in queue.filter(|(id, _)| seen.insert(*id)) {
        let Some(document) = state.library.get(id.file) else {
            continue;
        };
        let body = preview::body(
            document,
            id.unit,
            selection::body_bytes(reach).min(MAX_BODY_BYTES),
        );
        if !packer.offer(
            Subject::FollowUp(id),
            Item::new(body, &questions::FOLLOW_UP),
            vec![Source::from(&**document)],
        ) {
            break;
        }
        state.evidence.unit_mut(id).relation = relation;
    }
}
