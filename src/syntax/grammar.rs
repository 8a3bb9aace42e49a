//! A *grammar* is a tree-sitter parser, and which of its kinds of node are declarations.

use tree_sitter::Node;

use super::symbol::{Declaration, Kind, Name};
use crate::lines::{Span, Text};

pub(super) type NodeKinds = &'static [&'static str];

/// Any node of a kind that is not named here is searched for the nodes inside it, which is how
/// declarations under `#ifdef`, `if` and `export` are found.
#[derive(Debug)]
pub(super) struct Grammar {
    pub load: fn() -> tree_sitter::Language,
    /// `def f(): …`
    pub functions: NodeKinds,
    /// `class C: …`
    pub types: NodeKinds,
    /// `namespace n { … }`
    pub modules: NodeKinds,
    /// Names given to a value: `const f = () => …`, `LIMIT = 3`.
    pub bindings: NodeKinds,
    /// The fields of a type, and the variants of an enum.
    pub fields: NodeKinds,
    /// Values that make a binding a function: `() => …`.
    pub lambdas: NodeKinds,
    /// Besides comments, what belongs to the declaration that follows it: `@property`, `#[test]`.
    pub lead_ins: NodeKinds,
    /// Calls that may declare a test or a handler: `it("waits", …)`, `app.get("/", …)`.
    pub calls: NodeKinds,
    /// Calls whose last child is source that the grammar leaves unparsed: `cfg_rt! { fn f() {} }`.
    pub macro_calls: NodeKinds,
    /// The shapes of its lines tell well enough where symbols end to parse a file without some.
    pub parses_in_parts: bool,
    /// Asked about each node before the table is, with the node's kind and the file's text.
    pub meaning: fn(Node, &str, &str) -> Meaning,
    /// The parts of a text that the parser should not see, in order and apart.
    pub foreign_parts: fn(&Text) -> Vec<Span>,
    /// Has the last word on what was found.
    pub finish: fn(&mut Vec<Declaration>, &Text),
    /// `<` may open a list of types. Where it only compares, any number of them is cheap to parse.
    pub has_angle_brackets: bool,
    /// A call needs no parentheses: `retry_later 3`.
    pub has_bare_calls: bool,
}

/// What a node is, where its kind does not say.
pub(super) enum Meaning {
    ByTable,
    Declares(Kind, Name),
    /// It is a binding of this name.
    Binds(Name),
    LeadIn,
    /// It declares nothing, though what is inside it may.
    Nothing,
}

impl Meaning {
    pub fn declares(kind: Kind, name: Option<Name>) -> Self {
        name.map_or(Self::Nothing, |name| Self::Declares(kind, name))
    }

    pub fn binds(name: Option<Name>) -> Self {
        name.map_or(Self::Nothing, Self::Binds)
    }
}

impl Grammar {
    /// A grammar in which nothing is a declaration yet.
    pub const fn new(load: fn() -> tree_sitter::Language) -> Self {
        Self {
            load,
            functions: &[],
            types: &[],
            modules: &[],
            bindings: &[],
            lambdas: &[],
            lead_ins: &[],
            fields: &[],
            calls: &[],
            macro_calls: &[],
            parses_in_parts: true,
            meaning: |_, _, _| Meaning::ByTable,
            foreign_parts: |_| Vec::new(),
            finish: |_, _| {},
            has_angle_brackets: true,
            has_bare_calls: false,
        }
    }
}
