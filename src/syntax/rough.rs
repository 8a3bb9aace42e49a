//! Finds declarations from indentation and the shape of lines. It is some fifty times as fast as a
//! parser, and now and then a few lines off.

use super::language::Language;
use super::lexicon::RegionKind;
use super::shape::{self, Definition, MAX_LINE_BYTES};
use super::symbol::{Declaration, Kind, Name};
use crate::lines::{Span, Text, clip};
use crate::words::{identifiers, leading_identifier};

/// A declaration ends where the indentation returns to its own.
pub(super) fn declarations(text: &Text, language: &Language) -> Vec<Declaration> {
    let mut reader = Reader {
        is_c: language.has_prototypes(),
        ..Reader::default()
    };
    let mut regions = language.lexicon.regions(text.as_str()).peekable();
    for span in text.line_spans() {
        let line = Line::new(text, span);
        let code_start = line.span.start + line.indent;
        while regions.next_if(|it| it.span.end <= code_start).is_some() {}
        match regions.peek() {
            Some(region) if region.kind == RegionKind::String && region.span.start < code_start => {
                reader.code_end = line.span.end;
            }
            Some(region)
                if region.kind == RegionKind::Comment && region.span.start <= code_start =>
            {
                reader.extend_lead_in(&line);
            }
            _ => reader.read(&line),
        }
    }
    reader.close_from(0);
    reader.found
}

/// Adds the functions that a parser lost to a macro, or to syntax newer than its grammar.
pub(super) fn add_lost_functions(
    parsed: &mut Vec<Declaration>,
    rough: &[Declaration],
    text: &Text,
) {
    let taken: Vec<Span> = parsed
        .iter()
        .filter(|found| !found.kind.is_type() && found.kind != Kind::Module)
        .map(|found| found.span.clone())
        .collect();
    for function in rough.iter().filter(|found| found.kind.is_function()) {
        let before_end = &taken[..taken.partition_point(|span| span.start < function.span.end)];
        let is_free = before_end
            .last()
            .is_none_or(|span| span.end <= function.span.start);
        if is_free && text[function.span.clone()].trim_end().ends_with('}') {
            parsed.push(function.clone());
        }
    }
}

struct Line<'a> {
    span: Span,
    text: &'a str,
    indent: usize,
    /// The text without its indentation.
    code: &'a str,
}

impl<'a> Line<'a> {
    fn new(file: &'a Text, span: Span) -> Self {
        let text = &file[span.clone()];
        let code = text.trim_ascii_start();
        Self {
            span,
            indent: text.len() - code.len(),
            text,
            code,
        }
    }

    /// A line for the preprocessor, other than a definition.
    fn is_directive(&self) -> bool {
        self.code.starts_with('#') && !self.code.starts_with("#define")
    }

    fn may_be_return_type(&self) -> bool {
        self.indent == 0
            && self
                .code
                .ends_with(|c: char| c.is_alphanumeric() || "*&>".contains(c))
            && !self.code.contains(['(', '='])
    }

    /// `open(…)` or `Pool::open(…)`, with no type or keyword before it.
    fn opens_with_function_name(&self) -> bool {
        let before_parenthesis = self.code.split_once('(').map(|(name, _)| name.trim_end());
        before_parenthesis.is_some_and(|name| !name.contains(' '))
    }

    /// After a return type, `Open(int mode)` is a function though it looks like a call.
    fn function_after_return_type(&self) -> Option<Definition> {
        let name = 0..leading_identifier(self.text).len();
        let is_function = self.text[name.end..].starts_with('(') && !self.text.ends_with(';');
        (is_function && !name.is_empty()).then_some(Definition {
            kind: Kind::Function,
            name,
        })
    }

    fn is_assignment_or_call(&self) -> bool {
        let rest = self.code[leading_identifier(self.code).len()..].trim_start();
        rest.starts_with(['(', '.']) || rest.starts_with("= ")
    }

    /// It ends what is indented as far as it is, and so comes after whatever is indented further.
    fn closes_block(&self) -> bool {
        self.code.starts_with('}') || self.code == "end"
    }

    /// Whether it belongs to the declaration before it, however little it is indented.
    fn continues_declaration(&self) -> bool {
        let label = self.code.strip_suffix(':');
        self.code.starts_with(['{', ')', ']'])
            || self.code.starts_with("->")
            || matches!(leading_identifier(self.code), "where" | "rescue" | "ensure")
                && !self.is_assignment_or_call()
            || label.is_some_and(|name| leading_identifier(name) == name)
            || self.is_directive()
    }
}

/// The comments and decorators that stand before the next line of code.
#[derive(Clone, Copy)]
struct LeadIn {
    start: usize,
    indent: usize,
    /// A decorator's arguments run on while they are indented further.
    is_in_decorator: bool,
}

impl LeadIn {
    fn at(line: &Line) -> Self {
        Self {
            start: line.span.start,
            indent: line.indent,
            is_in_decorator: false,
        }
    }
}

struct Open {
    indent: usize,
    /// Its place in `Reader::found`.
    index: usize,
}

