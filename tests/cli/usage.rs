//! Bad usage exits 1 and names its cause. An option has an effect, or it is an error.

use std::io;
use std::process::Stdio;

use crate::sandbox::{HOME, QUESTION, Run, Sandbox, finds_needle};
use crate::server::Server;

#[test]
fn bad_input_exits_1_and_is_named() {
    let project = Sandbox::project();
    project
        .jg(&[QUESTION, "no/such/place"])
        .refuses("no/such/place");
    project.jg(&[" \n"]).refuses("question is empty");
    project
        .jg_with_stdin(&["-"], "")
        .refuses("question is empty");
    project.jg(&[QUESTION, "-g", "src/[a"]).refuses("src/[a");
    project.jg(&[QUESTION, "--exclude", "{a"]).refuses("{a");
    project.jg(&[QUESTION, "-t", "klingon"]).refuses("klingon");
    project.jg(&[QUESTION, "--timeout=-1"]).refuses("--timeout");
    project
        .jg(&[QUESTION, "--frobnicate"])
        .refuses("--frobnicate");
    project.jg(&[]).refuses("Ask a code base a question");
    for url in [
        "not a url",
        "ftp://localhost/v1",
        "http://example.invalid/v1",
        "http://localhost:port/v1",
    ] {
        project
            .jg(&[
                QUESTION,
                "--provider",
                "custom",
                "--model",
                "m",
                "--base-url",
                url,
            ])
            .refuses(url);
    }
}

#[test]
fn a_question_past_64_kib_is_refused_even_if_it_never_ends() {
    let project = Sandbox::project();
    project
        .jg_with_stdin(&["-"], "retry ".repeat(10_900))
        .exits(0);
    project
        .jg_with_stdin(&["-"], "retry ".repeat(11_000))
        .refuses("64 KiB");
    let mut child = project
        .command(&["-"])
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    // It ends when `jg` stops reading.
    io::copy(&mut io::repeat(b'a'), child.stdin.as_mut().unwrap()).unwrap_err();
    Run::finish(child).refuses("64 KiB");
}

#[test]
fn an_option_that_would_do_nothing_is_an_error() {
    let project = Sandbox::project();
    for option in [
        "--thorough",
        "--budget=9",
        "--max-requests=9",
        "--concurrency=9",
        "--no-cache",
        "--trace=t",
        "--model=m",
    ] {
        let name = option.split('=').next().unwrap();
        project.jg(&[QUESTION, option]).refuses(name);
        project.jg(&[QUESTION, "--local", option]).refuses(name);
    }
    for pair in [
        ["-l", "--json"],
        ["-l", "-N"],
        ["--vimgrep", "--max-source-bytes=9"],
        ["--json", "-0"],
        ["--dry-run", "-l"],
    ] {
        project
            .jg(&[&[QUESTION][..], &pair].concat())
            .refuses("cannot be used with");
    }
    project
        .jg(&[QUESTION, "-0"])
        .refuses("--files-with-matches");
}

#[test]
fn a_command_name_is_searched_for_after_two_dashes() {
    assert_eq!(
        Sandbox::new(&[("a.py", "def auth(): pass")])
            .jg(&["-l", "--", "auth"])
            .exits(0)
            .stdout,
        "a.py\n"
    );
}

#[test]
fn a_command_name_after_flags_is_the_command_and_sends_nothing() {
    let server = Server::start(finds_needle);
    let project = Sandbox::project().judged_by(&server);
    assert!(
        project
            .jg(&["--hidden", "files"])
            .exits(0)
            .says("3 eligible files")
    );
    project.jg(&["--stats", "auth"]).refuses("--stats");
    assert_eq!(server.connections(), 0);
}

#[test]
fn an_empty_result_is_complete_unless_asked_otherwise() {
    let project = Sandbox::project();
    assert_eq!(project.search(&["zebra"]).0["match"], "none");
    project.search_exiting(3, &["zebra", "--fail-if-empty"]);
    project.search(&[QUESTION, "--fail-if-empty"]);
}

#[test]
fn the_home_directory_is_sent_only_if_it_is_named() {
    let server = Server::start(finds_needle);
    let project = Sandbox::project().judged_by(&server);
    let at_home = |args| Run::of(project.command(args).env(HOME, project.tree()));
    at_home(&[QUESTION]).refuses("name a PATH");
    assert_eq!(server.connections(), 0);
    at_home(&[QUESTION, "--local"]).exits(0);
    at_home(&[QUESTION, "."]).exits(0);
}

