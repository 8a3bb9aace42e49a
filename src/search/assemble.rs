//! Turns the listing into a report, after a last check that every file in it is still as it was read.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use rayon::prelude::*;

use super::evidence::Evidence;
use super::listing::{ListedFile, ListedUnit, Listing};
use super::plan::Shortfall;
use super::report::{Declaration, Finding, Relation, Report, Role, Stats, Status, Strength};
use super::{State, excerpt, notices};
use crate::cancel::Stop;
use crate::jev::Judge;
use crate::rank::{Class, Document};
use crate::workspace::{FileId, Recheck};

/// Instruction files are sought above this many of the best files.
const INSTRUCTED_FILES: usize = 20;
/// Each recheck reads the ignore files anew, so a short list is not worth splitting.
const FILES_PER_RECHECK: usize = 64;

pub(super) fn report(mut state: State, judge: Option<&Judge>, started: Instant) -> Report {
    let Listing { files, mut units } = Listing::new(&mut state, judge.is_some());
    let (ranking, evidence) = (state.ranking, &state.evidence);
    let changed = changed_files(&state, &files);

    units.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.id.cmp(&b.id)));
    let mut by_file = BTreeMap::<FileId, Vec<ListedUnit>>::new();
    units
        .into_iter()
        .for_each(|unit| by_file.entry(unit.id.file).or_default().push(unit));
    let mut instructions = Vec::new();
    for file in files.iter().take(INSTRUCTED_FILES) {
        let found = ranking
            .workspace
            .instructions_for(&ranking.inventory[file.id].path);
        instructions.extend(
            found
                .into_iter()
                .filter(|path| !instructions.contains(path))
                .collect::<Vec<_>>(),
        );
    }
    let find = |file: &ListedFile| {
        finding(
            &state,
            file,
            by_file.get(&file.id).map_or(&[], Vec::as_slice),
            changed.contains(&file.id),
        )
    };
    let files: Vec<_> = files.par_iter().map(find).collect();

    let stop = ranking.cancel.reason().copied();
    let issues = notices::issues(&state, &changed, stop);
    let stats = stats(&state, judge, started);
    Report {
        query: ranking.question.text.clone(),
        status: match stop {
            Some(Stop::Interrupted) => Status::Interrupted,
            _ if issues.is_empty() => Status::Complete,
            _ => Status::Incomplete,
        },
        judge: judge.map(|judge| judge.endpoint.provider.name),
        strength: match files.first() {
            None => Strength::None,
            Some(_)
                if evidence.is_confident() || stats.files_judged == 0 && ranking.is_strong() =>
            {
                Strength::Strong
            }
            Some(_) => Strength::Weak,
        },
        terms: ranking
            .question
            .terms
            .iter()
            .filter(|term| !term.is_compound)
            .map(|term| term.stem.clone())
            .collect(),
        missing_words: ranking.missing_words(),
        warnings: notices::warnings(&state, judge),
        files,
        instructions,
        issues,
        stats,
    }
}

fn changed_files(state: &State, listed: &[ListedFile]) -> BTreeSet<FileId> {
    let doubted: Vec<_> = listed
        .iter()
        .map(|file| file.id)
        .chain(state.evidence.suspects.iter().copied())
        .collect();
    let if_changed = |recheck: &mut Recheck, file: FileId| {
        let hash = state
            .library
            .get(file)
            .map(|document| document.snapshot.hash);
        (!recheck.holds(&state.ranking.inventory[file].path, hash)).then_some(file)
    };
    let changed = doubted
        .into_par_iter()
        .with_min_len(FILES_PER_RECHECK)
        .map_init(|| Recheck::new(state.ranking.workspace), if_changed);
    changed
        .flatten()
        .chain(state.library.lost.par_iter().copied())
        .collect()
}

fn finding(state: &State, file: &ListedFile, units: &[ListedUnit], has_changed: bool) -> Finding {
    let (workspace, inventory) = (state.ranking.workspace, &state.ranking.inventory);
    let class = Class::of(&inventory[file.id].path);
    let document = state.library.get(file.id).filter(|_| !has_changed);
    let judged_roles = state
        .evidence
        .files
        .get(&file.id)
        .map(|file| file.roles.clone())
        .filter(|roles| !roles.is_empty());
    let local_role = match (class, file.relation) {
        (Some(Class::Test), _) => Some(Role::Test),
        (Some(Class::Fixture), _) => Some(Role::Fixture),
        (Some(Class::Documentation | Class::Configuration | Class::Data), _) => None,
        (Some(Class::Example), _) | (_, Some(Relation::Caller)) => Some(Role::Caller),
        (_, Some(Relation::Callee | Relation::Inherited)) => Some(Role::Helper),
        (Some(Class::Derived) | None, None) => Some(Role::Implementation),
    };
    Finding {
        path: workspace.display(&inventory[file.id].path),
        score: file.score,
        judged: file.judged,
        roles: judged_roles.unwrap_or(local_role.into_iter().collect()),
        copies: file
            .copies
            .iter()
            .map(|&copy| workspace.display(&inventory[copy].path))
            .collect(),
        declarations: document
            .iter()
            .flat_map(|document| {
                units
                    .iter()
                    .map(|unit| declaration(&state.evidence, document, unit))
            })
            .collect(),
        document: document.cloned(),
        class,
    }
}

fn declaration(evidence: &Evidence, document: &Document, listed: &ListedUnit) -> Declaration {
    let unit = &document.units[listed.id.unit];
    Declaration {
        name: unit.name.clone(),
        lines: unit.lines,
        anchor: document.landmark(listed.id.unit),
        judged: evidence.unit(listed.id).body.answer().is_some(),
        score: listed.score,
        selected: listed.selected,
        relation: listed.relation,
        shown: if listed.is_shown {
            excerpt::spans(document, listed.id.unit)
        } else {
            Vec::new()
        },
    }
}

fn stats(state: &State, judge: Option<&Judge>, started: Instant) -> Stats {
    let (inventory, files) = (&state.ranking.inventory, state.evidence.files.values());
    let usage = judge.map(|judge| judge.usage().clone()).unwrap_or_default();
    Stats {
        files_scanned: inventory.entries().len(),
        files_judged: files
            .clone()
            .filter(|file| {
                file.preview
                    .answer()
                    .or(file.best_body().answer())
                    .is_some()
            })
            .count(),
        declarations_judged: files
            .flat_map(|file| file.units.values())
            .filter(|unit| unit.body.answer().is_some())
            .count(),
        skipped: inventory
            .skip_counts()
            .into_iter()
            .map(|(reason, count)| (reason.name(), count))
            .collect(),
        requests: usage.requests,
        cache_hits: usage.cache_hits,
        input_tokens: usage.input_tokens,
        // Rounded, since a sum of floats depends on the order in which replies came.
        cost_usd: (usage.cost_usd * 1e8).round() / 1e8,
        budget_spent: state.evidence.shortfall == Some(Shortfall::Budget),
        elapsed_ms: started.elapsed().as_millis(),
    }
}
