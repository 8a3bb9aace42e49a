//! The command line: arguments, and one file for each command. No other module prints or exits.

mod args;
mod auth;
mod credentials;
mod doctor;
mod exit;
mod files;
mod folders;
mod mcp;
mod parse;
mod progress;
mod provider;
mod proxy;
mod search;
mod searcher;
mod skill;
mod variables;
mod watch;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use args::{CacheCommand, Cli, Command};
use clap::CommandFactory;
use exit::Exit;

pub fn main() -> ExitCode {
    let outcome = match parse::parse(std::env::args_os().collect()) {
        Ok(cli) => run(cli),
        Err(usage) => {
            let _ = usage.print();
            Ok(if usage.use_stderr() {
                Exit::Usage
            } else {
                Exit::Complete
            })
        }
    };
    let exit = outcome.unwrap_or_else(|error| {
        if error.chain().any(|cause| {
            cause
                .downcast_ref::<io::Error>()
                .is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe)
        }) {
            return Exit::Complete;
        }
        warn(&format!("{error:#}"));
        Exit::Usage
    });
    ExitCode::from(exit as u8)
}

fn run(cli: Cli) -> Result<Exit> {
    match cli.command {
        None => return search::run(cli.search),
        Some(Command::Files(args)) => return files::run(args),
        Some(Command::Doctor(args)) => return doctor::run(&args),
        Some(Command::Auth(args)) => auth::run(args)?,
        Some(Command::Skill(args)) => skill::run(&args)?,
        Some(Command::Mcp(args)) => mcp::run(args)?,
        Some(Command::Cache(CacheCommand::Clear)) => {
            let cache = folders::cache()
                .context("there is no cache, as neither HOME nor XDG_CACHE_HOME is set")?;
            cache
                .clear()
                .with_context(|| format!("cannot clear {}", cache.folder.display()))?;
            print("Cleared the answer cache.\n")?;
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "jg", &mut script);
            print(script)?;
        }
        Some(Command::Man) => {
            clap_mangen::Man::new(Cli::command()).render(&mut io::stdout().lock())?
        }
    }
    Ok(Exit::Complete)
}

/// Writes to stdout. Unlike `print!`, it makes a closed pipe an error to handle and not a panic.
fn print(output: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout
        .write_all(output.as_ref())
        .and_then(|()| stdout.flush())
        .context("cannot write the output")
}

/// Writes a line to stderr. If that is closed too, there is nobody left to tell.
fn warn(message: &str) {
    let _ = writeln!(io::stderr(), "jg: {}", crate::render::escape(message));
}
