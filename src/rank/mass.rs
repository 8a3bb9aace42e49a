//! A term's *mass* is how much finding it says: more if it is rare in the tree or repeated in the question.

use super::matcher::Hit;
use super::question::{Question, TermId};
use super::scan::Tally;
use crate::lines::{Span, line_around};
use crate::syntax::shape;
use crate::words::words;

/// Tests and docs say little about which words are rare in code, and count for this much.
const ASIDE_WEIGHT: f32 = 0.05;

/// Terms this close continue a phrase, across a placeholder or a literal split over two lines.
const PHRASE_GAP_BYTES: u32 = 64;
/// A phrase may pass over this many of the question's terms: the values that filled its placeholders.
const PHRASE_SKIP: usize = 4;
/// Of a term that the question repeats, only its first few places can continue a phrase.
const PLACES_PER_TERM: usize = 3;

/// A pasted message has between this many words and that.
const MIN_MESSAGE_WORDS: usize = 5;
const MESSAGE_WORDS: usize = 40;
/// The rest of a message may be the values that filled its placeholders.
const LITERAL_SHARE: f32 = 0.6;

#[derive(Debug)]
pub struct Masses {
    all: Vec<f32>,
    /// Zero for terms outside the first line.
    headline: Vec<f32>,
    headline_total: f32,
    /// Whether any file has each term.
    pub is_found: Vec<bool>,
    places: Vec<Vec<usize>>,
    /// The question's neighbouring words, stop words too, if it is short enough to be one message.
    word_pairs: Vec<(String, String)>,
}

impl Masses {
    pub fn new(question: &Question, tallies: &[Tally]) -> Self {
        let (mut files_with, mut files) = (vec![0.0; question.terms.len()], 0.0);
        for tally in tallies {
            let weight = if tally.class.is_none() {
                1.0
            } else {
                ASIDE_WEIGHT
            };
            tally
                .counts
                .iter()
                .for_each(|count| files_with[usize::from(count.term)] += weight);
            files += weight;
        }
        let (mut all, mut headline) = (Vec::new(), Vec::new());
        for (term, &having) in question.terms.iter().zip(&files_with) {
            let rarity = if term.is_compound && having == 0.0 {
                0.0
            } else {
                rarity(f32::max(having, 1.0), files)
            };
            all.push(rarity * (1.0 + (term.count as f32).ln()));
            headline.push(if term.in_headline { rarity } else { 0.0 });
        }
        let mut places = vec![Vec::new(); question.terms.len()];
        for (place, &term) in question.sequence.iter().enumerate() {
            let places = &mut places[usize::from(term)];
            places.extend((places.len() < PLACES_PER_TERM).then_some(place));
        }
        Self {
            headline_total: headline.iter().sum::<f32>().max(f32::MIN_POSITIVE),
            word_pairs: Some(word_pairs(&question.text))
                .filter(|pairs| pairs.len() <= MESSAGE_WORDS)
                .unwrap_or_default(),
            all,
            headline,
            is_found: files_with.iter().map(|&having| having > 0.0).collect(),
            places,
        }
    }

    pub fn of(&self, term: TermId) -> f32 {
        self.all[usize::from(term)]
    }

    pub fn of_all(&self, hits: &[Hit]) -> f32 {
        hits.iter().map(|hit| self.of(hit.term)).sum()
    }

    /// The term's part of the first line's mass.
    pub fn headline_share(&self, term: TermId) -> f32 {
        self.headline[usize::from(term)] / self.headline_total
    }

    /// From 0 to 1: how nearly one string literal in `text` is the question.
    ///
    /// It follows runs of terms in the question's own order, and compares the longest word by word.
    pub fn best_quote(&self, text: &str, hits: &[Hit]) -> f32 {
        #[derive(Clone, Copy)]
        struct Run {
            place: usize,
            first_at: u32,
            last_at: u32,
            terms: usize,
        }
        let (mut open, mut longest, mut best) = (Vec::<Run>::new(), 2, 0f32);
        for hit in hits.iter().take_while(|_| !self.word_pairs.is_empty()) {
            open.retain(|run| run.last_at + PHRASE_GAP_BYTES >= hit.at);
            for &place in &self.places[usize::from(hit.term)] {
                let follows = |run: &&Run| {
                    run.last_at < hit.at && place.wrapping_sub(run.place + 1) <= PHRASE_SKIP
                };
                let before = open.iter().filter(follows).max_by_key(|run| run.terms);
                let (first_at, terms) =
                    before.map_or((hit.at, 1), |run| (run.first_at, run.terms + 1));
                if terms >= longest
                    && let Some(share) = self.quoted_share(text, first_at as usize..hit.at as usize)
                {
                    (longest, best) = (terms, best.max(share));
                }
                open.push(Run {
                    place,
                    first_at,
                    last_at: hit.at,
                    terms,
                });
            }
        }
        best
    }

