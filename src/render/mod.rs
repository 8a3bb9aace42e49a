//! Writes a report as text, JSON or lines, within the output limits. It decides no relevance.

mod escape;
mod excerpts;
pub mod forecast;
pub mod inventory;
mod json;
mod lines;
mod text;
mod view;

pub use escape::{escape, escape_path};
pub use text::{figures, problems};
use view::View;

use crate::search::Report;

/// About four thousand tokens of an agent's context, and under what agents' tools cut off.
pub const DEFAULT_OUTPUT_BYTES: usize = 16_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Text,
    Json,
    /// Paths only, each ended by a newline.
    Paths,
    /// Paths only, unescaped, each ended by a NUL.
    NulPaths,
    Vimgrep,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub format: Format,
    pub most_files: usize,
    pub most_output_bytes: usize,
    pub most_source_bytes: usize,
    pub line_numbers: bool,
    /// Adds scores and skip counts.
    pub stats: bool,
    pub colour: bool,
    /// Control characters in source are escaped, since a terminal would obey them.
    pub is_terminal: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            format: Format::Text,
            most_files: usize::MAX,
            most_output_bytes: DEFAULT_OUTPUT_BYTES,
            most_source_bytes: usize::MAX,
            line_numbers: true,
            stats: false,
            colour: false,
            is_terminal: false,
        }
    }
}

pub fn render(report: &Report, options: Options) -> Vec<u8> {
    match options.format {
        Format::Text => text::write(&View::fit(report, options), options).into_bytes(),
        Format::Json => json::write(&View::fit(report, options)).into_bytes(),
        Format::Paths | Format::NulPaths => lines::paths(report, options),
        Format::Vimgrep => lines::vimgrep(report, options).into_bytes(),
    }
}
