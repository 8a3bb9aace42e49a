//! The *query* is the user's question, taken apart into what the ranking looks for.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::form::Form;
use super::hits::Hit;
use super::intent::Intent;
use super::matcher::Matcher;
use super::pairs::Pairs;
use super::term_list::TermList;
use super::terms::{self, Term, TermId, TermKind};
use crate::code::Class;
use crate::syntax::{Language, Purpose};
use crate::words::{identifiers, is_identifier_char, leading_identifier, words};

/// Longer text is a log or a file, not a question.
pub const MAX_QUERY_BYTES: usize = 64 << 10;

/// A query with this many terms is as short as any, and one with ten times as many is as long.
const SHORT_QUERY_TERMS: f32 = 6.0;

#[derive(Debug, thiserror::Error)]
pub enum QueryError {
    #[error("the question is empty")]
    Empty,
    #[error("the question is longer than {} KiB", MAX_QUERY_BYTES >> 10)]
    TooLong,
}

/// How a query writes a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mention {
    AsWord,
    /// `snake_case`, `camelCase`, `call()`, `a.b`, or in backticks.
    AsCode,
}

/// A word of the query that no file has.
#[derive(Clone, Debug)]
pub struct MissingWord {
    pub typed: String,
    /// In lower case, nearest first.
    pub nearest: Vec<String>,
    /// The word that it is a slip for, if it is one.
    pub meant: Option<String>,
}

pub struct Query {
    pub text: String,
    /// In the order of their first use.
    pub terms: Vec<Term>,
    /// The words that were taken for slips, and are looked for as they were meant.
    pub respelled: Vec<MissingWord>,
    /// The class of file that it asks for, as in "which tests cover this?".
    pub asks_for: Option<Class>,
    /// The terms as they follow each other in the text, without compounds.
    pub(super) sequence: Vec<TermId>,
    pub(super) mentions: FxHashMap<String, Mention>,
    /// Runs such as `a/b/c.py` and `a.b.C`, in lower case and cut into their parts.
    pub(super) paths: Vec<Vec<String>>,
    pub(super) pairs: Pairs,
    pub(super) form: Form,
    pub(super) matcher: Matcher,
}

impl Query {
    pub fn new(text: &str) -> Result<Self, QueryError> {
        Self::check_length(text.len())?;
        let text = text.trim().replace("\r\n", "\n");
        if text.is_empty() {
            return Err(QueryError::Empty);
        }
        Ok(Self::read(text.nfc().collect(), text))
    }

    /// A name is meant as it is typed, and a report has enough other words to go by.
    pub fn may_have_slips(&self) -> bool {
        self.form.key.is_none() && !self.text.contains('\n')
    }

    /// The same query with what was meant in place of each slip. `None` if there is no slip.
    pub fn with_slips_mended(&self, mut missing: Vec<MissingWord>) -> Option<Self> {
        missing.retain(|word| word.meant.is_some());
        let mut wording: String = self.text.nfc().collect();
        for word in &missing {
            wording = wording.replace(&word.typed, word.meant.as_ref()?);
        }
        (!missing.is_empty()).then(|| Self {
            respelled: missing,
            ..Self::read(wording, self.text.clone())
        })
    }

    /// `wording` is `text` in the spelling that is looked for.
    fn read(wording: String, text: String) -> Self {
        let headline = wording.lines().next().unwrap_or_default();
        let form = Form::of(&wording, headline);
        // A report's title may open with "Tests for …", and is still about the code.
        let intent = Intent::of(headline).filter(|_| headline.len() == wording.len());
        let asking_words = intent.as_ref().map_or(&[][..], |intent| &intent.words);
        let is_noise =
            |word: &str| terms::is_noise(word) || asking_words.iter().any(|it| it == word);
        let mut found = TermList::read(&wording, &form, &is_noise);
        if found.is_empty() {
            found = TermList::read(&wording, &form, &|_| false);
        }
        let (terms, sequence) = found.most_telling();
        Self {
            respelled: Vec::new(),
            asks_for: intent.map(|intent| intent.class),
            mentions: find_mentions(&wording),
            paths: find_paths(&wording),
            matcher: Matcher::new(&terms),
            pairs: Pairs::new(&sequence, terms.len()),
            form,
            terms,
            sequence,
            text,
        }
    }

