//! How sure it is that a value is a secret, given its name, its look, and what lies between them.

use super::names::{Holds, SecretName};
use super::values::Look;
use crate::lines::Span;

/// A plain word under a name such as `token` is too often the name of a kind of token.
const MIN_WORDLIKE_TOKEN_BYTES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Certainty {
    Plausible,
    Sure,
}

#[derive(Clone, Debug)]
pub(super) struct Secret {
    pub span: Span,
    pub certainty: Certainty,
}

/// How closely a value is tied to the name before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tie {
    /// It is given to that name: `password: str = "…"`, `setPassword("…")`.
    Direct,
    /// A call or a few words lie between: `password = hash("…")`.
    Near,
    /// It is only on the same line.
    Far,
}

pub(super) struct Value {
    pub look: Look,
    pub tie: Tie,
    pub is_quoted: bool,
    pub bytes: usize,
}

pub(super) fn certainty(name: &SecretName, value: &Value) -> Option<Certainty> {
    if is_sure(name, value) {
        Some(Certainty::Sure)
    } else if is_plausible(name, value) {
        Some(Certainty::Plausible)
    } else {
        None
    }
}

fn is_sure(name: &SecretName, value: &Value) -> bool {
    let is_direct = value.tie == Tie::Direct;
    let is_near_string = value.tie == Tie::Near && value.is_quoted;
    match (name.holds, value.look) {
        (Holds::SomethingElse, _) | (_, Look::Reference | Look::Word) => false,
        (Holds::Key, Look::Random | Look::Hex) => is_direct,
        (Holds::Key, _) => false,
        (_, Look::Random) => value.tie != Tie::Far,
        (_, Look::Hex) | (Holds::Password, Look::Strong) => is_direct || is_near_string,
        (_, Look::Strong) => is_direct,
        (Holds::Password, Look::Mixed) => is_direct && name.is_unmistakable,
        (_, Look::Mixed) => false,
    }
}

fn is_plausible(name: &SecretName, value: &Value) -> bool {
    let is_direct = value.tie == Tie::Direct;
    match (name.holds, value.look) {
        (_, Look::Reference) => false,
        (_, Look::Random | Look::Hex) => true,
        (Holds::Key | Holds::SomethingElse, look) => is_direct && look == Look::Strong,
        (_, Look::Strong) => true,
        // "The password is hunter22" gives one away. "Login needs python3" does not.
        (Holds::Password, Look::Mixed) => value.tie != Tie::Far,
        (Holds::Token, Look::Mixed) => is_direct || value.tie == Tie::Near && value.is_quoted,
        (Holds::Password, Look::Word) => is_direct,
        (Holds::Token, Look::Word) => is_direct && value.bytes >= MIN_WORDLIKE_TOKEN_BYTES,
    }
}
