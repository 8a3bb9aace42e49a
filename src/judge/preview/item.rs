//! What all previews share: their shape as an item, and their one way to a file's text.

use std::borrow::Cow;
use std::path::Path;

use serde_json::{Map, Value};

use crate::code::{Audience, SourceFile};
use crate::lines::Span;
use crate::rank::MatchedFile;
use crate::syntax::SymbolId;

/// Stands where source is passed over.
pub(super) const GAP: &str = "\n…\n";

/// An item of `kind`, with those of its named `fields` that are not empty.
pub(super) fn item(kind: &str, path: &Path, fields: &[(&str, &str)]) -> Value {
    let mut item = Map::new();
    item.insert("kind".into(), kind.into());
    item.insert("path".into(), path.to_string_lossy().into());
    for &(name, text) in fields {
        if !text.is_empty() {
            item.insert(name.into(), text.into());
        }
    }
    item.into()
}

pub(super) fn sendable(file: &SourceFile, span: Span) -> Cow<'_, str> {
    file.masked(span, Audience::Judge)
}

pub(super) fn sendable_label(file: &MatchedFile, symbol: SymbolId) -> &str {
    file.source
        .masked_label(&file.outline, symbol, Audience::Judge)
}
