//! What `show`, `grep` and `outline` write alike.

use std::collections::BTreeSet;

use super::options::{Format, Options};
use super::style::{Page, Palette};
use super::{lines, text};
use crate::code::excerpt::SourceLine;
use crate::escape::{escape, path_as_argument};
use crate::report::{Passage, Pointer, Reading, ShownPath, SymbolEntry};

/// What the format has no place for, to be said on stderr.
pub fn side_notes(reading: &Reading, options: Options) -> Vec<String> {
    let mut notes = Vec::new();
    if !matches!(options.format, Format::Text | Format::Json) {
        notes.extend(text::notices(&reading.issues, &reading.warnings));
    }
    if options.stats {
        notes.push(text::scanned_figures(&reading.stats));
    }
    notes
}

/// One line of `--vimgrep`, with its LF.
pub fn vimgrep_line(path: &ShownPath, pointer: &Pointer, options: Options) -> String {
    let palette = Palette::of(options);
    lines::vimgrep_line(&palette.path(path), pointer, palette) + "\n"
}

pub(super) fn write_notices(page: &mut Page, reading: &Reading, options: Options) {
    for notice in text::notices(&reading.issues, &reading.warnings) {
        page.line(Palette::of(options).alert(notice));
    }
}

/// The passages of the first `max_files` files.
pub(super) fn within_file_limit(passages: &[Passage], max_files: usize) -> Vec<&Passage> {
    let mut paths = BTreeSet::new();
    let mut kept = Vec::new();
    for passage in passages {
        if paths.len() < max_files {
            paths.insert(&passage.path.0);
        }
        if paths.contains(&passage.path.0) {
            kept.push(passage);
        }
    }
    kept
}

/// `-l`, `--null` and `--vimgrep`, which points at each declaration.
pub(super) fn line_format(reading: &Reading, options: Options) -> Vec<u8> {
    let passages = within_file_limit(&reading.passages, options.max_files);
    if options.format != Format::Vimgrep {
        let mut seen = BTreeSet::new();
        let paths = passages.iter().map(|passage| &passage.path);
        return lines::paths(paths.filter(|path| seen.insert(&path.0)), options);
    }
    let mut page = String::new();
    for passage in passages {
        for pointer in pointers(passage) {
            page += &vimgrep_line(&passage.path, &pointer, options);
        }
    }
    page.into_bytes()
}

/// The lines that were asked for, or else the names, or else the first line.
fn pointers(passage: &Passage) -> Vec<Pointer> {
    let at_start = |line: &SourceLine| Pointer::new(line.clone(), line.span.start);
    let lines = passage.lines.iter();
    let marked = lines.filter(|line| passage.marked.contains(&line.number));
    let mut pointers: Vec<Pointer> = marked.map(at_start).collect();
    if pointers.is_empty() {
        let symbols = passage.symbol.iter().chain(&passage.members);
        pointers.extend(symbols.map(|symbol| symbol.pointer.clone()));
    }
    if pointers.is_empty() {
        pointers.extend(passage.lines.first().map(at_start));
    }
    pointers
}

/// The command that prints the lines which a limit left out of a passage, if it left out any.
pub(super) fn command_for_missing(passage: &Passage) -> Option<String> {
    let missing = passage.missing().into_iter();
    let ranges = Vec::from_iter(missing.map(|it| format!("{}-{}", it.start, it.end)));
    let path = path_as_argument(&passage.path.0);
    (!ranges.is_empty()).then(|| format!("Left out: jg show {path}:{}", ranges.join(",")))
}

/// What `lines` count for against the limit on source.
pub(super) fn source_bytes(lines: &[SourceLine]) -> usize {
    lines.iter().map(|line| line.text.len() + 1).sum()
}

/// ` (test)`, or nothing for source.
pub(super) fn class_note(passage: &Passage, options: Options) -> String {
    match passage.class.note() {
        Some(note) => Palette::of(options).faint(format!(" ({note})")),
        None => String::new(),
    }
}

/// How much is said of each symbol in a list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Signatures,
    Names,
}

/// A symbol's lines and its signature or name, indented by how far it is below `top_depth`.
pub(super) fn member_line(
    symbol: &SymbolEntry,
    top_depth: usize,
    detail: Detail,
    options: Options,
) -> String {
    let text = match detail {
        Detail::Signatures => &symbol.signature,
        Detail::Names => &symbol.name,
    };
    let indent = " ".repeat(1 + symbol.depth - top_depth);
    let lines = Palette::of(options).number(symbol.lines);
    format!("{indent}{lines} {}", escape(text))
}
