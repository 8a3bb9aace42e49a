//! A Jupyter notebook: its cells and what their code declares, at the file's own lines.

use super::json::{Lists, find_keys, strings};
use super::keys::Key;
use crate::lines::{Span, Text, clip};
use crate::syntax::symbol::{Declaration, Kind, Name};

const MAX_TITLE_BYTES: usize = 60;
/// A name is sought this far into its string, which may be a whole cell.
const MAX_NAME_REACH_BYTES: usize = 2_000;
/// What a run left behind, images, and the saved state of widgets.
const OUTPUT_KEYS: &[&str] = &["outputs", "attachments", "widgets"];

/// What must never be printed or sent, in order and apart.
pub fn outputs(text: &Text) -> Vec<Span> {
    let keys = find_keys(text.as_str(), Lists::Entered);
    let mut outputs: Vec<Span> = Vec::new();
    for key in keys
        .iter()
        .filter(|key| OUTPUT_KEYS.contains(&&text[key.name.clone()]))
    {
        let value = value_of(key, text);
        let is_empty = !text[value.clone()].contains('"');
        if !is_empty && outputs.last().is_none_or(|last| last.end <= value.start) {
            outputs.push(value);
        }
    }
    outputs
}

fn value_of(key: &Key, text: &Text) -> Span {
    let start = text.as_str().ceil_char_boundary(key.name.end + "\":".len());
    start.min(key.span.end)..key.span.end
}

/// A section for each cell, and in it whatever `parse` finds in the cell's code.
pub(in crate::syntax) fn declarations(
    text: &Text,
    parse: impl Fn(&Text) -> Vec<Declaration>,
) -> Vec<Declaration> {
    let keys = find_keys(text.as_str(), Lists::Entered);
    let is_of_cell = |key: &&Key| {
        key.parent
            .is_some_and(|it| &text[keys[it].name.clone()] == "cells")
    };
    let named = |name: &'static str| {
        let of_cells = keys.iter().filter(is_of_cell);
        of_cells.filter(move |key| &text[key.name.clone()] == name)
    };
    let mut found = Vec::new();
    for (cell_type, source) in named("cell_type").zip(named("source")) {
        let cell = Cell::decode(text, value_of(source, text));
        found.extend(cell.section(text));
        if text[value_of(cell_type, text)].contains("code") {
            found.extend(parse(&cell.code).into_iter().map(|it| cell.place(it, text)));
        }
    }
    found
}

struct Cell {
    code: Text,
    /// Where each line of the code is written in the file.
    lines: Vec<Span>,
}

impl Cell {
    /// The source is a list of strings with a line in each, or one string with them all.
    fn decode(text: &Text, source: Span) -> Self {
        let mut code = String::new();
        let mut lines = Vec::new();
        for string in strings(&text[source.clone()]) {
            let string = source.start + string.start..source.start + string.end;
            let decoded: String = serde_json::from_str(&text[string.clone()]).unwrap_or_default();
            for line in decoded.lines() {
                // IPython's `%magic` and `!command` are no Python.
                let is_python = !line.trim_start().starts_with(['%', '!']);
                code.extend([if is_python { line } else { "" }, "\n"]);
                lines.push(string.clone());
            }
        }
        Self {
            code: Text::new(code),
            lines,
        }
    }

    /// It goes by its first line, as that is written in the file.
    fn section(&self, text: &Text) -> Option<Declaration> {
        let span = self.lines.first()?.start..self.lines.last()?.end;
        let mut strings = self.lines.chunk_by(|a, b| a == b).map(|lines| &lines[0]);
        let (line, title) = strings
            .find_map(|line| {
                let written = text[line.clone()]
                    .split('\\')
                    .next()?
                    .trim_matches(['"', '#', ' ']);
                written
                    .contains(char::is_alphanumeric)
                    .then_some((line, written))
            })
            .unwrap_or((&self.lines[0], "source"));
        let name = Name::plain(clip(title, MAX_TITLE_BYTES).trim_end(), line.clone());
        Some(Declaration::new(Kind::Section, name, span))
    }

    /// Moves a declaration from the code to the file.
    fn place(&self, mut declaration: Declaration, text: &Text) -> Declaration {
        let lines = self.code.lines_of(&declaration.span);
        declaration.span = self.lines[lines.start - 1].start..self.lines[lines.end - 1].end;
        let name = &mut declaration.name;
        let line = &self.lines[self.code.line_at(name.span.start) - 1];
        name.span = match clip(&text[line.clone()], MAX_NAME_REACH_BYTES).find(&name.own) {
            Some(at) => line.start + at..line.start + at + name.own.len(),
            None => line.clone(),
        };
        declaration
    }
}
