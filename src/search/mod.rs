//! A *search*: rank locally, let the judge spend its budget best-first, and report.
//!
//! With no judge there are no rounds and the local ranking is the answer. It is the same path.

mod anchors;
mod assemble;
mod crew;
mod directories;
mod evidence;
mod excerpt;
mod files;
mod follow_up;
mod library;
mod listing;
mod local;
mod notices;
mod plan;
mod questions;
mod references;
mod report;
mod round;
mod selection;

use std::sync::Arc;
use std::time::Instant;

use crew::Crew;
use evidence::Evidence;
use library::Library;
pub use plan::{Budget, DEFAULT_BUDGET, DEFAULT_CONCURRENCY, Plan};
use plan::{Ledger, Shares};
pub use report::{
    Declaration, Finding, Forecast, Notice, Relation, Report, Role, Stats, Status, Strength,
};
use round::{Job, Round};

use crate::cancel::Cancel;
use crate::jev::Judge;
use crate::rank::{Question, Ranking};
use crate::workspace::Workspace;

/// Answers `question`. It always has a report: whatever fails or is cut short is an issue in it.
pub fn search(
    workspace: &Arc<Workspace>,
    question: &Question,
    judge: Option<(&Arc<Judge>, Plan)>,
    cancel: &Cancel,
) -> Report {
    let started = Instant::now();
    let ranking = Ranking::new(workspace, question, cancel);
    let mut state = State::new(&ranking);
    if let Some((judge, plan)) = judge {
        let mut crew = Crew::new(workspace, judge, plan.concurrency, cancel);
        run_rounds(&mut state, plan, &mut |jobs| crew.run(jobs), &|| {
            judge.halt().is_raised()
        });
    }
    assemble::report(state, judge.map(|(judge, _)| &**judge), started)
}

/// What a judged search would send first, and the most that it could spend. Sends nothing.
pub fn forecast(
    workspace: &Workspace,
    question: &Question,
    plan: Plan,
    cancel: &Cancel,
) -> Forecast {
    let ranking = Ranking::new(workspace, question, cancel);
    let mut state = State::new(&ranking);
    let mut ledger = Ledger::open(plan, &mut state);
    let shares = ledger.schedule()[0];
    let jobs = plan_round(&mut state, &mut ledger, shares);
    Forecast {
        requests: jobs.into_iter().map(|job| job.batch).collect(),
        most_tokens: plan.most_tokens(&ranking.inventory),
    }
}

/// What the coordinator knows. Each round is planned from this alone, so a repeat plans the same rounds.
struct State<'a> {
    ranking: &'a Ranking<'a>,
    library: Library<'a>,
    evidence: Evidence,
}

impl<'a> State<'a> {
    fn new(ranking: &'a Ranking<'a>) -> Self {
        Self {
            ranking,
            library: Library::new(ranking),
            evidence: Evidence::new(ranking),
        }
    }
}

/// Passes of three rounds, until one is confident or there is nothing left to ask. Then the follow-up.
fn run_rounds(
    state: &mut State,
    plan: Plan,
    ask: &mut dyn FnMut(Vec<Job>) -> Vec<crew::Done>,
    is_halted: &dyn Fn() -> bool,
) {
    let mut ledger = Ledger::open(plan, state);
    let mut run = |state: &mut State, ledger: &mut Ledger, shares: Shares| {
        if state.ranking.cancel.is_raised() || is_halted() {
            return false;
        }
        let jobs = plan_round(state, ledger, shares);
        let asked = !jobs.is_empty();
        ask(jobs)
            .into_iter()
            .for_each(|done| state.evidence.record(done));
        state
            .library
            .keep(|file| !state.evidence.is_done_with(file));
        asked
    };

    let mut anchored = false;
    loop {
        let rounds = ledger
            .schedule()
            .iter()
            .filter(|&&shares| run(state, &mut ledger, shares))
            .count();
        if plan.budget != Budget::Unlimited && state.evidence.is_confident() {
            break;
        }
        ledger.widen();
        if !anchored && (rounds == 0 || plan.budget != Budget::Unlimited) {
            anchored = true;
            run(state, &mut ledger, Shares::ANCHORS);
        } else if rounds == 0 {
            break;
        }
    }
    ledger.release_reserve();
    run(state, &mut ledger, Shares::CLOSING);
    state.evidence.shortfall = ledger.shortfall();
}

/// All three stages work in the same round, each within its share.
fn plan_round(state: &mut State, ledger: &mut Ledger, shares: Shares) -> Vec<Job> {
    let mut round = Round::new(state.ranking.question, ledger, shares);
    follow_up::plan(state, &mut round);
    files::plan(state, &mut round);
    selection::plan(state, &mut round);
    directories::plan(state, &mut round);
    anchors::plan(state, &mut round);
    round.jobs()
}
