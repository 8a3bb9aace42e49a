//! The formats, and the limits on them.

use crate::sandbox::{QUESTION, Sandbox, each, finds_needle};
use crate::server::{Act, Server};

fn one_function() -> Sandbox {
    Sandbox::new(&[(
        "a.py",
        "import os\n\n\ndef retry_delay(n):\n    return 2 ** n\n",
    )])
}

#[test]
fn the_text_report_has_status_list_source_and_an_end() {
    let expected = "jg: complete, strong match (local). Ranked, not exhaustive.\na.py:4-5 retry_delay\n\na.py:4-5\n```\n4:def retry_delay(n):\n5:    return 2 ** n\n```\nEnd context.\n";
    let project = one_function();
    assert_eq!(project.jg(&["retry delay"]).exits(0).stdout, expected);
    assert_eq!(
        project
            .jg_with_stdin(&["-N", "-n", "-"], "retry delay\r\n")
            .stdout,
        expected
    );
    assert!(
        project
            .jg(&["retry delay", "-N"])
            .says("```\ndef retry_delay")
    );
    assert!(
        project
            .jg(&["retry delay", "--stats"])
            .says("Scanned 1 file in")
    );
}

#[test]
fn line_formats_print_only_their_lines() {
    let project = one_function();
    assert_eq!(project.jg(&["retry", "-l"]).stdout, "a.py\n");
    assert_eq!(project.jg(&["retry", "-l0"]).stdout, "a.py\0");
    assert_eq!(
        project.jg(&["retry", "--vimgrep"]).stdout,
        "a.py:4:5:def retry_delay(n):\n"
    );
}

#[test]
fn under_a_line_format_issues_go_to_stderr() {
    let server = Server::faulty(finds_needle, |_| Act::status(401, "{}"));
    let run = one_function()
        .judged_by(&server)
        .jg(&["retry", "-l"])
        .exits(2);
    assert!(run.stdout == "a.py\n" && run.stderr.contains("refused the key"));
}

#[test]
#[cfg(unix)]
fn colour_marks_the_questions_terms_on_a_terminal_or_when_asked() {
    let marked = "def \x1b[1m\x1b[31mretry\x1b[0m_delay";
    let project = one_function();
    assert!(project.on_terminal(&["retry"]).contains(marked));
    assert!(!project.jg(&["retry"]).says("\x1b"));

    let project = project.env("NO_COLOR", "1");
    let plain = project.on_terminal(&["retry"]);
    assert!(plain.contains("def retry_delay") && !plain.contains('\x1b'));
    assert!(project.jg(&["retry", "--color=always"]).says(marked));
}

#[test]
fn source_cannot_close_its_fence() {
    let text = Sandbox::new(&[("a.md", "# Retry\n````\ncode\n````\n")])
        .jg(&["retry", "-N"])
        .stdout;
    assert!(
        text.contains("\n`````\n# Retry\n") && text.ends_with("````\n`````\nEnd context.\n"),
        "{text}"
    );
}

#[test]
fn one_cap_holds_over_everything_and_only_the_best_source_outlasts_the_list() {
    let server = Server::start(|asked| f64::from(!asked.field("path").starts_with("other")));
    let project = Sandbox::project().judged_by(&server);
    project.pad("lib", 8, 10);
    project.pad("other", 30, 1);
    let everything = project.search(&[QUESTION, "--max-output-bytes=0"]);
    assert_eq!(
        everything.0["omitted"],
        serde_json::json!({"files": 0, "declarations": 0, "excerpts": 0})
    );
    for cap in [1, 70, 300, 1_000, 3_500, 5_000] {
        let option = format!("--max-output-bytes={cap}");
        let (text, report) = (
            project.jg(&[QUESTION, &option]).exits(0).stdout,
            project.search(&[QUESTION, &option]),
        );
        assert!(
            text.len() <= cap
                && (cap < 300 || text.contains("Left out: ") && text.ends_with("End context.\n")),
            "{cap}: {text}"
        );
        assert!(
            text.matches("```\n").count() <= 2
                || report.declarations().count() == everything.declarations().count()
        );
        assert!(
            report
                .names()
                .iter()
                .all(|name| everything.names()[..report.names().len()].contains(name))
        );
        assert!(
            everything
                .paths()
                .iter()
                .all(|path| text.contains(&format!("{path}:")) == report.paths().contains(path))
        );
    }
    assert_eq!(
        project.jg(&[QUESTION, "-l"]).stdout.lines().count(),
        everything.paths().len()
    );
}

