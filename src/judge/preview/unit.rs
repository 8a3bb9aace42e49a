//! Previews of a unit: its body, and a *sketch*, which is its first line and its best lines.

use std::borrow::Cow;

use serde_json::Value;

use super::budget::{ByteBudget, fit, json_bytes};
use super::item::{GAP, item, sendable, sendable_label};
use crate::code::excerpt::{self, Size};
use crate::lines::{Span, line_around};
use crate::rank::MatchedFile;
use crate::syntax::Unit;

/// Holds the largest unit of ordinary source, and fits the smallest request.
pub const BODY_BYTES: usize = 26_500;

const BEST_LINE_BYTES: usize = 140;

/// The unit's source. If that is over `budget`, its signature and best parts.
pub fn body(file: &MatchedFile, unit: &Unit, budget: usize) -> Value {
    let whole = sendable(&file.source, unit.span.clone());
    if json_bytes(&whole) <= budget {
        return declaration(file, unit, "source", &whole);
    }
    // The rest is for the gaps, and for what JSON adds.
    let size = Size {
        rows: usize::MAX,
        bytes: budget - budget / 8,
    };
    let spans = excerpt::condense(&file.source, &file.outline, unit, size, &|it| {
        file.relevance(it)
    });
    let parts: Vec<_> = spans
        .into_iter()
        .map(|span| sendable(&file.source, span))
        .collect();
    declaration(file, unit, "source", fit(&parts.join(GAP), budget))
}

/// Enough to tell whether the unit's body is worth sending.
pub fn sketch(file: &MatchedFile, unit: &Unit, budget: usize) -> Value {
    let symbol = file.outline.symbol_named_in(unit);
    let start = symbol.map_or(unit.span.start, |symbol| symbol.name.span.start);
    let first_line = line_within(file, start, BEST_LINE_BYTES, &unit.span);
    let signature = sendable(&file.source, first_line.clone());
    let signature = fit(signature.trim(), budget / 2);
    let left = ByteBudget(budget.saturating_sub(json_bytes(signature) + json_bytes("\n")));
    let lines = best_lines(file, first_line.end..unit.span.end, left);
    declaration(
        file,
        unit,
        "sketch",
        format!("{signature}\n{lines}").trim_end(),
    )
}

fn declaration(file: &MatchedFile, unit: &Unit, field: &str, text: &str) -> Value {
    let name = unit
        .symbol
        .map_or("", |symbol| sendable_label(file, symbol));
    item(
        "declaration",
        &file.source.path,
        &[("name", name), (field, text)],
    )
}

/// The lines of `span` with the most of the query in them, or else its first, in their own order.
pub(super) fn best_lines(file: &MatchedFile, span: Span, mut left: ByteBudget) -> String {
    let mut lines = lines_with_terms(file, &span);
    if lines.is_empty() {
        let rows = file.source.text.rows(span, BEST_LINE_BYTES);
        let rows = rows.map(|row| trimmed(file, row));
        return left.join(rows.filter(|row| !row.is_empty()), "\n").text;
    }
    lines.sort_by(|a, b| b.relevance.total_cmp(&a.relevance));
    let mut kept: Vec<(usize, Cow<str>)> = Vec::new();
    // No more lines could fit than there are bytes.
    for line in lines.into_iter().take(left.0) {
        let text = trimmed(file, line.span.clone());
        let is_repeat = kept.iter().any(|(_, other)| *other == text);
        if !is_repeat && left.take(json_bytes(&text) + json_bytes("\n")) {
            kept.push((line.span.start, text));
        }
    }
    kept.sort_unstable();
    let texts: Vec<_> = kept.into_iter().map(|(_, text)| text).collect();
    texts.join("\n")
}

struct RelevantLine {
    span: Span,
    relevance: f32,
}

fn lines_with_terms(file: &MatchedFile, span: &Span) -> Vec<RelevantLine> {
    let mut lines: Vec<RelevantLine> = Vec::new();
    for offset in file.term_offsets(span) {
        if lines.last().is_none_or(|last| offset >= last.span.end) {
            let span = line_within(file, offset, BEST_LINE_BYTES / 2, span);
            lines.push(RelevantLine {
                relevance: file.relevance(&span),
                span,
            });
        }
    }
    lines
}

/// The line around `offset`, up to `reach` bytes each way, and no further than `bounds`.
fn line_within(file: &MatchedFile, offset: usize, reach: usize, bounds: &Span) -> Span {
    let line = line_around(file.source.text.as_str(), offset, reach);
    line.start.max(bounds.start)..line.end.min(bounds.end)
}

fn trimmed(file: &MatchedFile, span: Span) -> Cow<'_, str> {
    match sendable(&file.source, span) {
        Cow::Borrowed(text) => text.trim().into(),
        Cow::Owned(text) => text.trim().to_owned().into(),
    }
}
