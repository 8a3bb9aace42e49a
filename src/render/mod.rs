//! Writes a report as text, JSON or lines, within the output limits. It decides no relevance.

mod escape;
mod fit;
pub mod forecast;
pub mod inventory;
mod lines;
mod options;
mod search;
mod source;
mod style;
mod text;

#[cfg(test)]
mod tests;

pub use escape::{escape, escape_path};
pub use options::{DEFAULT_OUTPUT_BYTES, Format, Options};
pub use search::{render, side_notes};
pub use style::json_line;
