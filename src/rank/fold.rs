//! *Folding* puts the copies of a file under the best of them: identical files, compiled output,
//! and files that look alike.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::scan::Tally;
use crate::code::SourceFile;
use crate::lines::clip;
use crate::syntax::{self, shape};
use crate::workspace::FileId;

/// Two or three files of one shape are siblings that a reader wants to see, so a file needs this
/// many look-alikes before they fold.
pub const MIN_LOOK_ALIKES: usize = 3;
/// The share of their lines that look-alikes have in common, once literals are taken out.
const MIN_LIKENESS: f32 = 0.7;
const COMPARED_BYTES: usize = 16 << 10;
/// Look-alikes are sought for this many of the best files, which keeps a very long list linear.
const MAX_LEADERS: usize = 32;

/// Output is compared with its source by this many of the names that it defines.
const SAMPLED_NAMES: usize = 32;
/// Output stands beside its source, or mirrors it under this many directories: `build/esm/`.
const MAX_OUTPUT_DEPTH: usize = 2;

/// A file, and what is folded under it.
#[derive(Debug, PartialEq, Eq)]
pub struct Group {
    pub leader: FileId,
    /// Identical files, and compiled output. Whatever is true of the leader is true of them.
    pub copies: Vec<FileId>,
    /// Files of the same shape, which a judge may yet tell apart.
    pub look_alikes: Vec<FileId>,
}

impl Group {
    pub fn alone(leader: FileId) -> Self {
        Self {
            leader,
            copies: Vec::new(),
            look_alikes: Vec::new(),
        }
    }
}

pub(super) struct File<'a> {
    pub id: FileId,
    pub path: &'a Path,
    pub tally: &'a Tally,
}

/// Groups `files`, which come best first. The groups come in the order of their best files.
pub(super) fn fold(files: &[File], read: &dyn Fn(FileId) -> Option<Arc<SourceFile>>) -> Vec<Group> {
    let folder = Folder {
        files,
        read,
        shapes: files.iter().map(|_| OnceCell::new()).collect(),
    };
    let mut copies = UnionFind::new(files.len());
    folder.join_identical(&mut copies);
    let is_output = folder.join_output_to_source(&mut copies);

    let mut sets = copies.sets();
    for set in &mut sets {
        // Source leads its output, even if the output ranks higher.
        let leader = set.iter().position(|&at| !is_output[at]).unwrap_or(0);
        set[..=leader].rotate_right(1);
    }
    folder.gather_look_alikes(&sets)
}

/// Files are named here by their places in `files`.
struct Folder<'a> {
    files: &'a [File<'a>],
    read: &'a dyn Fn(FileId) -> Option<Arc<SourceFile>>,
    shapes: Vec<OnceCell<Shape>>,
}

