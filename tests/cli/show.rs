//! `jg show`.

use std::fs;
use std::path::Path;

use crate::sandbox::{RETRY, Sandbox, each};

const METHOD: &str = "src/retry.py:4-5 Backoff.retry_delay
```
4:    def retry_delay(self, attempt):
5:        return min(60, 2 ** attempt)  # NEEDLE
```
";

fn long_function(name: &str, lines: usize) -> String {
    let body: String = (2..=lines)
        .map(|line| format!("    step({line})\n"))
        .collect();
    format!("def {name}():\n{body}")
}

#[test]
fn a_declaration_is_found_by_every_spelling_of_its_name() {
    let project = Sandbox::project();
    for target in [
        "retry_delay",
        "Backoff.retry_delay",
        "Backoff::retry_delay()",
        "Backoff#retry_delay",
        "src.retry.Backoff.retry_delay",
        "src/retry.py:retry_delay",
        "src/retry.py::Backoff::retry_delay",
        "retry.py:retry_delay",
        "src:retry_delay",
    ] {
        assert_eq!(
            project.jg(&["show", target]).exits(0).stdout,
            METHOD,
            "{target}"
        );
    }
    project.jg(&["show", "Client.retry_delay"]).exits(3);
}

#[test]
fn a_line_means_its_declaration_and_a_range_means_its_lines() {
    let project = Sandbox::project();
    let by_line = project.jg(&["show", "src/retry.py:5"]).exits(0).stdout;
    assert_eq!(by_line, METHOD.replacen('\n', ", at line 5\n", 1));
    let by_range = project.jg(&["show", "src/retry.py:7-99", "-N"]).exits(0);
    let lines = "    def reset(self):\n        self.attempt = 0\n";
    assert_eq!(
        by_range.stdout,
        format!("src/retry.py:7-8\n```\n{lines}```\n")
    );
    assert_eq!(
        project.read_json(&["show", "src/retry.py"]).source() + "\n",
        RETRY
    );
}

#[test]
fn a_long_function_is_whole_and_what_a_cap_cuts_can_be_asked_for() {
    let project = Sandbox::new(&[("a.py", &long_function("cycle", 400))]);
    assert!(project.jg(&["show", "cycle"]).says("\n400:    step(400)\n"));

    let cut = project
        .jg(&["show", "a.py:200", "--max-output-bytes=1000"])
        .exits(0);
    assert!(cut.stdout.len() <= 1000 && cut.says("\n200:    step(200)\n"));
    let rest = cut
        .stdout
        .lines()
        .last()
        .unwrap()
        .strip_prefix("Left out: jg show ")
        .unwrap();
    let both = cut.stdout.clone() + &project.jg(&["show", rest]).exits(0).stdout;
    for line in 2..=400 {
        assert_eq!(
            both.matches(&format!("\n{line}:    step")).count(),
            1,
            "{line}"
        );
    }
}

#[test]
fn a_long_target_leaves_room_for_the_next() {
    let project = Sandbox::project();
    project.write("a.py", long_function("cycle", 4000));
    let run = project.jg(&["show", "cycle", "retry_delay"]).exits(0);
    assert!(
        run.stdout.len() <= 16_000 && run.stdout.ends_with(METHOD),
        "{run:?}"
    );
    assert!(run.says("Left out: jg show a.py:"));
}

#[test]
fn of_namesakes_source_is_printed_and_the_rest_are_listed() {
    let project = Sandbox::project();
    project.write("a_test.py", long_function("retry_delay", 9));
    let run = project.jg(&["show", "retry_delay"]).exits(0);
    assert_eq!(
        run.stdout,
        format!("{METHOD}Also: a_test.py:1-9 retry_delay (test)\n")
    );
}

