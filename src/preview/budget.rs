//! Packing text into a number of bytes, as JSON will write it.

/// What JSON makes of each byte: a quote or a line break doubles, and other controls become `\u00XX`.
const WIDTHS: [u8; 256] = {
    let (mut widths, mut byte) = ([1; 256], 0);
    while byte < 128 {
        widths[byte] = match byte as u8 {
            b'"' | b'\\' | b'\n' | b'\r' | b'\t' | 8 | 12 => 2,
            0..0x20 => 6,
            _ => 1,
        };
        byte += 1;
    }
    widths
};

/// The length of `text` inside a JSON string.
pub fn json_bytes(text: &str) -> usize {
    text.bytes()
        .map(|byte| usize::from(WIDTHS[usize::from(byte)]))
        .sum()
}

/// The longest start of `text` that fits `budget` and cuts no character.
pub fn fit(text: &str, budget: usize) -> &str {
    let mut spent = 0;
    let over = text.bytes().position(|byte| {
        spent += usize::from(WIDTHS[usize::from(byte)]);
        spent > budget
    });
    &text[..text.floor_char_boundary(over.unwrap_or(text.len()))]
}

/// What is left of a byte budget.
#[derive(Clone, Copy, Debug)]
pub struct Bytes(pub usize);

impl Bytes {
    /// Spends `bytes` if that many are left.
    pub fn take(&mut self, bytes: usize) -> bool {
        self.0
            .checked_sub(bytes)
            .map(|left| self.0 = left)
            .is_some()
    }

    /// Joins the leading `parts` that fit, and says whether that was all of them.
    pub fn join(
        &mut self,
        parts: impl IntoIterator<Item = impl AsRef<str>>,
        separator: &str,
    ) -> (String, bool) {
        let mut joined = String::new();
        for part in parts {
            let separator = if joined.is_empty() { "" } else { separator };
            if !self.take(json_bytes(separator) + json_bytes(part.as_ref())) {
                return (joined, false);
            }
            joined.extend([separator, part.as_ref()]);
        }
        (joined, true)
    }
}
