//! The *client* gets a batch answered, or says why not. All retrying, splitting and giving up is here.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_channel::select;
use serde_json::{Value, json};

use super::cache::{Cache, CacheTrouble, Remembered};
use super::capacity::{Capacity, MIN_CAPACITY};
use super::failure::{Failure, Fault};
use super::pace::Pace;
use super::pending::{Answered, Freshness, Outcome, Pending};
use super::provider::{Endpoint, Limits};
use super::trace::Trace;
use super::transport::Transport;
use super::version::Version;
use super::wire::{self, Batch, Probability};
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

#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// Attempts, whether or not they succeeded.
    pub requests: usize,
    pub cache_hits: usize,
    /// As the provider reports them, or as estimated where it does not.
    pub input_tokens: Tokens,
    pub cost_usd: f64,
    pub cache_troubles: BTreeMap<CacheTrouble, usize>,
    /// Billed for replies that were of no use, since [`Client::take_waste`].
    wasted_tokens: Tokens,
    successes: usize,
    losses_in_a_row: u32,
}

impl Usage {
    fn has_answers(&self) -> bool {
        self.successes + self.cache_hits > 0
    }
}

pub struct ClientSettings {
    pub endpoint: Endpoint,
    pub cache: Option<Cache>,
    pub trace: Option<Trace>,
    /// Retries count too.
    pub max_requests: usize,
    /// How many connections are kept open.
    pub connections: usize,
    /// When the search will be stopped.
    pub deadline: Option<Instant>,
}

/// Shared by the workers of one search.
pub struct Client {
    pub endpoint: Endpoint,
    pub trace: Option<Trace>,
    cache: Option<Cache>,
    max_requests: usize,
    transport: Transport,
    deadline: Option<Instant>,
    pace: Pace,
    capacity: Capacity,
    version: Version,
    usage: Mutex<Usage>,
    cancel: Cancel,
    /// Raised by a failure that every other request would meet too.
    halt: Cancel<Failure>,
    firewall_probe: OnceLock<()>,
}

impl Client {
    pub fn new(settings: ClientSettings, cancel: Cancel) -> Self {
        Self {
            transport: Transport::new(&settings.endpoint, settings.connections),
            capacity: Capacity::new(settings.endpoint.limits().bytes),
            version: Version::default(),
            deadline: settings.deadline,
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
        let mut pending = Pending::new(batch, is_fresh);
        self.resolve(
            &mut pending,
            Vec::from_iter(0..batch.items().len()),
            MAX_SPLITS,
        );
        pending.outcomes
    }

    /// Asks one harmless question, once, about an item that is padded by `padding` bytes.
    pub fn probe(&self, padding: usize) -> Result<Probability, Failure> {
        let batch = Batch::harmless(padding);
        let answered = self.attempt(
            &batch,
            &[0],
            &batch.request(self.endpoint.model_in_body(), &[0]),
        )?;
        Ok(answered.answers[0][0])
    }

    /// The provider's own, less what its refusals have shown.
    pub fn limits(&self) -> Limits {
        Limits {
            bytes: self.capacity.bytes(),
            ..self.endpoint.limits()
        }
    }

    /// True once after the model has changed under its name. All earlier answers are then void.
    pub fn take_change_of_model(&self) -> bool {
        self.version.take_move()
    }

    /// What was billed since the last call for replies that were of no use, and so had no plan.
    pub fn take_waste(&self) -> Tokens {
        std::mem::take(&mut self.usage().wasted_tokens)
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
            let request = pending.batch.request(self.endpoint.model_in_body(), &part);
            if let Some(answered) = self.recall(pending.batch, &part, &request) {
                return pending.answer(&part, answered);
            }
            if self.resolve_if_too_large(pending, &part, splits_left) {
                return self.remember(&request, pending.answered(&part));
            }
            // Waiting takes time, in which a source may change.
            if self.wait_for_turn() && pending.fresh(&part) != part {
                continue;
            }
            if self.is_over(pending, &part) {
                return;
            }
            match self.attempt(pending.batch, &part, &request) {
                Ok(answered) => pending.answer(&part, answered),
                Err(failure) if matches!(failure.fault, Fault::TooLarge | Fault::Firewall) => {
                    self.split(pending, &part, failure, splits_left);
                }
                Err(failure) if self.waits_to_retry(&failure, attempt, successes_before) => {
                    continue;
                }
                Err(failure) => pending.settle(&part, &Outcome::Failed(failure)),
            }
            return self.remember(&request, pending.answered(&part));
        }
    }