#[test]
fn source_and_files_can_be_limited_by_themselves() {
    let project = Sandbox::project();
    let report = project.search(&["retry", "--max-source-bytes=10"]);
    assert!(
        report.source().is_empty()
            && report.paths().len() == 2
            && report.file("src/retry.py")["source_omitted"] == true
    );
    let report = project.search(&["retry", "--limit=1"]);
    assert!(report.paths().len() == 1 && report.0["omitted"]["files"] == 1);
}

#[test]
fn scores_lie_within_0_and_1_and_fall_down_the_list() {
    let server = Server::faulty(finds_needle, |request| {
        if request.raw.contains("No retry here") {
            Act::status(403, "<html>")
        } else {
            Act::Answer
        }
    });
    let project = Sandbox::project().judged_by(&server);
    for report in [
        project.search(&["retry", "--local"]),
        project.search_exiting(2, &["retry"]),
    ] {
        let scores: Vec<_> = each(&report.0["files"])
            .map(|file| file["score"].as_f64().unwrap())
            .collect();
        assert!(
            scores.len() == 2 && 1.0 >= scores[0] && scores[0] > scores[1] && scores[1] >= 0.0,
            "{scores:?}"
        );
    }
}

#[test]
fn a_brief_report_is_the_list_with_a_telling_line_for_each_entry() {
    let expected = "\
jg: complete, strong match (local). Ranked, not exhaustive.
a.py:1-4 wait | 3: delay = retry.count * 2
End context.
";
    let source = "def wait(job):\n    log(job)\n    delay = retry.count * 2\n    sleep(1)\n";
    let project = Sandbox::new(&[("a.py", source)]);
    assert_eq!(project.jg(&["retry delay", "-b"]).exits(0).stdout, expected);
    let report = project.search(&["retry delay", "-b"]);
    assert!(report.source().is_empty());
    assert_eq!(report.declaration("wait")["telling_line"]["line"], 3);
}

#[test]
fn a_weak_match_is_told_in_every_format_and_can_fail() {
    let project = Sandbox::project();
    let weak = "kubernetes ingress certificate retry";
    let confidence = |question| project.search(&[question]).0["confidence"].as_f64();
    assert!(confidence(weak) < Some(0.5) && confidence("retry delay") >= Some(0.7));
    for format in ["-l", "--vimgrep"] {
        let run = project.jg(&[weak, format]).exits(0);
        assert!(run.stderr.contains("Weak match") && !run.stdout.contains("Weak"));
        assert_eq!(project.jg(&["retry delay", format]).stderr, "");
    }
    project.jg(&[weak, "--fail-if-weak"]).exits(3);
    project.jg(&["retry delay", "--fail-if-weak"]).exits(0);
}

#[test]
fn a_limit_can_widen_the_list() {
    let project = Sandbox::project();
    for file in 0..20 {
        let source = format!(
            "def step{file}():\n{}    retry()\n",
            "    x()\n".repeat(file)
        );
        project.write(format!("job{file}/task{file}.py"), source);
    }
    let listed = |limit| project.search(&["retry delay", limit]).paths().len();
    assert!(listed("--stats") < 12);
    assert_eq!(listed("--limit=12"), 12);
}

#[test]
#[cfg(unix)]
fn a_terminal_ends_with_the_list_and_has_the_source_above_it() {
    let screen = one_function()
        .env("NO_COLOR", "1")
        .on_terminal(&["retry delay"]);
    let place = |text| screen.find(text).unwrap();
    assert!(place("return 2 ** n") < place("jg: complete"), "{screen}");
    assert!(place("jg: complete") < place("a.py:4-5 retry_delay"));
}
