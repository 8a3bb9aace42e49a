//! A *preview* is the evidence for a directory, file or declaration, cut to a byte budget.
//!
//! These are pure functions. A budget counts the evidence as JSON will write it, and not the path.
//! All source goes through `item::sendable`, which masks every plausible secret.

mod budget;
mod directory;
mod file;
mod item;
mod unit;

pub use budget::{ByteBudget, fit, json_bytes};
pub use directory::{DIRECTORY_BYTES, directory, samples};
pub use file::{brief_file, full_file, likeliest_symbols};
pub use unit::{BODY_BYTES, body, sketch};
