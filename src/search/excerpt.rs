//! An *excerpt* is what is shown of a unit: all of it or its best ranges, under its enclosing headers.

use crate::lines::Span;
use crate::preview;
use crate::rank::Document;

/// A unit within both limits is shown whole.
const WHOLE_LINES: usize = 60;
const WHOLE_BYTES: usize = 4_000;
/// Of a longer one, this much is shown.
const CONDENSED_LINES: usize = 45;
const CONDENSED_BYTES: usize = 3_000;
/// A longer header line is minified code, and no help in finding one's way.
const HEADER_BYTES: usize = 200;

/// The parts of a document to show for one unit, in order.
pub(super) fn spans(document: &Document, unit: usize) -> Vec<Span> {
    let (text, own) = (document.text(), &document.units[unit]);
    let headers = own
        .headers
        .iter()
        .map(|&anchor| text.line_span(text.line_at(anchor)));
    let headers = headers.filter(|line| line.len() <= HEADER_BYTES && line.end < own.span.start);
    let is_short = own.lines.count() <= WHOLE_LINES && own.span.len() <= WHOLE_BYTES;
    let body = if is_short {
        vec![own.span.clone()]
    } else {
        preview::condense(document, unit, CONDENSED_LINES, CONDENSED_BYTES)
    };
    headers.chain(body).collect()
}
