//! Finds the string literal that a pasted message came from, across its placeholders.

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

/// The query, read as one message.
pub(super) struct Message {
    /// For each term, its places in the query's sequence.
    places: Vec<Vec<usize>>,
    /// Its neighbouring words, stop words too. Empty if the query is too long to be one message.
    word_pairs: Vec<[String; 2]>,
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
        let mut word_pairs = word_pairs(&query.text);
        if word_pairs.len() > MAX_MESSAGE_WORDS {
            word_pairs.clear();
        }
        Self { places, word_pairs }
    }

    /// From 0 to 1: how nearly one string literal among `hits` is the message. It follows phrases,
    /// and compares the longest of them word by word.
    pub fn best_quote(&self, text: &str, hits: &[Hit], lexicon: Lexicon) -> f32 {
        if self.word_pairs.is_empty() {
            return 0.0;
        }
        let mut open: Vec<Phrase> = Vec::new();
        let mut most_terms = MIN_PHRASE_TERMS;
        let mut best = 0f32;
        for &hit in hits {
            open.retain(|phrase| phrase.last.at + MAX_GAP_BYTES >= hit.at);
            for &place in &self.places[usize::from(hit.term)] {
                let phrase = extend_longest(&open, hit, place);
                let span = phrase.first.offset()..hit.offset();
                if phrase.terms >= most_terms
                    && let Some(share) = self.quoted_share(text, span, lexicon)
                {
                    most_terms = phrase.terms;
                    best = best.max(share);
                }
                open.push(phrase);
            }
        }
        best
    }

    /// How much of the message the lines of a phrase have. `None` unless it starts in a literal.
    fn quoted_share(&self, text: &str, phrase: Span, lexicon: Lexicon) -> Option<f32> {
        let start = line_around(text, phrase.start, MAX_LINE_BYTES).start;
        let end = line_around(text, phrase.end, MAX_LINE_BYTES).end;
        let before = &text[start..phrase.start];
        let is_prose = before.contains("\"\"\"") || lexicon.is_comment_line(before);
        let mut quotes = ['"', '\'', '`'].into_iter();
        if is_prose || !quotes.any(|quote| before.matches(quote).count() % 2 == 1) {
            return None;
        }
        let found = word_pairs(&text[start..end]);
        let shared = self.word_pairs.iter().filter(|it| found.contains(it));
        let share = shared.count() as f32 / self.word_pairs.len().max(MIN_MESSAGE_WORDS) as f32;
        Some((share / LITERAL_SHARE).min(1.0).powi(2))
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
fn word_pairs(text: &str) -> Vec<[String; 2]> {
    let wording: Vec<String> = words(text)
        .filter(|word| word.len() > 1 && !word.starts_with(|c: char| c.is_ascii_digit()))
        .map(str::to_ascii_lowercase)
        .collect();
    wording.array_windows().cloned().collect()
}
