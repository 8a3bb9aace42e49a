//! A *recheck* asks the file system anew whether a path is still eligible and unchanged.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rustix::fs::FileType;

use super::policy::Folder;
use super::{Workspace, read};

/// Remembers the rules and hashes that it has read, so make a new one for each moment that matters.
pub struct Recheck<'a> {
    workspace: &'a Workspace,
    /// `None` for a directory that may no longer be entered.
    folders: HashMap<PathBuf, Option<Folder<'a>>>,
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
        // A directory on the way to a root is in the inventory because that root was named.
        let next_root = self.workspace.roots.range(absolute.clone()..).next();
        if next_root.is_some_and(|(root, _)| *root != absolute && root.starts_with(&absolute)) {
            return true;
        }
        self.is_eligible(&absolute)
            && hash.is_none_or(|hash| {
                let read =
                    |path: &PathBuf| read::whole(path).ok().map(|bytes| blake3::hash(&bytes));
                *self.hashes.entry(absolute).or_insert_with_key(read) == Some(hash)
            })
    }

    /// Takes the walk's own steps, from the root down to `path`.
    fn is_eligible(&mut self, path: &Path) -> bool {
        let Some(root) = self.workspace.root_of(path) else {
            return false;
        };
        let policy = &self.workspace.policy;
        let known = |above: &&Path| self.folders.contains_key(*above);
        let way: Vec<_> = path
            .ancestors()
            .take_while(|above| above.starts_with(&root.absolute) && !known(above))
            .collect();
        for step in way.into_iter().rev() {
            let parent = match step
                .parent()
                .filter(|_| step != root.absolute)
                .map(|above| self.folders.get(above))
            {
                Some(Some(Some(folder))) => Some(folder),
                Some(_) => return false,
                None => None,
            };
            let Ok(kind) =
                rustix::fs::lstat(step).map(|stat| FileType::from_raw_mode(stat.st_mode))
            else {
                return false;
            };
            let name = step.file_name().unwrap_or_default();
            let admitted =
                parent.is_none_or(|parent| policy.admit(parent, step, name, kind).is_ok());
            if kind != FileType::Directory {
                return admitted && step == path;
            }
            let folder = admitted.then(|| {
                policy
                    .enter(root, parent, step, &|name| step.join(name).exists())
                    .ok()
            });
            self.folders.insert(step.to_owned(), folder.flatten());
        }
        self.folders.get(path).is_some_and(Option::is_some)
    }
}
