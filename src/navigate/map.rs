//! Draws the map of a directory, in about 4 KB.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;

use super::passages::OpenFile;
use super::prominence::{self, Imports};
use super::visit::Walked;
use crate::cancel::Cancel;
use crate::code::{Class, Corpus, SourceFile};
use crate::lines::{Span, overlaps_any};
use crate::report::{DirectoryMap, Folder, MainFile, Passage, ShownPath};
use crate::syntax::{self, Kind, Outline, Symbol};
use crate::workspace::{Directory, FileId, Listed};

const MAX_FOLDERS: usize = 24;
const MAX_ENTRY_POINTS: usize = 6;
const MAX_MAIN_FILES: usize = 14;
/// The names of all the main files share this, and no file takes more than the second.
const NAMES_BYTES: usize = 1_700;
const MAX_NAMES_BYTES_PER_FILE: usize = 400;
/// Tests and docs count for this many times less than source, when folders compete for the room.
const SOURCE_WEIGHT: u64 = 10;
/// And a private declaration for this many times less than a public one of its length.
const PUBLIC_WEIGHT: usize = 4;

/// The map, and a passage for each of its main files.
pub(super) fn map(walked: &Walked<Imports>, cancel: &Cancel) -> (DirectoryMap, Vec<Passage>) {
    let Walked { corpus, summaries } = walked;
    let mut main = prominence::main_files(corpus, summaries);
    main.truncate(MAX_MAIN_FILES);
    let names_bytes = (NAMES_BYTES / main.len().max(1)).min(MAX_NAMES_BYTES_PER_FILE);
    let (main_files, passages) = (main.par_iter().with_max_len(1))
        .filter_map(|&file| main_file(corpus, file, names_bytes, cancel))
        .unzip();

    let shown = |file| ShownPath(corpus.display(file));
    let top = corpus.inventory.top();
    let top_files = corpus
        .inventory
        .list(top)
        .filter_map(|listed| match listed {
            Listed::File(file) if !main.contains(&file) => Some(shown(file)),
            _ => None,
        });
    let entry_points = prominence::entry_points(corpus, summaries).into_iter();
    let (folders, other_folders) = largest_folders(corpus);
    let map = DirectoryMap {
        total: folder(corpus, top),
        folders: folders.into_iter().map(|it| folder(corpus, it)).collect(),
        other_folders,
        top_files: top_files.collect(),
        entry_points: entry_points.take(MAX_ENTRY_POINTS).map(shown).collect(),
        main_files,
    };
    (map, passages)
}

fn folder(corpus: &Corpus, directory: Directory) -> Folder {
    let path = corpus.inventory.path(Listed::Directory(directory));
    Folder {
        path: ShownPath(corpus.workspace.display_directory(path)),
        files: directory.files().len(),
        bytes: directory.files().map(|it| corpus.inventory[it].bytes).sum(),
    }
}

/// The folders to list, in the order of their paths, and how many at the top are left out.
///
/// Those at the top take up to two thirds of the room. The rest goes to the heaviest at any depth.
fn largest_folders(corpus: &Corpus) -> (Vec<Directory>, usize) {
    let weighed = |directory| (weight(corpus, directory), Reverse(directory));
    let mut at_top: Vec<_> = subfolders(corpus, corpus.inventory.top())
        .map(weighed)
        .collect();
    at_top.sort_by(|a, b| b.cmp(a));
    let mut others = at_top.split_off(at_top.len().min(MAX_FOLDERS * 2 / 3));
    let mut listed: Vec<Directory> = at_top.iter().map(|&(_, Reverse(it))| it).collect();

    let mut queue: BinaryHeap<_> = others.iter().copied().collect();
    queue.extend(
        listed
            .iter()
            .flat_map(|&it| subfolders(corpus, it))
            .map(weighed),
    );
    while listed.len() < MAX_FOLDERS
        && let Some((_, Reverse(heaviest))) = queue.pop()
    {
        listed.push(heaviest);
        others.retain(|&(_, Reverse(other))| other != heaviest);
        queue.extend(subfolders(corpus, heaviest).map(weighed));
    }
    listed.sort();
    (listed, others.len())
}