#[derive(Default)]
struct Reader {
    is_c: bool,
    found: Vec<Declaration>,
    /// The declarations around the current line, outermost first.
    open: Vec<Open>,
    lead_in: Option<LeadIn>,
    /// The line before, with its own lead-in, if it may be the type that a C function returns.
    return_type: Option<LeadIn>,
    /// The last line of code ended with a backslash.
    is_continued: bool,
    /// The end of the last line that was code.
    code_end: usize,
}

impl Reader {
    fn read(&mut self, line: &Line) {
        if self.is_decorator(line) {
            self.extend_lead_in(line).is_in_decorator = true;
            return;
        }
        let lead_in = self.lead_in.take();
        let return_type = self.return_type.take();
        if line.code.is_empty() {
            return;
        }
        let is_continued = std::mem::replace(&mut self.is_continued, line.code.ends_with('\\'));
        if line.closes_block() && !is_continued {
            self.close_from(line.indent + 1);
        } else if !is_continued && !self.is_inside_body(line) && !line.continues_declaration() {
            self.close_from(line.indent);
            if self.may_hold_declarations() {
                let return_type = return_type.filter(|_| line.opens_with_function_name());
                let lead_in = return_type.or(lead_in);
                if line.may_be_return_type() {
                    self.return_type = Some(lead_in.unwrap_or(LeadIn::at(line)));
                }
                if let Some(definition) = self.definition(line, return_type.is_some()) {
                    self.open_declaration(definition, line, lead_in);
                }
            }
        }
        if !line.is_directive() {
            self.code_end = line.span.end;
        }
        // What follows may be the `}` of a namespace, which is indented no less.
        if matches!(line.code, "}" | "};" | "end") && !is_continued {
            self.close_from(line.indent);
        }
    }

    fn extend_lead_in(&mut self, line: &Line) -> &mut LeadIn {
        self.lead_in.get_or_insert(LeadIn::at(line))
    }

    fn is_decorator(&self, line: &Line) -> bool {
        let code = line.code;
        if let Some(lead_in) = &self.lead_in
            && lead_in.is_in_decorator
            && (line.indent > lead_in.indent || code.starts_with([')', ']', '}']))
        {
            return true;
        }
        let looks_like_one = code.starts_with('@')
            || code.starts_with("#[")
            || self.is_c && leading_identifier(code) == "template"
            || code.starts_with('[') && code.ends_with(']') && self.may_hold_declarations();
        looks_like_one && shape::definition(line.text).is_none()
    }

    /// Whether the current line is outside any function or value.
    fn may_hold_declarations(&self) -> bool {
        self.open.last().is_none_or(|open| {
            let kind = self.found[open.index].kind;
            kind.is_type() || kind == Kind::Suite
        })
    }

    /// Most lines are, and need no closer look.
    fn is_inside_body(&self, line: &Line) -> bool {
        self.open.last().is_some_and(|it| line.indent > it.indent) && !self.may_hold_declarations()
    }

    /// Ends every open declaration that is indented at least this far.
    fn close_from(&mut self, indent: usize) {
        while let Some(open) = self.open.pop_if(|open| open.indent >= indent) {
            self.found[open.index].span.end = self.code_end;
        }
    }

    fn definition(&self, line: &Line, follows_return_type: bool) -> Option<Definition> {
        match shape::definition(line.text) {
            None if self.is_c && follows_return_type => line.function_after_return_type(),
            None => test_call(line.text),
            found => found,
        }
    }

    fn open_declaration(&mut self, definition: Definition, line: &Line, lead_in: Option<LeadIn>) {
        let Definition { kind, name } = definition;
        let bases = if kind.is_type() {
            shape::bases(clip(&line.text[name.start..], MAX_LINE_BYTES))
        } else {
            Vec::new()
        };
        let start = lead_in.map_or(line.span.start, |lead_in| lead_in.start);
        self.open.push(Open {
            indent: line.indent,
            index: self.found.len(),
        });
        self.found.push(Declaration {
            name: Name {
                qualifiers: Vec::from_iter(written_owner(&line.text[..name.start])),
                own: line.text[name.clone()].to_owned(),
                span: line.span.start + name.start..line.span.start + name.end,
            },
            kind,
            span: start..line.span.end,
            bases,
        });
    }
}

/// `it("waits", …)`, with the title for a name.
fn test_call(line: &str) -> Option<Definition> {
    let (before, rest) = clip(line, MAX_LINE_BYTES).split_once(['\'', '"'])?;
    let kind = shape::kind_of_test_call(before.trim_matches([' ', '\t', '(']))?;
    let start = before.len() + 1;
    let name = start..start + rest.find(['\'', '"'])?;
    (!name.is_empty()).then_some(Definition { kind, name })
}

/// `Pool`, if a name follows `Pool::`, `Pool.prototype.` or `func (p *Pool) `.
fn written_owner(before_name: &str) -> Option<String> {
    let mut joints = ["::", ".prototype.", ") "].into_iter();
    let before = joints.find_map(|joint| before_name.strip_suffix(joint))?;
    let owner = identifiers(before.split(['[', '<']).next()?).last()?;
    Some(before[owner].to_owned())
}
