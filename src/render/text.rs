//! The text report: status, then issues and warnings, then the ranked list, then source. So `| head` is enough.

use std::collections::BTreeSet;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::escape::{escape, escape_path};
use super::view::{FileView, View};
use super::{Options, excerpts};
use crate::lines::clip;
use crate::rank::Class;
use crate::search::{Declaration, Relation, Report, Role, Status, Strength};

/// By this line a reader knows that nothing was cut off.
const END: &str = "End context.\n";
const MAX_MISSING_WORDS: usize = 6;

/// ripgrep's colours, or none.
#[derive(Clone, Copy, Default)]
pub(super) struct Palette {
    pub path: Style,
    pub number: Style,
    pub term: Style,
    pub strong: Style,
    pub faint: Style,
    pub alert: Style,
}

impl Palette {
    pub fn new(colour: bool) -> Self {
        let coloured = Self {
            path: AnsiColor::Magenta.on_default(),
            number: AnsiColor::Green.on_default(),
            term: AnsiColor::Red.on_default().bold(),
            strong: Style::new().bold(),
            faint: Style::new().dimmed(),
            alert: AnsiColor::Yellow.on_default(),
        };
        if colour { coloured } else { Self::default() }
    }
}

pub(super) fn write(view: &View, options: Options) -> String {
    let plain = untrimmed(
        view,
        Options {
            colour: false,
            ..options
        },
    );
    if plain.len() <= options.most_output_bytes {
        return if options.colour {
            untrimmed(view, options)
        } else {
            plain
        };
    }
    // Even the notices pass the limit, so keep the lines that fit, or what fits of the first.
    let room = clip(&plain, options.most_output_bytes);
    room.rfind('\n')
        .map_or(room, |end| &room[..=end])
        .to_owned()
}

pub(super) fn untrimmed(view: &View, options: Options) -> String {
    let (report, Palette { strong, alert, .. }) = (view.report, Palette::new(options.colour));
    let mut out = format!("{strong}{}{strong:#}\n", status(report));
    for problem in problems(report) {
        let _ = writeln!(out, "{alert}{problem}{alert:#}");
    }
    out.extend(
        figures(report, options.stats)
            .into_iter()
            .map(|line| line + "\n"),
    );
    if !report.instructions.is_empty() {
        let paths: Vec<_> = report
            .instructions
            .iter()
            .map(|path| escape_path(path))
            .collect();
        let _ = writeln!(out, "Instructions for agents: {}", paths.join(", "));
    }
    for file in &view.files {
        list(&mut out, file, report.judge.is_some(), options);
    }
    for file in &view.files {
        excerpts::write(&mut out, file.finding, &file.excerpts, options);
    }
    let omitted = [
        (view.omitted.files, "weaker file"),
        (view.omitted.declarations, "weaker lead"),
        (view.omitted.excerpts, "excerpt"),
    ];
    let omitted: Vec<_> = omitted
        .into_iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, noun)| count(number, noun))
        .collect();
    if !omitted.is_empty() {
        let _ = writeln!(out, "Left out: {}.", omitted.join(", "));
    }
    out + END
}

fn status(report: &Report) -> String {
    let strength = match report.strength {
        Strength::Strong => "strong",
        Strength::Weak => "weak",
        Strength::None => "no",
    };
    let mut line = format!(
        "jg: {}, {strength} match ({}). ",
        report.status.name(),
        report.judge.unwrap_or("local")
    );
    line += if report.status == Status::Complete {
        "Ranked, not exhaustive."
    } else {
        "What is not listed is unknown."
    };
    if report.strength != Strength::Strong && !report.missing_words.is_empty() {
        let words = &report.missing_words[..report.missing_words.len().min(MAX_MISSING_WORDS)];
        let _ = write!(line, " Found nowhere: {}.", words.join(", "));
    }
    line
}

