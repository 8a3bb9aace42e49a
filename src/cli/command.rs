//! The commands, and the help that stands around them.

use clap::{Parser, Subcommand};

use super::args::{AuthArgs, FilesArgs, McpArgs, ProviderArgs, SearchArgs, SkillArgs};
use super::reading_args::{GrepArgs, OutlineArgs, ShowArgs};

const ABOUT: &str = "\
Ask a code base a question, and read what answers it.

Examples:
  jg \"retry delay backoff\"                find code by what it does
  jg --json - < bug-report.txt            a long question in, JSON out
  jg show Backoff.next src/net.rs:120     whole declarations, by name or by line
  jg grep -w retry_delay                  every use, under its declaration
  jg outline src                          a file's declarations, or a folder's map
  jg auth                                 add a key, so that Jev judges results";

/// What `jg -h` prints. It fits a screen of 80 by 24.
pub(super) const SHORT_HELP: &str = "\
Ask a code base a question, and read what answers it.

  jg \"retry delay backoff\" [PATH]...    find code by what it does
  jg - < bug-report.txt                 the same, for a long question
  jg show Backoff.next src/net.rs:120   whole declarations, by name or by line
  jg grep -w retry_delay [PATH]...      every use, under its declaration
  jg outline [PATH]...                  a file's declarations, or a folder's map

  -b, --brief                  only the list, with a telling line for each entry
  -l, --json, --vimgrep        paths, JSON, or quickfix lines
  -t TYPE, -g GLOB             only such files, as in ripgrep
  --hidden, --no-ignore        also what is hidden, or what git ignores
  --paths-from FILE            paths from a list; - is stdin
  --limit FILES                how many files to list
  --local                      send nothing, even with a key

  jg auth, jg doctor    add a key, so that Jev judges results, and check it
  jg skill, jg mcp      teach a coding agent to use jg, or serve it
  jg files              what a search may read

jg --help lists every command and option, and jg COMMAND --help has a command's.
";

const EXIT_CODES: &str = "Exit codes: 0 complete, 1 bad usage or set-up, 2 incomplete, \
    3 nothing found (for a search, only with --fail-if-empty or --fail-if-weak), 130 interrupted.";

#[derive(Debug, Parser)]
#[command(
    name = "jg",
    version,
    about = ABOUT,
    after_help = EXIT_CODES,
    max_term_width = 110,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    args_override_self = true,
    arg_required_else_help = true
)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub search: SearchArgs,
}

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    /// Print whole declarations, by name or by place
    Show(ShowArgs),
    /// List every line that matches a pattern, under its declaration
    Grep(GrepArgs),
    /// List a file's declarations, or map a directory
    Outline(OutlineArgs),
    /// Show what a search may read, and what it skips
    Files(FilesArgs),
    /// Save or remove a provider and its key
    Auth(AuthArgs),
    /// Check the provider and the cache
    Doctor(ProviderArgs),
    /// Manage the answer cache
    #[command(subcommand)]
    Cache(CacheCommand),
    /// Install the skill that teaches a coding agent to use jg
    Skill(SkillArgs),
    /// Serve search, show, grep and outline to an MCP client on stdin and stdout
    Mcp(McpArgs),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}

#[derive(Debug, Subcommand)]
pub(super) enum CacheCommand {
    /// Delete every cached answer
    Clear,
}
