//! The *library* holds the documents that a search has open, each from one snapshot while it is open.
//!
//! Only a file that was turned down, with none of its units asked about, is closed again.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::evidence::UnitId;
use crate::rank::{Care, Document, Ranking};
use crate::syntax;
use crate::workspace::FileId;

pub(super) struct Library<'a> {
    ranking: &'a Ranking<'a>,
    open: BTreeMap<FileId, (Arc<Document>, Care)>,
    /// Files that the walk could read and that cannot be read now.
    pub lost: BTreeSet<FileId>,
}

impl<'a> Library<'a> {
    pub fn new(ranking: &'a Ranking<'a>) -> Self {
        Self {
            ranking,
            open: BTreeMap::new(),
            lost: BTreeSet::new(),
        }
    }

    /// The documents of those `files` that can be read, in order, cut with at least `care`.
    pub fn open(
        &mut self,
        files: impl IntoIterator<Item = FileId>,
        care: Care,
    ) -> Vec<Arc<Document>> {
        self.open_each(files.into_iter().map(|file| (file, care)).collect())
    }

    /// A rough document that is now wanted parsed is cut anew, so its units are numbered anew.
    pub fn open_each(&mut self, files: Vec<(FileId, Care)>) -> Vec<Arc<Document>> {
        let is_missing =
            |(file, care): &&(FileId, Care)| !self.lost.contains(file) && !self.has(*file, *care);
        let mut missing: Vec<_> = files.iter().filter(is_missing).copied().collect();
        // The longest job goes first, so that it does not finish alone.
        missing.sort_by_key(|&(file, care)| {
            std::cmp::Reverse((care, self.ranking.inventory[file].bytes, file))
        });
        missing.dedup();
        let open = |(file, care): (FileId, Care)| {
            let kept = self
                .get(file)
                .map(|document| Arc::clone(&document.snapshot));
            let snapshot = kept.or_else(|| self.ranking.snapshot(file).ok());
            (
                file,
                snapshot
                    .map(|snapshot| (Arc::new(self.ranking.document(file, snapshot, care)), care)),
            )
        };
        let opened: Vec<_> = missing.into_iter().par_bridge().map(open).collect();
        for (file, document) in opened {
            match document {
                Some(document) => drop(self.open.insert(file, document)),
                None => drop(self.lost.insert(file)),
            }
        }
        files
            .iter()
            .filter_map(|&(file, _)| self.get(file).cloned())
            .collect()
    }

    pub fn get(&self, file: FileId) -> Option<&Arc<Document>> {
        self.open.get(&file).map(|(document, _)| document)
    }

    /// Whether a unit's bounds are sure: its document is parsed, or a parse of the unit alone agrees.
    pub fn is_quotable(&self, UnitId { file, unit }: UnitId) -> bool {
        let confirms = |document: &Arc<Document>| {
            syntax::confirms(&document.path, document.text(), &document.units[unit])
        };
        self.has(file, Care::Parsed) || self.get(file).is_some_and(confirms)
    }

    pub fn has(&self, file: FileId, care: Care) -> bool {
        self.open.get(&file).is_some_and(|(_, had)| *had >= care)
    }

    /// Closes all documents but the `wanted`.
    pub fn keep(&mut self, wanted: impl Fn(FileId) -> bool) {
        self.open.retain(|&file, _| wanted(file));
    }
}
