//! What is particular to one provider or server, in the words that it really uses.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::{KEY, QUESTION, RETRY, Sandbox, finds_needle};
use crate::server::{Act, Request, Server};

const CONTEXT_TOKENS: usize = 2_050;

/// The two refusals of Ollama, and that of llama.cpp, for a request of so many tokens.
const OVERFLOWS: [fn(usize) -> Value; 3] = [
    |tokens| json!({"error": format!("prompt 0 has {tokens} tokens; expected 1–{CONTEXT_TOKENS} (input is never truncated)")}),
    |tokens| json!({"error": format!("prompt 0 requires {tokens} context tokens for scoring; model has {CONTEXT_TOKENS}")}),
    |tokens| {
        json!({"error": {"code": 400, "message": "the request exceeds the available context size, try increasing it",
        "type": "exceed_context_size_error", "n_prompt_tokens": tokens, "n_ctx": CONTEXT_TOKENS}})
    },
];

fn tokens(request: &Request) -> usize {
    request.raw.len() / 3
}

fn small_model(overflow: fn(usize) -> Value) -> Server {
    Server::faulty(finds_needle, move |request| match tokens(request) {
        ..=CONTEXT_TOKENS => Act::Answer,
        tokens => Act::status(400, overflow(tokens)),
    })
}

/// The answer is too long for a small model, and many other files have a word of the question.
fn large_project() -> Sandbox {
    let project = Sandbox::project();
    let long = RETRY.replace(
        "        return",
        &format!("{}        return", "        step()\n".repeat(600)),
    );
    project.write("src/retry.py", long);
    project.pad("lib", 30, 60);
    for file in 0..30 {
        let path = format!("lib/p{file}.py");
        project.write(&path, project.read(&path) + &"# retry\n".repeat(1 + file));
    }
    project
}

#[test]
fn a_small_context_is_learned_from_one_refusal_and_kept_to_and_a_repeat_is_free() {
    for overflow in OVERFLOWS {
        for mode in ["--budget=150000", "--thorough"] {
            let server = small_model(overflow);
            let project = large_project().judged_by(&server);
            let args = [QUESTION, mode, "--concurrency=1"];
            let report = project.search(&args);
            assert_eq!(report.selected(), ["Backoff.retry_delay"], "{mode}");
            let requests = server.take_requests();
            let refused = requests.iter().filter(|it| tokens(it) > CONTEXT_TOKENS);
            assert_eq!(refused.count(), 1, "{mode}");

            assert_eq!(
                project.search(&args).0["files"],
                report.0["files"],
                "{mode}"
            );
            assert!(
                server
                    .requests()
                    .iter()
                    .all(|it| tokens(it) > CONTEXT_TOKENS),
                "{mode}"
            );
        }
    }
}

#[test]
fn doctor_finds_a_small_context_and_fails_one_that_is_of_no_use() {
    for overflow in OVERFLOWS {
        let server = small_model(overflow);
        let run = Sandbox::project()
            .judged_by(&server)
            .jg(&["doctor"])
            .exits(0);
        assert!(
            run.says("it takes about 5") && run.says("of a full 38000"),
            "{run:?}"
        );
    }
    let server = Server::faulty(finds_needle, |request| match tokens(request) {
        ..=512 => Act::Answer,
        _ => Act::status(200, json!({"answers": {}, "usage": {"truncated": true}})),
    });
    let run = Sandbox::project()
        .judged_by(&server)
        .jg(&["doctor"])
        .exits(1);
    assert!(
        run.says("Size:     FAILED") && run.says("longer context"),
        "{run:?}"
    );
}

#[test]
fn a_server_on_this_machine_gets_two_requests_at_a_time_and_costs_nothing() {
    let most_at_once = |options: &[&str]| {
        let (now, most) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)));
        let seen = Arc::clone(&most);
        let server = Server::faulty(finds_needle, move |_| {
            seen.fetch_max(now.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
            std::thread::sleep(Duration::from_millis(100));
            now.fetch_sub(1, Ordering::SeqCst);
            Act::Answer
        });
        let report = large_project()
            .judged_by(&server)
            .search(&[&[QUESTION, "--thorough"], options].concat());
        assert!(report.0["stats"]["cost_usd"] == 0.0 && report.stat("input_tokens") > 0);
        most.load(Ordering::SeqCst)
    };
    assert!(most_at_once(&[]) <= 2 && most_at_once(&["--concurrency=8"]) > 2);
}

#[test]
fn jevgreps_cloudflare_credentials_reach_the_gateway_in_its_own_dialect() {
    let server = Server::faulty(finds_needle, |request| {
        Act::status(
            200,
            json!({"state": "Completed", "result": request.answered_by(finds_needle)}),
        )
    });
    let project = Sandbox::project();
    let saved = json!({"provider": "cloudflare", "baseURL": format!("{}/account/gateway", server.url), "apiKey": KEY});
    project.write(
        "../home/.config/jevgrep/credentials.json",
        saved.to_string(),
    );
    assert_eq!(
        project.search(&[QUESTION]).selected(),
        ["Backoff.retry_delay"]
    );

    let request = &server.requests()[0];
    assert_eq!(
        request.target,
        "POST /v1/account/gateway/workers-ai/run/typesafe/jev"
    );
    assert_eq!(
        request.headers["cf-aig-authorization"],
        format!("Bearer {KEY}")
    );
    assert!(!request.headers.contains_key("authorization") && request.body.get("model").is_none());
    project
        .jg(&[QUESTION, "--model=../../other"])
        .refuses("the model id must be");
}

