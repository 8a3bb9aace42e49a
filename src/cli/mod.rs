//! The command line: arguments, one file for each command, and MCP. No other module prints or exits.

mod agents;
mod args;
mod auth;
mod command;
mod console;
mod credentials;
mod doctor;
mod exit;
mod files;
mod folders;
mod mcp;
mod output;
mod parse;
mod path_list;
mod progress;
mod provider;
mod proxy;
mod reading;
mod reading_args;
mod scope;
mod search;
mod searcher;
mod skill;
mod variables;
mod watch;

use std::env;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::CommandFactory;
use command::{CacheCommand, Cli, Command};
use console::{is_closed_pipe, print, warn};
use exit::Exit;

pub fn main() -> ExitCode {
    let exit = match parse::parse(env::args_os().collect()).map(run) {
        Ok(Ok(exit)) => exit,
        Ok(Err(error)) if is_closed_pipe(&error) => Exit::Complete,
        Ok(Err(error)) => {
            warn(&format!("{error:#}"));
            Exit::Usage
        }
        // The parser hands over `--help` and `--version` as errors too.
        Err(usage) => {
            let _ = usage.print();
            if usage.use_stderr() {
                Exit::Usage
            } else {
                Exit::Complete
            }
        }
    };
    ExitCode::from(exit as u8)
}

/// Whether a command line, with the program's name first, would search. It runs nothing.
pub fn is_search(words: &[String]) -> bool {
    let parsed = parse::parse(words.iter().map(Into::into).collect());
    parsed.is_ok_and(|cli| cli.command.is_none() && !cli.search.dry_run)
}

fn run(cli: Cli) -> Result<Exit> {
    match cli.command {
        None => return search::run(cli.search),
        Some(Command::Show(args)) => return reading::show(args),
        Some(Command::Grep(args)) => return reading::grep(args),
        Some(Command::Outline(args)) => return reading::outline(args),
        Some(Command::Files(args)) => return files::run(args),
        Some(Command::Doctor(args)) => return doctor::run(&args),
        Some(Command::Auth(args)) => auth::run(args)?,
        Some(Command::Skill(args)) => skill::run(&args)?,
        Some(Command::Mcp(args)) => mcp::run(args)?,
        Some(Command::Cache(CacheCommand::Clear)) => clear_cache()?,
        Some(Command::Completions { shell }) => print_completions(shell)?,
        Some(Command::Man) => print_man_page()?,
    }
    Ok(Exit::Complete)
}

fn clear_cache() -> Result<()> {
    let cache =
        folders::cache().context("there is no cache, as neither HOME nor XDG_CACHE_HOME is set")?;
    cache
        .clear()
        .with_context(|| format!("cannot clear {}", cache.folder.display()))?;
    print("Cleared the answer cache.\n")
}

fn print_completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "jg", &mut script);
    print(script)
}

fn print_man_page() -> Result<()> {
    let mut page = Vec::new();
    clap_mangen::Man::new(Cli::command()).render(&mut page)?;
    print(page)
}
