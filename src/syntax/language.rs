//! What is known of one language: what its files are for, and how to read them.

use super::grammar::Grammar;
use super::lexicon::Lexicon;
use super::readers::notebook;
use super::symbol::Declaration;
use crate::lines::{Span, Text};

pub(super) type Reader = fn(&Text, Lexicon) -> Vec<Declaration>;

pub(super) type Words = &'static [&'static str];

/// What files in a language are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Code,
    /// Code in which a bare word is a value.
    Shell,
    Prose,
    Settings,
    /// Records, logs, translations and lock files.
    Data,
    Unknown,
}

#[derive(Debug)]
pub struct Language {
    pub purpose: Purpose,
    pub lexicon: Lexicon,
    pub(super) structure: Structure,
    /// Languages of one family call each other: `.c` and `.h`, `.js` and `.ts`.
    pub family: Option<&'static str>,
    pub(super) extensions: Words,
    /// Whole names, such as `Rakefile`.
    pub(super) file_names: Words,
    /// Names that take any extension, as in `Dockerfile.dev`.
    pub(super) stems: Words,
    /// For an extension that several languages use: the one that a text would otherwise have.
    pub(super) true_extension: fn(&str) -> Option<&'static str>,
    /// Programs that a `#!` line may name, without their version.
    pub(super) interpreters: Words,
}

/// How declarations are found.
#[derive(Debug)]
pub(super) enum Structure {
    Tree(Grammar),
    Reader(Reader),
    /// With the grammar of its cells.
    Notebook(Grammar),
}

impl Language {
    /// Whether a call in one language could name a declaration in the other.
    pub fn can_call(&self, other: &Self) -> bool {
        self.family.is_some() && self.family == other.family
    }

    /// The parts of a text that are never printed or sent: a notebook's outputs.
    pub fn withheld(&self, text: &Text) -> Vec<Span> {
        match self.structure {
            Structure::Notebook(_) => notebook::outputs(text),
            Structure::Tree(_) | Structure::Reader(_) => Vec::new(),
        }
    }

    pub(super) fn has_prototypes(&self) -> bool {
        self.family == Some("c")
    }

    pub(super) fn grammar(&self) -> Option<&Grammar> {
        match &self.structure {
            Structure::Tree(grammar) => Some(grammar),
            Structure::Reader(_) | Structure::Notebook(_) => None,
        }
    }
}
