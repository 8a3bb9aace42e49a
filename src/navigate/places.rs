//! The places that a pasted text points at.

use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Place {
    /// As it was written, which may be on another machine.
    pub path: PathBuf,
    pub line: usize,
    /// The function that a frame names. It is surer than the line, if the code has changed since.
    pub function: Option<String>,
}

/// What a text points at.
#[derive(Debug, Default)]
pub(super) struct Pasted {
    /// The likeliest to matter first.
    pub places: Vec<Place>,
    /// The files and declarations that a diff removes, which have no place any more.
    pub removed: Vec<String>,
}
