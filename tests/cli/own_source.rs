//! Guards the ranking with questions about this very project. They are model-written and
//! model-labelled, and no weight is fitted on them.
//!
//! When a declaration that is named here moves or is renamed, its case follows it.

use crate::sandbox::{Report, Sandbox};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

/// Each question, with the declaration that answers it.
#[rustfmt::skip]
const CASES: &[(&str, &str)] = &[
    // In plain words.
    ("where do we decide whether the terminal can take colour", "terminal_takes_colour"),
    ("how is a typo told from a different word", "is_slip"),
    ("where are import statements followed to weigh files", "Reranker.follow_imports"),
    ("when does the ledger refuse to pay for an item", "Ledger.obstacle"),
    ("where is the question read from standard input", "read_question"),
    ("how does a route agree with a pattern that has placeholders", "Route.agreement"),
    ("where are worker threads started for a stage", "Worker.spawn"),
    ("which files changed while the search was running", "Findings.changed_files"),
    // In the code's words.
    ("softmax scores odds probability", "softmax"),
    ("bundle definitions smallest file", "Reranker.find_bundles"),
    ("fence excerpts masked lines write", "write_fenced"),
    ("status exit code incomplete interrupted", "Exit.new"),
    ("foreign words other language notice", "other_language"),
    ("pasted lines count unit", "UnitMeasurer.count_pasted_lines"),
    // Messages, as a user would paste them.
    ("--color always cannot be used with --json or --null", "options"),
    ("Stopped at 1000 requests. Raise --max-requests, or narrow the search.", "shortfall"),
    ("No declaration of parse_header was found. These are its uses.", "declaration"),
    ("Not verbatim: secrets are masked on lines 3, 9.", "masking_note"),
    ("The answer cache cannot be used (disk full). See `jg doctor`.", "client_warnings"),
    ("2.5 is not a whole number, 0 or more", "Whole.deserialize"),
];

const ABSENT: &[&str] = &[
    "where is the shopping cart's sales tax rounded",
    "how are push notifications delivered to a phone",
    "where is a video thumbnail resized before upload",
    "kubernetes ingress certificate renewal",
    "where does the database migration lock the table",
    "how is the search index rebuilt by the daemon at night",
];

fn ask(question: &str) -> Report {
    let source = std::fs::canonicalize(SOURCE).unwrap();
    Sandbox::new(&[]).search(&[question, source.to_str().unwrap()])
}

/// Some room is left, so that a refit which is better on the whole may lose a case.
#[test]
fn the_answer_is_mostly_first_and_nearly_always_among_the_first_three() {
    let place = |&(question, answer): &(&str, &str)| {
        let report = ask(question);
        report.names().iter().position(|&name| name == answer)
    };
    let places: Vec<Option<usize>> = CASES.iter().map(place).collect();
    let among_first = |count| places.iter().flatten().filter(|&&it| it < count).count();
    assert!(
        among_first(1) >= 15 && among_first(3) >= 18,
        "{:#?}",
        Vec::from_iter(CASES.iter().zip(&places).filter(|(_, it)| **it != Some(0)))
    );
}

#[test]
fn what_is_not_there_is_no_strong_match() {
    for question in ABSENT {
        assert_ne!(ask(question).0["match"], "strong", "{question}");
    }
}