#[test]
fn odd_questions_are_answered_without_a_panic() {
    let project = Sandbox::project();
    let pieces = [
        "retry", "É", "重", "_", "::", "(", "`", "\"", "\n", " ", "İ", "ß", "9", "a.b/c",
        "\u{301}", "the", "X", "\\", "\t",
    ];
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..60 {
        let question: String = (0..random.usize(1..9))
            .map(|_| random.choice(pieces).unwrap())
            .collect();
        project.write("echo.py", format!("x = 1\ndef f():\n    '{question}'\n"));
        let run = project.jg_with_stdin(&["--color=always", "-"], &question);
        assert_eq!(
            run.code,
            i32::from(question.trim().is_empty()),
            "{question:?}: {run:?}"
        );
    }
}

#[test]
#[cfg(unix)]
fn help_opens_with_examples_and_the_manual_and_completions_know_the_options() {
    let project = Sandbox::new(&[]);
    assert_eq!(
        project.jg(&["--help"]).exits(0).stdout.lines().nth(2),
        Some("Examples:")
    );
    assert!(project.jg(&["man"]).exits(0).says("thorough"));
    assert!(
        project
            .shell("source <(jg completions bash); complete -p jg")
            .exits(0)
            .says("_jg")
    );
    assert!(
        ["zsh", "fish"]
            .iter()
            .all(|shell| project.jg(&["completions", shell]).exits(0).says("vimgrep"))
    );
}

#[test]
fn the_short_help_fits_one_screen_and_names_only_real_options() {
    let project = Sandbox::new(&[]);
    let short = project.jg(&["-h"]).exits(0).stdout;
    let long = project.jg(&["--help"]).exits(0).stdout;
    assert!(
        short.lines().count() <= 23 && short.lines().all(|line| line.len() <= 80),
        "{short}"
    );
    for option in short
        .split([' ', ','])
        .filter(|word| word.starts_with("--"))
    {
        assert!(long.contains(option), "{option}");
    }
    assert_eq!(project.jg(&[]).exits(1).stderr, short);
}

#[test]
fn a_question_without_quotes_gets_a_hint_and_a_wrong_path_does_not() {
    let project = Sandbox::project();
    project
        .jg(&["how", "is", "it", "done"])
        .refuses("needs quotes: jg \"how is it done\"");
    assert!(
        !project
            .jg(&["retry", "src/gone.py"])
            .exits(1)
            .says("quotes")
    );
    assert!(!project.jg(&["retry delay", "gone"]).exits(1).says("quotes"));
}

#[test]
fn paths_come_from_a_list_however_it_was_saved() {
    let project = Sandbox::project();
    let text = "\u{feff}src/client.py\r\n\r\nsrc/parse.py\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for list in [text.as_bytes(), &utf16, b"src/client.py\0src/parse.py\0"] {
        let run = project.jg_with_stdin(&["files", "--list", "--paths-from", "-"], list);
        assert_eq!(run.stdout, "src/client.py\nsrc/parse.py\n");
    }
    project.write("../list", text);
    for command in [&["retry"][..], &["grep", "retry"]] {
        let run = project.jg(&[command, &["-l", "--paths-from=../list"]].concat());
        assert_eq!(run.stdout, "src/client.py\n");
    }
    let outline = project.jg(&["outline", "--paths-from=../list"]);
    assert!(outline.says("def parse") && !outline.says("Backoff"));
}

#[test]
fn an_empty_list_of_paths_never_means_the_current_directory() {
    let project = Sandbox::project();
    for command in [&["retry"][..], &["grep", "retry"], &["outline"]] {
        project
            .jg_with_stdin(&[command, &["--paths-from=-"]].concat(), "\n")
            .refuses("no paths");
    }
    project.jg(&["-", "--paths-from=-"]).refuses("not both");
}

#[test]
#[cfg(target_os = "linux")]
fn a_listed_name_need_not_be_utf8() {
    let project = Sandbox::project();
    project.write(jg::paths::from_bytes(b"caf\xe9.py"), "retry = 1\n");
    let run = project.jg_with_stdin(&["retry", "-l", "--paths-from=-"], b"caf\xe9.py\n");
    assert_eq!(run.exits(0).stdout, "caf\\xe9.py\n");
}
