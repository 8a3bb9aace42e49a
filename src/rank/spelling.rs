//! Finds the project's words that are spelled most like a word of the query that is nowhere.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::query::MissingWord;
use super::ranking::Ranking;
use super::terms::{is_vague, stem};
use crate::code::{Audience, Class, Corpus, SourceFile};
use crate::lines::Span;
use crate::words::{word_end, words};
use crate::workspace::FileId;

/// The project's words are taken from this much of its likeliest text, so that a large tree is not
/// read twice.
const SAMPLE_BYTES: u64 = 1_500_000;
/// Larger files come last, so that a few of them do not fill the sample.
const SMALL_FILE_BYTES: u64 = SAMPLE_BYTES / 4;
const MIN_WORD_BYTES: usize = 4;
const MIN_LIKENESS: f64 = 0.94;
const MAX_NEAREST: usize = 2;

/// A shorter word is one slip from too many others.
const MIN_TYPO_BYTES: usize = 6;
/// And one wrong letter makes another word of most that are shorter than this: `weekly`, `weakly`.
const MIN_WRONG_LETTER_BYTES: usize = 9;

impl Ranking {
    /// The words of the headline that no file has and that may be misspelt, each with the project's nearest.
    pub fn missing_words_with_nearest(&self, corpus: &Corpus) -> Vec<MissingWord> {
        let mut missing = self.missing_words();
        missing.retain(|word| is_worth_comparing(word));
        if missing.is_empty() {
            return Vec::new();
        }
        let sample = self.sample(corpus).into_par_iter();
        let sources: Vec<_> = sample.filter_map(|file| corpus.peek(file)).collect();
        let compare = |typed: &str| MissingWord::new(typed, &rivals(&sources, typed.as_bytes()[0]));
        missing.into_par_iter().map(compare).collect()
    }

    fn sample(&self, corpus: &Corpus) -> Vec<FileId> {
        let best = self.best.iter().map(|file| file.id);
        let among_best = BTreeSet::from_iter(best.clone());
        let others = corpus
            .inventory
            .top()
            .files()
            .filter(|it| !among_best.contains(it));
        let files = best
            .clone()
            .chain(others.filter(|&file| corpus.class(file) == Class::Source));
        let mut bytes = 0;
        let is_small = |file: &FileId| corpus.inventory[*file].bytes <= SMALL_FILE_BYTES;
        let large = best.filter(|file| !is_small(file));
        files
            .filter(is_small)
            .chain(large)
            .take_while(|&file| {
                bytes += corpus.inventory[file].bytes;
                bytes <= SAMPLE_BYTES
            })
            .collect()
    }
}

/// A word of the project, with one place where it stands.
struct Rival {
    /// In lower case.
    word: String,
    source: Arc<SourceFile>,
    span: Span,
}

impl Rival {
    /// A near guess at a password must not be answered with the password.
    fn is_fit_to_print(&self) -> bool {
        matches!(
            self.source.masked(self.span.clone(), Audience::Caller),
            Cow::Borrowed(_)
        )
    }
}

impl MissingWord {
    /// `rivals` come commonest first.
    fn new(typed: &str, rivals: &[Rival]) -> Self {
        let word = typed.to_ascii_lowercase();
        let likeness = |rival: &Rival| strsim::jaro_winkler(&word, &rival.word);
        let is_near =
            |rival: &&Rival| likeness(rival) >= MIN_LIKENESS || rival.word.starts_with(&word);
        let mut near: Vec<&Rival> = rivals.iter().filter(is_near).collect();
        near.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)));
        near.dedup_by_key(|rival| stem(&rival.word));
        let nearest = near
            .into_iter()
            .filter(|it| it.is_fit_to_print())
            .take(MAX_NEAREST);
        let meant = rivals
            .iter()
            .find(|it| is_slip(&word, &it.word) && it.is_fit_to_print());
        Self {
            typed: typed.to_owned(),
            nearest: nearest.map(|it| it.word.clone()).collect(),
            meant: meant.map(|it| it.word.clone()),
        }
    }
}

/// A name in several cases, such as `retryDelay`, is a guess and no slip, and a vague word is not missed.
fn is_worth_comparing(word: &str) -> bool {
    word.len() >= MIN_WORD_BYTES
        && word.bytes().all(|byte| byte.is_ascii_alphabetic())
        && words(word).count() == 1
        && !is_vague(&stem(&word.to_ascii_lowercase()))
}

/// Whether one slip of the hand makes `typed` of `word`, or of another form of it.
fn is_slip(typed: &str, word: &str) -> bool {
    let is_one_slip = |a: &str, b: &str| {
        let has_wrong_letter = strsim::hamming(a, b) == Ok(1);
        let only_ends_differently = a.starts_with(b) || b.starts_with(a);
        strsim::osa_distance(a, b) == 1
            && !only_ends_differently
            && (!has_wrong_letter || a.len() >= MIN_WRONG_LETTER_BYTES)
    };
    let root = stem(typed);
    typed.len() >= MIN_TYPO_BYTES
        && (is_one_slip(typed, word)
            || root.len() + 1 >= MIN_TYPO_BYTES
                && word.starts_with(&root[..2])
                && is_one_slip(&root, &stem(word)))
}

/// The words of `sources` that start with the letter `initial`, commonest first.
fn rivals(sources: &[Arc<SourceFile>], initial: u8) -> Vec<Rival> {
    let mut places = FxHashMap::<&str, usize>::default();
    let mut counted: Vec<(usize, Rival)> = Vec::new();
    for source in sources {
        for span in words_starting_with(source.text.as_str(), initial) {
            let written = &source.text[span.clone()];
            let place = *places.entry(written).or_insert(counted.len());
            if place == counted.len() {
                let word = written.to_ascii_lowercase();
                let source = Arc::clone(source);
                counted.push((0, Rival { word, source, span }));
            }
            counted[place].0 += 1;
        }
    }
    counted.sort_by_key(|&(count, _)| Reverse(count));
    counted.into_iter().map(|(_, rival)| rival).collect()
}

fn words_starting_with(text: &str, initial: u8) -> impl Iterator<Item = Span> {
    let bytes = text.as_bytes();
    let starts_word = move |&at: &usize| {
        let before = at.checked_sub(1).map_or(b' ', |before| bytes[before]);
        !before.is_ascii_alphabetic()
            || before.is_ascii_lowercase() && bytes[at].is_ascii_uppercase()
    };
    memchr::memchr2_iter(
        initial.to_ascii_lowercase(),
        initial.to_ascii_uppercase(),
        bytes,
    )
    .filter(starts_word)
    .map(move |at| at..word_end(bytes, at))
    .filter(|word| word.len() >= MIN_WORD_BYTES)
}

#[cfg(test)]
mod tests {
    use super::is_slip;

    #[test]
    fn a_slip_is_told_from_another_word() {
        for (typed, word) in [
            ("pendng", "pending"),
            ("chekced", "check"),
            ("recieve", "receive"),
        ] {
            assert!(is_slip(typed, word), "{typed}");
        }
        for (typed, word) in [("weekly", "weakly"), ("trips", "tips"), ("planet", "plane")] {
            assert!(!is_slip(typed, word), "{typed}");
        }
    }
}
