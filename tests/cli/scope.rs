//! What may be read: ignore rules, skips, filters and paths.

#[cfg(unix)]
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::sandbox::{QUESTION, RETRY, Sandbox};

fn tree(paths: &[&str]) -> Sandbox {
    Sandbox::new(&paths.iter().map(|path| (*path, "x")).collect::<Vec<_>>())
}

#[test]
fn each_switch_widens_only_its_own_rule() {
    let project = tree(&[
        "a.py",
        ".hidden.py",
        "ignored.py",
        "node_modules/d.js",
        "server.pem",
        ".env",
        ".git/config",
    ]);
    project.write(".ignore", "ignored.py\n.ignore\n");
    assert_eq!(project.eligible(&[]), ["a.py"]);
    for (switch, path) in [
        ("--hidden", ".hidden.py"),
        ("--no-ignore", "ignored.py"),
        ("--include-dependencies", "node_modules/d.js"),
        ("--include-sensitive", "server.pem"),
    ] {
        let mut expected = ["a.py", path];
        expected.sort_unstable();
        assert_eq!(project.eligible(&[switch]), expected);
    }
    assert!(
        project
            .eligible(&["--hidden", "--include-sensitive"])
            .contains(&".env".into())
    );
    assert!(
        project
            .eligible(&["--hidden", "--no-ignore", ".git"])
            .is_empty()
    );
}

#[test]
fn build_output_is_told_from_source_of_the_same_name() {
    let source = [
        "llvm/lib/Target/a.c",
        "pip/operations/build/a.py",
        "target/mod.rs",
        "web/package.json",
    ];
    let output = [
        "build/a.js",
        "web/dist/a.js",
        "env/pyvenv.cfg",
        "x/cache/CACHEDIR.TAG",
        "x/__pycache__/a.py",
    ];
    assert_eq!(tree(&[&source[..], &output].concat()).eligible(&[]), source);
}

#[test]
fn filters_only_narrow() {
    let project = tree(&["a.py", "b.rs", "src/c.py", ".d.py", "gen/e.py"]);
    project.write(".gitignore", "gen\n");
    assert_eq!(project.eligible(&["-g", "*.py"]), ["a.py", "src/c.py"]);
    assert_eq!(project.eligible(&["-t", "py", "-g", "!src"]), ["a.py"]);
    assert_eq!(project.eligible(&["-g", "src/"]), ["src/c.py"]);
    assert_eq!(project.eligible(&["-T", "py"]), ["b.rs"]);
    assert_eq!(
        project.eligible(&["--exclude", "src/", "--exclude", "*.rs"]),
        ["a.py"]
    );
    assert_eq!(project.eligible(&["-g", "src/**", "src"]), ["src/c.py"]);
}

#[test]
fn a_filter_on_a_directory_holds_however_its_files_are_reached() {
    let project = tree(&["src/net/a.py", "src/b.py", "private/deep/c.py"]);
    let absolute = project.tree().join("private/deep/c.py");
    for named in ["private/deep/c.py", absolute.to_str().unwrap()] {
        for filter in ["--exclude=private/", "--glob=!private", "--glob=src/"] {
            assert_eq!(project.eligible(&["src/b.py", named, filter]), ["src/b.py"]);
        }
    }
    assert_eq!(
        project.eligible(&["src", "-g", "src/net"]),
        ["src/net/a.py"]
    );
}

#[test]
fn the_filter_comes_before_the_limit() {
    let project = Sandbox::new(&[("inside/a.py", "# retry\n")]);
    (0..30).for_each(|n| project.write(format!("outside/retry{n}.py"), format!("{RETRY}x{n} = 1")));
    assert_eq!(
        project
            .search(&[QUESTION, "-g", "inside/*", "--limit", "3"])
            .paths(),
        ["inside/a.py"]
    );
}

#[test]
#[cfg(unix)]
fn several_paths_count_once_and_open_from_the_callers_directory() {
    let project = tree(&["a/1.py", "a/b/2.py", "c/3.py", "d/4.py"]);
    assert_eq!(
        project.eligible(&["./a", "a/b", "a/1.py", "c/3.py", "a/"]),
        ["a/1.py", "a/b/2.py", "c/3.py"]
    );
    assert_eq!(
        project.shell("cd d; jg files --list ../c .").stdout,
        "../c/3.py\n4.py\n"
    );
}

#[test]
#[cfg(unix)]
fn a_named_path_is_searched_though_ignored_but_a_credential_file_is_not() {
    let project = tree(&[".git/HEAD", "gen/a.py", "gen/a.log", "out/b.py", "id_rsa"]);
    project.write(".gitignore", "gen/\nout/**\n*.log\n");
    symlink("id_rsa", project.tree().join("innocent.txt")).unwrap();
    assert_eq!(
        project.eligible(&["gen", "out", "id_rsa", "innocent.txt"]),
        ["gen/a.py", "out/b.py"]
    );
    assert!(project.jg(&["x", "id_rsa"]).says("--include-sensitive"));
}

#[test]
fn a_gitignore_above_the_project_does_not_blank_it() {
    let project = Sandbox::project();
    project.write("../.gitignore", "*\n");
    assert_eq!(project.eligible(&[]).len(), 3);
    project.write("../.git/HEAD", "x");
    assert_eq!(project.eligible(&[]).len(), 3);
}

#[test]
fn rules_that_leave_nothing_are_named() {
    let project = Sandbox::project();
    project.write(".gitignore", "*\n");
    let run = project.jg(&[QUESTION]).exits(0);
    assert!(run.says("Warning:") && run.says("--no-ignore"), "{run:?}");
}