impl Folder<'_> {
    fn join_identical(&self, copies: &mut UnionFind) {
        let mut by_word_count = FxHashMap::<u32, Vec<usize>>::default();
        for (at, file) in self.files.iter().enumerate() {
            by_word_count.entry(file.tally.words).or_default().push(at);
        }
        // Only files with as many words as another are worth reading.
        for same_count in by_word_count.values().filter(|files| files.len() > 1) {
            let mut by_hash = FxHashMap::default();
            for &at in same_count {
                if let Some(file) = self.text(at) {
                    let hash = blake3::hash(file.text.as_str().trim_end().as_bytes());
                    copies.join(*by_hash.entry(hash).or_insert(at), at);
                }
            }
        }
    }

    /// Returns, for each file, whether it is another's output.
    fn join_output_to_source(&self, copies: &mut UnionFind) -> Vec<bool> {
        let mut sources = FxHashMap::default();
        for (at, file) in self.files.iter().enumerate() {
            for module in below_top_directories(syntax::source_module(file.path), 1) {
                sources.entry(module).or_insert(at);
            }
        }
        let mut is_output = vec![false; self.files.len()];
        for (at, file) in self.files.iter().enumerate() {
            let source =
                below_top_directories(syntax::compiled_module(file.path), MAX_OUTPUT_DEPTH)
                    .filter_map(|module| sources.get(module).copied())
                    .find(|&source| self.is_compiled_from(at, source));
            if let Some(source) = source {
                copies.join(source, at);
                is_output[at] = true;
            }
        }
        is_output
    }

    /// They define the same names, and folding would hide no term of the query.
    fn is_compiled_from(&self, output: usize, source: usize) -> bool {
        if !self.files[source]
            .tally
            .has_all_in_text_of(self.files[output].tally)
        {
            return false;
        }
        let (Some(source), Some(output)) = (self.text(source), self.text(output)) else {
            return false;
        };
        has_most_names_of(&source, &output) || has_most_names_of(&output, &source)
    }

    /// Makes a group of each set of copies, whose leader stands first, unless a better one takes it in.
    fn gather_look_alikes(&self, sets: &[Vec<usize>]) -> Vec<Group> {
        let mut is_taken = vec![false; sets.len()];
        let mut groups = Vec::new();
        for (place, set) in sets.iter().enumerate() {
            if is_taken[place] {
                continue;
            }
            let mut group = Group::alone(self.files[set[0]].id);
            group.copies.extend(self.ids(&set[1..]));
            if groups.len() < MAX_LEADERS {
                let later = (place + 1..sets.len()).filter(|&other| !is_taken[other]);
                for other in self.look_alikes_of(set[0], later, sets) {
                    is_taken[other] = true;
                    group.look_alikes.extend(self.ids(&sets[other]));
                }
            }
            groups.push(group);
        }
        groups
    }

    /// Which of the `others` among `sets` look like `leader`, if enough of them do.
    fn look_alikes_of(
        &self,
        leader: usize,
        others: impl Iterator<Item = usize>,
        sets: &[Vec<usize>],
    ) -> Vec<usize> {
        let mut alike: Vec<usize> = others
            .filter(|&other| may_look_alike(&self.files[leader], &self.files[sets[other][0]]))
            .collect();
        if alike.len() >= MIN_LOOK_ALIKES {
            alike.retain(|&other| self.shape(leader).is_like(self.shape(sets[other][0])));
        }
        if alike.len() < MIN_LOOK_ALIKES {
            alike.clear();
        }
        alike
    }

    fn ids(&self, places: &[usize]) -> impl Iterator<Item = FileId> {
        places.iter().map(|&at| self.files[at].id)
    }

    fn text(&self, at: usize) -> Option<Arc<SourceFile>> {
        (self.read)(self.files[at].id)
    }

    fn shape(&self, at: usize) -> &Shape {
        self.shapes[at].get_or_init(|| self.text(at).as_deref().map(Shape::of).unwrap_or_default())
    }
}

/// `a/b/c`, then `b/c`, and so on for `depth` directories.
fn below_top_directories(path: Option<&str>, depth: usize) -> impl Iterator<Item = &str> {
    std::iter::successors(path, |path| Some(path.split_once('/')?.1)).take(depth + 1)
}

/// Whether `file` has most of the names that `other` defines, as output has of its source.
fn has_most_names_of(file: &SourceFile, other: &SourceFile) -> bool {
    let lines = other.text.as_str().lines();
    let names = lines.filter_map(|line| Some(&line[shape::definition(line)?.name]));
    let names: Vec<&str> = names.take(SAMPLED_NAMES).collect();
    let shared = names
        .iter()
        .filter(|name| file.text.as_str().contains(**name));
    2 * shared.count() > names.len()
}

/// Their paths differ in one part, and the query finds nothing in `other` that `leader` lacks.
fn may_look_alike(leader: &File, other: &File) -> bool {
    let (a, b) = (leader.tally, other.tally);
    let parts = || leader.path.iter().zip(other.path);
    a.words.max(b.words) <= 2 * a.words.min(b.words)
        && b.counts.iter().all(|count| a.has(count.term))
        && leader.path.extension() == other.path.extension()
        && leader.path.iter().count() == other.path.iter().count()
        && parts().filter(|(a, b)| a != b).count() == 1
}

/// Hashes of a file's first lines of code, without their numbers and the values of their strings.
#[derive(Default)]
struct Shape(FxHashSet<u64>);

