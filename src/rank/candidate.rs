//! A *candidate* is a file that has some term of the query. All are *scanned*, and the best are reranked.

use std::cmp::Ordering;
use std::sync::Arc;

use super::hits::Hit;
use super::signals::{RerankSignals, ScanSignals};
use crate::code::Class;
use crate::syntax::Language;
use crate::workspace::FileId;

/// What the first pass knows of a candidate. A large tree has tens of thousands, so it is kept small.
#[derive(Clone, Copy, Debug)]
pub struct Scanned {
    pub id: FileId,
    pub class: Class,
    pub(super) language: &'static Language,
    pub scan: ScanSignals,
    pub score: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Candidate {
    pub id: FileId,
    pub class: Class,
    /// The names that it puts beside the query's route, and how well that agrees.
    pub(super) handlers: Vec<(String, f32)>,
    /// Where the query's terms are in it, once it has been reranked.
    pub(super) hits: Option<Arc<[Hit]>>,
    pub scan: ScanSignals,
    pub rerank: RerankSignals,
    pub score: f32,
    /// That this is the file sought. They sum to 1 over [`Ranking::best`](super::Ranking::best).
    pub probability: f32,
    /// The same before its units were weighed, which is what they are weighed by.
    pub(super) probability_by_text: f32,
    /// As in a [`Group`](super::Group).
    pub copies: Vec<FileId>,
    pub look_alikes: Vec<FileId>,
}

impl From<Scanned> for Candidate {
    fn from(file: Scanned) -> Self {
        Self {
            id: file.id,
            class: file.class,
            scan: file.scan,
            score: file.score,
            ..Self::default()
        }
    }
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
