//! An *attempt* is one run of the agent on one task, in a fresh folder and home. Each task gets one.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, kill_process_group};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Arm;
use crate::clock::Clock;
use crate::frozen::{self, Study, Task};

pub const RESULT: &str = "result.json";
pub const EVENTS: &str = "events.jsonl";
/// A link to the attempt's work folder, so that a later run can remove it after a crash.
const WORK: &str = "work";
const TICK: Duration = Duration::from_millis(20);

#[derive(Default, Serialize, Deserialize)]
pub struct Outcome {
    pub study: String,
    pub ending: Ending,
    pub solved: bool,
    pub work_seconds: Option<f64>,
    pub waiting_seconds: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Exited,
    OutOfTime,
    #[default]
    Interrupted,
}

pub fn run_all(study: &Study, arm: Arm) -> Result<()> {
    ensure!(
        arm == Arm::Jg || study.baseline.is_none(),
        "this study only reads its baseline"
    );
    ensure!(
        arm == Arm::Jg || frozen::on_path("jg").is_none(),
        "take jg off the PATH to record a baseline"
    );
    let lock = File::create(study.folder.join("lock"))?;
    lock.try_lock().context("the study is already being run")?;
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&stop))?;
    }
    for task in &study.conditions.tasks {
        study.refuse_drift()?;
        let evidence = study.attempt_folder(arm, task);
        if !evidence.join(RESULT).exists() {
            // A folder with no result is an attempt that a crash cut short. It counts, and is not run again.
            let outcome = if evidence.exists() {
                Outcome::default()
            } else {
                attempt(study, arm, task, &evidence, &stop)?
            };
            println!(
                "{}: {:?}, {}",
                task.id,
                outcome.ending,
                if outcome.solved {
                    "solved"
                } else {
                    "not solved"
                }
            );
            let mut draft = tempfile::NamedTempFile::new_in(&evidence)?;
            serde_json::to_writer_pretty(
                &mut draft,
                &Outcome {
                    study: study.id(arm),
                    ..outcome
                },
            )?;
            draft.persist_noclobber(evidence.join(RESULT))?;
        }
        if let Ok(work) = fs::read_link(evidence.join(WORK)) {
            work.exists()
                .then(|| fs::remove_dir_all(work))
                .transpose()?;
            fs::remove_file(evidence.join(WORK))?;
        }
        ensure!(
            !stop.load(Ordering::Relaxed),
            "stopped; run it again to go on with the next task"
        );
    }
    Ok(())
}

