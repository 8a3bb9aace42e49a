//! `jg` answers a question about a code base with the files, declarations and source that bear on it.
//!
//! Start at [`search::search`]. A module imports only from those below it in this list, which a
//! test checks.

pub mod cli;

pub mod render;

pub mod search;

pub mod navigate;

pub mod judge;

pub mod rank;

pub mod report;

pub mod code;

pub mod syntax;

pub mod jev;

pub mod workspace;

pub mod cancel;
pub mod escape;
pub mod lines;
pub mod paths;
pub mod private;
pub mod tokens;
pub mod words;
