//! The *question*, taken apart into what the ranking looks for.

use rustc_hash::FxHashMap;

use super::class::Class;
use super::{intent, terms};
use crate::words::{identifiers, words};

/// Longer text is a log or a file, not a question.
pub const MAX_QUESTION_BYTES: usize = 64 << 10;

/// Further terms cost scan time and were not seen to improve a ranking.
const MAX_TERMS: usize = 128;
/// One byte, which keeps the counts for a large tree small.
pub type TermId = u8;

/// Longer runs of letters are hashes and encoded data.
pub const MAX_TERM_BYTES: usize = 48;

/// A first line longer than this many terms is a paragraph, and only its start is the headline.
const MAX_HEADLINE_TERMS: usize = 24;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the question is empty")]
    Empty,
    #[error("the question is longer than {} KiB", MAX_QUESTION_BYTES >> 10)]
    TooLong,
}

#[derive(Debug)]
pub struct Term {
    /// As the question first wrote it.
    pub word: String,
    /// Lower case. For a term that is not ASCII, the text to look for.
    pub stem: String,
    pub count: u32,
    pub in_headline: bool,
    /// Made by joining words, as `getuser` is from `get_user`, so it need not exist anywhere.
    pub is_compound: bool,
}

#[derive(Debug)]
pub struct Question {
    pub text: String,
    pub terms: Vec<Term>,
    /// The terms as they follow each other in the text, without compounds.
    pub sequence: Vec<TermId>,
    /// The names that it spells out, and whether as code: `snake_case`, `camelCase`, `call()`, `a.b`, or in backticks.
    pub mentions: FxHashMap<String, bool>,
    /// Runs such as `a/b/c.py` and `a.b.C`, in lower case and cut into their parts.
    pub paths: Vec<Vec<String>>,
    /// The kind of file that it asks for, as in "which tests cover this?".
    pub asks_for: Option<Class>,
}

impl Question {
    pub fn new(text: &str) -> Result<Self, Error> {
        Self::check_length(text.len())?;
        let text = text.trim().replace("\r\n", "\n");
        let headline = text.lines().next().ok_or(Error::Empty)?;
        let (asks_for, asking_words) = intent::of(headline);
        let (mut terms, mut sequence) = find_terms(&text, headline.len(), |word| {
            terms::is_stop_word(word) || asking_words.iter().any(|asking| asking == word)
        });
        if terms.is_empty() {
            (terms, sequence) = find_terms(&text, headline.len(), |_| false);
        }
        Ok(Self {
            mentions: find_mentions(&text),
            paths: find_paths(&text),
            terms,
            sequence,
            asks_for,
            text,
        })
    }

    pub fn check_length(bytes: usize) -> Result<(), Error> {
        if bytes > MAX_QUESTION_BYTES {
            Err(Error::TooLong)
        } else {
            Ok(())
        }
    }

    /// The name that the question consists of, if it is only that: `acquire` in `Pool::acquire()`.
    pub fn symbol(&self) -> Option<&str> {
        let name = self
            .text
            .trim_matches(['`', '(', ')'])
            .rsplit(['.', ':'])
            .next()?;
        (self.mentions.len() <= 4 && !self.text.contains(char::is_whitespace) && !name.is_empty())
            .then_some(name)
    }

    /// 0 for a question of a few words, rising to 1 for a bug report.
    pub fn length(&self) -> f32 {
        ((self.terms.len().max(1) as f32 / 6.0).ln() / 10f32.ln()).clamp(0.0, 1.0)
    }
}

