//! The local *ranking*: every file scored against the query, with no index and no network.
//!
//! One *scan* counts the query's terms in the whole tree. A *first pass* scores those counts, and a
//! *rerank* reads the best files again for costlier signals. Last, the units of the very best are
//! ranked against each other. Start at [`Ranking::new`].

mod candidate;
mod clues;
mod confidence;
mod file_text;
mod first_pass;
mod fold;
mod form;
mod frames;
mod hits;
mod intent;
mod matched_file;
mod matcher;
mod pairs;
mod path_signals;
mod query;
mod quote;
mod ranking;
mod rerank;
mod route;
mod scan;
pub mod signals;
mod spelling;
mod starts;
mod strings;
mod synonyms;
mod template;
mod term_list;
mod term_weights;
mod terms;
mod unit_scorer;
mod unit_signals;
mod units;
mod verbatim;
mod weights;

pub use candidate::{Candidate, Scanned};
pub use confidence::STRONG;
pub use fold::{Group, MIN_LOOK_ALIKES};
pub use matched_file::MatchedFile;
pub use query::{MAX_QUERY_BYTES, MissingWord, Query, QueryError};
pub use ranking::{MAX_LEADS, Ranking};
pub use scan::{Scan, Tally};
pub use unit_scorer::UnitScorer;
pub use units::{RankedUnit, TRUSTED_UNITS, UnitRanking};
