//! The table of languages, which is the one rule for what a file's name means.
//!
//! All that is particular to a language is its row. One that needs more than a row can say has a
//! file of its own, with its hooks.

mod c;
mod dart;
mod ecmascript;
mod elixir;
mod haskell;
mod plain_rows;
mod row;
mod ruby;
mod texts;
mod zig;

use std::path::Path;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::language::{Language, Purpose, Words};
use crate::paths::FileName;
use texts::UNKNOWN;

fn all() -> impl Iterator<Item = &'static Language> {
    #[rustfmt::skip]
    let tables = [
        c::ROWS, dart::ROWS, ecmascript::ROWS, elixir::ROWS, haskell::ROWS, plain_rows::ROWS,
        ruby::ROWS, texts::ROWS, zig::ROWS,
    ];
    tables.into_iter().flatten()
}

impl Language {
    /// A file's language, by its name alone.
    pub fn by_name(path: &Path) -> &'static Self {
        let name = FileName::of(path);
        find(&FILE_NAMES, name.whole)
            .or_else(|| find(&EXTENSIONS, name.extension?))
            .or_else(|| find(&STEMS, name.stem))
            .unwrap_or(&UNKNOWN)
    }

    /// A file's language, by its name unless its text says otherwise.
    pub fn of(path: &Path, text: &str) -> &'static Self {
        let by_name = Self::by_name(path);
        let by_text =
            (by_name.true_extension)(text).and_then(|it| find(&EXTENSIONS, it.as_bytes()));
        let program = interpreter(text).filter(|_| by_name.purpose == Purpose::Unknown);
        let by_program = program.and_then(|it| all().find(|row| row.interpreters.contains(&it)));
        by_program.or(by_text).unwrap_or(by_name)
    }
}

/// Whether a file's name is that of a programming language.
pub fn is_code(path: &Path) -> bool {
    let purpose = Language::by_name(path).purpose;
    matches!(purpose, Purpose::Code | Purpose::Shell)
}

/// Whether a file is a C header, and so mostly declares what another file does.
pub fn is_header(path: &Path) -> bool {
    FileName::of(path).extension == Some(b"h")
}

/// What people call a file: `pool` for `pool.rs`, and for `pool/mod.rs`.
pub fn module_name(path: &Path) -> &str {
    const NAMELESS: Words = &["mod", "index", "__init__", "main", "lib"];
    let stem = str::from_utf8(FileName::of(path).stem).unwrap_or_default();
    if !NAMELESS.contains(&stem) {
        return stem;
    }
    let directory = path.parent().and_then(Path::file_name);
    directory.and_then(|name| name.to_str()).unwrap_or(stem)
}

/// `src/pool` for `src/pool.ts`, which is compiled to JavaScript.
pub fn source_module(path: &Path) -> Option<&str> {
    if compiled_module(path).is_some() {
        return None;
    }
    without_ending(path, &[".ts", ".tsx", ".mts", ".cts"])
}

/// `lib/pool` for `lib/pool.js` and `lib/pool.d.ts`, which may be a compiler's output.
pub fn compiled_module(path: &Path) -> Option<&str> {
    #[rustfmt::skip]
    const ENDINGS: Words = &[".d.ts", ".d.mts", ".d.cts", ".min.js", ".js", ".mjs", ".cjs", ".jsx"];
    without_ending(path, ENDINGS)
}

fn without_ending(path: &Path, endings: Words) -> Option<&str> {
    let path = path.to_str()?;
    endings.iter().find_map(|ending| path.strip_suffix(ending))
}

/// `python`, from `#!/usr/bin/env python3.12`.
fn interpreter(text: &str) -> Option<&str> {
    let command = text.strip_prefix("#!")?.lines().next()?;
    let program = command
        .split_whitespace()
        .filter_map(|word| word.rsplit('/').next())
        .find(|word| *word != "env" && !word.starts_with('-'))?;
    Some(program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

/// Languages by a word in lower case. It is asked about every file of a tree.
type Index = FxHashMap<&'static [u8], &'static Language>;

static EXTENSIONS: LazyLock<Index> = LazyLock::new(|| index(|language| language.extensions));
static FILE_NAMES: LazyLock<Index> = LazyLock::new(|| index(|language| language.file_names));
static STEMS: LazyLock<Index> = LazyLock::new(|| index(|language| language.stems));

fn index(words_of: fn(&Language) -> Words) -> Index {
    let mut index = Index::default();
    for language in all() {
        for word in words_of(language) {
            index.insert(word.as_bytes(), language);
        }
    }
    index
}

fn find(index: &Index, word: &[u8]) -> Option<&'static Language> {
    const LONGEST_WORD: usize = 16;
    let mut buffer = [0; LONGEST_WORD];
    let lower = buffer.get_mut(..word.len())?;
    lower.copy_from_slice(word);
    lower.make_ascii_lowercase();
    index.get(&*lower).copied()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::RegionKind::{Comment, String};

    #[test]
    fn every_node_kind_in_the_table_is_one_that_a_grammar_of_its_family_has() {
        for language in all() {
            let Some(g) = language.grammar() else {
                continue;
            };
            let declarations = [g.functions, g.types, g.modules, g.bindings, g.fields].concat();
            let others = [g.lambdas, g.lead_ins, g.calls, g.macro_calls].concat();
            for kind in [declarations, others].concat() {
                let is_known = all()
                    .filter(|other| other.can_call(language))
                    .filter_map(Language::grammar)
                    .any(|grammar| (grammar.load)().id_for_node_kind(kind, true) != 0);
                assert!(is_known, "{:?} has no {kind}", language.family);
            }
        }
    }

    #[test]
    fn every_word_of_the_table_finds_its_own_row() {
        for language in all() {
            let by_extension = language.extensions.iter().map(|end| format!("a.{end}"));
            let by_name = language.file_names.iter().map(|name| name.to_uppercase());
            for name in by_extension.chain(by_name) {
                assert!(
                    std::ptr::eq(Language::by_name(name.as_ref()), language),
                    "{name}"
                );
            }
        }
    }

    #[test]
    fn comments_and_strings_are_found_as_each_language_writes_them() {
        let regions = |name: &str, text: &'static str| -> Vec<_> {
            let regions = Language::by_name(name.as_ref()).lexicon.regions(text);
            regions
                .map(|found| (found.kind, &text[found.span]))
                .collect()
        };
        assert_eq!(
            regions("a.py", "x = '#' // 2  # it's\n'''a\n\"b'''"),
            [
                (String, "'#'"),
                (Comment, "# it's"),
                (String, "'''a\n\"b'''")
            ]
        );
        assert_eq!(
            regions("a.rs", "fn f<'life>(c = '\"', r#\"a\"b\"#) /* \" */"),
            [
                (String, "'\"'"),
                (String, "#\"a\"b\"#"),
                (Comment, "/* \" */")
            ]
        );
        assert_eq!(
            regions("a.rb", "a << B\nx = <<~SQL\n  # no\n  SQL\ny"),
            [(String, "<<~SQL\n  # no\n  SQL")]
        );
    }
}
