//! What a declaration is called, and which others it is said to call.

use crate::sandbox::{Report, Sandbox};

fn names(report: &Report) -> Vec<&str> {
    let names = report.declarations().map(|it| it["name"].as_str().unwrap());
    let mut names: Vec<&str> = names.collect();
    names.sort_unstable();
    names
}

#[test]
fn a_definition_inside_a_string_is_no_declaration_in_a_file_of_any_size() {
    let quoted = "TEMPLATE = '''\ndef retry_delay_stub():\n    return retry_delay\n'''\n";
    let padding: String = (0..900)
        .map(|number| format!("def step_{number}(x):\n    return x + {number}\n\n"))
        .collect();
    let real = "def retry_delay():\n    return 1\n\n";
    let project = Sandbox::new(&[
        ("retry_delay.py", &format!("{real}{padding}")),
        ("maker.py", &format!("{padding}{quoted}")),
    ]);
    let report = project.search(&["retry delay"]);
    assert_eq!(names(&report), ["TEMPLATE", "retry_delay"]);
}

#[test]
fn a_heading_keeps_its_dots() {
    let log = "# 1.2.1\n\nRetry sooner.\n\n# 1.2.0\n\nRetry later.\n";
    let report = Sandbox::new(&[("CHANGES.md", log)]).search(&["retry"]);
    assert_eq!(names(&report), ["1.2.0", "1.2.1"]);
}

#[test]
fn namesakes_in_one_file_are_told_apart_by_their_modules() {
    let source = "mod alpha {\n    pub fn open() {}\n}\nmod beta {\n    pub fn open() {}\n}\n";
    let report = Sandbox::new(&[("lib.rs", source)]).search(&["open"]);
    assert_eq!(names(&report), ["alpha.open", "beta.open"]);
}

#[test]
fn a_method_that_delegates_to_a_namesake_still_has_callers() {
    let project = Sandbox::new(&[
        (
            "pool.py",
            "class Pool:\n    def evict_stale(self):\n        return self.inner.evict_stale()\n",
        ),
        ("app.py", "def main(p):\n    p.evict_stale()\n"),
    ]);
    let report = project.search(&["Pool.evict_stale"]);
    assert_eq!(report.declaration("main")["relation"], "possible_caller");
}

#[test]
fn a_call_into_an_imported_module_is_not_linked_to_a_method_of_that_name() {
    let purge = "import os\n\ndef purge_spool(p):\n    os.remove(p)\n    forget(p)\n";
    let cache =
        "class Cache:\n    def remove(self, p):\n        pass\n\ndef forget(p):\n    pass\n";
    let project = Sandbox::new(&[("purge.py", purge), ("cache.py", cache)]);
    let report = project.search(&["purge_spool"]);
    assert_eq!(names(&report), ["forget", "purge_spool"]);
}

#[test]
fn a_recursive_call_is_not_linked_to_a_namesake_elsewhere() {
    let recursive = "def flatten_tree(node):\n    return walk_leaves(flatten_tree(node.left))\n";
    let other = "def flatten_tree():\n    pass\n\ndef walk_leaves(x):\n    pass\n";
    let project = Sandbox::new(&[("a.py", recursive), ("b.py", other)]);
    let report = project.search(&["node left"]);
    assert_eq!(names(&report), ["flatten_tree", "walk_leaves"]);
}

#[test]
fn a_call_at_the_margin_is_no_prototype_outside_c() {
    let project = Sandbox::new(&[
        (
            "boot.js",
            "export function bootServer() {\n  listen(8080);\n}\n",
        ),
        ("main.js", "await bootServer();\n"),
    ]);
    let report = project.search(&["listen 8080"]);
    assert_eq!(report.declaration("")["relation"], "possible_caller");
}