fn weight(corpus: &Corpus, directory: Directory) -> u64 {
    let weight_of = |file| match corpus.class(file) {
        Class::Source if syntax::is_code(corpus.path(file)) => {
            SOURCE_WEIGHT * corpus.inventory[file].bytes
        }
        Class::Data | Class::Fixture | Class::Derived => 1,
        _ => corpus.inventory[file].bytes,
    };
    directory.files().map(weight_of).sum()
}

/// A folder that holds only another, as Java's do, stands for that one.
fn subfolders(corpus: &Corpus, directory: Directory) -> impl Iterator<Item = Directory> {
    corpus.inventory.list(directory).filter_map(|listed| {
        let Listed::Directory(mut folder) = listed else {
            return None;
        };
        while let [Listed::Directory(only)] = corpus.inventory.page(folder, None).entries[..] {
            folder = only;
        }
        Some(folder)
    })
}

fn main_file(
    corpus: &Corpus,
    id: FileId,
    names_bytes: usize,
    cancel: &Cancel,
) -> Option<(MainFile, Passage)> {
    // The names are chosen by the shape of the lines, so that only those need be parsed.
    let source = corpus.open(id)?;
    let rough = source.rough_outline();
    let all = top_declarations(&rough);
    let chosen = largest(&source, all.clone(), names_bytes);
    let names: Vec<Span> = chosen.iter().map(|it| it.name.span.clone()).collect();
    let file = OpenFile::around(corpus, source, &names, cancel)?;
    let is_chosen = |symbol: &Symbol| overlaps_any(&names, &symbol.name.span);
    let passage = file.list_symbols(is_chosen);
    let main_file = MainFile {
        path: passage.path.clone(),
        lines: passage.range.end,
        names: passage.members.iter().map(|it| it.name.clone()).collect(),
        other_names: all.len().saturating_sub(passage.members.len()),
    };
    Some((main_file, passage))
}

/// The outermost declarations, once for each name. Of a file that is one type, its members too.
fn top_declarations(outline: &Outline) -> Vec<&Symbol> {
    let with_depths = outline
        .symbols()
        .map(|(id, it)| (outline.lineage(id).len(), it));
    let mut symbols: Vec<_> = with_depths
        .filter(|(_, it)| it.kind != Kind::Module && !it.kind.is_minor())
        .collect();
    if symbols.iter().any(|(_, it)| it.kind != Kind::Test) {
        symbols.retain(|(_, it)| it.kind != Kind::Test);
    }
    let top = symbols.iter().map(|&(depth, _)| depth).min().unwrap_or(0);
    let is_at_top = |(depth, it): &&(usize, &Symbol)| *depth == top && it.lines.count() > 1;
    let deepest = top + usize::from(symbols.iter().filter(is_at_top).count() == 1);
    symbols.retain(|&(depth, _)| depth <= deepest);
    symbols.sort_by_key(|&(_, it)| (&it.label, Reverse(it.lines.count())));
    symbols.dedup_by_key(|&mut (_, it)| &it.label);
    symbols.into_iter().map(|(_, symbol)| symbol).collect()
}

/// The longest whose names fit in `bytes`, in the order of the file. A private one counts for less.
fn largest<'a>(
    file: &SourceFile,
    mut symbols: Vec<&'a Symbol>,
    mut bytes: usize,
) -> Vec<&'a Symbol> {
    symbols.sort_by_cached_key(|symbol| {
        let is_private = symbol.name.own.starts_with('_')
            || file.text[symbol.signature(&file.text)].starts_with("static ");
        Reverse(symbol.lines.count() / if is_private { PUBLIC_WEIGHT } else { 1 })
    });
    symbols.retain(|symbol| {
        let left = bytes.checked_sub(symbol.label.len() + ", ".len());
        bytes = left.unwrap_or(0);
        left.is_some()
    });
    symbols.sort_by_key(|symbol| symbol.name.span.start);
    symbols
}
