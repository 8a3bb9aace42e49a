//! Finds declarations with tree-sitter, guided by a row of the language table.
//!
//! It walks the tree by hand, because compiling a `Query` can take longer than a whole search.

use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::languages::Grammar;
use super::shape::{self, CASES, SUITES};
use super::{Declaration, Kind};
use crate::cancel::Cancel;
use crate::lines::{Span, Text, clip};
use crate::words::identifiers;

/// Where functions nest, one longer than this is opened up.
const MODULE_LINES: usize = 80;
/// Declarations nest no deeper than this in code that people write. It also bounds the recursion.
const MAX_DEPTH: usize = 200;
const MAX_NAME_BYTES: usize = 120;

/// The parser reports progress about every hundred steps, and sound code takes under one step a
/// byte. Counting steps, not time, ends a runaway error recovery at the same place in every run.
const BYTES_PER_REPORT: usize = 8;
const SPARE_REPORTS: usize = 200;

pub(super) struct Parsed {
    pub declarations: Vec<Declaration>,
    pub has_errors: bool,
}

/// `None` if the parse was cancelled or ran away.
pub(super) fn declarations(grammar: &Grammar, text: &Text, cancel: &Cancel) -> Option<Parsed> {
    let mut parser = Parser::new();
    parser.set_language(&(grammar.load)()).ok()?;
    let mut reader = Reader {
        grammar,
        text,
        cancel,
        parser,
        found: Vec::new(),
        lead_in: None,
    };
    let tree = reader.parse(None)?;
    reader.children(tree.root_node(), Within::File, 0);
    Some(Parsed {
        declarations: reader.found,
        has_errors: tree.root_node().has_error(),
    })
}

/// The innermost declaration around a node.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    File,
    Type,
    Body,
}

struct Reader<'a> {
    grammar: &'a Grammar,
    text: &'a Text,
    cancel: &'a Cancel,
    parser: Parser,
    found: Vec<Declaration>,
    /// The latest unbroken run of comments and decorators.
    lead_in: Option<Span>,
}

impl<'a> Reader<'a> {
    fn parse(&mut self, part: Option<tree_sitter::Range>) -> Option<Tree> {
        let source = self.text.as_str().as_bytes();
        let bytes = part.map_or(source.len(), |part| part.end_byte - part.start_byte);
        let mut reports = 0..SPARE_REPORTS + bytes / BYTES_PER_REPORT;
        let mut progress = |_: &ParseState| match reports.next() {
            Some(_) if !self.cancel.is_raised() => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        };
        self.parser.reset();
        self.parser.set_included_ranges(part.as_slice()).ok()?;
        let options = ParseOptions::new().progress_callback(&mut progress);
        self.parser.parse_with_options(
            &mut |at, _| source.get(at..).unwrap_or_default(),
            None,
            Some(options),
        )
    }

    fn children(&mut self, node: Node, within: Within, depth: usize) {
        if depth < MAX_DEPTH && node.named_child_count() > 0 {
            node.named_children(&mut node.walk())
                .for_each(|child| self.visit(child, within, depth + 1));
        }
    }

    fn visit(&mut self, node: Node, within: Within, depth: usize) {
        let kind = node.kind();
        if kind.ends_with("comment") || self.grammar.lead_ins.contains(&kind) {
            return self.note_lead_in(node);
        }
        if self.grammar.macro_calls.contains(&kind) {
            return self.read_macro_body(node, within, depth);
        }
        let Some((kind, name, anchor)) = self.classify(node, within) else {
            return self.children(node, within, depth);
        };
        let (mut span, bases) = (
            node.byte_range(),
            if kind == Kind::Type {
                self.bases(node, anchor)
            } else {
                Vec::new()
            },
        );
        if let Some(lead_in) = self
            .lead_in
            .take()
            .filter(|lead_in| self.adjoins(lead_in, span.start))
        {
            span.start = lead_in.start;
        }
        self.found.push(Declaration {
            name,
            kind,
            span,
            anchor,
            bases,
        });
        match kind {
            Kind::Type => self.children(node, Within::Type, depth),
            Kind::Function if !self.grammar.nests || height(node) <= MODULE_LINES => {}
            _ => self.children(node, Within::Body, depth),
        }
    }

