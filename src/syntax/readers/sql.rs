//! The statements of SQL. One that creates something goes by that, and any other by how it starts.

use super::blocks::{first_line_name, with_comments_above};
use super::keys::unquoted;
use crate::lines::{Span, Text, clip};
use crate::syntax::lexicon::Lexicon;
use crate::syntax::symbol::{Declaration, Kind, Name};
use crate::words::identifiers;

const ROUTINES: &[&str] = &["function", "procedure", "trigger"];
const TYPES: &[&str] = &["table", "view", "type", "domain"];
const OTHER_OBJECTS: &[&str] = &["index", "sequence", "schema", "policy", "extension"];
const BEFORE_NAME: &[&str] = &["if", "not", "exists", "concurrently"];
/// What is created is named within this many words: `CREATE OR REPLACE TEMPORARY VIEW IF NOT EXISTS`.
const MAX_HEAD_WORDS: usize = 10;
const MAX_HEAD_BYTES: usize = 300;

pub(in crate::syntax) fn sql(text: &Text, lexicon: Lexicon) -> Vec<Declaration> {
    let code = lexicon.blank_out(text.as_str());
    let mut found = Vec::new();
    let mut done = 0;
    while let Some(start) = code[done..].find(char::is_alphabetic).map(|at| done + at) {
        let created = created(text, start);
        let is_routine = created.as_ref().is_some_and(|(kind, _)| kind.is_function());
        let end = start + statement_length(&code[start..], is_routine);
        let (kind, name) =
            created.unwrap_or_else(|| (Kind::Text, first_line_name(text, start..end)));
        let first = with_comments_above(text, start, lexicon).max(done);
        found.push(Declaration::new(kind, name, first..end));
        done = end;
    }
    found
}

/// Up to its `;`, which in a routine is the first outside any `BEGIN … END`. A `CREATE` at the
/// margin ends it too, since some dialects need no `;`.
fn statement_length(code: &str, is_routine: bool) -> usize {
    let mut depth = 0usize;
    let mut previous = 0..0;
    for word in identifiers(code) {
        if let Some(at) = code[previous.end..word.start]
            .find(';')
            .filter(|_| depth == 0)
        {
            return previous.end + at + 1;
        }
        let is = |keyword: &str| code[word.clone()].eq_ignore_ascii_case(keyword);
        if is("create") && code[..word.start].ends_with('\n') {
            return code[..word.start].trim_end().len();
        }
        let follows_end = code[previous.clone()].eq_ignore_ascii_case("end")
            && !code[previous.end..word.start].contains(';');
        // `END IF` closes something that was not counted, and `END CASE` opens nothing.
        let opens = match follows_end {
            true => is("if") || is("loop") || is("while") || is("repeat"),
            false => is("begin") || is("case"),
        };
        depth = (depth + usize::from(is_routine && opens)).saturating_sub(is("end").into());
        previous = word;
    }
    let rest = &code[previous.end..];
    previous.end + rest.find(';').map_or(rest.trim_end().len(), |at| at + 1)
}

fn created(text: &Text, start: usize) -> Option<(Kind, Name)> {
    let head = clip(&text[start..text.as_str().len()], MAX_HEAD_BYTES)
        .split(';')
        .next()?;
    let is_among = |word: &Span, all: &[&str]| {
        all.iter()
            .any(|it| head[word.clone()].eq_ignore_ascii_case(it))
    };
    let mut words = identifiers(head).take(MAX_HEAD_WORDS);
    words.next().filter(|first| is_among(first, &["create"]))?;
    let kind = words.find_map(|word| {
        let kinds = [
            (ROUTINES, Kind::Function),
            (TYPES, Kind::Type),
            (OTHER_OBJECTS, Kind::Value),
        ];
        Some(kinds.into_iter().find(|(all, _)| is_among(&word, all))?.1)
    })?;
    let first = words.find(|word| !is_among(word, BEFORE_NAME))?;
    if is_among(&first, &["on"]) {
        return None;
    }
    let rest = &head[first.start..];
    let quoted = head[..first.start]
        .ends_with('"')
        .then(|| rest.split('"').next())
        .flatten();
    let spaced = quoted.filter(|name| name.contains(' '));
    let written = spaced.or(rest.split([' ', '\t', '\n', '(']).next())?;
    let end = start + first.start + written.len();
    let own = unquoted(end - written.rsplit('.').next()?.len()..end, text);
    (!own.is_empty()).then(|| (kind, Name::plain(&text[own.clone()], own)))
}
