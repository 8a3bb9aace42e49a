//! Plans the first round of a judged search, and describes it in place of sending it.

use super::plan::Plan;
use super::planner::{Planner, RoundKind};
use crate::cancel::Cancel;
use crate::code::Corpus;
use crate::jev::{Batch, Endpoint};
use crate::rank::Ranking;
use crate::report::{Destination, Forecast, ForecastItem, ForecastRequest, JudgeName, Schema};

/// What a judged search would send first, and the most that it could spend. It sends nothing.
pub fn forecast(
    corpus: &Corpus,
    ranking: &Ranking,
    plan: Plan,
    endpoint: Option<&Endpoint>,
) -> Forecast {
    let cancel = Cancel::default();
    let mut planner = Planner::new(corpus, ranking, plan, &cancel);
    let strategy = planner.context.strategy;
    let first_round = planner.plan(match strategy.opening {
        Some(shares) => RoundKind::Opening(shares),
        None => RoundKind::Stages(strategy.rounds[0]),
    });
    let model = endpoint.map_or(Some(""), Endpoint::model_in_body);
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
        max_cost_usd: endpoint.map_or(max_tokens.list_price_usd(), |it| it.price_usd(max_tokens)),
        max_tokens,
        requests,
    }
}

fn describe(batch: &Batch, model: Option<&str>) -> ForecastRequest {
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
