//! The arguments of the reading commands. The doc comments here are the help and the man page.

use std::ffi::OsString;

use clap::Args;

use super::args::{OutputArgs, SHAPES_SOURCE, ScopeArgs};
use super::path_list::PathArgs;

#[derive(Debug, Args)]
pub(super) struct ShowArgs {
    /// NAME, Owner.member, PATH:NAME, PATH:LINE, PATH:A-B or PATH; "-" reads a stack trace, errors or a diff
    #[arg(value_name = "TARGET", required = true)]
    pub targets: Vec<OsString>,
    #[command(flatten)]
    pub scope: ScopeArgs,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Debug, Args)]
pub(super) struct OutlineArgs {
    #[command(flatten)]
    pub paths: PathArgs,
    #[command(flatten)]
    pub scope: ScopeArgs,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Debug, Args)]
#[command(args_override_self = true)]
pub(super) struct GrepArgs {
    /// A regular expression, as ripgrep reads it
    #[arg(required_unless_present = "patterns")]
    pub pattern: Option<OsString>,
    #[command(flatten)]
    pub paths: PathArgs,
    /// A pattern, which may start with a dash; with several, a line may match any
    #[arg(
        long = "regexp",
        short = 'e',
        value_name = "PATTERN",
        allow_hyphen_values = true
    )]
    pub patterns: Vec<String>,
    /// Ignore case
    #[arg(long, short, overrides_with = "smart_case")]
    pub ignore_case: bool,
    /// Ignore case unless the pattern has a capital
    #[arg(long, short = 'S', overrides_with = "ignore_case")]
    pub smart_case: bool,
    /// Match only whole words
    #[arg(long, short)]
    pub word_regexp: bool,
    /// Take the pattern as plain text
    #[arg(long, short = 'F')]
    pub fixed_strings: bool,
    /// Print each declaration that has a match whole
    #[arg(long, short = 'W')]
    pub function_context: bool,
    /// Print N lines after each match
    #[arg(long, short = 'A', value_name = "N")]
    pub after_context: Option<usize>,
    /// Print N lines before each match
    #[arg(long, short = 'B', value_name = "N")]
    pub before_context: Option<usize>,
    /// Print N lines before and after each match
    #[arg(long, short = 'C', value_name = "N")]
    pub context: Option<usize>,
    /// Print only each path and how many of its lines match
    #[arg(long, short, group = "format", conflicts_with_all = SHAPES_SOURCE)]
    pub count: bool,
    /// What habit types for grep or rg, and what this does anyway
    #[arg(short = 'r', short_aliases = ['R', 'E', 'H'], long = "no-heading", hide = true)]
    _habit: bool,
    #[command(flatten)]
    pub scope: ScopeArgs,
    #[command(flatten)]
    pub output: OutputArgs,
}
