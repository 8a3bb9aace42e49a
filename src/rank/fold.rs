//! *Folding* puts copies of a file under the best of them: identical files, compiled output, look-alikes.

use std::cell::OnceCell;
use std::hash::BuildHasher;
use std::path::Path;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::scan::Tally;
use crate::lines::clip;
use crate::syntax::shape;
use crate::workspace::FileId;

/// Two or three files of one shape are siblings that a reader wants to see. More are a run.
pub const MIN_RUN: usize = 4;
/// The part of their lines that look-alikes share, once literals are taken out.
const MIN_LIKENESS: f32 = 0.7;
const SKELETON_BYTES: usize = 16 << 10;
/// Look-alikes are sought for this many leaders, which keeps a very long list linear.
const MAX_RUN_LEADERS: usize = 32;

const SAMPLED_NAMES: usize = 32;
const SOURCE_ENDINGS: &[&str] = &[".ts", ".tsx", ".mts", ".cts"];
const COMPILED_ENDINGS: &[&str] = &[
    ".d.ts", ".d.mts", ".d.cts", ".min.js", ".js", ".mjs", ".cjs", ".jsx",
];

/// A file, and what is folded under it.
#[derive(Debug, PartialEq, Eq)]
pub struct Group {
    pub leader: FileId,
    /// Identical files, and compiled output. Whatever is true of the leader is true of them.
    pub copies: Vec<FileId>,
    /// Files of the same shape, which a judge may yet tell apart.
    pub look_alikes: Vec<FileId>,
}

pub(super) struct File<'a> {
    pub id: FileId,
    pub path: &'a Path,
    pub tally: &'a Tally,
}

/// Groups `files`, which come best first, and keeps that order.
pub(super) fn fold(files: &[File], read: &dyn Fn(FileId) -> Option<String>) -> Vec<Group> {
    let prints: Vec<OnceCell<Option<Print>>> = files.iter().map(|_| OnceCell::new()).collect();
    let print = |at: usize| {
        prints[at]
            .get_or_init(|| read(files[at].id).map(|text| Print::of(&text)))
            .as_ref()
    };
    let mut leaders: Vec<usize> = (0..files.len()).collect();

    let (mut by_words, mut by_hash, mut sources) = (
        FxHashMap::default(),
        FxHashMap::default(),
        FxHashMap::default(),
    );
    for (at, file) in files.iter().enumerate() {
        // Only files with as many words as another are worth reading.
        let first = *by_words.entry(file.tally.words).or_insert(at);
        for at in [first, at].into_iter().filter(|_| first != at) {
            if let Some(print) = print(at) {
                leaders[at] = *by_hash.entry(print.hash).or_insert(at);
            }
        }
        if let Some(module) = module_of(file.path, SOURCE_ENDINGS)
            .filter(|_| module_of(file.path, COMPILED_ENDINGS).is_none())
        {
            sources.entry(module).or_insert(at);
            sources
                .entry(
                    module
                        .split_once('/')
                        .map_or(module, |(_, mirrored)| mirrored),
                )
                .or_insert(at);
        }
    }
    for (at, file) in files.iter().enumerate() {
        // Output sits beside its source, or mirrors it under one or two directories: `lib/`, `build/esm/`.
        let mirrors = std::iter::successors(module_of(file.path, COMPILED_ENDINGS), |module| {
            Some(module.split_once('/')?.1)
        });
        let is_source = |&&source: &&usize| {
            read(file.id)
                .zip(read(files[source].id))
                .is_some_and(|(a, b)| has_names_of(&a, &b) || has_names_of(&b, &a))
        };
        if let Some(&source) = mirrors
            .take(3)
            .filter_map(|module| sources.get(module))
            .find(is_source)
        {
            leaders[at] = source;
        }
    }
    let originals = leaders.clone();
    for at in 0..files.len().min(MAX_RUN_LEADERS) {
        let is_free = |&other: &usize| leaders[other] == other && leaders[at] == at;
        let mut run: Vec<_> = (at + 1..files.len())
            .filter(is_free)
            .filter(|&other| may_be_alike(&files[at], &files[other]))
            .collect();
        if run.len() + 1 >= MIN_RUN {
            run.retain(|&other| {
                print(at)
                    .zip(print(other))
                    .is_some_and(|(a, b)| a.is_like(b))
            });
        }
        if run.len() + 1 >= MIN_RUN {
            run.into_iter().for_each(|other| leaders[other] = at);
        }
    }

    let (mut groups, mut places) = (Vec::new(), FxHashMap::default());
    for (at, file) in files.iter().enumerate() {
        let leader = files[leaders[leaders[leaders[at]]]].id;
        let place = *places.entry(leader).or_insert(groups.len());
        if place == groups.len() {
            groups.push(Group {
                leader,
                copies: Vec::new(),
                look_alikes: Vec::new(),
            });
        }
        let is_copy = files[originals[originals[at]]].id == leader;
        let folded = if is_copy {
            &mut groups[place].copies
        } else {
            &mut groups[place].look_alikes
        };
        folded.extend((file.id != leader).then_some(file.id));
    }
    groups
}

/// Whether `text` has most of the names that `other` defines, as output has of its source.
fn has_names_of(text: &str, other: &str) -> bool {
    let names: Vec<_> = other
        .lines()
        .filter_map(|line| Some(&line[shape::definition(line)?.1]))
        .take(SAMPLED_NAMES)
        .collect();
    2 * names.iter().filter(|name| text.contains(**name)).count() > names.len()
}

fn module_of<'a>(path: &'a Path, endings: &[&str]) -> Option<&'a str> {
    endings
        .iter()
        .find_map(|ending| path.to_str()?.strip_suffix(ending))
}

/// Their paths differ in one part, and the question finds nothing in `other` that `leader` lacks.
fn may_be_alike(leader: &File, other: &File) -> bool {
    let (a, b) = (leader.tally, other.tally);
    let has = |term| {
        a.counts
            .binary_search_by_key(&term, |count| count.term)
            .is_ok()
    };
    a.words.max(b.words) <= 2 * a.words.min(b.words)
        && b.counts.iter().all(|count| has(count.term))
        && leader.path.extension() == other.path.extension()
        && leader.path.iter().count() == other.path.iter().count()
        && leader
            .path
            .iter()
            .zip(other.path)
            .filter(|(a, b)| a != b)
            .count()
            == 1
}

struct Print {
    hash: blake3::Hash,
    /// Hashes of its first lines of code, without their numbers and the values of their strings.
    skeleton: FxHashSet<u64>,
}

impl Print {
    fn of(text: &str) -> Self {
        let bones = clip(text, SKELETON_BYTES)
            .lines()
            .filter(|line| !shape::is_comment(line))
            .filter_map(|line| {
                // A string that opens a line and is followed by a colon is a key, and part of the shape.
                let key = line
                    .trim_start()
                    .strip_prefix('"')
                    .and_then(|rest| rest.split_once("\":"))
                    .map(|(key, _)| key);
                let code = line.split(['"', '\'', '`']).step_by(2).chain(key);
                let letters: Vec<u8> = code
                    .flat_map(str::bytes)
                    .filter(u8::is_ascii_alphabetic)
                    .collect();
                (!letters.is_empty()).then(|| FxBuildHasher.hash_one(letters))
            });
        Self {
            hash: blake3::hash(text.trim_end().as_bytes()),
            skeleton: bones.collect(),
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        let shared = self.skeleton.intersection(&other.skeleton).count();
        shared > 0
            && shared as f32 >= MIN_LIKENESS * self.skeleton.len().max(other.skeleton.len()) as f32
    }
}
