//! The *corpus* is the eligible files of a workspace. It opens them, and keeps the recent ones.
//!
//! A file has one text for as long as the corpus lives. If it is read again and differs, it is *lost*.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::class::Class;
use super::recent::RecentFiles;
use super::source_file::SourceFile;
use crate::syntax;
use crate::workspace::{FileId, Inventory, Policy, Workspace};

/// The rules of what may be read, before any option changes them.
pub fn default_policy() -> Policy {
    Policy::new(syntax::is_code)
}

pub struct Corpus {
    pub workspace: Arc<Workspace>,
    pub inventory: Inventory,
    classes: Vec<OnceLock<Class>>,
    opened: Mutex<Opened>,
}

#[derive(Default)]
struct Opened {
    recent: RecentFiles,
    /// Of the files that were opened and are no longer held.
    hashes: FxHashMap<FileId, blake3::Hash>,
    lost: BTreeSet<FileId>,
}

impl Corpus {
    pub fn new(workspace: Arc<Workspace>, inventory: Inventory) -> Self {
        Self {
            classes: vec![OnceLock::new(); inventory.entries().len()],
            opened: Mutex::default(),
            workspace,
            inventory,
        }
    }

    /// A file's path from the roots' common directory.
    pub fn path(&self, id: FileId) -> &Path {
        &self.inventory[id].path
    }

    /// The path by which the caller can open a file.
    pub fn display(&self, id: FileId) -> PathBuf {
        self.workspace.display(self.path(id))
    }

    pub fn class(&self, id: FileId) -> Class {
        *self.classes[id.0].get_or_init(|| self.class_of(self.path(id)))
    }

    /// The class that a file at `path` would have.
    pub fn class_of(&self, path: &Path) -> Class {
        Class::of(&self.workspace.path_in_project(path))
    }

    pub fn masks_secrets(&self) -> bool {
        !self.workspace.policy().include_sensitive
    }

    /// `None` if the file is lost.
    pub fn open(&self, id: FileId) -> Option<Arc<SourceFile>> {
        let earlier_hash = {
            let opened = self.lock();
            if let Some(file) = opened.recent.get(id) {
                return Some(file);
            } else if opened.lost.contains(&id) {
                return None;
            }
            opened.hashes.get(&id).copied()
        };
        match self.read(id) {
            Some(file) if earlier_hash.is_none_or(|hash| hash == file.hash()) => {
                Some(self.keep(file))
            }
            _ => {
                self.lock().lost.insert(id);
                None
            }
        }
    }

    /// A file for a passing look. It is not kept, and nothing is lost if it cannot be read.
    pub fn peek(&self, id: FileId) -> Option<Arc<SourceFile>> {
        let kept = self.lock().recent.get(id);
        kept.or_else(|| self.read(id))
    }

    pub fn is_open(&self, id: FileId) -> bool {
        self.lock().recent.get(id).is_some()
    }

    /// The hash of the text that a file was opened with, if it was opened.
    pub fn hash(&self, id: FileId) -> Option<blake3::Hash> {
        let kept = self.lock().recent.get(id);
        match kept {
            Some(file) => Some(file.hash()),
            None => self.lock().hashes.get(&id).copied(),
        }
    }

    /// The files that the walk could read, and that have since changed or gone.
    pub fn lost(&self) -> BTreeSet<FileId> {
        self.lock().lost.clone()
    }

    fn read(&self, id: FileId) -> Option<Arc<SourceFile>> {
        let path = self.path(id);
        let text = self.workspace.read(path).ok()?;
        Some(Arc::new(SourceFile::new(
            id,
            path.into(),
            text,
            self.masks_secrets(),
        )))
    }

    fn keep(&self, file: Arc<SourceFile>) -> Arc<SourceFile> {
        let mut opened = self.lock();
        // Another thread may have read it meanwhile, and all must share one text.
        if let Some(first) = opened.recent.get(file.id) {
            return first;
        }
        for evicted in opened.recent.insert(Arc::clone(&file)) {
            opened.hashes.insert(evicted.id, evicted.hash());
        }
        file
    }

    fn lock(&self) -> MutexGuard<'_, Opened> {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
