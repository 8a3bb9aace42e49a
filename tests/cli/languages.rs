//! Every fixture is cut into exactly the declarations that its `.expected` file lists.

use std::fs;
use std::path::Path;

use crate::sandbox::Sandbox;
use crate::server::Server;

/// One line for each unit: its lines and its name. A judge that passes everything brings them all out.
fn outline(name: &str, source: &str) -> String {
    let server = Server::start(|_| 0.99);
    let report = Sandbox::new(&[(name, source)]).judged_by(&server).search(&[
        "anything",
        "--thorough",
        "--max-output-bytes=0",
    ]);
    let shown = report.source();
    let mut words = source
        .lines()
        .filter(|line| line.contains(char::is_alphanumeric) && line.trim() != "end");
    assert_eq!(
        words.find(|line| !shown.contains(line)),
        None,
        "a line of {name} is in no unit"
    );

    let mut units: Vec<_> = report.declarations().collect();
    units.sort_by_key(|unit| unit["start"].as_u64());
    units
        .iter()
        .map(|unit| {
            format!(
                "{}-{} {}",
                unit["start"],
                unit["end"],
                unit["name"].as_str().unwrap()
            )
            .trim_end()
            .to_owned()
                + "\n"
        })
        .collect()
}

#[test]
fn each_language_yields_its_declarations() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/languages");
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let fixtures: Vec<_> = paths
        .filter(|path| {
            path.extension()
                .is_none_or(|extension| extension != "expected")
        })
        .collect();
    assert!(fixtures.len() >= 39);
    for path in fixtures {
        let found = outline(
            path.file_name().unwrap().to_str().unwrap(),
            &fs::read_to_string(&path).unwrap(),
        );
        let expected = path.with_added_extension("expected");
        if std::env::var_os("JG_BLESS").is_some() {
            fs::write(&expected, &found).unwrap();
        }
        assert_eq!(
            found,
            fs::read_to_string(expected).unwrap(),
            "{}",
            path.display()
        );
    }
}

#[test]
fn a_syntax_error_costs_granularity_and_never_evidence() {
    let found = outline(
        "broken.py",
        "def before():\n    return 1\n\ndef broken(:\n    x = = [\n\nclass ???\n\ndef after():\n    return 2\n",
    );
    assert!(found.starts_with("1-2 before\n"), "{found}");
}

#[test]
fn a_function_that_a_macro_hides_from_the_parser_is_still_found() {
    let found = outline(
        "a.hpp",
        "BEGIN_NAMESPACE\nnamespace detail\n{\nint first(int a)\n{\n    return a;\n}\n}\n",
    );
    assert!(found.contains("4-7 first\n"), "{found}");
}

#[test]
fn text_in_no_known_language_is_cut_by_its_indentation_and_named_by_its_first_lines() {
    let body = "  a line of some forty bytes, or near it\n\n".repeat(12);
    let found = outline(
        "notes.xyz",
        &format!("rule one\n{body}end\nrule two\n{body}"),
    );
    assert_eq!(found, "1-26 rule one\n27-50 rule two\n");
}

#[test]
fn fields_constants_and_inner_keys_can_be_asked_for_by_name() {
    let project = Sandbox::new(&[
        (
            "a.py",
            "LIMIT = 3\nlog = get()\n\nclass User:\n    email = Field()\n",
        ),
        (
            "b.go",
            "package b\n\ntype Driver interface {\n\tOpen() error\n}\n",
        ),
        ("c.yaml", "web:\n  image: nginx\n  env:\n    port: 80\n"),
        ("d.kt", "fun `waits a while`() {\n}\n"),
    ]);
    for (name, source) in [
        ("LIMIT", "LIMIT = 3"),
        ("log", "log = get()"),
        ("User.email", "    email = Field()"),
        ("Driver.Open", "\tOpen() error"),
        ("web.env.port", "    port: 80"),
        ("waits a while", "fun `waits a while`() {\n}"),
    ] {
        assert_eq!(project.read_json(&["show", name]).source(), source);
    }
    assert_eq!(project.search(&["User.email"]).selected()[0], "User.email");
}

#[test]
fn a_named_closure_in_a_long_function_is_a_declaration() {
    let source = format!(
        "def outer():\n    def inner():\n        pass\n{}",
        "    step()\n".repeat(90)
    );
    assert_eq!(
        outline("a.py", &source),
        "1-1 outer\n2-3 outer.inner\n4-93 outer\n"
    );
}

fn notebook() -> String {
    let cells = serde_json::json!({"cells": [
        {"cell_type": "markdown", "source": ["# Sales"]},
        {
            "cell_type": "code",
            "outputs": [{"text": ["RESULT drop outliers\n"], "image/png": "iVBOR".repeat(300_000)}],
            "source": ["%time\n", "def drop_outliers(rows):\n", "    password = \"Tr0ub4dor6xyz\"\n"],
        },
    ]});
    serde_json::to_string_pretty(&cells).unwrap()
}

