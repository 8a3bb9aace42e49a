//! Measures what a coding agent solves and costs with `jg` and without it. See `docs/study.md`.
//!
//! It needs process groups, and so runs only on Unix.

#![cfg_attr(not(unix), allow(dead_code))]

#[cfg(unix)]
mod attempt;
mod bills;
mod clock;
mod frozen;
mod outcome;
mod report;
#[cfg(unix)]
mod run;
mod shell;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use frozen::Study;

#[derive(Parser)]
enum Command {
    /// Freeze a design, and everything that it names, into a new study folder
    Prepare {
        design: PathBuf,
        study: PathBuf,
        /// Read the baseline from this earlier study, and record none
        #[arg(long, value_name = "STUDY")]
        baseline: Option<PathBuf>,
    },
    /// Give each task that has had no attempt in this arm its one attempt
    #[cfg(unix)]
    Run { study: PathBuf, arm: Arm },
    /// Print each arm's solves and cost, as JSON
    Report { study: PathBuf },
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Arm {
    Baseline,
    Jg,
}

impl Arm {
    fn name(self) -> &'static str {
        match self {
            Self::Baseline => "baseline",
            Self::Jg => "jg",
        }
    }
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Prepare {
            design,
            study,
            baseline,
        } => Study::prepare(&design, &study, baseline.as_deref()),
        #[cfg(unix)]
        Command::Run { study, arm } => run::run(&Study::open(&study)?, arm),
        Command::Report { study } => report::print(&Study::open(&study)?),
    }
}
