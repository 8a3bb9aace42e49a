//! What is known of one language: what its files are for, and how to read them.

use super::grammar::Grammar;
use super::headings::Markup;
use super::lexicon::Lexicon;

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
    pub(super) family: Option<&'static str>,
    pub(super) extensions: Words,
    /// Whole names, such as `Rakefile`.
    pub(super) file_names: Words,
    /// Programs that a `#!` line may name, without their version.
    pub(super) interpreters: Words,
}

/// How declarations are found.
#[derive(Debug)]
pub(super) enum Structure {
    Tree(Grammar),
    Headings(Markup),
    None,
}

impl Language {
    /// Whether a call in one language could name a declaration in the other.
    pub fn can_call(&self, other: &Self) -> bool {
        self.family.is_some() && self.family == other.family
    }

    pub(super) fn has_prototypes(&self) -> bool {
        self.family == Some("c")
    }

    pub(super) fn grammar(&self) -> Option<&Grammar> {
        match &self.structure {
            Structure::Tree(grammar) => Some(grammar),
            Structure::Headings(_) | Structure::None => None,
        }
    }
}
