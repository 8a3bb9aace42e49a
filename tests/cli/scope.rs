//! What may be read: ignore rules, skips, filters and paths.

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
fn the_listing_agrees_with_git_on_generated_trees_and_rules() {
    let (directories, names) = (
        ["a", "b", "sp ace", "c.d"],
        ["x.py", "y.log", "z", "é.txt", "b.py"],
    );
    let patterns = [
        "*.log", "x.py", "/z", "a/", "b", "/a/b", "**/b/z", "a/**", "*", "*/", "?.py", "[xy].*",
        "sp ace", "a/*/x.py", "c.d/z ", "# z", "*.txt",
    ];
    for seed in 0..25 {
        let (project, mut random) = (Sandbox::new(&[]), fastrand::Rng::with_seed(seed));
        project.shell("git init -q").exits(0);
        let directory = |random: &mut fastrand::Rng| {
            (0..random.usize(..4))
                .map(|_| random.choice(directories).unwrap().to_owned() + "/")
                .collect::<String>()
        };
        (0..40).for_each(|_| {
            project.write(directory(&mut random) + random.choice(names).unwrap(), "x")
        });
        let files = (0..6)
            .map(|_| directory(&mut random) + ".gitignore")
            .collect::<Vec<_>>();
        for file in files
            .iter()
            .map(String::as_str)
            .chain([".git/info/exclude", "../home/.config/git/ignore"])
        {
            let rules = (0..random.usize(..4)).map(|_| {
                format!(
                    "{}{}\n",
                    random.choice(["", "", "!"]).unwrap(),
                    random.choice(patterns).unwrap()
                )
            });
            project.write(file, rules.collect::<String>());
        }
        let git = project
            .shell("git ls-files -zco --exclude-standard")
            .exits(0)
            .stdout;
        assert_eq!(
            project.eligible(&["--hidden"]),
            git.split_terminator('\0').collect::<Vec<_>>(),
            "seed {seed}"
        );
    }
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
