//! Finds the question's terms in text, at the starts of words.

use aho_corasick::AhoCorasick;
use rustc_hash::{FxHashMap, FxHashSet};

use super::question::{MAX_TERM_BYTES, Question, TermId};
use super::starts::{Start, Starts};
use super::terms;
use crate::words::{word_end, words};

/// Holds a tree's distinct candidate words with few collisions, and still fits a core's cache.
const MEMO_BITS: u32 = 13;

/// A term, found at a byte offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub at: u32,
    pub term: TermId,
}

/// The question's terms, compiled once and shared by all threads.
pub struct Matcher {
    starts: Starts,
    stems: FxHashMap<String, TermId>,
    /// The starts of stems, so that `query` followed by `set` can be tried as `queryset`.
    beginnings: FxHashSet<Vec<u8>>,
    /// Terms that are not ASCII, and which term each pattern is.
    foreign: Option<(AhoCorasick, Vec<TermId>)>,
}

impl Matcher {
    pub fn new(question: &Question) -> Self {
        let (ascii, foreign): (Vec<_>, Vec<_>) =
            (0..=TermId::MAX).zip(&question.terms).partition(|(_, t)| t.stem.is_ascii());
        let mut stems: FxHashMap<_, _> = ascii.iter().map(|(id, term)| (term.stem.clone(), *id)).collect();
        for (short, long) in terms::abbreviations() {
            if let Some(&id) = stems.get(&short).or(stems.get(&long)) {
                stems.entry(short).or_insert(id);
                stems.entry(long).or_insert(id);
            }
        }

        let (mut starts, mut beginnings) = (Starts::new(), FxHashSet::default());
        for (stem, &id) in &stems {
            let (term, stem, bucket) = (&question.terms[usize::from(id)], stem.as_bytes(), usize::from(id));
            starts.admit(stem, bucket);
            starts.admit(term.word.to_ascii_lowercase().as_bytes(), bucket);
            // A short stem does not settle its forms' first four letters: `tri` is `try`, `use` is `using`.
            let root = stem.strip_suffix(b"i").or(stem.strip_suffix(b"e")).unwrap_or(stem);
            if root.len() < 4 {
                for ending in ["s", "es", "ed", "ing", "er", "or", "e", "y", "ying", "ies", "ied", "ly", "al"]
                {
                    starts.admit(&[root, ending.as_bytes()].concat(), bucket);
                }
                starts.admit(&[stem, &stem[stem.len() - 1..]].concat(), bucket);
            }
            let first_word = words(&term.word).next().filter(|_| term.is_compound);
            starts.admit(first_word.map_or(&stem[..stem.len().min(3)], str::as_bytes), bucket);
            beginnings.extend((1..stem.len()).map(|length| stem[..length].to_vec()));
        }

        let spellings = |stem: &str| {
            let (first, rest) = stem.split_at(stem.ceil_char_boundary(1));
            FxHashSet::from_iter([stem.to_owned(), first.to_uppercase() + rest, stem.to_uppercase()])
        };
        let (patterns, ids): (Vec<_>, Vec<_>) = foreign
            .iter()
            .flat_map(|(id, term)| spellings(&term.stem).into_iter().map(|text| (text, *id)))
            .unzip();
        let foreign =
            (!patterns.is_empty()).then(|| AhoCorasick::new(patterns).ok()).flatten().map(|all| (all, ids));
        Self { starts, stems, beginnings, foreign }
    }

    pub fn finder(&self) -> Finder<'_> {
        Finder { matcher: self, starts: Vec::new(), memo: vec![Meaning::default(); 1 << MEMO_BITS] }
    }

    #[cold]
    fn mean(&self, key: u64, written: &[u8]) -> Meaning {
        let word: String = written
            .iter()
            .filter(|b| b.is_ascii_alphanumeric())
            .map(|b| b.to_ascii_lowercase() as char)
            .collect();
        let term = self.stems.get(&terms::stem(&word)).copied();
        Meaning { key, term, may_go_on: self.beginnings.contains(word.as_bytes()) }
    }
}

/// What a word, or a run of joined words, turned out to be.
#[derive(Clone, Copy, Default)]
struct Meaning {
    key: u64,
    term: Option<TermId>,
    may_go_on: bool,
}

/// One thread's use of a [`Matcher`]. It remembers what words meant, so each is stemmed about once.
pub struct Finder<'a> {
    matcher: &'a Matcher,
    starts: Vec<Start>,
    memo: Vec<Meaning>,
}

