//! How a report is to be written, and how much of it.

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
    /// For `grep` alone: each path, and how many of its lines match.
    Counts,
}

/// A limit of `usize::MAX` is no limit.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub format: Format,
    pub max_files: usize,
    pub max_output_bytes: usize,
    pub max_source_bytes: usize,
    /// A search's list alone, with no source.
    pub is_brief: bool,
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
            max_files: usize::MAX,
            max_output_bytes: DEFAULT_OUTPUT_BYTES,
            max_source_bytes: usize::MAX,
            is_brief: false,
            line_numbers: true,
            stats: false,
            colour: false,
            is_terminal: false,
        }
    }
}

impl Options {
    /// What fits is measured without colour, so that a terminal shows what a pipe gets.
    pub(super) fn without_colour(self) -> Self {
        Self {
            colour: false,
            ..self
        }
    }
}
