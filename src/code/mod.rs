//! The model of the code, which needs no question: a [`Corpus`] of [`SourceFile`]s, each with its
//! class, outline and secrets. Ranking, judging and reading are its three clients.

mod class;
mod corpus;
pub mod excerpt;
mod path_index;
pub mod places;
mod recent;
pub mod references;
mod secrets;
mod source_file;

pub use class::Class;
pub use corpus::{Corpus, default_policy};
pub use path_index::PathIndex;
pub use secrets::{Audience, FileSecrets, MASK, Secrets, mask_prose};
pub use source_file::{SourceFile, UnitId};
