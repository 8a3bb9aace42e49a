//! The one *follow-up*: with the selected code of all files in view, the judge hears the units that
//! this code refers to, and hears the selected units and the leads again.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde_json::Value;

use super::context::Context;
use super::preview::{self, ByteBudget};
use super::prompts;
use super::round::{Dependency, Round, Stage};
use super::verdicts::{LEAD, PASS, Subject, Verdicts};
use crate::code::UnitId;
use crate::code::references::{self, Origin, Reference};

/// Leaves room for the selected code in the smallest request.
const MAX_BODY_BYTES: usize = 16_000;
/// References are sought in this many neighbouring files, besides the locally best.
const NEIGHBOURS: usize = 1_000;

pub(super) fn offer(context: &Context, verdicts: &Verdicts, round: &mut Round) {
    let selected = verdicts.bodies_above(PASS);
    let (origins, bodies) = selected_code(context, &selected);
    if origins.is_empty() {
        return;
    }
    let dependencies = origins.iter().map(|origin| Dependency::from(&*origin.file));
    round.add_to_preamble(prompts::SELECTED_KEY, bodies.into(), dependencies.collect());

    // What is new goes first. Then the doubtful on both sides of the line, and last the sure.
    let mut queue = referred_units(context, &origins);
    queue.retain(|subject| subject.unit().is_some_and(|id| !selected.contains(&id)));
    let mut heard_before = verdicts.bodies_above(LEAD);
    let certainty = |id: &UnitId| verdicts.unit(*id).body.log_odds(PASS).abs();
    heard_before.sort_by(|a, b| certainty(a).total_cmp(&certainty(b)));
    queue.extend(
        heard_before
            .into_iter()
            .map(|id| Subject::FollowUp(id, None)),
    );
    let mut seen = BTreeSet::new();
    queue.retain(|subject| seen.insert(subject.unit()));

    let body_bytes = context.strategy.body_bytes.min(MAX_BODY_BYTES);
    let offers = context.unit_offers(&queue, |file, unit| preview::body(file, unit, body_bytes));
    round.take(
        Stage::Declarations,
        context.strategy.follow_up.share,
        offers,
    );
}

/// As many of the `selected` units as every request has room to carry, and their bodies.
fn selected_code(context: &Context, selected: &[UnitId]) -> (Vec<Origin>, Vec<Value>) {
    let sizes = context.strategy.follow_up;
    let mut room = ByteBudget(sizes.selected_bytes);
    let mut origins = Vec::new();
    let mut bodies = Vec::new();
    for origin in selected.iter().filter_map(|&id| context.origin(id)) {
        let file = context
            .scorer()
            .match_file(origin.file.clone(), origin.outline.clone());
        let body = preview::body(&file, &origin.unit, sizes.unit_bytes);
        if !room.take(body.to_string().len()) {
            break;
        }
        origins.push(origin);
        bodies.push(body);
    }
    (origins, bodies)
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
    let pool = ranking.files_around(corpus, &origins[0].file, NEIGHBOURS);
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