#[test]
fn each_providers_refusal_gets_the_advice_that_fits_it() {
    let opencode =
        |kind, message| json!({"type": "error", "error": {"type": kind, "message": message}});
    let cloudflare =
        json!({"success": false, "errors": [{"code": 10000, "message": "Authentication error"}]});
    for (body, kind, reason) in [
        (
            opencode("AuthError", "Invalid API key."),
            "key_refused",
            "Invalid API key",
        ),
        (
            opencode("CreditsError", "Insufficient balance."),
            "no_credit",
            "Insufficient balance",
        ),
        (
            opencode("MonthlyLimitError", "Limit reached."),
            "no_credit",
            "Limit reached",
        ),
        (
            opencode("UserLimitError", "Limit reached."),
            "no_credit",
            "Limit reached",
        ),
        (
            opencode("ModelError", "Model x not supported"),
            "request_rejected",
            "not supported",
        ),
        (cloudflare, "key_refused", "Authentication error"),
    ] {
        let server = Server::faulty(finds_needle, move |_| Act::status(401, &body));
        let project = Sandbox::project().judged_by(&server);
        assert_eq!(project.search_exiting(2, &[QUESTION]).issues(), [kind]);
        assert!(project.jg(&[QUESTION]).says(reason), "{reason}");
    }
}

#[test]
fn a_wait_that_would_use_up_the_timeout_is_reported_at_once_as_a_rate_limit() {
    let server = Server::faulty(finds_needle, |_| {
        Act::Reply(429, vec![("Retry-After", "59".into())], String::new())
    });
    let project = Sandbox::project().judged_by(&server);
    let report = project.search_exiting(2, &[QUESTION, "--timeout=60"]);
    assert_eq!(report.issues(), ["rate_limited"]);
    assert!(
        report.0["issues"]
            .to_string()
            .contains("asked to wait 59 s")
    );
}

#[test]
fn when_an_alias_moves_the_old_models_cached_answers_are_asked_again() {
    let version = Arc::new(AtomicUsize::new(1));
    let current = Arc::clone(&version);
    let server = Server::faulty(finds_needle, move |request| {
        let version = current.load(Ordering::SeqCst);
        let favourite = if version == 1 { "NEEDLE" } else { "transport(" };
        let mut reply = request.answered_by(|asked| f64::from(asked.has(favourite)));
        reply["model"] = format!("jev-{version}").into();
        // The first search's last round is lost, so that a repeat must ask something.
        if version == 1 && request.asks("priority") {
            return Act::status(400, "{}");
        }
        Act::status(200, reply)
    });
    let project = Sandbox::project().judged_by(&server);
    assert_eq!(
        project.search_exiting(2, &[QUESTION]).selected(),
        ["Backoff.retry_delay"]
    );

    version.store(2, Ordering::SeqCst);
    assert_eq!(project.search(&[QUESTION]).selected(), ["send"]);
    server.take_requests();
    assert_eq!(project.search(&[QUESTION]).selected(), ["send"]);
    assert!(server.requests().is_empty());
}

#[test]
fn a_model_that_changes_with_every_reply_is_a_failure() {
    let server = Server::faulty(finds_needle, |request| {
        let mut reply = request.answered_by(finds_needle);
        reply["model"] = format!("jev-{}", request.number).into();
        Act::status(200, reply)
    });
    let run = Sandbox::project()
        .judged_by(&server)
        .jg(&[QUESTION])
        .exits(2);
    assert!(run.says("its model keeps changing"), "{run:?}");
}

#[test]
fn a_model_that_refuses_without_counts_gives_the_same_result_again() {
    let server = small_model(|_| json!({"error": "too large"}));
    let project = large_project().judged_by(&server);
    for _ in 0..2 {
        let report = project.search(&[QUESTION, "--thorough", "--concurrency=1"]);
        assert_eq!(report.selected(), ["Backoff.retry_delay"]);
    }
}

#[test]
fn a_change_of_model_does_not_hide_a_refusal_in_the_same_round() {
    let server = Server::faulty(finds_needle, |request| {
        let mut reply = request.answered_by(finds_needle);
        reply["model"] = format!("jev-{}", request.number).into();
        if request.number < 2 {
            Act::status(200, reply)
        } else {
            Act::status(402, "{}")
        }
    });
    let report = large_project()
        .judged_by(&server)
        .search_exiting(2, &[QUESTION, "--thorough", "--concurrency=1"]);
    assert_eq!(report.issues(), ["no_credit"]);
}
