//! Zig, where a type is a constant's value.

use tree_sitter::Node;

use super::row::{C_LIKE, code};
use crate::syntax::grammar::{Grammar, Meaning};
use crate::syntax::language::Language;
use crate::syntax::lexicon::Lexicon;
use crate::syntax::naming::{self, child_of_kind, text_of};
use crate::syntax::symbol::Kind;

pub(super) static ROWS: &[Language] = &[Language {
    lexicon: Lexicon {
        block_comment: None,
        ..C_LIKE
    },
    ..code("zig", &["zig"], GRAMMAR)
}];

const GRAMMAR: Grammar = Grammar {
    functions: &["function_declaration"],
    fields: &["container_field"],
    meaning,
    parses_in_parts: false,
    ..Grammar::new(|| tree_sitter_zig::LANGUAGE.into())
};

fn meaning(node: Node, node_kind: &str, source: &str) -> Meaning {
    match node_kind {
        "variable_declaration" => constant(node, source).unwrap_or(Meaning::Nothing),
        "test_declaration" => {
            let title = node.named_child(0).filter(|it| it.kind() != "block");
            Meaning::declares(Kind::Test, title.map(|it| naming::title(node, it, source)))
        }
        _ => Meaning::ByTable,
    }
}

fn constant(node: Node, source: &str) -> Option<Meaning> {
    let name = naming::written_name(child_of_kind(node, "identifier")?, source);
    let value = node.named_children(&mut node.walk()).last()?;
    if value.kind().ends_with("_declaration") {
        Some(Meaning::Declares(Kind::Type, name))
    } else {
        let is_import = text_of(value, source).starts_with("@import");
        (!is_import).then_some(Meaning::Binds(name))
    }
}
