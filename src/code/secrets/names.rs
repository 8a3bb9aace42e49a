//! Finds the names that secrets are given to, and tells from its words what each one holds.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::values::is_random;
use crate::lines::Span;
use crate::words::words;

/// Every secret-like name has one of these in it.
#[rustfmt::skip]
const CLUES: &[&str] = &[
    "pass", "pw", "psk", "secret", "identified", "token", "cred", "auth", "bearer", "login", "key",
];

/// A name is sought this far on each side of its clue. Longer runs are encoded data.
const REACH_BYTES: usize = 48;

const TOKEN_WORDS: &[&str] = &[
    "credential",
    "credentials",
    "creds",
    "auth",
    "authorization",
    "bearer",
    "login",
];
/// Before `key`, these make it a credential.
#[rustfmt::skip]
const KINDS_OF_SECRET_KEY: &[&str] = &[
    "api", "access", "private", "signing", "encryption", "account", "master", "license", "app",
    "client", "consumer", "subscription", "hmac", "jwt", "aes", "shared",
];
/// Before `key` or `token`, these make it no secret.
#[rustfmt::skip]
const KINDS_OF_OPEN_KEY: &[&str] = &[
    "public", "pub", "cache", "primary", "foreign", "sort", "partition", "row", "object", "storage",
    "idempotency", "translation", "host", "page", "continuation", "cancellation",
];
/// After the secret's own word, these show that the name only says something of a secret.
#[rustfmt::skip]
const ASPECTS: &[&str] = &[
    "name", "names", "id", "ids", "ref", "file", "path", "dir", "url", "uri", "endpoint", "host",
    "server", "type", "kind", "class", "method", "mode", "format", "scheme", "provider", "backend",
    "algorithm", "alg", "hasher", "hashers", "encoder", "encryption", "policy", "version", "length",
    "len", "size", "min", "max", "count", "timeout", "expiry", "ttl", "field", "input", "param",
    "header", "label", "title", "hint", "help", "prompt", "placeholder", "message", "msg", "text",
    "error", "invalid", "required", "reset", "form", "view", "page", "regex", "re", "pattern",
    "chars", "prefix", "user", "username", "fingerprint", "arn",
];
const NOT_PASSWORDS: &[&str] = &[
    "bypass",
    "compass",
    "surpass",
    "encompass",
    "subpass",
    "multipass",
];

static FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let mut builder = AhoCorasick::builder();
    let finder = builder.ascii_case_insensitive(true).build(CLUES);
    finder.expect("a few short constants fit any automaton")
});

/// Ordered from the least telling to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Holds {
    /// `password_field`, `public_key`
    SomethingElse,
    /// `key`, which is far more often that of a map than of a lock.
    Key,
    /// What a machine makes up: `api_key`, `access_token`.
    Token,
    /// What a person may choose, and so need not look random.
    Password,
}

#[derive(Clone, Debug)]
pub(super) struct SecretName {
    pub span: Span,
    pub holds: Holds,
    /// It ends in `password` or the like, and not in `pass`, `secret` or some further word.
    pub is_unmistakable: bool,
}

/// The names in order. With `has_dotted_names`, `db.password.old` is one name.
pub(super) fn find(text: &str, has_dotted_names: bool) -> impl Iterator<Item = SecretName> {
    let mut done = 0;
    FINDER.find_iter(text).filter_map(move |clue| {
        if clue.start() < done {
            return None;
        }
        let span = name_around(text.as_bytes(), clue.range(), has_dotted_names);
        done = span.end;
        let is_closing_tag = text[..span.start].ends_with("</");
        if is_closing_tag || is_in_encoded_data(text, clue.range()) {
            None
        } else {
            classify(text, span)
        }
    })
}

/// Any long stretch of Base64 has `pw` or `key` in it somewhere.
fn is_in_encoded_data(text: &str, clue: Span) -> bool {
    let is_encoded = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
    let before = text.as_bytes()[..clue.start].iter().rev().take(REACH_BYTES);
    let after = text.as_bytes()[clue.end..].iter().take(REACH_BYTES);
    let run = clue.start - before.take_while(is_encoded).count()
        ..clue.end + after.take_while(is_encoded).count();
    run.len() > REACH_BYTES && text[run.clone()].contains(char::is_numeric) && is_random(&text[run])
}

fn name_around(text: &[u8], clue: Span, has_dots: bool) -> Span {
    let is_part = |byte: &&u8| {
        byte.is_ascii_alphanumeric() || b"_-".contains(byte) || has_dots && **byte == b'.'
    };
    let before = text[..clue.start].iter().rev().take(REACH_BYTES);
    let after = text[clue.end..].iter().take(REACH_BYTES);
    let mut start = clue.start - before.take_while(is_part).count();
    // The `n` of `\npassword` belongs to the escape, and the `-` of `${A:-password}` to the colon.
    let is_escaped = text[..start].ends_with(b"\\");
    let is_default = text[..start].ends_with(b":") && text[start] == b'-';
    if start < clue.start && (is_escaped || is_default) {
        start += 1;
    }
    start..clue.end + after.take_while(is_part).count()
}

fn classify(text: &str, span: Span) -> Option<SecretName> {
    let mut found: Option<SecretName> = None;
    let mut previous = String::new();
    let mut is_open_key = false;
    for word in words(&text[span.clone()]) {
        let word = word.to_ascii_lowercase();
        is_open_key |= KINDS_OF_OPEN_KEY.contains(&word.as_str());
        match (what_word_holds(&word, &previous), &mut found) {
            (Some(holds), _) => {
                let so_far = found.map_or(holds, |name| name.holds);
                let is_open = is_open_key && holds != Holds::Password;
                found = Some(SecretName {
                    span: span.clone(),
                    holds: if is_open {
                        Holds::SomethingElse
                    } else {
                        holds.max(so_far)
                    },
                    is_unmistakable: is_unmistakable(&word),
                });
            }
            (None, Some(name)) if ASPECTS.contains(&word.as_str()) => {
                name.holds = Holds::SomethingElse;
            }
            (None, Some(name)) => name.is_unmistakable &= word.as_bytes()[0].is_ascii_digit(),
            (None, None) => {}
        }
        previous = word;
    }
    found
}

/// Endings count, since `PGPASSWORD` and `requirepass` are one word each.
fn what_word_holds(word: &str, previous: &str) -> Option<Holds> {
    let is_password = is_unmistakable(word)
        || word.ends_with("pass") && !NOT_PASSWORDS.contains(&word)
        || ["pw", "psk", "secret"]
            .iter()
            .any(|end| word.ends_with(end));
    if is_password {
        return Some(Holds::Password);
    }
    if word.ends_with("token") || TOKEN_WORDS.contains(&word) {
        return Some(Holds::Token);
    }
    let kind = match word.strip_suffix("key")? {
        "" => previous,
        "secret" => return Some(Holds::Password),
        kind if KINDS_OF_SECRET_KEY.contains(&kind) => kind,
        _ => return None,
    };
    Some(if KINDS_OF_SECRET_KEY.contains(&kind) {
        Holds::Token
    } else {
        Holds::Key
    })
}

/// SQL gives a password after `IDENTIFIED BY`.
fn is_unmistakable(word: &str) -> bool {
    let endings = [
        "password",
        "passwort",
        "passwd",
        "passphrase",
        "passcode",
        "pwd",
    ];
    word == "identified" || endings.iter().any(|ending| word.ends_with(ending))
}
