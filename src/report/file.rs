//! What a report says of one file: its declarations, and the source that is shown for them.

use serde::{Serialize, Serializer};

use super::json::{Score, ShownPath, joined_excerpts};
use crate::code::Class;
use crate::code::excerpt::{Excerpt, SourceLine};
use crate::code::references::Relation;
use crate::lines::{LineRange, Span};
use crate::syntax::Kind;

#[derive(Clone, Debug, Default, Serialize)]
pub struct FileReport {
    pub path: ShownPath,
    pub score: Score,
    pub judged: bool,
    pub roles: Vec<Role>,
    pub class: Class,
    /// The identical, compiled or look-alike files that this one stands for.
    pub copies: Vec<ShownPath>,
    /// It has source to show that is not shown, because of a limit or because it changed.
    pub source_omitted: bool,
    /// Best first.
    pub declarations: Vec<Declaration>,
    /// In order and apart. They hold what all the declarations show.
    #[serde(serialize_with = "joined_excerpts")]
    pub excerpts: Vec<Excerpt>,
    /// It changed during the search, so nothing is said of what is in it.
    #[serde(skip)]
    pub has_changed: bool,
}

impl FileReport {
    /// A copy of all but its declarations and excerpts.
    pub fn without_contents(&self) -> Self {
        Self {
            path: self.path.clone(),
            roles: self.roles.clone(),
            copies: self.copies.clone(),
            declarations: Vec::new(),
            excerpts: Vec::new(),
            ..*self
        }
    }

    pub fn mark_as_changed(&mut self) {
        self.has_changed = true;
        self.declarations.clear();
        self.excerpts.clear();
    }
}

/// A unit that is shown, or a *lead*: one that is only pointed at.
#[derive(Clone, Debug, Serialize)]
pub struct Declaration {
    /// Empty for text outside any symbol.
    pub name: String,
    pub kind: Kind,
    #[serde(flatten)]
    pub lines: LineRange,
    pub score: Score,
    /// Whether the judge read its body.
    pub judged: bool,
    pub selected: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relation: Option<Relation>,
    /// The lines of the symbol that it is all or part of.
    #[serde(skip)]
    pub whole: LineRange,
    #[serde(skip)]
    pub pointer: Pointer,
    /// The parts of its file's excerpts that are there for it. A lead has none.
    #[serde(skip)]
    pub shown: Vec<Span>,
}

/// Where an editor should jump to: a name, or in loose text its best term.
#[derive(Clone, Debug)]
pub struct Pointer {
    pub line: SourceLine,
    /// In bytes from 1, in the file as it is saved.
    pub column: usize,
}

impl Pointer {
    /// Points at the byte of the file at `offset`, which is within `line`.
    pub fn new(line: SourceLine, offset: usize) -> Self {
        Self {
            column: line.column + offset - line.span.start,
            line,
        }
    }
}

/// What a file is to the question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Implementation,
    Caller,
    Test,
    Fixture,
    Helper,
}

impl Role {
    pub const ALL: [Self; 5] = [
        Self::Implementation,
        Self::Caller,
        Self::Test,
        Self::Fixture,
        Self::Helper,
    ];
    /// The roles that a file of `class` has if nobody has judged it. Source has the role `of_source`.
    pub fn suggested_by(class: Class, of_source: Self) -> Vec<Self> {
        match class {
            Class::Source | Class::Derived => vec![of_source],
            Class::Test => vec![Self::Test],
            Class::Fixture => vec![Self::Fixture],
            Class::Example => vec![Self::Caller],
            Class::Documentation | Class::Configuration | Class::Data => Vec::new(),
        }
    }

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

impl Serialize for Role {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
