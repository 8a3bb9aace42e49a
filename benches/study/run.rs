//! A *run* gives each task of one arm its attempt, unless it has had one.

use std::fs::File;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::Arm;
use crate::attempt::{self, Attempt};
use crate::frozen::{self, Study, Task};
use crate::outcome::Outcome;

pub fn run(study: &Study, arm: Arm) -> Result<()> {
    if arm == Arm::Baseline {
        ensure!(
            study.baseline.is_none(),
            "this study only reads its baseline"
        );
        ensure!(
            frozen::on_path("jg").is_none(),
            "take jg off the PATH to record a baseline"
        );
    }
    let lock = File::create(study.folder.join("lock"))?;
    lock.try_lock().context("the study is already being run")?;
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&stop))?;
    }
    for task in &study.conditions.tasks {
        study.refuse_drift()?;
        run_task(study, arm, task, &stop)?;
        ensure!(
            !stop.load(Ordering::Relaxed),
            "stopped; run it again to go on with the next task"
        );
    }
    Ok(())
}

fn run_task(study: &Study, arm: Arm, task: &Task, stop: &AtomicBool) -> Result<()> {
    let evidence = study.attempt_folder(arm, task);
    if Outcome::load(&evidence)?.is_none() {
        let outcome = if evidence.exists() {
            Outcome::of_crash(study.id(arm))
        } else {
            Attempt::prepare(study, arm, task, stop)?.make()?
        };
        let verdict = if outcome.solved {
            "solved"
        } else {
            "not solved"
        };
        println!("{}: {:?}, {verdict}", task.id, outcome.ending);
        outcome.save(&evidence)?;
    }
    attempt::remove_work_folder(&evidence)
}
