//! Tells a definition from the shape of its line, in any language and without parsing.

use super::symbol::Kind;
use crate::lines::{Span, clip};
use crate::words::{identifiers, is_identifier_char, leading_identifier};

/// A definition says what it defines early in its line.
pub const MAX_LINE_BYTES: usize = 240;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pub kind: Kind,
    /// Where the name stands in the line.
    pub name: Span,
}

/// What a line defines, with the rest of the line from the name on.
struct Found<'a> {
    kind: Kind,
    from_name: &'a str,
}

impl<'a> Found<'a> {
    fn some(kind: Kind, from_name: &'a str) -> Option<Self> {
        Some(Self { kind, from_name })
    }
}

pub fn definition(line: &str) -> Option<Definition> {
    let line = clip(line, MAX_LINE_BYTES).trim_end();
    let Found { kind, from_name } = find_definition(line)?;
    let start = line.len() - from_name.len();
    let name = start..start + leading_identifier(from_name).len();
    (!name.is_empty()).then_some(Definition { kind, name })
}

/// The name that the line around `place` defines, if `place` is in that name or holds it.
pub fn name_defined_at<'a>(text: &'a [u8], place: &Span) -> Option<&'a str> {
    let earliest = place.start.saturating_sub(MAX_LINE_BYTES);
    let start = match memchr::memrchr(b'\n', &text[earliest..place.start]) {
        Some(at) => earliest + at + 1,
        None if earliest == 0 => 0,
        None => return None,
    };
    let head = &text[start..text.len().min(start + MAX_LINE_BYTES)];
    let line = &head[..memchr::memchr(b'\n', head).unwrap_or(head.len())];
    let line = line.utf8_chunks().next()?.valid();
    let name = definition(line)?.name;
    (start + name.start < place.end && place.start < start + name.end).then(|| &line[name])
}

pub fn is_definition_at(text: &[u8], place: &Span) -> bool {
    name_defined_at(text, place).is_some()
}

/// The lines near the start of a file that bring in other modules.
pub fn import_lines(text: &[u8]) -> impl Iterator<Item = &str> {
    const HEAD_BYTES: usize = 6_000;
    #[rustfmt::skip]
    const OPENINGS: &[&str] = &[
        "import ", "from ", "use ", "pub use ", "using ", "#include", "require",
    ];
    let head = text[..text.len().min(HEAD_BYTES)].utf8_chunks().next();
    let lines = head
        .map_or("", |head| head.valid())
        .lines()
        .map(str::trim_start);
    lines.filter(|line| OPENINGS.iter().any(|it| line.starts_with(it)) || line.contains("require("))
}

/// What a call of `function` declares, as `describe("retries", …)` declares a suite.
pub(super) fn kind_of_test_call(function: &str) -> Option<Kind> {
    match function {
        "describe" | "context" | "suite" | "group" => Some(Kind::Suite),
        "it" | "test" | "specify" => Some(Kind::Test),
        _ => None,
    }
}

/// `MAX_TRIES`, and not `T` or `Max`.
pub(super) fn is_constant_case(name: &str) -> bool {
    let is_part = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_';
    name.len() > 2
        && name.bytes().all(is_part)
        && name.contains(char::is_alphabetic)
        && !name.starts_with(char::is_numeric)
}

/// Whether a call of `function` with a string and a function declares a handler, as
/// `get("/orders", …)` and `on("close", …)` do.
pub(super) fn is_handler_call(function: &str, first_argument: &str) -> bool {
    #[rustfmt::skip]
    const ROUTING: &[&str] = &[
        "get", "post", "put", "patch", "delete", "head", "options", "all", "any", "use", "route",
        "handle", "handlefunc",
    ];
    let Some(string) = first_argument.strip_prefix(['"', '\'', '`']) else {
        return false;
    };
    let is_routing = ROUTING.iter().any(|it| function.eq_ignore_ascii_case(it));
    function == "on" || is_routing && string.contains('/')
}

/// Whether a function is a test, by its name or by the attributes that stand before it.
pub(super) fn is_test_function(name: &str, before_name: &str) -> bool {
    let mut lines = before_name.lines().map(str::trim);
    name.starts_with("test_")
        || lines.any(|line| line == "@Test" || line.starts_with("#[") && line.ends_with("test]"))
}