impl Finder<'_> {
    /// The hits in `text`, in order.
    pub fn hits(&mut self, text: &str) -> Vec<Hit> {
        let mut hits = Vec::new();
        self.find(text.as_bytes(), |hit| hits.push(hit));
        if self.matcher.foreign.is_some() {
            hits.sort_by_key(|hit| hit.at);
        }
        hits
    }

    /// Reports each hit in `text`, and returns how many words the text has.
    #[inline]
    pub fn find(&mut self, text: &[u8], mut report: impl FnMut(Hit)) -> u32 {
        let (count, words) = self.matcher.starts.find(text, &mut self.starts);
        for &Start { at, length } in &self.starts[..count] {
            let (first, mut key) = (at as usize, 0);
            let (mut start, mut end) =
                (first, if length == 0 { word_end(text, first) } else { first + length as usize });
            while end - first <= MAX_TERM_BYTES + 8 {
                key = hash(key, text, start, end);
                let meaning = &mut self.memo[(key >> (64 - MEMO_BITS)) as usize];
                if meaning.key != key {
                    *meaning = self.matcher.mean(key, &text[first..end]);
                }
                if let Some(term) = meaning.term {
                    report(Hit { at, term });
                }
                if !meaning.may_go_on {
                    break;
                }
                start = end + usize::from(matches!(text.get(end), Some(b'_' | b'-')));
                if !text.get(start).is_some_and(u8::is_ascii_alphanumeric) {
                    break;
                }
                end = word_end(text, start);
            }
        }
        if let Some((patterns, ids)) = self.matcher.foreign.as_ref().filter(|_| !text.is_ascii()) {
            for found in patterns.find_overlapping_iter(text) {
                report(Hit { at: found.start() as u32, term: ids[found.pattern().as_usize()] });
            }
        }
        words
    }
}

/// Folds `text[start..end]`, whatever its case, into `seed`.
#[inline(always)]
fn hash(mut seed: u64, text: &[u8], mut start: usize, end: usize) -> u64 {
    loop {
        let chunk = text[start..]
            .first_chunk()
            .copied()
            .unwrap_or_else(|| std::array::from_fn(|i| *text.get(start + i).unwrap_or(&0)));
        let own_bytes = u64::MAX >> (8 * 8usize.saturating_sub(end - start));
        let letters = (u64::from_le_bytes(chunk) | 0x2020_2020_2020_2020) & own_bytes;
        seed = (seed.rotate_left(29) ^ letters).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        start += 8;
        if start >= end {
            return seed;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(question: &str, text: &str) -> Vec<(usize, String)> {
        let question = Question::new(question).unwrap();
        let hits = Matcher::new(&question).finder().hits(text);
        hits.iter().map(|hit| (hit.at as usize, question.terms[usize::from(hit.term)].word.clone())).collect()
    }

    #[test]
    fn a_term_is_found_in_its_forms_and_only_at_word_starts() {
        let text = "Retries maxRetry RETRYING poetry_retried pretry retrieve";
        assert_eq!(found("retry", text).iter().map(|hit| hit.0).collect::<Vec<_>>(), [0, 11, 17, 33]);
    }

    #[test]
    fn compounds_abbreviations_and_other_scripts_are_found() {
        assert_eq!(found("queryset", "QuerySet query_set query set").len(), 2);
        assert_eq!(found("database", "open_db()").len(), 1);
        assert_eq!(found("задержки", "# Задержка").len(), 1);
        assert_eq!(found("重试次数", "// 最大重试次数").len(), 3);
    }

    #[test]
    fn the_vector_scan_agrees_with_plain_word_splitting() {
        let pieces = [
            "retry",
            "Delay",
            "HTTP",
            "use",
            "using",
            "x",
            "404",
            "_",
            " ",
            "\n",
            "é",
            "aaaaaaaaaaaaaaaaaaaaaaa",
        ];
        let question = Question::new("retry delay http use 404").unwrap();
        let matcher = Matcher::new(&question);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let text: String =
                (0..random.usize(..90)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let expected = words(&text).filter_map(|word| {
                let term = *matcher.stems.get(&terms::stem(&word.to_ascii_lowercase()))?;
                Some(Hit { at: (word.as_ptr().addr() - text.as_ptr().addr()) as u32, term })
            });
            let mut hits = Vec::new();
            let count = matcher.finder().find(text.as_bytes(), |hit| hits.push(hit));
            assert_eq!(count as usize, words(&text).count(), "{text:?}");
            expected.for_each(|hit| assert!(hits.contains(&hit), "{hit:?} in {text:?}"));
        }
    }
}
