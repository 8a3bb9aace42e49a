//! Finds the query's terms in text, at the starts of words.

use rustc_hash::FxHashMap;

use super::hits::Hit;
use super::starts::{Start, Starts};
use super::synonyms;
use super::terms::{self, MAX_TERM_BYTES, Term, TermId};
use super::verbatim::VerbatimTerms;
use crate::words::{word_end, words};

/// The memo's size as a power of two: for a whole tree's distinct candidate words, and for a few files'.
const TREE_MEMO_BITS: u32 = 14;
const FILE_MEMO_BITS: u32 = 11;

/// What stemming takes off at most, as from `internationalizations`.
const MAX_ENDING_BYTES: usize = 12;

/// The first filter knows a word by this many letters.
const PREFIX_LETTERS: usize = 4;
const COMMON_ENDINGS: &[&str] = &[
    "s", "es", "ed", "ing", "er", "or", "e", "y", "ying", "ies", "ied", "ly", "al",
];

/// The query's terms, compiled once and shared by all threads.
pub struct Matcher {
    starts: Starts,
    stems: FxHashMap<String, TermId>,
    /// The starts of stems, each with the letters that can follow it, so that `query` followed by `set`
    /// is tried as `queryset`.
    beginnings: FxHashMap<Vec<u8>, u32>,
    verbatim: Option<VerbatimTerms>,
}

impl Matcher {
    pub fn new(terms: &[Term]) -> Self {
        let stems = ascii_stems(terms);
        let mut forms = Vec::new();
        let mut beginnings = FxHashMap::default();
        for (stem, &id) in &stems {
            let stem = stem.as_bytes();
            forms.extend(opening_forms(stem, &terms[usize::from(id)]));
            for length in 1..stem.len() {
                *beginnings.entry(stem[..length].to_vec()).or_default() |= letter_bit(stem[length]);
            }
        }
        Self {
            starts: Starts::new(&forms),
            verbatim: VerbatimTerms::new(terms),
            stems,
            beginnings,
        }
    }

    pub fn finder(&self) -> Finder<'_> {
        self.finder_with(FILE_MEMO_BITS)
    }

    pub fn finder_for_tree(&self) -> Finder<'_> {
        self.finder_with(TREE_MEMO_BITS)
    }

    fn finder_with(&self, bits: u32) -> Finder<'_> {
        let memo = Memo {
            matcher: self,
            meanings: vec![Meaning::default(); 1 << bits],
            shift: 64 - bits,
        };
        Finder {
            memo,
            starts: Vec::new(),
            hits: Vec::new(),
        }
    }

    #[cold]
    fn mean(&self, key: u64, written: &[u8]) -> Meaning {
        let letters = written.iter().filter(|byte| byte.is_ascii_alphanumeric());
        let word: String = letters
            .map(|byte| char::from(byte.to_ascii_lowercase()))
            .collect();
        // Stemming is the costly step, and no ending is longer than this.
        let root = &word.as_bytes()[..word.len().saturating_sub(MAX_ENDING_BYTES)];
        let may_be_term = root.is_empty() || self.beginnings.contains_key(root);
        let term = may_be_term
            .then(|| self.stems.get(&terms::stem(&word)))
            .flatten();
        let next = self.beginnings.get(word.as_bytes()).copied().unwrap_or(0);
        Meaning {
            key,
            next,
            term: term.copied().unwrap_or(0),
            is_term: term.is_some(),
        }
    }
}

/// The term that each stem stands for, with the other spellings of each.
fn ascii_stems(terms: &[Term]) -> FxHashMap<String, TermId> {
    let numbered = (0..=TermId::MAX).zip(terms);
    let ascii = numbered.filter(|(_, term)| !term.is_verbatim());
    let mut stems: FxHashMap<_, _> = (ascii.clone())
        .map(|(id, term)| (term.stem.clone(), id))
        .collect();
    for (id, term) in ascii {
        if let Some(stem) = synonyms::american_stem(&term.word.to_ascii_lowercase()) {
            stems.entry(stem).or_insert(id);
        }
    }
    for group in synonyms::groups() {
        if let Some(&id) = group.iter().find_map(|stem| stems.get(stem)) {
            for stem in group {
                stems.entry(stem).or_insert(id);
            }
        }
    }
    stems
}

/// Words that between them start in every way that a form of `stem` can.
fn opening_forms(stem: &[u8], term: &Term) -> Vec<Vec<u8>> {
    let first_word = match words(&term.word).next() {
        Some(word) if word.len() < term.word.len() => word.as_bytes(),
        _ => &stem[..stem.len().min(PREFIX_LETTERS - 1)],
    };
    let mut forms = vec![
        stem.to_vec(),
        term.word.to_ascii_lowercase().into_bytes(),
        first_word.to_vec(),
    ];
    // A short stem does not settle how its forms start: `tri` is `try`, and `use` is `using`.
    let root = stem
        .strip_suffix(b"i")
        .or(stem.strip_suffix(b"e"))
        .unwrap_or(stem);
    if root.len() < PREFIX_LETTERS {
        forms.extend(
            COMMON_ENDINGS
                .iter()
                .map(|ending| [root, ending.as_bytes()].concat()),
        );
        let last_letter = &stem[stem.len() - 1..];
        forms.push([stem, last_letter].concat());
    }
    forms
}

