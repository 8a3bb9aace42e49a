//! The text report: the status, then notices, then the ranked list, then source. So `| head` is enough.

use std::collections::BTreeSet;

use super::options::Options;
use super::source;
use super::style::{Page, Palette, count};
use crate::code::Class;
use crate::code::references::Relation;
use crate::escape::{escape, escape_path};

use crate::report::{
    Declaration, FileReport, JudgeName, Notice, Omitted, Report, Role, Stats, Status, Strength,
};

/// By this line a reader knows that nothing was cut off.
const END: &str = "End context.";
const MAX_MISSING_WORDS: usize = 6;

pub(super) fn write(report: &Report, options: Options) -> String {
    let palette = Palette::of(options);
    let mut page = Page::default();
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
    for file in &report.files {
        list_file(&mut page, file, report.judge, options);
    }
    for file in &report.files {
        page.0 += &source::block(file, &file.excerpts, options);
    }
    if report.omitted != Omitted::default() {
        page.line(left_out(report.omitted));
    }
    page.line(END);
    page.0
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
    let missing = &report.missing_words[..report.missing_words.len().min(MAX_MISSING_WORDS)];
    if report.strength != Strength::Strong && !missing.is_empty() {
        line += &format!(" Found nowhere: {}.", missing.join(", "));
    }
    line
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

/// One line of the list.
struct Entry<'a> {
    file: &'a FileReport,
    /// `None` for a file that is listed with no declaration.
    declaration: Option<&'a Declaration>,
    is_first_of_file: bool,
}

fn list_file(page: &mut Page, file: &FileReport, judge: JudgeName, options: Options) {
    // The pieces of one long line would read alike.
    let mut seen = BTreeSet::new();
    let distinct = file
        .declarations
        .iter()
        .filter(|it| seen.insert((it.lines, &it.name)));
    let mut declarations: Vec<Option<&Declaration>> = distinct.map(Some).collect();
    if declarations.is_empty() {
        declarations.push(None);
    }
    for (place, declaration) in declarations.into_iter().enumerate() {
        let entry = Entry {
            file,
            declaration,
            is_first_of_file: place == 0,
        };
        page.line(entry.line(judge, options));
    }
}

impl Entry<'_> {
    /// `path:lines name (notes)`
    fn line(&self, judge: JudgeName, options: Options) -> String {
        let palette = Palette::of(options);
        let mut line = palette.path(&self.file.path);
        if let Some(declaration) = self.declaration {
            line += &format!(":{}", palette.number(declaration.lines));
            if !declaration.name.is_empty() {
                line += &format!(" {}", escape(&declaration.name));
            }
        }
        let notes = self.notes(judge, options);
        if !notes.is_empty() {
            line += &format!(" {}", palette.faint(format!("({})", notes.join(", "))));
        }
        line
    }

    fn notes(&self, judge: JudgeName, options: Options) -> Vec<String> {
        let relation = self.declaration.and_then(|it| it.relation);
        let is_judged = self.declaration.map_or(self.file.judged, |it| it.judged);
        let mut notes = Vec::from_iter(
            relation
                .map(relation_note)
                .or(role_note(self.file))
                .map(String::from),
        );
        if judge != JudgeName::Local && !is_judged && relation.is_none() {
            notes.push("unjudged".into());
        }
        if self.file.has_changed {
            notes.push("changed, source omitted".into());
        }
        if self.is_first_of_file && !self.file.copies.is_empty() {
            notes.push(format!("+{} like it", self.file.copies.len()));
        }
        if options.stats {
            let score = self.declaration.map_or(self.file.score, |it| it.score);
            notes.push(format!("{:.2}", score.0));
        }
        notes
    }
}

fn relation_note(relation: Relation) -> &'static str {
    match relation {
        Relation::Callee => "possible callee",
        Relation::Inherited => "possibly inherited",
        Relation::Caller => "possible caller",
    }
}

/// What a file is, unless it is the implementation.
fn role_note(file: &FileReport) -> Option<&'static str> {
    match file.class {
        _ if file.roles.contains(&Role::Implementation) => None,
        Class::Documentation | Class::Configuration | Class::Example | Class::Data => {
            file.class.note()
        }
        _ => file.roles.first().map(|role| role.name()),
    }
}
