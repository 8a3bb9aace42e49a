//! A file's *class* is what its path says it is for.

use std::borrow::Cow;
use std::path::Path;

use serde::Serialize;

use crate::syntax::{Language, Purpose};
use crate::words::words;

#[rustfmt::skip]
const TEST_DIRECTORIES: &[&str] = &[
    "test", "tests", "testing", "spec", "specs", "e2e", "testsuite", "selftests",
];
/// `Pool.Tests`, `androidTest`
const TEST_DIRECTORY_ENDINGS: &[&str] = &["Tests", "_tests", "-tests", "Test"];
const TEST_FILE_LAST_WORDS: &[&str] = &["test", "tests", "unittest", "conftest"];
/// In these languages `open_api_spec` is a specification, and no test.
const EXTENSIONS_WITHOUT_SPECS: &[&str] = &["py", "rs", "go"];
#[rustfmt::skip]
const FIXTURE_DIRECTORIES: &[&str] = &[
    "fixtures", "testdata", "snapshots", "mocks", "test_data", "test-data",
];
#[rustfmt::skip]
const EXAMPLE_DIRECTORIES: &[&str] = &[
    "example", "examples", "sample", "samples", "demo", "demos", "tutorials", "galleries", "bench",
    "benches", "benchmark", "benchmarks", "doc", "docs", "docs_src",
];
/// Below one of these, directories are parts of a package's name, as in `org/acme/samples`.
const PACKAGE_ROOTS: &[&str] = &["com", "org"];
#[rustfmt::skip]
const DERIVED_DIRECTORIES: &[&str] = &[
    "vendor", "vendored", "third_party", "third-party", "thirdparty", "3rdparty", "extern",
    "external", "deps", "node_modules", "site-packages", "generated", "dist",
];
/// Of a name without its last extension: `jquery.min`, `index.d`.
#[rustfmt::skip]
const DERIVED_ENDINGS: &[&str] = &[
    ".min", ".d", ".pb", "_pb2", ".generated", "_generated", ".gen", ".bundle", "_pb", ".pb.gw",
    ".connect", ".g", ".freezed",
];

/// Where there is no question to rank by, files come in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    #[default]
    Source,
    Configuration,
    Test,
    Example,
    Documentation,
    /// Written by a tool or copied from another project.
    Derived,
    /// Input to tests.
    Fixture,
    /// Records, logs, translations and lock files.
    Data,
}

impl Class {
    /// What a report says after a file of this class.
    pub fn note(self) -> Option<&'static str> {
        match self {
            Self::Source => None,
            Self::Configuration => Some("config"),
            Self::Test => Some("test"),
            Self::Example => Some("example"),
            Self::Documentation => Some("docs"),
            Self::Derived => Some("derived"),
            Self::Fixture => Some("fixture"),
            Self::Data => Some("data"),
        }
    }
    /// `path` counts from the top of the project.
    pub fn of(path: &Path) -> Self {
        let purpose = Language::by_name(path).purpose;
        // Nearly every path is UTF-8, and the lossy reading is much the slower.
        let path = path
            .to_str()
            .map_or_else(|| path.to_string_lossy(), Cow::Borrowed);
        let parts = PathParts::new(&path);
        let by_purpose = match purpose {
            Purpose::Settings if parts.stem.ends_with("-lock") => Some(Self::Data),
            Purpose::Data => Some(Self::Data),
            Purpose::Prose => Some(Self::Documentation),
            Purpose::Settings => Some(Self::Configuration),
            _ if parts.stem.ends_with(".config") => Some(Self::Configuration),
            Purpose::Code | Purpose::Shell | Purpose::Unknown => None,
        };
        let is_test = parts.is_test();
        match by_purpose {
            _ if parts.is_under(FIXTURE_DIRECTORIES) || parts.extension == "snap" => Self::Fixture,
            Some(_) if is_test => Self::Fixture,
            None if is_test => Self::Test,
            Some(Self::Data) => Self::Data,
            _ if parts.is_derived() => Self::Derived,
            Some(class) => class,
            None if parts.is_example() => Self::Example,
            None => Self::Source,
        }
    }
}

struct PathParts<'a> {
    directories: Vec<&'a str>,
    stem: &'a str,
    extension: &'a str,
}

impl<'a> PathParts<'a> {
    fn new(path: &'a str) -> Self {
        let mut directories: Vec<&str> = path.split('/').collect();
        let name = directories.pop().unwrap_or_default();
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        for directory in &mut directories {
            // `__tests__` is `tests`.
            *directory = directory.trim_matches('_');
        }
        Self {
            directories,
            stem,
            extension,
        }
    }

    fn is_under(&self, names: &[&str]) -> bool {
        self.directories.iter().any(|it| is_one_of(it, names))
    }

    fn is_test(&self) -> bool {
        let last_word = words(self.stem).last().unwrap_or_default();
        let is_spec = last_word.eq_ignore_ascii_case("spec")
            && self.stem.len() > last_word.len()
            && !EXTENSIONS_WITHOUT_SPECS.contains(&self.extension);
        is_spec
            || is_one_of(last_word, TEST_FILE_LAST_WORDS)
            || self.stem.starts_with("test_")
            || self.stem.starts_with("test-")
            || self.is_under(TEST_DIRECTORIES)
            || self
                .directories
                .iter()
                .any(|it| ends_with_any(it, TEST_DIRECTORY_ENDINGS))
    }

    fn is_derived(&self) -> bool {
        self.is_under(DERIVED_DIRECTORIES) || ends_with_any(self.stem, DERIVED_ENDINGS)
    }

    fn is_example(&self) -> bool {
        self.directories
            .iter()
            .take_while(|directory| !PACKAGE_ROOTS.contains(directory))
            .any(|directory| is_one_of(directory, EXAMPLE_DIRECTORIES))
    }
}

fn is_one_of(word: &str, names: &[&str]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(word))
}

fn ends_with_any(name: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| name.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_says_what_its_file_is_for() {
        for (path, class) in [
            ("src/pool.rs", Class::Source),
            ("src/main/java/org/acme/samples/Vet.java", Class::Source),
            ("src/__tests__/pool.js", Class::Test),
            ("tests/cases.json", Class::Fixture),
            ("docs/guide.md", Class::Documentation),
            ("docs/conf.py", Class::Example),
            ("CMakeLists.txt", Class::Configuration),
            ("package-lock.json", Class::Data),
            ("types/index.d.ts", Class::Derived),
        ] {
            assert_eq!(Class::of(path.as_ref()), class, "{path}");
        }
    }
}