    /// What a node declares, if anything: its kind, its name, and where that is written.
    fn classify(&self, node: Node, within: Within) -> Option<(Kind, String, usize)> {
        let (grammar, kind) = (self.grammar, node.kind());
        let declared = if grammar.functions.contains(&kind) {
            // After an unknown macro, C++ takes `namespace detail { … }` for a function with no parameters.
            node.child_by_field_name("declarator")
                .is_none_or(|head| self.source(head).contains('('))
                .then_some(Kind::Function)?
        } else if grammar.types.contains(&kind) {
            // C writes `struct point` to use the type as well as to define it.
            (!kind.ends_with("_specifier") || node.child_by_field_name("body").is_some())
                .then_some(Kind::Type)?
        } else if grammar.bindings.contains(&kind) {
            return self.binding(node, within);
        } else if grammar.test_calls.contains(&kind) {
            return self.test(node);
        } else {
            return None;
        };
        let (name, anchor) = match name_node(node) {
            Some(name) => (self.spell(name), name.start_byte()),
            None if declared == Kind::Function => (self.keyword_name(node)?, node.start_byte()),
            None => return None,
        };
        let receiver = node.child_by_field_name("receiver").and_then(|receiver| {
            let written = self.source(receiver).split('[').next()?;
            identifiers(written).last().map(|span| &written[span])
        });
        Some((
            declared,
            receiver
                .map(|owner| format!("{owner}.{name}"))
                .unwrap_or(name),
            anchor,
        ))
    }

    fn binding(&self, node: Node, within: Within) -> Option<(Kind, String, usize)> {
        let value = ["value", "right"]
            .iter()
            .find_map(|field| node.child_by_field_name(field));
        // `export` also wraps declarations, which name themselves.
        if node.kind() == "export_statement" && value.is_none_or(|value| value.kind() == "class") {
            return None;
        }
        let lambda = self.lambda_in(value.unwrap_or(node), 3);
        let kind = match lambda {
            Some(_) if within != Within::Body || height(node) > 2 => Kind::Function,
            _ if value.is_some_and(|value| self.grammar.types.contains(&value.kind())) => {
                value.and_then(name_node).is_none().then_some(Kind::Type)?
            }
            None if within == Within::File && height(node) > 1 && node.kind() != "pair" => {
                if node.kind().contains("type") {
                    Kind::Type
                } else {
                    Kind::Value
                }
            }
            _ => return None,
        };
        let Some(written) = name_node(node) else {
            let own = lambda.and_then(|lambda| lambda.child_by_field_name("name"));
            return Some((
                kind,
                own.map_or("default".into(), |own| self.spell(own)),
                node.start_byte(),
            ));
        };
        let name = self.spell(written).replace(".prototype.", ".");
        let short = ["module.exports.", "exports.", "this."]
            .iter()
            .find_map(|prefix| name.strip_prefix(prefix));
        match (
            name.as_str(),
            lambda.and_then(|lambda| lambda.child_by_field_name("name")),
        ) {
            ("module.exports", Some(own)) => Some((kind, self.spell(own), own.start_byte())),
            ("module.exports", None) if lambda.is_none() => None,
            ("", _) => None,
            _ => Some((
                kind,
                short.unwrap_or(&name).to_owned(),
                written.start_byte(),
            )),
        }
    }

