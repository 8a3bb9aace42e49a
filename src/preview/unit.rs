//! Previews of a unit: its body, a sketch of it, and the parts of a long one that matter most.

use serde_json::Value;

use super::budget::{Bytes, fit, json_bytes};
use super::{GAP, item};
use crate::lines::{Span, line_around};
use crate::rank::Document;
use crate::syntax::{Kind, shape};

/// Holds the largest unit of ordinary source, and fits the smallest request.
pub const BODY_BYTES: usize = 26_500;

/// A longer line is minified or data, and is taken in pieces of this size.
const ROW_BYTES: usize = 400;
const BEST_LINE_BYTES: usize = 140;
/// A signature that runs longer is cut.
const SIGNATURE_ROWS: usize = 6;
/// A row with terms lends weight to this many on each side, so that ranges come with their context.
const CONTEXT_ROWS: usize = 8;
/// What a row of a comment counts for beside a row of code.
const COMMENT_WEIGHT: f32 = 0.1;
/// The most that a row far from any term counts for.
const PLAIN_WEIGHT: f32 = 1e-5;

/// The unit's source. If that passes `budget`, its signature and best ranges.
pub fn body(document: &Document, unit: usize, budget: usize) -> Value {
    let whole = document.source(unit);
    if json_bytes(whole) <= budget {
        return declaration(document, unit, "source", whole);
    }
    let room = budget - budget / 8;
    let parts: Vec<_> = condense(document, unit, usize::MAX, room)
        .into_iter()
        .map(|span| &document.text()[span])
        .collect();
    declaration(document, unit, "source", fit(&parts.join(GAP), budget))
}

/// The unit's first line and its best lines: enough to tell whether its body is worth sending.
pub fn sketch(document: &Document, unit: usize, budget: usize) -> Value {
    let (text, own) = (document.text().as_str(), &document.units[unit]);
    let first = line_around(text, own.anchor, BEST_LINE_BYTES);
    let first = first.start.max(own.span.start)..first.end.min(own.span.end);
    let signature = fit(text[first.clone()].trim(), budget / 2);
    let left = Bytes(budget.saturating_sub(json_bytes(signature) + json_bytes("\n")));
    let sketch = format!(
        "{signature}\n{}",
        best_lines(document, first.end..own.span.end, left)
    );
    declaration(document, unit, "sketch", sketch.trim_end())
}

fn declaration(document: &Document, unit: usize, field: &str, text: &str) -> Value {
    item(
        "declaration",
        &document.path,
        [("name", &document.units[unit].name), (field, text)],
    )
}

/// The lines of `span` with the most of the question in them, or else its first, in their own order.
pub(super) fn best_lines(document: &Document, span: Span, mut left: Bytes) -> String {
    let text = document.text().as_str();
    let mut lines: Vec<(f32, Span)> = Vec::new();
    for hit in document.hits_in(&span) {
        if lines
            .last()
            .is_none_or(|(_, line)| hit.at as usize >= line.end)
        {
            let line = line_around(text, hit.at as usize, BEST_LINE_BYTES / 2);
            let line = line.start.max(span.start)..line.end.min(span.end);
            lines.push((document.mass_in(&line), line));
        }
    }
    if lines.is_empty() {
        let rows = document
            .text()
            .rows(span, BEST_LINE_BYTES)
            .map(|row| text[row].trim());
        return left.join(rows.filter(|row| !row.is_empty()), "\n").0;
    }
    lines.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut kept: Vec<(usize, &str)> = Vec::new();
    for (_, line) in lines.into_iter().take(left.0) {
        let source = text[line.clone()].trim();
        if !kept.iter().any(|(_, other)| *other == source)
            && left.take(json_bytes(source) + json_bytes("\n"))
        {
            kept.push((line.start, source));
        }
    }
    kept.sort_unstable();
    kept.into_iter()
        .map(|(_, source)| source)
        .collect::<Vec<_>>()
        .join("\n")
}

/// All of a unit if it is within both limits, else its signature and the ranges around its terms.
/// Comments give way before code does.
pub fn condense(
    document: &Document,
    unit: usize,
    most_rows: usize,
    most_bytes: usize,
) -> Vec<Span> {
    let (text, own) = (document.text(), &document.units[unit]);
    if own.lines.count() <= most_rows && own.span.len() <= most_bytes {
        return vec![own.span.clone()];
    }
    let rows: Vec<_> = text
        .rows(own.span.clone(), ROW_BYTES.min(most_bytes / 2).max(1))
        .collect();
    let comments = comment_rows(rows.iter().map(|row| &text[row.clone()]));
    let worth = |at: usize| if comments[at] { COMMENT_WEIGHT } else { 1.0 };

    // Without terms to go by, earlier rows win.
    let mut weights: Vec<f32> = (0..rows.len())
        .map(|at| PLAIN_WEIGHT / (1.0 + at as f32 / 100.0))
        .collect();
    for (at, row) in rows.iter().enumerate() {
        let mass = document.mass_in(row) * worth(at);
        let first = at.saturating_sub(CONTEXT_ROWS);
        for (near, weight) in (first..=at + CONTEXT_ROWS).zip(&mut weights[first..]) {
            *weight += mass * (1.0 - near.abs_diff(at) as f32 / (CONTEXT_ROWS + 2) as f32);
        }
    }
    weights
        .iter_mut()
        .enumerate()
        .for_each(|(at, weight)| *weight *= worth(at));
    if own.opens {
        let first = rows
            .partition_point(|row| row.end <= own.anchor)
            .min(rows.len() - 1);
        let opens_body = |row: &Span| !text[row.clone()].trim_end().ends_with([',', '(']);
        let more = rows[first..]
            .iter()
            .take(SIGNATURE_ROWS)
            .position(opens_body)
            .unwrap_or(0);
        weights[first..=first + more].fill(f32::MAX);
    }

    let mut order: Vec<_> = (0..rows.len()).collect();
    order.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
    // Loose text has no shape to keep, so only what is near its terms is worth showing.
    if own.kind == Kind::Text && !document.hits_in(&own.span).is_empty() {
        order.retain(|&at| weights[at] > PLAIN_WEIGHT);
    }
    let mut left = Bytes(most_bytes);
    let mut kept: Vec<_> = order
        .into_iter()
        .take(most_rows)
        .take_while(|&at| left.take(rows[at].len() + 1))
        .collect();
    kept.sort_unstable();
    let ranges = kept
        .chunk_by(|a, b| a + 1 == *b)
        .map(|run| rows[run[0]].start..rows[run[run.len() - 1]].end);
    ranges
        .filter(|span| !text[span.clone()].trim().is_empty())
        .collect()
}

/// Which rows are comments or docstrings.
fn comment_rows<'a>(rows: impl Iterator<Item = &'a str>) -> Vec<bool> {
    let mut in_docstring = false;
    let classify = |row: &str| {
        let (was_inside, marks) = (in_docstring, row.matches("\"\"\"").count());
        in_docstring ^= marks % 2 == 1;
        was_inside || marks > 0 || shape::is_comment(row)
    };
    rows.map(classify).collect()
}