#[test]
fn a_large_type_is_its_header_and_its_members() {
    let methods: String = (0..50)
        .map(|n| format!("\n    def m{n}(self, x):\n        pass\n"))
        .collect();
    let project = Sandbox::new(&[("a.py", &format!("class Big:\n    'Holds much.'\n{methods}"))]);
    let run = project.jg(&["show", "Big"]).exits(0);
    let opening =
        "a.py:1-152 Big\n```\n1:class Big:\n2:    'Holds much.'\n…\n```\n 4-5 def m0(self, x)\n";
    assert!(
        run.stdout.starts_with(opening) && run.says(" 151-152 def m49(self, x)\n"),
        "{run:?}"
    );
}

#[test]
fn each_bad_target_is_explained_and_the_others_are_still_printed() {
    let project = Sandbox::project();
    project.write("logo.png", b"\x89PNG\0\0\0\0\0\0\0\0\0\0");
    project.write(".env", "TOKEN=tell-nobody\n");
    for (target, message) in [
        (
            "src/retry.py:9",
            "src/retry.py ends at line 8, before line 9.",
        ),
        ("src/retry.py:0", "lines count from 1"),
        ("src/retry.py:5-2", "runs backwards"),
        ("src/gone.py:3", "src/gone.py does not exist."),
        ("logo.png", "logo.png is not read, because it is binary."),
        (".env:1", "it may hold credentials"),
        ("src/", "`jg outline src/` maps it"),
        ("retry_dealy", "Nearest: Backoff.retry_delay."),
        ("transport", "`jg grep -w transport` lists its uses."),
    ] {
        let alone = project.jg(&["show", target]).exits(3);
        assert!(
            alone.says(message) && !alone.says("tell-nobody"),
            "{alone:?}"
        );
        let with_other = project.jg(&["show", target, "retry_delay"]).exits(2);
        assert!(with_other.says(message) && with_other.stdout.ends_with(METHOD));
    }
}

#[test]
fn a_place_walks_no_tree_and_is_masked() {
    let project = Sandbox::project();
    project.write("db.py", "def connect():\n    password = 'Tr0ub4dor6xyz'\n");
    let report = project.read_json(&["show", "db.py:2"]);
    assert_eq!(report.0["stats"]["files_scanned"], 1);
    assert!(report.source().ends_with("password = '__MASKED__'"));
    assert_eq!(report.declaration("connect")["kind"], "function");
}

#[test]
fn a_trace_from_another_machine_gives_the_projects_frames_innermost_first() {
    let trace = r#"Traceback (most recent call last):
  File "/srv/app/src/client.py", line 3, in send
  File "/usr/lib/python3/urllib/parse.py", line 2, in split
  File "C:\work\src\retry.py", line 5, in retry_delay
"#;
    let run = Sandbox::project().jg_with_stdin(&["show", "-", "--json"], trace);
    let report = run.exits(0).report();
    assert_eq!(report.paths(), ["src/retry.py", "src/client.py"]);
    assert_eq!(report.warnings(), ["outside_project"]);
}

#[test]
#[cfg(unix)]
fn a_diff_gives_each_changed_declaration_once() {
    let project = Sandbox::project();
    let script = "git init -q; git add .; sed -i.bak 's/attempt)/tries)/' src/retry.py
        git diff | jg show - --json";
    let report = project.shell(script).exits(0).report();
    assert_eq!(report.declarations().count(), 1);
    assert_eq!(report.declaration("Backoff.retry_delay")["start"], 4);
    assert_eq!(
        report.file("src/retry.py")["marked_lines"],
        serde_json::json!([4, 5])
    );
}