    /// The function that a value is, or wraps within `depth` levels: `memo(() => …)`.
    fn lambda_in<'t>(&self, value: Node<'t>, depth: usize) -> Option<Node<'t>> {
        if self.grammar.lambdas.contains(&value.kind()) {
            return Some(value);
        }
        let is_collection =
            ["object", "array", "class", "dictionary", "list", "hash"].contains(&value.kind());
        if depth <= 1 && !value.kind().starts_with("accessor") || is_collection {
            return None;
        }
        value
            .named_children(&mut value.walk())
            .find_map(|child| self.lambda_in(child, depth.saturating_sub(1)))
    }

    /// `describe("retries", …)` and `it("waits", …)`, also as `it.only` and `RSpec.describe`.
    fn test(&self, call: Node) -> Option<(Kind, String, usize)> {
        let callee = self.source(
            call.child_by_field_name("function")
                .or(call.child_by_field_name("method"))?,
        );
        let callee = clip(callee, MAX_NAME_BYTES).split('.').next()?;
        let kind = [(SUITES, Kind::Value), (CASES, Kind::Function)]
            .iter()
            .find(|(names, _)| names.contains(&callee))?
            .1;
        let arguments = call.child_by_field_name("arguments")?;
        let has_body =
            call.child_by_field_name("block").is_some() || self.lambda_in(arguments, 2).is_some();
        let title = clip(
            self.source(arguments.named_child(0).filter(|_| has_body)?),
            MAX_NAME_BYTES,
        );
        let title: Vec<_> = title
            .trim_matches(['"', '\'', '`'])
            .split(['.', ' ', '\n'])
            .filter(|w| !w.is_empty())
            .collect();
        Some((kind, title.join(" "), call.start_byte()))
    }

    fn read_macro_body(&mut self, call: Node, within: Within, depth: usize) {
        let Some(body) = call
            .children(&mut call.walk())
            .last()
            .filter(|_| within != Within::Body)
        else {
            return;
        };
        let source = self.source(body);
        if !source.starts_with('{')
            || !["fn ", "struct ", "enum ", "trait "]
                .iter()
                .any(|item| source.contains(item))
        {
            return;
        }
        let (Some(open), Some(close)) = (
            body.child(0),
            body.child(body.child_count().saturating_sub(1)),
        ) else {
            return;
        };
        let inside = tree_sitter::Range {
            start_byte: open.end_byte(),
            start_point: open.end_position(),
            end_byte: close.start_byte(),
            end_point: close.start_position(),
        };
        if let Some(tree) = self.parse(Some(inside)) {
            // Each level parses its text again, so macros may nest only a few deep.
            self.children(tree.root_node(), within, depth + MAX_DEPTH / 5);
        }
    }

    fn note_lead_in(&mut self, node: Node) {
        let mut span = node.start_byte()..node.start_byte() + self.source(node).trim_end().len();
        let line_start = self.text.line_span(self.text.line_at(span.start)).start;
        let before = self
            .text
            .as_str()
            .get(line_start..span.start)
            .unwrap_or_default();
        let trails_code = node.kind().ends_with("comment")
            && before.bytes().any(|byte| !byte.is_ascii_whitespace());
        match self.lead_in.take() {
            Some(run)
                if self.adjoins(&run, span.start) && (!trails_code || run.end > line_start) =>
            {
                span.start = run.start
            }
            _ if trails_code
                || self.source(node).starts_with("#!")
                || self.source(node).starts_with("//!") =>
            {
                return;
            }
            _ => {}
        }
        self.lead_in = Some(span);
    }

    /// Whether only modifiers and at most one line break stand between a lead-in and `start`.
    fn adjoins(&self, lead_in: &Span, start: usize) -> bool {
        self.text
            .as_str()
            .get(lead_in.end..start)
            .is_some_and(|gap| {
                gap.len() < MAX_NAME_BYTES
                    && gap.matches('\n').count() <= 1
                    && !gap.contains([';', '{', '}'])
            })
    }

    /// The capitalised names between a type's own name and its body.
    fn bases(&self, node: Node, anchor: usize) -> Vec<String> {
        let body = node
            .child_by_field_name("body")
            .map_or(node.end_byte(), |body| body.start_byte());
        let header = clip(
            self.text.as_str().get(anchor..body).unwrap_or_default(),
            4 * MAX_NAME_BYTES,
        );
        let mut bases = shape::bases(header);
        bases.extend(
            node.child_by_field_name("trait")
                .map(|name| self.spell(name)),
        );
        bases
    }

    /// For what has a keyword in place of a name: `init`, `constructor`, `operator +`.
    fn keyword_name(&self, node: Node) -> Option<String> {
        let head = clip(self.source(node), MAX_NAME_BYTES)
            .split(['(', '{', '['])
            .next()?;
        identifiers(head).last().map(|span| head[span].to_owned())
    }

    /// A name as people say it: `Pool<T>::acquire` is `Pool.acquire`.
    fn spell(&self, name: Node) -> String {
        let written = clip(self.source(name), MAX_NAME_BYTES);
        let (mut plain, mut depth) = (String::new(), 0usize);
        for c in written.chars() {
            match c {
                '<' if !plain.ends_with("operator")
                    && !plain.ends_with('<')
                    && !plain.is_empty() =>
                {
                    depth += 1
                }
                '>' if depth > 0 => depth -= 1,
                _ if depth == 0 && !c.is_whitespace() && !"\"'`".contains(c) => plain.push(c),
                _ => {}
            }
        }
        plain.replace("::", ".").trim_start_matches('.').to_owned()
    }

    fn source(&self, node: Node) -> &'a str {
        self.text
            .as_str()
            .get(node.byte_range())
            .unwrap_or_default()
    }
}

fn height(node: Node) -> usize {
    node.end_position().row - node.start_position().row + 1
}

/// Grammars agree on little more than these field names. C buries a name under its declarators.
fn name_node(node: Node) -> Option<Node> {
    let field = |node, names: &[&str]| {
        names
            .iter()
            .find_map(|name| Node::child_by_field_name(&node, name))
    };
    let mut name = field(node, &["name", "declarator", "left", "key", "property"])
        .or_else(|| {
            field(node, &["type"])
                .filter(|_| node.kind() == "impl_item" || node.kind() == "type_alias")
        })
        .or_else(|| {
            node.named_children(&mut node.walk())
                .find(|child| child.kind() == "variable_declaration")
        })?;
    loop {
        let kind = name.kind();
        let inner = match kind {
            "generic_type" | "reference_type" | "pointer_type" => field(name, &["type"]),
            "scoped_type_identifier" => field(name, &["name"]),
            "variable_declaration" => name.named_child(0),
            _ if kind.ends_with("declarator") => {
                field(name, &["declarator"]).or_else(|| name.named_child(0))
            }
            _ if kind.ends_with("_pattern") || kind == "pattern_list" => return None,
            _ => None,
        };
        match inner {
            Some(inner) => name = inner,
            None => return Some(name).filter(|name| !name.is_missing()),
        }
    }
}
