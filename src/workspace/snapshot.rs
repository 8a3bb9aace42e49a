//! A *snapshot* is a file's text at one moment, with its secrets masked, and the hash of its bytes.
//!
//! A file's previews, answers and excerpts all come from one snapshot.

use super::secrets;
use crate::lines::{Span, Text};

#[derive(Debug)]
pub struct Snapshot {
    pub text: Text,
    pub hash: blake3::Hash,
    /// Where the masks stand in `text`, in order.
    masks: Vec<Span>,
}

impl Snapshot {
    pub fn new(text: String, mask: bool) -> Self {
        let hash = super::content_hash(&text);
        let secrets::Masked { text, masks } = if mask {
            secrets::mask(text)
        } else {
            secrets::Masked {
                text,
                masks: Vec::new(),
            }
        };
        Self {
            text: Text::new(text),
            hash,
            masks,
        }
    }

    /// Whether a secret was hidden within `span`.
    pub fn is_masked(&self, span: &Span) -> bool {
        let next = self.masks.partition_point(|mask| mask.end <= span.start);
        self.masks
            .get(next)
            .is_some_and(|mask| mask.start < span.end)
    }
}