    pub fn check_length(bytes: usize) -> Result<(), QueryError> {
        if bytes > MAX_QUERY_BYTES {
            return Err(QueryError::TooLong);
        }
        Ok(())
    }

    /// The name that the query consists of, if it is only that: `acquire` in `Pool::acquire()`.
    pub fn symbol(&self) -> Option<&str> {
        let key = self.form.key.as_ref()?;
        let is_file_name = Language::by_name(key.as_ref()).purpose != Purpose::Unknown;
        let last_name = identifiers(key).last().map(|span| &key[span]);
        last_name.filter(|_| !is_file_name && !key.contains('-'))
    }

    /// What is looked for, without the compounds, which only repeat their words.
    pub fn stems(&self) -> Vec<String> {
        let own = self.terms.iter().filter(|it| it.kind != TermKind::Compound);
        own.map(|term| term.stem.clone()).collect()
    }

    /// 0 for a query of a few words, rising to 1 for a bug report.
    pub fn wordiness(&self) -> f32 {
        let terms = self.terms.len().max(1) as f32;
        (terms / SHORT_QUERY_TERMS).log10().clamp(0.0, 1.0)
    }

    /// Whether files of `class` are beside the point: not source, and not what is asked for.
    pub fn is_aside(&self, class: Class) -> bool {
        class != Class::Source && Some(class) != self.asks_for
    }

    /// Whether the query consists of `name`, or of a key that is spelled with the same words.
    pub(super) fn is_only_about(&self, name: &str) -> bool {
        let plain = |name| words(name).map(str::to_ascii_lowercase);
        let is_same_key = |key| plain(key).next().is_some() && plain(key).eq(plain(name));
        self.symbol() == Some(name) || self.form.key.as_deref().is_some_and(is_same_key)
    }

    /// The names that it writes as code, each time that `text` has one letter for letter.
    pub(super) fn exact_names<'a>(
        &'a self,
        text: &str,
        hits: &[Hit],
    ) -> impl Iterator<Item = &'a str> {
        hits.chunk_by(|a, b| a.at == b.at)
            .filter_map(move |at_one_place| {
                let (before, rest) = text.split_at(at_one_place[0].offset());
                if before.ends_with(is_identifier_char) {
                    return None;
                }
                let (name, mention) = self.mentions.get_key_value(leading_identifier(rest))?;
                (*mention == Mention::AsCode).then_some(name.as_str())
            })
    }

    pub(super) fn mentions_as_code(&self, name: &str) -> bool {
        self.mentions.get(name) == Some(&Mention::AsCode)
    }
}

fn find_mentions(text: &str) -> FxHashMap<String, Mention> {
    let mut mentions = FxHashMap::default();
    let is_one_symbol = !text.contains(char::is_whitespace);
    for span in identifiers(text) {
        let name = &text[span.clone()];
        let mention =
            if is_one_symbol || is_written_as_code(&text[..span.start], name, &text[span.end..]) {
                Mention::AsCode
            } else if terms::is_stop_word(&name.to_ascii_lowercase()) {
                continue;
            } else {
                Mention::AsWord
            };
        let known = mentions.entry(name.to_owned()).or_insert(mention);
        *known = mention.max(*known);
    }
    mentions
}

fn is_written_as_code(before: &str, name: &str, after: &str) -> bool {
    let member = after.strip_prefix('.');
    words(name).nth(1).is_some()
        || name.contains('_')
        || before.ends_with(['.', '`', ':'])
        || after.starts_with(['(', '`'])
        || member.is_some_and(|member| member.starts_with(char::is_alphabetic))
}

fn find_paths(text: &str) -> Vec<Vec<String>> {
    const JOINTS: [char; 4] = ['/', '\\', '.', ':'];
    let mut paths = Vec::new();
    for run in
        text.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c) && !JOINTS.contains(&c))
    {
        let parts = run.split(JOINTS).filter(|part| !part.is_empty());
        let parts: Vec<String> = parts.map(str::to_lowercase).collect();
        if parts.len() > 1 {
            paths.push(parts);
        }
    }
    paths.sort_unstable();
    paths.dedup();
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_identifier_is_its_words_and_their_compound() {
        let query = Query::new("where is get_user retried?").unwrap();
        let words: Vec<_> = query.terms.iter().map(|term| &term.word).collect();
        assert_eq!(words, ["get", "user", "get_user", "retried"]);
    }
}
