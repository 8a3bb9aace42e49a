//! One *search*, from top to bottom, and the choice of what its report holds.

mod assemble;
mod exact;
mod finish;
mod judged;
mod listing;
mod local;
mod notices;
mod picks;
mod ranked;
mod related;
mod skipped;
mod wording;

use std::sync::Arc;
use std::time::Instant;

use assemble::Findings;
pub use ranked::Ranked;

use crate::cancel::Cancel;
use crate::jev::Endpoint;
use crate::judge::{self, Beliefs, FileVerdicts, Judge, Plan, Verdicts};
use crate::rank::Query;
use crate::report::{Forecast, Report};
use crate::workspace::Workspace;

/// Answers `query`. There is always a report: whatever fails or is cut short is an issue in it.
///
/// It lists `wanted_files` if it can, and without that stops where the scores fall away.
pub fn search(
    workspace: Arc<Workspace>,
    query: Query,
    judge: Option<&Judge>,
    wanted_files: Option<usize>,
    cancel: &Cancel,
) -> Report {
    let started = Instant::now();

    // Read every file once, and rank the files and their units by the query's words.
    let ranked = Ranked::scan(workspace, query, cancel);

    // With a provider, have the judge look at the likeliest of them and at what lies around them.
    let verdicts = match judge {
        Some(judge) => judge.review(&ranked.corpus, &ranked.ranking, cancel),
        None => Verdicts::default(),
    };

    // Choose the files and units to list, and which of those to show. If the question is only a
    // name or a place, that comes first.
    let exact = exact::find(&ranked);
    let listing = if verdicts.files.values().any(FileVerdicts::is_judged) {
        judged::listing(&ranked, &Beliefs::new(&verdicts), &exact, wanted_files)
    } else {
        local::listing(&ranked, &exact, wanted_files)
    };

    // Check that they are still as they were read, and copy out their names and source.
    let findings = Findings {
        ranked: &ranked,
        verdicts: &verdicts,
        exact: &exact,
        client: judge.map(|judge| &*judge.client),
        started,
    };
    let report = findings.report(listing);

    // Freeing a large tree's tallies takes a while, and the caller need not wait for that.
    rayon::spawn(move || drop(ranked));
    report
}

/// What a judged search would send first, and the most that it could spend. It sends nothing.
pub fn forecast(
    workspace: Arc<Workspace>,
    query: Query,
    plan: Plan,
    endpoint: Option<&Endpoint>,
) -> Forecast {
    let ranked = Ranked::scan(workspace, query, &Cancel::default());
    judge::forecast(&ranked.corpus, &ranked.ranking, plan, endpoint)
}
