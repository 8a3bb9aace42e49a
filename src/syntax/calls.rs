//! The names that a piece of source appears to call. No types are resolved, so a call is only possible.

use super::shape;
use crate::words::identifiers;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call<'a> {
    pub name: &'a str,
    /// What it is called on: `self` in `self.send(…)`, `Pool` in `Pool::new(…)`, `)` in `a().b()`.
    pub receiver: Option<&'a str>,
}

impl Call<'_> {
    /// Whether the callee would be found from the caller's own type: no receiver, `self` or `super`.
    pub fn is_on_self(&self) -> bool {
        self.receiver.is_none_or(|on| {
            [
                "self", "Self", "this", "cls", "super", "base", "parent", "static",
            ]
            .contains(&on)
        })
    }
}

/// The calls in `source`, in order. With `bare`, every name counts, parentheses or not.
pub fn calls(source: &str, bare: bool) -> impl Iterator<Item = Call<'_>> {
    source
        .lines()
        .filter(|line| !shape::is_comment(line))
        .flat_map(move |line| {
            let defined = shape::definition(line).map(|(_, name)| name);
            identifiers(line).filter_map(move |span| {
                let (before, after) = (&line[..span.start], &line[span.end..]);
                let is_call = ["(", "!(", "::<", "?.("]
                    .iter()
                    .any(|opening| after.starts_with(opening));
                if !(is_call || bare) || defined.as_ref() == Some(&span) {
                    return None;
                }
                let on = [".", "::", "->"]
                    .iter()
                    .find_map(|joint| before.strip_suffix(joint));
                let receiver = on.map(|on| {
                    let on = on
                        .strip_suffix("()")
                        .filter(|on| on.ends_with("super"))
                        .unwrap_or(on);
                    let name = &on[on.trim_end_matches(crate::words::is_identifier_char).len()..];
                    if name.is_empty() { ")" } else { name }
                });
                Some(Call {
                    name: &line[span],
                    receiver,
                })
            })
        })
}
