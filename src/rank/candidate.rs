//! A *candidate* is a file that has some term of the query.

use std::cmp::Ordering;

use super::signals::{RerankSignals, ScanSignals};
use crate::code::Class;
use crate::workspace::FileId;

#[derive(Clone, Debug, Default)]
pub struct Candidate {
    pub id: FileId,
    pub class: Class,
    pub scan: ScanSignals,
    pub rerank: RerankSignals,
    /// The share of the headline's weight that its path and its best forty lines have together.
    pub coverage: f32,
    pub score: f32,
    /// That this is the file sought. They sum to 1 over [`Ranking::best`](super::Ranking::best).
    pub probability: f32,
    /// As in a [`Group`](super::Group).
    pub copies: Vec<FileId>,
    pub look_alikes: Vec<FileId>,
}

impl Candidate {
    /// Every file that is folded under it.
    pub fn folded(&self) -> impl Iterator<Item = FileId> {
        self.copies.iter().chain(&self.look_alikes).copied()
    }

    pub(super) fn best_first(a: &Self, b: &Self) -> Ordering {
        b.score.total_cmp(&a.score).then(a.id.cmp(&b.id))
    }
}
