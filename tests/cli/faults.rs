//! A provider that fails, and files that change under a search. Unknown is never passed off as "no".

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::sandbox::{KEY, QUESTION, RETRY, Report, Sandbox, each, finds_needle};
use crate::server::{Act, Request, Server};

/// One request at a time, so that a test can count them.
fn search_through(
    code: i32,
    faults: impl Fn(&Request) -> Act + Send + Sync + 'static,
) -> (Report, Server) {
    let server = Server::faulty(finds_needle, faults);
    let report = Sandbox::project()
        .judged_by(&server)
        .search_exiting(code, &[QUESTION, "--concurrency=1"]);
    (report, server)
}

#[track_caller]
fn assert_falls_back(report: &Report, kind: &str, detail: &str) {
    assert_eq!(
        (report.issues(), &report.0["status"]),
        (vec![kind], &json!("incomplete"))
    );
    assert!(
        report.0["issues"][0]["detail"]
            .as_str()
            .unwrap()
            .contains(detail),
        "{}",
        report.0["issues"]
    );
    assert!(report.file("src/retry.py")["judged"] == false && report.source().contains("NEEDLE"));
}

#[test]
fn a_refusal_that_every_request_would_meet_stops_the_search_with_its_reason() {
    let detail = |kind, message| json!({"detail": {"error_type": kind, "message": message}});
    for (status, body, kind, reason) in [
        (
            401,
            detail("authentication_error", "Cannot authenticate."),
            "key_refused",
            "(401: Cannot authenticate). Run `jg auth`.",
        ),
        (
            403,
            detail("authentication_error", "Must supply an API key!"),
            "key_refused",
            "Must supply",
        ),
        (
            403,
            json!({"error": {"message": "team_model_access_denied"}}),
            "key_refused",
            "access_denied",
        ),
        (
            402,
            json!({"error": {"code": 402, "message": "Insufficient credits"}}),
            "no_credit",
            "Insufficient credits",
        ),
        (
            400,
            detail("api_usage_error", "Unknown model: jev-test"),
            "request_rejected",
            "Unknown model: jev-test",
        ),
        (
            400,
            json!({"detail": "Too many choices."}),
            "request_rejected",
            "Too many choices",
        ),
        (
            400,
            json!({"message": "Bad", "error_type": "invalid"}),
            "request_rejected",
            "400: Bad",
        ),
        (
            404,
            json!({"error": "model not found"}),
            "request_rejected",
            "model not found",
        ),
        (415, json!(null), "request_rejected", "(415)"),
        (
            422,
            json!({"detail": [{"loc": ["body"], "msg": "Field required", "input": RETRY}]}),
            "request_rejected",
            "(422: Field required)",
        ),
        (
            451,
            json!({"title": "Not available in your region.", "status": 451}),
            "request_rejected",
            "your region",
        ),
        (
            501,
            json!({"error": {"message": "not a decision model"}}),
            "request_rejected",
            "decision model",
        ),
    ] {
        let (report, server) = search_through(2, move |_| Act::status(status, &body));
        assert_falls_back(&report, kind, reason);
        assert_eq!(server.requests().len(), 1, "{status}");
    }
}

#[test]
fn no_message_holds_the_key_or_echoed_source() {
    let (report, _) = search_through(2, |_| {
        Act::error(
            401,
            "authentication_error",
            &format!("Bad key {KEY}\x1b[2J"),
        )
    });
    assert_falls_back(&report, "key_refused", "Bad key *** ");
    let (report, _) = search_through(2, |_| {
        Act::error(400, "api_usage_error", &format!("Cannot read: {RETRY}"))
    });
    assert_falls_back(&report, "request_rejected", "(400). ");
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Server::start(finds_needle);
    let target = format!("{}/systemone", elsewhere.url);
    let (report, _) = search_through(2, move |_| {
        Act::Reply(307, vec![("Location", target.clone())], String::new())
    });
    assert_falls_back(&report, "request_rejected", "redirect");
    assert_eq!(elsewhere.connections(), 0);
}

#[test]
fn a_passing_fault_is_retried_with_the_same_request() {
    let faults: [fn() -> Act; 8] = [
        || Act::error(503, "model_unavailable", "The model is unavailable."),
        || Act::error(529, "system_overloaded", "Overloaded."),
        || Act::status(502, "<html>Bad gateway</html>"),
        || Act::status(500, ""),
        || Act::status(408, ""),
        || Act::status(429, ""),
        || Act::status(200, "{"),
        || Act::Drop,
    ];
    for fault in faults {
        let (report, server) = search_through(0, move |request| {
            if request.number == 0 {
                fault()
            } else {
                Act::Answer
            }
        });
        let requests = server.requests();
        assert_eq!(
            (report.selected(), &requests[0].raw),
            (vec!["Backoff.retry_delay"], &requests[1].raw)
        );
    }
}

