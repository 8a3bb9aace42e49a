//! Writes a report as text, JSON or lines, within the output limits. It decides no relevance.

mod entries;
mod fit;
pub mod forecast;
pub mod grep;
pub mod inventory;
mod limit;
mod lines;
mod list;
mod options;
pub mod outline;
pub mod reading;
mod search;
pub mod show;
mod source;
mod style;
mod text;

#[cfg(test)]
mod tests;

pub use options::{DEFAULT_OUTPUT_BYTES, Format, Options};
pub use search::{render, side_notes};
pub use style::json_line;
