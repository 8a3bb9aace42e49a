//! `jg auth`.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::sandbox::{KEY, QUESTION, Sandbox, finds_needle};
use crate::server::Server;

const FILE: &str = "../home/.config/jevgrep/credentials.json";

#[test]
fn a_key_is_saved_in_jevgreps_format_for_its_owner_only() {
    let project = Sandbox::new(&[]);
    project
        .jg_with_stdin(
            &["auth", "--provider", "openrouter", "--stdin"],
            format!("\u{feff}{KEY}\r\n"),
        )
        .exits(0);
    assert_eq!(
        serde_json::from_str::<Value>(&project.read(FILE)).unwrap(),
        json!({"provider": "openrouter", "apiKey": KEY})
    );
    assert!(
        project
            .tree()
            .join(FILE)
            .ancestors()
            .take(2)
            .all(|path| path.metadata().unwrap().permissions().mode() & 0o077 == 0)
    );
}

#[test]
fn saving_makes_no_call_and_removing_goes_back_to_local_search() {
    let (project, server) = (Sandbox::project(), Server::start(finds_needle));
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
    assert_eq!(server.connections(), 0);
    assert_eq!(project.search(&[QUESTION]).0["judge"], "custom");
    assert!(
        project.jg(&["auth", "--remove"]).exits(0).says("Removed")
            && project.jg(&["auth", "--remove"]).exits(0).says("No key")
    );
    assert_eq!(project.search(&[QUESTION]).0["judge"], "local");
}

#[test]
fn any_failure_leaves_the_old_file_whole() {
    let project = Sandbox::new(&[(FILE, "the old file")]);
    for key in ["", "two words", "línea", "a\nb"] {
        project
            .jg_with_stdin(&["auth", "--provider=vercel", "--stdin"], key)
            .refuses("API key");
    }
    project
        .jg_with_stdin(&["auth", "--provider=custom", "--stdin"], KEY)
        .refuses("--base-url");
    project.jg(&["auth"]).refuses("--stdin");
    project
        .shell("trap '' XFSZ; ulimit -f 0; echo key | jg auth --provider=vercel --stdin")
        .refuses("cannot write");
    assert_eq!(
        (
            project.read(FILE).as_str(),
            project.shell("ls -A ~/.config/jevgrep").stdout.as_str()
        ),
        ("the old file", "credentials.json\n")
    );
}
