//! A *forecast* is what `--dry-run` tells: the first requests, and the most that a search could cost.

use serde::Serialize;
use serde_json::Value;

use super::json::{JudgeName, Schema};
use crate::tokens::Tokens;

#[derive(Debug, Serialize)]
pub struct Forecast {
    pub schema: Schema,
    /// Always true, so that a script cannot take this for a report.
    pub dry_run: bool,
    pub judge: JudgeName,
    /// `None` if no provider is set up.
    #[serde(skip)]
    pub destination: Option<Destination>,
    pub first_round_tokens: Tokens,
    pub max_tokens: Tokens,
    pub max_cost_usd: f64,
    pub requests: Vec<ForecastRequest>,
}

#[derive(Debug)]
pub struct Destination {
    pub model: String,
    pub base_url: String,
}

#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct ForecastRequest {
    pub body: Value,
    #[serde(skip)]
    pub tokens: Tokens,
    #[serde(skip)]
    pub items: Vec<ForecastItem>,
}

#[derive(Debug)]
pub struct ForecastItem {
    /// Its kind, its path, and any name.
    pub description: String,
    pub bytes: usize,
}
