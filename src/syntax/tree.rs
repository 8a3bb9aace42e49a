//! Finds declarations in a syntax tree, guided by a row of the language table.
//!
//! It walks the tree by hand, because compiling a tree-sitter query can take longer than a search.

use tree_sitter::Node;

use super::grammar::Grammar;
use super::naming::{self, MAX_NAME_BYTES, field, text_of};
use super::parser::{ParseError, Parser};
use super::shape;
use super::symbol::{Declaration, Kind, Name};
use crate::cancel::Cancel;
use crate::lines::{Span, Text, clip};

/// Where a function may be a module, one longer than this is searched for declarations.
const MODULE_FUNCTION_LINES: usize = 80;
/// Nodes nest no deeper than this in code that people write. It also bounds the recursion.
const MAX_DEPTH: usize = 200;
/// The body of a macro is parsed again at each level, so a level costs this much of the depth.
const MACRO_DEPTH: usize = MAX_DEPTH / 5;
/// A function may be wrapped this deep and still be what a binding names: `memo(() => …)`.
const WRAPPED_LAMBDA_DEPTH: usize = 2;
const MAX_HEADER_BYTES: usize = 480;

pub(super) struct Parsed {
    /// By their starts, outer before inner.
    pub declarations: Vec<Declaration>,
    pub has_errors: bool,
}

/// The declarations of `text`, as it reads without its `omitted` parts.
pub(super) fn declarations(
    grammar: &Grammar,
    text: &Text,
    omitted: &[Span],
    cancel: &Cancel,
) -> Result<Parsed, ParseError> {
    let mut reader = Reader {
        parser: Parser::new(grammar, text, omitted, cancel),
        grammar,
        text,
        source: text.as_str(),
        found: Vec::new(),
        lead_in: None,
    };
    let tree = reader.parser.parse(0..reader.source.len())?;
    reader.visit_children(tree.root_node(), Within::File, 0)?;
    Ok(Parsed {
        declarations: reader.found,
        has_errors: tree.root_node().has_error(),
    })
}

/// The innermost declaration around a node. A module counts as the file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    File,
    Type,
    Body,
}

/// What a node declares.
struct Declared {
    kind: Kind,
    name: Name,
}

struct Reader<'a> {
    parser: Parser<'a>,
    grammar: &'a Grammar,
    text: &'a Text,
    source: &'a str,
    found: Vec<Declaration>,
    /// The latest unbroken run of comments and decorators.
    lead_in: Option<Span>,
}

