//! The report's issues and warnings: each with its cause and, where there is one, the next step.

use std::collections::BTreeSet;
use std::path::Path;

use super::State;
use super::plan::{MAX_ITEMS, Shortfall};
use super::report::Notice;
use crate::cancel::Stop;
use crate::jev::{CacheTrouble, Fault, Judge};
use crate::workspace::{FileId, MAX_ENTRIES, MAX_FILE_BYTES, Skip};

const NAMED_PATHS: usize = 3;
/// With this few files left, the rules that hid the others are worth a word.
const NEXT_TO_NOTHING: usize = 2;

/// What is missing from the evidence. `changed` are the files that no longer match their snapshots.
pub(super) fn issues(state: &State, changed: &BTreeSet<FileId>, stop: Option<Stop>) -> Vec<Notice> {
    let (inventory, evidence) = (&state.ranking.inventory, &state.evidence);
    let mut issues = Vec::new();
    let mut add = |kind, count, detail| {
        issues.push(Notice {
            kind,
            count,
            detail,
        })
    };
    match stop {
        Some(Stop::Interrupted) => add(
            "interrupted",
            1,
            "Interrupted. This is what was found so far.".into(),
        ),
        Some(Stop::TimedOut(limit)) => add(
            "timeout",
            1,
            format!("Stopped after {limit:?}. Raise --timeout, or narrow the search."),
        ),
        None => {}
    }
    for (fault, (count, message)) in &evidence.failures {
        add(fault.name(), *count, message.clone());
    }
    match evidence.shortfall {
        Some(Shortfall::Requests(most))
            if !evidence.failures.contains_key(&Fault::RequestLimit) =>
        {
            add(
                Fault::RequestLimit.name(),
                1,
                format!("Stopped at {most} requests. Raise --max-requests, or narrow the search."),
            );
        }
        Some(Shortfall::Items) => add(
            "entry_limit",
            1,
            format!("Stopped at {MAX_ITEMS} judged entries. Narrow the search."),
        ),
        _ => {}
    }
    if inventory.overflowed {
        add(
            "entry_limit",
            1,
            format!("Stopped at {MAX_ENTRIES} scanned entries. Narrow the search."),
        );
    }
    if !changed.is_empty() || evidence.stale_items > 0 {
        let paths = name_some(state, changed.iter().map(|&file| &*inventory[file].path));
        let paths = if paths.is_empty() {
            "a directory's files"
        } else {
            &paths
        };
        add(
            "source_changed",
            changed.len().max(1),
            format!("Changed or newly ignored during the search: {paths}. Search again."),
        );
    }
    issues.extend(skip_notice(
        state,
        Skip::Unreadable,
        "unreadable",
        "Could not be read",
    ));
    issues
}

pub(super) fn warnings(state: &State, judge: Option<&Judge>) -> Vec<Notice> {
    let inventory = &state.ranking.inventory;
    let too_large = format!("Skipped, as text over {} MiB", MAX_FILE_BYTES >> 20);
    let mut warnings = Vec::from_iter(skip_notice(
        state,
        Skip::TooLarge,
        "file_too_large",
        &too_large,
    ));
    let mut add = |kind, count, detail| {
        warnings.push(Notice {
            kind,
            count,
            detail,
        })
    };

    if inventory.entries().len() <= NEXT_TO_NOTHING {
        // A hidden file or two is normal. Much that is hidden, or a whole directory, may be the project.
        let is_telling = |skipped: &&crate::workspace::Skipped| {
            inventory.entries().is_empty() || skipped.reason == Skip::Ignored
        };
        let reasons: Vec<_> = inventory
            .skipped
            .iter()
            .filter(is_telling)
            .map(|skipped| skipped.reason)
            .collect();
        let advise = |reason: Skip| match reason.lifted_by() {
            Some(option) => format!("{option} searches the {} paths", reason.name()),
            None if reason == Skip::Filtered => "-g, -t, -T or --exclude left out paths".into(),
            None => format!("{} paths are never searched", reason.name()),
        };
        let advice: Vec<_> = BTreeSet::from_iter(reasons.iter().copied())
            .into_iter()
            .map(advise)
            .collect();
        if !advice.is_empty() {
            add(
                "little_searched",
                reasons.len(),
                format!(
                    "Eligible files: {}. {}.",
                    inventory.entries().len(),
                    advice.join("; ")
                ),
            );
        }
    }
    let Some(judge) = judge else { return warnings };
    for (trouble, &count) in &judge.usage().cache_troubles {
        match trouble {
            CacheTrouble::Corrupt => add(
                "cache_corrupt",
                count,
                "Damaged cache entries were asked anew.".into(),
            ),
            CacheTrouble::Unusable(cause) => add(
                "cache_unusable",
                count,
                format!("The answer cache cannot be used ({cause}). See `jg doctor`."),
            ),
        }
    }
    if let Some(error) = judge.trace.as_ref().and_then(|trace| trace.error()) {
        add(
            "trace_incomplete",
            1,
            format!("The trace could not be written in full: {error}."),
        );
    }
    warnings
}

fn skip_notice(state: &State, reason: Skip, kind: &'static str, what: &str) -> Option<Notice> {
    let skipped: Vec<_> = state
        .ranking
        .inventory
        .skipped
        .iter()
        .filter(|skipped| skipped.reason == reason)
        .collect();
    let detail = format!(
        "{what}: {}.",
        name_some(state, skipped.iter().map(|skipped| &*skipped.path))
    );
    (!skipped.is_empty()).then_some(Notice {
        kind,
        count: skipped.len(),
        detail,
    })
}

fn name_some<'a>(state: &State, paths: impl ExactSizeIterator<Item = &'a Path>) -> String {
    let more = paths.len().saturating_sub(NAMED_PATHS);
    let names: Vec<_> = paths
        .take(NAMED_PATHS)
        .map(|path| state.ranking.workspace.display(path).display().to_string())
        .collect();
    names.join(", ")
        + &if more > 0 {
            format!(" and {more} more")
        } else {
            String::new()
        }
}
