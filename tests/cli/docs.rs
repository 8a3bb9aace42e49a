//! The manual's examples, run as written.

use std::path::Path;

use crate::sandbox::{Sandbox, finds_needle};
use crate::server::Server;

fn page(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

/// The lines of a page's shell blocks that use `jg`.
fn examples(page: &str) -> Vec<&str> {
    let lines = page
        .split("```sh\n")
        .skip(1)
        .flat_map(|block| block.split("```").next().unwrap().lines());
    lines
        .filter(|line| line.starts_with("jg ") || line.contains("| jg "))
        .collect()
}

fn run_examples(is_wanted: fn(&str) -> bool) {
    let server = Server::start(finds_needle);
    for name in [
        "README.md",
        "skills/jevgrep/SKILL.md",
        "docs/usage.md",
        "docs/reading.md",
        "docs/output.md",
        "docs/providers.md",
        "docs/privacy.md",
    ] {
        let text = page(name);
        assert!(!examples(&text).is_empty(), "{name}");
        for example in examples(&text)
            .into_iter()
            .filter(|example| !example.contains("# asks") && is_wanted(example))
        {
            let project = Sandbox::project().judged_by(&server).env("KEY", "a-key");
            ["lib/a.py", "tests/a.py", "bug-report.txt"]
                .iter()
                .for_each(|path| project.write(path, format!("# retries in {path}")));
            project.write("trace.txt", "at src/retry.py:5");
            let run = project.shell(&example.replace("http://localhost:11434/v1", &server.url));
            assert!(
                run.code == 0 && (!run.stdout.is_empty() || example.starts_with("jg mcp")),
                "{name}: {example}: {run:?}"
            );
        }
    }
}

#[test]
fn every_example_succeeds() {
    run_examples(|example| !example.contains("| jq "));
}

#[test]
#[ignore = "needs jq: make interop"]
fn every_example_with_jq_succeeds() {
    run_examples(|example| example.contains("| jq "));
}

#[test]
#[ignore = "needs vim: make interop"]
fn vim_jumps_to_the_declaration_as_the_manual_shows() {
    let text = page("docs/output.md");
    let command = text
        .lines()
        .find_map(|line| line.strip_prefix(":cexpr"))
        .unwrap();
    let project = Sandbox::project();
    project.write(
        "../script",
        format!(
            "cexpr{command}\ncall writefile([expand('%') . ':' . line('.') . ':' . col('.')], '../at')\nqa!\n"
        ),
    );
    project.shell("vim -u NONE -N -es -S ../script").exits(0);
    assert_eq!(project.read("../at"), "src/retry.py:4:9\n");
}

#[test]
fn the_manual_names_every_option() {
    let (help, manual) = (
        Sandbox::new(&[]).jg(&["--help"]).stdout,
        page("docs/usage.md"),
    );
    let options = help
        .split_whitespace()
        .filter(|word| word.starts_with("--") && word.len() > 2);
    for option in options
        .map(|word| word.trim_end_matches([')', ']', ',', '.', ';']))
        .filter(|word| !["--help", "--version"].contains(word))
    {
        assert!(manual.contains(option), "{option}");
    }
}
