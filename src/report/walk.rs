//! The notices that follow from what a walk skipped, whichever command it was for.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::notice::{Notice, NoticeKind};
use crate::code::{Class, Corpus};
use crate::syntax::{self, Language, Purpose};
use crate::workspace::{MAX_ENTRIES, MAX_FILE_BYTES, Skip, Skipped};

/// With this few files left, the rules that hid the others are worth a word.
const NEXT_TO_NOTHING: usize = 2;

/// What the walk should have read and could not.
pub fn issues_of_walk(corpus: &Corpus) -> Vec<Notice> {
    let mut issues = Vec::new();
    if corpus.inventory.overflowed {
        let detail = format!("Stopped at {MAX_ENTRIES} scanned entries. Narrow the search.");
        issues.push(Notice::new(NoticeKind::EntryLimit, 1, detail));
    }
    let unreadable = skipped_paths(corpus, |it| it.reason == Skip::Unreadable);
    issues.extend(Notice::about_paths(
        NoticeKind::Unreadable,
        "Could not be read",
        &unreadable,
    ));
    issues
}

/// What the walk left out by rule and the caller may not expect. More is said if there is no answer.
pub fn warnings_of_walk(corpus: &Corpus, is_answered: bool) -> Vec<Notice> {
    let too_large = skipped_paths(corpus, |it| it.reason == Skip::TooLarge);
    let text_as_binary = skipped_paths(corpus, |it| {
        it.reason == Skip::Binary && is_named_as_text(corpus, it, is_answered)
    });
    let warnings = [
        Notice::about_paths(
            NoticeKind::FileTooLarge,
            &format!("Skipped, as text over {} MiB", MAX_FILE_BYTES >> 20),
            &too_large,
        ),
        Notice::about_paths(
            NoticeKind::SourceAsBinary,
            "Skipped as binary, as is UTF-16 with no BOM; save them as UTF-8 to search them",
            &text_as_binary,
        ),
        little_searched(corpus),
    ];
    warnings.into_iter().flatten().collect()
}

fn skipped_paths(corpus: &Corpus, is_wanted: impl Fn(&Skipped) -> bool) -> Vec<PathBuf> {
    let wanted = corpus.inventory.skipped.iter().filter(|it| is_wanted(it));
    wanted
        .map(|it| corpus.workspace.display_skipped(it))
        .collect()
}

/// The project's own source always counts. Its tests, docs and settings do when there is no answer.
fn is_named_as_text(corpus: &Corpus, skipped: &Skipped, is_answered: bool) -> bool {
    if is_answered {
        return syntax::is_code(&skipped.path) && corpus.class_of(&skipped.path) == Class::Source;
    }
    let purpose = Language::by_name(&skipped.path).purpose;
    !matches!(purpose, Purpose::Unknown | Purpose::Data)
        && corpus.class_of(&skipped.path) != Class::Fixture
}

fn little_searched(corpus: &Corpus) -> Option<Notice> {
    let eligible = corpus.inventory.entries().len();
    if eligible > NEXT_TO_NOTHING {
        return None;
    }
    // A hidden file or two is normal. What is ignored may be the whole project.
    let reasons: Vec<Skip> = (corpus.inventory.skipped.iter())
        .map(|skipped| skipped.reason)
        .filter(|&reason| eligible == 0 || reason == Skip::Ignored)
        .collect();
    let advice: Vec<String> = BTreeSet::from_iter(&reasons)
        .into_iter()
        .map(advise)
        .collect();
    let detail = format!("Eligible files: {eligible}. {}.", advice.join("; "));
    (!advice.is_empty()).then(|| Notice::new(NoticeKind::LittleSearched, reasons.len(), detail))
}

fn advise(reason: &Skip) -> String {
    match reason.lifted_by() {
        Some(option) => format!("{option} searches the {} paths", reason.name()),
        None if *reason == Skip::Filtered => "-g, -t, -T or --exclude left out paths".into(),
        None => format!("{} paths are never searched", reason.name()),
    }
}