    /// How much of the question's wording the lines of a run have. `None` unless it starts in a string literal.
    fn quoted_share(&self, text: &str, run: Span) -> Option<f32> {
        let lines = line_around(text, run.start, shape::MAX_LINE_BYTES).start
            ..line_around(text, run.end, shape::MAX_LINE_BYTES).end;
        let before = &text[lines.start..run.start];
        let is_prose = before.contains("\"\"\"") || shape::is_comment(before);
        let is_in_literal = !is_prose
            && ['"', '\'', '`']
                .iter()
                .any(|&mark| before.matches(mark).count() % 2 == 1);
        let found = is_in_literal.then(|| word_pairs(&text[lines]))?;
        let shared = self
            .word_pairs
            .iter()
            .filter(|pair| found.contains(pair))
            .count();
        let share = shared as f32 / self.word_pairs.len().max(MIN_MESSAGE_WORDS) as f32;
        Some((share / LITERAL_SHARE).min(1.0).powi(2))
    }
}

/// Numbers and single letters are left out, being values and the placeholders for them.
fn word_pairs(text: &str) -> Vec<(String, String)> {
    let is_wording =
        |word: &&str| word.len() > 1 && !word.starts_with(|c: char| c.is_ascii_digit());
    let words: Vec<_> = words(text)
        .filter(is_wording)
        .map(str::to_ascii_lowercase)
        .collect();
    words
        .windows(2)
        .map(|pair| (pair[0].clone(), pair[1].clone()))
        .collect()
}

/// BM25's inverse document frequency.
pub fn rarity(having: f32, of: f32) -> f32 {
    (((of - having).max(0.0) + 0.5) / (having + 0.5)).ln_1p()
}

/// The greatest `mass` of distinct terms within any `bytes` of the text.
pub fn best_window(hits: &[Hit], bytes: u32, mass: impl Fn(TermId) -> f32) -> f32 {
    let (mut inside, mut oldest, mut now, mut best) = ([0u32; 256], 0, 0.0, 0f32);
    for hit in hits {
        while hits[oldest].at + bytes < hit.at {
            let term = hits[oldest].term;
            inside[usize::from(term)] -= 1;
            now -= if inside[usize::from(term)] == 0 {
                mass(term)
            } else {
                0.0
            };
            oldest += 1;
        }
        now += if inside[usize::from(hit.term)] == 0 {
            mass(hit.term)
        } else {
            0.0
        };
        inside[usize::from(hit.term)] += 1;
        best = best.max(now);
    }
    best
}

/// Each term of `hits`, once, with its count.
pub fn count_terms(hits: &[Hit]) -> Vec<(TermId, usize)> {
    let mut terms: Vec<_> = hits.iter().map(|hit| hit.term).collect();
    terms.sort_unstable();
    terms
        .chunk_by(|a, b| a == b)
        .map(|same| (same[0], same.len()))
        .collect()
}

/// The hits that start within `span`.
pub fn hits_in<'a>(hits: &'a [Hit], span: &Span) -> &'a [Hit] {
    let from = hits.partition_point(|hit| (hit.at as usize) < span.start);
    &hits[from..from + hits[from..].partition_point(|hit| (hit.at as usize) < span.end)]
}

/// The part of a name's words that the question has, given the hits in it.
pub fn word_share(name: &str, hits: &[Hit]) -> f32 {
    let found = hits.chunk_by(|a, b| a.at == b.at).count();
    if found == 0 {
        0.0
    } else {
        found as f32 / words(name).count().max(found) as f32
    }
}
