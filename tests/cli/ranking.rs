//! The local answer: what comes first, what comes with it, and what folds away.

use serde_json::json;

use crate::sandbox::{QUESTION, RETRY, Sandbox, each, finds_needle};
use crate::server::Server;

fn uploader() -> Sandbox {
    Sandbox::new(&[
        (
            "src/upload.py",
            "def upload_timeout(size):\n    \"\"\"The timeout of an upload.\"\"\"\n    return size / 1000\n",
        ),
        ("src/other.py", "def timeout():\n    return 1\n"),
        (
            "tests/test_upload.py",
            "def test_upload_timeout():\n    assert upload_timeout(1) < upload_timeout(2)  # upload_timeout\n",
        ),
        (
            "docs/guide.md",
            "# Intro\n\nHello.\n\n## Upload timeout\n\nAn upload has a timeout.\n",
        ),
        ("deploy/app.yaml", "upload:\n  timeout: 30\n"),
    ])
}

#[test]
fn the_answer_is_a_whole_declaration() {
    let report = Sandbox::project().search(&[QUESTION]);
    assert_eq!(
        (report.paths()[0], report.selected()[0]),
        ("src/retry.py", "Backoff.retry_delay")
    );
    assert!(RETRY.contains(&report.source()) && report.source().ends_with("# NEEDLE"));
    assert_eq!(
        (&report.0["match"], &report.0["judge"]),
        (&json!("strong"), &json!("local"))
    );
}

#[test]
fn a_question_for_tests_docs_or_configuration_leads_with_them() {
    let project = uploader();
    for (question, first) in [
        ("how is the upload timeout computed", "src/upload.py"),
        ("upload_timeout", "src/upload.py"),
        (
            "which tests cover the upload timeout",
            "tests/test_upload.py",
        ),
        ("where is the upload timeout documented", "docs/guide.md"),
        ("where is the upload timeout configured", "deploy/app.yaml"),
    ] {
        assert_eq!(project.search(&[question]).paths()[0], first, "{question}");
    }
}

#[test]
fn the_best_test_is_listed_with_an_implementation() {
    let report = uploader().search(&["how is the upload timeout computed"]);
    assert_eq!(
        report.file("tests/test_upload.py")["roles"],
        json!(["test"])
    );
    assert_eq!(
        report.file("src/upload.py")["roles"],
        json!(["implementation"])
    );
}

#[test]
fn a_pasted_error_message_finds_its_line_through_a_placeholder_and_a_split_literal() {
    let project = Sandbox::new(&[
        (
            "a/pool.py",
            "class ConnectionPool:\n    def open_connection(self):\n        # The pool has a limit, reached or not.\n        return self.limit\n",
        ),
        (
            "a/z.py",
            "def other():\n    pass\n\ndef check(n):\n    raise Error(\"cannot open connection to %s: the \"\n                \"pool limit of %d was reached\" % n)\n",
        ),
    ]);
    let report =
        project.search(&["cannot open connection to db-7: the pool limit of 500 was reached"]);
    assert_eq!(
        (report.paths()[0], report.selected()[0]),
        ("a/z.py", "check")
    );
}

#[test]
fn a_bare_symbol_finds_its_definition_before_its_uses() {
    let uses =
        "fn run() {\n".to_owned() + &"    parse_header(parse_header(x));\n".repeat(30) + "}\n";
    let project = Sandbox::new(&[
        ("src/main.rs", &uses),
        (
            "src/wire.rs",
            "fn other() {}\n\npub fn parse_header(x: u8) {}\n",
        ),
    ]);
    let report = project.search(&["parse_header"]);
    assert_eq!(
        (report.paths()[0], report.selected()[0]),
        ("src/wire.rs", "parse_header")
    );
}

#[test]
fn a_stack_frame_points_at_its_file() {
    let body = "def load(path):\n    return open(path)\n";
    let project = Sandbox::new(&[
        ("app/a/store.py", body),
        ("app/b/store.py", &format!("{body}x = 1\n")),
    ]);
    assert_eq!(
        project
            .search(&["Crash\nFile \"/opt/app/b/store.py\", line 2, in load"])
            .paths()[0],
        "app/b/store.py"
    );
}

#[test]
fn a_weak_match_names_the_words_found_nowhere() {
    let run = Sandbox::project()
        .jg(&["kubernetes ingress certificate retry"])
        .exits(0);
    assert!(
        run.stdout.starts_with("jg: complete, weak match")
            && run.says("Found nowhere: kubernetes, ingress, certificate."),
        "{run:?}"
    );
}

#[test]
fn questions_in_other_scripts_find_their_text() {
    let project = Sandbox::new(&[
        ("zh.py", "# 计算最大重试次数\nx = 1\n"),
        ("ru.py", "# Задержка между попытками\n"),
        ("de.py", "# Die Größe\n"),
    ]);
    for (question, path) in [
        ("重试次数在哪里", "zh.py"),
        ("где задержки", "ru.py"),
        ("größe", "de.py"),
    ] {
        assert_eq!(project.search(&[question]).paths(), [path]);
    }
}

