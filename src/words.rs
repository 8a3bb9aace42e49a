//! What counts as a word and as an identifier, in a question and in source alike.

use crate::lines::Span;

/// The end of the ASCII word that starts at `start`.
///
/// A word is a run of digits or of letters, and `camelCase` and `HTTPServer` are two words each.
pub fn word_end(text: &[u8], start: usize) -> usize {
    let run = |from: usize, class: fn(&u8) -> bool| {
        from + text[from..].iter().take_while(|b| class(b)).count()
    };
    if text[start].is_ascii_digit() {
        return run(start, u8::is_ascii_digit);
    }
    let capitals_end = run(start, u8::is_ascii_uppercase);
    let end = run(capitals_end, u8::is_ascii_lowercase);
    if capitals_end - start > 1 && end > capitals_end {
        capitals_end - 1
    } else {
        end
    }
}

/// The ASCII words of `text`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let bytes = text.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(u8::is_ascii_alphanumeric)?;
        end = word_end(bytes, start);
        Some(&text[start..end])
    })
}

pub fn is_identifier_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The same for ASCII alone.
pub fn is_identifier_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// The identifier that `text` starts with, which may be empty.
pub fn leading_identifier(text: &str) -> &str {
    let ascii = text.bytes().take_while(is_identifier_byte).count();
    // Nearly all end there, and decoding characters would be most of the cost of an outline.
    if text.as_bytes().get(ascii).is_none_or(u8::is_ascii) {
        return &text[..ascii];
    }
    &text[..text.find(|c| !is_identifier_char(c)).unwrap_or(text.len())]
}

/// The runs of letters, digits and underscores in `text`, in any script.
pub fn identifiers(text: &str) -> impl Iterator<Item = Span> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(is_identifier_char)?;
        end = start + leading_identifier(&text[start..]).len();
        Some(start..end)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_split_at_case_digits_and_punctuation() {
        let found: Vec<_> = words("parseHTTPServer utf8_len, X").collect();
        assert_eq!(found, ["parse", "HTTP", "Server", "utf", "8", "len", "X"]);
    }
}
