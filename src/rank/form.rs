//! The *form* of a question is read before its words: a setting, a route, or text with literals in it.

use super::route::Route;
use crate::lines::Span;
use crate::words::{is_identifier_char, words};

/// Each is one more pattern to look for in every file.
const MAX_LITERALS: usize = 4;
const QUOTES: [char; 3] = ['"', '`', '\''];
/// What prose puts around a word.
const PUNCTUATION: &str = "\"'`()[]{},;:?!.";

#[derive(Debug, Default)]
pub(super) struct Form {
    /// What a question of one word, or one setting, is about: `max-size` in `--max-size=20G`.
    pub key: Option<String>,
    pub route: Option<Route>,
    /// What is to be found letter for letter, as its words alone would say less: `C++`, `--dry-run`.
    pub literals: Vec<String>,
    /// The parts of the headline that are someone's data, which source would not have.
    pub values: Vec<Span>,
}

impl Form {
    pub fn of(text: &str, headline: &str) -> Self {
        if let Some(route) = Route::find(headline) {
            return Self {
                values: route.values.clone(),
                route: Some(route),
                ..Self::default()
            };
        }
        let Some(key) = key_of_setting(text).or(as_one_word(text)) else {
            return Self {
                literals: literals(headline),
                ..Self::default()
            };
        };
        let is_plain_word = key.chars().all(is_identifier_char);
        Self {
            key: Some(key.trim_start_matches('-').to_owned()),
            literals: Vec::from_iter((!is_plain_word).then(|| key.to_owned())),
            values: Vec::from_iter(text.find(key).map(|at| at + key.len()..text.len())),
            route: None,
        }
    }
}

/// The key of `KEY=value`, `key = value`, `some_key: value` or `--flag value`.
fn key_of_setting(text: &str) -> Option<&str> {
    let (key, rest) = text.split_at(text.find(['=', ':', ' '])?);
    let is_flag = key.starts_with("--");
    let value = match rest.trim_start().split_at_checked(1)? {
        ("=", value) if !value.starts_with('=') => value,
        // "Error: timeout" is a message.
        (":", value) if value.starts_with(' ') && words(key).nth(1).is_some() => value,
        _ if is_flag => rest,
        _ => return None,
    };
    let is_key = key.contains(char::is_alphabetic)
        && key
            .chars()
            .all(|c| is_identifier_char(c) || ".-".contains(c));
    (is_key && value.split_whitespace().count() == 1).then_some(key)
}

fn as_one_word(text: &str) -> Option<&str> {
    let word = text.trim_matches(QUOTES);
    let word = word.strip_suffix("()").unwrap_or(word);
    (!word.is_empty() && !word.contains(char::is_whitespace)).then_some(word)
}

/// What the headline puts in quotes, and then its words that hold punctuation as code does.
fn literals(headline: &str) -> Vec<String> {
    let quoted = headline.split(['"', '`']).skip(1).step_by(2);
    let phrases = quoted.filter(|it| it.contains(' ') && it.contains(char::is_alphabetic));
    let bare = headline
        .split_whitespace()
        .map(|word| word.trim_matches(|c| PUNCTUATION.contains(c)))
        .map(|word| word.split(['=', '(']).next().unwrap_or(word))
        .filter(|word| word.contains(char::is_alphabetic) && word.contains(['-', '.', '+', '#']));
    let all = phrases.map(str::trim).chain(bare);
    all.take(MAX_LITERALS).map(Into::into).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn form(text: &str) -> Form {
        Form::of(text, text)
    }

    #[test]
    fn a_setting_is_about_its_key() {
        for (text, key) in [
            ("LOG_LEVEL=info", Some("LOG_LEVEL")),
            ("pool.size = 10", Some("pool.size")),
            ("lock_wait: 30", Some("lock_wait")),
            ("--max-jobs 4", Some("max-jobs")),
            ("`Pool::open()`", Some("Pool::open")),
            ("Error: timeout", None),
            ("--force flag handling", None),
            ("size == 10", None),
        ] {
            assert_eq!(form(text).key.as_deref(), key, "{text}");
        }
    }

    #[test]
    fn quotes_and_words_with_punctuation_are_literals() {
        let literals = form("Why does --dry-run=yes say \"nothing to do\" for C++, etc.?").literals;
        assert_eq!(literals, ["nothing to do", "--dry-run", "C++"]);
    }
}
