//! What a report says of one file: its declarations, and the source that is shown for them.

use serde::{Serialize, Serializer};

use super::json::{Score, ShownPath, joined_excerpts, numbered_line};
use crate::code::Class;
use crate::code::excerpt::{Excerpt, SourceLine};
use crate::code::references::Relation;
use crate::lines::LineRange;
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

    /// Sets `excerpts` to what the declarations show.
    pub fn gather_excerpts(&mut self) {
        let shown = self.declarations.iter().flat_map(|it| &it.source);
        let mut lines: Vec<SourceLine> = shown.flat_map(|it| it.lines.iter().cloned()).collect();
        lines.sort_by_key(|line| line.span.start);
        // Two declarations may share a line.
        lines.dedup_by(|later, kept| later.span.start <= kept.span.end);
        self.excerpts = Excerpt::runs(&lines);
    }

    pub fn mark_as_changed(&mut self) {
        self.has_changed = true;
        self.source_omitted = true;
        self.declarations.clear();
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
    /// The local ranking is sure of it, and the judge said no.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub turned_down: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relation: Option<Relation>,
    /// The line that has most of the question, or a part of it.
    #[serde(
        skip_serializing_if = "Option::is_none",
        serialize_with = "numbered_line"
    )]
    pub telling_line: Option<SourceLine>,
    /// It has a line of its own in the text's list.
    #[serde(skip)]
    pub is_entry: bool,
    /// Its relation is to the best declaration, whose callers and callees the text names together.
    #[serde(skip)]
    pub is_named_with_best: bool,
    /// The lines of the symbol that it is all or part of.
    #[serde(skip)]
    pub whole: LineRange,
    #[serde(skip)]
    pub pointer: Pointer,
    /// What is shown of it. A lead has none.
    #[serde(skip)]
    pub source: Vec<Excerpt>,
}

impl Declaration {
    pub fn without_source(&self) -> Self {
        Self {
            name: self.name.clone(),
            telling_line: self.telling_line.clone(),
            pointer: self.pointer.clone(),
            source: Vec::new(),
            ..*self
        }
    }

    pub fn source_bytes(&self) -> usize {
        self.source.iter().map(Excerpt::bytes).sum()
    }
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
