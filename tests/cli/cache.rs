//! The answer cache: it saves requests, holds nothing private, and is never in the way.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use crate::sandbox::{KEY, QUESTION, RETRY, Run, Sandbox, finds_needle};
use crate::server::{Act, Server};

fn entries(project: &Sandbox) -> Vec<PathBuf> {
    project
        .shell("find ~/.cache/jevgrep -type f")
        .stdout
        .lines()
        .map(Into::into)
        .collect()
}

fn primed(server: &Server) -> Sandbox {
    let project = Sandbox::project().judged_by(server);
    project.search(&[QUESTION]);
    assert!(!server.take_requests().is_empty());
    project
}

#[test]
fn a_repeated_search_makes_no_request_and_gives_the_same_result() {
    let splitting = |request: &crate::server::Request| {
        if request.questions().count() > 6 {
            Act::status(413, "")
        } else {
            Act::Answer
        }
    };
    for server in [
        Server::start(finds_needle),
        Server::faulty(finds_needle, splitting),
    ] {
        let project = Sandbox::project().judged_by(&server);
        let first = project.search(&[QUESTION]);
        server.take_requests();
        let second = project.search(&[QUESTION]);
        assert!(
            server.requests().is_empty()
                && second.stat("cache_hits") > 0
                && first.0["files"] == second.0["files"]
        );
    }
}

#[test]
fn an_edit_or_another_model_misses_and_unchanged_requests_still_hit() {
    let server = Server::start(finds_needle);
    let project = primed(&server);
    project.write(
        "src/parse.py",
        "def parse(text):\n    return text.split(',')\n",
    );
    assert!(project.search(&[QUESTION]).stat("cache_hits") > 0 && server.received("split(',')"));

    project.write(
        "src/retry.py",
        RETRY
            .replace("NEEDLE", "gone")
            .replace("retry_delay", "pause"),
    );
    assert!(project.search(&[QUESTION]).selected().is_empty());
    assert_eq!(
        project.search(&[QUESTION, "--model=other"]).0["stats"]["cache_hits"],
        0
    );
}

#[test]
#[cfg(unix)]
fn the_cache_holds_only_numbers_and_the_models_name_for_its_owner_and_nothing_is_written_in_the_tree()
 {
    let server = Server::start(finds_needle);
    let project = primed(&server);
    assert!(!entries(&project).is_empty());
    for entry in entries(&project) {
        let text = fs::read_to_string(&entry).unwrap();
        assert!(
            [
                "time", "answered", "answers", "version", "loopback", "capacity", "null"
            ]
            .iter()
            .fold(text.clone(), |text, word| text.replace(word, ""))
            .chars()
            .all(|c| !c.is_alphabetic())
                && !text.contains(KEY),
            "{text}"
        );
        assert!(
            entry
                .ancestors()
                .take(3)
                .all(|path| path.metadata().unwrap().permissions().mode() & 0o077 == 0)
        );
    }
    assert_eq!(project.shell("find . -type f | wc -l").stdout.trim(), "3");
}

#[test]
#[cfg(unix)]
fn a_damaged_cache_is_a_miss_and_a_warning_and_an_expired_one_only_a_miss() {
    let server = Server::start(finds_needle);
    type Damage = fn(String) -> String;
    let damages: [(Damage, &[&str]); 4] = [
        (|_| "garbage".into(), &["cache_corrupt"]),
        (|text| text[..text.len() / 2].into(), &["cache_corrupt"]),
        (|text| text.replace("[0.", "[7."), &["cache_corrupt"]),
        (
            |text| format!("{{\"time\":1{}", &text[text.find(',').unwrap()..]),
            &[],
        ),
    ];
    for (damage, warnings) in damages {
        let project = primed(&server);
        entries(&project)
            .iter()
            .for_each(|entry| project.write(entry, damage(project.read(entry))));
        let report = project.search(&[QUESTION]);
        assert!(
            report.warnings() == warnings
                && report.0["stats"]["cache_hits"] == 0
                && report.selected() == ["Backoff.retry_delay"]
        );
    }
}

#[test]
fn a_cache_that_cannot_be_written_is_a_warning() {
    let server = Server::start(finds_needle);
    let project = Sandbox::project().judged_by(&server);
    project.write("../home/.cache", "a file where the folder should be");
    assert_eq!(project.search(&[QUESTION]).warnings(), ["cache_unusable"]);
}

#[test]
#[cfg(unix)]
fn no_cache_neither_reads_nor_writes_and_clear_empties_it() {
    let server = Server::start(finds_needle);
    let project = primed(&server);
    assert_eq!(
        project.search(&[QUESTION, "--no-cache"]).0["stats"]["cache_hits"],
        0
    );
    project.jg(&["cache", "clear"]).exits(0);
    project.search(&[QUESTION, "--no-cache"]);
    assert_eq!(project.shell("ls -A ~/.cache").stdout, "");
    project.jg(&["cache", "clear"]).exits(0);
}

#[test]
fn eight_searches_and_a_clear_at_once_all_succeed() {
    let server = Server::start(finds_needle);
    let project = primed(&server);
    let start = |n: usize| {
        if n == 4 {
            project.command(&["cache", "clear"])
        } else {
            project.command(&[&format!("retry {}", n % 3 + 100)])
        }
        .spawn()
        .unwrap()
    };
    for child in (0..9).map(start).collect::<Vec<_>>() {
        let run = Run::finish(child).exits(0);
        assert!(
            run.says("Cleared") || run.says("NEEDLE") && !run.says("Warning"),
            "{run:?}"
        );
    }
}

#[test]
#[cfg(unix)]
fn clear_deletes_only_answers_from_a_folder_that_is_shared() {
    let server = Server::start(finds_needle);
    let project = Sandbox::project().judged_by(&server);
    let share = "mkdir -p ~/.cache ~/shared/ab; touch ~/shared/{,ab/}thesis; ln -s ~/shared ~/.cache/jevgrep";
    project.shell(share).exits(0);
    project.search(&[QUESTION]);
    let files = || project.shell("cd ~/shared; find . -type f | sort").stdout;
    assert!(files().lines().count() > 2);
    project.jg(&["cache", "clear"]).exits(0);
    assert_eq!(files(), "./ab/thesis\n./thesis\n");
}
