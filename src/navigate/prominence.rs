//! Which files of a tree matter most: those that others import, and those where a program starts.

use std::hash::BuildHasher;
use std::path::Path;

use memchr::memmem;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::code::{Class, Corpus};
use crate::syntax::{self, shape};
use crate::words::is_identifier_char;
use crate::workspace::{FileId, Skim};

/// A larger file is no more central for that, and is probably generated.
const TELLING_BYTES: u64 = 60_000;
const MAX_MAIN_FILE_BYTES: u64 = 400_000;

#[rustfmt::skip]
const ENTRY_STEMS: &[&str] = &["main", "__main__", "cli", "app", "server", "manage", "Main", "Program"];
/// These start a library or a program only near the top of a tree.
const TOP_ENTRY_STEMS: &[&str] = &["index", "lib"];
const MAIN_FUNCTIONS: &[&str] = &["fn ", "def ", "func ", "fun ", "int ", "void ", "\n"];

/// What a file's text says of its place in the tree.
#[derive(Default)]
pub(super) struct Imports {
    /// The words of its import lines, hashed.
    words: Vec<u64>,
    has_main: bool,
    is_generated: bool,
}

#[derive(Default)]
pub(super) struct ImportScan {
    imports: Imports,
    has_read_head: bool,
}

impl Skim for ImportScan {
    type Summary = Imports;

    fn feed(&mut self, text: &[u8]) {
        self.imports.has_main |= memmem::find_iter(text, "main(").any(|at| {
            let mut openings = MAIN_FUNCTIONS.iter();
            openings.any(|opening| text[..at].ends_with(opening.as_bytes()))
                && shape::is_definition_at(text, &(at..at + "main".len()))
        });
        if std::mem::replace(&mut self.has_read_head, true) {
            return;
        }
        self.imports.is_generated = shape::is_generated(text);
        for line in shape::import_lines(text) {
            let words = line.split(|c| !is_identifier_char(c) && c != '-');
            self.imports
                .words
                .extend(words.filter(|it| !it.is_empty()).map(hash));
        }
    }

    fn finish(&mut self, _: &Path) -> Imports {
        let mut imports = std::mem::take(self).imports;
        imports.words.sort_unstable();
        imports.words.dedup();
        imports
    }
}

fn hash(word: &str) -> u64 {
    FxBuildHasher.hash_one(word)
}

/// The files of the best class that the tree has, the most used and the largest first.
pub(super) fn main_files(corpus: &Corpus, imports: &[Imports]) -> Vec<FileId> {
    let files = corpus.inventory.top().files();
    let files =
        files.filter(|&file| (1..=MAX_MAIN_FILE_BYTES).contains(&corpus.inventory[file].bytes));
    let standing = |file: FileId| {
        let is_code = syntax::is_code(corpus.path(file));
        (!is_code, imports[file.0].is_generated, corpus.class(file))
    };
    let best_standing = files.clone().map(standing).min();
    let files: Vec<FileId> = files
        .filter(|&file| Some(standing(file)) == best_standing)
        .collect();

    let word_of = |file| hash(syntax::module_name(corpus.path(file)));
    let mut modules = FxHashMap::<u64, Module>::default();
    for &file in &files {
        modules.entry(word_of(file)).or_default().files += 1;
    }
    for word in files.iter().flat_map(|file| &imports[file.0].words) {
        if let Some(module) = modules.get_mut(word) {
            module.importers += 1;
        }
    }
    let prominence = |file: FileId| {
        let Module { files, importers } = modules[&word_of(file)];
        let bytes = corpus.inventory[file].bytes.min(TELLING_BYTES);
        (importers as f32 / files as f32).ln_1p() + 2.0 * (bytes as f32).ln()
    };
    let mut scored: Vec<(FileId, f32)> = files.iter().map(|&it| (it, prominence(it))).collect();
    scored.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    scored.into_iter().map(|(file, _)| file).collect()
}

/// The files of one name, and how many others have that name in an import.
#[derive(Clone, Copy, Default)]
struct Module {
    files: usize,
    importers: usize,
}

/// Where programs start, the shallowest first.
pub(super) fn entry_points(corpus: &Corpus, imports: &[Imports]) -> Vec<FileId> {
    let depth = |file| corpus.path(file).iter().count();
    let is_entry = |&file: &FileId| {
        let path = corpus.path(file);
        let stem = path
            .file_stem()
            .and_then(|it| it.to_str())
            .unwrap_or_default();
        let is_named_so = ENTRY_STEMS.contains(&stem) && depth(file) <= 3
            || TOP_ENTRY_STEMS.contains(&stem) && depth(file) <= 2;
        (is_named_so || imports[file.0].has_main)
            && syntax::is_code(path)
            && !syntax::is_header(path)
            && corpus.class(file) == Class::Source
    };
    let mut entries: Vec<FileId> = corpus.inventory.top().files().filter(is_entry).collect();
    entries.sort_by_key(|&file| depth(file));
    entries
}
