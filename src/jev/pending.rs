//! One batch on its way to being answered, perhaps in parts.

use serde::{Deserialize, Serialize};

use super::failure::Failure;
use super::wire::{Answers, Batch, Probability};

/// What became of one item.
#[derive(Clone, Debug)]
pub enum Outcome {
    Answered(Answers),
    Failed(Failure),
    /// Its source changed, so it was not sent.
    Stale,
    Cancelled,
}

/// The answers to one request, item by item, and the version of the model that gave them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answered {
    pub answers: Vec<Vec<Probability>>,
    pub version: String,
}

/// Tells which of a batch's items may still be sent.
pub(super) type Freshness<'a> = &'a dyn Fn(&[usize]) -> Vec<bool>;

/// A *part* is some of the batch's items, by their places.
pub(super) struct Pending<'a> {
    pub batch: &'a Batch,
    is_fresh: Freshness<'a>,
    pub outcomes: Vec<Outcome>,
    /// Of the model that answered each item.
    versions: Vec<String>,
}

impl<'a> Pending<'a> {
    pub fn new(batch: &'a Batch, is_fresh: Freshness<'a>) -> Self {
        let count = batch.items().len();
        Self {
            batch,
            is_fresh,
            outcomes: vec![Outcome::Cancelled; count],
            versions: vec![String::new(); count],
        }
    }

    pub fn settle(&mut self, part: &[usize], outcome: &Outcome) {
        for &at in part {
            self.outcomes[at] = outcome.clone();
        }
    }

    pub fn answer(&mut self, part: &[usize], answered: Answered) {
        for (&at, probabilities) in part.iter().zip(answered.answers) {
            let criteria = self.batch.items()[at].criteria;
            self.outcomes[at] = Outcome::Answered(Answers::new(criteria, probabilities));
            self.versions[at].clone_from(&answered.version);
        }
    }

    /// `None` unless all of `part` has been answered, and by one version.
    pub fn answered(&self, part: &[usize]) -> Option<Answered> {
        let version = &self.versions[*part.first()?];
        let answers = part.iter().map(|&at| match &self.outcomes[at] {
            Outcome::Answered(answers) if self.versions[at] == *version => {
                Some(answers.probabilities.clone())
            }
            _ => None,
        });
        Some(Answered {
            answers: answers.collect::<Option<_>>()?,
            version: version.clone(),
        })
    }

    /// Settles the stale items of `part`, and returns the others.
    pub fn fresh(&mut self, part: &[usize]) -> Vec<usize> {
        let mut fresh = Vec::new();
        for (&at, is_fresh) in part.iter().zip((self.is_fresh)(part)) {
            if is_fresh {
                fresh.push(at);
            } else {
                self.outcomes[at] = Outcome::Stale;
            }
        }
        fresh
    }
}
