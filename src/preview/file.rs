//! Previews of a file: in full, or down to its most telling names and lines.

use serde_json::Value;

use super::budget::{Bytes, fit, json_bytes};
use super::item;
use super::unit::best_lines;
use crate::rank::Document;

const HEAD_BYTES: usize = 16_000;
const CHUNK_BYTES: usize = 12_000;
/// With the head, this still fits the smallest request.
const INDEX_BYTES: usize = 10_000;

/// In a brief preview, names may take this many percent. They say more for their size than lines do.
const NAMES_SHARE: usize = 60;

/// The file's head and, if there is more, an index of its declarations. Where an index cannot stand
/// for the rest, because it is too long or empty, the rest follows in chunks.
pub fn full_file(document: &Document) -> impl Iterator<Item = Value> {
    let text = document.text().as_str();
    let head = fit(text, HEAD_BYTES);
    let names = document
        .units
        .iter()
        .filter(|unit| unit.opens && head.len() < text.len())
        .map(|unit| &unit.name);
    let (index, is_whole) = Bytes(INDEX_BYTES).join(names, ", ");
    let mut rest = if is_whole && !index.is_empty() {
        ""
    } else {
        &text[head.len()..]
    };
    let chunks = std::iter::from_fn(move || {
        let chunk;
        (chunk, rest) = rest.split_at(fit(rest, CHUNK_BYTES).len());
        (!chunk.is_empty()).then(|| item("file", &document.path, [("part", chunk)]))
    });
    [item(
        "file",
        &document.path,
        [("source", head), ("declarations", &index)],
    )]
    .into_iter()
    .chain(chunks)
}

/// The whole file if it fits, else the names of its likeliest declarations and its best lines.
pub fn brief_file(document: &Document, budget: usize) -> Value {
    let text = document.text().as_str();
    if fit(text, budget).len() == text.len() {
        return item("file", &document.path, [("source", text)]);
    }
    let mut seen = rustc_hash::FxHashSet::default();
    let best = document
        .best_units()
        .into_iter()
        .map(|unit| &document.units[unit])
        .filter(|unit| !unit.name.is_empty());
    // An owner is spelled once, and its further members go by their own names.
    let names = best.map(|unit| {
        if unit.owner().is_none_or(|owner| seen.insert(owner)) {
            &unit.name
        } else {
            unit.own_name()
        }
    });
    let (names, _) = Bytes(budget * NAMES_SHARE / 100).join(names, ", ");
    let lines = best_lines(document, 0..text.len(), Bytes(budget - json_bytes(&names)));
    item(
        "file",
        &document.path,
        [("declarations", &names), ("lines", &lines)],
    )
}
