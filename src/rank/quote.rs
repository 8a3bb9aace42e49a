//! Finds the string literal that a pasted message came from, across its placeholders.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::hits::Hit;
use super::query::Query;
use crate::lines::{Span, line_around};
use crate::syntax::Lexicon;
use crate::syntax::shape::MAX_LINE_BYTES;
use crate::words::words;

/// Terms this close continue a phrase, across a placeholder or a literal split over two lines.
const MAX_GAP_BYTES: u32 = 64;
/// A phrase may pass over this many of the query's terms: the values that filled its placeholders.
const MAX_SKIPPED_TERMS: usize = 4;
/// Of a term that the query repeats, only its first few places can continue a phrase.
const PLACES_PER_TERM: usize = 3;

const MIN_PHRASE_TERMS: usize = 2;
const MIN_MESSAGE_WORDS: usize = 5;
const MAX_MESSAGE_WORDS: usize = 40;
/// A literal with this share of a message is all of it, as the rest may be values.
const LITERAL_SHARE: f32 = 0.6;

/// A shorter literal is in a question by chance, and counts as only a part of one.
const MIN_LITERAL_PAIRS: usize = 3;

/// The hashes of two neighbouring words.
type WordPair = [u64; 2];

/// The query, read as one message.
pub(super) struct Message {
    /// For each term, its places in the query's sequence.
    places: Vec<Vec<usize>>,
    /// Stop words too.
    word_pairs: FxHashSet<WordPair>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Quotation {
    /// From 0 to 1: how much of the message a literal has.
    pub of_message: f32,
    /// From 0 to 1: how much of a literal the query has.
    pub of_literal: f32,
}

/// Hits that follow each other as their terms do in the query.
#[derive(Clone, Copy)]
struct Phrase {
    /// Of its last term, in the query's sequence.
    place: usize,
    first: Hit,
    last: Hit,
    terms: usize,
}

impl Message {
    pub fn new(query: &Query) -> Self {
        let mut places = vec![Vec::new(); query.terms.len()];
        for (place, &term) in query.sequence.iter().enumerate() {
            let of_term = &mut places[usize::from(term)];
            if of_term.len() < PLACES_PER_TERM {
                of_term.push(place);
            }
        }
        Self {
            places,
            word_pairs: word_pairs(&query.text).collect(),
        }
    }

    /// How nearly one string literal among `hits` is the message. It follows phrases, and compares
    /// the longest of them word by word.
    pub fn best_quotation(&self, text: &str, hits: &[Hit], lexicon: Lexicon) -> Quotation {
        let mut open: Vec<Phrase> = Vec::new();
        let mut most_terms = MIN_PHRASE_TERMS;
        let mut best = Quotation::default();
        for &hit in hits {
            open.retain(|phrase| phrase.last.at + MAX_GAP_BYTES >= hit.at);
            for &place in &self.places[usize::from(hit.term)] {
                let phrase = extend_longest(&open, hit, place);
                let span = phrase.first.offset()..hit.offset();
                if phrase.terms >= most_terms
                    && let Some(quoted) = Quoted::at(text, span, lexicon)
                {
                    most_terms = phrase.terms;
                    best.of_message = best.of_message.max(self.share_of_message(quoted.lines));
                    best.of_literal = best.of_literal.max(self.share_of_literal(quoted.literal));
                }
                open.push(phrase);
            }
        }
        best
    }

    fn share_of_message(&self, lines: &str) -> f32 {
        if self.word_pairs.len() > MAX_MESSAGE_WORDS {
            return 0.0;
        }
        let found: FxHashSet<WordPair> = word_pairs(lines).collect();
        let shared = found.intersection(&self.word_pairs).count();
        let share = shared as f32 / self.word_pairs.len().max(MIN_MESSAGE_WORDS) as f32;
        (share / LITERAL_SHARE).min(1.0).powi(2)
    }

    fn share_of_literal(&self, literal: &str) -> f32 {
        // `"max_size"` is a name, and names have signals of their own.
        if !literal.contains(' ') {
            return 0.0;
        }
        let shared = word_pairs(literal)
            .filter(|it| self.word_pairs.contains(it))
            .count();
        (shared as f32 / word_pairs(literal).count().max(MIN_LITERAL_PAIRS) as f32).powi(2)
    }
}

/// A phrase that starts in a string literal.
struct Quoted<'a> {
    lines: &'a str,
    /// As much of it as those lines have.
    literal: &'a str,
}

impl<'a> Quoted<'a> {
    fn at(text: &'a str, phrase: Span, lexicon: Lexicon) -> Option<Self> {
        let start = line_around(text, phrase.start, MAX_LINE_BYTES).start;
        let before = &text[start..phrase.start];
        let mut quotes = ['"', '\'', '`'].into_iter();
        let quote = quotes.find(|&quote| before.matches(quote).count() % 2 == 1)?;
        if before.contains("\"\"\"") || lexicon.is_comment_line(before) {
            return None;
        }
        let lines = &text[start..line_around(text, phrase.end, MAX_LINE_BYTES).end];
        let literal = lines[before.rfind(quote)? + 1..].split(quote).next()?;
        Some(Self { lines, literal })
    }
}

/// The longest phrase that ends with `hit`, taken as the term at `place` in the query.
fn extend_longest(open: &[Phrase], hit: Hit, place: usize) -> Phrase {
    let before = open
        .iter()
        .filter(|phrase| phrase.last.at < hit.at && phrase.place < place)
        .filter(|phrase| place - phrase.place - 1 <= MAX_SKIPPED_TERMS)
        .max_by_key(|phrase| phrase.terms);
    Phrase {
        place,
        first: before.map_or(hit, |phrase| phrase.first),
        last: hit,
        terms: before.map_or(1, |phrase| phrase.terms + 1),
    }
}

/// Numbers and single letters are left out, being values and the placeholders for them.
fn word_pairs(text: &str) -> impl Iterator<Item = WordPair> {
    let wording = words(text)
        .filter(|word| word.len() > 1 && !word.starts_with(|c: char| c.is_ascii_digit()));
    let mut hashes = wording.map(|word| FxBuildHasher.hash_one(word.to_ascii_lowercase()));
    let mut last = hashes.next().unwrap_or_default();
    hashes.map(move |hash| [std::mem::replace(&mut last, hash), hash])
}