/// A line for each issue and warning.
pub fn problems(report: &Report) -> Vec<String> {
    let labelled = [("Issue", &report.issues), ("Warning", &report.warnings)];
    let all = labelled
        .into_iter()
        .flat_map(|(label, notices)| notices.iter().map(move |notice| (label, notice)));
    all.map(|(label, notice)| format!("{label}: {}", escape(&notice.detail)))
        .collect()
}

/// What a judged search covered and cost, and with `stats` what was scanned and skipped.
pub fn figures(report: &Report, stats: bool) -> Vec<String> {
    let (figures, mut lines) = (&report.stats, Vec::new());
    if report.judge.is_some() {
        let cached = if figures.cache_hits > 0 {
            format!(" and {} cached", figures.cache_hits)
        } else {
            String::new()
        };
        let spent = if figures.budget_spent {
            " The budget is spent; the rest went unjudged."
        } else {
            ""
        };
        lines.push(format!(
            "Judged {} of {} and {}: {}{cached}, {}, ${:.4}.{spent}",
            figures.files_judged,
            count(figures.files_scanned, "file"),
            count(figures.declarations_judged, "declaration"),
            count(figures.requests, "request"),
            figures.input_tokens,
            figures.cost_usd,
        ));
    }
    if stats {
        let skipped: Vec<_> = figures
            .skipped
            .iter()
            .map(|(reason, number)| format!("{number} {reason}"))
            .collect();
        let skipped = if skipped.is_empty() {
            "nothing".into()
        } else {
            skipped.join(", ")
        };
        lines.push(format!(
            "Scanned {} in {} ms. Skipped {skipped}.",
            count(figures.files_scanned, "file"),
            figures.elapsed_ms
        ));
    }
    lines
}

/// One line for each of a file's declarations, or one for the file if it has none.
fn list(out: &mut String, file: &FileView, has_judge: bool, options: Options) {
    let (
        Palette {
            path,
            number,
            faint,
            ..
        },
        finding,
    ) = (Palette::new(options.colour), file.finding);
    let role = match finding.class {
        _ if finding.roles.contains(&Role::Implementation) => None,
        Some(Class::Documentation) => Some("docs"),
        Some(Class::Configuration) => Some("config"),
        Some(Class::Example) => Some("example"),
        Some(Class::Data) => Some("data"),
        _ => finding.roles.first().map(|role| role.name()),
    };
    // Pieces of one long line would read alike.
    let mut seen = BTreeSet::new();
    let declarations: Vec<_> = file
        .declarations
        .iter()
        .filter(|found| seen.insert((found.lines, &found.name)))
        .map(Some)
        .collect();
    for (place, declaration) in declarations
        .iter()
        .chain(declarations.is_empty().then_some(&None))
        .enumerate()
    {
        let _ = write!(out, "{path}{}{path:#}", escape_path(&finding.path));
        if let Some(Declaration { lines, name, .. }) = declaration {
            let _ = write!(
                out,
                ":{number}{lines}{number:#}{}{}",
                if name.is_empty() { "" } else { " " },
                escape(name)
            );
        }
        let relation = declaration
            .and_then(|declaration| declaration.relation)
            .map(|relation| match relation {
                Relation::Callee => "possible callee",
                Relation::Inherited => "possibly inherited",
                Relation::Caller => "possible caller",
            });
        let mut notes: Vec<String> = relation.or(role).into_iter().map(Into::into).collect();
        notes.extend(
            (has_judge
                && !declaration.map_or(finding.judged, |found| {
                    found.judged || found.relation.is_some()
                }))
            .then(|| "unjudged".into()),
        );
        notes.extend(
            finding
                .document
                .is_none()
                .then(|| "changed, source omitted".into()),
        );
        notes.extend(
            (place == 0 && !finding.copies.is_empty())
                .then(|| format!("+{} like it", finding.copies.len())),
        );
        notes.extend(options.stats.then(|| {
            format!(
                "{:.2}",
                declaration.map_or(finding.score, |declaration| declaration.score)
            )
        }));
        if !notes.is_empty() {
            let _ = write!(out, " {faint}({}){faint:#}", notes.join(", "));
        }
        out.push('\n');
    }
}

pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