fn attempt(
    study: &Study,
    arm: Arm,
    task: &Task,
    evidence: &Path,
    stop: &AtomicBool,
) -> Result<Outcome> {
    let (conditions, work) = (&study.conditions, tempfile::tempdir()?);
    let (tree, home) = (work.path().join("tree"), work.path().join("home"));
    ensure!(
        Command::new("cp")
            .arg("-PRp")
            .arg(task.source.join("."))
            .arg(&tree)
            .status()?
            .success(),
        "cannot copy task {}",
        task.id
    );
    fs::create_dir(&home)?;
    let mut path: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    for agents in [".agents", ".codex", ".claude"]
        .iter()
        .filter(|_| arm == Arm::Jg)
    {
        let skill = home.join(agents).join("skills/jevgrep/SKILL.md");
        fs::create_dir_all(skill.with_file_name(""))
            .and_then(|()| fs::copy(study.folder.join(frozen::SKILL), skill))?;
    }
    path.splice(
        0..0,
        (arm == Arm::Jg).then(|| study.folder.join(frozen::BINARY).with_file_name("")),
    );
    let path = env::join_paths(path)?;
    let command = |words: &[String], log: &str| -> Result<Command> {
        let (mut command, log) = (Command::new(&words[0]), File::create(evidence.join(log))?);
        let inherited = conditions
            .variables
            .iter()
            .filter_map(|name| Some((name, env::var_os(name)?)));
        command
            .args(words[1..].iter().map(|word| word.replace("{id}", &task.id)))
            .current_dir(&tree)
            .process_group(0);
        command
            .env_clear()
            .envs(inherited)
            .env("HOME", &home)
            .env("PATH", &path)
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log);
        Ok(command)
    };

    fs::create_dir_all(evidence)?;
    std::os::unix::fs::symlink(work.keep(), evidence.join(WORK))?;
    fs::write(
        evidence.join("prompt.txt"),
        conditions.prompt.replace("{task}", &task.text),
    )?;
    let mut agent = command(&conditions.agent, "agent.log")?;
    let agent = agent
        .stdin(File::open(evidence.join("prompt.txt"))?)
        .stdout(Stdio::piped())
        .spawn()
        .context("cannot start the agent")?;
    let (mut ending, clock) = watch(study, agent, File::create(evidence.join(EVENTS))?, stop)?;
    Command::new("diff")
        .args(["-ruN", "-x", ".git"])
        .args([&task.source, &tree])
        .stdout(File::create(evidence.join("changes.diff"))?)
        .status()?;

    let mut solved = false;
    if ending == Ending::Exited {
        let (mut grader, started) = (
            command(&conditions.grade, "grade.log")?
                .spawn()
                .context("cannot start the grader")?,
            Instant::now(),
        );
        while grader.try_wait()?.is_none()
            && !stop.load(Ordering::Relaxed)
            && (clock.total + started.elapsed()).as_secs_f64() < conditions.time.total_seconds
        {
            thread::sleep(TICK);
        }
        solved = end(&mut grader)?;
        ending = if !solved && stop.load(Ordering::Relaxed) {
            Ending::Interrupted
        } else {
            ending
        };
    }
    let seconds = |time: Duration| Some(time.as_secs_f64());
    Ok(Outcome {
        ending,
        solved,
        work_seconds: seconds(clock.work()),
        waiting_seconds: seconds(clock.waiting),
        ..Outcome::default()
    })
}

/// Logs the agent's events, with their times, until it exits or must be stopped.
fn watch(
    study: &Study,
    mut agent: Child,
    mut log: File,
    stop: &AtomicBool,
) -> Result<(Ending, Clock)> {
    let (limits, started, mut clock) = (&study.conditions.time, Instant::now(), Clock::default());
    let ((sender, lines), stdout) = (
        crossbeam_channel::unbounded(),
        agent.stdout.take().context("the agent has no stdout")?,
    );
    thread::spawn(move || {
        BufReader::new(stdout)
            .split(b'\n')
            .map_while(Result::ok)
            .try_for_each(|line| sender.send((started.elapsed(), line)))
    });
    let mut record = |clock: &mut Clock, (at, line): (Duration, Vec<u8>)| {
        let event: Value =
            serde_json::from_slice(&line).unwrap_or_else(|_| String::from_utf8_lossy(&line).into());
        clock.advance(at);
        clock.observe(&event);
        writeln!(
            log,
            "{}",
            json!({"seconds": at.as_secs_f64(), "event": event})
        )
    };
    let ending = loop {
        thread::sleep(TICK);
        lines
            .try_iter()
            .take(lines.len())
            .try_for_each(|line| record(&mut clock, line))?;
        clock.advance(started.elapsed());
        if agent.try_wait()?.is_some() {
            break Ending::Exited;
        } else if stop.load(Ordering::Relaxed) {
            break Ending::Interrupted;
        } else if clock.work().as_secs_f64() > limits.work_seconds
            || clock.total.as_secs_f64() > limits.total_seconds
        {
            break Ending::OutOfTime;
        }
    };
    end(&mut agent)?;
    std::iter::from_fn(|| lines.recv_timeout(10 * TICK).ok())
        .try_for_each(|line| record(&mut clock, line))?;
    Ok((ending, clock))
}

/// Kills a process with all that it started, and says whether it had already succeeded.
fn end(child: &mut Child) -> Result<bool> {
    // The group is gone if the process exited and left nothing behind.
    let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    Ok(child.wait()?.success())
}
