//! Other spellings of a word that its stem does not cover. Any of them in a question finds all.

use super::terms::stem;

/// Each is a word and what code shortens it to.
#[rustfmt::skip]
const ABBREVIATIONS: &[&str] = &[
    "address addr", "allocate alloc", "application app", "argument arg", "attribute attr", "authenticate auth",
    "buffer buf", "calculate calc", "certificate cert", "character char", "column col", "command cmd",
    "configure config conf cfg", "connection conn", "context ctx", "database db", "dependency dep",
    "destination dest dst", "dictionary dict", "directory dir", "document doc", "environment env", "error err",
    "evaluate eval", "execute exec", "expression expr", "format fmt", "function func", "generate gen", "image img",
    "index idx", "information info", "initialize init", "length len", "library lib", "maximum max", "memory mem",
    "message msg", "minimum min", "number num", "object obj", "option opt", "package pkg", "parameter param",
    "password passwd", "pointer ptr", "position pos", "preference pref", "previous prev", "property prop",
    "reference ref", "repository repo", "request req", "response resp", "specification spec", "statement stmt",
    "statistic stat", "string str", "synchronize sync", "temporary tmp", "transaction txn", "utility util",
    "variable var",
];

/// Questions ask in the passive, "where is it sent", and code says `send`.
#[rustfmt::skip]
const IRREGULAR_WORDS: &[&str] = &[
    "add added", "begin began begun", "bind bound", "break broke broken", "build built", "catch caught", "child children",
    "choose chose chosen", "draw drew drawn", "find found", "forget forgot forgotten", "freeze froze frozen",
    "give gave given", "grow grew grown", "hide hid hidden", "hold held", "index indices", "keep kept", "lose lost",
    "make made", "override overrode overridden", "overwrite overwrote overwritten", "pay paid", "rebuild rebuilt",
    "rewrite rewrote rewritten", "run ran", "send sent", "show shown", "shrink shrank shrunk", "sleep slept",
    "steal stole stolen", "take took taken", "throw threw thrown", "wake woke woken", "write wrote written",
];

/// British, then American, which is what most code is written in.
#[rustfmt::skip]
const ENDINGS: &[(&str, &str)] = &[
    ("ise", "ize"), ("ises", "ize"), ("ised", "ize"), ("ising", "ize"), ("iser", "ize"), ("isation", "ize"),
    ("yse", "yze"), ("ysed", "yze"), ("our", "or"), ("ours", "or"), ("oured", "or"), ("ourite", "orite"),
    ("ourites", "orite"), ("tre", "ter"), ("tres", "ter"), ("tred", "ter"), ("ogue", "og"),
];
/// `hour` and `raise` are spelled the same everywhere.
const MIN_BYTES_BEFORE_ENDING: usize = 3;

/// Each group of stems that mean the same.
pub(super) fn groups() -> impl Iterator<Item = Vec<String>> {
    let groups = ABBREVIATIONS.iter().chain(IRREGULAR_WORDS);
    groups.map(|group| group.split(' ').map(stem).collect())
}

/// The stem of a British word in its American spelling. `word` is in lower case.
pub(super) fn american_stem(word: &str) -> Option<String> {
    ENDINGS.iter().find_map(|(british, american)| {
        let root = word.strip_suffix(british)?;
        (root.len() >= MIN_BYTES_BEFORE_ENDING).then(|| stem(&format!("{root}{american}")))
    })
}
