//! Finds declarations in a syntax tree, guided by a row of the language table.
//!
//! It walks the tree by hand, because compiling a tree-sitter query can take longer than a search.

use tree_sitter::Node;

use super::grammar::{Grammar, Meaning};
use super::naming::{self, MAX_NAME_BYTES, field, text_of};
use super::parser::{ParseError, Parser};
use super::shape;
use super::symbol::{Declaration, Kind, Name};
use crate::cancel::Cancel;
use crate::lines::{Span, Text, clip, join_spans, overlaps_any};
use crate::words::identifiers;

/// A function longer than this is searched for the functions inside it.
const LONG_FUNCTION_LINES: usize = 80;
/// A member of a type that is longer than this is a table, and a unit of its own.
const MAX_FIELD_LINES: usize = 8;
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
    let omitted = join_spans([omitted, &(grammar.foreign_parts)(text)].concat(), 0);
    let mut reader = Reader {
        parser: Parser::new(grammar, text, &omitted, cancel),
        grammar,
        text,
        source: text.as_str(),
        omitted: &omitted,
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
    omitted: &'a [Span],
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
        let declared = match (self.grammar.meaning)(node, node_kind, self.source) {
            Meaning::ByTable => self.classify(node, node_kind, within),
            Meaning::Declares(kind, name) => Some(Declared { kind, name }),
            Meaning::Binds(name) => self.binding(node, name, within),
            Meaning::Nothing => None,
            Meaning::LeadIn => {
                self.note_lead_in(node);
                return Ok(());
            }
        };
        let Some(declared) = declared else {
            return self.visit_children(node, within, depth);
        };
        let kind = declared.kind;
        self.record(node, declared);

        match kind {
            Kind::Module => self.visit_children(node, Within::File, depth),
            _ if kind.is_type() => self.visit_children(node, Within::Type, depth),
            _ if kind.is_function() && line_count(node) <= LONG_FUNCTION_LINES => Ok(()),
            _ => self.visit_children(node, Within::Body, depth),
        }
    }

    fn record(&mut self, node: Node, Declared { kind, name }: Declared) {
        let mut span = node.start_byte()..self.end_of(node);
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

    /// Where a language ends a declaration with no mark, the parser may see that end only after the
    /// next omitted part, and the comments that follow it.
    fn end_of(&self, node: Node) -> usize {
        let end = node.start_byte() + text_of(node, self.source).trim_end().len();
        if !overlaps_any(self.omitted, &node.byte_range()) {
            return end;
        }
        let code_end = last_token(node).end_byte();
        if code_end < end && overlaps_any(self.omitted, &(code_end..end)) {
            code_end
        } else {
            end
        }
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
            self.binding(node, naming::declared_name(node, self.source)?, within)
        } else if grammar.fields.contains(&node_kind) && within != Within::Body {
            self.field(node, within)
        } else if grammar.calls.contains(&node_kind) {
            self.declaring_call(node)
        } else {
            None
        }
    }

    fn function(&self, node: Node) -> Option<Declared> {
        let name = naming::declared_name(node, self.source)
            .or_else(|| naming::keyword_name(node, self.source))?;
        Some(Declared {
            kind: Kind::Function,
            name,
        })
    }

    fn type_definition(&self, node: Node) -> Option<Declared> {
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

    fn field(&self, node: Node, within: Within) -> Option<Declared> {
        let plain_name = || {
            node.named_child(0)
                .filter(|it| matches!(it.kind(), "name" | "identifier"))
        };
        let name = naming::written_name(naming::name_node(node).or_else(plain_name)?, self.source);
        // The type of a parameter may have fields too, and those belong to nothing.
        let is_constant = shape::is_constant_case(&name.own);
        (within == Within::Type || is_constant).then_some(Declared {
            kind: Kind::Field,
            name,
        })
    }

    fn binding(&self, node: Node, name: Name, within: Within) -> Option<Declared> {
        let value = field(node, &["value", "right"]);
        let lambda = self.lambda_in(value.unwrap_or(node), WRAPPED_LAMBDA_DEPTH);
        let class = value.filter(|value| self.grammar.types.contains(&value.kind()));
        let kind = if lambda.is_some() {
            (within != Within::Body || line_count(node) > 2).then_some(Kind::Function)?
        } else if let Some(class) = class {
            // A class that has a name of its own is found by that.
            naming::name_node(class).is_none().then_some(Kind::Type)?
        } else {
            self.kind_of_value(node, &name, within)?
        };
        (!name.own.is_empty()).then_some(Declared { kind, name })
    }

    /// `None` for a local variable, and for an entry of a table.
    fn kind_of_value(&self, binding: Node, name: &Name, within: Within) -> Option<Kind> {
        let node_kind = binding.kind();
        let lines = line_count(binding);
        let is_at_top = || {
            let line = self.text.line(binding.start_position().row + 1);
            node_kind.ends_with("_spec") || !line.starts_with([' ', '\t'])
        };
        match within {
            _ if matches!(node_kind, "pair" | "field") => None,
            Within::Body => None,
            Within::Type if lines > MAX_FIELD_LINES => Some(Kind::Value),
            Within::Type => Some(Kind::Field),
            Within::File if node_kind.contains("type") || node_kind.contains("alias") => {
                Some(Kind::Type)
            }
            Within::File if lines > 1 || shape::is_constant_case(&name.own) => Some(Kind::Value),
            Within::File => (name.qualifiers.is_empty() && is_at_top()).then_some(Kind::Variable),
        }
    }

    /// The function that a value is, or wraps within `depth` levels.
    fn lambda_in<'t>(&self, value: Node<'t>, depth: usize) -> Option<Node<'t>> {
        let kind = value.kind();
        if self.grammar.lambdas.contains(&kind) {
            return Some(value);
        }
        let is_collection = [
            "object",
            "array",
            "class",
            "dictionary",
            "list",
            "hash",
            "table_constructor",
        ]
        .contains(&kind);
        // C# keeps the body of a property further down, under its accessors.
        if is_collection || depth == 0 && !kind.starts_with("accessor") {
            return None;
        }
        value
            .named_children(&mut value.walk())
            .find_map(|child| self.lambda_in(child, depth.saturating_sub(1)))
    }

    /// A call that takes a title and a function: `it("waits", …)`, `it.only(…)`, `app.get("/", …)`.
    fn declaring_call(&self, call: Node) -> Option<Declared> {
        let function = field(call, &["function", "method", "name"])?;
        let written = text_of(function, self.source);
        let arguments = call.child_by_field_name("arguments")?;
        let subject = arguments.named_child(0)?;
        // Without a body it is an ordinary call, such as `test(pattern)`.
        let has_body =
            || (call.child_by_field_name("block")).or_else(|| self.lambda_in(arguments, 2));
        let first_word = clip(written, MAX_NAME_BYTES).split('.').next()?;
        if let Some(kind) = shape::kind_of_test_call(first_word) {
            // `group.forEach(item => …)` has no title.
            if self.lambda_in(subject, WRAPPED_LAMBDA_DEPTH).is_some() {
                return None;
            }
            let name = naming::title(call, subject, self.source);
            return has_body().map(|_| Declared { kind, name });
        }
        let tail = written.ceil_char_boundary(written.len().saturating_sub(MAX_NAME_BYTES));
        let verb = identifiers(&written[tail..]).last()?;
        let start = function.start_byte() + tail;
        let verb = start + verb.start..start + verb.end;
        // In a chain of calls, each would hold all those before it.
        let is_handler = line_count(function) == 1
            && line_count(call) > 2
            && shape::is_handler_call(&self.source[verb.clone()], text_of(subject, self.source));
        (is_handler && has_body().is_some()).then(|| Declared {
            kind: Kind::Function,
            name: naming::handler_name(verb, subject, self.source),
        })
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

/// The last that is neither empty nor a comment.
fn last_token(mut node: Node) -> Node {
    let is_code = |child: &Node| !child.byte_range().is_empty() && !is_comment(child.kind());
    while let Some(last) = node.children(&mut node.walk()).filter(is_code).last() {
        node = last;
    }
    node
}

fn is_comment(node_kind: &str) -> bool {
    node_kind.ends_with("comment")
}

fn line_count(node: Node) -> usize {
    node.end_position().row - node.start_position().row + 1
}
