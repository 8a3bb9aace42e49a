//! The *report* is everything that a search found. Rendering may trim it, and decides nothing else.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use crate::jev::Batch;
use crate::lines::{LineRange, Span};
use crate::rank::{Class, Document};
use crate::tokens::Tokens;

#[derive(Debug)]
pub struct Report {
    pub query: String,
    pub status: Status,
    /// The provider's name, if one was asked.
    pub judge: Option<&'static str>,
    pub strength: Strength,
    /// The stems that were looked for.
    pub terms: Vec<String>,
    /// Words of the question that no file has.
    pub missing_words: Vec<String>,
    /// Best first, and those that the judge passed before any that it did not see.
    pub files: Vec<Finding>,
    /// `AGENTS.md` and `CLAUDE.md` files that apply to them.
    pub instructions: Vec<PathBuf>,
    /// Evidence that is missing. Any issue makes a search incomplete.
    pub issues: Vec<Notice>,
    pub warnings: Vec<Notice>,
    pub stats: Stats,
}

/// Whether the plan was carried out. It says nothing of how good the answer is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Complete,
    Incomplete,
    Interrupted,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Complete => "complete",
            Self::Incomplete => "incomplete",
            Self::Interrupted => "interrupted",
        }
    }
}

/// How likely the best result is to be the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Strength {
    Strong,
    Weak,
    None,
}

#[derive(Debug)]
pub struct Finding {
    /// As the caller would open it.
    pub path: PathBuf,
    pub score: f32,
    pub judged: bool,
    pub roles: Vec<Role>,
    pub class: Option<Class>,
    /// Identical, compiled or look-alike files that this one stands for.
    pub copies: Vec<PathBuf>,
    /// Best first.
    pub declarations: Vec<Declaration>,
    /// What the declarations point into. `None` if the file changed during the search.
    pub document: Option<Arc<Document>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Implementation,
    Caller,
    Test,
    Fixture,
    Helper,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Implementation => "implementation",
            Self::Caller => "caller",
            Self::Test => "test",
            Self::Fixture => "fixture",
            Self::Helper => "helper",
        }
    }
}

/// A unit that was selected, or a *lead*: one that is only pointed at.
#[derive(Debug)]
pub struct Declaration {
    pub name: String,
    pub lines: LineRange,
    /// Where its name is written, or for loose text its best term.
    pub anchor: usize,
    pub score: f32,
    /// Whether the judge read its body.
    pub judged: bool,
    pub selected: bool,
    pub relation: Option<Relation>,
    /// The source to show for it. A lead has none.
    pub shown: Vec<Span>,
}

/// How a unit stands to selected code. It is matched by name, so it is possible and not proven.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Relation {
    #[serde(rename = "possible_callee")]
    Callee,
    #[serde(rename = "possible_inherited")]
    Inherited,
    #[serde(rename = "possible_caller")]
    Caller,
}

/// An issue or a warning.
#[derive(Debug, Serialize)]
pub struct Notice {
    pub kind: &'static str,
    pub count: usize,
    pub detail: String,
}

#[derive(Debug, Default, Serialize)]
pub struct Stats {
    pub files_scanned: usize,
    pub files_judged: usize,
    pub declarations_judged: usize,
    pub skipped: BTreeMap<&'static str, usize>,
    pub requests: usize,
    pub cache_hits: usize,
    pub input_tokens: Tokens,
    pub cost_usd: f64,
    pub budget_spent: bool,
    pub elapsed_ms: u128,
}

/// What `--dry-run` tells.
pub struct Forecast {
    /// The first round.
    pub requests: Vec<Batch>,
    pub most_tokens: Tokens,
}
