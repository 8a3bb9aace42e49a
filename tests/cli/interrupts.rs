//! A caller who will not wait: signals, the timeout, and a closed pipe.

use std::process::Command;

use crate::sandbox::{QUESTION, Run, Sandbox, finds_needle};
use crate::server::{Act, Server};

/// Answers until the follow-up, and then hangs.
fn hanging() -> Server {
    Server::faulty(finds_needle, |request| {
        if request.asks("referenced") {
            Act::Stall
        } else {
            Act::Answer
        }
    })
}

#[test]
fn an_interrupt_keeps_the_excerpts_already_won() {
    for signal in ["-INT", "-TERM"] {
        let server = hanging();
        let project = Sandbox::project().judged_by(&server);
        let child = project.command(&[QUESTION, "--json"]).spawn().unwrap();
        server.wait_for(|request| request.asks("referenced"));
        assert!(
            Command::new("kill")
                .args([signal, &child.id().to_string()])
                .status()
                .unwrap()
                .success()
        );
        let report = Run::finish(child).exits(130).report();
        assert!(
            report.0["status"] == "interrupted"
                && report.selected() == ["Backoff.retry_delay"]
                && report.source().contains("NEEDLE")
        );
    }
}

#[test]
fn a_timeout_prints_the_best_so_far() {
    let server = Server::faulty(finds_needle, |_| Act::Stall);
    let report = Sandbox::project()
        .judged_by(&server)
        .search_exiting(2, &[QUESTION, "--timeout=1"]);
    assert!(
        report.issues() == ["timeout"]
            && report.source().contains("NEEDLE")
            && report.file("src/retry.py")["judged"] == false
    );
    assert_eq!(server.requests().len(), 2);
}

#[test]
fn a_closed_pipe_ends_a_search_quietly_and_stops_its_spending() {
    let server = hanging();
    let project = Sandbox::project().judged_by(&server);
    let mut child = project.command(&[QUESTION, "--timeout=0"]).spawn().unwrap();
    server.wait_for(|request| request.asks("referenced"));
    drop(child.stdout.take());
    assert_eq!(Run::finish(child).exits(0).stderr, "");
    assert_eq!(
        server
            .requests()
            .iter()
            .filter(|request| request.asks("referenced"))
            .count(),
        1
    );

    for args in [
        &["--local", QUESTION][..],
        &["files", "--list"],
        &["man"],
        &["completions", "bash"],
        &["skill", "--print"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            Run::of(project.command(args).stdout(writer))
                .exits(0)
                .stderr,
            "",
            "{args:?}"
        );
    }
}
