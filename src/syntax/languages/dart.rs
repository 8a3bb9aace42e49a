//! Dart, whose grammar keeps a function's name inside its signature.

use tree_sitter::Node;

use super::row::{C_LIKE, code};
use crate::syntax::grammar::{Grammar, Meaning};
use crate::syntax::language::Language;
use crate::syntax::lexicon::{Lexicon, Quote};
use crate::syntax::naming;
use crate::syntax::symbol::{Kind, Name};

#[rustfmt::skip]
pub(super) static ROWS: &[Language] = &[Language {
    lexicon: Lexicon {
        quotes: &[Quote::long("\"\"\""), Quote::long("'''"), Quote::DOUBLE, Quote::SINGLE],
        ..C_LIKE
    },
    ..code("dart", &["dart"], Grammar {
        types: &[
            "class_declaration", "enum_declaration", "mixin_declaration", "extension_declaration",
            "extension_type_declaration",
        ],
        bindings: &["static_final_declaration", "initialized_identifier"],
        lambdas: &["function_expression"],
        lead_ins: &["annotation"],
        calls: &["call_expression"],
        meaning,
        parses_in_parts: false,
        ..Grammar::new(|| tree_sitter_dart::LANGUAGE.into())
    })
}];

fn meaning(node: Node, node_kind: &str, source: &str) -> Meaning {
    match signature(node).filter(|_| node_kind.ends_with("declaration")) {
        Some(found) => Meaning::declares(Kind::Function, name(found, source)),
        None => Meaning::ByTable,
    }
}

/// The innermost signature that a node starts with.
fn signature(node: Node) -> Option<Node> {
    let mut cursor = node.walk();
    let found = node
        .named_children(&mut cursor)
        .find(|it| it.kind().ends_with("_signature"))?;
    signature(found).or(Some(found))
}

/// A named constructor, `Pool.empty`, has several parts. An operator has none.
fn name(signature: Node, source: &str) -> Option<Name> {
    let last_part = signature
        .children_by_field_name("name", &mut signature.walk())
        .last();
    let written = last_part.map(|part| naming::written_name(part, source));
    written.or_else(|| naming::keyword_name(signature, source))
}
