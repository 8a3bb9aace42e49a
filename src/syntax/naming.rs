//! Reads a declaration's name out of a syntax tree. Grammars agree on little but a few field names.

use tree_sitter::Node;

use super::symbol::Name;
use crate::lines::{Span, clip};
use crate::words::identifiers;

pub(super) const MAX_NAME_BYTES: usize = 120;

const QUOTES: [char; 3] = ['"', '\'', '`'];

pub(super) fn text_of<'a>(node: Node, source: &'a str) -> &'a str {
    source.get(node.byte_range()).unwrap_or_default()
}

/// The first of these fields that a node has.
pub(super) fn field<'t>(node: Node<'t>, names: &[&str]) -> Option<Node<'t>> {
    names.iter().find_map(|name| node.child_by_field_name(name))
}

pub(super) fn child_of_kind<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    node.named_children(&mut node.walk())
        .find(|child| child.kind() == kind)
}

/// The name that a declaration gives, with Go's receiver as its qualifier.
pub(super) fn declared_name(declaration: Node, source: &str) -> Option<Name> {
    let mut name = written_name(name_node(declaration)?, source);
    if let Some(receiver) = declaration.child_by_field_name("receiver") {
        let without_generics = text_of(receiver, source).split('[').next()?;
        let owner = identifiers(without_generics).last();
        name.qualifiers
            .extend(owner.map(|span| without_generics[span].to_owned()));
    }
    Some(name)
}

/// A name as people say it: `Pool<T>::acquire` is `acquire`, qualified by `Pool`.
pub(super) fn written_name(node: Node, source: &str) -> Name {
    let text = clip(text_of(node, source), MAX_NAME_BYTES);
    // Kotlin's `a name with spaces`, or a key that is a string.
    if let Some(quoted) = text.strip_prefix(QUOTES) {
        let own = quoted.trim_end_matches(QUOTES).lines().next();
        return Name::plain(own.unwrap_or_default(), node.byte_range());
    }
    // `Money::operator bool() const` keeps its space, and ends before its parentheses.
    let conversion = text
        .find("operator ")
        .filter(|&at| text[at + 9..].starts_with(char::is_alphabetic));
    let (path, conversion) = text.split_at(conversion.unwrap_or(text.len()));
    let written = without_generics(path.trim_start_matches('$'));
    let mut parts: Vec<String> = written
        .split([':', '.'])
        .chain(conversion.split('(').next())
        .filter(|part| !part.is_empty())
        .map(Into::into)
        .collect();
    let own = parts.pop().unwrap_or_default();
    parts.retain(|qualifier| qualifier != "prototype");
    Name {
        qualifiers: parts,
        own,
        span: node.byte_range(),
    }
}

/// For what has a keyword in place of a name: `init`, `constructor`, `operator +`.
pub(super) fn keyword_name(declaration: Node, source: &str) -> Option<Name> {
    let text = clip(text_of(declaration, source), MAX_NAME_BYTES);
    let head = text.split(['(', '{', '[']).next()?;
    let keyword = identifiers(head).last()?;
    let start = declaration.start_byte();
    Some(Name::plain(
        &head[keyword.clone()],
        start..start + keyword.end,
    ))
}

/// The first argument of `it("waits", …)`, on one line and without its quotes.
pub(super) fn title(call: Node, title: Node, source: &str) -> Name {
    let written = clip(text_of(title, source), MAX_NAME_BYTES).trim_matches(QUOTES);
    let words: Vec<&str> = written.split_whitespace().collect();
    Name::plain(words.join(" "), call.start_byte()..title.end_byte())
}

/// `post /orders`, from `router.post("/orders", …)`.
pub(super) fn handler_name(verb: Span, subject: Node, source: &str) -> Name {
    let written = clip(text_of(subject, source), MAX_NAME_BYTES).trim_matches(QUOTES);
    let own = format!(
        "{} {}",
        &source[verb.clone()],
        written.lines().next().unwrap_or_default()
    );
    Name::plain(own, verb.start..subject.end_byte())
}

/// The node that holds a declaration's name. C buries it under declarators.
pub(super) fn name_node(declaration: Node) -> Option<Node> {
    let mut name = match declaration.kind() {
        "impl_item" | "type_alias" => field(declaration, &["name", "type"]),
        _ => field(
            declaration,
            &["name", "declarator", "left", "key", "property", "pattern"],
        ),
    }
    .or_else(|| child_of_kind(declaration, "variable_declaration"))
    .or_else(|| child_of_kind(declaration, "variable_list")?.named_child(0))?;
    loop {
        let inner = match name.kind() {
            "generic_type" | "reference_type" | "pointer_type" => field(name, &["type"]),
            "scoped_type_identifier" => field(name, &["name"]),
            "variable_declaration" => name.named_child(0),
            kind if kind.ends_with("declarator") => {
                field(name, &["declarator"]).or_else(|| name.named_child(0))
            }
            // A pattern gives several names, and the declaration has none of its own.
            kind if kind.ends_with("_pattern") || kind == "pattern_list" => return None,
            _ => None,
        };
        match inner {
            Some(inner) => name = inner,
            None => return (!name.is_missing()).then_some(name),
        }
    }
}

/// Also drops spaces and quotes. The `<` of `operator<` and `operator<<` is part of the name.
fn without_generics(written: &str) -> String {
    let mut plain = String::new();
    let mut depth = 0usize;
    for c in written.chars() {
        match c {
            '<' if !(plain.is_empty() || plain.ends_with("operator") || plain.ends_with('<')) => {
                depth += 1;
            }
            '>' if depth > 0 => depth -= 1,
            _ if depth == 0 && !c.is_whitespace() && !"\"'`".contains(c) => plain.push(c),
            _ => {}
        }
    }
    plain
}
