//! Joins the spans shown from one file into excerpts, and writes them as fenced text.

use std::fmt::Write;

use super::Options;
use super::escape::{escape, escape_path, fence};
use super::text::Palette;
use crate::lines::{Span, Text};
use crate::rank::Document;
use crate::search::Finding;
use crate::words::identifiers;

/// A gap this small costs less to show than to mark.
const JOINED_GAP_BYTES: usize = 24;
/// An excerpt that would end this near the end of its line takes the rest of it, and so for its start.
const LINE_SLACK_BYTES: usize = 160;

/// Adds `spans` to `excerpts`, which stay in order and apart.
pub(super) fn merge(text: &Text, excerpts: &[Span], spans: &[Span]) -> Vec<Span> {
    let widen = |span: &Span| {
        let span = span.start..span.start + text[span.clone()].trim_end_matches('\n').len();
        let lines = text.lines_of(&span);
        let (start, end) = (
            text.line_span(lines.start).start,
            text.line_span(lines.end).end,
        );
        let start = if span.start - start <= LINE_SLACK_BYTES {
            start
        } else {
            span.start
        };
        start..if end <= span.end + LINE_SLACK_BYTES {
            end
        } else {
            span.end
        }
    };
    let mut all: Vec<_> = excerpts
        .iter()
        .cloned()
        .chain(spans.iter().map(widen))
        .collect();
    all.sort_by_key(|span| span.start);
    all.dedup_by(|next, kept| {
        let joins = next.start <= kept.end + JOINED_GAP_BYTES;
        kept.end = if joins {
            kept.end.max(next.end)
        } else {
            kept.end
        };
        joins
    });
    all
}

/// Whether an excerpt starts inside a line, and whether it ends inside one.
pub(super) fn cuts(text: &Text, span: &Span) -> (bool, bool) {
    let lines = text.lines_of(span);
    (
        span.start > text.line_span(lines.start).start,
        span.end < text.line_span(lines.end).end,
    )
}

/// One file's excerpts under one heading, with `…` wherever something is passed over.
pub(super) fn write(out: &mut String, file: &Finding, excerpts: &[Span], options: Options) {
    let Some(document) = file.document.as_ref().filter(|_| !excerpts.is_empty()) else {
        return;
    };
    let (text, palette) = (document.text(), Palette::new(options.colour));
    let Palette {
        path,
        number,
        faint,
        ..
    } = palette;
    let ranges: Vec<_> = excerpts
        .iter()
        .map(|span| text.lines_of(span).to_string())
        .collect();
    let fence = excerpts
        .iter()
        .map(|span| fence(&text[span.clone()]))
        .max()
        .unwrap_or_default();
    let _ = writeln!(
        out,
        "\n{path}{}{path:#}:{number}{}{number:#}",
        escape_path(&file.path),
        ranges.join(",")
    );
    let _ = writeln!(out, "{faint}{fence}{faint:#}");
    for (place, span) in excerpts.iter().enumerate() {
        if place > 0 {
            let _ = writeln!(out, "{faint}…{faint:#}");
        }
        let (lines, (starts_inside, ends_inside)) = (text.lines_of(span), cuts(text, span));
        for line in lines.start..=lines.end {
            if options.line_numbers {
                let _ = write!(out, "{number}{line}{number:#}:");
            }
            let whole = text.line_span(line);
            out.push_str(if line == lines.start && starts_inside {
                "…"
            } else {
                ""
            });
            write_source(
                out,
                document,
                whole.start.max(span.start)..whole.end.min(span.end),
                options,
            );
            out.push_str(if line == lines.end && ends_inside {
                "…\n"
            } else {
                "\n"
            });
        }
    }
    let _ = writeln!(out, "{faint}{fence}{faint:#}");
}

/// Part of a line, with the question's terms marked if there is colour.
fn write_source(out: &mut String, document: &Document, span: Span, options: Options) {
    let (text, term) = (document.text(), Palette::new(options.colour).term);
    let plain = |span: Span| {
        if options.is_terminal {
            escape(&text[span])
        } else {
            text[span].into()
        }
    };
    let mut done = span.start;
    for hit in document.hits_in(&span).iter().filter(|_| options.colour) {
        let (start, rest) = (hit.at as usize, &text[hit.at as usize..span.end]);
        let word = identifiers(rest).next().map_or("", |word| &rest[word]);
        let end = start
            + if word.is_ascii() && !word.is_empty() {
                crate::words::word_end(word.as_bytes(), 0)
            } else {
                word.len()
            };
        if start >= done {
            let _ = write!(
                out,
                "{}{term}{}{term:#}",
                plain(done..start),
                &text[start..end]
            );
            done = end;
        }
    }
    out.push_str(&plain(done..span.end));
}