#[test]
fn every_form_of_retry_after_is_obeyed() {
    let headers: [fn() -> (&'static str, String); 3] = [
        || ("retry-after-ms", "900".into()),
        || ("Retry-After", "0.9".into()),
        || {
            (
                "Retry-After",
                httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(2)),
            )
        },
    ];
    for header in headers {
        let limited = move |request: &Request| {
            if request.number == 0 {
                Act::Reply(429, vec![header()], String::new())
            } else {
                Act::Answer
            }
        };
        let requests = search_through(0, limited).1.requests();
        assert!(requests[1].at - requests[0].at >= Duration::from_millis(900));
    }
    let (report, server) = search_through(2, |_| {
        Act::Reply(429, vec![("Retry-After", "3600".into())], String::new())
    });
    assert_falls_back(&report, "rate_limited", "429");
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn an_unsound_answer_is_a_failure_and_never_a_no() {
    let all = |request: &Request, answer: serde_json::Value| {
        let ids = request.body["questions"].as_object().unwrap().keys();
        Act::status(
            200,
            json!({"answers": ids.map(|id| (id.clone(), answer.clone())).collect::<serde_json::Value>()}),
        )
    };
    std::thread::scope(|scope| {
        for answer in [
            json!({"noul": 1.5}),
            json!({"noul": -0.1}),
            json!({"noul": "0.1"}),
            json!({"type": "choice", "noul": 0}),
            json!(null),
        ] {
            scope.spawn(move || {
                assert_falls_back(
                    &search_through(2, move |request| all(request, answer.clone())).0,
                    "bad_answer",
                    "0..1",
                )
            });
        }
        scope.spawn(|| {
            assert_falls_back(&search_through(2, |_| Act::Flood).0, "bad_answer", "limit")
        });
    });
    // Integers, and no `model` or `usage`, are sound.
    assert!(
        search_through(0, move |request| all(request, json!({"noul": 0})))
            .0
            .selected()
            .is_empty()
    );
}

#[test]
fn a_gateways_cost_is_reported() {
    for extra in [
        json!({"usage": {"cost": 0.25}}),
        json!({"cost": "0.25"}),
        json!({"provider_metadata": {"gateway": {"cost": "0.25"}}}),
    ] {
        let (report, server) = search_through(0, move |request| {
            let mut reply = extra.clone();
            reply["answers"] = request.body["questions"]
                .as_object()
                .unwrap()
                .keys()
                .map(|id| (id.clone(), json!({"noul": 0})))
                .collect();
            Act::status(200, reply)
        });
        assert_eq!(
            report.0["stats"]["cost_usd"],
            0.25 * server.requests().len() as f64
        );
    }
}

#[test]
fn a_dead_provider_is_given_up_and_not_retried_batch_by_batch() {
    let server = Server::faulty(finds_needle, |_| Act::status(503, ""));
    let project = Sandbox::project().judged_by(&server);
    project.pad("lib", 200, 60);
    assert_falls_back(
        &project.search_exiting(2, &[QUESTION, "--thorough", "--concurrency=2"]),
        "provider_unavailable",
        "503",
    );
    assert!(server.requests().len() <= 12, "{}", server.requests().len());

    // Nothing listens on the port of a listener that has been dropped.
    let closed = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let report =
        project.search_exiting(2, &[QUESTION, "--base-url", &format!("http://{closed}/v1")]);
    assert_falls_back(&report, "provider_unreachable", "refused");
}

#[test]
fn a_batch_that_overflows_is_halved() {
    let nested = json!({"error": {"message": "typesafe returned status 400"}, "routing": "{\"error_type\":\"max_tokens_exceeded\"}"});
    for (status, body) in [
        (
            400,
            json!({"detail": {"error_type": "max_tokens_exceeded"}}),
        ),
        (400, nested),
        (413, json!(null)),
    ] {
        let is_large =
            |request: &Request| request.body["state"]["items"].as_object().unwrap().len() > 1;
        let (report, _) = search_through(0, move |request| {
            if is_large(request) {
                Act::status(status, &body)
            } else {
                Act::Answer
            }
        });
        assert_eq!(report.selected(), ["Backoff.retry_delay"]);
    }
}

#[test]
fn content_that_a_firewall_blocks_is_unjudged_and_the_rest_goes_on() {
    let page = || Act::status(403, "<html>Sorry, you have been blocked</html>");
    let (report, _) = search_through(2, move |request| {
        if request.raw.contains("No retry here") {
            page()
        } else {
            Act::Answer
        }
    });
    assert_eq!(
        (report.issues(), report.selected()),
        (vec!["content_blocked"], vec!["Backoff.retry_delay"])
    );
    assert_eq!(report.file("src/client.py")["judged"], false);

    let (report, server) = search_through(2, move |_| page());
    assert_falls_back(&report, "content_blocked", "403");
    assert_eq!(
        server.requests().len(),
        2,
        "the request and one harmless probe"
    );
}

#[test]
fn a_refused_key_wakes_a_sibling_that_sleeps_on_retry_after() {
    // A 429 holds back every request that is still unsent, so both must arrive before it.
    let both_arrived = std::sync::Barrier::new(2);
    let server = Server::faulty(finds_needle, move |request| {
        both_arrived.wait();
        if request.number == 0 {
            return Act::Reply(429, vec![("Retry-After", "30".into())], String::new());
        }
        std::thread::sleep(Duration::from_millis(200));
        Act::status(401, "{}")
    });
    // Had the sleeper slept on, it would have sent its request again.
    let report = Sandbox::project()
        .judged_by(&server)
        .search_exiting(2, &[QUESTION, "--timeout=0"]);
    assert_falls_back(&report, "key_refused", "401");
    assert_eq!(server.requests().len(), 2);
}

#[test]
fn a_file_that_changes_before_a_retry_is_not_sent_again_while_its_batch_mates_are() {
    let changes: [fn(&std::path::Path); 3] = [
        |tree| std::fs::write(tree.join("src/retry.py"), "edited = True\n").unwrap(),
        |tree| std::fs::remove_file(tree.join("src/retry.py")).unwrap(),
        |tree| std::fs::write(tree.join(".gitignore"), "retry.py\n").unwrap(),
    ];
    for change in changes {
        let project = Sandbox::project();
        let (tree, is_first) = (project.tree(), AtomicBool::new(true));
        let server = Server::faulty(finds_needle, move |_| {
            if !is_first.swap(false, Ordering::SeqCst) {
                return Act::Answer;
            }
            change(&tree);
            Act::status(503, "")
        });
        let report = project
            .judged_by(&server)
            .search_exiting(2, &[QUESTION, "--concurrency=1"]);
        let requests = server.requests();
        assert!(requests[0].raw.contains("NEEDLE") && requests[1].raw.contains("src/client.py"));
        assert!(
            requests[1..]
                .iter()
                .all(|request| !request.raw.contains("retry.py"))
        );
        assert!(
            report.issues() == ["source_changed"]
                && report.file("src/retry.py")["source_omitted"] == true
                && report.source().is_empty()
        );
    }
}

#[test]
fn a_donor_that_changes_stops_the_follow_up_and_loses_its_excerpts_but_keeps_its_place() {
    let project = Sandbox::project();
    let (file, follow_ups) = (project.tree().join("src/retry.py"), AtomicUsize::new(0));
    let server = Server::faulty(
        |asked| {
            if asked.field("path") == "src/parse.py" {
                0.1
            } else {
                0.99
            }
        },
        move |request| {
            if !request.asks("referenced") || follow_ups.fetch_add(1, Ordering::SeqCst) > 0 {
                return Act::Answer;
            }
            std::fs::write(&file, "edited = True\n").unwrap();
            Act::status(503, "")
        },
    );
    let report = project.judged_by(&server).search_exiting(2, &[QUESTION]);
    assert_eq!(
        server
            .requests()
            .iter()
            .filter(|request| request.asks("referenced"))
            .count(),
        1
    );
    assert_eq!(
        (
            report.paths()[0],
            each(&report.file("src/retry.py")["excerpts"]).count()
        ),
        ("src/retry.py", 0)
    );
    assert!(report.source().contains("def send"));
}

#[test]
fn a_file_with_a_lost_chunk_is_unjudged_and_not_turned_down() {
    let server = Server::faulty(
        |_| 0.1,
        |request| {
            if request.raw.contains("NEEDLE") {
                Act::status(403, "<html>")
            } else {
                Act::Answer
            }
        },
    );
    let project = Sandbox::new(&[(
        "notes.txt",
        &("plain words\n".repeat(3_000) + "retry NEEDLE\n"),
    )])
    .judged_by(&server);
    assert_eq!(
        project
            .search_exiting(2, &["retry", "--thorough"])
            .file("notes.txt")["judged"],
        false
    );
}

#[test]
fn reaching_max_requests_keeps_the_answers_in_flight() {
    let server = Server::faulty(finds_needle, |request| {
        if request.asks("scope") {
            Act::Delay(Duration::from_millis(600))
        } else {
            Act::status(500, "")
        }
    });
    let report = Sandbox::project()
        .judged_by(&server)
        .search_exiting(2, &[QUESTION, "--max-requests=2"]);
    assert_eq!(
        (report.selected(), server.requests().len()),
        (vec!["Backoff.retry_delay"], 2)
    );
}
