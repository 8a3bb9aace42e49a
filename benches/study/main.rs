//! Measures what a coding agent solves and costs with `jg` and without it. See `docs/study.md`.

mod attempt;
mod clock;
mod frozen;
mod report;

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
        if self == Self::Jg { "jg" } else { "baseline" }
    }
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Prepare {
            design,
            study,
            baseline,
        } => Study::prepare(&design, &study, baseline.as_deref()),
        Command::Run { study, arm } => attempt::run_all(&Study::open(&study)?, arm),
        Command::Report { study } => report::print(&Study::open(&study)?),
    }
}
