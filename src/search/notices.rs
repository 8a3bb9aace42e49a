//! A search's issues, and the warnings about its provider's client.

use std::collections::BTreeSet;

use crate::cancel::Stop;
use crate::code::Corpus;
use crate::jev::{CacheTrouble, Client, Fault};
use crate::judge::{MAX_ITEMS, Shortfall, Verdicts};
use crate::report::{self, Notice, NoticeKind};
use crate::workspace::FileId;

/// Why the search is incomplete, if it is. `changed` are the files that differ from what was read.
pub(super) fn issues(
    corpus: &Corpus,
    verdicts: &Verdicts,
    changed: &BTreeSet<FileId>,
    stop: Option<Stop>,
) -> Vec<Notice> {
    let mut issues = Vec::from_iter(stop.map(Notice::from));
    for (fault, losses) in &verdicts.failures {
        issues.push(Notice::new(
            NoticeKind::Provider(fault.name()),
            losses.items,
            &losses.first_message,
        ));
    }
    issues.extend(shortfall(verdicts));
    if !changed.is_empty() || verdicts.stale_items > 0 {
        issues.push(changed_source(corpus, changed));
    }
    issues.extend(report::issues_of_walk(corpus));
    issues
}

/// A spent budget is no issue, since the plan was to spend it.
fn shortfall(verdicts: &Verdicts) -> Option<Notice> {
    match verdicts.shortfall? {
        Shortfall::Requests(most) if !verdicts.failures.contains_key(&Fault::RequestLimit) => {
            let detail =
                format!("Stopped at {most} requests. Raise --max-requests, or narrow the search.");
            Some(Notice::new(NoticeKind::RequestLimit, 1, detail))
        }
        Shortfall::Items => {
            let detail = format!("Stopped at {MAX_ITEMS} judged entries. Narrow the search.");
            Some(Notice::new(NoticeKind::EntryLimit, 1, detail))
        }
        Shortfall::Requests(_) | Shortfall::Budget => None,
    }
}

fn changed_source(corpus: &Corpus, changed: &BTreeSet<FileId>) -> Notice {
    let paths: Vec<_> = changed.iter().map(|&file| corpus.display(file)).collect();
    let what = if paths.is_empty() {
        "a directory's files".to_owned()
    } else {
        report::name_some(&paths)
    };
    let detail = format!("Changed or newly ignored during the search: {what}. Search again.");
    Notice::new(NoticeKind::SourceChanged, paths.len().max(1), detail)
}

pub(super) fn client_warnings(client: &Client) -> Vec<Notice> {
    let mut warnings = Vec::new();
    for (trouble, &count) in &client.usage().cache_troubles {
        warnings.push(match trouble {
            CacheTrouble::Corrupt => Notice::new(
                NoticeKind::CacheCorrupt,
                count,
                "Damaged cache entries were asked anew.",
            ),
            CacheTrouble::Unusable(cause) => {
                let detail = format!("The answer cache cannot be used ({cause}). See `jg doctor`.");
                Notice::new(NoticeKind::CacheUnusable, count, detail)
            }
        });
    }
    if let Some(error) = client.trace.as_ref().and_then(|trace| trace.error()) {
        let detail = format!("The trace could not be written in full: {error}.");
        warnings.push(Notice::new(NoticeKind::TraceIncomplete, 1, detail));
    }
    warnings
}
