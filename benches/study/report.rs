//! Each arm's solves and cost. Failed attempts count, and a bill that is not known stays unknown.

use std::fs;

use anyhow::{Result, ensure};
use regex::Regex;
use serde_json::{Value, json};

use crate::Arm;
use crate::attempt::{EVENTS, Ending, Outcome, RESULT};
use crate::frozen::{Conditions, Study};

pub fn print(study: &Study) -> Result<()> {
    let mut report = json!({"study": study.id(Arm::Jg), "tasks": study.conditions.tasks.len()});
    for arm in [Arm::Baseline, Arm::Jg] {
        let mut attempts = Vec::new();
        for folder in study
            .conditions
            .tasks
            .iter()
            .map(|task| study.attempt_folder(arm, task))
            .filter(|folder| folder.exists())
        {
            let unfinished = || {
                Ok(Outcome {
                    study: study.id(arm),
                    ..Outcome::default()
                })
            };
            let outcome: Outcome = fs::read(folder.join(RESULT))
                .map_or_else(|_| unfinished(), |bytes| serde_json::from_slice(&bytes))?;
            ensure!(
                outcome.study == study.id(arm),
                "{} belongs to another study",
                folder.display()
            );
            let log = fs::read_to_string(folder.join(EVENTS)).unwrap_or_default();
            let events: Vec<_> = log
                .lines()
                .filter_map(|line| Some(serde_json::from_str::<Value>(line).ok()?["event"].take()))
                .collect();
            let cost = agent_bill(&study.conditions, &events).zip(judge_bill(
                &study.conditions,
                arm,
                &events,
            ));
            attempts.push((
                cost.map(|(agent, judge)| agent + judge)
                    .filter(|_| outcome.ending == Ending::Exited),
                outcome,
            ));
        }
        let (costs, solved) = (
            attempts.iter().map(|(cost, _)| *cost),
            attempts
                .iter()
                .filter(|(_, outcome)| outcome.solved)
                .count(),
        );
        let cost: Option<f64> = costs
            .clone()
            .sum::<Option<_>>()
            .filter(|_| !attempts.is_empty());
        report[arm.name()] = json!({
            "attempts": attempts.len(),
            "solved": solved,
            "cost_usd": cost,
            "cost_per_solve_usd": cost.filter(|_| solved > 0).map(|cost| cost / solved as f64),
            "unknown_bills": costs.clone().filter(Option::is_none).count(),
            "known_cost_usd": costs.flatten().fold(0.0, |sum, cost| sum + cost),
            "work_seconds": attempts.iter().map(|(_, outcome)| outcome.work_seconds).sum::<Option<f64>>(),
        });
    }
    println!("{report:#}");
    Ok(())
}

/// Known only if every turn that started reported its usage.
fn agent_bill(conditions: &Conditions, events: &[Value]) -> Option<f64> {
    let [input, cached, output] = conditions.prices?;
    let of_type = |kind: &'static str| events.iter().filter(move |event| event["type"] == kind);
    let turn = |event: &Value| {
        let tokens = |name: &str| event["usage"][name].as_f64();
        let reused = tokens("cached_input_tokens").unwrap_or(0.0);
        Some(
            ((tokens("input_tokens")? - reused) * input
                + reused * cached
                + tokens("output_tokens")? * output)
                / 1e6,
        )
    };
    let is_whole = of_type("turn.completed").count() >= of_type("turn.started").count().max(1)
        && of_type("turn.failed").count() == 0;
    of_type("turn.completed")
        .map(turn)
        .sum::<Option<f64>>()
        .filter(|_| is_whole)
}

/// Nothing if `jg` has no provider. Otherwise known only if every use of it shows what it cost.
fn judge_bill(conditions: &Conditions, arm: Arm, events: &[Value]) -> Option<f64> {
    if arm == Arm::Baseline
        || !conditions
            .variables
            .iter()
            .any(|name| name.starts_with("JG_"))
    {
        return Some(0.0);
    }
    let (uses, bills) = (
        Regex::new(r"\bjg\s").ok()?,
        Regex::new(
            r#"(?m)^Judged .* tokens, \$(\d+\.\d+)|"cost_usd":([\d.e-]+)|^jg: .* \(local\)"#,
        )
        .ok()?,
    );
    let texts = |kind: &'static str, field: &'static str| {
        let items = events
            .iter()
            .filter(move |event| event["type"] == kind)
            .map(|event| &event["item"]);
        items
            .filter(|item| {
                item["command"]
                    .as_str()
                    .is_some_and(|command| uses.is_match(command))
            })
            .filter_map(move |item| item[field].as_str())
    };
    let amounts =
        texts("item.completed", "aggregated_output").flat_map(|output| bills.captures_iter(output));
    let amounts: Vec<f64> = amounts
        .map(|bill| {
            bill.get(1)
                .or(bill.get(2))
                .map_or(Some(0.0), |usd| usd.as_str().parse().ok())
        })
        .collect::<Option<_>>()?;
    (amounts.len()
        == texts("item.started", "command")
            .flat_map(|command| uses.find_iter(command))
            .count())
    .then(|| amounts.iter().sum())
}
