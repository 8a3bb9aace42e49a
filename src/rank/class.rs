//! A file's *class* is what its path says it is for. Ordinary source has none.

use std::path::Path;

use serde::Serialize;

use crate::words::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    Test,
    /// Input to tests.
    Fixture,
    Documentation,
    Example,
    Configuration,
    /// Records, logs, translations and lock files.
    Data,
    /// Written by a tool or copied from another project.
    Derived,
}

impl Class {
    pub fn of(path: &Path) -> Option<Self> {
        let path = path.to_string_lossy();
        let (directories, name) = path.rsplit_once('/').unwrap_or(("", &path));
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let is =
            |word: &str, names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
        let under = |names: &[&str]| {
            directories
                .split('/')
                .any(|directory| is(directory.trim_matches('_'), names))
        };

        let is_data = is(extension, DATA_EXTENSIONS) || stem.ends_with("-lock");
        let is_prose = is(extension, PROSE_EXTENSIONS) && stem != "CMakeLists"
            || extension.is_empty() && is(stem, PROSE_NAMES);
        let is_settings = is(extension, SETTINGS_EXTENSIONS)
            || is(name, SETTINGS_NAMES)
            || stem.ends_with(".config");
        let last_word = words(stem).last().unwrap_or_default();
        let is_test = under(TEST_DIRECTORIES)
            || directories.split('/').any(|directory| {
                ["Tests", "_tests", "-tests", "Test"]
                    .iter()
                    .any(|end| directory.ends_with(end))
            })
            || is(last_word, &["test", "tests", "unittest", "conftest"])
            || last_word.eq_ignore_ascii_case("spec")
                && stem.len() > last_word.len()
                && !matches!(extension, "py" | "rs" | "go")
            || stem.starts_with("test_")
            || stem.starts_with("test-");

        if under(FIXTURE_DIRECTORIES)
            || extension == "snap"
            || is_test && (is_data || is_prose || is_settings)
        {
            Some(Self::Fixture)
        } else if is_data {
            Some(Self::Data)
        } else if is_test {
            Some(Self::Test)
        } else if under(DERIVED_DIRECTORIES)
            || DERIVED_ENDINGS.iter().any(|ending| stem.ends_with(ending))
        {
            Some(Self::Derived)
        } else if is_prose {
            Some(Self::Documentation)
        } else if is_settings {
            Some(Self::Configuration)
        } else if under(EXAMPLE_DIRECTORIES)
            && !["/com/example", "/org/example"]
                .iter()
                .any(|package| path.contains(package))
        {
            Some(Self::Example)
        } else {
            None
        }
    }

    /// Whether a question that asks for this class is answered by a file of class `found` at `path`.
    pub fn is_answered_by(self, found: Option<Self>, path: &Path) -> bool {
        let holds_settings = || {
            let path = path.to_string_lossy().to_ascii_lowercase();
            words(&path).any(|word| {
                ["config", "conf", "settings", "defaults", "configuration"].contains(&word)
            })
        };
        found == Some(self) || self == Self::Configuration && found.is_none() && holds_settings()
    }
}

/// Whether a file's extension is a programming language's, parsed here or not. A script may have none.
pub fn is_code(path: &Path) -> bool {
    #[rustfmt::skip]
    const UNPARSED: &[&str] = &[
        "hs", "scala", "lua", "zig", "ex", "exs", "erl", "ml", "mli", "clj", "cljs", "dart", "elm", "fs", "groovy", "jl",
        "lisp", "el", "scm", "rkt", "m", "mm", "nim", "pl", "pm", "ps1", "r", "sol", "sql", "svelte", "vue", "astro",
        "tcl", "v", "sv", "vhd", "vb", "vim", "f", "f90", "pas", "adb", "d", "cr", "gleam", "nix", "pyx", "s", "asm",
        "y", "l", "proto", "glsl", "wgsl", "gd", "fish",
    ];
    path.extension().is_none_or(|extension| {
        crate::syntax::is_known(path)
            || UNPARSED
                .iter()
                .any(|known| extension.eq_ignore_ascii_case(known))
    })
}

const TEST_DIRECTORIES: &[&str] = &[
    "test",
    "tests",
    "testing",
    "spec",
    "specs",
    "e2e",
    "testsuite",
    "selftests",
];
const FIXTURE_DIRECTORIES: &[&str] = &[
    "fixtures",
    "testdata",
    "snapshots",
    "mocks",
    "test_data",
    "test-data",
];
#[rustfmt::skip]
const EXAMPLE_DIRECTORIES: &[&str] = &[
    "example", "examples", "sample", "samples", "demo", "demos", "tutorials", "galleries", "bench", "benches",
    "benchmark", "benchmarks", "doc", "docs", "docs_src",
];
#[rustfmt::skip]
const DERIVED_DIRECTORIES: &[&str] = &[
    "vendor", "vendored", "third_party", "third-party", "thirdparty", "3rdparty", "extern", "external", "deps",
    "node_modules", "site-packages", "generated", "dist",
];
/// Of a name without its last extension: `jquery.min`, `index.d`.
const DERIVED_ENDINGS: &[&str] = &[
    ".min",
    ".d",
    ".pb",
    "_pb2",
    ".generated",
    "_generated",
    ".gen",
    ".bundle",
];
const PROSE_EXTENSIONS: &[&str] = &[
    "md", "markdown", "mdx", "rst", "txt", "adoc", "org", "tex", "rdoc", "pod", "sgml",
];
const PROSE_NAMES: &[&str] = &[
    "readme",
    "license",
    "copying",
    "changelog",
    "changes",
    "news",
    "authors",
    "pkg-info",
];
#[rustfmt::skip]
const SETTINGS_EXTENSIONS: &[&str] = &[
    "toml", "yaml", "yml", "json", "jsonc", "ini", "cfg", "conf", "config", "properties", "xml", "plist", "tf",
];
const SETTINGS_NAMES: &[&str] = &[
    "Dockerfile",
    "Makefile",
    "CMakeLists.txt",
    "Kconfig",
    "Gemfile",
    "Procfile",
];
#[rustfmt::skip]
const DATA_EXTENSIONS: &[&str] = &[
    "csv", "tsv", "jsonl", "ndjson", "log", "lock", "sum", "dat", "po", "pot", "map", "svg", "ipynb", "eps", "ps",
    "geojson", "out", "patch", "diff",
];
