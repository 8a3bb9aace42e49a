//! The *rerank* reads the files that the first pass put on top, for the signals that need their text.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::candidate::Candidate;
use super::clues::Sought;
use super::file_text::FileText;
use super::signals::{RerankSignals, ScanSignals, Signals, make_relative, softmax};
use super::weights;
use crate::code::Corpus;
use crate::syntax::{self, MAX_PARSED_BYTES};

/// In a tree of huge files the rerank would cost more than the scan, so once it has read this many
/// bytes of large files it reads only small ones.
const MAX_LARGE_BYTES: u64 = 4 << 20;
const SMALL_FILE_BYTES: u64 = MAX_PARSED_BYTES as u64 / 4;

/// A file with few definitions shares them by chance, so it is taken to have this many more of its own.
const OWN_DEFINITIONS: f32 = 5.0;

pub(super) struct Reranker<'a> {
    pub corpus: &'a Corpus,
    pub sought: Sought<'a>,
}

/// A file that was read, with its probability by the first pass.
struct Read<'a, 'f> {
    file: &'f mut Candidate,
    text: FileText<'a>,
    probability: f32,
}

impl<'a> Reranker<'a> {
    /// Scores `files` anew. They come best first by the first pass, and leave best first.
    pub fn rerank(&self, files: &mut [Candidate]) {
        let texts = self.read_all(files);
        let probabilities = softmax(&Vec::from_iter(files.iter().map(|file| file.score)));
        let mut read = Vec::new();
        let mut unread = Vec::new();
        for ((file, text), probability) in files.iter_mut().zip(texts).zip(probabilities) {
            match text {
                Some(text) => read.push(Read {
                    file,
                    text,
                    probability,
                }),
                None => unread.push(file),
            }
        }
        self.compare(&mut read);
        // A file that was not read is neither better nor worse for it.
        let average = average(&read);
        for file in unread {
            file.rerank = average;
        }

        let wordiness = self.sought.query.wordiness();
        let scan_weights = ScanSignals::weights(weights::FILE, wordiness);
        let rerank_weights = RerankSignals::weights(weights::FILE, wordiness);
        for file in files.iter_mut() {
            file.score = file.scan.score(&scan_weights) + file.rerank.score(&rerank_weights);
        }
        files.sort_by(Candidate::best_first);
    }

    /// `None` for a file that is too large to read again, or is lost.
    fn read_all(&self, files: &[Candidate]) -> Vec<Option<FileText<'a>>> {
        let modules: FxHashSet<&str> = files.iter().map(|file| self.module_of(file)).collect();
        let mut large_bytes = 0;
        let mut affordable = Vec::new();
        for file in files {
            let bytes = self.corpus.inventory[file.id].bytes;
            let is_small = bytes <= SMALL_FILE_BYTES;
            affordable.push((is_small || large_bytes < MAX_LARGE_BYTES).then_some(file.id));
            large_bytes += if is_small { 0 } else { bytes };
        }
        affordable
            .into_par_iter()
            .with_min_len(4)
            .map_init(
                || self.sought.query.matcher.finder(),
                |finder, id| {
                    let file = self.corpus.open(id?)?;
                    Some(FileText::read(&file, self.sought, finder, &modules))
                },
            )
            .collect()
    }

    /// Sets each file's own signals, and those that depend on what the other files have.
    fn compare(&self, files: &mut [Read]) {
        for read in files.iter_mut() {
            read.file.rerank = read.text.signals;
            read.file.hits = Some(Arc::clone(&read.text.hits));
            read.file.handlers = std::mem::take(&mut read.text.handlers);
        }
        weigh_exact_names(files);
        self.follow_imports(files);
        self.weigh_neighbours(files);
        self.find_bundles(files);
        make_relative(files, |read| &mut read.file.rerank.nearness);
        make_relative(files, |read| &mut read.file.rerank.exact_names);
        make_relative(files, |read| &mut read.file.rerank.best_definition);
    }

    fn follow_imports(&self, files: &mut [Read]) {
        let mut imported = FxHashMap::<&str, f32>::default();
        let mut importers = FxHashMap::<&str, f32>::default();
        for read in files.iter() {
            for module in &read.text.imports {
                *imported.entry(module).or_default() += read.probability;
                *importers.entry(module).or_default() += 1.0;
            }
        }
        for read in files {
            let module = self.module_of(read.file);
            read.file.rerank.imported = imported.get(module).copied().unwrap_or(0.0);
            read.file.rerank.importers = importers.get(module).map_or(0.0, |it| it.ln_1p() / 3.0);
        }
    }

    fn weigh_neighbours(&self, files: &mut [Read]) {
        let directory = |read: &Read| self.corpus.path(read.file.id).parent();
        let mut of_directory = FxHashMap::<Option<&Path>, f32>::default();
        for read in files.iter() {
            *of_directory.entry(directory(read)).or_default() += read.probability;
        }
        for read in files {
            let others = of_directory[&directory(read)] - read.probability;
            read.file.rerank.neighbours = others.max(0.0).sqrt();
        }
    }

    fn find_bundles(&self, files: &mut [Read]) {
        let bytes = |read: &Read| self.corpus.inventory[read.file.id].bytes;
        let mut smallest_with = FxHashMap::<u64, u64>::default();
        for read in files.iter() {
            for &definition in &read.text.definitions {
                let smallest = smallest_with.entry(definition).or_insert(u64::MAX);
                *smallest = bytes(read).min(*smallest);
            }
        }
        for read in files {
            let definitions = &read.text.definitions;
            let borrowed = definitions
                .iter()
                .filter(|it| smallest_with[it] < bytes(read) / 2);
            read.file.rerank.bundle =
                (borrowed.count() as f32 / (definitions.len() as f32 + OWN_DEFINITIONS)).powi(2);
        }
    }

    fn module_of(&self, file: &Candidate) -> &'a str {
        syntax::module_name(self.corpus.path(file.id))
    }
}

/// A name counts for more the fewer of the files have it.
fn weigh_exact_names(files: &mut [Read]) {
    let mut files_with = FxHashMap::<&str, f32>::default();
    for name in files.iter().flat_map(|read| read.text.exact_names.keys()) {
        *files_with.entry(name).or_default() += 1.0;
    }
    let all = files.len() as f32 + 1.0;
    for read in files {
        for (name, count) in &read.text.exact_names {
            read.file.rerank.exact_names += (all / files_with[name]).ln() * count / (count + 1.0);
        }
    }
}

fn average(files: &[Read]) -> RerankSignals {
    let mut average = RerankSignals::default();
    for read in files {
        for (sum, value) in average.values_mut().zip(read.file.rerank.values()) {
            *sum += value / files.len() as f32;
        }
    }
    average
}
