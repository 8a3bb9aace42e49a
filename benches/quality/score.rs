//! Scores a `jg` binary from the outside, through `--json`.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use jg::lines::LineRange;
use jg::rank::TRUSTED_UNITS;
use serde::Deserialize;

use crate::cases::{Case, Label};
use crate::figures::Means;

/// A declaration counts as printed if half of it is, or this many of its lines.
const ENOUGH_LINES: usize = 40;

#[derive(Deserialize)]
struct Report {
    status: String,
    judge: String,
    #[serde(rename = "match")]
    strength: String,
    files: Vec<File>,
    stats: Stats,
}

#[derive(Deserialize)]
struct Stats {
    requests: f64,
    input_tokens: f64,
    elapsed_ms: f64,
}

#[derive(Deserialize)]
struct File {
    path: PathBuf,
    declarations: Vec<Part>,
    excerpts: Vec<Part>,
}

/// A declaration or an excerpt.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Part {
    name: String,
    start: usize,
    end: usize,
    score: f64,
    text: String,
}

impl Part {
    fn lines(&self) -> LineRange {
        LineRange {
            start: self.start,
            end: self.end,
        }
    }
}

pub fn run(jg: &Path, cases: &[Case], options: &[String], names_misses: bool) -> Result<()> {
    let mut means = Means::default();
    let mut judge = String::new();
    for case in cases {
        let report = search(jg, case, options)?;
        report.add_figures(case, &mut means);
        if names_misses && !case.declarations.is_empty() && !report.is_right(case) {
            eprintln!("{} {:?}", case.id, case.files);
        }
        judge = report.judge;
    }
    println!("judge {judge}  {}", means.summary());
    Ok(())
}

fn search(jg: &Path, case: &Case, options: &[String]) -> Result<Report> {
    let mut question = tempfile::tempfile()?;
    question.write_all(case.query.as_bytes())?;
    question.rewind()?;
    let mut command = Command::new(jg);
    command.arg("--json").args(options).arg("-");
    let output = command.current_dir(&case.root).stdin(question).output()?;
    let error = String::from_utf8_lossy(&output.stderr);
    serde_json::from_slice(&output.stdout).with_context(|| format!("case {}: {error}", case.id))
}

impl Report {
    fn add_figures(&self, case: &Case, means: &mut Means) {
        means.count_case();
        if !case.files.is_empty() {
            let paths = self.files.iter().map(|file| &file.path);
            let is_required: Vec<bool> = paths.clone().map(|it| case.files.contains(it)).collect();
            let is_useful: Vec<bool> = paths
                .map(|it| case.files.contains(it) || case.also.contains(it))
                .collect();
            means.add_files(case, &is_required, &is_useful);
        }
        if !case.declarations.is_empty() {
            means.add_declarations(&self.which_are_labelled(case));
            let is_answered = case.declarations.iter().any(|label| self.prints(label));
            means.add_share("answered", is_answered);
        }
        if !case.declarations.is_empty() || case.files.is_empty() {
            means.add_confidence(case, self.strength == "strong", self.is_right(case));
        }
        let excerpts = self.files.iter().flat_map(|file| &file.excerpts);
        let source_bytes: usize = excerpts.map(|excerpt| excerpt.text.len()).sum();
        means.add("source_kb", source_bytes as f64 / 1e3);
        means.add_share("not_complete", self.status != "complete");
        means.add("requests", self.stats.requests);
        means.add("input_tokens", self.stats.input_tokens);
        means.add("elapsed_ms", self.stats.elapsed_ms);
    }

    /// For each declaration, best first.
    fn which_are_labelled(&self, case: &Case) -> Vec<bool> {
        let mut scored = Vec::new();
        for file in &self.files {
            for found in &file.declarations {
                let mut labels = case.declarations.iter().filter(|it| it.file == file.path);
                let is_labelled = labels.any(|it| it.is_pointed_at_by(&found.name, found.lines()));
                scored.push((found.score, is_labelled));
            }
        }
        scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        scored
            .into_iter()
            .map(|(_, is_labelled)| is_labelled)
            .collect()
    }

    fn is_right(&self, case: &Case) -> bool {
        self.which_are_labelled(case)
            .iter()
            .take(TRUSTED_UNITS)
            .any(|&it| it)
    }

    fn prints(&self, label: &Label) -> bool {
        let own_file = self.files.iter().filter(|file| file.path == label.file);
        let excerpts = own_file.flat_map(|file| &file.excerpts);
        let printed: usize = excerpts.map(|it| it.lines().overlap(label.lines())).sum();
        printed >= ENOUGH_LINES || 2 * printed >= label.lines().count()
    }
}
