//! The arguments as typed. The doc comments here are the help and the man page.

use std::ffi::OsString;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser};
use clap::{Args, ColorChoice};

use super::agents::AGENTS;
use super::path_list::PathArgs;
use crate::jev::PROVIDERS;

const MAX_CONCURRENCY: u64 = 256;

#[derive(Debug, Args)]
pub(super) struct SearchArgs {
    /// What to find, in plain words; "-" reads it from stdin. To search for a command's name: jg -- auth
    #[arg(required = true)]
    pub question: Option<OsString>,
    #[command(flatten)]
    pub paths: PathArgs,
    #[command(flatten)]
    pub scope: ScopeArgs,
    #[command(flatten)]
    pub judge: JudgeArgs,
    /// Show what the first requests would carry and the most that the search could cost; send nothing
    #[arg(long, help_heading = "Judge", conflicts_with_all = [
        "local", "trace", "files_with_matches", "vimgrep", "limit", "max_output_bytes", "max_source_bytes",
        "no_line_number", "stats", "brief", "fail_if_empty", "fail_if_weak",
    ])]
    pub dry_run: bool,
    /// Record each request and answer in FILE, as JSON lines
    #[arg(
        long,
        value_name = "FILE",
        help_heading = "Judge",
        conflicts_with = "local"
    )]
    pub trace: Option<PathBuf>,
    #[command(flatten)]
    pub output: OutputArgs,
    /// Print only the list, with one telling line for each declaration
    #[arg(long, short = 'b', help_heading = "Output", conflicts_with_all = ["files_with_matches", "vimgrep", "max_source_bytes"])]
    pub brief: bool,
    /// Exit 3 if the search is complete and found nothing
    #[arg(long, help_heading = "Output")]
    pub fail_if_empty: bool,
    /// Exit 3 if the search is complete and found no strong match
    #[arg(long, help_heading = "Output")]
    pub fail_if_weak: bool,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Scope")]
pub(super) struct ScopeArgs {
    /// Search hidden files and directories
    #[arg(long, short = '.')]
    pub hidden: bool,
    /// Search what .gitignore and .ignore files leave out
    #[arg(long)]
    pub no_ignore: bool,
    /// Search dependencies and build output
    #[arg(long)]
    pub include_dependencies: bool,
    /// Search credential files, and do not mask secrets
    #[arg(long)]
    pub include_sensitive: bool,
    /// Leave out paths that match a gitignore pattern
    #[arg(long, value_name = "PATTERN")]
    pub exclude: Vec<String>,
    /// Search only files that match a glob; a leading ! leaves them out
    #[arg(long, short)]
    pub glob: Vec<String>,
    /// Search only files of one of ripgrep's types, such as py
    #[arg(long = "type", short = 't', value_name = "TYPE")]
    pub types: Vec<String>,
    /// Leave out files of a type
    #[arg(long = "type-not", short = 'T', value_name = "TYPE")]
    pub not_types: Vec<String>,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Judge")]
pub(super) struct JudgeArgs {
    /// Rank locally and send nothing, even if a provider is set up
    #[arg(long, conflicts_with_all = [
        "thorough", "budget", "max_requests", "concurrency", "no_cache", "provider", "base_url", "model",
    ])]
    pub local: bool,
    /// Judge every file of each admitted directory and every declaration of each admitted file, with no budget
    #[arg(long, conflicts_with = "budget")]
    pub thorough: bool,
    /// The most input tokens to spend [default: 150000]
    #[arg(long, value_name = "TOKENS")]
    pub budget: Option<NonZeroU64>,
    /// The most requests to make, retries included [default: 1000; 50000 with --thorough]
    #[arg(long, value_name = "N")]
    pub max_requests: Option<NonZeroUsize>,
    /// Stop and print what was found after this long; 0 never stops [default: 60; 300 for a server on this machine; 0 with --thorough]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// The most requests in flight at once [default: 32; 2 for a server on this machine]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_CONCURRENCY))]
    pub concurrency: Option<usize>,
    /// Neither read nor write cached answers
    #[arg(long)]
    pub no_cache: bool,
    #[command(flatten)]
    pub choice: ProviderArgs,
}

