//! JavaScript and TypeScript, by themselves and in the components of Vue, Svelte and Astro.

use tree_sitter::Node;

use super::row::{C_LIKE, code};
use crate::lines::{Span, Text};
use crate::syntax::grammar::{Grammar, Meaning};
use crate::syntax::language::{Language, Words};
use crate::syntax::lexicon::{Lexicon, Quote};
use crate::syntax::naming::{self, field, text_of};
use crate::syntax::symbol::Name;

const TYPESCRIPT: Grammar = grammar(|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into());

#[rustfmt::skip]
pub(super) static ROWS: &[Language] = &[
    Language {
        interpreters: &["node", "bun"],
        ..row(&["js", "jsx", "mjs", "cjs"], grammar(|| tree_sitter_javascript::LANGUAGE.into()))
    },
    Language { interpreters: &["deno", "ts-node", "tsx"], ..row(&["ts", "mts", "cts"], TYPESCRIPT) },
    row(&["tsx"], grammar(|| tree_sitter_typescript::LANGUAGE_TSX.into())),
    row(&["vue", "svelte", "astro"], Grammar {
        foreign_parts: markup,
        parses_in_parts: false,
        ..TYPESCRIPT
    }),
];

#[rustfmt::skip]
const fn row(extensions: Words, grammar: Grammar) -> Language {
    const QUOTES: &[Quote] = &[Quote::DOUBLE, Quote::SINGLE, Quote::long("`")];
    Language { lexicon: Lexicon { quotes: QUOTES, ..C_LIKE }, ..code("js", extensions, grammar) }
}

#[rustfmt::skip]
const fn grammar(load: fn() -> tree_sitter::Language) -> Grammar {
    Grammar {
        functions: &[
            "function_declaration", "generator_function_declaration", "method_definition",
            "function_signature", "abstract_method_signature",
        ],
        types: &[
            "class_declaration", "abstract_class_declaration", "class", "interface_declaration",
            "enum_declaration", "type_alias_declaration",
        ],
        modules: &["internal_module"],
        bindings: &[
            "variable_declarator", "assignment_expression", "pair", "field_definition",
            "public_field_definition", "export_statement",
        ],
        fields: &["property_signature", "method_signature", "enum_assignment"],
        lambdas: &["arrow_function", "function_expression", "generator_function"],
        lead_ins: &["decorator"],
        calls: &["call_expression"],
        meaning,
        ..Grammar::new(load)
    }
}

fn meaning(node: Node, node_kind: &str, source: &str) -> Meaning {
    if !matches!(
        node_kind,
        "export_statement" | "assignment_expression" | "variable_declarator"
    ) {
        return Meaning::ByTable;
    }
    let Some(value) = field(node, &["value", "right"]) else {
        // `export` also wraps declarations, which name themselves.
        return Meaning::Nothing;
    };
    let own_name = value
        .child_by_field_name("name")
        .filter(|_| value.kind().contains("function"));
    let own_name = own_name.map(|name| naming::written_name(name, source));
    match node_kind {
        "export_statement" if value.kind() == "class" => Meaning::Nothing,
        "export_statement" => {
            let keyword = node.child(1).unwrap_or(node).byte_range();
            Meaning::binds(own_name.or(Some(Name::plain("default", keyword))))
        }
        _ if text_of(value, source).starts_with("require(") => Meaning::Nothing,
        _ => Meaning::binds(without_exports(node, value, own_name, source)),
    }
}

/// The name that a binding gives, less CommonJS's ways of exporting it.
fn without_exports(
    binding: Node,
    value: Node,
    own_name: Option<Name>,
    source: &str,
) -> Option<Name> {
    let mut name = naming::declared_name(binding, source)?;
    let parts: Vec<&str> = name.parts().collect();
    let exporting_parts = match parts[..] {
        ["module", "exports"] if own_name.is_some() || !value.kind().contains("function") => {
            return own_name;
        }
        ["module", "exports", _, ..] => 2,
        ["exports" | "this", _, ..] => 1,
        _ => 0,
    };
    name.qualifiers.drain(..exporting_parts);
    Some(name)
}

/// All of a component but its scripts, and Astro's code between two lines of `---`.
fn markup(text: &Text) -> Vec<Span> {
    let source = text.as_str();
    let front_matter = source
        .strip_prefix("---")
        .and_then(|rest| Some(3..3 + rest.find("\n---")? + 1));
    let mut parts = Vec::new();
    let mut start = 0;
    let mut script = front_matter.or_else(|| next_script(source, 0));
    while let Some(found) = script {
        parts.push(start..found.start);
        start = found.end;
        script = next_script(source, start);
    }
    parts.push(start..source.len());
    parts
}

fn next_script(source: &str, from: usize) -> Option<Span> {
    let tag = from + source[from..].find("<script")?;
    // An attribute may hold a `>`, as in `generic="T extends Map<K, V>"`.
    let mut is_quoted = false;
    let tag_length = source[tag..].find(|c| {
        is_quoted ^= c == '"';
        c == '>' && !is_quoted
    })?;
    let start = tag + tag_length + 1;
    let length = source[start..].find("</script");
    Some(start..length.map_or(source.len(), |length| start + length))
}