/// `p`, from Go's `func (p *Pool) close()`.
pub(super) fn receiver_variable(signature: &str) -> Option<&str> {
    Some(leading_identifier(signature.strip_prefix("func (")?))
}

/// The capitalised names that follow a type's own name in its header, outside any `<…>`.
pub(super) fn bases(header: &str) -> Vec<String> {
    let header = header.split(['{', ';']).next().unwrap_or_default();
    let mut bases = Vec::new();
    for span in identifiers(header).skip(1) {
        let before = &header[..span.start];
        let is_in_generics =
            before.matches('<').count() > before.matches('>').count() && header.contains('>');
        let name = &header[span];
        let is_capitalised = name.trim_start_matches('_').starts_with(char::is_uppercase);
        if is_capitalised && name.len() > 1 && !is_in_generics {
            bases.push(name.to_owned());
        }
    }
    bases
}

/// Steps over modifiers until a keyword says what follows, or shows that the line is a statement.
fn find_definition(line: &str) -> Option<Found<'_>> {
    let code = line.trim_start();
    if let Some(name) = (code.strip_prefix("#define ")).or(code.strip_prefix("macro_rules! ")) {
        return Found::some(Kind::Value, name.trim_start());
    }
    let mut rest = code;
    let mut is_variable = false;
    loop {
        let word = leading_identifier(rest);
        let after = &rest[word.len()..];
        let next = after.trim_start_matches([' ', '\t', '*']);
        let stands_alone = next.len() < after.len();
        match word {
            // Java's `static <T> T name(`.
            "" if rest.starts_with('<') && rest.len() < code.len() => break,
            "" => return None,
            "pub" if after.starts_with('(') => rest = after.split_once(") ")?.1,
            "impl" => return Found::some(Kind::Extension, implemented_type(after)),
            "func" if next.starts_with('(') => {
                return Found::some(Kind::Function, next.split_once(") ")?.1);
            }
            "def" | "defp" | "fn" | "func" | "fun" | "function" | "sub" | "proc"
                if stands_alone =>
            {
                return Found::some(Kind::Function, next.strip_prefix("self.").unwrap_or(next));
            }
            "extension" if stands_alone && names_type(word, next) => {
                return Found::some(Kind::Extension, next);
            }
            "class" | "struct" | "enum" | "union" | "trait" | "interface" | "protocol"
            | "object" | "record" | "type" | "module" | "defmodule" | "data" | "newtype"
                if stands_alone && names_type(word, next) =>
            {
                return Found::some(Kind::Type, next.strip_prefix("class ").unwrap_or(next));
            }
            "const" | "let" | "var" | "val" if stands_alone => {
                is_variable = true;
                rest = next;
            }
            "pub" | "export" | "default" | "async" | "static" | "public" | "private"
            | "protected" | "internal" | "final" | "abstract" | "override" | "open" | "sealed"
            | "unsafe" | "extern" | "inline" | "declare" | "typedef" | "partial" | "suspend"
            | "local" | "data"
                if stands_alone =>
            {
                rest = next;
            }
            "if" | "else" | "elif" | "for" | "foreach" | "while" | "switch" | "match" | "when"
            | "case" | "catch" | "except" | "return" | "yield" | "await" | "throw" | "raise"
            | "new" | "assert" | "with" | "do" | "try" | "not" | "and" | "or" | "in" | "is"
            | "import" | "from" | "use" | "using" | "go" | "defer" | "function" | "func"
            | "lambda" | "guard" | "unless" | "synchronized" => return None,
            _ => break,
        }
    }
    let is_at_margin = code.len() == line.len();
    let has_modifier = rest.len() < code.len() && !is_variable;
    assignment(rest, is_at_margin).or_else(|| signature(rest, is_at_margin, has_modifier))
}

/// Whether `next` is a name that `keyword` defines, not a variable's type or the rest of a sentence.
fn names_type(keyword: &str, next: &str) -> bool {
    let after = next[leading_identifier(next).len()..].trim_start();
    let is_capitalised = next.starts_with(char::is_uppercase);
    let opens_body = after.is_empty() || after.starts_with(['{', '<', ':', '(', '=']);
    match keyword {
        "struct" | "enum" | "union" => {
            opens_body || next.starts_with("class ") || after == ";" && is_capitalised
        }
        "class" => is_capitalised || opens_body,
        "type" => is_capitalised || after.starts_with("struct") || after.starts_with("interface"),
        _ => is_capitalised && !next.ends_with('.'),
    }
}