#[test]
fn a_notebook_is_outlined_at_its_own_lines_and_its_outputs_never_leave_it() {
    let server = Server::start(|_| 0.9);
    let project = Sandbox::new(&[("sales.ipynb", &notebook())]).judged_by(&server);
    let report = project.search(&["drop outliers", "--local"]);
    let found = report.declaration("drop_outliers");
    assert_eq!((&found["start"], &found["end"]), (&21.into(), &22.into()));
    assert_eq!(report.file("sales.ipynb")["class"], "source");

    let broken = notebook();
    project.write("broken.ipynb", &broken[..broken.len() - 1000]);
    for arguments in [
        &["drop outliers", "--thorough"][..],
        &["show", "sales.ipynb", "broken.ipynb"],
        &["grep", "-C30", "outliers"],
    ] {
        let run = project.jg(arguments).exits(0);
        for hidden in ["RESULT", "iVBOR", "Tr0ub"] {
            assert!(
                !run.says(hidden) && !server.received(hidden),
                "{arguments:?}: {hidden}"
            );
        }
    }
    assert!(server.received("def drop_outliers"));
}

#[test]
fn calls_are_followed_in_every_language() {
    for (name, source) in [
        (
            "a.py",
            "def wait_now():\n    nap()\n\n\ndef nap():\n    pass\n",
        ),
        (
            "a.ts",
            "function waitNow() { nap(); }\nconst nap = () => 1;\n",
        ),
        ("a.rs", "fn wait_now() { nap(); }\nfn nap() {}\n"),
        (
            "a.go",
            "package a\nfunc (p *P) waitNow() { p.nap() }\nfunc (p *P) nap() {}\n",
        ),
        (
            "a.java",
            "class A {\n  void waitNow() { nap(); }\n  void nap() {}\n}\n",
        ),
        ("a.c", "void wait_now(void) { nap(); }\nvoid nap(void) {}\n"),
        (
            "a.cpp",
            "void A::waitNow() { this->nap(); }\nvoid A::nap() {}\n",
        ),
        (
            "a.cs",
            "class A {\n  void WaitNow() { nap(); }\n  void nap() {}\n}\n",
        ),
        ("a.rb", "def wait_now\n  nap 3\nend\ndef nap(n)\nend\n"),
        (
            "a.php",
            "<?php\nclass A {\n  function waitNow() { $this->nap(); }\n  function nap() {}\n}\n",
        ),
        ("a.kt", "fun waitNow() { nap() }\nfun nap() {}\n"),
        ("a.swift", "func waitNow() { nap() }\nfunc nap() {}\n"),
        ("a.js", "function waitNow() { nap(); }\nfunction nap() {}\n"),
        ("a.dart", "void waitNow() { nap(); }\nvoid nap() {}\n"),
        (
            "a.ex",
            "defmodule A do\n  def wait_now do\n    nap(3)\n  end\n  def nap(n), do: n\nend\n",
        ),
        ("a.hs", "waitNow n = nap n\n\nnap n = n\n"),
        (
            "a.lua",
            "function wait_now()\n  nap()\nend\nfunction nap()\nend\n",
        ),
        (
            "a.m",
            "@implementation A\n- (void)waitNow { [self nap]; }\n- (void)nap {}\n@end\n",
        ),
        (
            "a.scala",
            "object A {\n  def waitNow() = nap()\n  def nap() = 1\n}\n",
        ),
        ("a.zig", "fn waitNow() void { nap(); }\nfn nap() void {}\n"),
        ("a.sh", "wait_now() {\n  nap 3\n}\nnap() { :; }\n"),
    ] {
        let report = Sandbox::new(&[(name, source)]).search(&["wait now"]);
        let is_callee = |found: &serde_json::Value| {
            found["relation"] == "possible_callee"
                && found["name"].as_str().unwrap().ends_with("nap")
        };
        assert!(
            report.declarations().any(is_callee),
            "{name}: {}",
            report.0["files"]
        );
    }
}

#[test]
fn what_only_looks_like_other_syntax_neither_adds_nor_hides_a_declaration() {
    let comparisons = "    assert a < 5\n".repeat(600);
    #[rustfmt::skip]
    let cases = [
        ("a.tf", "resource \"a\" \"b\" {\n  x = <<END\nENDPOINT=café\n}\nEND\n}\n", vec!["a.b"]),
        ("a.sql", "INSERT INTO t VALUES ('O\\'Brien', 'C:\\');\nCREATE TABLE orders (id int);\n", vec!["orders"]),
        ("a.js", "group.forEach((item) => {\n  send(item);\n});\nfunction f() {}\n", vec!["f"]),
        ("a.py", &format!("class K:\n    size = 3\ndef f(a):\n{comparisons}"), vec!["K", "K.size", "f"]),
        ("a.ipynb", r#"{"cells":[{"outputs"é: ["a"],"cell_type":"code","source":["def f(): pass"]}]}"#, vec!["f"]),
    ];
    for (name, source, expected) in cases {
        let report = Sandbox::new(&[(name, source)])
            .jg(&["outline", "--json", name])
            .report();
        let named = report
            .declarations()
            .filter(|it| it["kind"] != "text" && it["kind"] != "section");
        assert_eq!(
            Vec::from_iter(named.map(|it| it["name"].as_str().unwrap())),
            expected,
            "{name}"
        );
    }
}