impl Reader<'_> {
    fn visit_children(
        &mut self,
        node: Node,
        within: Within,
        depth: usize,
    ) -> Result<(), ParseError> {
        if depth < MAX_DEPTH && node.named_child_count() > 0 {
            for child in node.named_children(&mut node.walk()) {
                self.visit(child, within, depth + 1)?;
            }
        }
        Ok(())
    }

    fn visit(&mut self, node: Node, within: Within, depth: usize) -> Result<(), ParseError> {
        let node_kind = node.kind();
        if is_comment(node_kind) || self.grammar.lead_ins.contains(&node_kind) {
            self.note_lead_in(node);
            return Ok(());
        }
        if self.grammar.macro_calls.contains(&node_kind) {
            return self.visit_macro_body(node, within, depth);
        }
        let Some(declared) = self.classify(node, node_kind, within) else {
            return self.visit_children(node, within, depth);
        };
        let kind = declared.kind;
        self.record(node, declared);
        let may_be_module =
            self.grammar.has_module_functions && line_count(node) > MODULE_FUNCTION_LINES;
        match kind {
            Kind::Module => self.visit_children(node, Within::File, depth),
            _ if kind.is_type() => self.visit_children(node, Within::Type, depth),
            _ if kind.is_function() && !may_be_module => Ok(()),
            _ => self.visit_children(node, Within::Body, depth),
        }
    }

    fn record(&mut self, node: Node, Declared { kind, name }: Declared) {
        let mut span = node.byte_range();
        if let Some(lead_in) = self.lead_in.take()
            && self.adjoins(&lead_in, span.start)
        {
            span.start = lead_in.start;
        }
        let bases = if kind.is_type() {
            self.bases(node, &name)
        } else {
            Vec::new()
        };
        self.found.push(Declaration {
            name,
            kind,
            span,
            bases,
        });
    }

    fn classify(&self, node: Node, node_kind: &str, within: Within) -> Option<Declared> {
        let grammar = self.grammar;
        if grammar.functions.contains(&node_kind) {
            self.function(node)
        } else if grammar.types.contains(&node_kind) {
            self.type_definition(node)
        } else if grammar.modules.contains(&node_kind) {
            node.child_by_field_name("body")?;
            let name = naming::declared_name(node, self.source)?;
            Some(Declared {
                kind: Kind::Module,
                name,
            })
        } else if grammar.bindings.contains(&node_kind) {
            self.binding(node, within)
        } else if grammar.test_calls.contains(&node_kind) {
            self.test_call(node)
        } else {
            None
        }
    }

    fn function(&self, node: Node) -> Option<Declared> {
        // After an unknown macro, C++ takes `namespace detail { … }` for a function.
        let declarator = node.child_by_field_name("declarator");
        if declarator.is_some_and(|head| !text_of(head, self.source).contains('(')) {
            return None;
        }
        let name = naming::declared_name(node, self.source)
            .or_else(|| naming::keyword_name(node, self.source))?;
        Some(Declared {
            kind: Kind::Function,
            name,
        })
    }

    fn type_definition(&self, node: Node) -> Option<Declared> {
        // C writes `struct point` to use the type as well as to define it.
        if node.kind().ends_with("_specifier") && node.child_by_field_name("body").is_none() {
            return None;
        }
        let keyword = node.child_by_field_name("declaration_kind");
        let is_extension = node.kind() == "impl_item"
            || keyword.is_some_and(|keyword| keyword.kind() == "extension");
        Some(Declared {
            kind: if is_extension {
                Kind::Extension
            } else {
                Kind::Type
            },
            name: naming::declared_name(node, self.source)?,
        })
    }

    fn binding(&self, node: Node, within: Within) -> Option<Declared> {
        let value = field(node, &["value", "right"]);
        // `export` also wraps declarations, which name themselves.
        if node.kind() == "export_statement" && value.is_none_or(|value| value.kind() == "class") {
            return None;
        }
        let lambda = self.lambda_in(value.unwrap_or(node), WRAPPED_LAMBDA_DEPTH);
        let class = value.filter(|value| self.grammar.types.contains(&value.kind()));
        let kind = if lambda.is_some() {
            (within != Within::Body || line_count(node) > 2).then_some(Kind::Function)?
        } else if let Some(class) = class {
            // A class that has a name of its own is found by that.
            naming::name_node(class).is_none().then_some(Kind::Type)?
        } else if within != Within::File || line_count(node) == 1 || node.kind() == "pair" {
            return None;
        } else if node.kind().contains("type") {
            Kind::Type
        } else {
            Kind::Value
        };
        let name = self.bound_name(node, lambda)?;
        Some(Declared { kind, name })
    }

    /// The name that a binding gives, less JavaScript's ways of exporting it.
    fn bound_name(&self, binding: Node, lambda: Option<Node>) -> Option<Name> {
        let lambdas_own = lambda
            .and_then(|lambda| lambda.child_by_field_name("name"))
            .map(|name| naming::written_name(name, self.source));
        let Some(target) = naming::name_node(binding) else {
            let start = binding.start_byte();
            return lambdas_own.or(Some(Name::plain("default", start..start)));
        };
        let mut name = naming::written_name(target, self.source);
        let parts: Vec<&str> = name.parts().collect();
        let exporting_parts = match parts[..] {
            [""] => return None,
            ["module", "exports"] if lambdas_own.is_some() || lambda.is_none() => {
                return lambdas_own;
            }
            ["module", "exports", _, ..] => 2,
            ["exports" | "this", _, ..] => 1,
            _ => 0,
        };
        name.qualifiers.drain(..exporting_parts);
        Some(name)
    }

    /// The function that a value is, or wraps within `depth` levels.
    fn lambda_in<'t>(&self, value: Node<'t>, depth: usize) -> Option<Node<'t>> {
        let kind = value.kind();
        if self.grammar.lambdas.contains(&kind) {
            return Some(value);
        }
        let is_collection =
            ["object", "array", "class", "dictionary", "list", "hash"].contains(&kind);
        // C# keeps the body of a property further down, under its accessors.
        if is_collection || depth == 0 && !kind.starts_with("accessor") {
            return None;
        }
        value
            .named_children(&mut value.walk())
            .find_map(|child| self.lambda_in(child, depth.saturating_sub(1)))
    }

    /// `describe("retries", …)` and `it("waits", …)`, also as `it.only` and `RSpec.describe`.
    fn test_call(&self, call: Node) -> Option<Declared> {
        let function = text_of(field(call, &["function", "method"])?, self.source);
        let kind = shape::kind_of_test_call(clip(function, MAX_NAME_BYTES).split('.').next()?)?;
        let arguments = call.child_by_field_name("arguments")?;
        // Without a body it is an ordinary call, such as `test(pattern)`.
        (call.child_by_field_name("block")).or_else(|| self.lambda_in(arguments, 1))?;
        let name = naming::test_title(call, arguments.named_child(0)?, self.source);
        Some(Declared { kind, name })
    }

    fn visit_macro_body(
        &mut self,
        call: Node,
        within: Within,
        depth: usize,
    ) -> Result<(), ParseError> {
        let Some(body) = call.children(&mut call.walk()).last() else {
            return Ok(());
        };
        let text = text_of(body, self.source);
        let has_items = ["fn ", "struct ", "enum ", "trait "]
            .iter()
            .any(|keyword| text.contains(keyword));
        if within == Within::Body || !text.starts_with('{') || !text.ends_with('}') || !has_items {
            return Ok(());
        }
        match self
            .parser
            .parse(body.start_byte() + 1..body.end_byte() - 1)
        {
            Ok(tree) => self.visit_children(tree.root_node(), within, depth + MACRO_DEPTH),
            Err(ParseError::TooCostly) => Ok(()),
            Err(cancelled) => Err(cancelled),
        }
    }

    /// Adds a comment or a decorator to the current lead-in, or starts a new one with it.
    fn note_lead_in(&mut self, node: Node) {
        let text = text_of(node, self.source).trim_end();
        let span = node.start_byte()..node.start_byte() + text.len();
        let line_start = self.text.line_span(self.text.line_at(span.start)).start;
        let before = self.source.get(line_start..span.start).unwrap_or_default();
        let follows_code = is_comment(node.kind()) && !before.trim_ascii_start().is_empty();
        let is_about_file = text.starts_with("#!") || text.starts_with("//!");

        let run = self.lead_in.take();
        self.lead_in = match run.filter(|run| self.adjoins(run, span.start)) {
            Some(run) if !follows_code || run.end > line_start => Some(run.start..span.end),
            _ if follows_code || is_about_file => None,
            _ => Some(span),
        };
    }

    /// Whether only modifiers and at most one line break stand between a lead-in and `start`.
    fn adjoins(&self, lead_in: &Span, start: usize) -> bool {
        self.source.get(lead_in.end..start).is_some_and(|gap| {
            gap.len() < MAX_NAME_BYTES
                && gap.matches('\n').count() <= 1
                && !gap.contains([';', '{', '}'])
        })
    }

    /// The capitalised names between a type's own name and its body, and the trait of an `impl`.
    fn bases(&self, node: Node, name: &Name) -> Vec<String> {
        let body = node.child_by_field_name("body");
        let header_end = body.map_or(node.end_byte(), |body| body.start_byte());
        let header = self.source.get(name.span.start..header_end);
        let mut bases = shape::bases(clip(header.unwrap_or_default(), MAX_HEADER_BYTES));
        if let Some(implemented) = node.child_by_field_name("trait") {
            bases.push(naming::written_name(implemented, self.source).own);
        }
        bases
    }
}

fn is_comment(node_kind: &str) -> bool {
    node_kind.ends_with("comment")
}

fn line_count(node: Node) -> usize {
    node.end_position().row - node.start_position().row + 1
}
