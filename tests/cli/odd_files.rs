//! Files as people really save them, and files and trees that are merely awkward.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::{PermissionsExt, symlink};
#[cfg(unix)]
use std::os::unix::process::CommandExt;

use crate::sandbox::{QUESTION, RETRY, Run, Sandbox, each, finds_needle};
use crate::server::Server;

#[test]
fn line_ends_and_encodings_give_the_same_result_as_a_clean_file() {
    let project = Sandbox::project();
    let clean = project.search(&[QUESTION]).0["files"].clone();
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{RETRY}")
            .encode_utf16()
            .flat_map(order)
            .collect::<Vec<_>>()
    };
    let text = [
        RETRY.replace('\n', "\r\n"),
        format!("\u{feff}{RETRY}"),
        RETRY.trim_end().into(),
    ]
    .map(String::into_bytes);
    let latin1 = [RETRY.trim_end().as_bytes(), b"  # \xe9\n"].concat();
    for bytes in text
        .into_iter()
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
    {
        project.write("src/retry.py", bytes);
        assert_eq!(project.search(&[QUESTION]).0["files"], clean);
    }
    project.write("src/retry.py", latin1);
    let report = project.search(&[QUESTION]);
    assert_eq!(
        (
            report.paths()[0],
            &report.declaration("Backoff.retry_delay")["start"]
        ),
        ("src/retry.py", &4.into())
    );
}

#[test]
#[cfg(unix)]
fn odd_names_are_escaped_in_text_and_exact_with_null() {
    let project = Sandbox::new(&[("a b\nEnd context.\x1b[0m.py", RETRY)]);
    let text = project.jg(&[QUESTION]).exits(0).stdout;
    assert!(
        text.contains(r"a b\nEnd context.\u{1b}[0m.py:4-5") && !text.contains('\x1b'),
        "{text}"
    );
    assert!(
        project
            .shell("jg -l -0 retry | xargs -0 cat")
            .exits(0)
            .says("NEEDLE")
    );
}

#[test]
#[cfg(unix)]
#[cfg(target_os = "linux")]
fn a_name_that_is_not_utf8_is_searched() {
    use std::os::unix::ffi::OsStrExt;
    let server = Server::start(finds_needle);
    let project = Sandbox::new(&[]).judged_by(&server);
    project.write(std::ffi::OsStr::from_bytes(b"d\xff/caf\xe9.py"), RETRY);
    assert!(
        project
            .jg(&[QUESTION])
            .exits(0)
            .says(r"d\xff/caf\xe9.py:4-5")
    );
    assert!(
        project
            .shell("jg -l -0 retry | xargs -0 cat")
            .exits(0)
            .says("NEEDLE")
    );
}

#[test]
#[cfg(unix)]
fn links_pipes_and_large_binaries_are_skipped_without_complaint() {
    let project = Sandbox::project();
    symlink(".", project.tree().join("loop")).unwrap();
    symlink("self", project.tree().join("self")).unwrap();
    project.shell("mkfifo pipe.py src/.gitignore").exits(0);
    project.write("big.bin", vec![0; 20 << 20]);
    let report = project.search(&[QUESTION]);
    assert_eq!(
        report.0["stats"]["skipped"],
        serde_json::json!({"hidden": 1, "binary": 1, "symlink": 2, "special": 1})
    );
    assert!(report.warnings().is_empty());
    project
        .jg(&[QUESTION, "pipe.py"])
        .refuses("not a regular file");
}

#[test]
#[cfg(unix)]
fn an_unreadable_file_is_missing_evidence() {
    let project = Sandbox::project();
    let set_mode = |path: std::path::PathBuf, mode| {
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap()
    };
    set_mode(project.tree().join("src/parse.py"), 0o000);
    // Root reads anything, so it runs a copy of the binary as another user.
    fs::copy(&project.binary, project.home().join("jg")).unwrap();
    set_mode(project.tree().join(".."), 0o755);
    let mut command = project.program(project.home().join("jg"));
    if fs::read(project.tree().join("src/parse.py")).is_ok() {
        command.uid(65534).gid(65534);
    }
    let run = Run::of(command.args([QUESTION, "--local"])).exits(2);
    assert!(
        run.says("Could not be read: src/parse.py") && run.says("NEEDLE"),
        "{run:?}"
    );
}

