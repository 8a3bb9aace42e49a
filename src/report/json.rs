//! The values whose JSON is not just their fields.

use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use crate::code::excerpt::{Excerpt, SourceLine};
use crate::lines::LineRange;

/// Serialises as the schema's number, which rises only when a field changes its meaning or goes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Schema;

impl Serialize for Schema {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(1)
    }
}

/// A path as the caller would open it. In JSON, a byte that is not UTF-8 becomes U+FFFD.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ShownPath(pub PathBuf);

impl Serialize for ShownPath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.to_string_lossy())
    }
}

impl AsRef<Path> for ShownPath {
    fn as_ref(&self) -> &Path {
        &self.0
    }
}

/// From 0 to 1. JSON has four decimals of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Score(pub f32);

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64((f64::from(self.0) * 1e4).round() / 1e4)
    }
}

pub(super) fn numbered_line<S: Serializer>(
    line: &Option<SourceLine>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let fields =
        |line: &SourceLine| serde_json::json!({"line": line.number, "text": line.text.trim()});
    line.as_ref().map(fields).serialize(serializer)
}

/// Who judged a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum JudgeName {
    #[default]
    Local,
    Provider(&'static str),
}

impl JudgeName {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Local => "local",
            Self::Provider(name) => name,
        }
    }
}

impl Serialize for JudgeName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// An excerpt as one text.
#[derive(Serialize)]
struct JoinedExcerpt {
    #[serde(flatten)]
    lines: LineRange,
    text: String,
    #[serde(flatten)]
    cut: Option<Cut>,
    #[serde(flatten)]
    masking: Option<Masking>,
}

/// Present if an excerpt starts or ends inside a line.
#[derive(Serialize)]
struct Cut {
    partial: bool,
    column: usize,
}

/// Present if an excerpt has a secret hidden.
#[derive(Serialize)]
struct Masking {
    masked: bool,
    masked_lines: Vec<usize>,
}

impl From<&Excerpt> for JoinedExcerpt {
    fn from(excerpt: &Excerpt) -> Self {
        let texts: Vec<&str> = excerpt.lines.iter().map(|line| &*line.text).collect();
        let column = excerpt.first().column;
        let masked_lines: Vec<usize> = excerpt.masked_lines().collect();
        Self {
            lines: excerpt.range(),
            text: texts.join("\n"),
            cut: (column > 1 || excerpt.last().is_cut_short).then_some(Cut {
                partial: true,
                column,
            }),
            masking: (!masked_lines.is_empty()).then_some(Masking {
                masked: true,
                masked_lines,
            }),
        }
    }
}

pub(super) fn joined_excerpts<S: Serializer>(
    excerpts: &[Excerpt],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(excerpts.iter().map(JoinedExcerpt::from))
}
