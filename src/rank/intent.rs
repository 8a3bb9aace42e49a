//! A question's *intent* is the class of file that it asks for, as in "which tests cover this?".
//!
//! It goes by position, since "tests fail when…" and "how are tests collected" ask about code.

use super::class::Class;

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

/// The class that a headline asks for, and the words that only do the asking.
pub(super) fn of(headline: &str) -> (Option<Class>, Vec<String>) {
    let lower = headline.to_lowercase();
    let words: Vec<_> = lower
        .split_whitespace()
        .map(|word| word.trim_matches(['?', '.', ',', '!']))
        .collect();
    let found = WORDINGS
        .iter()
        .find_map(|wording| Some((wording.class, wording.asking_words(&words)?)));
    found.map_or((None, Vec::new()), |(class, asking)| {
        (Some(class), asking.into_iter().map(Into::into).collect())
    })
}

impl Wording {
    fn asking_words<'a>(&self, words: &[&'a str]) -> Option<Vec<&'a str>> {
        let opener = words
            .first()
            .copied()
            .filter(|first| OPENERS.contains(first));
        let mut rest = words
            .iter()
            .copied()
            .skip(usize::from(opener.is_some()))
            .skip_while(|word| FILLERS.contains(word));
        let (noun, link) = (
            rest.next().filter(|noun| self.nouns.contains(noun)),
            rest.next().filter(|link| LINKS.contains(link)),
        );
        if noun.is_some() && (link.is_some() || matches!(opener, Some("which" | "what"))) {
            return Some(noun.into_iter().chain(link).collect());
        }
        let word = match opener {
            // "How is it configured" asks about the code that does so.
            Some("how") if self.class == Class::Configuration => None,
            Some(_) => words.iter().find(|word| self.participles.contains(word)),
            None => words.last().filter(|last| {
                Some(**last) == self.tag && (2..=MAX_TAGGED_WORDS).contains(&words.len())
            }),
        };
        word.map(|word| vec![*word])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_question_that_asks_for_tests_gets_them() {
        let asks = |text| of(text).0;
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
