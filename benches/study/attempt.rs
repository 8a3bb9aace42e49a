//! An *attempt* is one run of the agent on one task, in a fresh folder and home.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use crossbeam_channel::Receiver;
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::{Value, json};

use crate::Arm;
use crate::clock::Clock;
use crate::frozen::{self, Study, Task};
use crate::outcome::{EVENTS, Ending, Outcome};

/// A link to the attempt's work folder, so that a later run can remove it after a crash.
const WORK: &str = "work";
const PROMPT: &str = "prompt.txt";
/// Where, in a home, agents look for skills.
const SKILL_FOLDERS: [&str; 3] = [".agents", ".codex", ".claude"];
const TICK: Duration = Duration::from_millis(20);
/// How long an ended agent's last events may take to come through its pipe.
const LAST_EVENTS: Duration = Duration::from_millis(200);

pub struct Attempt<'a> {
    study: &'a Study,
    arm: Arm,
    task: &'a Task,
    stop: &'a AtomicBool,
    /// What is kept of the attempt.
    evidence: PathBuf,
    tree: PathBuf,
    home: PathBuf,
}

impl<'a> Attempt<'a> {
    /// The attempt counts from the moment that this succeeds.
    pub fn prepare(
        study: &'a Study,
        arm: Arm,
        task: &'a Task,
        stop: &'a AtomicBool,
    ) -> Result<Self> {
        let work = tempfile::tempdir()?;
        let attempt = Self {
            evidence: study.attempt_folder(arm, task),
            tree: work.path().join("tree"),
            home: work.path().join("home"),
            study,
            arm,
            task,
            stop,
        };
        attempt.copy_source()?;
        attempt.make_home()?;
        fs::create_dir_all(&attempt.evidence)?;
        std::os::unix::fs::symlink(work.keep(), attempt.evidence.join(WORK))?;
        Ok(attempt)
    }

    pub fn make(self) -> Result<Outcome> {
        let mut clock = Clock::default();
        let mut ending = self.run_agent(&mut clock)?;
        self.save_changes()?;
        let solved = ending == Ending::Exited && self.grade(clock.total)?;
        if ending == Ending::Exited && !solved && self.is_stopped() {
            ending = Ending::Interrupted;
        }
        Ok(Outcome {
            study: self.study.id(self.arm),
            work_seconds: Some(clock.work().as_secs_f64()),
            waiting_seconds: Some(clock.waiting.as_secs_f64()),
            ending,
            solved,
        })
    }

    fn copy_source(&self) -> Result<()> {
        let mut copy = Command::new("cp");
        copy.arg("-PRp")
            .arg(self.task.source.join("."))
            .arg(&self.tree);
        ensure!(
            copy.status()?.success(),
            "cannot copy task {}",
            self.task.id
        );
        Ok(())
    }

    fn make_home(&self) -> Result<()> {
        fs::create_dir(&self.home)?;
        if self.arm == Arm::Jg {
            for folder in SKILL_FOLDERS {
                let folder = self.home.join(folder).join("skills/jevgrep");
                fs::create_dir_all(&folder)?;
                fs::copy(
                    self.study.folder.join(frozen::SKILL),
                    folder.join("SKILL.md"),
                )?;
            }
        }
        Ok(())
    }