/// Over every fixture, under plain and awkward file names.
#[test]
#[cfg(unix)]
fn it_accepts_every_name_and_place_that_any_command_prints() {
    let project = Sandbox::new(&[]);
    let mut random = fastrand::Rng::with_seed(12);
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/languages");
    let mut paths: Vec<_> = fs::read_dir(fixtures)
        .unwrap()
        .map(|it| it.unwrap().path())
        .collect();
    paths.retain(|path| path.extension().is_none_or(|it| it != "expected"));
    paths.sort();
    for path in paths {
        let folder = random
            .choice(["lib", "a b", "é#1", "v1:2", "tab\there", "-x"])
            .unwrap();
        let name = Path::new(folder).join(path.file_name().unwrap());
        project.write(name, fs::read(&path).unwrap());
    }
    let files = project
        .eligible(&[])
        .into_iter()
        .map(|it| it.replace("\\t", "\t"));
    let mut outline = ["outline", "--json", "--"].map(String::from).to_vec();
    outline.extend(files);
    let outline: Vec<&str> = outline.iter().map(String::as_str).collect();

    let mut checked = 0;
    for arguments in [
        &outline[..],
        &["grep", "--json", "(?i)pool"],
        &["--json", "acquire pool"],
    ] {
        let printed = project.jg(arguments).exits(0).report();
        for file in each(&printed.0["files"]) {
            let path = file["path"].as_str().unwrap();
            for declaration in each(&file["declarations"]).filter(|it| it["name"] != "") {
                assert_is_accepted(&project, path, declaration, random.usize(..4));
                checked += 1;
            }
        }
    }
    assert!(checked > 100, "{checked}");
}

fn assert_is_accepted(project: &Sandbox, path: &str, declaration: &serde_json::Value, form: usize) {
    let name = declaration["name"].as_str().unwrap();
    let (start, end) = (&declaration["start"], &declaration["end"]);
    let written = path.replace('\t', "\\t");
    let target = match form {
        0 => name.to_owned(),
        1 => format!("{written}:{name}"),
        2 => format!("{written}:{start}-{end} {name}"),
        _ => format!("{written}:{end}"),
    };
    let shown = project.read_json(&["show", "--", &target]);
    if form == 0 && shown.warnings().contains(&"more_namesakes") {
        return;
    }
    let file = shown.file(path);
    let is_named = each(&file["declarations"]).any(|it| it["name"] == name);
    let holds_end = each(&file["excerpts"])
        .any(|it| (it["start"].as_u64()..=it["end"].as_u64()).contains(&end.as_u64()));
    assert!(
        if form < 2 { is_named } else { holds_end },
        "{target}: {file}"
    );
}

#[test]
fn a_frame_whose_line_is_stale_is_found_by_its_function() {
    let frame = "  File \"src/retry.py\", line 8, in retry_delay\n";
    let run = Sandbox::project()
        .jg_with_stdin(&["show", "-"], frame)
        .exits(0);
    assert!(run.says("retry_delay is no longer at src/retry.py:8.") && run.says("NEEDLE"));
    assert!(!run.says("def reset"), "{run:?}");
}

#[test]
#[cfg(unix)]
fn what_a_diff_removes_is_named_and_its_neighbour_is_not_shown() {
    let script = "git init -q; git add .; sed -i.bak 4,6d src/retry.py; rm src/parse.py
        git diff --color=always | jg show -";
    let run = Sandbox::project().shell(script).exits(3);
    assert!(
        run.says("The diff removes src/parse.py, retry_delay from src/retry.py."),
        "{run:?}"
    );
}

#[test]
#[cfg(unix)]
fn removing_a_functions_last_line_changes_that_function() {
    let source = "def a():\n    work()\n    clean()\ndef gone():\n    pass\ndef b():\n    pass\n";
    let project = Sandbox::new(&[("é.py", source)]);
    let script = "git init -q; git add .; sed -i.bak 3,5d é.py; git diff | jg show - --json";
    let report = project.shell(script).exits(0).report();
    assert_eq!(report.source(), "def a():\n    work()");
}

#[test]
fn a_secret_in_a_names_qualifier_is_masked() {
    let token = format!("ghp_{}", "aB3dE6gH9".repeat(4));
    let project = Sandbox::new(&[("a.tf", &format!("resource \"{token}\" \"main\" {{\n}}\n"))]);
    let run = project.jg(&["outline", "a.tf", "--json"]).exits(0);
    assert!(run.says("__MASKED__") && !run.says(&token), "{run:?}");
}