    /// Returns whether `part` is known not to fit. If so, it has been asked in pieces or given up.
    fn resolve_if_too_large(
        &self,
        pending: &mut Pending,
        part: &[usize],
        splits_left: u32,
    ) -> bool {
        let pieces = pending.batch.pieces(part, self.capacity.bytes());
        if pieces.len() > 1 {
            for piece in pieces {
                self.resolve(pending, piece.to_vec(), splits_left);
            }
            return true;
        }
        // One item that is known not to fit need not be sent to learn that.
        let learned = self.capacity.learned();
        let is_misfit = learned.is_some_and(|bytes| pending.batch.bytes_of(part) > bytes);
        if is_misfit {
            let failure = Failure::new(Fault::TooLarge, &self.endpoint, "it refused a smaller one");
            pending.settle(part, &Outcome::Failed(failure));
        }
        is_misfit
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
            self.firewall_probe.get_or_init(|| match self.probe(0) {
                Err(refusal) if refusal.fault == Fault::Firewall => self.halt.raise(refusal),
                _ => {}
            });
        }
        if part.len() == 1 || splits_left == 0 {
            // Where the size that fits is known, the item can be asked about again in that size.
            let has_a_size = self
                .capacity
                .learned()
                .is_some_and(|bytes| bytes > MIN_CAPACITY);
            let fits_nothing =
                failure.fault == Fault::TooLarge && !self.usage().has_answers() && !has_a_size;
            if fits_nothing {
                self.note_loss(&failure, MISFITS_TO_SURRENDER);
            }
            return pending.settle(part, &Outcome::Failed(failure));
        }
        for half in part.chunks(part.len().div_ceil(2)) {
            self.resolve(pending, half.to_vec(), splits_left - 1);
        }
        // No one item was at fault, so its size was.
        if failure.fault == Fault::TooLarge && pending.answered(part).is_some() {
            self.capacity
                .learn_at_most(pending.batch.bytes_of(part) - 1);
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
        let is_too_long = failure
            .retry_after
            .is_some_and(|wait| wait > self.patience());
        if attempt >= attempts || is_too_long {
            // One request may be failing on its content. A dead network or a long ban is everyone's.
            let is_general = is_too_long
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

    /// The longest wait that leaves the search time to use its answers.
    fn patience(&self) -> Duration {
        let left = self
            .deadline
            .map(|it| it.saturating_duration_since(Instant::now()));
        left.map_or(MAX_RETRY_AFTER, |left| (left / 2).min(MAX_RETRY_AFTER))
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

    fn attempt(&self, batch: &Batch, part: &[usize], request: &Value) -> Result<Answered, Failure> {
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
            Ok(reply) => self.accept(batch, part, &reply.body, body.len()),
        };
        if let Some(share) = outcome.as_ref().err().and_then(|it| it.share_that_fits) {
            self.capacity
                .learn_at_most((body.len() as f32 * share) as usize);
        }
        let ms = started.elapsed().as_millis();
        self.record(|| match &outcome {
            Ok(answered) => json!({"event": "answer", "id": number, "ms": ms, "answers": by_id(request, &answered.answers)}),
            Err(failure) => json!({"event": "failure", "id": number, "ms": ms, "kind": failure.fault.name(), "detail": failure.message}),
        });
        outcome
    }

    /// Bills a reply, whether or not it turns out to be of use, and reads its answers.
    fn accept(
        &self,
        batch: &Batch,
        part: &[usize],
        reply: &[u8],
        sent_bytes: usize,
    ) -> Result<Answered, Failure> {
        let reply = serde_json::from_slice(reply).unwrap_or_default();
        let reply = self.endpoint.provider.dialect.inner_reply(reply);
        let outcome = self.read_answers(batch, part, &reply);
        let (tokens, cost) = wire::bill(&reply);
        let tokens = tokens.unwrap_or(Tokens::estimate(sent_bytes));
        let mut usage = self.usage();
        usage.input_tokens += tokens;
        usage.cost_usd += cost.unwrap_or(self.endpoint.price_usd(tokens));
        if outcome.is_ok() {
            usage.successes += 1;
            usage.losses_in_a_row = 0;
            self.pace.speed_up();
        } else {
            usage.wasted_tokens += tokens;
        }
        outcome
    }

    fn read_answers(
        &self,
        batch: &Batch,
        part: &[usize],
        reply: &Value,
    ) -> Result<Answered, Failure> {
        let failure = |fault, cause| Err(Failure::new(fault, &self.endpoint, cause));
        if reply["usage"]["truncated"] == true {
            return failure(Fault::TooLarge, "it cut the input short");
        }
        let Some(answers) = batch.answers(reply, part) else {
            return failure(
                Fault::BadAnswer,
                "bad JSON, or an answer missing or outside 0..1",
            );
        };
        let version = reply["model"].as_str().unwrap_or_default().to_owned();
        if !self.version.takes_new(&version) {
            return failure(Fault::BadAnswer, "its model keeps changing");
        }
        Ok(Answered { answers, version })
    }

    fn recall(&self, batch: &Batch, part: &[usize], request: &Value) -> Option<Answered> {
        let cache = self.cache.as_ref()?;
        let shape = part.iter().map(|&at| batch.items()[at].criteria.len());
        let Remembered { answered, capacity } = self.tolerate(cache.get(
            &cache.locate(&self.endpoint.url(), &request.to_string()),
            shape,
        ))??;
        if !self.version.takes_cached(&answered.version) {
            return None;
        }
        if let Some(bytes) = capacity {
            self.capacity.learn_at_most(bytes);
        }
        self.usage().cache_hits += 1;
        self.record(
            || json!({"event": "cached", "body": request, "answers": by_id(request, &answered.answers)}),
        );
        Some(answered)
    }

    /// A request that was answered in halves is kept whole too, so that a repeat need not be refused again.
    fn remember(&self, request: &Value, answered: Option<Answered>) {
        if let Some((cache, answered)) = self.cache.as_ref().zip(answered) {
            self.tolerate(cache.put(
                &cache.locate(&self.endpoint.url(), &request.to_string()),
                Remembered {
                    answered,
                    capacity: self.capacity.learned(),
                },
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
