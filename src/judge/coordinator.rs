//! The *coordinator* runs a judged search: it plans a round, waits for its answers, and plans again.
//!
//! A round depends only on earlier answers, never on their timing. So a repeat sends the same
//! requests byte for byte, which is what lets the cache answer them.

use std::sync::Arc;

use rayon::prelude::*;

use super::context::Context;
use super::declarations::UnitPriors;
use super::files::{Breadth, WALKED_PREVIEW_BYTES};
use super::ledger::Ledger;
use super::plan::{Budget, Plan};
use super::round::{Request, Round};
use super::strategy::{self, Shares, Strategy};
use super::verdicts::Verdicts;
use super::workers::WorkerPool;
use super::{declarations, directories, files, follow_up, prompts, second_hearing};
use crate::cancel::Cancel;
use crate::code::{Audience, Corpus, mask_prose};
use crate::jev::{Batch, Client, Endpoint, Outcome};
use crate::rank::Ranking;
use crate::report::{Destination, Forecast, ForecastItem, ForecastRequest, JudgeName, Schema};
use crate::tokens::Tokens;

/// About what an item costs beyond its source: its path, name and questions.
const ITEM_TOKENS: Tokens = Tokens(130);
/// A tree is judged whole if that takes no more than this many percent of a pass.
const WHOLE_TREE_PERCENT: u64 = 75;

/// A provider's client, and what one search may spend on it.
pub struct Judge {
    pub client: Arc<Client>,
    pub plan: Plan,
}

impl Judge {
    /// Asks about a ranked corpus until it is confident, or has nothing left to ask or to spend.
    pub fn review(&self, corpus: &Corpus, ranking: &Ranking, cancel: &Cancel) -> Verdicts {
        let mut coordinator = Coordinator {
            planner: Planner::new(corpus, ranking, self.plan, cancel),
            workers: WorkerPool::new(
                Arc::clone(&corpus.workspace),
                Arc::clone(&self.client),
                self.plan.concurrency,
                cancel.clone(),
            ),
        };
        coordinator.search();
        coordinator.follow_up();
        coordinator.planner.into_verdicts()
    }
}

/// What a judged search would send first, and the most that it could spend. It sends nothing.
pub fn forecast(
    corpus: &Corpus,
    ranking: &Ranking,
    plan: Plan,
    endpoint: Option<&Endpoint>,
) -> Forecast {
    let cancel = Cancel::default();
    let mut planner = Planner::new(corpus, ranking, plan, &cancel);
    let first_round = planner.plan(RoundKind::Stages(planner.context.strategy.rounds[0]));
    let model = endpoint.map_or("", |endpoint| &endpoint.model);
    let requests: Vec<_> = first_round
        .iter()
        .map(|it| describe(&it.batch, model))
        .collect();
    let max_tokens = plan.most_tokens(&corpus.inventory);
    Forecast {
        schema: Schema,
        dry_run: true,
        judge: endpoint.map_or(JudgeName::Local, |it| JudgeName::Provider(it.provider.name)),
        destination: endpoint.map(|endpoint| Destination {
            model: endpoint.model.clone(),
            base_url: endpoint.base_url.clone(),
        }),
        first_round_tokens: requests.iter().map(|request| request.tokens).sum(),
        max_cost_usd: max_tokens.list_price_usd(),
        max_tokens,
        requests,
    }
}

fn describe(batch: &Batch, model: &str) -> ForecastRequest {
    let items = batch.items().iter().map(|item| {
        let fields = ["kind", "path", "name"].map(|field| item.evidence[field].as_str());
        ForecastItem {
            description: Vec::from_iter(fields.into_iter().flatten()).join(" "),
            bytes: item.bytes,
        }
    });
    ForecastRequest {
        body: batch.request(model, &Vec::from_iter(0..batch.items().len())),
        tokens: batch.tokens(),
        items: items.collect(),
    }
}

#[derive(Clone, Copy)]
enum RoundKind {
    /// All three stages at once, each within its share.
    Stages(Shares),
    SecondHearing,
    FollowUp,
}

struct Coordinator<'a> {
    planner: Planner<'a>,
    workers: WorkerPool,
}

