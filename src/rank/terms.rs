//! A *term* is a word of the query, standing for all its forms: `retry` for `retries` and `retrying`.

use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;

/// One byte, which keeps the counts for a large tree small.
pub type TermId = u8;
/// The size of a table that any term's id can index.
pub const TERM_IDS: usize = TermId::MAX as usize + 1;

/// Further terms cost scan time and were not seen to improve a ranking.
pub const MAX_TERMS: usize = 128;
/// Longer runs of letters are hashes and encoded data.
pub const MAX_TERM_BYTES: usize = 48;

#[derive(Clone, Debug)]
pub struct Term {
    /// As the query first wrote it.
    pub word: String,
    /// Lower case. For a term that is not ASCII, the text to look for.
    pub stem: String,
    /// How often the query has it.
    pub count: u32,
    /// The *headline* is the query's first line, which counts for more than the rest.
    pub in_headline: bool,
    pub kind: TermKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TermKind {
    Word,
    /// Made by joining the words of an identifier, as `getuser` is from `get_user`.
    Compound,
    /// Text to be found letter for letter, such as `--dry-run`.
    Literal,
}

impl Term {
    /// Whether it is looked for as it stands, and not by its stem at the starts of words.
    pub fn is_verbatim(&self) -> bool {
        self.kind == TermKind::Literal || !self.stem.is_ascii()
    }
}

/// Words that say how a question is asked, not what it is about. Sorted, for binary search.
#[rustfmt::skip]
const STOP_WORDS: &[&str] = &[
    "a", "about", "actually", "also", "am", "an", "and", "any", "are", "as", "at", "be", "because", "been", "being",
    "but", "by", "can", "cannot", "could", "did", "didn", "do", "does", "doesn", "don", "for", "from", "had", "happen",
    "happens", "has", "have", "he", "here", "how", "however", "i", "if", "in", "into", "is", "isn", "it", "its",
    "just", "like", "ll", "may", "me", "might", "much", "my", "no", "not", "of", "on", "or", "our", "please", "really",
    "seem", "seems", "she", "should", "so", "some", "such", "than", "thanks", "that", "the", "their", "them",
    "then", "there", "these", "they", "think", "this", "those", "to", "us", "ve", "very", "via", "was", "we", "were",
    "what", "when", "where", "whether", "which", "while", "who", "why", "will", "with", "would", "you", "your",
];

/// Words that may be what a question is about, and far more often only help to put it.
const VAGUE_WORDS: &str = "\
    add after again all allow already always another automatically avoid before behavior better between both bug \
    calculate certain code come compute correct current decide describe detect determine during each else end enough \
    even every example expect figure find fine first fix follow function get give go good handle implement inside instead \
    issue itself keep kind know logic look made make many more most need never notice now once one only other out \
    over own place possible problem proper put reproduce right same second see several show someone something \
    step still support sure take tell thing through too try turn twice two under until up use version want way \
    well without work wrong";

/// They end as a doer does, and what is left of them is a common word of another meaning.
const NOT_DOERS: &[&str] = &[
    "author", "header", "folder", "letter", "factor", "former", "corner",
];

pub fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.binary_search(&word).is_ok()
}

pub fn is_vague(term_stem: &str) -> bool {
    static STEMS: LazyLock<FxHashSet<String>> =
        LazyLock::new(|| VAGUE_WORDS.split_whitespace().map(stem).collect());
    STEMS.contains(term_stem)
}

/// Whether a lower-case word is a stop word, or too short to tell anything.
pub fn is_noise(word: &str) -> bool {
    let is_number = word.starts_with(|c: char| c.is_ascii_digit());
    let least_bytes = if is_number { 3 } else { 2 };
    word.len() < least_bytes || is_stop_word(word)
}

/// What all forms of a lower-case English word have in common.
pub fn stem(word: &str) -> String {
    let mut stem = Stemmer::create(Algorithm::English).stem(word).into_owned();
    // Code names things for their doers, which the stemmer keeps apart: `parser` and `parse`,
    // `scanner` and `scan`. A short rest is another word: `user` and `us`, `order` and `ord`.
    let is_doer = (stem.ends_with("er") || stem.ends_with("or"))
        && !NOT_DOERS.contains(&word.trim_end_matches('s'));
    if stem.len() >= 6 && is_doer {
        stem.truncate(stem.len() - 2);
        if let [.., a, b] = *stem.as_bytes()
            && a == b
            && !b"lsf".contains(&a)
        {
            stem.pop();
        }
    }
    stem
}

/// Chinese and Japanese are written without spaces, and Korean joins particles to its words.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}')
}

pub fn has_unspaced(text: &str) -> bool {
    text.chars().any(is_unspaced)
}

/// What to look for, given a run of letters that is not all ASCII: a stem, or pairs of characters.
pub fn foreign_needles(run: &str) -> Vec<String> {
    let chars: Vec<char> = run.chars().collect();
    if has_unspaced(run) {
        return chars
            .windows(chars.len().min(2))
            .map(|pair| pair.iter().collect())
            .collect();
    }
    let word = run.to_lowercase();
    let stem = Stemmer::create(Algorithm::Russian).stem(&word);
    let root = if word.starts_with(&*stem) && stem.chars().count() >= 4 {
        stem.into_owned()
    } else {
        word
    };
    if chars.len() > 2 {
        vec![root]
    } else {
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stop_words_are_sorted() {
        assert!(STOP_WORDS.is_sorted());
    }

    #[test]
    fn forms_of_a_word_share_a_stem() {
        for forms in [
            ["retry", "retries"],
            ["parser", "parsing"],
            ["scanner", "scan"],
            ["handlers", "handled"],
        ] {
            assert_eq!(stem(forms[0]), stem(forms[1]));
        }
        assert_ne!(stem("user"), stem("use"));
    }
}
