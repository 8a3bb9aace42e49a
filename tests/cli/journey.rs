//! A new user's first minutes, with an empty home and nothing on the PATH. `make journey` runs it on
//! the unpacked archive, and `make install-check` on what `cargo install` built.

use crate::sandbox::{KEY, QUESTION, Sandbox, finds_needle};
use crate::server::Server;

#[test]
fn an_installed_binary_needs_nothing_else() {
    let (mut project, server) = (
        Sandbox::project().env("PATH", "/nowhere"),
        Server::start(finds_needle),
    );
    project.binary = std::env::var_os("JG_INSTALLED").map_or(project.binary, Into::into);

    assert!(
        project
            .jg(&["--version"])
            .exits(0)
            .says(env!("CARGO_PKG_VERSION"))
    );
    assert_eq!(
        project.search(&[QUESTION]).selected()[0],
        "Backoff.retry_delay"
    );
    project
        .jg_with_stdin(
            &[
                "auth",
                "--provider=custom",
                "--base-url",
                &server.url,
                "--model=m",
                "--stdin",
            ],
            KEY,
        )
        .exits(0);
    assert!(project.jg(&["doctor"]).exits(0).says("answered in"));
    let report = project.search(&[QUESTION]);
    assert!(report.0["judge"] == "custom" && report.selected() == ["Backoff.retry_delay"]);
    project.jg(&["skill", "--agent=claude-code"]).exits(0);
    assert_eq!(
        project.read(".claude/skills/jevgrep/SKILL.md"),
        include_str!("../../skills/jevgrep/SKILL.md")
    );
}
