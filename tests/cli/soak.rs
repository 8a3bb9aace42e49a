//! Many searches against a server that fails a fifth of its requests. `make soak` runs 300 of them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use crate::sandbox::{QUESTION, Sandbox, finds_needle};
use crate::server::{Act, Server};

const SHORT_RUN: u64 = 12;

/// Returns whether the search lost an answer.
fn search_once(seed: u64, project: &Sandbox, expected: &serde_json::Value) -> bool {
    // For each question, whether it was ever answered. A request's fate depends on its text and its
    // attempt, not on when it arrives, so a seed means the same faults every time.
    let ledger = Arc::new(Mutex::new((
        HashMap::<String, bool>::new(),
        HashMap::<String, u64>::new(),
    )));
    let own = Arc::clone(&ledger);
    let server = Server::faulty(finds_needle, move |request| {
        let (answered, attempts) = &mut *own.lock().unwrap();
        let attempt = *attempts
            .entry(request.raw.clone())
            .and_modify(|count| *count += 1)
            .or_default();
        let dice =
            blake3::hash(format!("{seed} {attempt} {}", request.raw).as_bytes()).as_bytes()[0] % 40;
        let is_probe = request.raw.contains("sum.py");
        for asked in request.questions().filter(|_| !is_probe) {
            *answered
                .entry(format!(
                    "{} {} {}",
                    asked.criterion, asked.item, asked.state["selected"]
                ))
                .or_default() |= dice >= 8;
        }
        match dice {
            0 => Act::status(503, ""),
            1 => Act::Reply(429, vec![("retry-after-ms", "20".into())], String::new()),
            2 => Act::status(200, "{\"answers\":{}}"),
            3 => Act::status(200, "<html>"),
            4 => Act::Drop,
            5 => Act::status(413, ""),
            6 => Act::status(403, "<html>"),
            7 => Act::status(529, ""),
            _ => Act::Answer,
        }
    });
    let options = [
        "--provider=custom",
        "--model=m",
        "--base-url",
        &server.url,
        "--no-cache",
        "--json",
        QUESTION,
    ];
    let run = project.jg(&options);
    let (report, has_lost) = (
        run.report(),
        ledger.lock().unwrap().0.values().any(|answered| !answered),
    );
    report.assert_verbatim(&project.tree());
    assert!(
        !report.issues().contains(&"timeout") && report.source().contains("NEEDLE"),
        "seed {seed}"
    );
    assert_eq!(
        run.code,
        if report.issues().is_empty() { 0 } else { 2 },
        "seed {seed}"
    );
    assert!(
        if run.code == 0 {
            !has_lost && report.0["files"] == *expected
        } else {
            has_lost
        },
        "seed {seed}: {run:?}"
    );
    has_lost
}

#[test]
fn no_search_panics_hangs_or_hides_a_lost_answer() {
    let searches =
        std::env::var("JG_SOAK_SEARCHES").map_or(SHORT_RUN, |count| count.parse().unwrap());
    let (project, sound) = (Sandbox::project().padded(), Server::start(finds_needle));
    let expected = project
        .search(&[
            "--provider=custom",
            "--model=m",
            "--base-url",
            &sound.url,
            QUESTION,
        ])
        .0["files"]
        .clone();
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(6)
        .build()
        .unwrap();
    let incomplete = pool.install(|| {
        (0..searches)
            .into_par_iter()
            .filter(|&seed| search_once(seed, &project, &expected))
            .count()
    });
    println!("{searches} searches, of which {incomplete} lost an answer and said so");
}
