//! The study runner, with a scripted agent that runs the real `jg`.

use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::{RETRY, Run, Sandbox, finds_needle};
use crate::server::{Act, Server};

/// Searches, and "solves" a task if that found the needle. A task's text can make it hang or lose its bill.
const AGENT: &str = r#"
task=$(cat)
item() { printf '{"type":"item.%s","item":{"id":"1","type":"command_execution","command":"bash -lc %s","aggregated_output":"%s"}}\n' "$1" "'$2'" "$3"; }
[ -z "$(ls ~/used ~/.cache solved 2>/dev/null)" ] || exit 9
touch ~/used
echo '{"type":"turn.started"}'
item started 'jg show retry_delay'
item completed 'jg show retry_delay'
item started 'jg retry'
found=$(jg retry)
item completed 'jg retry' "$(echo "$found" | grep ^Judged)"
case $found in *NEEDLE*) [ -f ~/.agents/skills/jevgrep/SKILL.md ] && echo yes > solved;; esac
case $task in *hang*) sleep 30;; *unbilled*) exit;; esac
echo '{"type":"turn.completed","usage":{"input_tokens":3000000,"cached_input_tokens":1000000,"output_tokens":1000000}}'
"#;

fn design(tasks: &[&str], more: Value) -> Sandbox {
    let project = Sandbox::new(&[
        ("task/retry.py", RETRY),
        ("agent.sh", AGENT),
        ("skill.md", "Use jg."),
    ])
    .env("PATH", "/usr/bin:/bin");
    // A script stands for the binary, which a debug build would take long to hash.
    project.write(
        "jg",
        format!("#!/bin/sh\nexec {} \"$@\"\n", project.binary.display()),
    );
    project.shell("chmod +x jg").exits(0);
    let tasks: Vec<_> = tasks
        .iter()
        .map(|id| json!({"id": id, "text": id, "source": "task"}))
        .collect();
    let mut conditions = json!({"tasks": tasks, "prompt": "Do {task}.", "agent": ["sh", "agent.sh"], "grade": ["test", "-f", "solved"], "prices": [1, 0.5, 4]});
    more.as_object()
        .unwrap()
        .iter()
        .for_each(|(name, value)| conditions[name] = value.clone());
    project.write(
        "design.json",
        json!({"jg": "jg", "skill": "skill.md", "conditions": conditions}).to_string(),
    );
    study(&project, "prepare design.json s").exits(0);
    project
}

/// `cargo test` builds the examples beside the binary.
fn command(project: &Sandbox, args: &str) -> Command {
    let mut command = project.program(project.binary.with_file_name("examples/study"));
    command.args(args.split(' ')).env("TMPDIR", project.home());
    command
}

fn study(project: &Sandbox, args: &str) -> Run {
    Run::of(&mut command(project, args))
}

fn report(project: &Sandbox, folder: &str) -> Value {
    study(project, &format!("report {folder}"))
        .exits(0)
        .report()
        .0
}

#[test]
fn failures_are_paid_for_and_an_unknown_bill_stays_unknown() {
    let project = design(&["a", "b"], json!({}));
    study(&project, "run s baseline").exits(0);
    study(&project, "run s jg").exits(0);
    let figures = report(&project, "s");
    assert_eq!(
        (
            &figures["baseline"]["solved"],
            &figures["baseline"]["cost_usd"]
        ),
        (&json!(0), &json!(13.0))
    );
    assert_eq!(
        (
            &figures["jg"]["solved"],
            &figures["jg"]["cost_per_solve_usd"]
        ),
        (&json!(2), &json!(6.5))
    );
    assert!(
        project.read("s/jg/a/changes.diff").contains("+yes")
            && project.shell("ls -A ~").stdout.is_empty()
    );

    let project = design(&["a", "unbilled"], json!({}));
    study(&project, "run s jg").exits(0);
    let figures = &report(&project, "s")["jg"];
    assert!(
        figures["cost_usd"].is_null()
            && figures["unknown_bills"] == 1
            && figures["known_cost_usd"] == 6.5,
        "{figures}"
    );
}

#[test]
fn drift_in_anything_frozen_is_refused() {
    for (path, name) in [
        ("s/bin/jg", "bin/jg"),
        ("s/SKILL.md", "SKILL.md"),
        ("task/new.py", "task a"),
        ("agent.sh", "agent.sh"),
    ] {
        let project = design(&["a"], json!({}));
        project.write(path, "changed");
        study(&project, "run s jg").refuses(name);
    }
    let project = design(&["a"], json!({}));
    project.write(
        "s/study.json",
        project.read("s/study.json").replace("900.0", "901.0"),
    );
    study(&project, "run s jg").refuses("conditions");
    study(&project, "prepare design.json s").refuses("never replaced");
    let design = project.read("design.json");
    project.write("design.json", design.replace("\"test\"", "\"no-grader\""));
    study(&project, "prepare design.json t").refuses("cannot find no-grader");
}

#[test]
fn a_stopped_run_resumes_and_no_attempt_is_replaced() {
    let project = design(&["a", "hang", "c"], json!({}));
    let child = command(&project, "run s jg").spawn().unwrap();
    project.shell("for _ in $(seq 600); do grep -qs item.completed s/jg/hang/events.jsonl && exit; sleep 0.05; done; false").exits(0);
    project.shell(&format!("kill -INT {}", child.id())).exits(0);
    Run::finish(child).exits(1);
    let earlier = || ["a", "hang"].map(|id| project.read(format!("s/jg/{id}/result.json")));
    let before = earlier();
    assert_eq!(
        study(&project, "run s jg").exits(0).stdout,
        "c: Exited, solved\n"
    );
    assert!(earlier() == before && before[1].contains("interrupted"));

    // As a crash would leave it.
    std::fs::remove_file(project.tree().join("s/jg/c/result.json")).unwrap();
    assert_eq!(
        study(&project, "run s jg").exits(0).stdout,
        "c: Interrupted, not solved\n"
    );
}

#[test]
fn a_baseline_is_recorded_once_and_studies_are_never_mixed() {
    let project = design(&["a"], json!({}));
    study(&project, "run s baseline").exits(0);
    study(&project, "run s jg").exits(0);
    project.write("skill.md", "Use jg more.");
    study(&project, "prepare design.json t --baseline s").exits(0);
    study(&project, "run t baseline").refuses("only reads");
    assert_eq!(
        report(&project, "t")["baseline"],
        report(&project, "s")["baseline"]
    );
    project.shell("cp -R s/jg t/jg").exits(0);
    study(&project, "report t").refuses("another study");
    project.write("task/more.py", "");
    study(&project, "prepare design.json u --baseline s").refuses("other conditions");
}

#[test]
fn waiting_for_a_search_is_not_work_and_its_cost_is_counted() {
    let slow = |request: &crate::server::Request| {
        if request.number == 0 {
            std::thread::sleep(Duration::from_secs(3));
        }
        let mut reply = request.answered_by(finds_needle);
        reply["usage"]["cost"] = 0.001.into();
        Act::status(200, reply)
    };
    let server = Server::faulty(finds_needle, slow);
    let more = json!({"time": {"work_seconds": 2}, "variables": ["JG_PROVIDER", "JG_BASE_URL", "JG_MODEL"]});
    let project = design(&["a", "hang"], more).judged_by(&server);
    assert_eq!(
        study(&project, "run s jg").exits(0).stdout,
        "a: Exited, solved\nhang: OutOfTime, not solved\n"
    );
    assert!(report(&project, "s")["jg"]["known_cost_usd"].as_f64() > Some(6.5));
}
