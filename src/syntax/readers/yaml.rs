//! The keys of YAML, by their indentation. An item of a list goes by the value of its first key.

use super::keys::{self, Key, unquoted};
use crate::lines::{Span, Text};
use crate::syntax::lexicon::Lexicon;
use crate::syntax::symbol::Declaration;

pub(in crate::syntax) fn yaml(text: &Text, _: Lexicon) -> Vec<Declaration> {
    let mut reader = Reader {
        text,
        keys: Vec::new(),
        open: Vec::new(),
        comment_start: None,
        content_end: 0,
    };
    for number in 1..=text.line_count() {
        reader.read(text.line_span(number));
    }
    reader.close_from(0);
    keys::declarations(&reader.keys, text)
}

struct Reader<'a> {
    text: &'a Text,
    keys: Vec<Key>,
    open: Vec<Open>,
    comment_start: Option<usize>,
    content_end: usize,
}

struct Open {
    key: usize,
    /// Twice its indentation, and one more for an item, which may stand as far out as its list's key.
    level: usize,
    /// Its value has begun, so the lines below it are only more of that.
    has_scalar: bool,
}

impl Reader<'_> {
    fn read(&mut self, line: Span) {
        let code = self.text[line.clone()].trim_ascii_start();
        let indent = line.len() - code.len();
        let is_item = code.starts_with("- ") || code == "-";
        let level = 2 * indent + usize::from(is_item);
        let is_in_scalar = self
            .open
            .last()
            .is_some_and(|it| it.has_scalar && level > it.level + 1);
        if code.is_empty() {
            self.comment_start = None;
            return;
        } else if code.starts_with('#') && !is_in_scalar {
            self.comment_start.get_or_insert(line.start);
            return;
        }
        let start = self.comment_start.take().unwrap_or(line.start);
        if !is_in_scalar {
            self.close_from(level);
            self.open_keys(start, line.start + indent..line.end, level);
        }
        self.content_end = line.end;
    }

    fn open_keys(&mut self, start: usize, code: Span, level: usize) {
        let mut content = &self.text[code.clone()];
        while let Some(item) = content.strip_prefix("- ") {
            content = item.trim_start_matches(' ');
        }
        let content_start = code.end - content.len();
        let Some(colon) = colon_of_key(content).map(|at| content_start + at) else {
            return;
        };
        let value = self.text[colon + 1..code.end]
            .split(" #")
            .next()
            .unwrap_or_default();
        let has_scalar = !value.trim().is_empty() && !value.trim().starts_with(['&', '!']);
        let name = unquoted(content_start..colon, self.text);
        if content_start == code.start {
            return self.open_key(name, start, level, has_scalar);
        }
        // `- name: Make` opens both an item and its first key.
        let value = unquoted(colon + 1..colon + 1 + value.len(), self.text);
        let is_named = self.text[value.clone()].contains(char::is_alphanumeric);
        self.open_key(
            if is_named { value } else { name.clone() },
            start,
            level,
            false,
        );
        let inner_level = level - 1 + 2 * (content_start - code.start);
        self.open_key(name, content_start, inner_level, has_scalar);
    }

    fn open_key(&mut self, name: Span, start: usize, level: usize, has_scalar: bool) {
        let parent = self.open.last().map(|open| open.key);
        let key = self.keys.len();
        self.open.push(Open {
            key,
            level,
            has_scalar,
        });
        self.keys.push(Key {
            name,
            span: start..start,
            parent,
        });
    }

    fn close_from(&mut self, level: usize) {
        while let Some(open) = self.open.pop_if(|open| open.level >= level) {
            self.keys[open.key].span.end = self.content_end;
        }
    }
}

/// Where the colon of `key:` or `"key": value` is.
fn colon_of_key(content: &str) -> Option<usize> {
    let from = match content.chars().next()? {
        quote @ ('"' | '\'') => 2 + content[1..].find(quote)?,
        '{' | '[' | '|' | '>' | '<' => return None,
        _ if content.starts_with("---") => return None,
        _ => 0,
    };
    let colon = content[from..].find(": ").map(|at| from + at);
    colon.or_else(|| content.trim_end().strip_suffix(':').map(str::len))
}
