//! A query's *intent* is the class of file that it asks for, as in "which tests cover this?".
//!
//! It goes by position, since "tests fail when…" and "how are tests collected" ask about code.

use crate::code::Class;

pub(super) struct Intent {
    pub class: Class,
    /// The words that only do the asking, and so are not looked for.
    pub words: Vec<String>,
}

/// The ways of asking for one class.
struct Wording {
    class: Class,
    /// As the subject: "which *tests* …", "*tests* for …".
    nouns: &'static [&'static str],
    /// Anywhere in a question: "where is … *tested*".
    participles: &'static [&'static str],
    /// As the last of a few words: "retry *tests*".
    tag: Option<&'static str>,
}

#[rustfmt::skip]
const WORDINGS: [Wording; 3] = [
    Wording { class: Class::Test, nouns: &["test", "tests", "spec", "specs"], participles: &["tested"], tag: Some("tests") },
    Wording {
        class: Class::Documentation,
        nouns: &["docs", "documentation", "guide", "readme"],
        participles: &["documented", "explained", "described"],
        tag: Some("docs"),
    },
    Wording {
        class: Class::Configuration,
        nouns: &["config", "configuration", "setting", "settings"],
        participles: &["configured"],
        tag: None,
    },
];

const OPENERS: &[&str] = &[
    "which", "what", "where", "find", "show", "list", "is", "are", "do", "does", "how",
];
/// What may stand between the opener and the subject.
const FILLERS: &[&str] = &[
    "the",
    "a",
    "any",
    "all",
    "there",
    "me",
    "unit",
    "integration",
    "in",
    "is",
    "are",
];
/// What joins the subject to its topic.
#[rustfmt::skip]
const LINKS: &[&str] = &[
    "for", "of", "on", "about", "that", "file", "files", "case", "cases", "cover", "covers", "covering", "check",
    "checks", "exercise", "exercises", "verify", "verifies", "explain", "explains", "describe", "describes", "say",
    "set", "sets", "control", "controls",
];
const MAX_TAGGED_WORDS: usize = 5;

impl Intent {
    pub fn of(headline: &str) -> Option<Self> {
        let headline = headline.to_lowercase();
        let words: Vec<&str> = headline
            .split_whitespace()
            .map(|word| word.trim_matches(['?', '.', ',', '!']))
            .collect();
        let (opener, rest) = match words.split_first() {
            Some((first, rest)) if OPENERS.contains(first) => (Some(*first), rest),
            _ => (None, &words[..]),
        };
        WORDINGS.iter().find_map(|wording| {
            let asking = wording
                .as_subject(opener, rest)
                .or_else(|| Some(vec![wording.as_one_word(opener, rest)?]))?;
            Some(Self {
                class: wording.class,
                words: asking.into_iter().map(Into::into).collect(),
            })
        })
    }
}

impl Wording {
    /// The noun and its link, in "which *tests cover* …" or "*tests for* …".
    fn as_subject<'a>(&self, opener: Option<&str>, rest: &[&'a str]) -> Option<Vec<&'a str>> {
        let mut words = rest
            .iter()
            .copied()
            .skip_while(|word| FILLERS.contains(word));
        let noun = words.next().filter(|noun| self.nouns.contains(noun))?;
        match words.next().filter(|link| LINKS.contains(link)) {
            Some(link) => Some(vec![noun, link]),
            None => matches!(opener, Some("which" | "what")).then(|| vec![noun]),
        }
    }

    /// The participle of a question, or the tag after a few words.
    fn as_one_word<'a>(&self, opener: Option<&str>, rest: &[&'a str]) -> Option<&'a str> {
        match opener {
            // "How is it configured" asks about the code that does so.
            Some("how") if self.class == Class::Configuration => None,
            Some(_) => rest
                .iter()
                .copied()
                .find(|word| self.participles.contains(word)),
            None if (2..=MAX_TAGGED_WORDS).contains(&rest.len()) => {
                rest.last().copied().filter(|last| Some(*last) == self.tag)
            }
            None => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_question_that_asks_for_tests_gets_them() {
        let asks = |text| Intent::of(text).map(|intent| intent.class);
        for text in [
            "which tests cover retries",
            "tests for retries",
            "where is retrying tested?",
            "retry tests",
        ] {
            assert_eq!(asks(text), Some(Class::Test), "{text}");
        }
        for text in [
            "tests fail after a retry",
            "how are tests collected",
            "where are tests collected",
            "test",
        ] {
            assert_eq!(asks(text), None, "{text}");
        }
    }
}
