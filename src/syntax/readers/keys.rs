//! Which keys of a settings file are units: those at the top, and those in a key that only groups
//! others or is too long to read as one. So one API operation or CI job is a unit.

use crate::lines::{Span, Text, clip};
use crate::syntax::naming::MAX_NAME_BYTES;
use crate::syntax::symbol::{Declaration, Kind, Name};

const MAX_WHOLE_BYTES: usize = 3_000;
/// Below this, even a key that only groups others is read as one.
const MAX_GROUPING_DEPTH: usize = 3;
/// Deeper keys are not named, so that no path is absurdly long.
const MAX_DEPTH: usize = 10;

pub(super) struct Key {
    /// Without its quotes.
    pub name: Span,
    /// With its value, and any comment above it.
    pub span: Span,
    /// Its place among the keys, which come in the order of the text.
    pub parent: Option<usize>,
}

pub(super) fn declarations(keys: &[Key], text: &Text) -> Vec<Declaration> {
    let mut has_children = vec![false; keys.len()];
    let mut has_plain_value = vec![false; keys.len()];
    for (place, key) in keys.iter().enumerate().rev() {
        if let Some(parent) = key.parent {
            has_children[parent] = true;
            has_plain_value[parent] |= !has_children[place];
        }
    }
    let mut depths = Vec::new();
    let mut is_split = Vec::new();
    let mut found = Vec::new();
    for (place, key) in keys.iter().enumerate() {
        let depth = key.parent.map_or(0, |parent| depths[parent] + 1);
        let is_unit = key.parent.is_none_or(|parent| is_split[parent]);
        let only_groups = !has_plain_value[place] && depth < MAX_GROUPING_DEPTH;
        depths.push(depth);
        is_split.push(is_unit && (only_groups || key.span.len() > MAX_WHOLE_BYTES));
        if depth < MAX_DEPTH && !key.name.is_empty() {
            let name = Name::plain(
                clip(&text[key.name.clone()], MAX_NAME_BYTES),
                key.name.clone(),
            );
            let kind = if is_unit { Kind::Key } else { Kind::Field };
            found.push(Declaration::new(kind, name, key.span.clone()));
        }
    }
    found
}

/// `span` without the spaces and quotes at its ends.
pub(super) fn unquoted(span: Span, text: &Text) -> Span {
    let is_around = |c: char| c.is_whitespace() || "\"'`[]".contains(c);
    let rest = text[span.clone()].trim_start_matches(is_around);
    let start = span.end - rest.len();
    start..start + rest.trim_end_matches(is_around).len()
}
