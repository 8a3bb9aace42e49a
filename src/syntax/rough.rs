//! Finds declarations from indentation and the shape of lines, without a parser.

use super::shape::{CASES, MAX_LINE_BYTES, SUITES, bases, definition, is_comment, leading_name};
use super::{Declaration, Kind};
use crate::lines::{Span, Text, clip};
use crate::words::identifiers;

/// The title in `it("waits", …)`. A suite holds members, as a type does.
fn test_title(line: &str) -> Option<(Kind, Span)> {
    let (callee, rest) = clip(line, MAX_LINE_BYTES).split_once(['\'', '"'])?;
    let kind = match callee.trim_matches([' ', '\t', '(']) {
        callee if SUITES.contains(&callee) => Kind::Type,
        callee => CASES.contains(&callee).then_some(Kind::Function)?,
    };
    Some((
        kind,
        callee.len() + 1
            ..callee.len() + 1 + rest.find(['\'', '"', '.']).filter(|&length| length > 0)?,
    ))
}

/// `Pool`, if the line has it before the name: `Pool::`, `Pool.prototype.` or `func (p *Pool) `.
fn owner<'a>(line: &'a str, name: &Span) -> Option<&'a str> {
    let before = ["::", ".prototype.", ") "]
        .iter()
        .find_map(|joint| line[..name.start].strip_suffix(joint))?;
    identifiers(before.split(['[', '<']).next()?)
        .last()
        .map(|span| &before[span])
}

/// Declarations by line shape. One ends where the indentation returns to its own.
pub(super) fn declarations(text: &Text) -> Vec<Declaration> {
    let mut found: Vec<Declaration> = Vec::new();
    let mut open: Vec<(usize, usize)> = Vec::new();
    let (mut lead_in, mut unclosed, mut code_end) = (None, None, 0);
    for span in (1..=text.line_count()).map(|line| text.line_span(line)) {
        let line = &text[span.clone()];
        let code = line.trim_ascii_start();
        let indent = line.len() - code.len();
        let is_decorator = code.starts_with('@')
            || code.starts_with('[')
                && code.ends_with(']')
                && open
                    .last()
                    .is_none_or(|&(_, index)| found[index].kind == Kind::Type)
            || code.starts_with("#[")
            || code.starts_with("template");
        // A decorator's arguments and a block comment run on until they close.
        let runs_on = match unclosed {
            Some("*/") => true,
            Some(_) => lead_in
                .is_some_and(|(_, margin)| indent > margin || code.starts_with([')', ']', '}'])),
            None => false,
        };
        if runs_on || is_comment(code) || is_decorator && definition(line).is_none() {
            lead_in = lead_in.or(Some((span.start, indent)));
            unclosed = match unclosed {
                Some("*/") => (!code.contains("*/")).then_some("*/"),
                _ if code.starts_with("/*") && !code.contains("*/") => Some("*/"),
                _ => (is_decorator || runs_on).then_some(")"),
            };
            continue;
        }
        if code.is_empty() {
            (lead_in, unclosed) = (None, None);
            continue;
        }
        // Brackets, `where`, labels and `#ifdef` sit at or left of a declaration's own indentation.
        let is_label = code
            .strip_suffix(':')
            .is_some_and(|name| leading_name(name) == name);
        let continues = code.starts_with(['{', '}', ')', ']', '#'])
            || matches!(code, "end" | "where")
            || is_label;
        if !continues || code.starts_with("#define") {
            while let Some((_, index)) = open.pop_if(|(opened, _)| *opened >= indent) {
                found[index].span.end = code_end;
            }
            let in_body = open
                .last()
                .is_some_and(|&(_, index)| found[index].kind != Kind::Type);
            if let Some((kind, name)) = (!in_body)
                .then(|| definition(line).or_else(|| test_title(line)))
                .flatten()
            {
                let bases = if kind == Kind::Type {
                    bases(clip(&line[name.start..], MAX_LINE_BYTES))
                } else {
                    Vec::new()
                };
                let (anchor, start) = (
                    span.start + name.start,
                    lead_in.map_or(span.start, |(start, _)| start),
                );
                open.push((indent, found.len()));
                found.push(Declaration {
                    name: owner(line, &name).map_or_else(
                        || line[name.clone()].into(),
                        |owner| format!("{owner}.{}", &line[name.clone()]),
                    ),
                    kind,
                    span: start..text.as_str().len(),
                    anchor,
                    bases,
                });
            }
        }
        if !code.starts_with('#') || code.starts_with("#define") {
            code_end = span.end;
        }
        (lead_in, unclosed) = (None, None);
    }
    found
}

/// Adds the functions that a parser lost to a macro, or to syntax newer than its grammar.
pub(super) fn with_lost_functions(mut found: Vec<Declaration>, text: &Text) -> Vec<Declaration> {
    let parsed: Vec<_> = found
        .iter()
        .filter(|found| found.kind != Kind::Type)
        .map(|found| found.span.clone())
        .collect();
    let is_lost = |rough: &Declaration| {
        let before_end =
            parsed[..parsed.partition_point(|span| span.start < rough.span.end)].last();
        rough.kind == Kind::Function
            && text[rough.span.clone()].trim_end().ends_with('}')
            && before_end.is_none_or(|span| span.end <= rough.span.start)
    };
    found.extend(declarations(text).into_iter().filter(is_lost));
    found.sort_by_key(|found| found.span.start);
    found
}
