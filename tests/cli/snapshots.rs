//! Whole reports and requests on one small project, so that any change to them is seen and chosen.
//!
//! After a change on purpose, run `INSTA_UPDATE=always cargo test snapshots::` and read the diff.

use insta::assert_snapshot;
use serde_json::Value;

use crate::sandbox::{QUESTION, Sandbox};
use crate::server::{Asked, Server};

fn courier() -> Sandbox {
    let project = Sandbox::new(&[]);
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/courier");
    project.shell(&format!("cp -R '{fixture}/.' .")).exits(0);
    project
}

/// A judge that knows where the delay is computed, and is doubtful about its caller.
fn knows_the_backoff(asked: Asked) -> f64 {
    let is_about_backoff = asked.field("path").ends_with("net/backoff.py");
    match (asked.field("kind"), asked.criterion, asked.field("name")) {
        ("directory", _, _) if asked.field("path").starts_with("server") => 0.8,
        ("file", "relevant" | "role_implementation" | "priority", _) if is_about_backoff => 0.9,
        ("declaration", "referenced", "base_seconds") => 0.8,
        ("declaration", "referenced", _) => 0.1,
        ("declaration", _, "Backoff.retry_delay") => 0.9,
        ("declaration", _, "deliver") => 0.4,
        _ => 0.1,
    }
}

/// The JSON report, indented, without the one figure that differs from run to run.
fn json_report(project: &Sandbox, args: &[&str]) -> String {
    let mut report = project.search(args).0;
    report["stats"]["elapsed_ms"] = Value::Null;
    format!("{report:#}")
}

#[test]
fn local_reports() {
    let project = courier();
    for (name, args) in [
        ("behaviour", &[QUESTION][..]),
        ("keywords", &["backoff retry delay"]),
        ("symbol", &["price_by_weight"]),
        ("message", &["nobody was home after 5 attempts"]),
        ("docs", &["where are retries documented"]),
        ("weak", &["kubernetes ingress weight"]),
        ("capped", &["backoff retry delay", "--max-output-bytes=700"]),
        ("vimgrep", &[QUESTION, "--vimgrep"]),
    ] {
        assert_snapshot!(format!("local_{name}"), project.jg(args).exits(0).stdout);
    }
    assert_snapshot!(
        "local_json",
        json_report(&project, &["backoff retry delay"])
    );
}

#[test]
fn judged_reports_and_their_requests() {
    for (name, mode) in [
        ("whole_tree", "--budget=150000"),
        ("best_first", "--budget=7000"),
        ("thorough", "--thorough"),
    ] {
        let server = Server::start(knows_the_backoff);
        let project = courier().judged_by(&server);
        let args = [QUESTION, mode, "--concurrency=1", "--no-cache"];
        assert_snapshot!(format!("{name}_text"), project.jg(&args).exits(0).stdout);

        let requests = server.take_requests();
        let bodies: Vec<&str> = requests.iter().map(|request| &*request.raw).collect();
        let one_member_a_line = bodies.join("\n\n").replace("},\"", "},\n\"");
        assert_snapshot!(format!("{name}_requests"), one_member_a_line);
        assert_snapshot!(format!("{name}_json"), json_report(&project, &args));
    }
}
