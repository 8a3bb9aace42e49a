//! Everything that a search found.

use std::collections::BTreeMap;

use serde::Serialize;

use super::file::FileReport;
use super::json::{JudgeName, Schema, Score, ShownPath};
use super::notice::{Notice, Status};
use crate::tokens::Tokens;
use crate::workspace::Inventory;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    pub schema: Schema,
    pub query: String,
    pub status: Status,
    pub judge: JudgeName,
    #[serde(rename = "match")]
    pub strength: Strength,
    /// The probability that one of the first three declarations is the answer.
    pub confidence: Score,
    /// The stems that were looked for.
    pub terms: Vec<String>,
    /// Words of the query that no file has.
    pub missing_words: Vec<String>,
    /// The project's words that are spelled most like some of those, if the match is not strong.
    pub nearest_words: BTreeMap<String, Vec<String>>,
    /// Best first.
    pub files: Vec<FileReport>,
    /// The `AGENTS.md` and `CLAUDE.md` files that apply to them.
    pub instructions: Vec<ShownPath>,
    pub omitted: Omitted,
    pub issues: Vec<Notice>,
    pub warnings: Vec<Notice>,
    pub stats: Stats,
}

impl Report {
    /// A copy of all but its files, which may be many.
    pub fn without_files(&self) -> Self {
        Self {
            query: self.query.clone(),
            terms: self.terms.clone(),
            missing_words: self.missing_words.clone(),
            nearest_words: self.nearest_words.clone(),
            files: Vec::new(),
            instructions: self.instructions.clone(),
            issues: self.issues.clone(),
            warnings: self.warnings.clone(),
            stats: self.stats.clone(),
            ..*self
        }
    }
}

/// How likely the best result is to be the answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Strength {
    Strong,
    Weak,
    #[default]
    None,
}

/// How much the output limits left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Omitted {
    pub files: usize,
    pub declarations: usize,
    pub excerpts: usize,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Stats {
    pub files_scanned: usize,
    pub files_judged: usize,
    pub declarations_judged: usize,
    /// How many paths were skipped, by the reason's name.
    pub skipped: BTreeMap<&'static str, usize>,
    pub requests: usize,
    pub cache_hits: usize,
    pub input_tokens: Tokens,
    pub cost_usd: f64,
    pub budget_spent: bool,
    pub elapsed_ms: u128,
}

impl Stats {
    pub fn add_walk(&mut self, inventory: &Inventory) {
        self.files_scanned += inventory.entries().len();
        for skipped in &inventory.skipped {
            *self.skipped.entry(skipped.reason.name()).or_default() += 1;
        }
    }
}
