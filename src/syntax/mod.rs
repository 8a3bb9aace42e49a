//! A file's *outline* cuts it into *units*: declarations, and blocks of whatever lies between them.
//!
//! Every word of a file is in exactly one unit, so a syntax error costs granularity, never evidence.

mod calls;
mod cut;
mod headings;
mod languages;
mod rough;
pub mod shape;
mod tree;

use std::path::Path;

pub use calls::{Call, calls};
pub use cut::MAX_UNIT_BYTES;
use languages::Structure;

use crate::cancel::Cancel;
use crate::lines::{LineRange, Span, Text};

/// A larger file is generated, and parsing it would take longer than the rest of the search.
pub const MAX_PARSED_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Function,
    /// A class, struct, interface or the like. Its unit is its header and fields, without its methods.
    Type,
    /// A named constant or table, a test suite, or a section of a document.
    Value,
    /// Text outside any declaration.
    Text,
}

#[derive(Clone, Debug)]
pub struct Unit {
    /// `Owner.member`. Text has no name.
    pub name: String,
    pub kind: Kind,
    /// With its comments and decorators.
    pub span: Span,
    pub lines: LineRange,
    /// Where its name is written. For a piece that does not hold its name, the start of `span`.
    pub anchor: usize,
    /// Where the names of the declarations around it are written, outermost first.
    pub headers: Vec<usize>,
    /// The types that it extends or implements, if it is a type.
    pub bases: Vec<String>,
    /// False for the later pieces of a declaration: fields after a method, blocks after the first.
    pub opens: bool,
}

impl Unit {
    /// `member`, of `Owner.member`.
    pub fn own_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    /// `Owner`, of `Owner.member`.
    pub fn owner(&self) -> Option<&str> {
        self.name.rsplit('.').nth(1)
    }
}

/// A declaration as a reader of one language finds it. Readers list them by start, outer before inner.
#[derive(Debug)]
struct Declaration {
    name: String,
    kind: Kind,
    span: Span,
    anchor: usize,
    bases: Vec<String>,
}

/// The units of a file, in order, by its grammar. Text in no known language is cut into blocks.
pub fn outline(path: &Path, text: &Text, cancel: &Cancel) -> Vec<Unit> {
    cut::units(
        text,
        match structure(path, text) {
            Some(Structure::Tree(grammar)) => match tree::declarations(grammar, text, cancel) {
                Some(parsed) if parsed.has_errors => {
                    rough::with_lost_functions(parsed.declarations, text)
                }
                Some(parsed) => parsed.declarations,
                None => rough::declarations(text),
            },
            Some(Structure::Headings(markup)) => headings::sections(*markup, text),
            None => Vec::new(),
        },
    )
}

/// Like [`outline`], but from indentation and the shape of lines: much faster, and now and
/// then a few lines off. Good enough to rank by and to point at, and to quote only what [`confirms`] passes.
pub fn rough_outline(path: &Path, text: &Text) -> Vec<Unit> {
    match structure(path, text) {
        Some(Structure::Tree(_)) => cut::units(text, rough::declarations(text)),
        _ => outline(path, text, &Cancel::default()),
    }
}

/// Whether a unit of a rough outline is fit to quote: by itself it parses, with no error, as one whole
/// declaration. That costs a small part of parsing its file.
pub fn confirms(path: &Path, text: &Text, unit: &Unit) -> bool {
    let Some(Structure::Tree(grammar)) = structure(path, text) else {
        return true;
    };
    let alone = Text::new(format!("{}\n", &text[unit.span.clone()]));
    let is_whole = |found: &[Unit]| matches!(found, [only] if only.span.len() == unit.span.len() && only.own_name() == unit.own_name());
    let parsed = unit
        .opens
        .then(|| tree::declarations(grammar, &alone, &Cancel::default()))
        .flatten();
    parsed.is_some_and(|parsed| {
        !parsed.has_errors && is_whole(&cut::units(&alone, parsed.declarations))
    })
}

fn structure(path: &Path, text: &Text) -> Option<&'static Structure> {
    let language =
        languages::of(path, text.line(1)).filter(|_| text.as_str().len() <= MAX_PARSED_BYTES)?;
    Some(&language.structure)
}

/// Whether a call in one file could name a declaration in the other.
pub fn same_family(a: &Path, b: &Path) -> bool {
    let family = |path| languages::of(path, "").map(|language| language.family);
    a.extension() == b.extension() || family(a).is_some() && family(a) == family(b)
}

/// Whether a file's name is that of a language in the table.
pub fn is_known(path: &Path) -> bool {
    languages::of(path, "").is_some()
}

pub fn has_grammar(path: &Path, text: &Text) -> bool {
    matches!(structure(path, text), Some(Structure::Tree(_)))
}

/// Whether a bare name can be a call in this file's language, as in Ruby and shell.
pub fn has_bare_calls(path: &Path, text: &Text) -> bool {
    matches!(structure(path, text), Some(Structure::Tree(grammar)) if grammar.bare_calls)
}
