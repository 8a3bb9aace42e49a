//! Writes excerpts as a fenced block of numbered lines.

use super::options::Options;
use super::style::{Page, Palette};
use crate::code::excerpt::{Excerpt, SourceLine};
use crate::escape::{escape, fence, path_as_argument};
use crate::report::{Declaration, FileReport};

/// A heading that gives the ranges of a declaration's source, the lines under it, and how to get any
/// that are passed over.
pub(super) fn block(file: &FileReport, declaration: &Declaration, options: Options) -> String {
    let excerpts = &declaration.source;
    let palette = Palette::of(options);
    let ranges: Vec<String> = excerpts.iter().map(|it| it.range().to_string()).collect();
    let mut page = Page::default();
    page.line("");
    page.line(format!(
        "{}:{}",
        palette.path(&file.path),
        palette.number(ranges.join(","))
    ));
    let goes_on = excerpts
        .last()
        .is_some_and(|it| it.last().number < declaration.whole.end);
    write_fenced(&mut page, excerpts, goes_on, options);
    let shown_lines: usize = excerpts.iter().map(|it| it.range().count()).sum();
    if shown_lines < declaration.lines.count() {
        page.line(format!(
            "All of it: jg show {}:{}",
            path_as_argument(&file.path.0),
            declaration.lines
        ));
    }
    page.0
}

/// The excerpts, with `…` wherever something is passed over, and a note of any masked lines.
/// If the last one stops inside a declaration, that `goes_on`.
pub(super) fn write_fenced(page: &mut Page, excerpts: &[Excerpt], goes_on: bool, options: Options) {
    let palette = Palette::of(options);
    let lines = excerpts.iter().flat_map(|excerpt| &excerpt.lines);
    let fence = palette.faint(fence(lines.clone().map(|line| &*line.text)));
    page.line(&fence);
    for (place, excerpt) in excerpts.iter().enumerate() {
        if place > 0 {
            page.line(palette.faint("…"));
        }
        for line in &excerpt.lines {
            if options.line_numbers {
                page.0.extend([&palette.number(line.number), ":"]);
            }
            page.line(line_text(line, options));
        }
    }
    if goes_on {
        page.line(palette.faint("…"));
    }
    page.line(&fence);
    if let Some(note) = masking_note(lines) {
        page.line(palette.alert(note));
    }
}

/// Says which of `lines` are not verbatim, if any are not.
pub(super) fn masking_note<'a>(lines: impl Iterator<Item = &'a SourceLine>) -> Option<String> {
    let masked = lines.filter(|line| line.is_masked);
    let numbers: Vec<String> = masked.map(|line| line.number.to_string()).collect();
    match &numbers[..] {
        [] => None,
        [number] => Some(format!(
            "Not verbatim: a secret is masked on line {number}."
        )),
        _ => Some(format!(
            "Not verbatim: secrets are masked on lines {}.",
            numbers.join(", ")
        )),
    }
}

/// The same as [`line_text`], without indentation.
pub(super) fn trimmed_line_text(line: &SourceLine, options: Options) -> String {
    line_text(line, options).trim().to_owned()
}

/// A line's text, with `…` at an end that is cut, and what was sought in colour.
pub(super) fn line_text(line: &SourceLine, options: Options) -> String {
    let safe = |text| {
        if options.is_terminal {
            escape(text)
        } else {
            text.into()
        }
    };
    let mut written = String::from(if line.column > 1 { "…" } else { "" });
    let mut done = 0;
    for span in &line.highlights {
        written += &safe(&line.text[done..span.start]);
        written += &Palette::of(options).sought(safe(&line.text[span.clone()]));
        done = span.end;
    }
    written += &safe(&line.text[done..]);
    if line.is_cut_short {
        written.push('…');
    }
    written
}
