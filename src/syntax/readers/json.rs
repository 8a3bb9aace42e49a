//! The keys of JSON, with or without comments. Those inside a list are left to their list's key.

use super::keys::{self, Key};
use crate::lines::{Span, Text};
use crate::syntax::lexicon::{Lexicon, Quote, RegionKind};
use crate::syntax::symbol::Declaration;

const LEXICON: Lexicon = Lexicon {
    line_comments: &["//"],
    block_comment: Some(("/*", "*/")),
    quotes: &[Quote::DOUBLE],
    has_heredocs: false,
};

pub(in crate::syntax) fn json(text: &Text, _: Lexicon) -> Vec<Declaration> {
    keys::declarations(&find_keys(text.as_str(), Lists::Skipped), text)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lists {
    Skipped,
    /// The keys of the objects in a list count as the children of the list's key.
    Entered,
}

/// An object or a list that has not closed yet.
struct Open {
    /// The key whose value it is or is in.
    holder: Option<usize>,
    /// The key in it whose value has not ended yet.
    current: Option<usize>,
    is_skipped: bool,
}

/// A key whose value never ends runs to the end of the text.
pub(super) fn find_keys(source: &str, lists: Lists) -> Vec<Key> {
    let mut keys: Vec<Key> = Vec::new();
    let mut open: Vec<Open> = Vec::new();
    let mut last_string = 0..0;
    for token in tokens(source) {
        let inner = open.last_mut();
        match (source.as_bytes()[token.start], inner) {
            (b'"', _) => last_string = token,
            (mark @ (b'{' | b'['), inner) => {
                let is_skipped = inner.as_ref().is_some_and(|it| it.is_skipped)
                    || mark == b'[' && lists == Lists::Skipped;
                let holder = inner.and_then(|it| it.current.or(it.holder));
                open.push(Open {
                    holder,
                    current: None,
                    is_skipped,
                });
            }
            (b':', Some(inner))
                if !inner.is_skipped && inner.current.is_none() && last_string.len() > 1 =>
            {
                inner.current = Some(keys.len());
                keys.push(Key {
                    name: last_string.start + 1..source.floor_char_boundary(last_string.end - 1),
                    span: last_string.start..source.len(),
                    parent: inner.holder,
                });
            }
            (mark @ (b',' | b'}' | b']'), Some(inner)) => {
                if let Some(key) = inner.current.take() {
                    keys[key].span.end = source[..token.start].trim_end().len();
                }
                open.pop_if(|_| mark != b',');
            }
            _ => {}
        }
    }
    keys
}

/// The strings of a text, with their quotes.
pub(super) fn strings(source: &str) -> impl Iterator<Item = Span> {
    let regions = LEXICON.regions(source);
    regions
        .filter(|it| it.kind == RegionKind::String)
        .map(|it| it.span)
}

/// Strings and punctuation, in order.
fn tokens(source: &str) -> impl Iterator<Item = Span> {
    LEXICON.tokens(source, b"{}[]:,")
}
