//! Measures how well `jg` ranks on labelled cases, and fits the ranking's weights to them.

mod cases;
mod commits;
mod derive;
mod figures;
mod fit;
mod samples;
mod score;
mod softmax;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Parser};

#[derive(Parser)]
enum Command {
    /// Run a jg binary on every case, with whatever provider it is set up for, and print the figures
    Score {
        #[command(flatten)]
        data: Data,
        #[arg(long, default_value = "target/release/jg")]
        jg: PathBuf,
        /// Ask only each question's first line
        #[arg(long)]
        titles: bool,
        /// Name the cases with no labelled declaration in the first three
        #[arg(long)]
        misses: bool,
        /// Options for jg, after --
        #[arg(last = true)]
        options: Vec<String>,
    },
    /// Fit the weights, and print their figures on projects held out of the fit
    Fit {
        #[command(flatten)]
        data: Data,
        /// Also fit on commit subjects, from git directories at this path with {owner} and {name} filled in
        #[arg(long, value_name = "PATH")]
        git_dirs: Option<String>,
        /// Also show what leaving out each signal costs
        #[arg(long)]
        ablate: bool,
        /// Write the weights as Rust source, normally to src/rank/weights.rs
        #[arg(long, value_name = "FILE")]
        write: Option<PathBuf>,
    },
}

#[derive(Args)]
struct Data {
    /// Files of labelled cases, one JSON object a line
    #[arg(required = true)]
    cases: Vec<PathBuf>,
    /// The folder that holds each case's corpus
    #[arg(long)]
    corpora: PathBuf,
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Score {
            data,
            jg,
            titles,
            misses,
            options,
        } => {
            let cases = cases::load(&data.cases, &data.corpora)?;
            let cases: Vec<_> = cases
                .into_iter()
                .map(|case| if titles { case.title() } else { case })
                .collect();
            score::run(&jg.canonicalize()?, &cases, &options, misses)
        }
        Command::Fit {
            data,
            git_dirs,
            ablate,
            write,
        } => {
            let labelled = cases::load(&data.cases, &data.corpora)?;
            let derived = derive::cases(&labelled)?;
            let commits = git_dirs.map_or(Ok(Vec::new()), |it| commits::cases(&labelled, &it))?;
            fit::run(
                [labelled, derived, commits].concat(),
                ablate,
                write.as_deref(),
            )
        }
    }
}
