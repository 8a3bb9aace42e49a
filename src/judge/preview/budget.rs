//! Packing text into a number of bytes, as JSON will write it.

/// What JSON makes of each byte: a quote or a line break doubles, and other controls become `\u00XX`.
const WIDTHS: [u8; 256] = {
    let mut widths = [1; 256];
    let mut byte = 0;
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

fn width(byte: u8) -> usize {
    usize::from(WIDTHS[usize::from(byte)])
}

/// The length of `text` inside a JSON string.
pub fn json_bytes(text: &str) -> usize {
    text.bytes().map(width).sum()
}

/// The longest start of `text` that fits `budget` and cuts no character.
pub fn fit(text: &str, budget: usize) -> &str {
    let mut spent = 0;
    for (at, byte) in text.bytes().enumerate() {
        spent += width(byte);
        if spent > budget {
            return &text[..text.floor_char_boundary(at)];
        }
    }
    text
}

/// How many bytes are left.
#[derive(Clone, Copy, Debug)]
pub struct ByteBudget(pub usize);

pub struct Joined {
    pub text: String,
    /// Every part fitted.
    pub is_whole: bool,
}

impl ByteBudget {
    /// Spends `bytes` if that many are left.
    pub fn take(&mut self, bytes: usize) -> bool {
        let is_enough = bytes <= self.0;
        if is_enough {
            self.0 -= bytes;
        }
        is_enough
    }

    /// Joins the leading `parts` that fit.
    pub fn join(mut self, parts: impl Iterator<Item = impl AsRef<str>>, separator: &str) -> Joined {
        let mut text = String::new();
        for part in parts {
            let separator = if text.is_empty() { "" } else { separator };
            if !self.take(json_bytes(separator) + json_bytes(part.as_ref())) {
                return Joined {
                    text,
                    is_whole: false,
                };
            }
            text.extend([separator, part.as_ref()]);
        }
        Joined {
            text,
            is_whole: true,
        }
    }
}
