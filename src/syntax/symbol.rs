//! A *symbol* is a named part of a file: a function, a type, a constant, a test or a section.

use serde::Serialize;

use crate::lines::{LineRange, Span, Text};

/// A signature that runs longer than this is cut.
const MAX_SIGNATURE_LINES: usize = 12;
/// In minified code, a signature is sought this far on each side of the name.
const SIGNATURE_REACH_BYTES: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Function,
    /// A function that belongs to a type.
    Method,
    /// A class, struct, interface or the like.
    Type,
    /// Adds members to a type that is declared elsewhere, as Rust's `impl` does.
    Extension,
    /// A namespace or an inline module.
    Module,
    /// A named constant or table.
    Value,
    /// A short value at the top of a file that is not named as a constant.
    Variable,
    /// A short member of a type, or a key inside a key that is read as one.
    Field,
    /// A key or a block of a settings file.
    Key,
    Test,
    /// A group of tests.
    Suite,
    /// A part of a document, under a heading.
    Section,
    /// Text that declares nothing. It goes by its first line, or by no name.
    Text,
}

impl Kind {
    pub fn is_function(self) -> bool {
        matches!(self, Self::Function | Self::Method | Self::Test)
    }

    pub fn is_type(self) -> bool {
        matches!(self, Self::Type | Self::Extension)
    }

    /// It can be asked for by name, but is ranked and quoted with what is around it.
    pub fn is_minor(self) -> bool {
        matches!(self, Self::Variable | Self::Field)
    }

    /// Modules, sections and plain text only group. What is inside any other symbol goes by its name too, as
    /// `Pool.acquire` does.
    pub fn is_declaration(self) -> bool {
        !matches!(self, Self::Module | Self::Section | Self::Text)
    }
}

/// A symbol's place in its outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId(pub(super) usize);

/// A name as it is written, taken apart: `Pool<T>::acquire` is `acquire`, qualified by `Pool`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Name {
    /// Outermost first.
    pub qualifiers: Vec<String>,
    pub own: String,
    /// Where it is written.
    pub span: Span,
}

impl Name {
    pub(super) fn plain(own: impl Into<String>, span: Span) -> Self {
        Self {
            qualifiers: Vec::new(),
            own: own.into(),
            span,
        }
    }

    /// The qualifiers, and then its own part.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = &str> {
        let parts = self.qualifiers.iter().chain([&self.own]);
        parts.map(String::as_str)
    }
}

/// A symbol as a reader finds it, before it has a place in a tree.
#[derive(Clone, Debug)]
pub(super) struct Declaration {
    pub name: Name,
    pub kind: Kind,
    pub span: Span,
    pub bases: Vec<String>,
}

impl Declaration {
    pub fn new(kind: Kind, name: Name, span: Span) -> Self {
        Self {
            name,
            kind,
            span,
            bases: Vec::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: Name,
    /// What a report calls it: `Owner.member`, or its whole path if that would not tell it apart.
    pub label: String,
    pub kind: Kind,
    /// All of it: its comments and decorators, its body, and its members.
    pub span: Span,
    pub lines: LineRange,
    pub parent: Option<SymbolId>,
    /// The types that it extends or implements.
    pub bases: Vec<String>,
}

impl Symbol {
    /// The line that holds its name, and those after it until its parentheses close.
    pub fn signature(&self, text: &Text) -> Span {
        let name = self.name.span.start;
        let first = text.line_at(name);
        let last = (first + MAX_SIGNATURE_LINES - 1).min(self.lines.end);
        let source = text.as_str();
        let earliest = source.ceil_char_boundary(name.saturating_sub(SIGNATURE_REACH_BYTES));
        let latest = source.floor_char_boundary(name + SIGNATURE_REACH_BYTES);
        let start = text
            .line_span(first)
            .start
            .max(self.span.start)
            .max(earliest);
        let mut end = name;
        for line in first..=last {
            end = text
                .line_span(line)
                .end
                .min(self.span.end)
                .min(latest)
                .max(name);
            let so_far = &text[name..end];
            let is_open = so_far.matches('(').count() > so_far.matches(')').count();
            // The parenthesis of `it("waits", () => {` closes only after the body.
            if !is_open || so_far.ends_with('{') {
                break;
            }
        }
        start..end
    }
}

impl From<&Symbol> for Declaration {
    fn from(symbol: &Symbol) -> Self {
        Self {
            name: symbol.name.clone(),
            kind: symbol.kind,
            span: symbol.span.clone(),
            bases: symbol.bases.clone(),
        }
    }
}
