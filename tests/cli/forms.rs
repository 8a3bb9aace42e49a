//! Questions that are more than words: literals, settings, routes, traces, slips and other languages.

use serde_json::json;

use crate::sandbox::{QUESTION, Sandbox};

#[test]
fn a_literal_that_exists_beats_its_parts() {
    let project = Sandbox::new(&[
        (
            "retry.py",
            "def max_retry_time(retry):\n    # The max time of a retry.\n    return max(retry.time, retry.max_time)\n",
        ),
        (
            "flags.py",
            "def define(parser):\n    parser.add('--retry-max-time', default=9)\n",
        ),
        (
            "kinds.py",
            "def plain():\n    return 'C'\n\ndef newer():\n    return 'C++'\n",
        ),
    ]);
    for (question, best) in [
        ("--retry-max-time 30", "define"),
        ("retry-max-time = 30", "define"),
        ("C++", "newer"),
    ] {
        assert_eq!(project.search(&[question]).best(), best, "{question}");
    }
}

#[test]
fn a_request_from_a_log_finds_its_route_whatever_its_values() {
    let routes = "\
@app.get('/users/<id>')
def one(id):
    return users.avatar_and_name(id)

@app.get('/users/<id>/avatar')
def picture(id):
    return load(id)
";
    let project = Sandbox::new(&[("api.py", routes)]);
    let report = project.search(&["GET /api/users/4711/avatar?size=64"]);
    assert_eq!(report.best(), "picture");
    assert!(!report.0["missing_words"].to_string().contains("4711"));
}

#[test]
fn a_stack_trace_leads_with_its_innermost_frame() {
    let source = "def first(row):\n    return second(row)\n\ndef second(row):\n    return row[0]\n";
    let trace = "Traceback (most recent call last):
  File \"/srv/app/rows.py\", line 2, in first
  File \"/srv/app/rows.py\", line 5, in second
IndexError: list index out of range";
    let project = Sandbox::new(&[("app/rows.py", source)]);
    assert_eq!(project.search(&[trace]).best(), "second");
}

#[test]
fn a_word_is_found_after_an_escape_and_with_its_accents_apart() {
    let project = Sandbox::new(&[
        ("a.c", "void usage(void) { puts(\"\\nOverwrite?\"); }\n"),
        ("b.py", "def apart():\n    return 're\u{301}sume\u{301}'\n"),
        ("c.py", "def whole():\n    return 'caf\u{e9}'\n"),
    ]);
    for (question, best) in [
        ("overwrite", "usage"),
        ("r\u{e9}sum\u{e9}", "apart"),
        ("cafe\u{301}", "whole"),
    ] {
        assert_eq!(project.search(&[question]).best(), best, "{question}");
    }
}

#[test]
fn a_slip_is_read_as_the_projects_word_and_the_report_says_so() {
    let project = Sandbox::project();
    let report = project.search(&["where is the atempt reset"]);
    assert_eq!(report.best(), "Backoff.reset");
    assert_eq!(report.warnings(), ["respelled"]);
    assert_eq!(report.0["query"], "where is the atempt reset");
    assert!(
        project
            .jg(&["atempt reset"])
            .says("Read atempt as attempt.")
    );
}

#[test]
fn a_missing_word_is_named_as_it_was_typed_with_the_projects_nearest() {
    let project = Sandbox::project();
    let run = project.jg(&["OAuth transpor retry"]);
    assert!(
        run.says("Found nowhere: OAuth, transpor (nearest: transport)."),
        "{run:?}"
    );
    let report = project.search(&["OAuth transpor retry"]);
    assert_eq!(
        report.0["nearest_words"],
        json!({"transpor": ["transport"]})
    );
}

#[test]
fn a_near_guess_at_a_secret_is_not_answered_with_the_secret() {
    let settings =
        "def connect():\n    password = 'horsebattery42staple'\n    return 'mulebattery'\n";
    let project = Sandbox::new(&[("db.py", settings)]);
    assert!(project.jg(&["mulebatery connect"]).says("as mulebattery"));
    for format in ["--json", "--stats"] {
        let run = project.jg(&["horsebatery connect", format]);
        assert!(!run.says("horsebattery"), "{run:?}");
    }
}

#[test]
fn a_question_in_another_language_than_the_codes_is_told_so() {
    let project = Sandbox::project();
    for question in [
        "wo wird die Wartezeit berechnet",
        "где вычисляется задержка",
    ] {
        assert_eq!(project.search(&[question]).warnings(), ["other_language"]);
    }
    for question in [QUESTION, "kubernetes ingress certificate"] {
        assert!(project.search(&[question]).warnings().is_empty());
    }
}

#[test]
fn a_proper_name_that_is_nowhere_makes_a_match_weak_and_a_sentences_capital_does_not() {
    let project = Sandbox::project();
    let confidence = |question| {
        project.search(&[question]).0["confidence"]
            .as_f64()
            .unwrap()
    };
    assert!(confidence("OAuth backoff retry delay attempt") <= 0.5);
    assert_eq!(
        confidence("backoff retry delay. Presumably slow"),
        confidence("backoff retry delay. presumably slow")
    );
}