impl Coordinator<'_> {
    /// Runs passes until one is confident or asks nothing, as one does once the budget is spent.
    fn search(&mut self) {
        let has_budget = self.planner.context.strategy.has_budget;
        let mut is_second_hearing_due = true;
        loop {
            let mut asked = self.run_pass();
            if has_budget && self.planner.verdicts.is_confident() {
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

    fn follow_up(&mut self) {
        self.planner.ledger.release_reserve();
        self.run_round(RoundKind::FollowUp);
    }

    /// Returns whether anything was asked.
    fn run_pass(&mut self) -> bool {
        let mut asked = false;
        for shares in self.planner.context.strategy.rounds {
            asked |= self.run_round(RoundKind::Stages(shares));
        }
        asked
    }

    /// Returns whether anything was asked.
    fn run_round(&mut self, kind: RoundKind) -> bool {
        if self.workers.has_stopped() {
            return false;
        }
        let requests = self.planner.plan(kind);
        let asked = !requests.is_empty();
        for (subject, outcome) in self.workers.send(requests) {
            self.planner.verdicts.record(subject, outcome);
        }
        asked
    }
}

/// All that the next round is planned from.
struct Planner<'a> {
    context: Context<'a>,
    /// As the judge may see it.
    query: String,
    verdicts: Verdicts,
    ledger: Ledger,
    unit_priors: UnitPriors,
    breadth: Breadth,
}

impl<'a> Planner<'a> {
    fn new(corpus: &'a Corpus, ranking: &'a Ranking, plan: Plan, cancel: &'a Cancel) -> Self {
        let query = &ranking.query.text;
        Self {
            context: Context {
                strategy: choose_strategy(corpus, plan, cancel),
                corpus,
                ranking,
                cancel,
            },
            query: if corpus.masks_secrets() {
                mask_prose(query, Audience::Judge).into_owned()
            } else {
                query.clone()
            },
            verdicts: Verdicts::new(&ranking.best),
            ledger: Ledger::open(plan),
            unit_priors: UnitPriors::default(),
            breadth: Breadth::Narrow,
        }
    }

    fn plan(&mut self, kind: RoundKind) -> Vec<Request> {
        let Self {
            context, verdicts, ..
        } = self;
        let mut round = Round::new(&mut self.ledger, prompts::preamble(&self.query));
        match kind {
            RoundKind::Stages(shares) => {
                files::offer_previews(context, verdicts, self.breadth, shares.files, &mut round);
                files::offer_roles(context, verdicts, shares.roles, &mut round);
                declarations::offer(context, verdicts, &mut self.unit_priors, shares, &mut round);
                directories::offer(context, verdicts, shares.directories, &mut round);
            }
            RoundKind::SecondHearing => second_hearing::offer(context, verdicts, &mut round),
            RoundKind::FollowUp => follow_up::offer(context, verdicts, &mut round),
        }
        if let Some(subject) = round.cut_short {
            verdicts.record(subject, Outcome::Cancelled);
        }
        round.into_requests()
    }

    fn into_verdicts(mut self) -> Verdicts {
        self.verdicts.shortfall = self.ledger.shortfall();
        self.verdicts
    }
}

fn choose_strategy(corpus: &Corpus, plan: Plan, cancel: &Cancel) -> &'static Strategy {
    if plan.budget == Budget::Unlimited {
        &strategy::THOROUGH
    } else if fits_whole(corpus, plan.pass().percent(WHOLE_TREE_PERCENT), cancel) {
        &strategy::WHOLE_TREE
    } else {
        &strategy::BEST_FIRST
    }
}

/// Whether a preview of every file and the body of every unit come to no more than `room`.
fn fits_whole(corpus: &Corpus, room: Tokens, cancel: &Cancel) -> bool {
    let mut tokens = Tokens(0);
    for entry in corpus.inventory.entries() {
        let bytes = entry.bytes as usize;
        tokens += Tokens::estimate(bytes + bytes.min(WALKED_PREVIEW_BYTES)) + ITEM_TOKENS;
        if tokens > room {
            return false;
        }
    }
    let files: Vec<_> = corpus.inventory.top().files().collect();
    let units: usize = files
        .into_par_iter()
        .filter_map(|file| Some(corpus.open(file)?.outline(cancel).ok()?.units().len()))
        .sum();
    tokens + Tokens(ITEM_TOKENS.0 * units as u64) <= room
}
