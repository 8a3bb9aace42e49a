//! `jg mcp`, spoken to line by line. `make interop` does the same with the official client.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::{QUESTION, RETRY, Run, Sandbox, finds_needle};
use crate::server::{Act, Server};

fn call(id: u32, arguments: Value) -> String {
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": "search", "arguments": arguments}}).to_string()
}

fn replies(run: Run) -> Vec<Value> {
    run.exits(0)
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn search(project: &Sandbox, roots: &[&str], arguments: Value) -> (String, bool) {
    let result = &replies(project.jg_with_stdin(&[&["mcp"], roots].concat(), call(1, arguments)))
        [0]["result"];
    (
        result["content"][0]["text"].as_str().unwrap().into(),
        result["isError"] == true,
    )
}

#[test]
fn it_lists_one_tool_with_plain_types() {
    let input = r#"{"jsonrpc":"2.0","id":"a","method":"initialize","params":{"protocolVersion":"2025-03-26"}}
        {"jsonrpc":"2.0","method":"notifications/initialized"}
        {"jsonrpc":"2.0","id":2,"method":"tools/list"}"#;
    let replies = replies(Sandbox::project().jg_with_stdin(&["mcp"], input));
    assert_eq!(
        (replies.len(), &replies[0]["result"]["protocolVersion"]),
        (2, &json!("2025-03-26"))
    );
    let schema = &replies[1]["result"]["tools"][0]["inputSchema"];
    assert!(
        schema["required"] == json!(["query"])
            && schema["properties"]
                .as_object()
                .unwrap()
                .values()
                .all(|field| field["type"].is_string())
    );
}

#[test]
fn a_search_gives_the_command_lines_report_under_the_same_cap() {
    let project = Sandbox::project();
    assert_eq!(
        search(&project, &[], json!({"query": QUESTION})),
        (project.jg(&[QUESTION]).stdout, false)
    );
    let capped = search(
        &project,
        &[],
        json!({"query": QUESTION, "path": "src", "max_output_bytes": 200}),
    )
    .0;
    assert_eq!(
        capped,
        project
            .jg(&[QUESTION, "src", "--max-output-bytes=200"])
            .stdout
    );
}

#[test]
fn it_is_confined_to_its_roots() {
    let project = Sandbox::new(&[("open/a/retry.py", RETRY), ("open-not/secret.py", RETRY)]);
    std::os::unix::fs::symlink("../open-not", project.tree().join("open/link")).unwrap();
    for path in [
        "open-not",
        "open/link",
        "../open-not",
        "link/secret.py",
        "open/..",
        project.tree().to_str().unwrap(),
    ] {
        let (text, is_error) = search(
            &project,
            &["open"],
            json!({"query": QUESTION, "path": path}),
        );
        assert!(is_error && !text.contains("NEEDLE"), "{path}: {text}");
    }
    for arguments in [
        json!({"query": QUESTION}),
        json!({"query": QUESTION, "path": "a"}),
    ] {
        let (text, _) = search(&project, &["open"], arguments);
        assert!(text.contains("open/a/retry.py") && !text.contains("secret"));
    }
}

#[test]
fn it_survives_malformed_messages() {
    let (long, bad_arguments) = ("x".repeat(2 << 20), call(3, json!({"query": 5})));
    let lines = [
        "{not json",
        "[]",
        &long,
        r#"{"id":1,"method":"nope"}"#,
        r#"{"id":2,"method":"tools/call"}"#,
        &bad_arguments,
    ];
    let replies = replies(Sandbox::project().jg_with_stdin(
        &["mcp"],
        lines.join("\n") + "\n" + &call(4, json!({"query": QUESTION})),
    ));
    let codes: Vec<_> = replies
        .iter()
        .filter_map(|reply| reply["error"]["code"].as_i64())
        .collect();
    assert_eq!(codes, [-32700, -32600, -32600, -32601, -32602]);
    let is_error =
        |id: u32| &replies.iter().find(|reply| reply["id"] == id).unwrap()["result"]["isError"];
    assert_eq!((is_error(3), is_error(4)), (&json!(true), &json!(false)));
}

#[test]
fn a_cancelled_call_stops_and_gets_no_reply() {
    let server = Server::faulty(finds_needle, |_| Act::Stall);
    let project = Sandbox::project().judged_by(&server);
    let mut child = project
        .command(&["mcp", "--concurrency=1"])
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    writeln!(stdin, "{}", call(7, json!({"query": QUESTION}))).unwrap();
    server.wait_for(|_| true);
    writeln!(
        stdin,
        "{}\n{}",
        json!({"method": "notifications/cancelled", "params": {"requestId": 7}}),
        json!({"id": 8, "method": "ping"})
    )
    .unwrap();
    drop(stdin);
    assert_eq!(
        replies(Run::finish(child)),
        [json!({"jsonrpc": "2.0", "id": 8, "result": {}})]
    );
    assert_eq!(server.requests().len(), 1);
}
