//! Warnings about what was not searched, where the query suggests that it may hold the answer.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::ranked::Ranked;
use crate::report::{self, Notice, NoticeKind, Strength};
use crate::syntax::{Language, Purpose};
use crate::workspace::{Skip, Skipped};

/// A skipped path is named if its name has this share of the headline's weight.
const TELLING_COVERAGE: f32 = 0.5;
/// With no good answer in sight, less will do.
const TELLING_COVERAGE_IF_WEAK: f32 = 0.25;

pub(super) fn warnings(ranked: &Ranked, strength: Strength) -> Vec<Notice> {
    let is_answered = strength == Strength::Strong;
    let mut warnings = report::warnings_of_walk(&ranked.corpus, is_answered);
    warnings.extend(named_like_the_query(ranked, is_answered));
    let not_utf8 = ranked.ranking.files_that_may_hide_words();
    let paths: Vec<_> = not_utf8
        .iter()
        .map(|&it| ranked.corpus.display(it))
        .collect();
    let what = "Not UTF-8, so only their ASCII words can be found";
    warnings.extend(Notice::about_paths(NoticeKind::NotUtf8, what, &paths));
    warnings
}

/// One warning for each way of bringing such paths back.
fn named_like_the_query(ranked: &Ranked, is_answered: bool) -> Vec<Notice> {
    let least_coverage = if is_answered {
        TELLING_COVERAGE
    } else {
        TELLING_COVERAGE_IF_WEAK
    };
    let corpus = &ranked.corpus;
    let skipped: Vec<&Skipped> = corpus
        .inventory
        .skipped
        .iter()
        .filter(|it| may_hold_text(it))
        .collect();
    let coverages = ranked
        .ranking
        .coverage_of_names(skipped.iter().map(|it| &*it.path));
    let mut by_remedy = BTreeMap::<&str, Vec<PathBuf>>::new();
    for (skipped, coverage) in skipped.iter().zip(coverages) {
        if let Some(remedy) = remedy(skipped.reason)
            && coverage >= least_coverage
        {
            by_remedy
                .entry(remedy)
                .or_default()
                .push(corpus.workspace.display_skipped(skipped));
        }
    }
    let mut warnings = Vec::new();
    for (remedy, paths) in by_remedy {
        let what = format!("Named like the question, but not searched without {remedy}");
        warnings.extend(Notice::about_paths(NoticeKind::SkippedMatch, &what, &paths));
    }
    warnings
}

fn remedy(reason: Skip) -> Option<&'static str> {
    match reason {
        Skip::Symlink | Skip::Worktree => Some("being given as a PATH"),
        _ => reason.lifted_by(),
    }
}

/// An ignored `retry.o` is named like the source that it came from, and tells nothing.
fn may_hold_text(skipped: &Skipped) -> bool {
    skipped.is_directory
        || skipped.reason != Skip::Ignored
        || skipped.path.extension().is_none()
        || Language::by_name(&skipped.path).purpose != Purpose::Unknown
}
