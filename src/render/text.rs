//! The text report: the status, notices, the ranked list, and then source, so `| head` is enough.
//! A terminal shows the end and not the start, so there the source comes first, its best last.

use super::entries::entries;
use super::options::Options;
use super::style::{Page, Palette, count};
use super::{list, source};
use crate::escape::{escape, escape_path};
use crate::report::{JudgeName, Notice, Omitted, Report, Stats, Status, Strength};

/// By this line a reader knows that nothing was cut off.
const END: &str = "End context.";
const MAX_MISSING_WORDS: usize = 6;

pub(super) fn write(report: &Report, options: Options) -> String {
    let blocks = entries(&report.files).into_iter().filter_map(|entry| {
        let declaration = entry.declaration(&report.files)?;
        let is_shown = !declaration.source.is_empty();
        is_shown.then(|| source::block(&report.files[entry.file], declaration, options))
    });
    let mut page = Page::default();
    if options.is_terminal {
        page.0.extend(
            blocks
                .rev()
                .map(|block| block.trim_start().to_owned() + "\n"),
        );
        write_summary(&mut page, report, options);
    } else {
        write_summary(&mut page, report, options);
        page.0.extend(blocks);
    }
    if let Some(calls) = list::calls(report).filter(|_| !options.is_brief) {
        page.line(calls);
    }
    if report.omitted != Omitted::default() {
        page.line(left_out(report.omitted));
    }
    page.line(END);
    page.0
}

/// The status, the notices and the list.
fn write_summary(page: &mut Page, report: &Report, options: Options) {
    let palette = Palette::of(options);
    page.line(palette.strong(status_line(report)));
    for notice in notices(&report.issues, &report.warnings) {
        page.line(palette.alert(notice));
    }
    for figures in figures(report, options.stats) {
        page.line(figures);
    }
    if !report.instructions.is_empty() {
        let paths: Vec<_> = report
            .instructions
            .iter()
            .map(|it| escape_path(&it.0))
            .collect();
        page.line(format!("Instructions for agents: {}", paths.join(", ")));
    }
    list::write(page, report, options);
}

fn status_line(report: &Report) -> String {
    let strength = match report.strength {
        Strength::Strong => "strong",
        Strength::Weak => "weak",
        Strength::None => "no",
    };
    let caveat = match report.status {
        Status::Complete => "Ranked, not exhaustive.",
        Status::Incomplete | Status::Interrupted => "What is not listed is unknown.",
    };
    let mut line = format!(
        "jg: {}, {strength} match ({}). {caveat}",
        report.status.name(),
        report.judge.as_str()
    );
    if report.strength != Strength::Strong {
        line += &found_nowhere(report);
    }
    line
}

/// A sentence to append, or nothing.
pub(super) fn found_nowhere(report: &Report) -> String {
    let with_nearest = |word: &String| match report.nearest_words.get(word) {
        Some(nearest) => format!("{word} (nearest: {})", nearest.join(", ")),
        None => word.clone(),
    };
    let missing = report.missing_words.iter().take(MAX_MISSING_WORDS);
    match Vec::from_iter(missing.map(with_nearest)).join(", ") {
        words if words.is_empty() => words,
        words => format!(" Found nowhere: {words}."),
    }
}

/// A line for each issue and warning.
pub(super) fn notices(issues: &[Notice], warnings: &[Notice]) -> Vec<String> {
    let issues = issues
        .iter()
        .map(|it| format!("Issue: {}", escape(&it.detail)));
    let warnings = warnings
        .iter()
        .map(|it| format!("Warning: {}", escape(&it.detail)));
    issues.chain(warnings).collect()
}

/// What a judged search covered and cost, and with `stats` what was scanned and skipped.
pub(super) fn figures(report: &Report, stats: bool) -> Vec<String> {
    let mut lines = Vec::new();
    if report.judge != JudgeName::Local {
        lines.push(judged_figures(&report.stats));
    }
    if stats {
        lines.push(scanned_figures(&report.stats));
    }
    lines
}

fn judged_figures(stats: &Stats) -> String {
    let mut requests = count(stats.requests, "request");
    if stats.cache_hits > 0 {
        requests += &format!(" and {} cached", stats.cache_hits);
    }
    let mut line = format!(
        "Judged {} of {} and {}: {requests}, {}, ${:.4}.",
        stats.files_judged,
        count(stats.files_scanned, "file"),
        count(stats.declarations_judged, "declaration"),
        stats.input_tokens,
        stats.cost_usd,
    );
    if stats.budget_spent {
        line += " The budget is spent; the rest went unjudged.";
    }
    line
}

pub(super) fn scanned_figures(stats: &Stats) -> String {
    let mut skipped: Vec<String> = stats
        .skipped
        .iter()
        .map(|(reason, number)| format!("{number} {reason}"))
        .collect();
    if skipped.is_empty() {
        skipped.push("nothing".into());
    }
    format!(
        "Scanned {} in {} ms. Skipped {}.",
        count(stats.files_scanned, "file"),
        stats.elapsed_ms,
        skipped.join(", ")
    )
}

fn left_out(omitted: Omitted) -> String {
    let mut parts = Vec::new();
    for (number, noun) in [
        (omitted.files, "weaker file"),
        (omitted.declarations, "weaker lead"),
        (omitted.excerpts, "excerpt"),
    ] {
        if number > 0 {
            parts.push(count(number, noun));
        }
    }
    format!("Left out: {}.", parts.join(", "))
}
