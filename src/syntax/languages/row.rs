//! What the rows of the table start from.

use crate::syntax::grammar::Grammar;
use crate::syntax::language::{Language, Purpose, Reader, Structure, Words};
use crate::syntax::lexicon::{Lexicon, Quote};
use crate::syntax::readers;

pub(super) const C_LIKE: Lexicon = Lexicon {
    line_comments: &["//"],
    block_comment: Some(("/*", "*/")),
    quotes: &[Quote::long("\"\"\""), Quote::DOUBLE, Quote::CHARACTER],
    has_heredocs: false,
};

pub(super) const SCRIPT_LIKE: Lexicon = Lexicon {
    line_comments: &["#"],
    block_comment: None,
    quotes: &[Quote::DOUBLE, Quote::SINGLE],
    has_heredocs: true,
};

/// For a language of which nothing more is known.
pub(super) const ANY_MARKS: Lexicon = Lexicon {
    line_comments: &["//", "# ", "-- "],
    quotes: &[Quote::long("\"\"\""), Quote::DOUBLE, Quote::SINGLE],
    ..C_LIKE
};

/// Text that is cut where its indentation and blank lines say.
pub(super) const fn text(purpose: Purpose, extensions: Words) -> Language {
    read_by(readers::blocks, purpose, extensions)
}

pub(super) const fn read_by(reader: Reader, purpose: Purpose, extensions: Words) -> Language {
    Language {
        purpose,
        lexicon: ANY_MARKS,
        structure: Structure::Reader(reader),
        family: None,
        extensions,
        file_names: &[],
        stems: &[],
        interpreters: &[],
        true_extension: |_| None,
    }
}

pub(super) const fn code(family: &'static str, extensions: Words, grammar: Grammar) -> Language {
    Language {
        lexicon: C_LIKE,
        structure: Structure::Tree(grammar),
        family: Some(family),
        ..text(Purpose::Code, extensions)
    }
}
