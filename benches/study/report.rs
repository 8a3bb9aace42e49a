//! Each arm's solves and cost. Failed attempts count, and a bill that is not known stays unknown.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::{Value, json};

use crate::frozen::Study;
use crate::outcome::{EVENTS, Ending, Outcome};
use crate::{Arm, bills};

#[derive(Serialize)]
struct Figures {
    attempts: usize,
    solved: usize,
    cost_usd: Option<f64>,
    cost_per_solve_usd: Option<f64>,
    unknown_bills: usize,
    known_cost_usd: f64,
    work_seconds: Option<f64>,
}

struct Billed {
    outcome: Outcome,
    cost_usd: Option<f64>,
}

pub fn print(study: &Study) -> Result<()> {
    let mut report = json!({"study": study.id(Arm::Jg), "tasks": study.conditions.tasks.len()});
    for arm in [Arm::Baseline, Arm::Jg] {
        let mut attempts = Vec::new();
        for task in &study.conditions.tasks {
            let folder = study.attempt_folder(arm, task);
            if folder.exists() {
                attempts.push(Billed::load(study, arm, &folder)?);
            }
        }
        report[arm.name()] = serde_json::to_value(Figures::of(&attempts))?;
    }
    println!("{report:#}");
    Ok(())
}

impl Figures {
    fn of(attempts: &[Billed]) -> Self {
        let solved = attempts.iter().filter(|it| it.outcome.solved).count();
        let known = Vec::from_iter(attempts.iter().filter_map(|it| it.cost_usd));
        let known_cost_usd = known.iter().fold(0.0, |sum, cost| sum + cost);
        let is_all_known = !attempts.is_empty() && known.len() == attempts.len();
        Self {
            attempts: attempts.len(),
            solved,
            cost_usd: is_all_known.then_some(known_cost_usd),
            cost_per_solve_usd: (is_all_known && solved > 0)
                .then(|| known_cost_usd / solved as f64),
            unknown_bills: attempts.len() - known.len(),
            known_cost_usd,
            work_seconds: attempts.iter().map(|it| it.outcome.work_seconds).sum(),
        }
    }
}

impl Billed {
    fn load(study: &Study, arm: Arm, folder: &Path) -> Result<Self> {
        let outcome = Outcome::load(folder)?.unwrap_or_else(|| Outcome::of_crash(study.id(arm)));
        ensure!(
            outcome.study == study.id(arm),
            "{} belongs to another study",
            folder.display()
        );
        let cost_usd = match outcome.ending {
            Ending::Exited => cost(study, arm, &events_in(folder)),
            Ending::OutOfTime | Ending::Interrupted => None,
        };
        Ok(Self { outcome, cost_usd })
    }
}

fn cost(study: &Study, arm: Arm, events: &[Value]) -> Option<f64> {
    let mut variables = study.conditions.variables.iter();
    let has_judge = arm == Arm::Jg && variables.any(|name| name.starts_with("JG_"));
    let of_judge = if has_judge {
        bills::of_judge(events)?
    } else {
        0.0
    };
    Some(bills::of_agent(&study.conditions, events)? + of_judge)
}

fn events_in(folder: &Path) -> Vec<Value> {
    let log = fs::read_to_string(folder.join(EVENTS)).unwrap_or_default();
    let lines = log
        .lines()
        .filter_map(|line| serde_json::from_str(line).ok());
    lines.map(|mut line: Value| line["event"].take()).collect()
}