#[test]
fn data_ranks_last_but_code_under_data_does_not() {
    let records = "{\"retry\": 1, \"delay\": \"computed\"}\n".repeat(500);
    let project = Sandbox::new(&[
        ("data/backoff.py", RETRY),
        ("events.jsonl", &records),
        ("run.log", &records[1..]),
    ]);
    assert_eq!(project.search(&[QUESTION]).paths()[0], "data/backoff.py");
}

#[test]
fn identical_compiled_and_look_alike_files_fold_under_the_best() {
    let source = "export function retryDelay(n: number) {\n  return 2 ** n;\n}\n";
    let project = Sandbox::new(&[
        ("src/retry.ts", source),
        (
            "lib/retry.js",
            "function retryDelay(n) { return Math.pow(2, n); }\nexports.retryDelay = retryDelay;\n",
        ),
        (
            "lib/retry.d.ts",
            "export declare function retryDelay(n: number): number;\n",
        ),
        ("a/one.py", RETRY),
        ("b/c/two.py", RETRY),
    ]);
    for locale in ["de", "es", "fr", "it", "nl", "pt"] {
        project.write(
            format!("locale/{locale}.js"),
            format!("export default {{\n  retry: '{locale}',\n  delay: '{locale}!',\n}}\n"),
        );
    }
    let report = project.search(&["retry delay"]);
    let copies = |file: &serde_json::Value| each(&file["copies"]).count();
    assert_eq!(
        report.file("src/retry.ts")["copies"]
            .as_array()
            .map(Vec::len),
        Some(2)
    );
    assert_eq!(
        each(&report.0["files"]).map(copies).sum::<usize>(),
        2 + 1 + 5,
        "{:?}",
        report.paths()
    );
    assert!(project.jg(&["retry delay"]).says("+5 like it"));
}

#[test]
fn selected_code_brings_its_callees_inherited_methods_and_callers_as_possible() {
    let project = Sandbox::new(&[
        (
            "pool.py",
            "def clamp(x):\n    return x\n\nclass Base:\n    def tick(self):\n        pass\n\nclass Pool(Base):\n    def evict_stale_entries(self):\n        self.tick()\n        return clamp(read_clock())\n",
        ),
        ("util.py", "def read_clock():\n    return 0\n"),
        ("app.py", "def main(p):\n    p.evict_stale_entries()\n"),
    ]);
    let report = project.search(&["evict_stale_entries"]);
    for (name, relation) in [
        ("clamp", "possible_callee"),
        ("Base.tick", "possible_inherited"),
        ("read_clock", "possible_callee"),
        ("main", "possible_caller"),
    ] {
        assert_eq!(report.declaration(name)["relation"], relation, "{name}");
    }
    assert_eq!(report.file("util.py")["roles"], json!(["helper"]));
    assert_eq!(report.selected()[0], "Pool.evict_stale_entries");
}

#[test]
#[cfg(unix)]
fn instruction_files_above_the_results_are_named_up_to_the_repository_root() {
    let project = Sandbox::project();
    [
        ".git/HEAD",
        "AGENTS.md",
        "src/CLAUDE.md",
        "other/AGENTS.md",
        "../AGENTS.md",
    ]
    .iter()
    .for_each(|path| project.write(path, "x"));
    assert_eq!(
        project.search(&[QUESTION]).0["instructions"],
        json!(["AGENTS.md", "src/CLAUDE.md"])
    );
    assert!(
        project
            .shell("cd src; jg retry")
            .says("Instructions for agents: ../AGENTS.md, CLAUDE.md")
    );
}

#[test]
fn a_long_declaration_shows_its_signature_and_best_range_and_not_its_long_comment() {
    let filler = |n: usize| {
        (0..n)
            .map(|at| format!("    step{at}();\n"))
            .collect::<String>()
    };
    let source = format!(
        "{}fn run(a: u8) {{\n{}    let retry_delay = 1;\n{}}}\n",
        "/// Words.\n".repeat(80),
        filler(150),
        filler(150)
    );
    let shown = Sandbox::new(&[("a.rs", &source)])
        .search(&["retry delay"])
        .source();
    assert!(
        shown.contains("fn run(a: u8) {")
            && shown.contains("let retry_delay")
            && !shown.contains("Words"),
        "{shown}"
    );
    assert!(shown.lines().count() <= 60);
}

#[test]
fn source_that_stops_inside_a_declaration_says_so() {
    let source = format!("def retry_delay():\n{}", "    step()\n".repeat(200));
    let run = Sandbox::new(&[("a.py", &source)]).jg(&["retry delay"]);
    assert!(run.says("    step()\n…\n```\n"), "{run:?}");
}

#[test]
fn a_script_is_not_folded_under_an_unrelated_namesake() {
    let project = Sandbox::new(&[
        ("server/index.js", "function verifyToken() {}\n"),
        ("web/index.ts", "function render(token: T) {}\n"),
    ]);
    assert_eq!(
        project.search(&["verify token", "--limit=9"]).paths(),
        ["server/index.js", "web/index.ts"]
    );
}

