//! Ruby, where a call may define a method.

use tree_sitter::Node;

use super::row::{SCRIPT_LIKE, code};
use crate::syntax::grammar::{Grammar, Meaning};
use crate::syntax::language::{Language, Words};
use crate::syntax::naming::{self, text_of};
use crate::syntax::symbol::Kind;

/// Each takes the name first: `define_method(:audit) do`, `scope :open, -> { … }`.
const DEFINING_CALLS: Words = &["define_method", "define_singleton_method", "scope", "task"];

pub(super) static ROWS: &[Language] = &[Language {
    file_names: &["rakefile"],
    interpreters: &["ruby"],
    lexicon: SCRIPT_LIKE,
    ..code("ruby", &["rb", "rake", "gemspec"], GRAMMAR)
}];

const GRAMMAR: Grammar = Grammar {
    functions: &["method", "singleton_method"],
    types: &["class", "module"],
    bindings: &["assignment"],
    lambdas: &["lambda"],
    calls: &["call"],
    has_bare_calls: true,
    meaning,
    has_angle_brackets: false,
    ..Grammar::new(|| tree_sitter_ruby::LANGUAGE.into())
};

fn meaning(node: Node, node_kind: &str, source: &str) -> Meaning {
    let name = (node_kind == "call")
        .then(|| defined_name(node, source))
        .flatten();
    match name {
        Some(name) => Meaning::Declares(Kind::Function, naming::written_name(name, source)),
        None => Meaning::ByTable,
    }
}

fn defined_name<'t>(call: Node<'t>, source: &str) -> Option<Node<'t>> {
    let method = text_of(call.child_by_field_name("method")?, source);
    let arguments = call.child_by_field_name("arguments")?;
    let first = arguments
        .named_child(0)
        .filter(|_| DEFINING_CALLS.contains(&method))?;
    let body = call.child_by_field_name("block");
    body.or_else(|| naming::child_of_kind(arguments, "lambda"))?;
    match first.kind() {
        "simple_symbol" | "string" => Some(first),
        // `task audit: :environment do`
        _ => first.child_by_field_name("key"),
    }
}
