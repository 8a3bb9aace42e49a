//! A term's *mass* is how much finding it says: more if it is rare in the tree or repeated in the question.

use super::matcher::Hit;
use super::question::{Question, TermId};
use super::scan::Tally;
use crate::lines::{Span, line_around};
use crate::syntax::shape;
use crate::words::words;

/// BM25's usual constants: how soon repeats stop counting, and how much length dilutes them.
const SATURATION: f32 = 1.2;
const LENGTH_EFFECT: f32 = 0.75;

/// About forty lines of code.
const WINDOW_BYTES: u32 = 1_600;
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
    /// How many files have each term.
    pub files_with: Vec<u32>,
    pub mean_words: f32,
    places: Vec<Vec<usize>>,
    /// The question's neighbouring words, stop words too, if it is short enough to be one message.
    word_pairs: Vec<(String, String)>,
}

/// The longest run of terms in the question's own order.
#[derive(Clone, Copy, Default)]
pub struct Phrase {
    pub mass: f32,
    /// From 0 to 1: how nearly one string literal is the question.
    pub quoted: f32,
}

impl Masses {
    pub fn new(question: &Question, tallies: &[Tally]) -> Self {
        let mut files_with = vec![0; question.terms.len()];
        tallies
            .iter()
            .flat_map(|tally| &tally.counts)
            .for_each(|count| files_with[usize::from(count.term)] += 1);
        let (mut all, mut headline) = (Vec::new(), Vec::new());
        for (term, &files) in question.terms.iter().zip(&files_with) {
            let rarity = if term.is_compound && files == 0 {
                0.0
            } else {
                rarity(files.max(1) as usize, tallies.len())
            };
            all.push(rarity * (1.0 + (term.count as f32).ln()));
            headline.push(if term.in_headline { rarity } else { 0.0 });
        }
        let mut places = vec![Vec::new(); question.terms.len()];
        for (place, &term) in question.sequence.iter().enumerate() {
            let places = &mut places[usize::from(term)];
            places.extend((places.len() < PLACES_PER_TERM).then_some(place));
        }
        let words: f64 = tallies.iter().map(|tally| f64::from(tally.words)).sum();
        Self {
            headline_total: headline.iter().sum::<f32>().max(f32::MIN_POSITIVE),
            mean_words: (words as f32 / tallies.len().max(1) as f32).max(1.0),
            word_pairs: Some(word_pairs(&question.text))
                .filter(|pairs| pairs.len() <= MESSAGE_WORDS)
                .unwrap_or_default(),
            all,
            headline,
            files_with,
            places,
        }
    }

    pub fn of(&self, term: TermId) -> f32 {
        self.all[usize::from(term)]
    }

    /// The term's part of the first line's mass.
    pub fn headline_share(&self, term: TermId) -> f32 {
        self.headline[usize::from(term)] / self.headline_total
    }

    /// The greatest mass of distinct terms within one window: of the whole question, and of its first line.
    pub fn best_window(&self, hits: &[Hit]) -> (f32, f32) {
        let (mut inside, mut oldest) = ([0u32; 256], 0);
        let (mut now, mut best) = ((0.0, 0.0), (0f32, 0f32));
        for hit in hits {
            while hits[oldest].at + WINDOW_BYTES < hit.at {
                let term = hits[oldest].term;
                inside[usize::from(term)] -= 1;
                if inside[usize::from(term)] == 0 {
                    now = (now.0 - self.of(term), now.1 - self.headline_share(term));
                }
                oldest += 1;
            }
            inside[usize::from(hit.term)] += 1;
            if inside[usize::from(hit.term)] == 1 {
                now = (now.0 + self.of(hit.term), now.1 + self.headline_share(hit.term));
                best = (best.0.max(now.0), best.1.max(now.1));
            }
        }
        best
    }

