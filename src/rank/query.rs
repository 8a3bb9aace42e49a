//! The *query* is the user's question, taken apart into what the ranking looks for.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::intent::Intent;
use super::matcher::Matcher;
use super::terms::{self, MAX_TERM_BYTES, Term, TermId};
use crate::code::Class;
use crate::words::{identifiers, words};

/// Longer text is a log or a file, not a question.
pub const MAX_QUERY_BYTES: usize = 64 << 10;

/// Further terms cost scan time and were not seen to improve a ranking.
const MAX_TERMS: usize = 128;
/// A first line with more terms is a paragraph, and only its start is the headline.
const MAX_HEADLINE_TERMS: usize = 24;
/// An identifier of more words is not looked for as one word too.
const MAX_COMPOUND_WORDS: usize = 6;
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

pub struct Query {
    pub text: String,
    /// In the order of their first use.
    pub terms: Vec<Term>,
    /// The class of file that it asks for, as in "which tests cover this?".
    pub asks_for: Option<Class>,
    /// The terms as they follow each other in the text, without compounds.
    pub(super) sequence: Vec<TermId>,
    pub(super) mentions: FxHashMap<String, Mention>,
    /// Runs such as `a/b/c.py` and `a.b.C`, in lower case and cut into their parts.
    pub(super) paths: Vec<Vec<String>>,
    pub(super) matcher: Matcher,
}

impl Query {
    pub fn new(text: &str) -> Result<Self, QueryError> {
        Self::check_length(text.len())?;
        let text = text.trim().replace("\r\n", "\n");
        let headline = text.lines().next().ok_or(QueryError::Empty)?;
        let intent = Intent::of(headline);
        let asking_words = intent.as_ref().map_or(&[][..], |intent| &intent.words);
        let is_noise =
            |word: &str| terms::is_stop_word(word) || asking_words.iter().any(|it| it == word);
        let mut found = TermList::read(&text, headline.len(), &is_noise);
        if found.terms.is_empty() {
            found = TermList::read(&text, headline.len(), &|_| false);
        }
        let (terms, sequence) = found.most_telling();
        Ok(Self {
            asks_for: intent.map(|intent| intent.class),
            mentions: find_mentions(&text),
            paths: find_paths(&text),
            matcher: Matcher::new(&terms),
            terms,
            sequence,
            text,
        })
    }

    pub fn check_length(bytes: usize) -> Result<(), QueryError> {
        if bytes > MAX_QUERY_BYTES {
            return Err(QueryError::TooLong);
        }
        Ok(())
    }

    /// The name that the query consists of, if it is only that: `acquire` in `Pool::acquire()`.
    pub fn symbol(&self) -> Option<&str> {
        if self.mentions.len() > 4 || self.text.contains(char::is_whitespace) {
            return None;
        }
        let path = self.text.trim_matches(['`', '(', ')']);
        path.rsplit(['.', ':'])
            .next()
            .filter(|name| !name.is_empty())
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

    pub(super) fn mentions_as_code(&self, name: &str) -> bool {
        self.mentions.get(name) == Some(&Mention::AsCode)
    }
}

/// All the terms of a text, however many.
#[derive(Default)]
struct TermList {
    terms: Vec<Term>,
    /// Places in `terms`.
    by_stem: FxHashMap<String, usize>,
    sequence: Vec<usize>,
    is_in_headline: bool,
}

impl TermList {
    fn read(text: &str, headline_end: usize, is_noise: &dyn Fn(&str) -> bool) -> Self {
        let mut list = Self::default();
        for span in identifiers(text) {
            list.is_in_headline = span.start < headline_end;
            for run in runs_of_one_script(&text[span]) {
                if run.is_ascii() {
                    list.add_ascii(run, is_noise);
                } else {
                    list.add_foreign(run);
                }
            }
        }
        list
    }

    /// Adds an identifier's words, and then all of them as one.
    fn add_ascii(&mut self, identifier: &str, is_noise: &dyn Fn(&str) -> bool) {
        let parts: Vec<&str> = words(identifier).collect();
        for word in &parts {
            let lower = word.to_ascii_lowercase();
            let is_number = lower.starts_with(|c: char| c.is_ascii_digit());
            let least_bytes = if is_number { 3 } else { 2 };
            if lower.len() >= least_bytes && !is_noise(&lower) {
                self.add(word, terms::stem(&lower), false);
            }
        }
        if (2..=MAX_COMPOUND_WORDS).contains(&parts.len()) {
            let joined = parts.concat().to_ascii_lowercase();
            self.add(identifier, terms::stem(&joined), true);
        }
    }

    fn add_foreign(&mut self, run: &str) {
        for part in run.split('_').filter(|part| !part.is_empty()) {
            for needle in terms::foreign_needles(part) {
                self.add(&needle, needle.clone(), false);
            }
        }
    }

    fn add(&mut self, word: &str, stem: String, is_compound: bool) {
        if stem.len() > MAX_TERM_BYTES {
            return;
        }
        let place = *self.by_stem.entry(stem.clone()).or_insert(self.terms.len());
        if place == self.terms.len() {
            self.terms.push(Term {
                word: word.to_owned(),
                stem,
                count: 0,
                in_headline: self.is_in_headline && place < MAX_HEADLINE_TERMS,
                is_compound,
            });
        }
        self.terms[place].count += 1;
        if !is_compound {
            self.sequence.push(place);
        }
    }

    /// The terms and their sequence. Of too many, it keeps the headline's, then the names in code,
    /// then the most repeated.
    fn most_telling(self) -> (Vec<Term>, Vec<TermId>) {
        let mut kept: Vec<usize> = (0..self.terms.len()).collect();
        kept.sort_by_key(|&place| {
            let term = &self.terms[place];
            let emphasis = term.count.min(3) + 2 * u32::from(term.is_compound);
            Reverse((term.in_headline, emphasis))
        });
        kept.truncate(MAX_TERMS);
        kept.sort_unstable();
        let ids = self
            .sequence
            .iter()
            .filter_map(|it| kept.binary_search(it).ok());
        let sequence = ids.map(|id| id as TermId).collect();
        let terms = kept.iter().map(|&place| self.terms[place].clone());
        (terms.collect(), sequence)
    }
}

/// Splits `retry次数` in two, and leaves `größe` whole.
fn runs_of_one_script(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_unspaced = terms::is_unspaced(rest.chars().next()?);
        let end = rest.find(|c| terms::is_unspaced(c) != is_unspaced);
        let (run, after) = rest.split_at(end.unwrap_or(rest.len()));
        rest = after;
        Some(run)
    })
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