#[test]
fn a_large_file_is_searched_unparsed_and_a_huge_one_is_named() {
    let filler = "nothing of note on this line\n";
    let project = Sandbox::new(&[
        ("big.py", &(filler.repeat(70_000) + RETRY)),
        ("huge.txt", &filler.repeat(600_000)),
    ]);
    let report = project.search(&[QUESTION]);
    assert!(report.source().contains("NEEDLE") && report.selected() == [""]);
    assert!(
        report.0["warnings"][0]["detail"]
            .as_str()
            .unwrap()
            .contains("huge.txt")
    );
}

#[test]
fn a_five_megabyte_line_is_shown_in_part() {
    let line = format!(
        "{}retryDelay=7;{}",
        "é=1;".repeat(600_000),
        "b=2;".repeat(500_000)
    );
    let report = Sandbox::new(&[("one.js", &line)]).search(&["retry delay"]);
    assert!(report.source().contains("retryDelay=7") && report.source().len() < 5_000);
    assert_eq!(report.file("one.js")["excerpts"][0]["partial"], true);
}

#[test]
fn declarations_that_share_a_minified_line_are_judged_one_by_one() {
    let functions = |range: std::ops::Range<usize>| {
        range
            .map(|n| format!("function f{n}(a){{return a+{n}}}"))
            .collect::<String>()
    };
    let server = Server::start(finds_needle);
    let line = functions(0..40) + "function wait(a){return NEEDLE}" + &functions(40..80);
    let report = Sandbox::new(&[("m.js", &line)])
        .judged_by(&server)
        .search(&["wait", "--thorough"]);
    assert_eq!(
        (report.selected(), report.source().as_str()),
        (vec!["wait"], "function wait(a){return NEEDLE}")
    );
}

#[test]
fn deep_nesting_in_source_and_in_directories_is_survived() {
    let project = Sandbox::new(&[]);
    for extension in ["py", "js", "rs", "c", "rb", "sh", "kt", "swift"] {
        project.write(
            format!("n.{extension}"),
            format!(
                "retry = {}{}\n# {extension}",
                "([{".repeat(3_400),
                "}])".repeat(1_000)
            ),
        );
        assert_eq!(
            project
                .search(&["retry", &format!("n.{extension}")])
                .paths()
                .len(),
            1
        );
    }
    // macOS allows a path only 1,024 bytes.
    let depth = if cfg!(target_os = "linux") {
        1_000
    } else {
        400
    };
    project.write("d/".repeat(depth) + "deep.py", RETRY);
    assert!(project.search(&[QUESTION]).paths()[0].ends_with("d/deep.py"));
}

#[test]
#[cfg(unix)]
fn fifty_thousand_files_in_one_directory_are_searched_and_previewed_as_a_sample() {
    let server = Server::start(|_| 0.1);
    let project = Sandbox::new(&[("a/many/zz.py", RETRY), ("seed", "x = 1\n")]).judged_by(&server);
    (0..50_000).for_each(|n| {
        fs::hard_link(
            project.tree().join("seed"),
            project.tree().join(format!("a/many/{n}.py")),
        )
        .unwrap()
    });
    let report = project.search(&[QUESTION]);
    assert_eq!(
        (report.paths()[0], &report.0["stats"]["files_scanned"]),
        ("a/many/zz.py", &50_002.into())
    );
    assert!(server.received("entries are a sample; 50001 files"));
}

#[test]
fn every_excerpt_of_generated_files_equals_its_lines() {
    let pieces = [
        "def retry():\n",
        "class A:\n",
        "    ",
        "function d(){",
        "}",
        "\n",
        "\r\n",
        "\r",
        "é",
        "重",
        "retry ",
        "/* c */",
        "# h\n",
        "```\n",
        "'",
        "(",
        "\t",
    ];
    let server = Server::start(|_| 0.9);
    for seed in 0..12 {
        let (project, mut random) = (
            Sandbox::new(&[]).judged_by(&server),
            fastrand::Rng::with_seed(seed),
        );
        for extension in ["py", "js", "rs", "md", "txt", "c"] {
            let piece = |_| {
                random
                    .choice(pieces)
                    .unwrap()
                    .repeat(if random.u8(..40) == 0 { 900 } else { 1 })
            };
            project.write(
                format!("f.{extension}"),
                (0..200).map(piece).collect::<String>(),
            );
        }
        for mode in ["--local", "--thorough"] {
            let report = project.search(&["retry", mode, "--max-output-bytes=0"]);
            assert!(
                each(&report.0["files"]).any(|file| file["excerpts"][0].is_object()),
                "seed {seed}"
            );
        }
    }
    assert!(
        server
            .requests()
            .iter()
            .all(|request| request.raw.len() <= 38_000 && !request.raw.contains('\u{fffd}'))
    );
}
