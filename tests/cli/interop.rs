//! Other people's clients against `jg` and the loopback server. `make interop` installs them.

use crate::sandbox::{QUESTION, Run, Sandbox, finds_needle};
use crate::server::{Act, Server};

fn python(project: &Sandbox, script: &str, args: &[&str]) {
    let script = format!("{}/tests/interop/{script}", env!("CARGO_MANIFEST_DIR"));
    Run::of(
        project
            .program(std::env::var("JG_PYTHON").unwrap())
            .arg(script)
            .args(args),
    )
    .exits(0);
}

#[test]
#[ignore = "needs the official SDK: make interop"]
fn the_official_mcp_client_lists_searches_and_cancels() {
    let server = Server::faulty(finds_needle, |request| {
        if request.raw.contains("STALL") {
            Act::Stall
        } else {
            Act::Answer
        }
    });
    let project = Sandbox::project().judged_by(&server);
    let log = project.home().join("sent");
    let spy = project.home().join("spy");
    project.write(
        &spy,
        format!("#!/bin/sh\ntee {} | jg \"$@\"\n", log.display()),
    );
    project.shell("chmod +x ~/spy").exits(0);
    python(&project, "mcp_client.py", &[spy.to_str().unwrap()]);
    assert!(project.read(log).contains("notifications/cancelled"));
    let mut stalled = server.requests();
    stalled.retain(|request| request.raw.contains("STALL"));
    assert_eq!(stalled.len(), 3, "one for each way of connecting");
}

#[test]
#[ignore = "needs the official SDK: make interop"]
fn the_official_typesafe_sdk_talks_to_the_server_and_accepts_jgs_requests() {
    let server = Server::start(finds_needle);
    let project = Sandbox::project().judged_by(&server).padded();
    project.search(&[QUESTION, "--thorough", "--trace=../trace"]);
    python(
        &project,
        "typesafe_client.py",
        &[&server.url.replace("/v1", ""), "../trace"],
    );
}
