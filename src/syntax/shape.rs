//! Tells a definition from the shape of its line, in any language and without parsing.

use super::Kind;
use crate::lines::{Span, clip};
use crate::words::{identifiers, is_identifier_char};

/// A definition says what it defines early in its line.
pub const MAX_LINE_BYTES: usize = 240;

/// Calls that declare a group of tests, and one test.
pub(super) const SUITES: &[&str] = &["describe", "context", "suite"];
pub(super) const CASES: &[&str] = &["it", "test", "specify"];

/// What a line defines, and where in the line its name stands.
pub fn definition(line: &str) -> Option<(Kind, Span)> {
    let line = clip(line, MAX_LINE_BYTES).trim_end();
    let mut rest = line.trim_start();
    let at_margin = rest.len() == line.len();
    let name_at = |kind, rest: &str| {
        let start = line.len() - rest.len();
        Some((kind, start..start + leading_name(rest).len())).filter(|(_, span)| !span.is_empty())
    };
    if let Some(name) = rest
        .strip_prefix("#define ")
        .or(rest.strip_prefix("macro_rules! "))
    {
        return name_at(Kind::Value, name.trim_start());
    }
    let mut is_constant = false;
    loop {
        let word = leading_name(rest);
        let after = &rest[word.len()..];
        let next = after.trim_start_matches([' ', '\t', '*']);
        let is_keyword = next.len() < after.len();
        match word {
            "" if rest.starts_with('<') && rest.len() < line.trim_start().len() => break,
            "" => return None,
            "pub" if after.starts_with('(') => rest = after.split_once(") ")?.1,
            "impl" => return name_at(Kind::Type, implemented_type(after)),
            "func" if next.starts_with('(') => {
                return name_at(Kind::Function, next.split_once(") ")?.1);
            }
            "def" | "defp" | "fn" | "func" | "fun" | "function" | "sub" | "proc" if is_keyword => {
                return name_at(Kind::Function, next.strip_prefix("self.").unwrap_or(next));
            }
            "class" | "struct" | "enum" | "union" | "trait" | "interface" | "protocol"
            | "object" | "record" | "type" | "module" | "defmodule" | "data" | "newtype"
            | "extension"
                if is_keyword && names_type(word, next) =>
            {
                return name_at(Kind::Type, next.strip_prefix("class ").unwrap_or(next));
            }
            "const" | "let" | "var" | "val" if is_keyword => (rest, is_constant) = (next, true),
            "pub" | "export" | "default" | "async" | "static" | "public" | "private"
            | "protected" | "internal" | "final" | "abstract" | "override" | "open" | "sealed"
            | "unsafe" | "extern" | "inline" | "declare" | "typedef" | "partial" | "suspend"
            | "local" | "data"
                if is_keyword =>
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
    let has_modifier = rest.len() < line.trim_start().len() && !is_constant;
    let (kind, name) =
        assignment(rest, at_margin).or_else(|| signature(rest, at_margin, has_modifier))?;
    name_at(kind, &rest[name..])
}

pub(super) fn leading_name(text: &str) -> &str {
    &text[..text.find(|c| !is_identifier_char(c)).unwrap_or(text.len())]
}

/// Whether `next` is a name that `keyword` defines, not a variable's type or the rest of a sentence.
fn names_type(keyword: &str, next: &str) -> bool {
    let after = next[leading_name(next).len()..].trim_start();
    let is_c = matches!(keyword, "struct" | "enum" | "union");
    let capital = next.starts_with(char::is_uppercase);
    let opens = after.is_empty() || after.starts_with(['{', '<', ':', '(', '=']);
    match keyword {
        _ if is_c => opens || next.starts_with("class ") || after == ";" && capital,
        "class" => capital || opens,
        "type" => capital || after.starts_with("struct") || after.starts_with("interface"),
        _ => capital && !next.ends_with('.'),
    }
}

/// `Pool`, from `<T> Drop for Pool<T> {`.
fn implemented_type(header: &str) -> &str {
    let mut depth = 0;
    let outside_generics = |c| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        depth == 0 && c == ' '
    };
    let split = header
        .split_once(" for ")
        .or_else(|| header.split_once(outside_generics));
    split.map_or("", |(_, name)| name.trim_start_matches(['&', ' ']))
}

/// `a.name = function`, `name: (x) =>`, or at the margin `NAME = …` and Haskell's `name :: …`.
fn assignment(line: &str, at_margin: bool) -> Option<(Kind, usize)> {
    let target = line.find(|c| !is_identifier_char(c) && c != '.')?;
    let name = line[..target].rfind('.').map_or(0, |dot| dot + 1);
    let value = line[target..]
        .trim_start()
        .strip_prefix(['=', ':'])
        .filter(|value| !value.starts_with('='))?;
    let value = value.trim_start();
    let is_arrow = (value.starts_with('(') || value.starts_with("async"))
        && value.contains("=>")
        && !value.ends_with(';');
    if value.starts_with("function")
        || value.starts_with("async function")
        || is_arrow
        || at_margin && value.starts_with(": ")
    {
        return Some((Kind::Function, name));
    }
    (at_margin && name == 0 && line.contains('=') && !line[target..].starts_with("::"))
        .then_some((Kind::Value, 0))
}

/// `int name(`, `Owner::name(`, `name(a, b) {`.
fn signature(line: &str, at_margin: bool, has_modifier: bool) -> Option<(Kind, usize)> {
    let (head, tail) = line.split_once('(')?;
    if tail.starts_with(['\'', '"', '`']) {
        return None;
    }
    let is_plain = head
        .chars()
        .all(|c| is_identifier_char(c) || " \t*&:<>,[]?~".contains(c));
    let name = identifiers(head)
        .last()
        .filter(|name| name.end == head.len())?;
    let has_body = tail.ends_with('{') && tail.matches(')').count() > tail.matches('(').count();
    let is_typed = name.start > 0 && !head.contains(": ") && head.split_whitespace().count() <= 3;
    let is_open = !tail.ends_with(';')
        && (at_margin || has_modifier || is_typed && head.starts_with("void "));
    (is_plain
        && (has_body
            || is_open && (is_typed || !tail.ends_with(')') || has_modifier || head.contains('_'))))
    .then_some((Kind::Function, name.start))
}

/// The capitalised names that follow a type's own name in its header, outside any `<…>`.
pub(super) fn bases(header: &str) -> Vec<String> {
    let header = header.split(['{', ';']).next().unwrap_or_default();
    let in_generics = |at: usize| {
        header[..at].matches('<').count() > header[..at].matches('>').count()
            && header.contains('>')
    };
    let names = identifiers(header)
        .skip(1)
        .filter(|span| !in_generics(span.start))
        .map(|span| &header[span]);
    names
        .filter(|name| {
            name.len() > 1 && name.trim_start_matches('_').starts_with(char::is_uppercase)
        })
        .map(Into::into)
        .collect()
}

pub fn is_comment(line: &str) -> bool {
    ["//", "/*", "* ", "*/", "# ", "-- "]
        .iter()
        .any(|mark| line.trim_start().starts_with(mark))
        || matches!(line.trim(), "*" | "#")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn defined(line: &str) -> Option<&str> {
        definition(line).map(|(_, name)| &line[name])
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
