//! A *preview* is the evidence for a directory, file or declaration, cut to a byte budget.
//!
//! These are pure functions. A budget counts the evidence as JSON will write it, and not the path.

mod budget;
mod directory;
mod file;
mod unit;

pub use budget::{Bytes, fit, json_bytes};
pub use directory::{DIRECTORY_BYTES, directory, samples};
pub use file::{brief_file, full_file};
pub use unit::{BODY_BYTES, body, condense, sketch};

use std::path::Path;

use serde_json::{Value, json};

/// Stands where source is passed over.
const GAP: &str = "\n…\n";

/// An item of one of the three kinds, with whichever of `fields` are not empty.
fn item<const N: usize>(kind: &str, path: &Path, fields: [(&str, &str); N]) -> Value {
    let mut item = json!({"kind": kind, "path": path.to_string_lossy()});
    for (name, text) in fields.into_iter().filter(|(_, text)| !text.is_empty()) {
        item[name] = text.into();
    }
    item
}
