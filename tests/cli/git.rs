//! What `jg` lists, beside what the real git lists, however git is told what to ignore.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::sandbox::Sandbox;

const DIRECTORIES: &[&str] = &["a", "b", "sp ace", "c.d", "A2"];
#[rustfmt::skip]
const NAMES: &[&str] = &["x.py", "y.log", "z", "é.txt", "b.py", "Q.LOG", "{x,b}.py", "7.py"];
#[rustfmt::skip]
const PATTERNS: &[&str] = &[
    "*.log", "x.py", "/z", "a/", "b", "/a/b", "**/b/z", "a/**", "*", "*/", "?.py", "[xy].*",
    "sp ace", "a/*/x.py", "c.d/z ", "# z", "*.txt", "{x,b}.py", "*.{log,txt}", "X.PY", "a2/",
    "[[:digit:]].py", "[^x].py",
];

/// Each makes `~/rules` the user's own file of rules, in another way.
const WAYS_TO_NAME_RULES: &[&str] = &[
    "mkdir -p ~/.config/git; mv ~/rules ~/.config/git/ignore",
    "git config --global core.excludesFile '~/rules'",
    "git config core.excludesFile ~/rules",
    "mv ~/rules ~/'my rules'; git config --global core.excludesFile ~/'my rules'",
    "git config -f ~/more core.excludesFile ~/rules; git config include.path ~/more",
    "git config -f ~/more core.excludesFile ~/rules
     git config --global \"includeIf.gitdir:$(git rev-parse --absolute-git-dir).path\" more",
];

fn random_directory(random: &mut Rng) -> String {
    let mut path = String::new();
    for _ in 0..random.usize(..4) {
        path.extend([random.choice(DIRECTORIES).unwrap(), "/"]);
    }
    path
}

fn write_files(project: &Sandbox, random: &mut Rng, count: usize) {
    for _ in 0..count {
        project.write(
            random_directory(random) + random.choice(NAMES).unwrap(),
            "x",
        );
    }
}

fn random_rules(random: &mut Rng, least: usize) -> String {
    let mut rules = String::new();
    for _ in 0..random.usize(least..4) {
        let negation = random.choice(["", "", "!"]).unwrap();
        rules.extend([negation, random.choice(PATTERNS).unwrap(), "\n"]);
    }
    rules
}

fn git_lists(project: &Sandbox, options: &str) -> BTreeSet<String> {
    let run = project
        .shell(&format!("git ls-files -z {options}"))
        .exits(0);
    run.stdout.split_terminator('\0').map(Into::into).collect()
}

#[test]
fn the_listing_agrees_with_git_on_generated_trees_rules_and_settings() {
    let mut rescued = 0;
    for seed in 0..48 {
        let mut random = Rng::with_seed(seed as u64);
        let mut project = Sandbox::new(&[]);
        if random.u8(..3) == 0 {
            let elsewhere = project.home().join("repository");
            let work_tree = project.tree();
            project = project
                .env("GIT_DIR", elsewhere.to_str().unwrap())
                .env("GIT_WORK_TREE", work_tree.to_str().unwrap());
        }
        write_files(&project, &mut random, 12);
        project.shell("git init -q; git add .").exits(0);
        write_files(&project, &mut random, 30);
        for _ in 0..5 {
            let file = random_directory(&mut random) + ".gitignore";
            project.write(file, random_rules(&mut random, 0));
        }
        project.write("../home/exclude", random_rules(&mut random, 0));
        project.write("../home/rules", random_rules(&mut random, 2));
        let script = format!(
            "mv ~/exclude \"$(git rev-parse --git-path info/exclude)\"
             git config core.ignoreCase {}
             {}",
            random.bool(),
            WAYS_TO_NAME_RULES[seed % WAYS_TO_NAME_RULES.len()]
        );
        project.shell(&script).exits(0);

        // Of the tracked files that a rule ignores, only code is searched.
        let mut expected = git_lists(&project, "-co --exclude-standard");
        for path in git_lists(&project, "-ci --exclude-standard") {
            if path.ends_with(".py") {
                rescued += 1;
            } else {
                expected.remove(&path);
            }
        }
        let listed = BTreeSet::from_iter(project.eligible(&["--hidden"]));
        assert_eq!(listed, expected, "seed {seed}");
    }
    assert!(rescued > 20, "{rescued}");
}

#[test]
fn git_dir_alone_makes_the_current_directory_the_work_tree() {
    let project = Sandbox::new(&[("a.py", "x"), ("b.py", "x")]);
    let script = "export GIT_DIR=~/repository; git init -q; git config core.bare false
        echo b.py > $GIT_DIR/info/exclude; jg files --list";
    assert_eq!(project.shell(script).exits(0).stdout, "a.py\n");
}

#[test]
fn a_submodule_is_searched_though_a_rule_ignores_its_place() {
    let project = Sandbox::new(&[
        (".gitignore", "lib/\n"),
        ("lib/core/a.py", "x"),
        ("lib/core/README.md", "x"),
        ("lib/untracked.py", "x"),
    ]);
    let commit = "git -c user.name=a -c user.email=a@a.test commit -qm a";
    let script = format!(
        "(cd lib/core; git init -q; git add .; {commit}); git init -q; git add -f lib/core"
    );
    project.shell(&script).exits(0);
    assert_eq!(
        project.eligible(&[]),
        ["lib/core/README.md", "lib/core/a.py"]
    );
}
