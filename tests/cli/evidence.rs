//! The judge is evidence, and no oracle: whatever it is like, the result is no worse than the local one.

use std::collections::BTreeSet;

use crate::sandbox::{QUESTION, RETRY, Report, Sandbox, finds_needle};
use crate::server::{Asked, Server};

/// Forty files have a word of [`QUESTION`]. The local ranking prefers a decoy to `snooze`.
fn crowded() -> Sandbox {
    let project = Sandbox::new(&[
        (
            "app/label.py",
            "def retry_delay_label():\n    return 'The retry delay'\n",
        ),
        (
            "app/pause.py",
            "def snooze(retry):\n    return 2 ** retry  # NEEDLE\n",
        ),
    ]);
    project.pad("app", 40, 30);
    for file in 0..40 {
        let path = format!("app/p{file}.py");
        let own = format!(
            "def step{file}(retry):\n{}",
            "    x(retry)\n".repeat(1 + file % 7)
        );
        project.write(&path, project.read(&path) + &own);
    }
    project
}

fn judged(script: impl Fn(Asked) -> f64 + Send + Sync + 'static) -> Report {
    let server = Server::start(script);
    crowded().judged_by(&server).search(&[QUESTION])
}

/// From -1 to 1, and the same for the same item.
fn noise(asked: Asked) -> f64 {
    let hash = blake3::hash(asked.item.to_string().as_bytes());
    f64::from(hash.as_bytes()[0]) / 127.5 - 1.0
}

fn from_log_odds(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

#[test]
fn a_judge_that_tells_items_apart_is_followed_however_high_or_low_it_answers() {
    assert_eq!(crowded().search(&[QUESTION]).best(), "retry_delay_label");
    // The lowest passes nothing, and the highest passes nearly everything.
    for level in [-4.2, -2.0, 0.5] {
        let report = judged(move |asked| {
            let lift = if asked.has("NEEDLE") {
                4.0
            } else {
                noise(asked) / 2.0
            };
            from_log_odds(level + lift)
        });
        assert_eq!(report.best(), "snooze", "{level}");
        assert!(
            report.selected().len() <= 1 && report.source().contains("NEEDLE"),
            "{level}"
        );
    }
}

#[test]
fn a_flat_or_random_judge_leaves_the_local_answer_first_and_selects_nothing() {
    let local = crowded().search(&[QUESTION]);
    let scripts: [fn(Asked) -> f64; 4] = [
        |_| 0.1,
        |_| 0.5,
        |_| 0.9,
        |asked| from_log_odds(1.5 * noise(asked)),
    ];
    for (number, script) in scripts.into_iter().enumerate() {
        let report = judged(script);
        assert_eq!(report.best(), local.best(), "{number}");
        assert!(report.selected().is_empty(), "{number}");
    }
}

#[test]
fn a_judge_that_passes_everything_makes_no_strong_match_of_what_is_not_there() {
    let server = Server::start(|_| 0.95);
    let report = crowded()
        .judged_by(&server)
        .search(&["kubernetes ingress certificate retry"]);
    assert_eq!(report.0["match"], "weak");
}

#[test]
fn one_doubtful_preview_does_not_hide_the_local_answer() {
    let server = Server::start(|asked| match asked.field("kind") {
        "file" => finds_needle(asked).min(0.45),
        _ => finds_needle(asked),
    });
    let report = Sandbox::project()
        .padded()
        .judged_by(&server)
        .search(&[QUESTION]);
    assert_eq!(report.selected(), ["Backoff.retry_delay"]);
}

#[test]
fn a_class_that_is_asked_for_by_name_comes_first_whatever_the_judge_says() {
    let server = Server::start(|_| 0.1);
    let report = Sandbox::project().judged_by(&server).search(&["Backoff"]);
    assert!(report.best() == "Backoff" && report.source().contains("class Backoff"));
}

#[test]
fn what_the_local_ranking_is_sure_of_and_the_judge_turns_down_stays_as_a_marked_lead() {
    let server = Server::start(|asked| f64::from(asked.has("NEEDLE")));
    let project = crowded().judged_by(&server);
    let report = project.search(&[QUESTION]);
    assert_eq!(report.selected(), ["snooze"]);
    assert_eq!(report.declaration("retry_delay_label")["turned_down"], true);
    assert!(
        project
            .jg(&[QUESTION])
            .says("retry_delay_label (turned down)")
    );
}

#[test]
fn when_the_opening_settles_it_only_the_follow_up_and_the_roles_remain() {
    let server = Server::start(|asked| f64::from(asked.has("retry_delay_label")));
    crowded().judged_by(&server).search(&[QUESTION]);
    let requests = server.requests();
    let asked = |criterion| requests.iter().any(|request| request.asks(criterion));
    assert!(asked("referenced") && asked("priority"));
    assert!(!asked("explore") && !asked("promising") && requests.len() <= 4);
}

#[test]
fn thorough_gives_every_pruned_directory_its_second_hearing() {
    let server = Server::start(|asked| match asked.criterion {
        "explore" | "anchor" => 0.1,
        _ => finds_needle(asked),
    });
    let project = Sandbox::project().judged_by(&server);
    for directory in 0..200 {
        project.write(
            format!("ext/d{directory}/a.py"),
            format!("x = {directory}\n").repeat(2_500),
        );
    }
    project.search(&[QUESTION, "--thorough"]);
    let requests = server.requests();
    let questions = requests.iter().flat_map(|request| request.questions());
    assert_eq!(
        questions
            .filter(|asked| asked.criterion == "anchor")
            .count(),
        200
    );
}

#[test]
fn thorough_follows_up_on_all_that_is_selected_though_no_one_request_could_carry_it() {
    let server = Server::start(|asked| match asked.criterion {
        "referenced" => 0.1,
        _ => finds_needle(asked),
    });
    let project = Sandbox::new(&[("retry.py", RETRY)])
        .judged_by(&server)
        .padded();
    let filler = "    value = value + 1\n".repeat(100);
    let callers =
        (0..12).map(|n| format!("def wait{n}():\n    helper_{n}()  # NEEDLE\n{filler}\n"));
    project.write("waits.py", callers.collect::<String>());
    let helpers = (0..12).map(|n| format!("def helper_{n}():\n    pass\n\n"));
    project.write("helpers.py", helpers.collect::<String>());
    project.search(&[QUESTION, "--thorough"]);

    let requests = server.requests();
    let questions = requests.iter().flat_map(|request| request.questions());
    let beside_its_caller = questions
        .filter(|asked| asked.criterion == "referenced" && asked.field("path") == "helpers.py")
        .filter(|asked| {
            asked.state["selected"]
                .to_string()
                .contains(&format!("{}()", asked.field("name")))
        });
    assert_eq!(
        BTreeSet::from_iter(beside_its_caller.map(|it| it.field("name").to_owned())).len(),
        12
    );
}
