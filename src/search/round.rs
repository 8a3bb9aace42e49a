//! A *round* is the requests that go out together. Stages offer items to it, best first, while they fit.

use std::path::PathBuf;

use serde_json::Value;

use super::evidence::Subject;
use super::plan::{Ledger, Shares};
use super::questions;
use crate::jev::{Batch, Item};
use crate::rank::{Document, Question};
use crate::tokens::Tokens;

/// The more unrelated source a request holds, the less well each body in it is judged.
const GROUP_BODIES: usize = 16;
const GROUP_BYTES: usize = 24_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    Directories,
    Files,
    Selection,
}

/// A path that an item draws on. It has no hash if only its name is sent.
#[derive(Clone, Debug)]
pub(super) struct Source {
    pub path: PathBuf,
    pub hash: Option<blake3::Hash>,
}

impl From<&Document> for Source {
    fn from(document: &Document) -> Self {
        Self {
            path: document.path.clone(),
            hash: Some(document.snapshot.hash),
        }
    }
}

/// One request, with what each of its items is about and draws on.
pub(super) struct Job {
    pub stage: Stage,
    pub batch: Batch,
    pub subjects: Vec<Subject>,
    pub sources: Vec<Vec<Source>>,
    /// What the shared evidence draws on.
    pub donors: Vec<Source>,
}

pub(super) struct Round<'a> {
    question: &'a Question,
    pub ledger: &'a mut Ledger,
    pub shares: Shares,
    jobs: Vec<Job>,
}

impl<'a> Round<'a> {
    pub fn new(question: &'a Question, ledger: &'a mut Ledger, shares: Shares) -> Self {
        Self {
            question,
            ledger,
            shares,
            jobs: Vec::new(),
        }
    }

    /// Starts packing a stage's items, within `share`. `None` if that is nothing.
    pub fn packer(&mut self, stage: Stage, share: u64) -> Option<Packer<'_, 'a>> {
        let (left, empty) = (
            self.ledger.allowance(share),
            Batch::new(questions::shared(self.question, None)),
        );
        (share > 0).then_some(Packer {
            round: self,
            stage,
            left,
            empty,
            donors: Vec::new(),
            is_first: true,
            may_overdraw: true,
        })
    }

    pub fn jobs(self) -> Vec<Job> {
        self.jobs
    }
}

pub(super) struct Packer<'r, 'a> {
    round: &'r mut Round<'a>,
    stage: Stage,
    left: Tokens,
    /// What each of its requests starts as.
    empty: Batch,
    donors: Vec<Source>,
    is_first: bool,
    /// However small its share, a stage may ask about one subject.
    may_overdraw: bool,
}

impl Packer<'_, '_> {
    /// Puts `evidence` beside the items of every request, under `name`.
    pub fn sharing(self, name: &str, evidence: Value, donors: Vec<Source>) -> Self {
        Self {
            empty: Batch::new(questions::shared(
                self.round.question,
                Some((name, evidence)),
            )),
            donors,
            ..self
        }
    }

    /// Offers the items that together stand for one subject. Once one is in, the share does not stop the rest.
    pub fn offer_all(
        &mut self,
        subject: Subject,
        items: impl Iterator<Item = Item>,
        source: Source,
    ) -> bool {
        items.enumerate().all(|(place, item)| {
            self.may_overdraw |= place > 0;
            self.offer(subject, item, vec![source.clone()])
        })
    }

    /// Adds an item to the latest request or to a new one. False if the share or the ledger cannot pay.
    pub fn offer(&mut self, subject: Subject, item: Item, sources: Vec<Source>) -> bool {
        let Round { ledger, jobs, .. } = &mut *self.round;
        let has_room = |job: &Job| {
            let bodies = job
                .subjects
                .iter()
                .filter(|subject| subject.is_body())
                .count();
            let is_group_full = bodies >= GROUP_BODIES
                || job
                    .batch
                    .items()
                    .iter()
                    .map(|item| item.bytes)
                    .sum::<usize>()
                    + item.bytes
                    > GROUP_BYTES;
            let is_same_kind = job.stage == self.stage
                && (!self.is_first || job.donors.is_empty() && self.donors.is_empty());
            is_same_kind
                && job.batch.has_room_for(&item, ledger.limits)
                && !(subject.is_body() && is_group_full)
        };
        // Previews are cut to fit, so only an absurd path could get here. It must not block those after it.
        if !self.empty.has_room_for(&item, ledger.limits) {
            return true;
        }
        let opens_request = !jobs.last().is_some_and(has_room);
        let cost = item.tokens
            + if opens_request {
                self.empty.tokens()
            } else {
                Tokens(0)
            };
        let is_affordable = cost <= self.left || self.may_overdraw;
        if !is_affordable || !ledger.charge(cost, opens_request) {
            return false;
        }
        if opens_request {
            let (batch, donors) = (self.empty.clone(), self.donors.clone());
            jobs.push(Job {
                stage: self.stage,
                batch,
                donors,
                subjects: Vec::new(),
                sources: Vec::new(),
            });
        }
        if let Some(job) = jobs.last_mut() {
            job.batch.push(item);
            job.subjects.push(subject);
            job.sources.push(sources);
        }
        (self.left, self.is_first, self.may_overdraw) =
            (self.left.saturating_sub(cost), false, false);
        true
    }
}
