//! The judged search: the three stages, the follow-up, the anchors and the budget.

use std::collections::BTreeSet;
use std::time::Duration;

use serde_json::json;

use crate::sandbox::{QUESTION, RETRY, Sandbox, finds_needle};
use crate::server::{Act, Asked, Server};

const MODES: [&str; 2] = ["--budget=150000", "--thorough"];

/// The names of the declarations that were asked `criterion`.
fn asked_about(server: &Server, criterion: &str) -> Vec<String> {
    let requests = server.requests();
    let asked = requests
        .iter()
        .flat_map(|request| request.questions())
        .filter(|asked| asked.criterion == criterion);
    asked
        .map(|asked| {
            if asked.field("name").is_empty() {
                asked.field("path")
            } else {
                asked.field("name")
            }
            .to_owned()
        })
        .collect()
}

#[test]
fn a_judged_search_selects_what_passes_and_says_what_it_cost() {
    let server = Server::start(finds_needle);
    let report = Sandbox::project().judged_by(&server).search(&[QUESTION]);
    assert_eq!(
        (report.paths(), report.selected()),
        (vec!["src/retry.py"], vec!["Backoff.retry_delay"])
    );
    assert_eq!(
        (&report.0["judge"], &report.0["match"]),
        (&json!("custom"), &json!("strong"))
    );
    assert_eq!(report.0["stats"]["input_tokens"], server.tokens());
    assert_eq!(report.0["stats"]["requests"], server.requests().len());
    assert!(
        server.connections() < server.requests().len(),
        "connections are reused"
    );
    assert!(
        !server.received("/tree/") && server.requests()[0].headers["user-agent"].starts_with("jg/")
    );
}

#[test]
fn the_walk_finds_a_file_that_shares_no_word_and_uploads_nothing_else_of_a_pruned_directory() {
    for mode in MODES {
        let script = |asked: Asked| {
            if asked.field("kind") == "directory" {
                f64::from(asked.field("path").starts_with("app/net"))
            } else {
                finds_needle(asked)
            }
        };
        let server = Server::start(script);
        let project = Sandbox::new(&[
            (
                "app/net/wire/pause.py",
                "def snooze(n):\n    return 2 ** n  # NEEDLE\n",
            ),
            ("app/ui/button.py", "# retry delay label\n"),
            ("app/ui/theme.py", "PRIVATE_COLOUR = 1\n"),
        ]);
        assert_eq!(
            project
                .judged_by(&server)
                .padded()
                .search(&[QUESTION, mode])
                .selected(),
            ["snooze"],
            "{mode}"
        );
        assert!(
            server.received("retry delay label") && !server.received("PRIVATE_COLOUR"),
            "{mode}"
        );
    }
}

#[test]
fn a_small_tree_is_judged_whole() {
    let server = Server::start(|_| 0.1);
    let report = Sandbox::project().judged_by(&server).search(&[QUESTION]);
    let asked = BTreeSet::from_iter(asked_about(&server, "scope"));
    assert_eq!(
        Vec::from_iter(asked),
        [
            "Backoff",
            "Backoff.reset",
            "Backoff.retry_delay",
            "parse",
            "send"
        ]
    );
    assert!(report.selected().is_empty());
}

#[test]
fn a_unit_must_be_both_relevant_and_in_scope_and_a_doubtful_one_is_a_lead() {
    let server = Server::start(|asked| match (asked.field("name"), asked.criterion) {
        (_, "referenced") => 0.0,
        ("Backoff.reset", "scope") => 0.4,
        ("Backoff", "scope") => 0.2,
        _ => f64::from(asked.field("path") == "src/retry.py") * 0.8,
    });
    let report = Sandbox::project().judged_by(&server).search(&[QUESTION]);
    assert_eq!(report.selected(), ["Backoff.retry_delay"]);
    assert_eq!(report.names(), ["Backoff.retry_delay", "Backoff.reset"]);
}

#[test]
fn an_admitted_file_is_listed_though_nothing_in_it_is_selected() {
    let server = Server::start(|asked| {
        f64::from(asked.field("kind") == "file" && asked.field("path") == "src/parse.py")
    });
    let report = Sandbox::project().judged_by(&server).search(&[QUESTION]);
    assert!(report.file("src/parse.py")["score"].as_f64() > Some(0.5));
    assert!(report.names().contains(&"parse") && report.selected().is_empty());
}

