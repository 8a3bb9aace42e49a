//! What an attempt cost, in dollars, by its agent's events. `None` is a bill that is not known.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use crate::frozen::Conditions;
use crate::shell;

/// A judged search's cost in a text report or in JSON, or the status line of a local one.
static SEARCH_BILL: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?m)^Judged .* tokens, \$(\d+\.\d+)|"cost_usd":([\d.e-]+)|^jg: .* \(local\)"#;
    Regex::new(pattern).expect("the pattern is a constant")
});

/// Known only if every turn that started reported its usage.
pub fn of_agent(conditions: &Conditions, events: &[Value]) -> Option<f64> {
    let prices = conditions.prices?;
    let count = |kind| of_type(events, kind).count();
    if count("turn.completed") < count("turn.started").max(1) || count("turn.failed") > 0 {
        return None;
    }
    let turns = of_type(events, "turn.completed");
    turns.map(|turn| of_turn(&turn["usage"], prices)).sum()
}

fn of_turn(usage: &Value, [input_price, cached_price, output_price]: [f64; 3]) -> Option<f64> {
    let cached = usage["cached_input_tokens"].as_f64().unwrap_or(0.0);
    let fresh = usage["input_tokens"].as_f64()? - cached;
    let output = usage["output_tokens"].as_f64()?;
    Some((fresh * input_price + cached * cached_price + output * output_price) / 1e6)
}

/// Known only if every search that started shows what it cost.
pub fn of_judge(events: &[Value]) -> Option<f64> {
    let searches_in = |event: &Value| {
        event["item"]["command"]
            .as_str()
            .map_or(0, shell::count_searches)
    };
    let searches: usize = of_type(events, "item.started").map(searches_in).sum();
    let mut amounts = Vec::new();
    for event in of_type(events, "item.completed").filter(|it| searches_in(it) > 0) {
        let output = event["item"]["aggregated_output"].as_str()?;
        for bill in SEARCH_BILL.captures_iter(output) {
            amounts.push(amount(&bill)?);
        }
    }
    (amounts.len() == searches).then(|| amounts.iter().sum())
}

fn amount(bill: &Captures) -> Option<f64> {
    match bill.get(1).or(bill.get(2)) {
        Some(dollars) => dollars.as_str().parse().ok(),
        None => Some(0.0),
    }
}

fn of_type<'a>(events: &'a [Value], kind: &'a str) -> impl Iterator<Item = &'a Value> {
    events.iter().filter(move |event| event["type"] == kind)
}
