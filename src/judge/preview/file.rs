//! Previews of a file: in full, or down to its most telling names and lines.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::budget::{ByteBudget, fit, json_bytes};
use super::item::{item, sendable, sendable_label};
use super::unit::best_lines;
use crate::rank::MatchedFile;
use crate::syntax::SymbolId;

const HEAD_BYTES: usize = 16_000;
const CHUNK_BYTES: usize = 12_000;
/// With the head, this still fits every hosted provider's request.
const INDEX_BYTES: usize = 10_000;

/// In a brief preview, names may take this many percent. They say more for their size than lines do.
const NAMES_PERCENT: usize = 60;

/// The file's head and, if there is more, an index of its declarations. Where an index cannot stand
/// for the rest, because it is too long or empty, the rest follows if `with_chunks`. No item has more
/// than `budget`.
pub fn full_file(file: &MatchedFile, with_chunks: bool, budget: usize) -> Vec<Value> {
    let head_bytes = HEAD_BYTES.min(budget * HEAD_BYTES / (HEAD_BYTES + INDEX_BYTES));
    let path = &file.source.path;
    let text = sendable(&file.source, file.source.whole_span());
    let (head, mut rest) = text.split_at(fit(&text, head_bytes).len());
    if rest.is_empty() {
        return vec![item("file", path, &[("source", head)])];
    }
    let named_units = file
        .outline
        .units()
        .iter()
        .filter(|unit| file.outline.symbol_named_in(unit).is_some());
    let labels = named_units.filter_map(|unit| Some(sendable_label(file, unit.symbol?)));
    let index = ByteBudget(INDEX_BYTES.min(budget - head_bytes)).join(labels, ", ");
    let mut items = vec![item(
        "file",
        path,
        &[("source", head), ("declarations", &index.text)],
    )];
    let index_stands_for_rest = index.is_whole && !index.text.is_empty();
    while with_chunks && !index_stands_for_rest && !rest.is_empty() {
        let chunk = fit(rest, CHUNK_BYTES.min(budget));
        items.push(item("file", path, &[("part", chunk)]));
        rest = &rest[chunk.len()..];
    }
    items
}

/// The whole file if it fits, else the names of its likeliest declarations and its best lines.
/// `probabilities` are those of its units.
pub fn brief_file(file: &MatchedFile, probabilities: &[f32], budget: usize) -> Value {
    let source = &file.source;
    if source.whole_span().len() <= budget {
        let text = sendable(source, source.whole_span());
        if json_bytes(&text) <= budget {
            return item("file", &source.path, &[("source", &text)]);
        }
    }
    // An owner is spelled once, and its further members go by their own names.
    let mut spelled_owners = FxHashSet::default();
    let names = likeliest_symbols(file, probabilities).map(|id| {
        let symbol = &file.outline[id];
        let label = sendable_label(file, id);
        let owner = file.outline.owner_name(symbol);
        let is_owner_spelled = owner.is_some_and(|owner| !spelled_owners.insert(owner));
        if is_owner_spelled && label == symbol.label {
            &symbol.name.own
        } else {
            label
        }
    });
    let names = ByteBudget(budget * NAMES_PERCENT / 100)
        .join(names, ", ")
        .text;
    let lines = best_lines(
        file,
        source.whole_span(),
        ByteBudget(budget - json_bytes(&names)),
    );
    item(
        "file",
        &source.path,
        &[("declarations", &names), ("lines", &lines)],
    )
}

/// The symbols of a file's units, by the `probabilities` of those units.
pub fn likeliest_symbols(
    file: &MatchedFile,
    probabilities: &[f32],
) -> impl Iterator<Item = SymbolId> + use<> {
    let units = file.outline.units().iter().zip(probabilities);
    let mut symbols: Vec<(SymbolId, f32)> = units
        .filter(|(unit, _)| !file.outline.is_loose_text(unit))
        .filter_map(|(unit, &probability)| Some((unit.symbol?, probability)))
        .collect();
    symbols.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    symbols.into_iter().map(|(id, _)| id)
}
