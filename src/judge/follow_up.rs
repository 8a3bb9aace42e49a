//! The one *follow-up*: with the selected code of all files in view, the judge hears the units that
//! this code refers to, and hears the selected units and the leads again.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde_json::Value;

use super::beliefs::Beliefs;
use super::context::Context;
use super::preview;
use super::prompts;
use super::round::{Dependency, Round, Stage};
use super::verdicts::{PASS, Subject};
use crate::code::UnitId;
use crate::code::references::{self, Origin, Reference};

/// Leaves room for the selected code in every hosted provider's request.
const MAX_BODY_BYTES: usize = 16_000;

/// As many selected units as every request has room to carry.
#[derive(Default)]
struct Group {
    origins: Vec<Origin>,
    bodies: Vec<Value>,
    bytes: usize,
}

pub(super) fn offer(context: &Context, beliefs: &Beliefs, round: &mut Round) {
    let selected = beliefs.units_that(Beliefs::is_selected);
    let groups = groups(context, &selected);
    for (group, queue) in groups.iter().zip(queues(context, beliefs, &groups)) {
        let dependencies = group.origins.iter().map(|it| Dependency::from(&*it.file));
        round.add_to_preamble(
            prompts::SELECTED_KEY,
            group.bodies.clone().into(),
            dependencies.collect(),
        );
        let room = context
            .item_bytes
            .saturating_sub(group.bytes)
            .min(MAX_BODY_BYTES);
        let body_bytes = context.strategy.body_bytes.min(room);
        let offers =
            context.unit_offers(&queue, |file, unit| preview::body(file, unit, body_bytes));
        round.take(
            Stage::Declarations,
            context.strategy.follow_up.share,
            offers,
        );
    }
}

/// What to ask beside each group. A unit is asked about once, and beside code that refers to it if any does.
fn queues(context: &Context, beliefs: &Beliefs, groups: &[Group]) -> Vec<Vec<Subject>> {
    let mut seen = BTreeSet::new();
    let mut queues = Vec::new();
    for group in groups {
        let mut queue = referred_units(context, &group.origins);
        queue.retain(|it| {
            it.unit()
                .is_some_and(|id| !beliefs.is_selected(id) && seen.insert(id))
        });
        queues.push(queue);
    }
    // What is new goes first. Then the doubtful on both sides of the line, and last the sure.
    let mut heard_before = beliefs.units_that(Beliefs::is_lead);
    heard_before.retain(|id| !seen.contains(id));
    let certainty = |id: &UnitId| (beliefs.verdicts.unit(*id).body.answer_or_even() - PASS).abs();
    heard_before.sort_by(|a, b| certainty(a).total_cmp(&certainty(b)));
    if let Some(first) = queues.first_mut() {
        first.extend(
            heard_before
                .into_iter()
                .map(|id| Subject::FollowUp(id, None)),
        );
    }
    queues
}

fn groups(context: &Context, selected: &[UnitId]) -> Vec<Group> {
    let sizes = context.strategy.follow_up;
    let room = sizes.selected_bytes.min(context.item_bytes / 2);
    let mut groups: Vec<Group> = Vec::new();
    for origin in selected.iter().filter_map(|&id| context.origin(id)) {
        let file = (context.scorer()).match_file(origin.file.clone(), origin.outline.clone());
        let body = preview::body(&file, &origin.unit, sizes.unit_bytes.min(room / 2));
        let bytes = body.to_string().len();
        if groups.last().is_none_or(|group| group.bytes + bytes > room) {
            if groups.len() == sizes.groups {
                break;
            }
            groups.push(Group::default());
        }
        let latest = groups.len() - 1;
        groups[latest].origins.push(origin);
        groups[latest].bodies.push(body);
        groups[latest].bytes += bytes;
    }
    groups
}

/// What the `origins` may call or be called by: first in other files, and then in their own.
fn referred_units(context: &Context, origins: &[Origin]) -> Vec<Subject> {
    let Context {
        corpus,
        ranking,
        cancel,
        ..
    } = context;
    let most = context.strategy.follow_up.references;
    let pool = ranking.files_around(
        corpus,
        &origins[0].file,
        context.strategy.follow_up.neighbours,
    );
    let mut found = references::in_other_files(corpus, origins, &pool, cancel);
    found.truncate(most);
    found.extend(origins.iter().flat_map(references::in_same_file).take(most));
    found
        .par_iter()
        .filter_map(|it| subject_of(context, it))
        .collect()
}

fn subject_of(context: &Context, reference: &Reference) -> Option<Subject> {
    let outline = context
        .corpus
        .open(reference.file)?
        .outline(context.cancel)
        .ok()?;
    let id = UnitId::new(reference.file, reference.unit(&outline)?);
    Some(Subject::FollowUp(id, Some(reference.relation)))
}
