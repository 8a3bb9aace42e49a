//! Finds the file that a path stands for when it is only the end of that file's path, or was
//! written on another machine.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::corpus::Corpus;
use crate::escape::escape_path;
use crate::workspace::{FileId, is_dependency_folder};

pub struct PathIndex<'a> {
    corpus: &'a Corpus,
    /// By their names as a report prints them.
    files: FxHashMap<String, Vec<FileId>>,
}

impl<'a> PathIndex<'a> {
    pub fn new(corpus: &'a Corpus) -> Self {
        let mut files = FxHashMap::<_, Vec<_>>::default();
        for file in corpus.inventory.top().files() {
            let name = corpus.path(file).file_name().unwrap_or_default();
            files
                .entry(escape_path(name.as_ref()))
                .or_default()
                .push(file);
        }
        Self { corpus, files }
    }

    /// The files whose paths agree with the most of `written`, source first.
    pub fn find(&self, written: &Path) -> Vec<FileId> {
        let written = written.to_string_lossy();
        let found = self.find_parts(&written);
        if found.is_empty() && written.contains('\\') {
            return self.find_parts(&written.replace('\\', "/"));
        }
        found
    }

    fn find_parts(&self, written: &str) -> Vec<FileId> {
        let is_step = |part: &&str| !matches!(*part, "" | "." | "..");
        let backwards: Vec<&str> = written.rsplit('/').filter(is_step).collect();
        let Some(namesakes) = backwards.first().and_then(|name| self.files.get(*name)) else {
            return Vec::new();
        };
        // A namesake of some library's file is not that file.
        let is_elsewhere = backwards.len() > 1 && Path::new(written).exists()
            || backwards.iter().any(|part| is_dependency_folder(part));
        let agreements: Vec<usize> = (namesakes.iter())
            .map(|&file| self.agreement(file, &backwards))
            .collect();
        let most = agreements.iter().copied().max().unwrap_or(0);
        let mut found: Vec<FileId> = (namesakes.iter().zip(agreements))
            .filter(|&(_, agreement)| agreement == most && most > 0)
            .map(|(&file, _)| file)
            .filter(|&file| !is_elsewhere || most > 1 || self.is_same(file, written.as_ref()))
            .collect();
        found.sort_by_key(|&file| self.corpus.class(file));
        found
    }

    /// How many parts the paths share at their ends. A name alone counts only if either path has
    /// nothing more to say against it.
    fn agreement(&self, file: FileId, backwards: &[&str]) -> usize {
        let path = escape_path(
            &self
                .corpus
                .workspace
                .path_in_project(self.corpus.path(file)),
        );
        let pairs = path.rsplit('/').zip(backwards);
        let shared = pairs.take_while(|(own, written)| own == *written).count();
        let is_contradicted = shared == 1 && path.contains('/') && backwards.len() > 1;
        if is_contradicted { 0 } else { shared }
    }

    fn is_same(&self, file: FileId, path: &Path) -> bool {
        self.corpus.display(file).canonicalize().ok() == path.canonicalize().ok()
    }
}
