//! The worker threads of the three stages, joined to the coordinator by channels.
//!
//! Workers are never joined, so a request that hangs cannot hold up an interrupt.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::{io, iter, thread};

use crossbeam_channel::{Receiver, Sender, select_biased, unbounded};

use super::round::{Dependency, Request, Stage};
use super::verdicts::Subject;
use crate::cancel::Cancel;
use crate::jev::{Client, Failure, Fault, Outcome};
use crate::workspace::{Recheck, Workspace};

/// Workers do little but wait, and there may be hundreds.
const STACK_BYTES: usize = 512 << 10;

/// A request on its way to a worker.
struct Job {
    /// Its place in the round.
    number: usize,
    request: Request,
}

/// A worker's reply.
struct Finished {
    number: usize,
    stage: Stage,
    /// One for each item, or the worker's panic.
    outcomes: thread::Result<Vec<Outcome>>,
}

/// One stage's queue. It gains a worker whenever all of its workers are busy.
struct Queue {
    sender: Sender<Job>,
    receiver: Receiver<Job>,
    workers: usize,
    busy: usize,
}

impl Queue {
    fn new() -> Self {
        let (sender, receiver) = unbounded();
        Self {
            sender,
            receiver,
            workers: 0,
            busy: 0,
        }
    }
}

pub(super) struct WorkerPool {
    worker: Worker,
    replies: Receiver<Finished>,
    /// By stage.
    queues: [Queue; 3],
    concurrency: usize,
    cancel: Cancel,
}

impl WorkerPool {
    pub fn new(
        workspace: Arc<Workspace>,
        client: Arc<Client>,
        concurrency: usize,
        cancel: Cancel,
    ) -> Self {
        let (finished, replies) = unbounded();
        Self {
            worker: Worker {
                workspace,
                client,
                finished,
            },
            replies,
            queues: [Queue::new(), Queue::new(), Queue::new()],
            concurrency,
            cancel,
        }
    }

    /// Whether nothing more will be sent, because the search is cancelled or the provider has failed.
    pub fn has_stopped(&self) -> bool {
        self.cancel.is_raised() || self.worker.client.halt().is_raised()
    }

    /// Sends a round, and returns what became of each item, in the order planned. If the pool
    /// stops, it returns at once with the answers that had arrived.
    pub fn send(&mut self, requests: Vec<Request>) -> Vec<(Subject, Outcome)> {
        let subjects: Vec<Vec<Subject>> = requests.iter().map(|it| it.subjects.clone()).collect();
        let outcomes = self.run(requests);
        let unanswered = match self.worker.client.halt().reason() {
            Some(failure) => Outcome::Failed(failure.clone()),
            None => Outcome::Cancelled,
        };
        let mut items = Vec::new();
        for (subjects, outcomes) in subjects.into_iter().zip(outcomes) {
            let outcomes = outcomes.into_iter().chain(iter::repeat(unanswered.clone()));
            items.extend(subjects.into_iter().zip(outcomes));
        }
        items
    }

    /// The outcomes of each request, which are none if it did not finish.
    fn run(&mut self, requests: Vec<Request>) -> Vec<Vec<Outcome>> {
        let mut outcomes = vec![Vec::new(); requests.len()];
        let mut waiting = requests.into_iter().enumerate();
        let mut in_flight = 0;
        loop {
            for (number, request) in waiting.by_ref().take(self.concurrency - in_flight) {
                self.dispatch(Job { number, request });
                in_flight += 1;
            }
            if in_flight == 0 {
                return outcomes;
            }
            let finished = select_biased! {
                recv(self.replies) -> finished => finished.expect("the pool holds a sender"),
                recv(self.cancel.raised()) -> _ => return outcomes,
                recv(self.worker.client.halt().raised()) -> _ => return outcomes,
            };
            outcomes[finished.number] = finished
                .outcomes
                .unwrap_or_else(|it| panic::resume_unwind(it));
            self.queues[finished.stage as usize].busy -= 1;
            in_flight -= 1;
        }
    }

    fn dispatch(&mut self, job: Job) {
        let stage = job.request.stage;
        let queue = &mut self.queues[stage as usize];
        queue.busy += 1;
        if queue.busy > queue.workers {
            match self.worker.spawn(stage, queue.receiver.clone()) {
                Ok(()) => queue.workers += 1,
                // The job can wait for a worker that the stage has.
                Err(_) if queue.workers > 0 => {}
                Err(error) => {
                    let client = &self.worker.client;
                    let cause = format!("no thread could be started: {error}");
                    client
                        .halt()
                        .raise(Failure::new(Fault::Unreachable, &client.endpoint, &cause));
                }
            }
        }
        queue.sender.send(job).expect("the queue holds a receiver");
    }
}

/// What each worker thread has a copy of.
#[derive(Clone)]
struct Worker {
    workspace: Arc<Workspace>,
    client: Arc<Client>,
    finished: Sender<Finished>,
}

impl Worker {
    fn spawn(&self, stage: Stage, jobs: Receiver<Job>) -> io::Result<()> {
        let worker = self.clone();
        thread::Builder::new()
            .name(format!("{stage:?}"))
            .stack_size(STACK_BYTES)
            .spawn(move || worker.work(&jobs))?;
        Ok(())
    }

    fn work(&self, jobs: &Receiver<Job>) {
        for Job { number, request } in jobs {
            let finished = Finished {
                number,
                stage: request.stage,
                outcomes: panic::catch_unwind(AssertUnwindSafe(|| self.ask(&request))),
            };
            if self.finished.send(finished).is_err() {
                return;
            }
        }
    }

    fn ask(&self, request: &Request) -> Vec<Outcome> {
        self.client.ask(&request.batch, &|items| {
            self.which_are_fresh(request, items)
        })
    }

    /// For each of a request's `items`, whether all that it draws on is still as it was read.
    fn which_are_fresh(&self, request: &Request, items: &[usize]) -> Vec<bool> {
        let mut recheck = Recheck::new(&self.workspace);
        let shared_is_fresh = all_hold(&request.shared_dependencies, &mut recheck);
        let dependencies = items.iter().map(|&item| &request.dependencies[item]);
        dependencies
            .map(|own| shared_is_fresh && all_hold(own, &mut recheck))
            .collect()
    }
}

fn all_hold(dependencies: &[Dependency], recheck: &mut Recheck) -> bool {
    dependencies
        .iter()
        .all(|it| recheck.holds(&it.path, it.hash))
}
