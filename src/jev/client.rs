//! The *client* gets a batch answered, or says why not. All retrying, splitting and giving up is here.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_channel::select;
use serde_json::{Value, json};

use super::cache::{Cache, CacheTrouble};
use super::failure::{Failure, Fault};
use super::pace::Pace;
use super::provider::Endpoint;
use super::trace::Trace;
use super::transport::Transport;
use super::wire::{self, Answers, Batch, Criterion, Item, Probability};
use crate::cancel::Cancel;
use crate::tokens::Tokens;

const FIRST_BACKOFF: Duration = Duration::from_millis(200);
/// The pause after a rate limit that names none.
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const MAX_BACKOFF: Duration = Duration::from_secs(5);
/// A provider that asks for a longer wait is as good as down.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(60);
/// Enough halvings to single out one item of the largest batch.
const MAX_SPLITS: u32 = 7;
/// When this many requests in a row use up their attempts, the provider is down.
const LOSSES_TO_SURRENDER: u32 = 2;

/// When this many single items are too large and nothing has fitted, the model is too small.
const MISFITS_TO_SURRENDER: u32 = 8;

/// What became of one item.
#[derive(Clone, Debug)]
pub enum Outcome {
    Answered(Answers),
    Failed(Failure),
    /// Its source changed, so it was not sent.
    Stale,
    Cancelled,
}

#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// Attempts, whether or not they succeeded.
    pub requests: usize,
    pub cache_hits: usize,
    /// As the provider reports them, or as estimated where it does not.
    pub input_tokens: Tokens,
    pub cost_usd: f64,
    pub cache_troubles: BTreeMap<CacheTrouble, usize>,
    successes: usize,
    losses_in_a_row: u32,
}

pub struct ClientSettings {
    pub endpoint: Endpoint,
    pub cache: Option<Cache>,
    pub trace: Option<Trace>,
    /// Retries count too.
    pub max_requests: usize,
    /// How many connections are kept open.
    pub connections: usize,
}

/// Shared by the workers of one search.
pub struct Client {
    pub endpoint: Endpoint,
    pub trace: Option<Trace>,
    cache: Option<Cache>,
    max_requests: usize,
    transport: Transport,
    pace: Pace,
    usage: Mutex<Usage>,
    cancel: Cancel,
    /// Raised by a failure that every other request would meet too.
    halt: Cancel<Failure>,
    firewall_probe: OnceLock<()>,
}

/// Tells which of a batch's items may still be sent.
type Freshness<'a> = &'a dyn Fn(&[usize]) -> Vec<bool>;

/// One batch on its way to being answered.
struct Pending<'a> {
    batch: &'a Batch,
    is_fresh: Freshness<'a>,
    outcomes: Vec<Outcome>,
}