impl Shape {
    fn of(file: &SourceFile) -> Self {
        let lines = clip(file.text.as_str(), COMPARED_BYTES).lines();
        let code = lines.filter(|line| !file.language.lexicon.is_comment_line(line));
        // Collected first, so that the set is made at its full size.
        Self(
            Vec::from_iter(code.filter_map(hash_of_shape))
                .into_iter()
                .collect(),
        )
    }

    fn is_like(&self, other: &Self) -> bool {
        let shared = self.0.intersection(&other.0).count();
        shared > 0 && shared as f32 >= MIN_LIKENESS * self.0.len().max(other.0.len()) as f32
    }
}

/// The hash of a line's letters outside its strings, if it has any.
fn hash_of_shape(line: &str) -> Option<u64> {
    // A string that opens a line and is followed by a colon is a key, and part of the shape.
    let code = line.trim_ascii_start();
    let key = (code.strip_prefix('"')).and_then(|rest| Some(rest.split_once("\":")?.0));
    let mut hash = 0u64;
    let mut is_in_string = false;
    for byte in key.unwrap_or_default().bytes().chain(code.bytes()) {
        is_in_string ^= matches!(byte, b'"' | b'\'' | b'`');
        if byte.is_ascii_alphabetic() && !is_in_string {
            hash = hash.wrapping_mul(129).wrapping_add(byte.into());
        }
    }
    (hash != 0).then_some(hash)
}

/// Disjoint sets of numbers, each of which is represented by its least.
struct UnionFind {
    parents: Vec<usize>,
}

impl UnionFind {
    fn new(size: usize) -> Self {
        Self {
            parents: (0..size).collect(),
        }
    }

    fn find(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.parents[a.max(b)] = a.min(b);
    }

    /// Each set in order, and the sets in the order of their least members.
    fn sets(mut self) -> Vec<Vec<usize>> {
        let mut sets = vec![Vec::new(); self.parents.len()];
        for member in 0..sets.len() {
            sets[self.find(member)].push(member);
        }
        sets.retain(|set| !set.is_empty());
        sets
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Folds files that are given by path and text, best first, and writes each group as
    /// `leader =copy ~look-alike`.
    fn folded(files: &[(&str, &str)]) -> Vec<String> {
        let tally = Tally::default();
        let listed: Vec<File> = (files.iter().enumerate())
            .map(|(at, (path, _))| File {
                id: FileId(at),
                path: path.as_ref(),
                tally: &tally,
            })
            .collect();
        let read = |id: FileId| {
            let (path, text) = files[id.0];
            Some(Arc::new(SourceFile::new(
                id,
                path.into(),
                text.into(),
                true,
            )))
        };
        let marked = |mark: &str, ids: &[FileId]| -> String {
            ids.iter()
                .map(|id| format!("{mark}{}", files[id.0].0))
                .collect()
        };
        let groups = fold(&listed, &read).into_iter();
        groups
            .map(|it| {
                marked("", &[it.leader])
                    + &marked(" =", &it.copies)
                    + &marked(" ~", &it.look_alikes)
            })
            .collect()
    }

    #[test]
    fn identical_source_and_output_fold_under_the_source() {
        let text = "function retry() {}\n";
        assert_eq!(
            folded(&[
                ("retry.js", text),
                ("other.py", "x = 1"),
                ("retry.ts", text)
            ]),
            ["retry.ts =retry.js", "other.py"]
        );
    }

    #[test]
    fn a_copy_of_output_folds_under_the_source_of_that_output() {
        let output = "function retry(n) {}\n";
        let source = "function retry(n: number) {}\n";
        assert_eq!(
            folded(&[
                ("src/a.ts", source),
                ("web/x/y/b.js", output),
                ("lib/a.js", output)
            ]),
            ["src/a.ts =web/x/y/b.js =lib/a.js"]
        );
    }

    #[test]
    fn look_alikes_fold_only_if_there_are_enough() {
        let files = [
            ("de.js", "retry = 'de'"),
            ("es.js", "retry = 'es'"),
            ("fr.js", "retry = 'fr'"),
            ("it.js", "retry = 'it'"),
        ];
        assert_eq!(folded(&files), ["de.js ~es.js ~fr.js ~it.js"]);
        assert_eq!(folded(&files[..3]).len(), 3);
    }
}