/// The terms in order of first use, and their sequence.
fn find_terms(
    text: &str,
    headline_end: usize,
    is_noise: impl Fn(&str) -> bool,
) -> (Vec<Term>, Vec<TermId>) {
    let (mut terms, mut places) = (Vec::<Term>::new(), FxHashMap::<String, usize>::default());
    let mut add = |word: &str, stem: String, at: usize, is_compound: bool| {
        let place = *places
            .entry(Some(stem).filter(|stem| stem.len() <= MAX_TERM_BYTES)?)
            .or_insert_with_key(|stem| {
                let in_headline = at < headline_end && terms.len() < MAX_HEADLINE_TERMS;
                terms.push(Term {
                    word: word.into(),
                    stem: stem.clone(),
                    count: 0,
                    in_headline,
                    is_compound,
                });
                terms.len() - 1
            });
        terms[place].count += 1;
        Some(place)
    };
    let mut sequence = Vec::new();
    for span in identifiers(text) {
        let name = &text[span.clone()];
        for run in runs_of_one_script(name) {
            if !run.is_ascii() {
                let needles = run.split('_').flat_map(|part| {
                    if part.is_empty() {
                        Vec::new()
                    } else {
                        terms::foreign_needles(part)
                    }
                });
                sequence.extend(
                    needles.filter_map(|needle| add(&needle.clone(), needle, span.start, false)),
                );
                continue;
            }
            let parts: Vec<_> = words(run).collect();
            for word in &parts {
                let lower = word.to_ascii_lowercase();
                let least = if lower.starts_with(|c: char| c.is_ascii_digit()) {
                    3
                } else {
                    2
                };
                if lower.len() >= least && !is_noise(&lower) {
                    sequence.extend(add(word, terms::stem(&lower), span.start, false));
                }
            }
            if (2..=6).contains(&parts.len()) {
                add(
                    run,
                    terms::stem(&parts.concat().to_ascii_lowercase()),
                    span.start,
                    true,
                );
            }
        }
    }
    keep_telling(terms, &sequence)
}

/// Of too many terms, keeps the first line's, then the names in code, then the most repeated.
fn keep_telling(terms: Vec<Term>, sequence: &[usize]) -> (Vec<Term>, Vec<TermId>) {
    let mut kept: Vec<_> = terms.into_iter().enumerate().collect();
    kept.sort_by_key(|(_, term)| {
        std::cmp::Reverse((
            term.in_headline,
            term.count.min(3) + 2 * u32::from(term.is_compound),
        ))
    });
    kept.truncate(MAX_TERMS);
    kept.sort_by_key(|(place, _)| *place);
    let id = |place: &usize| {
        kept.binary_search_by_key(place, |(place, _)| *place)
            .ok()
            .map(|id| id as TermId)
    };
    let sequence = sequence.iter().filter_map(id).collect();
    (kept.into_iter().map(|(_, term)| term).collect(), sequence)
}

/// Splits `retry次数` in two, and leaves `größe` whole.
fn runs_of_one_script(mut name: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let unspaced = terms::is_unspaced(name.chars().next()?);
        let run;
        (run, name) = name.split_at(
            name.find(|c| terms::is_unspaced(c) != unspaced)
                .unwrap_or(name.len()),
        );
        Some(run)
    })
}

fn find_mentions(text: &str) -> FxHashMap<String, bool> {
    let mut mentions = FxHashMap::<String, bool>::default();
    let is_bare_symbol = !text.contains(char::is_whitespace);
    for span in identifiers(text) {
        let (before, name, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
        let is_member = after
            .strip_prefix('.')
            .is_some_and(|rest| rest.starts_with(char::is_alphabetic));
        let is_code = is_bare_symbol
            || words(name).nth(1).is_some()
            || name.contains('_')
            || before.ends_with(['.', '`', ':'])
            || after.starts_with(['(', '`'])
            || is_member;
        if is_code || !terms::is_stop_word(&name.to_ascii_lowercase()) {
            *mentions.entry(name.to_owned()).or_default() |= is_code;
        }
    }
    mentions
}

fn find_paths(text: &str) -> Vec<Vec<String>> {
    let joints = ['/', '\\', '.', ':'];
    let runs =
        text.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c) && !joints.contains(&c));
    let parts = |run: &str| {
        run.split(joints)
            .filter(|part| !part.is_empty())
            .map(str::to_lowercase)
            .collect()
    };
    let mut paths: Vec<Vec<String>> = runs
        .map(parts)
        .filter(|parts: &Vec<String>| parts.len() > 1)
        .collect();
    paths.sort_unstable();
    paths.dedup();
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_identifier_is_its_words_and_their_compound() {
        let question = Question::new("where is get_user retried?").unwrap();
        let words: Vec<_> = question
            .terms
            .iter()
            .map(|term| term.word.as_str())
            .collect();
        assert_eq!(words, ["get", "user", "get_user", "retried"]);
    }
}