#[test]
fn a_member_is_found_among_many_namesakes_that_mention_its_owner() {
    let project = Sandbox::new(&[(
        "z/z.py",
        "class Zeta:\n    def close(self):\n        pass\n",
    )]);
    (0..220).for_each(|n| project.write(format!("a{n}.py"), "def close():\n    Zeta()\n"));
    let found = project.jg(&["show", "Zeta.close"]).exits(0);
    assert!(found.says("z/z.py:2-3 Zeta.close"), "{found:?}");
    project.write("z/z.py", "");
    let missed = project.jg(&["show", "Zeta.close"]).exits(3);
    assert!(missed.says("20 more files have the name"), "{missed:?}");
}

#[test]
fn a_namesake_at_the_top_is_not_passed_off_as_the_file_that_was_named() {
    let project = Sandbox::new(&[("conf.py", "mine = 1\n"), (".tools/conf.py", "x = 1\n")]);
    for pasted in [
        "File \"/srv/site-packages/django/conf.py\", line 1, in load",
        "--- a/.tools/conf.py\n+++ b/.tools/conf.py\n@@ -1 +1 @@\n-x = 0\n+x = 1\n",
    ] {
        assert!(
            !project
                .jg_with_stdin(&["show", "-"], pasted)
                .exits(3)
                .says("mine")
        );
    }
    let guessed = project.jg(&["show", "other/conf.py:1"]);
    assert!(
        guessed.says("Took conf.py for other/conf.py."),
        "{guessed:?}"
    );
}

#[test]
fn a_line_brings_its_whole_declaration_though_an_earlier_passage_has_that_line() {
    let source = format!("import a\nimport b\n\n{}", long_function("first", 20));
    let run = Sandbox::new(&[("m.py", &source)]).jg(&["show", "m.py:2", "m.py:6"]);
    assert!(
        run.says("m.py:4-23 first") && run.says("step(20)"),
        "{run:?}"
    );
}

#[test]
fn a_line_that_is_cut_is_said_to_be() {
    let project = Sandbox::new(&[("long.js", &"step();".repeat(4_000))]);
    assert!(
        project
            .jg(&["show", "long.js"])
            .says("Left out: the rest of a long line")
    );
    let report = project.read_json(&["show", "long.js"]);
    assert_eq!(report.file("long.js")["source_omitted"], true);
}

#[test]
fn a_diff_is_read_rightly_with_no_context_with_moves_and_with_many_removals() {
    let project = Sandbox::new(&[("a.py", "def aa():\n    x()\ndef bb():\n    z()\n")]);
    let show = |hunks: &str| {
        let diff = format!("--- a/a.py\n+++ b/a.py\n{hunks}");
        project.jg_with_stdin(&["show", "-"], diff).exits(0)
    };
    let first_statement = show("@@ -4 +3,0 @@\n-    y()\n");
    assert!(first_statement.says("a.py:3-4 bb") && !first_statement.says("aa"));

    let moved =
        show("@@ -1,2 +0,0 @@\n-def bb():\n-    z()\n@@ -4,0 +3,2 @@\n+def bb():\n+    z()\n");
    assert!(
        moved.says("a.py:3-4 bb") && !moved.says("removes"),
        "{moved:?}"
    );

    let removals: String = (0..2_000).map(|n| format!("-def gone{n}():\n")).collect();
    let many = show(&format!(
        "@@ -1,2000 +0,0 @@\n{removals}@@ -2002 +2 @@\n-    w()\n+    x()\n"
    ));
    assert!(
        many.says("and 1997 more") && many.says("2:    x()"),
        "{many:?}"
    );

    let hidden = show(
        "@@ -2 +2 @@\n-    w()\n+    x()\n--- a/.npmignore\n+++ b/.npmignore\n@@ -1 +1 @@\n-a\n+b\n",
    );
    assert!(hidden.says("may be read: .npmignore"), "{hidden:?}");
}
