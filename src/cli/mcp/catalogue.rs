//! The tools as a client sees them. Every word here is in every prompt, so there are few.
//!
//! Types are plain, because some clients refuse nullable ones. Unknown arguments are allowed,
//! because some clients add their own.

use serde::{Deserialize, Deserializer, de};
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Tool {
    Search,
    Show,
    Grep,
    Outline,
}

impl Tool {
    pub fn named(name: &Value) -> Option<Self> {
        Self::deserialize(name).ok()
    }
}

pub(super) fn descriptions() -> [Value; 4] {
    let path = json!({"type": "string", "description": "A directory or file to narrow it to"});
    [
        describe(
            "search",
            "Find code by what it does, or from a bug report or error message. Returns the best \
            declarations with their source. Ranked, not exhaustive.",
            json!({
                "query": {
                    "type": "string",
                    "description": "Six to ten words and identifiers that the code would use, or a message as it is",
                },
                "path": path,
                "brief": {"type": "boolean", "description": "Only the list, with a line of each. Often enough: start here"},
            }),
            &["query"],
        ),
        describe(
            "show",
            "Print whole declarations or lines, several a call.",
            json!({
                "targets": {
                    "type": "array",
                    "items": {"type": "string"},
                    "description": "Each NAME, Owner.member, PATH:NAME, PATH:LINE, PATH:A-B or PATH",
                },
                "text": {"type": "string", "description": "Or a stack trace, errors or a diff"},
            }),
            &[],
        ),
        describe(
            "grep",
            "List every line that matches a regex, under its declaration, definitions first.",
            json!({
                "pattern": {"type": "string"},
                "path": path,
                "word": {"type": "boolean", "description": "Whole words: every use of a name"},
                "ignore_case": {"type": "boolean"},
                "literal": {"type": "boolean"},
                "context": {"type": "integer", "description": "Lines around each match"},
            }),
            &["pattern"],
        ),
        describe(
            "outline",
            "List a file's declarations with their lines, or map a directory.",
            json!({"path": {"type": "string"}}),
            &[],
        ),
    ]
}

fn describe(name: &str, description: &str, mut properties: Value, required: &[&str]) -> Value {
    properties["max_output_bytes"] = json!({"type": "integer", "description": "0 is no limit"});
    json!({
        "name": name,
        "description": description,
        "inputSchema": {"type": "object", "properties": properties, "required": required},
        "annotations": {"readOnlyHint": true},
    })
}

/// What every tool may be given.
#[derive(Deserialize)]
pub(super) struct CommonArguments {
    pub path: Option<String>,
    pub max_output_bytes: Option<Whole>,
}

#[derive(Deserialize)]
pub(super) struct SearchArguments {
    pub query: String,
    pub brief: Option<bool>,
}

#[derive(Deserialize)]
pub(super) struct ShowArguments {
    pub targets: Option<Vec<String>>,
    pub text: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct GrepArguments {
    pub pattern: String,
    pub word: Option<bool>,
    pub ignore_case: Option<bool>,
    pub literal: Option<bool>,
    pub context: Option<Whole>,
}

/// An integer as JSON Schema means it, which may be written `2000.0`.
#[derive(Clone, Copy)]
pub(super) struct Whole(pub usize);

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = f64::deserialize(deserializer)?;
        if number < 0.0 || number.fract() != 0.0 {
            return Err(de::Error::custom(format!(
                "{number} is not a whole number, 0 or more"
            )));
        }
        Ok(Self(number as usize))
    }
}
