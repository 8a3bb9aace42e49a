//! Everything that is particular to a language, and the [`Outline`] of a file in any of them.
//!
//! Declarations are found by `tree` with a grammar, by `rough` from the shape of lines, or by one of
//! the small `readers`, as a row of `languages` says. `nest` makes a tree of symbols from them, and `unit` cuts the text
//! along that tree.

mod calls;
mod grammar;
mod language;
mod languages;
mod lexicon;
mod naming;
mod nest;
mod outline;
mod parser;
mod readers;
mod rough;
pub mod shape;
mod symbol;
mod tree;
mod unit;

pub use calls::{Call, Receiver, call_at, calls};
pub use language::{Language, Purpose};
pub use languages::{compiled_module, is_code, is_header, module_name, source_module};
pub use lexicon::{Lexicon, Region, RegionKind};
pub use outline::{MAX_PARSED_BYTES, Outline};
pub use parser::Cancelled;
pub use symbol::{Kind, Name, Symbol, SymbolId};
pub use unit::{MAX_UNIT_BYTES, Unit};