#[test]
fn a_subclass_in_a_pruned_directory_returns_through_one_anchor_pass() {
    let server = Server::start(|asked| match asked.criterion {
        "explore" => 0.1,
        "anchor" => f64::from(asked.has("(Backoff)") && asked.state["anchors"] == "Backoff"),
        _ => finds_needle(asked),
    });
    let project = Sandbox::project().judged_by(&server);
    let filler = "x = 1\n".repeat(4_000);
    project.write(
        "ext/misc/z.py",
        format!("{filler}class Eager(Backoff):\n    def now(self):\n        return NEEDLE\n"),
    );
    project.write("ext/misc/y.py", "def nothing(): pass\n");
    project.write("ext/other/w.py", "def nothing(): return\n");
    let server_sees_tail = || {
        server
            .requests()
            .iter()
            .any(|request| request.asks("anchor") && request.raw.contains("class Eager"))
    };
    project.search(&[QUESTION, "--thorough"]);
    assert!(server_sees_tail());
    assert_eq!(asked_about(&server, "anchor"), ["ext/misc", "ext/other"]);

    project.write(
        "ext/misc/z.py",
        "class Eager(Backoff):\n    def now(self):\n        return NEEDLE\n",
    );
    let report = project.search(&[QUESTION, "--thorough"]);
    assert_eq!(report.selected(), ["Backoff.retry_delay", "Eager.now"]);
}

#[test]
fn a_search_widens_only_when_nothing_is_confident() {
    let spent = |best: f64| {
        let server = Server::start(move |asked| match asked.field("kind") {
            "file" => finds_needle(asked),
            _ => finds_needle(asked).min(best),
        });
        let project = Sandbox::project().judged_by(&server).padded();
        project.pad("top", 400, 12);
        project.search(&[QUESTION]);
        (server.tokens(), !asked_about(&server, "anchor").is_empty())
    };
    let (sure, unsure) = (spent(0.9), spent(0.4));
    assert!(sure.0 < 10_000 && !sure.1, "{sure:?}");
    assert!(
        unsure.0 > 2 * sure.0 && unsure.0 <= 150_000 && unsure.1,
        "{unsure:?}"
    );
}

#[test]
fn a_helper_in_another_file_arrives_by_reference() {
    for mode in MODES {
        let server = Server::start(|asked| match asked.criterion {
            "referenced" => f64::from(
                asked.state["selected"]
                    .to_string()
                    .contains(&format!("return {}(", asked.field("name"))),
            ),
            _ => finds_needle(asked),
        });
        let project = Sandbox::new(&[
            (
                "src/retry.py",
                "def retry_delay(n):\n    return add_jitter(n)\n",
            ),
            (
                "lib/math/noise.py",
                "def unused():\n    pass\n\ndef add_jitter(n):\n    return n + 1\n",
            ),
        ]);
        let report = project
            .judged_by(&server)
            .padded()
            .search(&[QUESTION, mode]);
        assert_eq!(report.selected(), ["retry_delay", "add_jitter"], "{mode}");
        assert_eq!(
            report.declaration("add_jitter")["relation"],
            "possible_callee"
        );
    }
}

/// Passes two units at first, and only one of them in the follow-up.
fn changes_its_mind(asked: Asked) -> f64 {
    if asked.field("name") == "send" && asked.state["selected"].is_null() {
        0.9
    } else {
        finds_needle(asked)
    }
}

#[test]
fn the_follow_up_may_retract_a_selection() {
    let server = Server::start(changes_its_mind);
    assert_eq!(
        Sandbox::project()
            .judged_by(&server)
            .search(&[QUESTION])
            .selected(),
        ["Backoff.retry_delay"]
    );
    assert_eq!(
        server
            .requests()
            .iter()
            .filter(|request| request.asks("referenced"))
            .count(),
        1
    );
}

#[test]
fn a_failed_follow_up_retracts_nothing() {
    let server = Server::faulty(changes_its_mind, |request| {
        if request.asks("referenced") {
            Act::status(400, "")
        } else {
            Act::Answer
        }
    });
    let report = Sandbox::project()
        .judged_by(&server)
        .search_exiting(2, &[QUESTION]);
    assert_eq!(report.selected(), ["Backoff.retry_delay", "send"]);
}

#[test]
fn roles_and_reading_priority_come_from_the_judge() {
    let server = Server::start(|asked| match (asked.criterion, asked.field("path")) {
        ("priority", "plan.py") => 0.01,
        ("role_caller", "run.py") | ("priority", _) => 0.95,
        (criterion, _) => {
            if criterion.starts_with("role_") {
                0.1
            } else {
                0.8
            }
        }
    });
    let project = Sandbox::new(&[
        ("plan.py", "def retry_delay():\n    pass  # Some day.\n"),
        ("run.py", "def go():\n    wait(retry_delay())\n"),
    ])
    .judged_by(&server);
    let report = project.search(&[QUESTION]);
    assert_eq!(
        (report.paths(), &report.file("run.py")["roles"]),
        (vec!["run.py", "plan.py"], &json!(["caller"]))
    );
}

#[test]
fn a_test_file_brings_only_the_test_bodies_worth_reading() {
    let server = Server::start(finds_needle);
    let tests = "describe('backoff', () => {\n  it('parses flags', () => {\n    flags();\n  });\n\n\n  it('waits longer', () => {\n    NEEDLE();\n  });\n});\n";
    let report = Sandbox::new(&[("retry.test.js", tests)])
        .judged_by(&server)
        .search(&[QUESTION]);
    assert_eq!(report.selected(), ["backoff.waits longer"]);
    assert!(report.source().contains("it('waits longer'") && !report.source().contains("flags"));
}