#[derive(Debug, Args)]
pub(super) struct ProviderArgs {
    /// Who serves Jev
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(PROVIDERS.iter().map(|p| p.name)))]
    pub provider: Option<String>,
    /// The provider's URL, with its /v1
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
    /// The model to ask
    #[arg(long, value_name = "ID")]
    pub model: Option<String>,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputArgs {
    /// Print the report as one JSON object
    #[arg(long, group = "format", conflicts_with = "no_line_number")]
    pub json: bool,
    /// Print only the paths
    #[arg(long, short = 'l', group = "format", conflicts_with_all = SHAPES_SOURCE)]
    pub files_with_matches: bool,
    /// With -l, end each path with a NUL and escape nothing
    #[arg(long, short = '0', requires = "files_with_matches", conflicts_with_all = ["json", "vimgrep"])]
    pub null: bool,
    /// Print path:line:column:text for each declaration, or with grep for each match
    #[arg(long, group = "format", conflicts_with_all = SHAPES_SOURCE)]
    pub vimgrep: bool,
    /// List at most this many files; a search then lists that many if it can
    #[arg(long, value_name = "FILES")]
    pub limit: Option<NonZeroUsize>,
    /// Keep the text report within N bytes, and JSON to the same source; 0 is no limit [default: 16000]
    #[arg(long, value_name = "N")]
    pub max_output_bytes: Option<usize>,
    /// Keep the source in the report within N bytes; 0 is no limit
    #[arg(long, value_name = "N")]
    pub max_source_bytes: Option<usize>,
    /// Do not number the lines of source
    #[arg(long, short = 'N', overrides_with = "line_number")]
    pub no_line_number: bool,
    /// Number the lines of source, undoing -N
    #[arg(long, short = 'n', overrides_with = "no_line_number")]
    pub line_number: bool,
    /// Add scores, skip counts and the time taken
    #[arg(long)]
    pub stats: bool,

    /// When to use colour; auto means on a terminal, unless NO_COLOR is set
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
}

/// Options that mean nothing in a format without source.
pub(super) const SHAPES_SOURCE: [&str; 3] =
    ["max_output_bytes", "max_source_bytes", "no_line_number"];

#[derive(Debug, Args)]
pub(super) struct FilesArgs {
    #[command(flatten)]
    pub paths: PathArgs,
    /// Name each eligible file
    #[arg(long)]
    pub list: bool,
    /// Name each skipped path, with a tab and the reason
    #[arg(long)]
    pub skipped: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub scope: ScopeArgs,
}

#[derive(Debug, Args)]
pub(super) struct AuthArgs {
    #[command(flatten)]
    pub choice: ProviderArgs,
    /// Read the key from stdin
    #[arg(long, requires = "provider")]
    pub stdin: bool,
    /// Delete the saved provider and key
    #[arg(long, conflicts_with_all = ["provider", "base_url", "model", "stdin"])]
    pub remove: bool,
}

#[derive(Debug, Args)]
pub(super) struct SkillArgs {
    /// An agent to install it for [default: those set up on this machine]
    #[arg(long = "agent", short, value_name = "NAME", value_parser = PossibleValuesParser::new(AGENTS.iter().map(|agent| agent.name)))]
    pub agents: Vec<String>,
    /// Install it for every project, not in the current directory
    #[arg(long, short)]
    pub global: bool,
    /// Replace a copy that differs without asking
    #[arg(long, short)]
    pub yes: bool,
    /// Print it and install nothing
    #[arg(long, conflicts_with_all = ["agents", "global", "yes"])]
    pub print: bool,
}

#[derive(Debug, Args)]
pub(super) struct McpArgs {
    /// The only places that a client may read [default: .]
    #[arg(value_name = "ROOT")]
    pub roots: Vec<PathBuf>,
    #[command(flatten)]
    pub scope: ScopeArgs,
    #[command(flatten)]
    pub judge: JudgeArgs,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or_else(|| "expected a number of seconds, 0 or more".into())
}

/// A byte limit of 0 is no limit.
pub(super) fn byte_limit(bytes: usize) -> usize {
    if bytes == 0 { usize::MAX } else { bytes }
}