#[test]
#[cfg(unix)]
fn nested_repositories_keep_their_own_rules_and_linked_worktrees_are_skipped() {
    let project = tree(&["a.gen", "inner/a.gen", "inner/b.py"]);
    project.write(".gitignore", "*.gen\n");
    let script = "git init -q; git init -q inner; echo b.py > inner/.git/info/exclude
        git add .gitignore; git -c user.name=t -c user.email=t@t commit -qm t; git worktree add -q second; touch second/c.py";
    project.shell(script).exits(0);
    assert_eq!(project.eligible(&[]), ["inner/a.gen"]);
    assert_eq!(project.eligible(&["second"]), ["second/c.py"]);
}

#[test]
fn files_gives_totals_and_names_what_was_skipped_and_why() {
    let project = tree(&["src/a.py", "src/b.py", "c.py", "node_modules/d.js"]);
    project.write("logo.png", b"\x89PNG\0");
    let totals = project.jg(&["files", "--json"]).exits(0).report().0;
    assert_eq!(
        totals["directories"],
        json!([{"path": "src/", "files": 2, "bytes": 2}, {"path": "./", "files": 1, "bytes": 1}])
    );
    assert_eq!(totals["skipped"], json!({"dependency": 1, "binary": 1}));
    assert_eq!(
        project.jg(&["files", "--skipped"]).stdout,
        "logo.png\tbinary\nnode_modules/\tdependency\n"
    );
    assert!(
        project
            .jg(&["files"])
            .stdout
            .starts_with("3 eligible files, 3 bytes.")
    );
}

#[test]
fn its_own_configuration_and_cache_are_never_searched() {
    let project = tree(&["a.py", "config/jevgrep/notes", "cache/jevgrep/00/1"]);
    let [config, cache] =
        ["config", "cache"].map(|name| project.tree().join(name).display().to_string());
    let project = project
        .env("XDG_CONFIG_HOME", &config)
        .env("XDG_CACHE_HOME", &cache);
    assert_eq!(
        project.eligible(&["--hidden", "--include-sensitive"]),
        ["a.py"]
    );
}

const COMMIT_ALL: &str =
    "git init -q; git add -f .; git -c user.name=t -c user.email=t@t commit -qm t";

#[test]
#[cfg(unix)]
fn tracked_source_is_searched_though_named_like_output_or_ignored() {
    let searched = [
        "build/plan.go",
        "build/rules.yml",
        "gen.py",
        "go.mod",
        "lib/deep/tax.py",
    ];
    let kept_out = [
        "lib/prod.yml",
        "local.json",
        "node_modules/a.js",
        "vendor/a.go",
        "build/server.pem",
        "private.py",
    ];
    let project = tree(&[&searched[..], &kept_out].concat());
    project.write(".gitignore", "lib/\ngen*.py\nlocal.json\n");
    project.write(".ignore", "private.py\n");
    project.shell(COMMIT_ALL).exits(0);
    for untracked in ["build/out.go", "lib/new.py", "gen2.py"] {
        project.write(untracked, "x");
    }
    assert_eq!(project.eligible(&[]), searched);
}

#[test]
#[cfg(unix)]
fn tracked_source_under_an_ignore_rule_passes_the_last_check_too() {
    let project = Sandbox::new(&[("lib/retry.py", RETRY), (".gitignore", "lib/\n")]);
    project.shell(COMMIT_ALL).exits(0);
    assert!(project.search(&[QUESTION]).source().contains("NEEDLE"));
}

#[test]
fn settings_of_ci_and_linters_are_searched_and_other_hidden_files_are_not() {
    let searched = [
        ".env.example",
        ".eslintrc.js",
        ".github/workflows/release.yml",
        ".gitlab-ci.yml",
        "id_rsa_parser.py",
    ];
    let kept_out = [".env.local", ".vault_pass", ".github/.token", "id_rsa_work"];
    let project = tree(&[&searched[..], &kept_out].concat());
    assert_eq!(project.eligible(&[]), searched);
}

#[test]
fn untracked_output_is_told_from_a_package_with_its_own_manifest() {
    let source = ["coverage/a.js", "coverage/package.json", "package.json"];
    let output = [
        "_build/a.ex",
        "dist/a.js",
        "dist/package.json",
        ".next/a.js",
    ];
    let project = tree(&[&source[..], &output].concat());
    assert_eq!(project.eligible(&["--hidden"]), source);
}

#[test]
#[cfg(unix)]
fn naming_a_folder_hides_nothing_that_a_search_of_its_parent_finds() {
    let project = tree(&["Makefile", "drivers/target/login.c", "drivers/vendor/a.c"]);
    assert_eq!(project.eligible(&["drivers"]), project.eligible(&[])[1..]);
    let from_inside = project.shell("cd drivers; jg files --list").stdout;
    assert_eq!(from_inside, "target/login.c\nvendor/a.c\n");
}

#[test]
fn one_nul_does_not_hide_source() {
    let source = "export function pairKey(a, b) {\n  return a + \"\0\" + b;\n}\n";
    let report = Sandbox::new(&[("keys.ts", source)]).search(&["pairKey"]);
    assert_eq!(report.selected(), ["pairKey"]);
}

#[test]
fn a_glob_may_start_with_a_hash() {
    let project = tree(&["#draft.py", "a.py"]);
    assert_eq!(project.eligible(&["-g", "#*"]), ["#draft.py"]);
    assert_eq!(project.eligible(&["--exclude", "#*"]), ["a.py"]);
}
