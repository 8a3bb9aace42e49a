//! `jg` answers a question about a code base with the files, declarations and source that bear on it.
//!
//! Start at [`search::search`]. Modules import only from those below them in this list.

pub mod cli;

pub mod render;

pub mod search;

pub mod preview;

pub mod rank;

pub mod jev;

pub mod syntax;

pub mod workspace;

pub mod cancel;
pub mod lines;
pub mod tokens;
pub mod words;
