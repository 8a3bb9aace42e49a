//! Elixir, where every declaration is a call.

use tree_sitter::Node;

use super::row::{SCRIPT_LIKE, code};
use crate::syntax::grammar::{Grammar, Meaning};
use crate::syntax::language::Language;
use crate::syntax::lexicon::{Lexicon, Quote};
use crate::syntax::naming::{self, child_of_kind, text_of};
use crate::syntax::shape;
use crate::syntax::symbol::Kind;

pub(super) static ROWS: &[Language] = &[Language {
    interpreters: &["elixir"],
    lexicon: Lexicon {
        quotes: &[Quote::long("\"\"\""), Quote::DOUBLE],
        has_heredocs: false,
        ..SCRIPT_LIKE
    },
    ..code("elixir", &["ex", "exs"], GRAMMAR)
}];

const GRAMMAR: Grammar = Grammar {
    meaning,
    parses_in_parts: false,
    has_angle_brackets: false,
    ..Grammar::new(|| tree_sitter_elixir::LANGUAGE.into())
};

fn meaning(node: Node, node_kind: &str, source: &str) -> Meaning {
    let found = match node_kind {
        "call" => definition(node, source),
        "unary_operator" if text_of(node, source).starts_with('@') => attribute(node, source),
        _ => None,
    };
    found.unwrap_or(Meaning::Nothing)
}

fn definition(call: Node, source: &str) -> Option<Meaning> {
    let keyword = text_of(call.child_by_field_name("target")?, source);
    let mut subject = child_of_kind(call, "arguments")?.named_child(0)?;
    let kind = match keyword {
        "defmodule" | "defprotocol" => Kind::Type,
        "defimpl" => Kind::Extension,
        "def" | "defp" | "defmacro" | "defmacrop" | "defguard" | "defguardp" | "defdelegate" => {
            // The name is inside any guard and any arguments: `wait(n) when n > 0`.
            while let Some(inner) = naming::field(subject, &["left", "target"]) {
                subject = inner;
            }
            Kind::Function
        }
        _ => {
            let kind = shape::kind_of_test_call(keyword)?;
            return Some(Meaning::Declares(
                kind,
                naming::title(call, subject, source),
            ));
        }
    };
    Some(Meaning::Declares(
        kind,
        naming::written_name(subject, source),
    ))
}

fn attribute(node: Node, source: &str) -> Option<Meaning> {
    let name = node
        .child_by_field_name("operand")?
        .child_by_field_name("target")?;
    match text_of(name, source) {
        "doc" | "spec" | "impl" | "tag" | "deprecated" => Some(Meaning::LeadIn),
        "moduledoc" | "typedoc" | "type" | "typep" | "callback" | "behaviour" | "derive" => None,
        _ => Some(Meaning::Binds(naming::written_name(name, source))),
    }
}
