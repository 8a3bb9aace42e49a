//! What a judged search may spend, and the forecast and the trace that show it.

use serde_json::json;

use crate::sandbox::{QUESTION, Sandbox, each, finds_needle};
use crate::server::{Act, Server};

#[test]
fn the_budget_holds_and_the_report_stays_short_against_a_judge_that_always_says_051() {
    let server = Server::start(|_| 0.51);
    let project = Sandbox::project().judged_by(&server);
    (0..60).for_each(|n| project.pad(&format!("lib/m{n}"), 70 + n, 3));
    assert!(project.eligible(&[]).len() > 5_900);
    let run = project.jg(&[QUESTION]).exits(0);
    assert!(
        server.tokens() <= 150_000 && server.tokens() > 100_000,
        "{}",
        server.tokens()
    );
    assert!(
        run.says("the rest went unjudged") && run.stdout.len() < 3_000,
        "{run:?}"
    );

    let before = server.tokens();
    project.search(&[QUESTION, "--budget=6000", "--no-cache"]);
    assert!((1..=6_000).contains(&(server.tokens() - before)));
}

#[test]
fn a_budget_too_small_for_a_request_leaves_the_local_answer_unjudged() {
    let server = Server::start(finds_needle);
    let report = Sandbox::project()
        .judged_by(&server)
        .search(&[QUESTION, "--budget=10"]);
    assert!(server.connections() == 0 && report.source().contains("NEEDLE"));
    assert!(each(&report.0["files"]).all(|file| file["judged"] == false));
}

#[test]
fn max_requests_cuts_a_search_short() {
    let server = Server::start(finds_needle);
    let report = Sandbox::project()
        .judged_by(&server)
        .search_exiting(2, &[QUESTION, "--max-requests=1"]);
    assert_eq!(
        (server.requests().len(), report.issues(), report.paths()[0]),
        (1, vec!["request_limit"], "src/retry.py")
    );
}

#[test]
fn data_beside_a_small_program_is_not_paid_for_like_source() {
    let server = Server::start(finds_needle);
    let project = Sandbox::project().judged_by(&server);
    ["a.jsonl", "b.log", "c.lock"]
        .iter()
        .for_each(|name| project.write(name, format!("retry delay {name}\n").repeat(30_000)));
    assert_eq!(project.search(&[QUESTION]).paths(), ["src/retry.py"]);
    assert!(server.tokens() < 6_000, "{}", server.tokens());
}

#[test]
fn a_dry_run_sends_nothing_and_shows_the_first_requests_exactly() {
    let server = Server::start(finds_needle);
    let project = Sandbox::project().judged_by(&server);
    let text = project.jg(&[QUESTION, "--dry-run"]).exits(0);
    assert!(
        text.says("declaration src/retry.py Backoff.retry_delay")
            && text.says("at most 150000 tokens"),
        "{text:?}"
    );
    let forecast = project
        .jg(&[QUESTION, "--dry-run", "--json"])
        .exits(0)
        .report()
        .0;
    assert_eq!(server.connections(), 0);
    project.search(&[QUESTION, "--concurrency=1"]);
    let told: Vec<_> = each(&forecast["requests"]).collect();
    let sent = server.requests();
    assert!(told.len() > 1 && sent.len() >= told.len());
    for (told, sent) in told.into_iter().zip(sent) {
        assert_eq!(*told, sent.body);
    }
}

#[test]
fn a_trace_holds_each_request_and_answer_and_is_not_itself_searched() {
    let server = Server::start(finds_needle);
    let project = Sandbox::project().judged_by(&server);
    project.write("trace.jsonl", "retry delay, from an earlier run");
    project.search(&[QUESTION, "--trace", "trace.jsonl", "--concurrency=1"]);
    let trace = project.read("trace.jsonl");
    let events: Vec<serde_json::Value> = trace
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(events.len(), 2 * server.requests().len());
    assert!(
        events[0]["body"] == server.requests()[0].body
            && events[1]["answers"]["relevant_k01"] == 0.9
    );
    assert!(!trace.contains(crate::sandbox::KEY) && !server.received("trace.jsonl"));
}

#[test]
fn replies_that_are_billed_and_of_no_use_come_out_of_the_budget() {
    let billed_in_vain = json!({"usage": {"input_tokens": 20_000}});
    let server = Server::faulty(
        |_| 0.51,
        move |request| match request.number {
            0 => Act::status(200, &billed_in_vain),
            _ => Act::Answer,
        },
    );
    let project = Sandbox::project().judged_by(&server);
    (0..20).for_each(|n| project.pad(&format!("lib/m{n}"), 70 + n, 3));
    let report = project.search(&[QUESTION, "--budget=60000"]);
    let billed = report.stat("input_tokens");
    assert!((40_000..=60_000).contains(&billed), "{billed}");
}

#[test]
fn a_judge_that_says_nothing_leaves_the_calls_and_the_limit_as_they_are_locally() {
    let server = Server::start(|_| 0.3);
    let project = Sandbox::project().judged_by(&server);
    project.write(
        "src/send.py",
        "def resend(backoff):\n    return backoff.retry_delay(1)\n",
    );
    project.pad("pad", 130, 1);
    for file in (0..130).map(|n| format!("pad/p{n}.py")) {
        project.write(&file, project.read(&file) + "# attempt\n");
    }
    let question = "retry delay of the backoff attempt";
    for judge in ["--local", "--budget=9000"] {
        let text = project.jg(&[question, judge]).exits(0);
        assert!(text.says("Called by: resend."), "{text:?}");
        let paths = project.jg(&[question, judge, "-l", "--limit=120"]).stdout;
        assert_eq!(paths.lines().count(), 120);
    }
}
