//! What `jg grep` prints: each file, its declarations, and the lines that match in them.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::limit::{most_that_fit, within_limit};
use super::options::{Format, Options};
use super::reading::{self, class_note, source_bytes, within_file_limit};
use super::style::{Page, Palette, count, json_line};
use super::{lines, source};
use crate::code::excerpt::SourceLine;
use crate::escape::{escape, escape_path};
use crate::report::{FileMatches, GrepReport, Passage};

/// When not all fits, one part in this many is kept for naming the files that are left out.
const FOOTER_SHARE: usize = 6;
const ADVICE: &str = "-l names every file, and --vimgrep gives every match.";

/// Any format but `--vimgrep`, which is written as the matches are found.
pub fn render(report: &GrepReport, options: Options) -> Vec<u8> {
    let text = match options.format {
        Format::Text => {
            let passages = fit(report, options.without_colour());
            within_limit(|options| write(report, &passages, options), options)
        }
        Format::Json => json_line(&GrepReport {
            reading: report.reading.with_passages(with_omissions_marked(
                report,
                fit(report, options.without_colour()),
            )),
            counts: report.counts.clone(),
        }),
        Format::Counts => counts(report, options),
        _ => {
            let files = report.counts.iter().take(options.max_files);
            return lines::paths(files.map(|file| &file.path), options);
        }
    };
    text.into_bytes()
}

/// `path:count` for each file.
fn counts(report: &GrepReport, options: Options) -> String {
    let mut page = Page::default();
    for FileMatches { path, matches } in report.counts.iter().take(options.max_files) {
        page.line(format!("{}:{matches}", Palette::of(options).path(path)));
    }
    page.0
}

fn write(report: &GrepReport, passages: &[Passage], options: Options) -> String {
    let text = without_footer(report, passages, options);
    let plain_bytes = if options.colour {
        without_footer(report, passages, options.without_colour()).len()
    } else {
        text.len()
    };
    let room = options.max_output_bytes.saturating_sub(plain_bytes);
    text + &footer(report, passages, room)
}

fn without_footer(report: &GrepReport, passages: &[Passage], options: Options) -> String {
    let mut text = header(report, options);
    let mut previous = None;
    for passage in passages {
        text += &write_passage(passage, previous, options);
        previous = Some(passage);
    }
    text
}

fn header(report: &GrepReport, options: Options) -> String {
    let total: usize = report.counts.iter().map(|file| file.matches).sum();
    let summary = match report.counts.len() {
        0 => "jg: no line matches.".to_owned(),
        files => format!(
            "jg: {} in {}.",
            count(total, "matching line"),
            count(files, "file")
        ),
    };
    let mut page = Page::default();
    page.line(Palette::of(options).strong(summary));
    reading::write_notices(&mut page, &report.reading, options);
    page.0
}

fn write_passage(passage: &Passage, previous: Option<&Passage>, options: Options) -> String {
    let palette = Palette::of(options);
    let mut page = Page::default();
    if previous.is_none_or(|previous| previous.path != passage.path) {
        page.line(palette.path(&passage.path) + &class_note(passage, options));
    }
    let label = passage
        .symbol
        .as_ref()
        .map(|symbol| format!(" {} {}", palette.number(symbol.lines), escape(&symbol.name)));
    let rows = rows(passage, options);
    match (label, &rows[..]) {
        (Some(label), [only]) => page.line(format!("{label} | {only}")),
        (Some(label), _) => {
            page.line(label);
            rows.iter().for_each(|row| page.line(format!("  {row}")));
        }
        (None, _) => rows.iter().for_each(|row| page.line(format!(" {row}"))),
    }
    if let Some(note) = source::masking_note(passage.lines.iter()) {
        page.line(palette.alert(note));
    }
    if let Some(command) = reading::command_for_missing(passage) {
        page.line(command);
    }
    page.0
}

