//! Measures what a file's path says for it.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::candidate::Scanned;
use super::query::Query;
use super::signals::ScanSignals;
use crate::code::Class;
use crate::paths::FileName;
use crate::syntax::{self, Language, Purpose};
use crate::words::words;

/// A path that agrees in this many parts is as good as one that agrees in all.
const TELLING_PATH_PARTS: usize = 3;

/// Configuration is now and then the answer and records next to never, so they are demoted this
/// many times as much.
const RECORDS_OVER_CONFIGURATION: f32 = 4.0;

/// A file of the class that the query asks for is lifted as much as a test is demoted.
pub(super) const ASKED_FOR: f32 = -1.0;

/// Source whose path has one of these words answers a query for configuration.
const WORDS_FOR_SETTINGS: &[&str] = &["config", "conf", "settings", "defaults", "configuration"];
const VIEW_EXTENSIONS: &[&str] = &["tsx", "jsx", "vue", "svelte", "astro"];

pub(super) struct PathMeasurer<'a> {
    query: &'a Query,
    spelled: SpelledPaths<'a>,
}

impl<'a> PathMeasurer<'a> {
    pub fn new(query: &'a Query) -> Self {
        Self {
            query,
            spelled: SpelledPaths::new(query),
        }
    }

    pub fn measure(&self, file: &mut Scanned, path: &Path) {
        let signals = &mut file.scan;
        if signals.name_share > 0.0 {
            signals.spelled_path = self.spelled.agreement(path);
        }
        if signals.spelled_path > 0.0 {
            signals.named_last = named_last(&self.query.text, path);
        }
        match file.class {
            class if is_asked_for(self.query, class, path) => signals.test = ASKED_FOR,
            Class::Test | Class::Fixture => signals.test = 1.0,
            Class::Documentation => signals.documentation = 1.0,
            Class::Example => signals.example = 1.0,
            Class::Configuration => signals.data = 1.0,
            Class::Data => signals.data = RECORDS_OVER_CONFIGURATION,
            Class::Derived => signals.derived = 1.0,
            Class::Source => measure_source(path, file.language, signals),
        }
    }
}

/// What kind of source it is.
fn measure_source(path: &Path, language: &Language, signals: &mut ScanSignals) {
    let extension = (FileName::of(path).extension).and_then(|it| str::from_utf8(it).ok());
    // A file with no extension may be a script.
    let is_unknown = language.purpose == Purpose::Unknown && extension.is_some();
    signals.other = is_unknown.into();
    signals.header = syntax::is_header(path).into();
    signals.view = extension
        .is_some_and(|it| VIEW_EXTENSIONS.contains(&it))
        .into();
    for directory in path.to_str().unwrap_or_default().rsplit('/').skip(1) {
        match directory {
            "src" | "lib" => signals.in_src = 1.0,
            "script" | "scripts" | "tools" | "contrib" | "xtask" | "ci" => signals.tooling = 1.0,
            "migrations" | "migrate" | "legacy" | "deprecated" => signals.outdated = 1.0,
            _ => {}
        }
    }
}

fn is_asked_for(query: &Query, class: Class, path: &Path) -> bool {
    if query.asks_for == Some(Class::Configuration) && class == Class::Source {
        let path = path.to_string_lossy().to_ascii_lowercase();
        return words(&path).any(|word| WORDS_FOR_SETTINGS.contains(&word));
    }
    query.asks_for == Some(class)
}

/// 1 if the file is the last with its extension that `query` names, 1/2 if it is the last but one,
/// and so on.
fn named_last(query: &str, path: &Path) -> f32 {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (Some(dot), Some(named_at)) = (name.rfind('.'), query.rfind(&*name)) else {
        return 0.0;
    };
    (query[named_at..].matches(&name[dot..]).count() as f32).recip()
}

/// The paths that the query spells out, by each of their parts.
struct SpelledPaths<'a>(FxHashMap<&'a str, Vec<Surroundings<'a>>>);

/// What stands around one part of a path.
struct Surroundings<'a> {
    before: &'a [String],
    after: Option<&'a str>,
}

impl<'a> SpelledPaths<'a> {
    fn new(query: &'a Query) -> Self {
        let mut by_part = FxHashMap::<_, Vec<_>>::default();
        for parts in &query.paths {
            for (at, part) in parts.iter().enumerate() {
                by_part
                    .entry(part.as_str())
                    .or_default()
                    .push(Surroundings {
                        before: &parts[..at],
                        after: parts.get(at + 1).map(String::as_str),
                    });
            }
        }
        Self(by_part)
    }

    /// From 0 to 1: how much of the end of `path` the query spells out.
    fn agreement(&self, path: &Path) -> f32 {
        let name = syntax::module_name(path).to_lowercase();
        let Some(spellings) = self.0.get(name.as_str()) else {
            return 0.0;
        };
        let path = path.to_string_lossy().to_lowercase();
        let parts: Vec<&str> = path.split(['/', '.']).collect();
        let Some(at) = parts.iter().rposition(|part| *part == name) else {
            return 0.0;
        };
        let mut most_parts = 0;
        for spelling in spellings {
            let backwards = parts[..at].iter().rev().zip(spelling.before.iter().rev());
            let before = backwards
                .take_while(|(own, spelled)| *own == spelled)
                .count();
            let after = usize::from(parts.get(at + 1).copied() == spelling.after);
            most_parts = most_parts.max(before + after);
        }
        most_parts.min(TELLING_PATH_PARTS) as f32 / TELLING_PATH_PARTS as f32
    }
}