#[test]
fn loose_text_is_shown_and_pointed_at_where_its_terms_are() {
    let project = Sandbox::new(&[("n.txt", &("filler\n".repeat(100) + "zebra crossing\n"))]);
    assert_eq!(
        project.jg(&["zebra", "--vimgrep"]).stdout,
        "n.txt:101:1:zebra crossing\n"
    );
    assert!(project.search(&["zebra"]).source().lines().count() < 12);
}

#[test]
fn a_unit_of_a_large_file_is_quoted_whole_though_its_lines_mislead() {
    let project = Sandbox::new(&[]);
    project.pad(".", 1, 900);
    let function = "@route(\n    'a',\n)\ndef retry_delay():\n    text = '''\nat the margin\n'''\n    return text";
    for function in [function, &function.replace("\nat the margin\n", "")] {
        project.write("big.py", format!("{}{function}\n", project.read("p0.py")));
        assert_eq!(project.search(&["retry_delay"]).source(), function);
    }
}

#[test]
fn a_test_inside_a_source_file_comes_after_the_function_unless_asked_for() {
    let source = "fn trim_cache() {\n    shrink();\n}\n\n#[test]\nfn trim_cache_empties_the_cache() {\n    trim_cache();\n    assert!(cache());\n}\n";
    let project = Sandbox::new(&[("a.rs", source)]);
    assert_eq!(
        project.search(&["where is the cache trimmed"]).selected()[0],
        "trim_cache"
    );
    assert_eq!(
        project
            .search(&["which tests cover trimming the cache"])
            .selected()[0],
        "trim_cache_empties_the_cache"
    );
}

#[test]
fn hundreds_of_identical_files_leave_room_for_the_others() {
    let other = "def retry_delay(attempt):\n    return table[attempt]\n";
    let project = Sandbox::new(&[("src/retry.py", other)]);
    for copy in 0..250 {
        project.write(format!("service{copy}/retry.py"), RETRY);
    }
    let report = project.search(&["backoff retry delay attempt"]);
    assert_eq!(each(&report.0["files"][0]["copies"]).count(), 249);
    assert_eq!(report.paths()[1..], ["src/retry.py"]);
}

#[test]
fn identical_files_in_two_languages_are_one_entry_of_a_judged_search() {
    let source = "export function retry_delay(n) {\n  return 2 ** n;\n}\n";
    let server = Server::start(finds_needle);
    let project = Sandbox::new(&[("retry.js", source), ("retry.ts", source)]).judged_by(&server);
    for mode in ["--budget=150000", "--thorough"] {
        let report = project.search(&[QUESTION, mode]);
        assert_eq!(report.paths(), ["retry.ts"], "{mode}");
        assert_eq!(report.file("retry.ts")["copies"], json!(["retry.js"]));
        assert_eq!(report.selected(), ["retry_delay"]);
    }
}

#[test]
fn a_large_file_is_listed_behind_larger_ones() {
    let project = Sandbox::new(&[]);
    let mut random = fastrand::Rng::with_seed(1);
    for file in 0..6 {
        let mut text = String::new();
        while text.len() < 3 << 19 {
            text += &format!("# {}\n", "-".repeat(random.usize(60..400)));
        }
        let answer = format!("def retry_delay_{file}():\n    return {file}\n");
        project.write(format!("part{file}.py"), answer + &text);
    }
    let report = project.search(&["retry delay"]);
    let folded = each(&report.0["files"]).flat_map(|file| each(&file["copies"]));
    assert_eq!(report.paths().len() + folded.count(), 6);
}

#[test]
#[cfg(unix)]
fn instructions_above_a_linked_path_are_named_so_that_they_open() {
    let project = Sandbox::new(&[
        ("real/.git/HEAD", "x"),
        ("real/AGENTS.md", "x"),
        ("real/src/retry.py", RETRY),
    ]);
    std::os::unix::fs::symlink("real/src", project.tree().join("link")).unwrap();
    let report = project.search(&[QUESTION, "link"]);
    let named = report.0["instructions"][0].as_str().unwrap();
    assert_eq!(project.read(named), "x");
}

#[test]
fn source_is_not_taken_for_a_lock_file_or_for_another_files_output() {
    let project = Sandbox::new(&[
        (
            "src/file-lock.ts",
            "export function acquireFileLock(path) {\n  return open(path)\n}\n",
        ),
        (
            "server/api.ts",
            "export function request(url) {\n  return query(url) // retry\n}\n",
        ),
        (
            "client/api.js",
            "export function retryWithBackoff(request) {\n  return sleep(jitter())\n}\n",
        ),
    ]);
    assert_eq!(
        project
            .search(&["acquire file lock"])
            .file("src/file-lock.ts")["class"],
        "source"
    );
    assert_eq!(
        project.search(&["backoff jitter retry"]).best(),
        "retryWithBackoff"
    );
}
