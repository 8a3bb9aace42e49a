//! The *crew* is the worker threads of the three stages, joined to the coordinator by channels.
//!
//! Workers are never joined, so a request that hangs cannot hold up an interrupt.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::thread;

use crossbeam_channel::{Receiver, Sender, select_biased, unbounded};

use super::evidence::Subject;
use super::round::{Job, Source};
use crate::cancel::Cancel;
use crate::jev::{Failure, Fault, Judge, Outcome};
use crate::workspace::{Recheck, Workspace};

/// Workers do little but wait, and there may be hundreds.
const STACK_BYTES: usize = 512 << 10;

/// What became of one item.
pub(super) struct Done {
    pub subject: Subject,
    pub outcome: Outcome,
}

type Verdicts = (usize, thread::Result<Vec<Outcome>>);

/// One stage's queue. It gains a worker whenever all of its workers are busy.
struct Lane {
    jobs: Sender<(usize, Job)>,
    queue: Receiver<(usize, Job)>,
    workers: usize,
    busy: usize,
}

pub(super) struct Crew<'a> {
    workspace: &'a Arc<Workspace>,
    judge: &'a Arc<Judge>,
    cancel: &'a Cancel,
    concurrency: usize,
    lanes: [Lane; 3],
    verdicts: (Sender<Verdicts>, Receiver<Verdicts>),
}

impl<'a> Crew<'a> {
    pub fn new(
        workspace: &'a Arc<Workspace>,
        judge: &'a Arc<Judge>,
        concurrency: usize,
        cancel: &'a Cancel,
    ) -> Self {
        let lanes = [(); 3].map(|()| unbounded()).map(|(jobs, queue)| Lane {
            jobs,
            queue,
            workers: 0,
            busy: 0,
        });
        Self {
            workspace,
            judge,
            cancel,
            concurrency,
            lanes,
            verdicts: unbounded(),
        }
    }

    /// Runs a round, and returns its items in the order planned. It returns at once when the search is
    /// cancelled or the judge halts, with the answers that had arrived.
    pub fn run(&mut self, mut jobs: Vec<Job>) -> Vec<Done> {
        let planned: Vec<_> = jobs
            .iter_mut()
            .map(|job| (job.stage as usize, std::mem::take(&mut job.subjects)))
            .collect();
        let mut answered: Vec<Vec<Outcome>> = vec![Vec::new(); jobs.len()];
        let (mut waiting, mut in_flight) = (jobs.into_iter().enumerate(), 0);
        loop {
            for (number, job) in waiting.by_ref().take(self.concurrency - in_flight) {
                self.dispatch(number, job);
                in_flight += 1;
            }
            if in_flight == 0 {
                break;
            }
            let (number, outcomes) = select_biased! {
                recv(self.verdicts.1) -> verdicts => verdicts.expect("the crew holds a sender"),
                recv(self.cancel.raised()) -> _ => break,
                recv(self.judge.halt().raised()) -> _ => break,
            };
            answered[number] = outcomes.unwrap_or_else(|panic| panic::resume_unwind(panic));
            self.lanes[planned[number].0].busy -= 1;
            in_flight -= 1;
        }

        let unanswered = self
            .judge
            .halt()
            .reason()
            .cloned()
            .map_or(Outcome::Cancelled, Outcome::Failed);
        let items = planned
            .into_iter()
            .zip(answered)
            .flat_map(|((_, subjects), outcomes)| {
                subjects.into_iter().zip(
                    outcomes
                        .into_iter()
                        .chain(std::iter::repeat(unanswered.clone())),
                )
            });
        items
            .map(|(subject, outcome)| Done { subject, outcome })
            .collect()
    }

    fn dispatch(&mut self, number: usize, job: Job) {
        let (stage, lane) = (job.stage, &mut self.lanes[job.stage as usize]);
        lane.busy += 1;
        if lane.busy > lane.workers {
            let (workspace, judge) = (Arc::clone(self.workspace), Arc::clone(self.judge));
            let (queue, verdicts) = (lane.queue.clone(), self.verdicts.0.clone());
            let work = move || {
                for (number, job) in queue {
                    let outcomes = panic::catch_unwind(AssertUnwindSafe(|| {
                        carry_out(&job, &workspace, &judge)
                    }));
                    if verdicts.send((number, outcomes)).is_err() {
                        break;
                    }
                }
            };
            match thread::Builder::new()
                .name(format!("{stage:?}"))
                .stack_size(STACK_BYTES)
                .spawn(work)
            {
                Ok(_) => lane.workers += 1,
                Err(_) if lane.workers > 0 => {}
                Err(error) => {
                    let cause = format!("no thread could be started: {error}");
                    self.judge.halt().raise(Failure::new(
                        Fault::Unreachable,
                        &self.judge.endpoint,
                        &cause,
                    ));
                }
            }
        }
        lane.jobs
            .send((number, job))
            .expect("the lane holds a receiver");
    }
}

fn carry_out(job: &Job, workspace: &Workspace, judge: &Judge) -> Vec<Outcome> {
    judge.ask(&job.batch, &|items| {
        let mut recheck = Recheck::new(workspace);
        let mut hold = |sources: &[Source]| {
            sources
                .iter()
                .all(|source| recheck.holds(&source.path, source.hash))
        };
        let donors_hold = hold(&job.donors);
        items
            .iter()
            .map(|&item| donors_hold && hold(&job.sources[item]))
            .collect()
    })
}
