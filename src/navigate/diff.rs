//! Reads a unified diff: the lines that it changes, as the files are after it, and what it removes.

use super::places::{Pasted, Place};
use crate::syntax::shape;

const NO_FILE: &str = "/dev/null";

pub(super) fn read(diff: &str) -> Pasted {
    let mut pasted = Pasted::default();
    let mut old_path = "";
    let mut new_path = "";
    let mut lines = diff.lines();
    while let Some(text) = lines.next() {
        if let Some(header) = text.strip_prefix("--- ") {
            old_path = path_in(header, "a/");
        } else if let Some(header) = text.strip_prefix("+++ ") {
            new_path = path_in(header, "b/");
            pasted
                .removed
                .extend((new_path == NO_FILE).then(|| old_path.to_owned()));
        } else if let Some(hunk) = Hunk::open(text) {
            let changes = hunk.changes(&mut lines);
            if new_path != NO_FILE {
                add_changes(&mut pasted, new_path, &changes);
            }
        }
    }
    pasted.places.dedup();
    pasted
}

fn path_in<'a>(header: &'a str, prefix: &str) -> &'a str {
    let written = header
        .split('\t')
        .next()
        .unwrap_or(header)
        .trim_matches('"');
    written.strip_prefix(prefix).unwrap_or(written)
}

/// A line that is added or removed.
struct Change<'a> {
    is_added: bool,
    text: &'a str,
    /// In the new file. For a removed line, the one that follows it.
    line: usize,
}

impl Change<'_> {
    fn defined_name(&self) -> Option<&str> {
        Some(&self.text[shape::definition(self.text)?.name])
    }
}

/// Where whole declarations are removed, what follows them has not changed.
fn add_changes(pasted: &mut Pasted, path: &str, changes: &[Change]) {
    let added = changes.iter().filter(|it| it.is_added);
    let still_defined: Vec<&str> = added.filter_map(Change::defined_name).collect();
    for run in changes.chunk_by(|a, b| a.line == b.line && !b.is_added) {
        let defined = run.iter().filter_map(Change::defined_name);
        let gone: Vec<&str> = defined
            .filter(|name| !still_defined.contains(name))
            .collect();
        // A blank line between two declarations is a change to neither.
        let has_text = run.iter().any(|change| !change.text.trim().is_empty());
        if gone.is_empty() && has_text {
            pasted.places.push(Place {
                path: path.into(),
                line: run[0].line,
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
        Some(Self {
            next_line: start.parse().ok()?,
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
