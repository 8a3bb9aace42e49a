//! How a command ended, and the issues and warnings that say why.

use std::ffi::OsStr;
use std::path::PathBuf;

use serde::{Serialize, Serializer};

use crate::cancel::Stop;

/// A notice names this many paths, and counts the rest.
const NAMED_PATHS: usize = 3;

/// Whether the plan was carried out. It says nothing of how good the answer is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Complete,
    Incomplete,
    Interrupted,
}

impl Status {
    pub fn new(stop: Option<Stop>, issues: &[Notice]) -> Self {
        match stop {
            Some(Stop::Interrupted) => Self::Interrupted,
            _ if issues.is_empty() => Self::Complete,
            _ => Self::Incomplete,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Complete => "complete",
            Self::Incomplete => "incomplete",
            Self::Interrupted => "interrupted",
        }
    }
}

impl Serialize for Status {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// An *issue*, which makes a result incomplete, or a *warning*, which does not.
#[derive(Clone, Debug, Serialize)]
pub struct Notice {
    pub kind: NoticeKind,
    pub count: usize,
    /// The cause and, where there is one, the next step.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum NoticeKind {
    Interrupted,
    Timeout,
    RequestLimit,
    EntryLimit,
    SourceChanged,
    Unreadable,
    FileTooLarge,
    LittleSearched,
    SkippedMatch,
    SourceAsBinary,
    NotUtf8,
    /// A word of the question was taken for a slip.
    Respelled,
    OtherLanguage,
    CacheCorrupt,
    CacheUnusable,
    TraceIncomplete,
    /// A name, a path or a line that was asked for is not there.
    NotFound,
    /// A path that was named is there, and may not be read.
    Refused,
    /// There may be more declarations of a name than were looked for.
    MoreNamesakes,
    /// Places in a pasted text that are in no eligible file.
    OutsideProject,
    /// Nothing was found, and some paths were skipped by rule.
    NotSearched,
    /// For a format that cannot say which of its lines are masked.
    Masked,
    /// One of a provider's failures, by its name.
    #[serde(untagged)]
    Provider(&'static str),
}

impl NoticeKind {
    /// It says that what was asked for is not to be had, and not that the looking failed.
    pub fn is_about_a_target(self) -> bool {
        matches!(self, Self::NotFound | Self::Refused)
    }
}

impl Notice {
    pub fn new(kind: NoticeKind, count: usize, detail: impl Into<String>) -> Self {
        Self {
            kind,
            count,
            detail: detail.into(),
        }
    }

    /// "`what`: a, b, c and 4 more." `None` if there are no paths.
    pub fn about_paths(kind: NoticeKind, what: &str, paths: &[PathBuf]) -> Option<Self> {
        let detail = format!("{what}: {}.", name_some(paths));
        (!paths.is_empty()).then(|| Self::new(kind, paths.len(), detail))
    }
}

impl From<Stop> for Notice {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Interrupted => Self::new(
                NoticeKind::Interrupted,
                1,
                "Interrupted. This is what was found so far.",
            ),
            Stop::TimedOut(limit) => Self::new(
                NoticeKind::Timeout,
                1,
                format!("Stopped after {limit:?}. Raise --timeout, or narrow the search."),
            ),
        }
    }
}

/// "a, b, c and 4 more"
pub fn name_some(names: &[impl AsRef<OsStr>]) -> String {
    let named = names.iter().take(NAMED_PATHS);
    let named: Vec<_> = named.map(|it| it.as_ref().to_string_lossy()).collect();
    match names.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}
