//! A question that is only a name, a path or a place.

use crate::sandbox::Sandbox;
use crate::server::Server;

fn first_entry(project: &Sandbox, question: &str) -> String {
    let text = project.jg(&[question]).exits(0).stdout;
    let entry = text.lines().find(|line| line.contains(".py:"));
    entry.unwrap().split(" | ").next().unwrap().to_owned()
}

#[test]
fn a_name_leads_with_its_declaration_however_many_files_use_it() {
    let project = Sandbox::project();
    project.pad("pad", 150, 1);
    for file in 0..150 {
        let padding = project.read(format!("pad/p{file}.py"));
        project.write(
            format!("pad/p{file}.py"),
            padding + &"reset(reset)\n".repeat(5),
        );
    }
    for question in ["reset", "Backoff.reset", "retry.py:reset", "src/retry.py:8"] {
        assert_eq!(
            first_entry(&project, question),
            "src/retry.py:7-8 Backoff.reset"
        );
    }
    assert_eq!(
        first_entry(&project, "src/parse.py"),
        "src/parse.py:1-2 parse"
    );
}

#[test]
fn a_judge_cannot_turn_it_down() {
    let server = Server::start(|_| 0.05);
    let report = Sandbox::project()
        .judged_by(&server)
        .search(&["Backoff.reset"]);
    assert_eq!(report.selected(), ["Backoff.reset"]);
}

#[test]
fn it_says_when_there_is_none() {
    let project = Sandbox::project();
    for (question, message) in [
        ("retry_forever", "retry_forever is written nowhere."),
        (
            "src/backoff.py",
            "No file that is searched ends in src/backoff.py.",
        ),
        ("src/retry.py:90", "There is no src/retry.py:90."),
    ] {
        let run = project.jg(&[question]).exits(0);
        assert!(run.says(message) && !run.says("strong"), "{run:?}");
    }
}

#[test]
fn a_question_may_open_with_a_dash() {
    for question in ["--retry delay is ignored", "--retry-delay=20 is ignored"] {
        let report = Sandbox::project().search(&["--exclude=a b", question, "src"]);
        assert_eq!(report.0["query"], question);
    }
}

#[test]
fn a_place_is_sought_in_every_file_whose_path_ends_so() {
    let project = Sandbox::new(&[
        ("a/utils.py", "def alpha():\n    pass\n"),
        ("b/utils.py", "import os\n\ndef beta():\n    pass\n"),
    ]);
    for question in ["utils.py:beta", "utils.py:4"] {
        let report = project.search(&[question]);
        assert_eq!((report.best(), report.warnings()), ("beta", vec![]));
    }
    let report = project.search(&["utils.py:1"]);
    assert_eq!(report.warnings(), ["more_namesakes"]);
}

#[test]
fn a_dotted_word_that_the_code_has_is_no_missing_file() {
    let project = Sandbox::new(&[("a.py", "def load(response):\n    return response.json()\n")]);
    let report = project.search(&["response.json"]);
    assert_eq!((report.best(), report.warnings()), ("load", vec![]));
}