/// `Pool<T> {`, from `<T> Drop for Pool<T> {`.
fn implemented_type(header: &str) -> &str {
    if let Some((_, name)) = header.split_once(" for ") {
        return name.trim_start_matches(['&', ' ']);
    }
    let mut depth = 0;
    for (at, c) in header.char_indices() {
        match c {
            '<' => depth += 1,
            '>' => depth -= 1,
            ' ' if depth == 0 => return header[at..].trim_start_matches(['&', ' ']),
            _ => {}
        }
    }
    ""
}

/// `a.name = function`, `name: (x) =>`, or at the margin `NAME = …` and Haskell's `name :: …`.
fn assignment(code: &str, is_at_margin: bool) -> Option<Found<'_>> {
    let (target, rest) = code.split_at(code.find(|c| !is_identifier_char(c) && c != '.')?);
    let value = rest.trim_start().strip_prefix(['=', ':'])?;
    if value.starts_with('=') {
        return None;
    }
    let value = value.trim_start();
    let is_arrow = (value.starts_with('(') || value.starts_with("async"))
        && value.contains("=>")
        && !value.ends_with(';');
    let is_function = is_arrow
        || value.starts_with("function")
        || value.starts_with("async function")
        || is_at_margin && value.starts_with(": ");
    let name_start = target.rfind('.').map_or(0, |dot| dot + 1);
    if is_function {
        Found::some(Kind::Function, &code[name_start..])
    } else if is_at_margin && name_start == 0 && code.contains('=') && !rest.starts_with("::") {
        Found::some(Kind::Value, code)
    } else {
        None
    }
}

/// `int name(`, `Owner::name(`, `name(a, b) {`.
fn signature(code: &str, is_at_margin: bool, has_modifier: bool) -> Option<Found<'_>> {
    let (head, tail) = code.split_once('(')?;
    let is_types_and_names = head
        .chars()
        .all(|c| is_identifier_char(c) || " \t*&:<>,[]?~".contains(c));
    if !is_types_and_names || tail.starts_with(['\'', '"', '`']) {
        return None;
    }
    let name = identifiers(head).last()?;
    if name.end < head.len() {
        return None;
    }
    let opens_body = tail.ends_with('{') && tail.matches(')').count() > tail.matches('(').count();
    let has_type = name.start > 0 && !head.contains(": ") && head.split_whitespace().count() <= 3;
    let body_may_follow = !tail.ends_with(';')
        && (is_at_margin || has_modifier || has_type && head.starts_with("void "));
    let is_unlike_call = has_type || has_modifier || !tail.ends_with(')') || head.contains('_');
    if opens_body || body_may_follow && is_unlike_call {
        Found::some(Kind::Function, &code[name.start..])
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn defined(line: &str) -> Option<&str> {
        definition(line).map(|found| &line[found.name])
    }

    #[test]
    fn definitions_are_known_by_their_shape() {
        for line in [
            "    async def name(self):",
            "pub(crate) fn name<T>(x: T) {",
            "func (p *Pool) name() error {",
            "impl<T: Into<U>> Drop for name<T> {",
            "export const name = async (x) => {",
            "Thing.prototype.name = function () {",
            "static struct page *name(int order,",
            "    public static <T> List<T> name(T x) {",
            "  name(a, b) {",
            "#define name(x) (x)",
            "name :: Int -> Int",
            "name = {",
        ] {
            assert_eq!(defined(line), Some("name"), "{line}");
        }
    }

    #[test]
    fn uses_and_prose_define_nothing() {
        for line in [
            "    name(a, b);",
            "    if (name(a)) {",
            "    x = name(a)",
            "    struct name *p = 0;",
            "int name(void);",
            "    return name(a)",
            "    type of the value",
            "  each(items, function (x) {",
        ] {
            assert_eq!(defined(line), None, "{line}");
        }
    }
}