/// What a word, or a run of joined words, turned out to be.
#[derive(Clone, Copy, Default)]
struct Meaning {
    key: u64,
    /// The letters with which a next word could join it into a term.
    next: u32,
    term: TermId,
    is_term: bool,
}

/// Remembers what words meant, so that each is stemmed about once.
struct Memo<'a> {
    matcher: &'a Matcher,
    meanings: Vec<Meaning>,
    shift: u32,
}

impl Memo<'_> {
    #[inline(always)]
    fn recall(&mut self, key: u64, written: &[u8]) -> Meaning {
        let meaning = &mut self.meanings[(key >> self.shift) as usize];
        if meaning.key != key {
            *meaning = self.matcher.mean(key, written);
        }
        *meaning
    }
}

/// One thread's use of a [`Matcher`].
pub struct Finder<'a> {
    memo: Memo<'a>,
    starts: Vec<Start>,
    hits: Vec<Hit>,
}

impl Finder<'_> {
    /// The hits in `text`, in order.
    pub fn find(&mut self, text: &[u8]) -> &[Hit] {
        self.find_and_count_words(text).0
    }

    pub fn find_and_count_words(&mut self, text: &[u8]) -> (&[Hit], u32) {
        let matcher = self.memo.matcher;
        let (candidates, words) = matcher.starts.find(text, &mut self.starts);
        self.hits.clear();
        for &Start { at, length } in &self.starts[..candidates] {
            let first = at as usize;
            let mut key = 0;
            let mut start = first;
            let mut end = if length == 0 {
                word_end(text, first)
            } else {
                first + length as usize
            };
            while end - first <= MAX_TERM_BYTES + MAX_ENDING_BYTES {
                key = hash(key, text, start, end);
                let meaning = self.memo.recall(key, &text[first..end]);
                // Pushed always and kept by counting, because a branch here could not be predicted.
                let kept = self.hits.len() + usize::from(meaning.is_term);
                self.hits.push(Hit {
                    at,
                    term: meaning.term,
                });
                self.hits.truncate(kept);

                let byte_at = |at: usize| text.get(at).copied().unwrap_or(0);
                start = end + usize::from((byte_at(end) == b'_') | (byte_at(end) == b'-'));
                if meaning.next & letter_bit(byte_at(start)) == 0 {
                    break;
                }
                end = word_end(text, start);
            }
        }
        if let Some(verbatim) = &matcher.verbatim {
            verbatim.add_hits(text, &mut self.hits);
        }
        (&self.hits, words)
    }
}

/// One bit for each letter, one for all digits, and none for any other byte.
#[inline(always)]
fn letter_bit(byte: u8) -> u32 {
    const BITS: [u32; 256] = {
        let (mut bits, mut byte) = ([0; 256], 0u8);
        while byte < 128 {
            bits[byte as usize] = if byte.is_ascii_alphabetic() {
                1 << (byte & 31)
            } else {
                byte.is_ascii_digit() as u32
            };
            byte += 1;
        }
        bits
    };
    BITS[usize::from(byte)]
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
    use crate::rank::Query;

    /// Where the terms of `query` are found in `text`.
    fn found(query: &str, text: &str) -> Vec<u32> {
        let query = Query::new(query).unwrap();
        query
            .matcher
            .finder()
            .find(text.as_bytes())
            .iter()
            .map(|hit| hit.at)
            .collect()
    }

    #[test]
    fn a_term_is_found_in_its_forms_and_only_at_word_starts() {
        let text = "Retries maxRetry RETRYING poetry_retried pretry retrieve";
        assert_eq!(found("retry", text), [0, 11, 17, 33]);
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
        let matcher = Query::new("retry delay http use 404").unwrap().matcher;
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let text: String = (0..random.usize(..90))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect();
            let expected = words(&text).filter_map(|word| {
                let term = *matcher
                    .stems
                    .get(&terms::stem(&word.to_ascii_lowercase()))?;
                Some(Hit {
                    at: (word.as_ptr().addr() - text.as_ptr().addr()) as u32,
                    term,
                })
            });
            let mut finder = matcher.finder();
            let (hits, count) = finder.find_and_count_words(text.as_bytes());
            assert_eq!(count as usize, words(&text).count(), "{text:?}");
            assert_eq!(hits, Vec::from_iter(expected), "{text:?}");
        }
    }
}
