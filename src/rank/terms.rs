//! A *term* is a word of the query, standing for all its forms: `retry` for `retries` and `retrying`.

use rust_stemmers::{Algorithm, Stemmer};

/// One byte, which keeps the counts for a large tree small.
pub type TermId = u8;
/// The size of a table that any term's id can index.
pub const TERM_IDS: usize = TermId::MAX as usize + 1;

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
    /// Made by joining words, as `getuser` is from `get_user`, so it need not exist anywhere.
    pub is_compound: bool,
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

/// What code shortens a word to. Either spelling in a question finds both.
#[rustfmt::skip]
const ABBREVIATIONS: &[(&str, &str)] = &[
    ("addr", "address"), ("alloc", "allocate"), ("app", "application"), ("arg", "argument"), ("attr", "attribute"),
    ("auth", "authenticate"), ("buf", "buffer"), ("cert", "certificate"), ("cfg", "configure"), ("char", "character"),
    ("cmd", "command"), ("col", "column"), ("conf", "configure"), ("config", "configure"), ("conn", "connection"),
    ("ctx", "context"), ("db", "database"), ("dep", "dependency"), ("dict", "dictionary"), ("dir", "directory"),
    ("doc", "document"), ("env", "environment"), ("err", "error"), ("eval", "evaluate"), ("exec", "execute"),
    ("expr", "expression"), ("fmt", "format"), ("func", "function"), ("gen", "generate"), ("idx", "index"),
    ("img", "image"), ("info", "information"), ("init", "initialize"), ("len", "length"), ("lib", "library"),
    ("max", "maximum"), ("mem", "memory"), ("min", "minimum"), ("msg", "message"), ("num", "number"),
    ("obj", "object"), ("opt", "option"), ("param", "parameter"), ("pkg", "package"), ("ptr", "pointer"),
    ("ref", "reference"), ("repo", "repository"), ("req", "request"), ("resp", "response"), ("spec", "specification"),
    ("stat", "statistic"), ("stmt", "statement"), ("str", "string"), ("sync", "synchronize"), ("tmp", "temporary"),
    ("txn", "transaction"), ("util", "utility"), ("var", "variable"),
];

pub fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.binary_search(&word).is_ok()
}

/// What all forms of a lower-case English word have in common.
pub fn stem(word: &str) -> String {
    let mut stem = Stemmer::create(Algorithm::English).stem(word).into_owned();
    // Code names things for their doers, which the stemmer keeps apart: `parser` and `parse`,
    // `scanner` and `scan`. A short rest is another word: `user` and `us`, `order` and `ord`.
    if stem.len() >= 6 && (stem.ends_with("er") || stem.ends_with("or")) {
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

/// Pairs of stems, short and long, that mean the same.
pub fn abbreviations() -> impl Iterator<Item = (String, String)> {
    ABBREVIATIONS
        .iter()
        .map(|(short, long)| (stem(short), stem(long)))
}

/// Chinese and Japanese are written without spaces, and Korean joins particles to its words.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}')
}

/// What to look for, given a run of letters that is not all ASCII: a stem, or pairs of characters.
pub fn foreign_needles(run: &str) -> Vec<String> {
    let chars: Vec<char> = run.chars().collect();
    if chars.iter().copied().any(is_unspaced) {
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
