//! What `--dry-run` prints: the first requests, item by item, and the most that the search could cost.

use std::fmt::Write;

use serde_json::{Value, json};

use super::escape::escape;
use super::json::SCHEMA;
use super::text::count;
use crate::jev::{Batch, Endpoint};
use crate::search::Forecast;
use crate::tokens::Tokens;

pub fn text(forecast: &Forecast, endpoint: Option<&Endpoint>) -> String {
    let destination = match endpoint {
        Some(endpoint) => format!(
            "A search would ask {} at {}.",
            escape(&endpoint.model),
            endpoint.base_url
        ),
        None => "No provider is set up, so a search would stay local. With one:".into(),
    };
    let (first, most) = (first_tokens(forecast), forecast.most_tokens);
    let mut out = format!(
        "jg: dry run, nothing was sent. {destination}\nFirst round: {}, about {first}. Whole search: at most {most}, ${:.4} at Jev's list price.\n",
        count(forecast.requests.len(), "request"),
        most.list_price_usd(),
    );
    for (place, batch) in forecast.requests.iter().enumerate() {
        let _ = writeln!(out, "Request {}, about {}:", place + 1, batch.tokens());
        for item in batch.items() {
            let fields = ["kind", "path", "name"]
                .into_iter()
                .filter_map(|field| item.evidence[field].as_str().map(escape));
            let _ = writeln!(
                out,
                "  {} ({} bytes)",
                fields.collect::<Vec<_>>().join(" "),
                item.bytes
            );
        }
    }
    out
}

/// With each request's whole body.
pub fn json(forecast: &Forecast, endpoint: Option<&Endpoint>) -> String {
    let model = endpoint.map_or("", |endpoint| &endpoint.model);
    let body = |batch: &Batch| batch.request(model, &Vec::from_iter(0..batch.items().len()));
    let object = json!({
        "schema": SCHEMA,
        "dry_run": true,
        "judge": endpoint.map_or("local", |endpoint| endpoint.provider.name),
        "first_round_tokens": first_tokens(forecast),
        "max_tokens": forecast.most_tokens,
        "max_cost_usd": forecast.most_tokens.list_price_usd(),
        "requests": forecast.requests.iter().map(body).collect::<Value>(),
    });
    format!("{object}\n")
}

fn first_tokens(forecast: &Forecast) -> Tokens {
    forecast.requests.iter().map(Batch::tokens).sum()
}