/// A match by itself loses its indentation. With lines around it, all are verbatim, and those that
/// do not match have a `-` after their numbers.
fn rows(passage: &Passage, options: Options) -> Vec<String> {
    let is_match = |line: &SourceLine| passage.marked.contains(&line.number);
    let has_context = !passage.lines.iter().all(is_match);
    let mut rows = Vec::new();
    let mut expected = None;
    for line in &passage.lines {
        if has_context && expected.is_some_and(|number| number != line.number) {
            rows.push("…".to_owned());
        }
        expected = Some(line.number + 1);
        let text = source::line_text(line, options);
        let number = Palette::of(options).number(line.number);
        rows.push(match (options.line_numbers, has_context) {
            (true, true) if is_match(line) => format!("{number}:{text}"),
            (true, true) => format!("{number}-{text}"),
            (true, false) => format!("{number}: {}", text.trim_start()),
            (false, true) => text,
            (false, false) => text.trim_start().to_owned(),
        });
    }
    rows
}

/// A file with matches that are not printed.
struct LeftOut<'a> {
    path: &'a Path,
    matches: usize,
}

fn left_out<'a>(report: &'a GrepReport, passages: &[Passage]) -> Vec<LeftOut<'a>> {
    let mut printed = FxHashMap::<_, usize>::default();
    for passage in passages {
        *printed.entry(&passage.path.0).or_default() += passage.marked_count();
    }
    let mut files = Vec::new();
    for FileMatches { path, matches } in &report.counts {
        let matches = matches.saturating_sub(printed.get(&path.0).copied().unwrap_or(0));
        if matches > 0 {
            files.push(LeftOut {
                path: &path.0,
                matches,
            });
        }
    }
    files
}

fn with_omissions_marked(report: &GrepReport, mut passages: Vec<Passage>) -> Vec<Passage> {
    let files = left_out(report, &passages);
    let paths = FxHashSet::from_iter(files.iter().map(|file| file.path));
    for passage in &mut passages {
        passage.is_clipped = paths.contains(&*passage.path.0);
    }
    passages
}

/// Names as many of the files with unprinted matches as `room` holds, and counts the rest.
fn footer(report: &GrepReport, passages: &[Passage], room: usize) -> String {
    let files = left_out(report, passages);
    let lines = files.iter().map(|file| file.matches).sum();
    let name = |file: &LeftOut| format!("{} ({})", escape_path(file.path), file.matches);
    let names: Vec<String> = files.iter().map(name).collect();
    if names.is_empty() {
        return String::new();
    }
    let opening = format!(
        "Left out: {} in {}",
        count(lines, "line"),
        count(names.len(), "file")
    );
    let naming = |named: usize| match names.len() - named {
        _ if named == 0 => format!("{opening}. {ADVICE}\n"),
        0 => format!("{opening}: {}.\n", names.join(", ")),
        more => format!(
            "{opening}: {} and {more} more. {ADVICE}\n",
            names[..named].join(", ")
        ),
    };
    naming(most_that_fit(names.len(), |named| {
        naming(named).len() <= room
    }))
}

fn fit(report: &GrepReport, options: Options) -> Vec<Passage> {
    let all = within_file_limit(&report.reading.passages, options.max_files);
    let room = options
        .max_output_bytes
        .saturating_sub(header(report, options).len());
    let passages = first_that_fit(&all, room, options);
    if left_out(report, &passages).is_empty() {
        return passages;
    }
    let footer_bytes = (room / FOOTER_SHARE).max(footer(report, &[], 0).len());
    let footer_bytes = footer_bytes.min(footer(report, &[], usize::MAX).len());
    first_that_fit(&all, room.saturating_sub(footer_bytes), options)
}

/// The last of them may be cut short.
fn first_that_fit(all: &[&Passage], mut room: usize, options: Options) -> Vec<Passage> {
    let mut source_room = options.max_source_bytes;

    let mut kept: Vec<Passage> = Vec::new();
    for passage in all {
        let size = |part: &Passage| write_passage(part, kept.last(), options).len();
        let count = most_that_fit(passage.lines.len(), |count| {
            let part = passage.cut_to(count);
            source_bytes(&part.lines) <= source_room && size(&part) <= room
        });
        if count > 0 {
            let part = passage.cut_to(count);
            room -= size(&part);
            source_room -= source_bytes(&part.lines);
            kept.push(part);
        }
        if count < passage.lines.len() {
            break;
        }
    }
    kept
}
