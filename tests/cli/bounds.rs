//! Hostile and huge inputs, under limits on memory and processor time that Linux enforces.
//!
//! The limits are several times what the work needs, and a fraction of what it would need if it
//! grew faster than its input.

#![cfg(target_os = "linux")]

use crate::sandbox::{Run, Sandbox};
use crate::server::Server;

/// Of the processor, for a build with no optimisation.
const SECONDS: usize = 20;

fn limited(project: &Sandbox, megabytes: usize, arguments: &str) -> Run {
    limited_to(project, megabytes, SECONDS, arguments)
}

fn limited_to(project: &Sandbox, megabytes: usize, seconds: usize, arguments: &str) -> Run {
    let kilobytes = megabytes << 10;
    let script = format!("ulimit -d {kilobytes} -t {seconds}; RAYON_NUM_THREADS=2 jg {arguments}");
    project.shell(&script).exits(0)
}

#[test]
fn ambiguous_syntax_does_not_exhaust_the_parser() {
    for (name, piece) in [("x.cpp", "a<b,"), ("x.ts", "a<(b),"), ("x.cs", "(a)*")] {
        let text = format!("int retry() {{\n{}\n}}\n", piece.repeat(160_000));
        let run = limited(&Sandbox::new(&[(name, &text)]), 200, "retry");
        assert!(run.says("int retry()"), "{run:?}");
    }
}

#[test]
fn long_lines_of_near_secrets_are_masked_in_linear_time() {
    let long_value = format!("password={}/", "z".repeat(300));
    for (name, piece) in [
        ("x.py", "key=1&token=a1&"),
        ("x.py", "@tcp("),
        ("x.py", "password "),
        ("x.yml", &long_value),
    ] {
        let text = format!("retry = 1\n{}\n", piece.repeat(1_000_000 / piece.len()));
        let run = limited(&Sandbox::new(&[(name, &text)]), 200, "retry");
        assert!(run.says("retry = 1"), "{run:?}");
    }
}

#[test]
fn a_doubtful_judge_does_not_keep_every_large_file_open() {
    let server = Server::start(|_| 0.4);
    let project = Sandbox::new(&[]).judged_by(&server);
    let blank = format!("{}\n", " ".repeat(1023)).repeat(4 << 10);
    for file in 0..50 {
        let text = format!("insert into retry_{file} values ({file});\n{blank}");
        project.write(format!("dump{file}.sql"), text);
    }
    limited_to(
        &project,
        160,
        10 * SECONDS,
        "retry --concurrency=2 --timeout=0",
    );
    assert!(server.received("dump49.sql"));
}

#[test]
fn a_great_many_matches_are_counted_and_listed_without_being_held() {
    let project = Sandbox::new(&[("a.txt", &"x\n".repeat(400_000))]);
    assert!(limited(&project, 50, "grep x").says("400000 matching lines"));
    assert_eq!(
        limited(&project, 50, "grep --vimgrep x | wc -l").stdout,
        "400000\n"
    );
}
