//! The one rule for what a call is. No types are resolved, so a call is only ever possible.

use super::language::Language;
use super::shape;
use crate::lines::Span;
use crate::words::{identifiers, is_identifier_char};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Call<'a> {
    pub name: &'a str,
    pub receiver: Receiver<'a>,
}

/// What a function is called on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Receiver<'a> {
    /// `send(…)`
    None,
    /// `self.send(…)`
    Own,
    /// `super().send(…)`
    Base,
    /// `pool.send(…)`, `Pool::new(…)`
    Named(&'a str),
    /// `open().send(…)`
    Expression,
}

/// The calls in the source of one declaration, in order.
pub fn calls<'a>(source: &'a str, language: &Language) -> Vec<Call<'a>> {
    let own_variable = source.lines().find_map(shape::receiver_variable);
    let mut calls = Vec::new();
    for line in source.lines() {
        for name in identifiers(line) {
            let Some(mut call) = call_at(line, name, language) else {
                continue;
            };
            if own_variable.is_some_and(|own| call.receiver == Receiver::Named(own)) {
                call.receiver = Receiver::Own;
            }
            calls.push(call);
        }
    }
    calls
}

/// The call that the identifier at `name` in `line` is, if it is one.
pub fn call_at<'a>(line: &'a str, name: Span, language: &Language) -> Option<Call<'a>> {
    let after = &line[name.end..];
    if language.has_prototypes()
        && after.starts_with([']', ':'])
        && let Some(receiver) = receiver_of_message(&line[..name.start])
    {
        let name = &line[name];
        return Some(Call { name, receiver });
    }
    let has_arguments = ["(", "!(", "::<", "?.("]
        .iter()
        .any(|opening| after.starts_with(opening));
    if !(has_arguments || language.grammar()?.has_bare_calls) {
        return None;
    }
    // C declares a function at the margin, as in `int send(void);`.
    let is_prototype =
        language.has_prototypes() && line.ends_with(");") && is_only_a_type(&line[..name.start]);
    let is_defined_here = shape::definition(line).is_some_and(|found| found.name == name);
    if is_prototype || is_defined_here || language.lexicon.is_comment_line(line) {
        return None;
    }
    Some(Call {
        receiver: receiver(&line[..name.start]),
        name: &line[name],
    })
}

fn is_only_a_type(before_name: &str) -> bool {
    before_name.starts_with(is_identifier_char)
        && (before_name.chars()).all(|c| is_identifier_char(c) || " *&".contains(c))
}

fn receiver(before_name: &str) -> Receiver<'_> {
    let mut joints = [".", "::", "->"].into_iter();
    let Some(before) = joints.find_map(|joint| before_name.strip_suffix(joint)) else {
        return Receiver::None;
    };
    if before.ends_with("super()") {
        return Receiver::Base;
    }
    receiver_named(&before[before.trim_end_matches(is_identifier_char).len()..])
}

/// Objective-C writes `[self send]`, and `[pool send:bytes]`.
fn receiver_of_message(before_name: &str) -> Option<Receiver<'_>> {
    let before = before_name.strip_suffix(' ')?;
    let opening = before.trim_end_matches(is_identifier_char);
    let name = &before[opening.len()..];
    (opening.ends_with('[') && !name.is_empty()).then(|| receiver_named(name))
}

fn receiver_named(name: &str) -> Receiver<'_> {
    match name {
        "" => Receiver::Expression,
        "self" | "Self" | "this" | "cls" | "static" => Receiver::Own,
        "super" | "base" | "parent" => Receiver::Base,
        name => Receiver::Named(name),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn receivers<'a>(name: &str, source: &'a str) -> Vec<Receiver<'a>> {
        let calls = calls(source, Language::by_name(name.as_ref()));
        calls.iter().map(|call| call.receiver).collect()
    }

    #[test]
    fn only_the_receiver_that_a_go_method_declares_is_its_own() {
        assert_eq!(
            receivers("a.go", "func (p *Pool) run() {\n\tp.nap()\n\tos.Exit(1)\n}"),
            [Receiver::Own, Receiver::Named("os")]
        );
        assert_eq!(
            receivers(
                "a.py",
                "def run(p):\n    p.nap()  \n    # nap()\n    self.nap()"
            ),
            [Receiver::Named("p"), Receiver::Own]
        );
    }
}
