//! Finds the question's terms in text, at the starts of words.

use aho_corasick::AhoCorasick;
use rustc_hash::{FxHashMap, FxHashSet};

use super::question::{MAX_TERM_BYTES, Question, TermId};
use super::starts::{Start, Starts};
use super::terms;
use crate::words::{word_end, words};

/// The memo's size as a power of two: for a whole tree's distinct candidate words, and for a few files'.
const TREE_MEMO_BITS: u32 = 14;
const FILE_MEMO_BITS: u32 = 11;

/// What stemming takes off at most, as from `internationalizations`.
const MAX_ENDING_BYTES: usize = 12;

/// A term, found at a byte offset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hit {
    pub at: u32,
    pub term: TermId,
}

/// The question's terms, compiled once and shared by all threads.
pub struct Matcher {
    starts: Starts,
    stems: FxHashMap<String, TermId>,
    /// The starts of stems, each with the letters that can follow it, so that `query` followed by `set`
    /// is tried as `queryset`.
    beginnings: FxHashMap<Vec<u8>, u32>,
    /// Terms that are not ASCII, and which term each pattern is.
    foreign: Option<(AhoCorasick, Vec<TermId>)>,
}

impl Matcher {
    pub fn new(question: &Question) -> Self {
        let (ascii, foreign): (Vec<_>, Vec<_>) = (0..=TermId::MAX)
            .zip(&question.terms)
            .partition(|(_, t)| t.stem.is_ascii());
        let mut stems: FxHashMap<_, _> = ascii
            .iter()
            .map(|(id, term)| (term.stem.clone(), *id))
            .collect();
        for (short, long) in terms::abbreviations() {
            if let Some(&id) = stems.get(&short).or(stems.get(&long)) {
                stems.entry(short).or_insert(id);
                stems.entry(long).or_insert(id);
            }
        }

        let (mut forms, mut beginnings) = (Vec::new(), FxHashMap::default());
        for (stem, &id) in &stems {
            let (term, stem) = (&question.terms[usize::from(id)], stem.as_bytes());
            forms.push(stem.to_vec());
            forms.push(term.word.to_ascii_lowercase().as_bytes().to_vec());
            // A short stem does not settle its forms' first four letters: `tri` is `try`, `use` is `using`.
            let root = stem
                .strip_suffix(b"i")
                .or(stem.strip_suffix(b"e"))
                .unwrap_or(stem);
            if root.len() < 4 {
                for ending in [
                    "s", "es", "ed", "ing", "er", "or", "e", "y", "ying", "ies", "ied", "ly", "al",
                ] {
                    forms.push([root, ending.as_bytes()].concat());
                }
                forms.push([stem, &stem[stem.len() - 1..]].concat());
            }
            let first_word = words(&term.word).next().filter(|_| term.is_compound);
            forms.push(
                first_word
                    .map_or(&stem[..stem.len().min(3)], str::as_bytes)
                    .to_vec(),
            );
            (1..stem.len()).for_each(|length| {
                *beginnings.entry(stem[..length].to_vec()).or_default() |= letter_bit(stem[length])
            });
        }

        let spellings = |stem: &str| {
            let (first, rest) = stem.split_at(stem.ceil_char_boundary(1));
            FxHashSet::from_iter([
                stem.to_owned(),
                first.to_uppercase() + rest,
                stem.to_uppercase(),
            ])
        };
        let (patterns, ids): (Vec<_>, Vec<_>) = foreign
            .iter()
            .flat_map(|(id, term)| spellings(&term.stem).into_iter().map(|text| (text, *id)))
            .unzip();
        let foreign = (!patterns.is_empty())
            .then(|| AhoCorasick::new(patterns).ok())
            .flatten()
            .map(|all| (all, ids));
        Self {
            starts: Starts::new(&forms),
            stems,
            beginnings,
            foreign,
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
    /// The hits in `text`, in order, and how many words it has.
    pub fn find(&mut self, text: &[u8]) -> (&[Hit], u32) {
        let matcher = self.memo.matcher;
        let (candidates, words) = matcher.starts.find(text, &mut self.starts);
        self.hits.clear();
        for &Start { at, length } in &self.starts[..candidates] {
            let (first, mut key) = (at as usize, 0);
            let (mut start, mut end) = (
                first,
                if length == 0 {
                    word_end(text, first)
                } else {
                    first + length as usize
                },
            );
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
        if let Some((patterns, ids)) = matcher.foreign.as_ref().filter(|_| !text.is_ascii()) {
            let found = patterns.find_overlapping_iter(text);
            self.hits.extend(found.map(|found| Hit {
                at: found.start() as u32,
                term: ids[found.pattern().as_usize()],
            }));
            self.hits.sort_by_key(|hit| hit.at);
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

    fn found(question: &str, text: &str) -> Vec<(usize, String)> {
        let question = Question::new(question).unwrap();
        let hits = Matcher::new(&question)
            .finder()
            .find(text.as_bytes())
            .0
            .to_vec();
        hits.iter()
            .map(|hit| {
                (
                    hit.at as usize,
                    question.terms[usize::from(hit.term)].word.clone(),
                )
            })
            .collect()
    }

    #[test]
    fn a_term_is_found_in_its_forms_and_only_at_word_starts() {
        let text = "Retries maxRetry RETRYING poetry_retried pretry retrieve";
        assert_eq!(
            found("retry", text)
                .iter()
                .map(|hit| hit.0)
                .collect::<Vec<_>>(),
            [0, 11, 17, 33]
        );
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
            let (hits, count) = finder.find(text.as_bytes());
            assert_eq!(count as usize, words(&text).count(), "{text:?}");
            expected.for_each(|hit| assert!(hits.contains(&hit), "{hit:?} in {text:?}"));
        }
    }
}
