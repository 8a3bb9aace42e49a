//! C, C++ and Objective-C, whose macros a parser cannot see through.

use tree_sitter::Node;

use super::row::{C_LIKE, code};
use crate::lines::{Span, Text};
use crate::syntax::grammar::{Grammar, Meaning};
use crate::syntax::language::{Language, Words};
use crate::syntax::lexicon::{Lexicon, Quote};
use crate::syntax::naming::{self, child_of_kind, text_of};
use crate::syntax::shape::{MAX_LINE_BYTES, is_constant_case};
use crate::syntax::symbol::{Declaration, Kind, Name};
use crate::words::{identifiers, leading_identifier};

/// A macro that stands before one of these is an attribute, and no type.
#[rustfmt::skip]
const TYPE_STARTS: Words = &[
    "void", "int", "char", "bool", "long", "unsigned", "float", "double", "auto", "struct", "class",
    "enum", "const", "static", "inline", "explicit", "virtual", "friend", "typename", "constexpr",
];
const SPECIFIERS: Words = &["static", "inline", "extern", "virtual", "friend"];

#[rustfmt::skip]
pub(super) static ROWS: &[Language] = &[
    c_family(&["c"], || tree_sitter_c::LANGUAGE.into()),
    // A header may be C or C++, and this grammar reads both.
    Language {
        true_extension: |text| has_objective_c(text).then_some("mm"),
        ..c_family(&["h"], || tree_sitter_cpp::LANGUAGE.into())
    },
    c_family(
        &["cc", "cpp", "cxx", "hh", "hpp", "hxx", "ipp", "inl", "cu"],
        || tree_sitter_cpp::LANGUAGE.into(),
    ),
    Language {
        true_extension: |text| (!has_objective_c(text) && !text.contains("#i")).then_some("matlab"),
        ..objective_c(&["m"])
    },
    objective_c(&["mm"]),
];

#[rustfmt::skip]
const fn grammar(load: fn() -> tree_sitter::Language) -> Grammar {
    Grammar {
        functions: &["function_definition", "preproc_function_def"],
        types: &["class_specifier", "struct_specifier", "union_specifier", "enum_specifier"],
        modules: &["namespace_definition"],
        bindings: &["init_declarator", "type_definition", "alias_declaration", "preproc_def"],
        fields: &["field_declaration", "enumerator"],
        lambdas: &["lambda_expression"],
        lead_ins: &["template_parameter_list"],
        meaning,
        foreign_parts: macros_as_attributes,
        finish: |found, text| name_after_macro_arguments(found, text),
        ..Grammar::new(load)
    }
}

#[rustfmt::skip]
const fn with_grammar(extensions: Words, grammar: Grammar) -> Language {
    const QUOTES: &[Quote] = &[Quote::raw("R", "\"(", ")\""), Quote::DOUBLE, Quote::CHARACTER];
    Language { lexicon: Lexicon { quotes: QUOTES, ..C_LIKE }, ..code("c", extensions, grammar) }
}

const fn c_family(extensions: Words, load: fn() -> tree_sitter::Language) -> Language {
    with_grammar(extensions, grammar(load))
}

const fn objective_c(extensions: Words) -> Language {
    let grammar = Grammar {
        parses_in_parts: false,
        ..grammar(|| tree_sitter_objc::LANGUAGE.into())
    };
    with_grammar(extensions, grammar)
}

fn has_objective_c(text: &str) -> bool {
    let marks = ["@interface ", "@implementation ", "@protocol "];
    let mut signs = memchr::memchr_iter(b'@', text.as_bytes());
    signs.any(|at| {
        let opens_line = at == 0 || text[..at].ends_with('\n');
        opens_line && marks.iter().any(|mark| text[at..].starts_with(mark))
    })
}

fn meaning(node: Node, node_kind: &str, source: &str) -> Meaning {
    let has = |field| node.child_by_field_name(field);
    let named_first = |kind| {
        let name = child_of_kind(node, "identifier");
        Meaning::declares(kind, name.map(|name| naming::written_name(name, source)))
    };
    match node_kind {
        // After an unknown macro, C++ takes `namespace detail { … }` for a function.
        "function_definition"
            if has("declarator").is_some_and(|it| !text_of(it, source).contains('(')) =>
        {
            Meaning::Nothing
        }
        // C writes `struct point` to use the type as well as to define it.
        "class_specifier" | "struct_specifier" | "union_specifier" | "enum_specifier"
            if has("body").is_none() =>
        {
            Meaning::Nothing
        }
        "struct_specifier" | "union_specifier" | "enum_specifier"
            if repeats_typedef(node, source) =>
        {
            Meaning::Nothing
        }
        "preproc_def" if has("value").is_none() => Meaning::Nothing,
        "field_declaration" if is_pure_virtual(text_of(node, source)) => {
            Meaning::declares(Kind::Function, naming::declared_name(node, source))
        }
        "class_interface" | "class_implementation" if has("category").is_some() => {
            named_first(Kind::Extension)
        }
        "class_interface" | "class_implementation" | "protocol_declaration" => {
            named_first(Kind::Type)
        }
        "method_definition" => named_first(Kind::Function),
        "method_declaration" => named_first(Kind::Field),
        _ => Meaning::ByTable,
    }
}

