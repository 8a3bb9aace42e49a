//! Haskell, where a function is its signature and all its equations.

use tree_sitter::Node;

use super::row::code;
use crate::lines::Text;
use crate::syntax::grammar::{Grammar, Meaning};
use crate::syntax::language::Language;
use crate::syntax::lexicon::{Lexicon, Quote};
use crate::syntax::naming;
use crate::syntax::symbol::{Declaration, Kind};

pub(super) static ROWS: &[Language] = &[Language {
    interpreters: &["runghc", "runhaskell"],
    lexicon: Lexicon {
        line_comments: &["--"],
        block_comment: Some(("{-", "-}")),
        quotes: &[Quote::DOUBLE, Quote::CHARACTER],
        has_heredocs: false,
    },
    ..code("haskell", &["hs"], GRAMMAR)
}];

const GRAMMAR: Grammar = Grammar {
    types: &["data_type", "newtype", "class", "type_synonym"],
    lead_ins: &["haddock"],
    has_bare_calls: true,
    meaning,
    finish: join_equations,
    parses_in_parts: false,
    has_angle_brackets: false,
    ..Grammar::new(|| tree_sitter_haskell::LANGUAGE.into())
};

fn meaning(node: Node, node_kind: &str, source: &str) -> Meaning {
    let kind = match node_kind {
        "signature" | "function" | "bind" => Kind::Function,
        "instance" => Kind::Extension,
        _ => return Meaning::ByTable,
    };
    let name = node.child_by_field_name("name");
    Meaning::declares(kind, name.map(|name| naming::written_name(name, source)))
}

fn join_equations(declarations: &mut Vec<Declaration>, _: &Text) {
    declarations.dedup_by(|next, first| {
        let is_same =
            [next.kind, first.kind] == [Kind::Function; 2] && next.name.own == first.name.own;
        if is_same {
            first.span.end = first.span.end.max(next.span.end);
        }
        is_same
    });
}
