//! Where a literal starts and ends: a string, or in settings, shell and prose a bare word.

use std::cell::RefCell;

use memchr::memchr3;

use crate::lines::Span;
use crate::words::leading_identifier;

/// A bare word is graded by this much of it, which keeps a line with no spaces linear.
const MAX_GRADED_BYTES: usize = 256;

pub(super) struct Literal {
    /// Without its quotes.
    pub content: Span,
    /// After its closing quote.
    pub end: usize,
    pub is_quoted: bool,
}

/// The length of the quote that `text` starts with. Inside another string, it is escaped.
pub(super) fn quote_length(text: &str) -> Option<usize> {
    let marks = ["\"\"\"", "'''", "\"", "'", "`", "\\\"", "\\'", "&quot;"];
    let mark = marks.iter().find(|mark| text.starts_with(**mark))?;
    Some(mark.len())
}

/// The string that opens at `start`, if it closes on the same line.
pub(super) fn string_at(text: &str, start: usize) -> Option<Literal> {
    let content_start = start + quote_length(&text[start..])?;
    let quote = &text.as_bytes()[start..content_start];
    let mut at = content_start;
    loop {
        at += memchr3(quote[0], b'\\', b'\n', text.as_bytes().get(at..)?)?;
        match text.as_bytes()[at] {
            _ if text.as_bytes()[at..].starts_with(quote) => break,
            b'\n' => return None,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    Some(Literal {
        content: content_start..at,
        end: at + quote.len(),
        is_quoted: true,
    })
}

/// The bare word at `start`, which may be empty.
pub(super) fn word_at(text: &str, start: usize) -> Literal {
    let mut end = start;
    let mut open_braces = 0;
    for c in text[start..].chars() {
        match c {
            _ if end - start >= MAX_GRADED_BYTES || ends_any_word(c) => break,
            ';' | '&' | ',' | '?' if starts_next_field(&text[end + 1..]) => break,
            '}' if open_braces == 0 => break,
            '}' => open_braces -= 1,
            '{' => open_braces += 1,
            _ => {}
        }
        end += c.len_utf8();
    }
    let mut word = text[start..end].trim_end_matches([',', ';', '.']);
    if !word.contains(['(', '[']) {
        word = word.trim_end_matches([')', ']']);
    }
    Literal {
        content: start..start + word.len(),
        end: start + word.len(),
        is_quoted: false,
    }
}

/// Remembers the last stretch of text in which no word ends, so that many secrets in one cost no
/// more than one.
#[derive(Default)]
pub(super) struct LongWords(RefCell<Span>);

impl LongWords {
    /// All of a literal that turned out to be a secret, though only its start was graded.
    pub fn whole_span(&self, text: &str, literal: &Literal) -> Span {
        let Span { start, end } = literal.content;
        if literal.is_quoted || end - start < MAX_GRADED_BYTES - 1 {
            return start..end;
        }
        let mut stretch = self.0.borrow_mut();
        if !stretch.contains(&end) {
            let length = text[end..].find(ends_any_word);
            *stretch = end..length.map_or(text.len(), |length| end + length);
        }
        start..stretch.end.min(text.len())
    }
}

fn ends_any_word(c: char) -> bool {
    c.is_whitespace() || "\"'`<\\".contains(c)
}

/// Whether `rest` goes on as a query or a connection string does: `user=…` or `User Id=…`.
fn starts_next_field(rest: &str) -> bool {
    let near = &rest[..rest.floor_char_boundary(MAX_GRADED_BYTES / 4)];
    let name = leading_identifier(near);
    let after = near[name.len()..].trim_start_matches(|c: char| c.is_alphabetic() || c == ' ');
    !name.is_empty() && after.starts_with('=')
}
