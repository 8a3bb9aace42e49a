//! The files that were opened last, up to a number of bytes.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::source_file::SourceFile;
use crate::workspace::FileId;

/// Holds all that an ordinary search opens. Lines and outlines take about as much again.
const MAX_TEXT_BYTES: usize = 48 << 20;

#[derive(Default)]
pub(super) struct RecentFiles {
    files: FxHashMap<FileId, Arc<SourceFile>>,
    /// Oldest first.
    order: VecDeque<FileId>,
    bytes: usize,
}

impl RecentFiles {
    pub fn get(&self, id: FileId) -> Option<Arc<SourceFile>> {
        self.files.get(&id).cloned()
    }

    /// Adds a file that is not held yet, and returns those that make room for it.
    pub fn insert(&mut self, file: Arc<SourceFile>) -> Vec<Arc<SourceFile>> {
        self.bytes += file.whole_span().len();
        self.order.push_back(file.id);
        self.files.insert(file.id, file);
        let mut evicted = Vec::new();
        while self.bytes > MAX_TEXT_BYTES
            && let Some(oldest) = self.order.pop_front()
            && let Some(file) = self.files.remove(&oldest)
        {
            self.bytes -= file.whole_span().len();
            evicted.push(file);
        }
        evicted
    }
}