impl Pending<'_> {
    fn settle(&mut self, part: &[usize], outcome: &Outcome) {
        for &at in part {
            self.outcomes[at] = outcome.clone();
        }
    }

    fn answer(&mut self, part: &[usize], answers: Vec<Vec<Probability>>) {
        for (&at, probabilities) in part.iter().zip(answers) {
            let criteria = self.batch.items()[at].criteria;
            self.outcomes[at] = Outcome::Answered(Answers::new(criteria, probabilities));
        }
    }

    /// `None` unless all of `part` has been answered.
    fn answers(&self, part: &[usize]) -> Option<Vec<Vec<Probability>>> {
        part.iter()
            .map(|&at| match &self.outcomes[at] {
                Outcome::Answered(answers) => Some(answers.probabilities.clone()),
                _ => None,
            })
            .collect()
    }

    /// Settles the stale items of `part`, and returns the others.
    fn fresh(&mut self, part: &[usize]) -> Vec<usize> {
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

impl Client {
    pub fn new(settings: ClientSettings, cancel: Cancel) -> Self {
        Self {
            transport: Transport::new(&settings.endpoint, settings.connections),
            endpoint: settings.endpoint,
            trace: settings.trace,
            cache: settings.cache,
            max_requests: settings.max_requests,
            pace: Pace::new(),
            usage: Mutex::default(),
            halt: Cancel::default(),
            firewall_probe: OnceLock::new(),
            cancel,
        }
    }

    /// One outcome for each item. `is_fresh` is asked before every attempt and every use of the cache.
    pub fn ask(&self, batch: &Batch, is_fresh: Freshness) -> Vec<Outcome> {
        let all: Vec<_> = (0..batch.items().len()).collect();
        let mut pending = Pending {
            batch,
            is_fresh,
            outcomes: vec![Outcome::Cancelled; all.len()],
        };
        self.resolve(&mut pending, all, MAX_SPLITS);
        pending.outcomes
    }

    /// Asks one harmless question, once.
    pub fn probe(&self) -> Result<Probability, Failure> {
        static CRITERIA: [Criterion; 1] = [Criterion {
            name: "relevant",
            wording: "Does {item} do what `query` asks?",
        }];
        let mut batch = Batch::new(
            [("query".into(), "add two numbers".into())]
                .into_iter()
                .collect(),
        );
        let evidence = json!({"kind": "declaration", "path": "sum.py", "name": "add", "source": "def add(a, b): return a + b"});
        batch.push(Item::new(evidence, &CRITERIA));
        self.attempt(&batch, &[0], &batch.request(&self.endpoint.model, &[0]))
            .map(|answers| answers[0][0])
    }

    /// Raised, with the failure, once nothing more will be asked.
    pub fn halt(&self) -> &Cancel<Failure> {
        &self.halt
    }

    pub fn usage(&self) -> MutexGuard<'_, Usage> {
        self.usage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn resolve(&self, pending: &mut Pending, mut part: Vec<usize>, splits_left: u32) {
        let successes_before = self.usage().successes;
        for attempt in 1.. {
            part = pending.fresh(&part);
            if part.is_empty() || self.is_over(pending, &part) {
                return;
            }
            let request = pending.batch.request(&self.endpoint.model, &part);
            if let Some(answers) = self.recall(pending.batch, &part, &request) {
                return pending.answer(&part, answers);
            }
            // Waiting takes time, in which a source may change.
            if self.wait_for_turn() && pending.fresh(&part) != part {
                continue;
            }
            if self.is_over(pending, &part) {
                return;
            }
            match self.attempt(pending.batch, &part, &request) {
                Ok(answers) => pending.answer(&part, answers),
                Err(failure) if matches!(failure.fault, Fault::TooLarge | Fault::Firewall) => {
                    self.split(pending, &part, failure, splits_left);
                }
                Err(failure) if self.waits_to_retry(&failure, attempt, successes_before) => {
                    continue;
                }
                Err(failure) => pending.settle(&part, &Outcome::Failed(failure)),
            }
            return self.remember(&request, pending.answers(&part));
        }
    }

    /// Settles `part` if nothing more may be sent.
    fn is_over(&self, pending: &mut Pending, part: &[usize]) -> bool {
        if let Some(failure) = self.halt.reason() {
            pending.settle(part, &Outcome::Failed(failure.clone()));
        }
        self.halt.is_raised() || self.cancel.is_raised()
    }

    fn split(&self, pending: &mut Pending, part: &[usize], failure: Failure, splits_left: u32) {
        if failure.fault == Fault::Firewall {
            // A firewall that refuses even this refuses everything, and halving would only multiply requests.
            self.firewall_probe.get_or_init(|| match self.probe() {
                Err(refusal) if refusal.fault == Fault::Firewall => self.halt.raise(refusal),
                _ => {}
            });
        }
        if part.len() == 1 || splits_left == 0 {
            let fits_nothing = failure.fault == Fault::TooLarge && self.usage().successes == 0;
            if fits_nothing {
                self.note_loss(&failure, MISFITS_TO_SURRENDER);
            }
            return pending.settle(part, &Outcome::Failed(failure));
        }
        for half in part.chunks(part.len().div_ceil(2)) {
            self.resolve(pending, half.to_vec(), splits_left - 1);
        }
    }

    /// Whether `failure` is worth another attempt. If so, this has waited, or made everyone wait.
    fn waits_to_retry(&self, failure: &Failure, attempt: u32, successes_before: usize) -> bool {
        let is_silent = self.usage().successes == successes_before;
        let (attempts, first_wait) = match failure.fault {
            Fault::RateLimited => (if is_silent { 5 } else { 12 }, FIRST_PAUSE),
            Fault::Unavailable | Fault::BadAnswer => (4, FIRST_BACKOFF),
            Fault::Unreachable => (2, FIRST_BACKOFF),
            Fault::Stalled => (if is_silent { 1 } else { 2 }, FIRST_BACKOFF),
            // This does not halt the client, since the answers to requests in flight are paid for.
            Fault::RequestLimit => return false,
            _ => {
                self.halt.raise(failure.clone());
                return false;
            }
        };
        let backoff = (first_wait * 2u32.pow(attempt.min(8) - 1))
            .min(MAX_BACKOFF)
            .mul_f32(1.0 - fastrand::f32() / 4.0);
        let wait = failure.retry_after.unwrap_or(backoff);
        if attempt >= attempts || wait > MAX_RETRY_AFTER {
            // One request may be failing on its content. A dead network or a long ban is everyone's.
            let is_general = wait > MAX_RETRY_AFTER
                || is_silent && !matches!(failure.fault, Fault::Unavailable | Fault::BadAnswer);
            self.note_loss(failure, if is_general { 1 } else { LOSSES_TO_SURRENDER });
            return false;
        }
        if failure.fault == Fault::RateLimited {
            self.pace.slow_down(Instant::now(), wait);
        } else {
            self.sleep(wait);
        }
        true
    }

    fn note_loss(&self, failure: &Failure, limit: u32) {
        let mut usage = self.usage();
        usage.losses_in_a_row += 1;
        if usage.losses_in_a_row >= limit {
            self.halt.raise(failure.clone());
        }
    }

    /// Returns whether it had to wait.
    fn wait_for_turn(&self) -> bool {
        let mut waited = false;
        while let Err(wait) = self.pace.take_turn(Instant::now()) {
            waited = true;
            if !self.sleep(wait) {
                break;
            }
        }
        waited
    }

    /// Returns false if it was woken because the asking is over.
    fn sleep(&self, time: Duration) -> bool {
        select! {
            recv(self.cancel.raised()) -> _ => false,
            recv(self.halt.raised()) -> _ => false,
            default(time) => true,
        }
    }

    fn attempt(
        &self,
        batch: &Batch,
        part: &[usize],
        request: &Value,
    ) -> Result<Vec<Vec<Probability>>, Failure> {
        let number = {
            let mut usage = self.usage();
            if usage.requests >= self.max_requests {
                return Err(Failure::new(
                    Fault::RequestLimit,
                    &self.endpoint,
                    &self.max_requests.to_string(),
                ));
            }
            usage.requests += 1;
            usage.requests
        };
        self.record(
            || json!({"event": "request", "id": number, "url": self.endpoint.url(), "body": request}),
        );
        let body = request.to_string();
        let started = Instant::now();
        let outcome = match self.transport.post(&self.endpoint, &body) {
            Err(error) => Err(Failure::of_transport(&error, &self.endpoint)),
            Ok(reply) if reply.status != 200 => {
                Err(Failure::of_reply(&reply, &self.endpoint, &request["state"]))
            }
            Ok(reply) => self.accept(
                batch,
                part,
                &serde_json::from_slice(&reply.body).unwrap_or_default(),
                body.len(),
            ),
        };
        let ms = started.elapsed().as_millis();
        self.record(|| match &outcome {
            Ok(answers) => json!({"event": "answer", "id": number, "ms": ms, "answers": by_id(request, answers)}),
            Err(failure) => json!({"event": "failure", "id": number, "ms": ms, "kind": failure.fault.name(), "detail": failure.message}),
        });
        outcome
    }

    fn accept(
        &self,
        batch: &Batch,
        part: &[usize],
        reply: &Value,
        sent: usize,
    ) -> Result<Vec<Vec<Probability>>, Failure> {
        let (tokens, cost) = wire::bill(reply);
        let tokens = tokens.unwrap_or(Tokens::estimate(sent));
        let mut usage = self.usage();
        usage.input_tokens += tokens;
        usage.cost_usd += cost.unwrap_or(tokens.list_price_usd());
        if reply["usage"]["truncated"] == true {
            return Err(Failure::new(
                Fault::TooLarge,
                &self.endpoint,
                "it cut the input short",
            ));
        }
        let unusable = || {
            Failure::new(
                Fault::BadAnswer,
                &self.endpoint,
                "bad JSON, or an answer missing or outside 0..1",
            )
        };
        let answers = batch.answers(reply, part).ok_or_else(unusable)?;
        usage.successes += 1;
        usage.losses_in_a_row = 0;
        self.pace.speed_up();
        Ok(answers)
    }

    fn recall(
        &self,
        batch: &Batch,
        part: &[usize],
        request: &Value,
    ) -> Option<Vec<Vec<Probability>>> {
        let cache = self.cache.as_ref()?;
        let shape = part.iter().map(|&at| batch.items()[at].criteria.len());
        let answers = self.tolerate(cache.get(
            &cache.locate(&self.endpoint.url(), &request.to_string()),
            shape,
        ))??;
        self.usage().cache_hits += 1;
        self.record(
            || json!({"event": "cached", "body": request, "answers": by_id(request, &answers)}),
        );
        Some(answers)
    }

    /// A request that was answered in halves is kept whole too, so that a repeat need not be refused again.
    fn remember(&self, request: &Value, answers: Option<Vec<Vec<Probability>>>) {
        if let Some((cache, answers)) = self.cache.as_ref().zip(answers) {
            self.tolerate(cache.put(
                &cache.locate(&self.endpoint.url(), &request.to_string()),
                answers,
            ));
        }
    }

    fn tolerate<T>(&self, result: Result<T, CacheTrouble>) -> Option<T> {
        result
            .map_err(|trouble| *self.usage().cache_troubles.entry(trouble).or_default() += 1)
            .ok()
    }

    fn record(&self, event: impl FnOnce() -> Value) {
        if let Some(trace) = &self.trace {
            trace.record(&event());
        }
    }
}

fn by_id(request: &Value, answers: &[Vec<Probability>]) -> Value {
    let ids = request["questions"]
        .as_object()
        .into_iter()
        .flat_map(|questions| questions.keys().cloned());
    ids.zip(
        answers
            .iter()
            .flatten()
            .map(|answer| (f64::from(answer.get()) * 1e4).round() / 1e4),
    )
    .collect()
}
