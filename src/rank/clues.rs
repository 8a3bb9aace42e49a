//! The *clues* are all that a query gives to rank by, once the scan has shown what the tree has.

use super::frames::Frames;
use super::query::Query;
use super::quote::Message;
use super::term_weights::TermWeights;

pub(super) struct Clues {
    pub weights: TermWeights,
    pub message: Message,
    pub frames: Frames,
}

/// A query with its clues, as each stage of the ranking borrows them.
#[derive(Clone, Copy)]
pub(super) struct Sought<'a> {
    pub query: &'a Query,
    pub weights: &'a TermWeights,
    pub message: &'a Message,
    pub frames: &'a Frames,
}

impl Clues {
    pub fn with<'a>(&'a self, query: &'a Query) -> Sought<'a> {
        Sought {
            query,
            weights: &self.weights,
            message: &self.message,
            frames: &self.frames,
        }
    }
}