/// `typedef struct Pool_ { … } Pool;` is one type.
fn repeats_typedef(body: Node, source: &str) -> bool {
    let name_of = |node| Some(text_of(naming::name_node(node)?, source).trim_matches('_'));
    let typedef = body.parent().filter(|it| it.kind() == "type_definition");
    typedef.is_some_and(|typedef| name_of(typedef) == name_of(body))
}

fn is_pure_virtual(member: &str) -> bool {
    member.starts_with("virtual ") && member.ends_with("= 0;")
}

/// The macros that only decorate: `class API Lamp`, `INLINE int f()`, or a line of `Q_OBJECT`.
fn macros_as_attributes(text: &Text) -> Vec<Span> {
    let mut macros = Vec::new();
    let mut previous = "";
    for number in 1..=text.line_count() {
        let span = text.line_span(number);
        let code = text[span.clone()].trim_ascii_start();
        let is_continued = previous.ends_with([',', '(', '\\', '=', '|', '&', '+', '?']);
        if !is_continued && code.len() <= MAX_LINE_BYTES {
            let next = || (number < text.line_count()).then(|| text.line(number + 1).trim_start());
            let found = decorations(code.trim_end(), || next().unwrap_or_default());
            let start = span.end - code.len();
            macros.extend(found.into_iter().map(|it| start + it.start..start + it.end));
        }
        previous = code.trim_ascii_end();
    }
    macros
}

/// The decorating macros at the start of one line of `code`.
fn decorations<'a>(code: &str, next_line: impl Fn() -> &'a str) -> Vec<Span> {
    let mut found = Vec::new();
    let mut at = 0;
    let mut follows_class = false;
    loop {
        let word = leading_identifier(&code[at..]);
        let is_macro = is_constant_case(word) || word.starts_with("__");
        let end = if is_macro {
            end_of_arguments(code, at + word.len())
        } else {
            Some(at + word.len())
        };
        let Some(end) = end else { return found };
        let rest = code[end..].trim_start();
        let next_word = leading_identifier(rest);
        let decorates = match next_word {
            _ if !is_macro => false,
            // On a line of its own, unless it opens a body or is part of an expression.
            "" => {
                at == 0
                    && rest.is_empty()
                    && !next_line().starts_with(['{', ',', ')', ':', ';', '"', '|'])
            }
            _ if follows_class => opens_type(&rest[next_word.len()..]) && next_word != "final",
            _ => {
                TYPE_STARTS.contains(&next_word)
                    || next_word.starts_with("__")
                    || next_word == "std"
            }
        };
        follows_class = matches!(word, "class" | "struct") || follows_class && decorates;
        if decorates {
            found.push(at..end);
        } else if !follows_class && !SPECIFIERS.contains(&word) {
            return found;
        }
        at = code.len() - rest.len();
    }
}

fn opens_type(after_name: &str) -> bool {
    let after_name = after_name.trim_start();
    after_name.is_empty() || after_name.starts_with([':', '{']) || after_name.starts_with("final")
}

/// Past the parentheses at `at`, if any stand there. `None` if they do not close in `code`.
fn end_of_arguments(code: &str, at: usize) -> Option<usize> {
    if !code[at..].starts_with('(') {
        return Some(at);
    }
    let mut depth = 0;
    let closing = code.bytes().skip(at).position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    });
    Some(at + closing? + 1)
}

/// `SYSCALL_DEFINE1(close, …) {` defines `close`, and `TEST(Pool, Grows) {` the test `Pool.Grows`.
fn name_after_macro_arguments(declarations: &mut [Declaration], text: &Text) {
    for found in declarations
        .iter_mut()
        .filter(|it| it.kind == Kind::Function)
    {
        let line = text.line_span(text.line_at(found.name.span.start));
        let has_no_type = text[line.start..found.name.span.start].trim().is_empty();
        let start = found.name.span.end + "(".len();
        let arguments = text
            .as_str()
            .get(start..line.end.min(start + MAX_LINE_BYTES));
        if let Some(arguments) =
            arguments.filter(|_| has_no_type && is_constant_case(&found.name.own))
        {
            let is_test = found.name.own.contains("TEST");
            if let Some(name) = name_in_arguments(arguments, start, is_test) {
                found.name = name;
                found.kind = if is_test { Kind::Test } else { Kind::Function };
            }
        }
    }
}

fn name_in_arguments(arguments: &str, start: usize, is_test: bool) -> Option<Name> {
    let name_at = |span: Span| {
        Name::plain(
            &arguments[span.clone()],
            start + span.start..start + span.end,
        )
    };
    if let Some(quoted) = arguments.strip_prefix('"') {
        return Some(name_at(1..1 + quoted.find('"').filter(|&end| end > 0)?));
    }
    let mut words = identifiers(arguments);
    let first = words
        .next()
        .filter(|it| arguments[it.end..].starts_with([',', ')']))?;
    match words.next().filter(|_| is_test) {
        Some(second) => Some(Name {
            qualifiers: vec![arguments[first].to_owned()],
            ..name_at(second)
        }),
        None => Some(name_at(first)),
    }
}
