//! `jg mcp`, spoken to line by line. `make interop` does the same with the official client.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::{QUESTION, RETRY, Run, Sandbox, each, finds_needle, texts};
use crate::server::{Act, Server};

fn request(id: u32, method: &str, parameters: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": parameters})
}

fn call(id: u32, arguments: Value) -> String {
    request(
        id,
        "tools/call",
        json!({"name": "search", "arguments": arguments}),
    )
    .to_string()
}

fn replies(run: Run) -> Vec<Value> {
    run.exits(0)
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn search(project: &Sandbox, roots: &[&str], arguments: Value) -> (String, bool) {
    use_tool(project, roots, "search", arguments)
}

/// A tool's text, and whether it is an error.
fn use_tool(project: &Sandbox, roots: &[&str], name: &str, arguments: Value) -> (String, bool) {
    let call = request(
        1,
        "tools/call",
        json!({"name": name, "arguments": arguments}),
    );
    let run = project.jg_with_stdin(&[&["mcp"], roots].concat(), call.to_string());
    let result = &replies(run)[0]["result"];
    (
        result["content"][0]["text"].as_str().unwrap().into(),
        result["isError"] == true,
    )
}

#[test]
fn it_lists_four_short_tools_with_plain_types() {
    let input = r#"{"jsonrpc":"2.0","id":"a","method":"initialize","params":{"protocolVersion":"2025-03-26"}}
        {"jsonrpc":"2.0","method":"notifications/initialized"}
        {"jsonrpc":"2.0","id":2,"method":"tools/list"}"#;
    let replies = replies(Sandbox::project().jg_with_stdin(&["mcp"], input));
    assert_eq!(
        (replies.len(), &replies[0]["result"]["protocolVersion"]),
        (2, &json!("2025-03-26"))
    );
    let tools = &replies[1]["result"]["tools"];
    assert_eq!(texts(tools, "name"), ["search", "show", "grep", "outline"]);
    assert!(tools.to_string().len() < 2200);
    for tool in each(tools) {
        let mut fields = tool["inputSchema"]["properties"]
            .as_object()
            .unwrap()
            .values();
        assert!(fields.all(|field| field["type"].is_string()), "{tool}");
    }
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
#[cfg(unix)]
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

#[test]
fn the_reading_tools_give_what_their_commands_do() {
    let project = Sandbox::project();
    for (name, arguments, command) in [
        (
            "show",
            json!({"targets": ["reset", "src/parse.py:1"]}),
            "show reset src/parse.py:1",
        ),
        (
            "show",
            json!({"text": "at src/parse.py:1:4"}),
            "show src/parse.py:1",
        ),
        (
            "grep",
            json!({"pattern": "RETRY", "ignore_case": true, "context": 1.0}),
            "grep -iC1 RETRY",
        ),
        (
            "outline",
            json!({"path": "src/retry.py"}),
            "outline src/retry.py",
        ),
        ("outline", json!({}), "outline"),
    ] {
        let expected = project
            .jg(&command.split(' ').collect::<Vec<_>>())
            .exits(0)
            .stdout;
        assert_eq!(use_tool(&project, &[], name, arguments), (expected, false));
    }
}

#[test]
#[cfg(unix)]
fn the_reading_tools_are_confined_too() {
    let project = Sandbox::new(&[("open/a.py", "x = 1\n"), ("closed/b.py", RETRY)]);
    std::os::unix::fs::symlink("../closed", project.tree().join("open/link")).unwrap();
    let absolute = project.tree().join("closed/b.py");
    for path in [
        "closed/b.py",
        "link/b.py",
        "../closed/b.py",
        absolute.to_str().unwrap(),
    ] {
        let targets = [
            path,
            &format!("{path}:5"),
            &format!("{path}:reset"),
            "reset",
        ];
        for (name, arguments) in [
            (
                "show",
                json!({"targets": targets, "text": format!("{path}:5:1")}),
            ),
            ("grep", json!({"pattern": "attempt", "path": path})),
            ("outline", json!({"path": path})),
        ] {
            let (text, _) = use_tool(&project, &["open"], name, arguments);
            assert!(
                !text.contains("attempt") && text.contains("server's roots"),
                "{text}"
            );
        }
    }
}

#[test]
fn a_clients_own_argument_and_a_whole_float_are_accepted() {
    let project = Sandbox::project();
    let arguments =
        json!({"query": QUESTION, "wait_for_previous": true, "max_output_bytes": 200.0});
    let (text, is_error) = search(&project, &[], arguments);
    assert!(
        !is_error && text.len() <= 200 && text.contains("retry.py"),
        "{text}"
    );
    let (text, is_error) = search(
        &project,
        &[],
        json!({"query": "a", "max_output_bytes": 0.5}),
    );
    assert!(is_error && text.contains("whole number"), "{text}");
}

#[test]
fn a_request_of_the_stateless_revision_needs_no_handshake() {
    let meta = |revision| json!({"io.modelcontextprotocol/protocolVersion": revision});
    let batch = json!([
        request(1, "server/discover", json!({"_meta": meta("2026-07-28")})),
        request(2, "tools/list", json!({"_meta": meta("2026-07-28")})),
        request(3, "tools/list", json!({"_meta": meta("1900-01-01")})),
        {"jsonrpc": "2.0", "method": "notifications/initialized"},
        request(4, "tools/call", json!({"name": "outline", "_meta": meta("2026-07-28")})),
    ]);
    let lines = replies(Sandbox::project().jg_with_stdin(&["mcp"], batch.to_string()));
    let [replies] = &lines[..] else {
        panic!("a batch has one reply: {lines:?}");
    };
    assert_eq!(
        replies[0]["result"]["supportedVersions"],
        json!(["2026-07-28"])
    );
    assert_eq!(replies[1]["result"]["cacheScope"], "private");
    assert_eq!(replies[2]["error"]["code"], -32022);
    assert_eq!(replies[3]["result"]["resultType"], "complete");
}

#[test]
fn a_slow_call_reports_its_progress_and_ends_with_the_best_so_far() {
    let server = Server::faulty(finds_needle, |_| Act::Stall);
    let project = Sandbox::project().judged_by(&server);
    let mut command = project.command(&["mcp", "--timeout=2.5"]);
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    let parameters = json!({"name": "search", "arguments": {"query": QUESTION}, "_meta": {"progressToken": "t"}});
    writeln!(
        child.stdin.as_mut().unwrap(),
        "{}",
        request(1, "tools/call", parameters)
    )
    .unwrap();

    let mut steps = Vec::new();
    for line in BufReader::new(child.stdout.as_mut().unwrap()).lines() {
        let message: Value = serde_json::from_str(&line.unwrap()).unwrap();
        if message["id"] == 1 {
            assert!(
                message["result"].to_string().contains("NEEDLE"),
                "{message}"
            );
            break;
        }
        assert_eq!(message["params"]["progressToken"], "t");
        steps.push(message["params"]["progress"].as_u64().unwrap());
    }
    assert!(steps.starts_with(&[0, 1]), "{steps:?}");
    Run::finish(child).exits(0);
}

#[test]
#[cfg(unix)]
fn it_stops_spending_when_its_client_closes_either_pipe() {
    for closes_stdin in [true, false] {
        let server = Server::faulty(finds_needle, |_| Act::Stall);
        let project = Sandbox::project().judged_by(&server);
        let mut command = project.command(&["mcp", "--concurrency=1", "--timeout=0"]);
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take();
        writeln!(
            stdin.as_mut().unwrap(),
            "{}",
            call(1, json!({"query": QUESTION}))
        )
        .unwrap();
        server.wait_for(|_| true);
        if closes_stdin {
            drop(stdin.take());
        } else {
            drop(child.stdout.take());
        }
        Run::finish(child).exits(0);
        assert_eq!(server.requests().len(), 1);
    }
}

#[test]
#[cfg(unix)]
fn a_home_directory_is_served_only_if_it_is_named() {
    let project = Sandbox::project();
    project
        .shell("cd; jg mcp")
        .refuses("name the project as ROOT");
    project
        .shell("cd /; jg mcp")
        .refuses("name the project as ROOT");
    project.shell("cd; jg mcp .").exits(0);
}
