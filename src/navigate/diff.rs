//! Reads a unified diff: the lines that it changes, as the files are after it, and what it removes.

use rustc_hash::FxHashSet;

use crate::code::places::{Pasted, Place};
use crate::syntax::shape;

const NO_FILE: &str = "/dev/null";

pub(super) fn read(diff: &str) -> Pasted {
    let mut pasted = Pasted {
        is_diff: true,
        ..Pasted::default()
    };
    let mut old_path = String::new();
    let mut new_path = String::new();
    // Of the whole file, so that what moves from one hunk to another is not taken for removed.
    let mut changes = Vec::new();
    let mut lines = diff.lines();
    while let Some(text) = lines.next() {
        if let Some(header) = text.strip_prefix("--- ") {
            old_path = path_in(header, "a/");
        } else if let Some(header) = text.strip_prefix("+++ ") {
            add_changes(&mut pasted, &new_path, &std::mem::take(&mut changes));
            new_path = path_in(header, "b/");
            if new_path == NO_FILE {
                pasted.removed.push(old_path.clone());
            }
        } else if let Some(hunk) = Hunk::open(text) {
            let of_hunk = hunk.changes(&mut lines);
            if new_path != NO_FILE {
                changes.extend(of_hunk);
            }
        }
    }
    add_changes(&mut pasted, &new_path, &changes);
    pasted.places.dedup();
    pasted
}

/// Git quotes a path that is not ASCII, and writes its bytes in octal.
fn path_in(header: &str, prefix: &str) -> String {
    let written = header.split('\t').next().unwrap_or(header).as_bytes();
    let unquoted = gix_quote::ansi_c::undo(written.into()).map(|(path, _)| path.to_string());
    let path = unquoted.unwrap_or_default();
    path.strip_prefix(prefix).unwrap_or(&path).to_owned()
}

/// A line that is added or removed.
struct Change<'a> {
    is_added: bool,
    text: &'a str,
    /// In the new file. For a removed line, the one that follows it.
    line: usize,
}

impl Change<'_> {
    /// `None` for a blank line.
    fn indent(&self) -> Option<usize> {
        self.text.find(|c: char| !c.is_whitespace())
    }
    fn defined_name(&self) -> Option<&str> {
        Some(&self.text[shape::definition(self.text)?.name])
    }
}

/// A removal changes what stands before it, unless it starts with a whole declaration.
fn add_changes(pasted: &mut Pasted, path: &str, changes: &[Change]) {
    let added = changes.iter().filter(|it| it.is_added);
    let still_defined: FxHashSet<&str> = added.filter_map(Change::defined_name).collect();
    let added_lines: FxHashSet<usize> = changes
        .iter()
        .filter(|it| it.is_added)
        .map(|it| it.line)
        .collect();
    let is_replaced = |change: &Change| added_lines.contains(&change.line);
    for run in changes.chunk_by(|a, b| a.line == b.line && !b.is_added) {
        let defined = run.iter().filter_map(Change::defined_name);
        let gone: Vec<&str> = defined
            .filter(|name| !still_defined.contains(name))
            .collect();
        // A blank line between two declarations is a change to neither.
        let first = run.iter().find(|change| change.indent().is_some());
        let is_in_declaration = |first: &&Change| {
            let least_indent = run.iter().filter_map(Change::indent).min();
            gone.is_empty() || first.indent() > least_indent
        };
        if let Some(first) = first.filter(is_in_declaration) {
            let ends_what_is_above =
                !first.is_added && first.indent() > Some(0) && first.defined_name().is_none();
            pasted.places.push(Place {
                path: path.into(),
                line: (first.line - usize::from(ends_what_is_above && !is_replaced(first))).max(1),
                function: None,
            });
        }
        pasted
            .removed
            .extend(gone.iter().map(|name| format!("{name} from {path}")));
    }
}

struct Hunk {
    /// In the new file.
    next_line: usize,
    old_lines_left: usize,
    new_lines_left: usize,
}

impl Hunk {
    /// From `@@ -3,4 +5,6 @@`.
    fn open(header: &str) -> Option<Self> {
        let (old, rest) = header.strip_prefix("@@ -")?.split_once(" +")?;
        let new = rest.split(' ').next()?;
        let (start, count) = new.split_once(',').unwrap_or((new, "1"));
        let start: usize = start.parse().ok()?;
        Some(Self {
            // A hunk with no new lines gives the line before it.
            next_line: start.saturating_add(usize::from(count == "0")),
            old_lines_left: old.split_once(',').map_or("1", |it| it.1).parse().ok()?,
            new_lines_left: count.parse().ok()?,
        })
    }

    /// Takes the hunk's lines from `lines`.
    fn changes<'a>(mut self, lines: &mut impl Iterator<Item = &'a str>) -> Vec<Change<'a>> {
        let mut changes = Vec::new();
        while (self.old_lines_left > 0 || self.new_lines_left > 0)
            && let Some(text) = lines.next()
        {
            let (is_old, is_new) = match text.bytes().next() {
                Some(b'+') => (false, true),
                Some(b'-') => (true, false),
                Some(b'\\') => continue,
                _ => (true, true),
            };
            if is_old != is_new {
                changes.push(Change {
                    is_added: is_new,
                    text: &text[1..],
                    line: self.next_line.max(1),
                });
            }
            self.old_lines_left = self.old_lines_left.saturating_sub(is_old.into());
            self.new_lines_left = self.new_lines_left.saturating_sub(is_new.into());
            self.next_line = self.next_line.saturating_add(is_new.into());
        }
        changes
    }
}
