//! `jg outline`.

use crate::sandbox::Sandbox;

#[test]
fn a_file_is_a_tree_of_signatures_with_their_lines() {
    let project = Sandbox::project();
    let expected = "src/retry.py: 8 lines
 1-8 class Backoff
  4-5 def retry_delay(self, attempt)
  7-8 def reset(self)
";
    assert_eq!(
        project.jg(&["outline", "src/retry.py"]).exits(0).stdout,
        expected
    );
    let report = project.read_json(&["outline", "src/retry.py"]);
    let method = report.declaration("Backoff.reset");
    assert_eq!(
        (&method["kind"], &method["depth"]),
        (&"method".into(), &1.into())
    );
    let places = project.jg(&["outline", "src/retry.py", "--vimgrep"]).stdout;
    assert!(
        places.starts_with("src/retry.py:1:7:class Backoff:\n"),
        "{places}"
    );
}

#[test]
fn under_a_cap_signatures_give_way_first_and_then_members() {
    let class =
        |n| format!("class C{n}:\n    def run(self, first, second, third):\n        pass\n");
    let project = Sandbox::new(&[("a.py", &(0..20).map(class).collect::<String>())]);
    let capped = |bytes: &str| {
        project
            .jg(&["outline", "a.py", "--max-output-bytes", bytes])
            .stdout
    };
    assert!(capped("700").ends_with(" 58-60 C19\n  59-60 C19.run\n"));
    let tight = capped("350");
    assert!(
        tight.len() <= 350 && tight.contains(" 58-60 C19\nLeft out: "),
        "{tight}"
    );
}

#[test]
fn a_directory_is_a_map_of_about_four_kilobytes() {
    let project = Sandbox::project();
    for folder in 0..40 {
        project.pad(&format!("part{folder}/inner"), 3, 30);
    }
    project.write("cmd/run.go", "package main\n\nfunc main() {\n}\n");
    let body = "    pass\n".repeat(300);
    project.write("core/engine.py", format!("def turn_over():\n{body}"));
    let map = project.jg(&["outline"]).exits(0).stdout;
    assert!(
        map.len() < 4500 && map.starts_with("./ 125 files, "),
        "{map}"
    );
    for part in [
        "/inner/ 3 files, ",
        "smaller folders\n",
        "Entry points: cmd/run.go\n",
    ] {
        assert!(map.contains(part), "{part}: {map}");
    }
    assert!(
        map.contains("Main files:\n core/engine.py, 301 lines: turn_over\n"),
        "{map}"
    );
}

#[test]
fn the_file_that_others_import_comes_first() {
    let project = Sandbox::new(&[
        ("a.py", "def first():\n    pass\n"),
        ("b.py", "def other():\n    pass\n"),
    ]);
    project.write("c.py", "import b\n");
    assert!(
        project
            .jg(&["outline"])
            .says("Main files:\n b.py, 2 lines: other\n")
    );
}

#[test]
fn a_path_that_cannot_be_outlined_is_explained() {
    let project = Sandbox::project();
    project.write("empty.py", "");
    assert!(
        project
            .jg(&["outline", "empty.py"])
            .exits(3)
            .says("no declarations")
    );
    let run = project.jg(&["outline", "gone.py", "src/parse.py"]).exits(2);
    assert!(run.says("gone.py does not exist") && run.says("def parse(text)"));
}

#[test]
fn files_that_do_not_fit_are_counted_and_the_others_keep_their_declarations() {
    let project = Sandbox::new(&[]);
    let paths: Vec<String> = (100..400).map(|n| format!("module{n}.py")).collect();
    for path in &paths {
        project.write(
            path,
            "def open_the_pool():\n    pass\ndef close_the_pool():\n    pass\n",
        );
    }
    let mut args = vec!["outline"];
    args.extend(paths.iter().map(String::as_str));
    let text = project.jg(&args).exits(0).stdout;
    let listed = text.matches("close_the_pool").count();
    assert!(listed > 200 && text.len() <= 16_000, "{text}");
    assert!(text.ends_with(&format!("Left out: {} more files.\n", 300 - listed)));
}
