//! Scores a `jg` binary from the outside, through `--json`.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use jg::lines::LineRange;
use serde::Deserialize;
use serde_json::Value;

use crate::cases::{Case, Label};

/// A declaration counts as shown if half of it is printed, or this many of its lines.
const SHOWN_LINES: usize = 40;

#[derive(Deserialize)]
struct Report {
    status: String,
    judge: String,
    files: Vec<File>,
    stats: Value,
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

/// Named figures, in order of first use, each with its sum and count.
#[derive(Default)]
pub struct Means(Vec<(&'static str, f64, usize)>);

impl Means {
    pub fn add(&mut self, name: &'static str, value: f64) {
        match self.0.iter_mut().find(|figure| figure.0 == name) {
            Some((_, sum, count)) => (*sum, *count) = (*sum + value, *count + 1),
            None => self.0.push((name, value, 1)),
        }
    }

    pub fn add_share(&mut self, name: &'static str, holds: bool) {
        self.add(name, 100.0 * f64::from(holds));
    }

    pub fn summary(&self) -> String {
        let means = self
            .0
            .iter()
            .map(|(name, sum, count)| format!("  {name} {:.1}", sum / *count as f64));
        format!(
            "cases {}{}",
            self.0.first().map_or(0, |figure| figure.2),
            means.collect::<String>()
        )
    }
}

/// Out of 100, for a ranking in which `useful` results could have been found.
pub fn ndcg(ranked: impl Iterator<Item = bool>, useful: usize) -> f64 {
    let gain = |rank: usize| 1.0 / (rank as f64 + 2.0).log2();
    let found: f64 = ranked
        .take(10)
        .enumerate()
        .filter(|(_, is_useful)| *is_useful)
        .map(|(rank, _)| gain(rank))
        .sum();
    100.0 * found / (0..useful.clamp(1, 10)).map(gain).sum::<f64>()
}

pub fn run(jg: &Path, cases: &[Case], options: &[String], names_misses: bool) -> Result<()> {
    let (mut means, mut judge) = (Means::default(), String::new());
    for case in cases {
        let mut question = tempfile::tempfile()?;
        question.write_all(case.query.as_bytes())?;
        question.rewind()?;
        let output = Command::new(jg)
            .arg("--json")
            .args(options)
            .arg("-")
            .current_dir(&case.root)
            .stdin(question)
            .output()?;
        let failed = || {
            format!(
                "case {}: {}",
                case.id,
                String::from_utf8_lossy(&output.stderr)
            )
        };
        let report: Report = serde_json::from_slice(&output.stdout).with_context(failed)?;
        if !measure(case, &report, &mut means) && names_misses {
            eprintln!("{} {:?}", case.id, case.files);
        }
        judge = report.judge;
    }
    println!("judge {judge}  {}", means.summary());
    Ok(())
}

/// Returns whether the labelled files are all in the first five.
fn measure(case: &Case, report: &Report, means: &mut Means) -> bool {
    let files = &report.files;
    let within = |first| {
        case.files
            .iter()
            .all(|path| files.iter().take(first).any(|file| file.path == *path))
    };
    [("file@1", 1), ("file@5", 5), ("file@10", 10)]
        .into_iter()
        .for_each(|(name, first)| means.add_share(name, within(first)));
    let useful = files
        .iter()
        .map(|file| case.files.contains(&file.path) || case.also.contains(&file.path));
    means.add("ndcg@10", ndcg(useful, case.files.len() + case.also.len()));

    if !case.declarations.is_empty() {
        let mut best: Vec<_> = files
            .iter()
            .flat_map(|file| {
                file.declarations
                    .iter()
                    .map(move |found| (&file.path, found))
            })
            .collect();
        best.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
        let is_named = |label: &Label| {
            best.iter()
                .take(10)
                .any(|(path, found)| **path == label.file && label.is(&found.name, found.lines()))
        };
        let is_shown = |label: &Label| {
            let excerpts = files
                .iter()
                .filter(|file| file.path == label.file)
                .flat_map(|file| &file.excerpts);
            let printed: usize = excerpts
                .map(|excerpt| excerpt.lines().overlap(label.lines()))
                .sum();
            printed >= SHOWN_LINES || 2 * printed >= label.lines().count()
        };
        means.add_share("decl@10", case.declarations.iter().all(is_named));
        means.add_share("shown", case.declarations.iter().all(is_shown));
    }
    means.add(
        "source_kb",
        files
            .iter()
            .flat_map(|file| &file.excerpts)
            .map(|excerpt| excerpt.text.len())
            .sum::<usize>() as f64
            / 1e3,
    );
    means.add_share("not_complete", report.status != "complete");
    for name in ["requests", "input_tokens", "elapsed_ms"] {
        means.add(name, report.stats[name].as_f64().unwrap_or_default());
    }
    within(5)
}