#[test]
fn thorough_sends_a_long_file_as_head_and_index_or_in_chunks_and_judges_every_unit() {
    let server = Server::start(finds_needle);
    let project = Sandbox::new(&[(
        "notes.txt",
        &("plain words on a line\n".repeat(2_000) + "NEEDLE\n"),
    )])
    .judged_by(&server);
    project.pad("src", 1, 500);
    project.write("src/p0.py", project.read("src/p0.py") + RETRY);
    let report = project.search(&["zebra", "--thorough"]);
    assert_eq!(
        BTreeSet::from_iter(report.paths()),
        ["notes.txt", "src/p0.py"].into()
    );
    assert!(report.0["stats"]["declarations_judged"].as_u64() > Some(503));

    let requests = server.requests();
    let previews = || {
        requests
            .iter()
            .flat_map(|request| request.questions())
            .filter(|asked| asked.criterion == "relevant" && asked.field("kind") == "file")
    };
    let code = previews()
        .find(|asked| asked.field("path") == "src/p0.py")
        .unwrap();
    assert!(
        (14_000..=16_000).contains(&code.field("source").len())
            && code.field("declarations").ends_with("Backoff.reset")
    );
    assert_eq!(
        previews()
            .filter(|asked| (1..=12_000).contains(&asked.field("part").len()))
            .count(),
        3
    );
}

#[test]
fn a_unit_over_24_kb_is_judged_in_blocks_of_16_lines() {
    let server = Server::start(finds_needle);
    let lines = |count| "    value = compute(value) + 1\n".repeat(count);
    let project = Sandbox::new(&[(
        "big.py",
        &format!("def wait():\n{}    NEEDLE\n{}", lines(400), lines(500)),
    )]);
    let report = project
        .judged_by(&server)
        .search(&["the wait", "--thorough"]);
    let block = report.declaration("wait");
    assert_eq!(
        (&block["start"], &block["end"], report.selected().len()),
        (&json!(401), &json!(416), 1)
    );
    assert!(report.source().contains("NEEDLE") && report.source().lines().count() == 16);
}

#[test]
fn requests_and_report_are_the_same_at_any_concurrency_and_reply_order() {
    let script = |asked: Asked| {
        let hash = blake3::hash(format!("{}{}", asked.criterion, asked.item).as_bytes());
        match hash.as_bytes()[0] {
            200.. => 0.95,
            noise => f64::from(noise) / 800.0,
        }
    };
    let server = Server::faulty(script, |_| {
        Act::Delay(Duration::from_millis(fastrand::u64(..12)))
    });
    let project = Sandbox::project().judged_by(&server);
    (0..6).for_each(|n| project.pad(&format!("lib/m{n}"), 10 + n, 12));
    for mode in MODES {
        let outcomes = ["1", "4", "32"].map(|concurrency| {
            let text = project
                .jg(&[QUESTION, mode, "--no-cache", "--concurrency", concurrency])
                .exits(0)
                .stdout;
            (
                text,
                BTreeSet::from_iter(
                    server
                        .take_requests()
                        .into_iter()
                        .map(|request| request.raw),
                ),
            )
        });
        assert!(
            outcomes[0].1.len() > 5 && outcomes.iter().all(|outcome| *outcome == outcomes[0]),
            "{mode}"
        );
    }
}

#[test]
fn look_alikes_are_judged_and_those_that_are_selected_are_kept_apart() {
    let server = Server::start(|asked| {
        f64::from(
            asked.field("kind") == "file" || asked.has("NEEDLE") && asked.criterion != "referenced",
        )
    });
    let project = Sandbox::new(&[]).judged_by(&server);
    for (name, text) in [
        ("a", "A"),
        ("b", "B"),
        ("c", "C"),
        ("d", "NEEDLE"),
        ("e", "NEEDLE too"),
    ] {
        project.write(
            format!("{name}.py"),
            format!("def handle(retry):\n    return send(retry, '{text}')\n"),
        );
    }
    for mode in MODES {
        assert_eq!(
            project.search(&["retry", mode]).paths(),
            ["d.py", "e.py"],
            "{mode}"
        );
    }
}

#[test]
fn a_named_path_below_a_hidden_directory_is_not_taken_for_a_change() {
    let server = Server::start(finds_needle);
    let project =
        Sandbox::new(&[("a/b/.gen/x/retry.py", RETRY), ("a/b/c.py", "x = 1")]).judged_by(&server);
    assert_eq!(
        project
            .search(&[QUESTION, "--thorough", ".", "a/b/.gen/x"])
            .selected(),
        ["Backoff.retry_delay"]
    );
}
