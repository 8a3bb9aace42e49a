//! The tables and keys of TOML, and of INI files.

use super::keys::{self, Key, unquoted};
use crate::lines::{Span, Text, overlaps_any};
use crate::syntax::lexicon::{Lexicon, RegionKind};
use crate::syntax::symbol::Declaration;

pub(in crate::syntax) fn toml(text: &Text, lexicon: Lexicon) -> Vec<Declaration> {
    let regions = lexicon
        .regions(text.as_str())
        .filter(|it| it.kind == RegionKind::String);
    // A line that starts with a quote is not inside that string.
    let strings: Vec<Span> = regions.map(|it| it.span.start + 1..it.span.end).collect();
    let mut keys: Vec<Key> = Vec::new();
    let mut table = None;
    let mut comment_start = None;
    for number in 1..=text.line_count() {
        let line = text.line_span(number);
        let code = text[line.clone()].trim();
        let is_in_string = overlaps_any(&strings, &(line.start..line.start + 1));
        if code.is_empty() {
            comment_start = None;
            continue;
        } else if code.starts_with(['#', ';']) && !is_in_string {
            comment_start.get_or_insert(line.start);
            continue;
        }
        let span = comment_start.take().unwrap_or(line.start)..line.end;
        let head = |end: usize| unquoted(line.start..line.start + end, text);
        match heading(&text[line.clone()]).filter(|_| !is_in_string) {
            Some(Heading::Table { end }) => {
                table = Some(keys.len());
                keys.push(Key {
                    name: head(end),
                    span,
                    parent: None,
                });
            }
            Some(Heading::Key { end }) => keys.push(Key {
                name: head(end),
                span,
                parent: table,
            }),
            None => {}
        }
        for key in table.into_iter().chain(keys.len().checked_sub(1)) {
            keys[key].span.end = line.end;
        }
    }
    keys::declarations(&keys, text)
}

/// How a line starts, and where that name ends in it.
enum Heading {
    Table { end: usize },
    Key { end: usize },
}

fn heading(line: &str) -> Option<Heading> {
    let is_in_name = |c: char| c.is_alphanumeric() || "_-.\"' \t".contains(c);
    if line.starts_with('[') {
        let end = line.find(']').filter(|&end| !line[..end].contains(','))?;
        return Some(Heading::Table { end });
    }
    let end = line.find(|c| !is_in_name(c))?;
    let is_in_string = line[..end].matches('"').count() % 2 == 1;
    (line[end..].starts_with('=') && !is_in_string).then_some(Heading::Key { end })
}
