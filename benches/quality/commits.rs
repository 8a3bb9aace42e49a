//! Makes cases from a project's history: a commit's subject is a question, and the functions that it
//! added lines to are the answer, where the corpus still has those lines.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use jg::cancel::Cancel;
use jg::code::{Class, Corpus, SourceFile};
use rayon::prelude::*;
use regex::Regex;

use crate::cases::{Case, Label};

const SET: &str = "commits";
const COMMITS_READ: &str = "600";
const CASES_PER_PROJECT: usize = 50;
const MIN_SUBJECT_WORDS: usize = 4;
/// A commit that changes more is about no one place.
const MAX_FILES: usize = 2;
const MAX_FUNCTIONS: usize = 2;
/// A shorter line may be anyone's.
const MIN_LINE_BYTES: usize = 20;

/// `fix(pool): ` and `(#12)`
static DECORATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\w+(\([^)]*\))?!?: *|\(?#\d+\)?").expect("the pattern is a constant")
});
/// Such a subject says what was done to the code, and not what the code does.
static CHORE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i)\b(lint|clippy|typo|refactor|renam|format|clean|bump|warning|test|comment|revert|style\b)";
    Regex::new(pattern).expect("the pattern is a constant")
});

/// Cases for each repository of `labelled`. In `git_dirs`, `{owner}` and `{name}` stand for those of a
/// repository.
pub fn cases(labelled: &[Case], git_dirs: &str) -> Result<Vec<Case>> {
    let pinned = labelled.iter().filter(|case| case.commit.is_some());
    let by_repository: BTreeMap<&str, &Case> = pinned
        .filter_map(|case| Some((case.repo.as_deref()?, case)))
        .collect();
    let of_repository = |(repository, model): (&str, &Case)| {
        let (owner, name) = repository.split_once('/').context("a repo is OWNER/NAME")?;
        let git_dir = git_dirs.replace("{owner}", owner).replace("{name}", name);
        from_history(model, git_dir.as_ref())
    };
    let cases: Result<Vec<Vec<Case>>> = by_repository.into_par_iter().map(of_repository).collect();
    Ok(cases?.concat())
}

fn from_history(model: &Case, git_dir: &Path) -> Result<Vec<Case>> {
    let corpus = model.open_corpus()?;
    let log = Command::new("git")
        .arg("--git-dir")
        .arg(git_dir)
        .args([
            "log",
            "--no-merges",
            "--no-renames",
            "--patch",
            "--unified=0",
            "--format=%x00%s",
        ])
        .args(["--max-count", COMMITS_READ])
        .args(&model.commit)
        .output()?;
    let error = String::from_utf8_lossy(&log.stderr);
    // A shallow or partial clone gives what it has, and then fails.
    ensure!(
        !log.stdout.is_empty(),
        "cannot read {}: {error}",
        git_dir.display()
    );
    let log = String::from_utf8_lossy(&log.stdout);
    let cases = log
        .split('\0')
        .filter_map(|commit| from_commit(model, &corpus, commit));
    Ok(cases.take(CASES_PER_PROJECT).collect())
}

fn from_commit(model: &Case, corpus: &Corpus, commit: &str) -> Option<Case> {
    let (subject, diff) = commit.split_once('\n')?;
    let subject = DECORATION.replace_all(subject, "");
    if subject.split_whitespace().count() < MIN_SUBJECT_WORDS || CHORE.is_match(&subject) {
        return None;
    }
    let changes = diff
        .split("\n+++ b/")
        .skip(1)
        .filter_map(|it| it.split_once('\n'));
    let of_source: Vec<_> = changes
        .filter(|(path, _)| corpus.class_of(path.as_ref()) == Class::Source)
        .collect();
    if of_source.len() > MAX_FILES {
        return None;
    }
    let mut labels = Vec::new();
    for (path, change) in of_source {
        let id = corpus
            .inventory
            .top()
            .files()
            .find(|&id| corpus.path(id) == path)?;
        labels.extend(changed_functions(&*corpus.open(id)?, change));
    }
    let files: BTreeSet<_> = labels.iter().map(|label| label.file.clone()).collect();
    (1..=MAX_FUNCTIONS).contains(&labels.len()).then(|| Case {
        files: files.into_iter().collect(),
        declarations: labels,
        ..model.asked(SET, subject.trim())
    })
}

/// The functions of `file` that have a line which `change` added, and which is nowhere else in it.
fn changed_functions(file: &SourceFile, change: &str) -> Vec<Label> {
    let outline = file
        .outline(&Cancel::default())
        .expect("nothing cancels it");
    let added = change
        .lines()
        .filter_map(|line| line.strip_prefix('+'))
        .map(str::trim);
    let mut functions = BTreeSet::new();
    for line in added.filter(|line| line.len() >= MIN_LINE_BYTES) {
        let mut places = file.text.as_str().match_indices(line);
        if let (Some((offset, _)), None) = (places.next(), places.next()) {
            functions.extend(
                outline
                    .symbol_at(offset)
                    .filter(|&id| outline[id].kind.is_function()),
            );
        }
    }
    functions
        .into_iter()
        .map(|id| Label::new(file, &outline[id].label, outline[id].lines))
        .collect()
}