    /// One of the design's commands, in a process group of its own, with its output going to `log`.
    fn command(&self, words: &[String], log: &str) -> Result<Command> {
        let mut path = Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
        if self.arm == Arm::Jg {
            path.insert(0, self.study.folder.join(frozen::BINARY).with_file_name(""));
        }
        let variables = self.study.conditions.variables.iter();
        let log = File::create(self.evidence.join(log))?;
        let mut command = Command::new(&words[0]);
        command
            .args(
                words[1..]
                    .iter()
                    .map(|it| it.replace("{id}", &self.task.id)),
            )
            .current_dir(&self.tree)
            .process_group(0)
            .env_clear()
            .envs(variables.filter_map(|name| Some((name, env::var_os(name)?))))
            .env("HOME", &self.home)
            .env("PATH", env::join_paths(path)?)
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log);
        Ok(command)
    }

    fn start_agent(&self) -> Result<Child> {
        let conditions = &self.study.conditions;
        let prompt = self.evidence.join(PROMPT);
        fs::write(
            &prompt,
            conditions.prompt.replace("{task}", &self.task.text),
        )?;
        let mut command = self.command(&conditions.agent, "agent.log")?;
        command.stdin(File::open(prompt)?).stdout(Stdio::piped());
        command.spawn().context("cannot start the agent")
    }

    /// Logs the agent's events until it exits or must be stopped.
    fn run_agent(&self, clock: &mut Clock) -> Result<Ending> {
        let mut log = File::create(self.evidence.join(EVENTS))?;
        let mut agent = self.start_agent()?;
        let started = Instant::now();
        let events = read_events(
            agent.stdout.take().context("the agent has no stdout")?,
            started,
        );
        let ending = loop {
            thread::sleep(TICK);
            for event in events.try_iter().take(events.len()) {
                event.record(clock, &mut log)?;
            }
            clock.advance(started.elapsed());
            if let Some(ending) = self.ending(&mut agent, clock)? {
                break ending;
            }
        };
        end(&mut agent)?;
        while let Ok(event) = events.recv_timeout(LAST_EVENTS) {
            event.record(clock, &mut log)?;
        }
        Ok(ending)
    }

    /// `None` while the agent may go on.
    fn ending(&self, agent: &mut Child, clock: &Clock) -> Result<Option<Ending>> {
        let limits = &self.study.conditions.time;
        let is_out_of_time = clock.work().as_secs_f64() > limits.work_seconds
            || clock.total.as_secs_f64() > limits.total_seconds;
        Ok(if agent.try_wait()?.is_some() {
            Some(Ending::Exited)
        } else if self.is_stopped() {
            Some(Ending::Interrupted)
        } else {
            is_out_of_time.then_some(Ending::OutOfTime)
        })
    }

    fn save_changes(&self) -> Result<()> {
        Command::new("diff")
            .args(["-ruN", "-x", ".git"])
            .args([&self.task.source, &self.tree])
            .stdout(File::create(self.evidence.join("changes.diff"))?)
            .status()?;
        Ok(())
    }

    /// Whether the task is solved. The grader has what the agent left of the total time.
    fn grade(&self, spent: Duration) -> Result<bool> {
        let conditions = &self.study.conditions;
        let mut command = self.command(&conditions.grade, "grade.log")?;
        let mut grader = command.spawn().context("cannot start the grader")?;
        let started = Instant::now();
        while grader.try_wait()?.is_none()
            && !self.is_stopped()
            && (spent + started.elapsed()).as_secs_f64() < conditions.time.total_seconds
        {
            thread::sleep(TICK);
        }
        end(&mut grader)
    }

    fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}

pub fn remove_work_folder(evidence: &Path) -> Result<()> {
    let link = evidence.join(WORK);
    if let Ok(work) = fs::read_link(&link) {
        if work.exists() {
            fs::remove_dir_all(work)?;
        }
        fs::remove_file(link)?;
    }
    Ok(())
}

/// A line that the agent printed.
struct Event {
    /// From the agent's start.
    at: Duration,
    /// A string, if the line is not JSON.
    content: Value,
}

impl Event {
    fn record(&self, clock: &mut Clock, log: &mut File) -> Result<()> {
        clock.advance(self.at);
        clock.observe(&self.content);
        let line = json!({"seconds": self.at.as_secs_f64(), "event": self.content});
        Ok(writeln!(log, "{line}")?)
    }
}

fn read_events(stdout: ChildStdout, started: Instant) -> Receiver<Event> {
    let (sender, events) = crossbeam_channel::unbounded();
    thread::spawn(move || {
        for line in BufReader::new(stdout).split(b'\n').map_while(Result::ok) {
            let as_text = |_| String::from_utf8_lossy(&line).into();
            let event = Event {
                at: started.elapsed(),
                content: serde_json::from_slice(&line).unwrap_or_else(as_text),
            };
            if sender.send(event).is_err() {
                return;
            }
        }
    });
    events
}

/// Kills a process with all that it started, and says whether it had already succeeded.
fn end(child: &mut Child) -> Result<bool> {
    // The group is gone if the process exited and left nothing behind.
    let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    Ok(child.wait()?.success())
}
