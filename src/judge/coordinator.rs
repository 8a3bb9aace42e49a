//! The *coordinator* runs a judged search: it plans a round, waits for its answers, and plans again.
//!
//! A round depends only on earlier answers, never on their timing. So a repeat sends the same
//! requests byte for byte, which is what lets the cache answer them.

use std::sync::Arc;

use super::files::Breadth;
use super::plan::Plan;
use super::planner::{Planner, RoundKind};
use super::strategy::Strategy;
use super::verdicts::Verdicts;
use super::workers::WorkerPool;
use crate::cancel::Cancel;
use crate::code::Corpus;
use crate::jev::Client;
use crate::rank::Ranking;

/// A provider's client, and what one search may spend on it.
pub struct Judge {
    pub client: Arc<Client>,
    pub plan: Plan,
}

impl Judge {
    /// Asks about a ranked corpus until the answer is found, or it has nothing left to ask or to spend.
    pub fn review(&self, corpus: &Corpus, ranking: &Ranking, cancel: &Cancel) -> Verdicts {
        let mut coordinator = Coordinator {
            planner: Planner::new(corpus, ranking, self.plan, cancel),
            workers: WorkerPool::new(
                Arc::clone(&corpus.workspace),
                Arc::clone(&self.client),
                self.plan.concurrency,
                cancel.clone(),
            ),
            client: &self.client,
            is_void: false,
        };
        coordinator.search();
        if coordinator.is_void {
            coordinator.start_again(Planner::new(corpus, ranking, self.plan, cancel));
            coordinator.search();
        }
        coordinator.planner.into_verdicts()
    }
}

struct Coordinator<'a> {
    planner: Planner<'a>,
    workers: WorkerPool,
    client: &'a Client,
    /// The model has changed under its name, so the search must start again. That happens once at most.
    is_void: bool,
}

impl<'a> Coordinator<'a> {
    /// What was answered is forgotten. What was spent is not, nor a failure that stops all requests.
    fn start_again(&mut self, planner: Planner<'a>) {
        let void = std::mem::replace(&mut self.planner, planner);
        self.is_void = false;
        self.planner.ledger.deduct(self.client.usage().input_tokens);
        if self.client.halt().is_raised() {
            self.planner.verdicts.failures = void.verdicts.failures;
        }
    }

    fn search(&mut self) {
        self.run_passes();
        self.planner.ledger.release_reserve();
        self.run_round(RoundKind::FollowUp);
    }

    /// Until it is settled or a pass asks nothing, as one does once the budget is spent.
    fn run_passes(&mut self) {
        let Strategy {
            opening,
            has_budget,
            ..
        } = *self.planner.context.strategy;
        if let Some(shares) = opening {
            self.run_round(RoundKind::Opening(shares));
        }
        let mut is_second_hearing_due = true;
        loop {
            let mut asked = self.run_pass();
            if self.planner.may_stop() {
                return;
            }
            // With a budget, pruned directories are heard again at the first doubt. With none,
            // they wait until all else has been asked.
            let is_time = has_budget || !asked;
            if is_second_hearing_due && is_time && self.run_round(RoundKind::SecondHearing) {
                is_second_hearing_due = false;
                asked = true;
            }
            if !asked && self.planner.breadth == Breadth::Wide {
                return;
            }
            self.planner.breadth = Breadth::Wide;
        }
    }

    /// Returns whether anything was asked.
    fn run_pass(&mut self) -> bool {
        let mut asked = false;
        for shares in self.planner.context.strategy.rounds {
            if self.planner.may_stop() {
                break;
            }
            asked |= self.run_round(RoundKind::Stages(shares));
        }
        asked
    }

    /// Returns whether anything was asked.
    fn run_round(&mut self, kind: RoundKind) -> bool {
        if self.workers.has_stopped() || self.is_void {
            return false;
        }
        let requests = self.planner.plan(kind);
        let asked = !requests.is_empty();
        let outcomes = self.workers.send(requests);
        self.planner.ledger.deduct(self.client.take_waste());
        self.is_void = self.client.take_change_of_model();
        let misfits = self.planner.shrink_to(self.client.limits(), &outcomes);
        for (subject, outcome) in outcomes {
            if !misfits.contains(&subject) {
                self.planner.verdicts.record(subject, outcome);
            }
        }
        // The stages' rounds come again by themselves, and these do not.
        if !misfits.is_empty() && matches!(kind, RoundKind::SecondHearing | RoundKind::FollowUp) {
            self.run_round(kind);
        }
        asked
    }
}