    pub fn best_phrase(&self, text: &str, hits: &[Hit]) -> Phrase {
        #[derive(Clone, Copy)]
        struct Run {
            place: usize,
            first_at: u32,
            last_at: u32,
            terms: usize,
            mass: f32,
        }
        let (mut open, mut mass, mut quoted) = (Vec::<Run>::new(), 0f32, 0f32);
        let mut longest = 0;
        for hit in hits {
            open.retain(|run| run.last_at + PHRASE_GAP_BYTES >= hit.at);
            for &place in &self.places[usize::from(hit.term)] {
                let follows =
                    |run: &&Run| run.last_at < hit.at && place.wrapping_sub(run.place + 1) <= PHRASE_SKIP;
                let fresh = Run { place, first_at: hit.at, last_at: hit.at, terms: 0, mass: 0.0 };
                let before = open.iter().filter(follows).max_by_key(|run| run.terms).unwrap_or(&fresh);
                let run = Run {
                    place,
                    last_at: hit.at,
                    terms: before.terms + 1,
                    mass: before.mass + self.of(hit.term),
                    ..*before
                };
                if run.terms > 1 {
                    mass = mass.max(run.mass);
                }
                if run.terms > 1 && run.terms >= longest && !self.word_pairs.is_empty() {
                    if let Some(share) = self.quoted_share(text, run.first_at as usize..run.last_at as usize)
                    {
                        (longest, quoted) = (run.terms, quoted.max(share));
                    }
                }
                open.push(run);
            }
        }
        Phrase { mass, quoted }
    }

    /// How much of the question's wording the lines of a run have. `None` unless it starts in a string literal.
    fn quoted_share(&self, text: &str, run: Span) -> Option<f32> {
        let lines = line_around(text, run.start, shape::MAX_LINE_BYTES).start
            ..line_around(text, run.end, shape::MAX_LINE_BYTES).end;
        let before = &text[lines.start..run.start];
        let is_prose = before.contains("\"\"\"") || shape::is_comment(before);
        let is_in_literal =
            !is_prose && ['"', '\'', '`'].iter().any(|&mark| before.matches(mark).count() % 2 == 1);
        let found = is_in_literal.then(|| word_pairs(&text[lines]))?;
        let shared = self.word_pairs.iter().filter(|pair| found.contains(pair)).count();
        let share = shared as f32 / self.word_pairs.len().max(MIN_MESSAGE_WORDS) as f32;
        Some((share / LITERAL_SHARE).min(1.0).powi(2))
    }
}

/// Numbers and single letters are left out, being values and the placeholders for them.
fn word_pairs(text: &str) -> Vec<(String, String)> {
    let is_wording = |word: &&str| word.len() > 1 && !word.starts_with(|c: char| c.is_ascii_digit());
    let words: Vec<_> = words(text).filter(is_wording).map(str::to_ascii_lowercase).collect();
    words.windows(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect()
}

/// BM25's inverse document frequency.
pub fn rarity(having: usize, of: usize) -> f32 {
    (1.0 + (of.saturating_sub(having) as f32 + 0.5) / (having as f32 + 0.5)).ln()
}

/// BM25's worth of `count` repeats in a text that is `relative_length` times the usual.
pub fn repeats(count: f32, relative_length: f32) -> f32 {
    count / (count + SATURATION * (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * relative_length))
}

/// Each term of `hits`, once, with its count.
pub fn count_terms(hits: &[Hit]) -> Vec<(TermId, usize)> {
    let mut terms: Vec<_> = hits.iter().map(|hit| hit.term).collect();
    terms.sort_unstable();
    terms.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())).collect()
}

/// The hits that start within `span`.
pub fn hits_in<'a>(hits: &'a [Hit], span: &Span) -> &'a [Hit] {
    let from = hits.partition_point(|hit| (hit.at as usize) < span.start);
    &hits[from..from + hits[from..].partition_point(|hit| (hit.at as usize) < span.end)]
}

/// How a name matches the question, given the hits in it.
#[derive(Clone, Copy, Default)]
pub struct NameMatch {
    pub mass: f32,
    /// The part of the first line's mass that the name has.
    pub headline_share: f32,
    /// The part of the name's words that the question has.
    pub word_share: f32,
}

impl NameMatch {
    pub fn new(masses: &Masses, name: &str, hits: &[Hit]) -> Self {
        let found = hits.chunk_by(|a, b| a.at == b.at).count();
        Self {
            mass: hits.iter().map(|hit| masses.of(hit.term)).sum(),
            headline_share: hits.iter().map(|hit| masses.headline_share(hit.term)).sum::<f32>().min(1.0),
            word_share: found as f32 / words(name).count().max(found).max(1) as f32,
        }
    }
}
