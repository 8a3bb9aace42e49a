//! A *recheck* asks the file system anew whether a path is still eligible and unchanged.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::policy::{Arrival, Folder};
use super::read;
use super::root::Root;
use super::roots::Workspace;
use super::system::{self, EntryKind};

/// What a recheck compares to learn whether a file has changed.
pub fn content_hash(text: &str) -> blake3::Hash {
    blake3::hash(text.as_bytes())
}

/// It remembers the rules and hashes that it has read, so make a new one for each moment.
pub struct Recheck<'a> {
    workspace: &'a Workspace,
    /// `None` for a directory that may no longer be entered.
    folders: HashMap<PathBuf, Option<Folder<'a>>>,
    /// `None` for a file that can no longer be read.
    hashes: HashMap<PathBuf, Option<blake3::Hash>>,
}

impl<'a> Recheck<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            folders: HashMap::new(),
            hashes: HashMap::new(),
        }
    }

    /// Whether a path of the inventory is still eligible and, if a `hash` is given, still has it.
    pub fn holds(&mut self, path: &Path, hash: Option<blake3::Hash>) -> bool {
        let absolute = self.workspace.base.join(path);
        if self.leads_to_root(&absolute) {
            return true;
        }
        self.is_eligible(&absolute) && hash.is_none_or(|hash| self.hash(absolute) == Some(hash))
    }

    /// A directory on the way to a root is in the inventory only because that root was named.
    fn leads_to_root(&self, path: &Path) -> bool {
        let next_root = self.workspace.roots.range(path.to_owned()..).next();
        next_root.is_some_and(|(root, _)| root != path && root.starts_with(path))
    }

    fn hash(&mut self, path: PathBuf) -> Option<blake3::Hash> {
        let entry = self.hashes.entry(path);
        *entry.or_insert_with_key(|path| Some(content_hash(&read::text(path).ok()?)))
    }

    /// Takes the walk's own steps, from the root down to `path`.
    fn is_eligible(&mut self, path: &Path) -> bool {
        let Some(root) = self.workspace.root_of(path) else {
            return false;
        };
        let unvisited: Vec<&Path> = path
            .ancestors()
            .take_while(|step| {
                step.starts_with(&root.absolute) && !self.folders.contains_key(*step)
            })
            .collect();
        for step in unvisited.into_iter().rev() {
            let Ok(kind) = system::kind_of(step) else {
                return false;
            };
            let arrival = self.arrive(root, step, kind);
            if kind != EntryKind::Directory {
                return arrival.is_some() && step == path;
            }
            let folder = arrival.and_then(|arrival| {
                let policy = &self.workspace.policy;
                policy
                    .enter(arrival, step, &|name| step.join(name).exists())
                    .ok()
            });
            self.folders.insert(step.to_owned(), folder);
        }
        self.folders.get(path).is_some_and(Option::is_some)
    }

    /// How the walk would come to `path`, if it still would.
    fn arrive(&self, root: &'a Root, path: &Path, kind: EntryKind) -> Option<Arrival<'_, 'a>> {
        if path == root.absolute {
            return Some(Arrival::Named(root));
        }
        let parent = self.folders.get(path.parent()?)?.as_ref()?;
        let policy = &self.workspace.policy;
        let suspicion = policy.admit(parent, path, path.file_name()?, kind).ok()?;
        Some(Arrival::Found(parent, suspicion))
    }
}
