//! The local *ranking*: every file scored against the query, with no index and no network.
//!
//! One *scan* counts the query's terms in the whole tree. A *first pass* scores those counts, and a
//! *rerank* reads the best files again for costlier signals. A file's units are scored only when
//! someone asks. Start at [`Ranking::new`].

mod candidate;
mod first_pass;
mod fold;
mod hits;
mod intent;
mod matched_file;
mod matcher;
mod query;
mod quote;
mod ranking;
mod rerank;
mod scan;
pub mod signals;
mod starts;
mod term_weights;
mod terms;
mod unit_signals;
mod weights;

pub use candidate::Candidate;
pub use fold::{Group, MIN_LOOK_ALIKES};
pub use matched_file::MatchedFile;
pub use query::{MAX_QUERY_BYTES, Query, QueryError};
pub use ranking::Ranking;
pub use scan::{Scan, Tally};
