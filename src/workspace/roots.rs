//! The roots of one command together, and the ways of naming a path below them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::git::Repository;
use super::inventory::Skipped;
use super::policy::Policy;
use super::read;
use super::root::Root;
use super::skip::Skip;
use crate::paths;

/// Files in which a project leaves instructions for coding agents.
const INSTRUCTION_FILES: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];

#[derive(Debug, thiserror::Error)]
#[error("cannot search {path:?}")]
pub struct RootError {
    pub path: PathBuf,
    pub source: io::Error,
}

#[derive(Debug)]
pub struct Workspace {
    /// The roots' common directory. Paths in the inventory are relative to it.
    pub(super) base: PathBuf,
    /// By their absolute paths.
    pub(super) roots: BTreeMap<PathBuf, Root>,
    pub(super) policy: Policy,
    /// The way from the top of the project down to `base`.
    base_in_project: PathBuf,
}

impl Workspace {
    /// Opens `paths`, or the current directory if there are none.
    pub fn open(paths: &[PathBuf], policy: Policy) -> Result<Self, RootError> {
        let here = [PathBuf::from(".")];
        let mut roots = BTreeMap::new();
        for path in if paths.is_empty() { &here } else { paths } {
            let root = Root::open(path).map_err(|source| RootError {
                path: path.clone(),
                source,
            })?;
            roots.entry(root.absolute.clone()).or_insert(root);
        }
        let directories = roots.values().map(|root| root.directory().to_owned());
        let base = directories.reduce(common_directory).unwrap_or_default();
        if !base.has_root() {
            return Err(RootError {
                path: paths[paths.len() - 1].clone(),
                source: io::Error::other("the paths are not all on one drive"),
            });
        }
        let project = match Repository::around(&base, policy.git_directory.as_ref()) {
            Some(repository) => repository.work_tree,
            None => policy.caller.clone(),
        };
        let base_in_project = base.strip_prefix(project).unwrap_or(Path::new(""));
        Ok(Self {
            base_in_project: base_in_project.to_owned(),
            base,
            roots,
            policy,
        })
    }

    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// The text of a file of the inventory, with any secrets still in it.
    pub fn read(&self, path: &Path) -> Result<String, Skip> {
        read::text(&self.base.join(path))
    }

    /// The path by which the caller can open a path of the inventory.
    pub fn display(&self, path: &Path) -> PathBuf {
        let absolute = self.base.join(path);
        match self.root_of(&absolute) {
            Some(root) => root.display(&absolute),
            None => path.to_owned(),
        }
    }

    /// As [`Self::display`], with a slash at the end.
    pub fn display_directory(&self, path: &Path) -> PathBuf {
        let shown = self.display(path);
        if shown.as_os_str().is_empty() {
            "./".into()
        } else {
            paths::with_slashes(shown.join(""))
        }
    }

    pub fn display_skipped(&self, skipped: &Skipped) -> PathBuf {
        if skipped.is_directory {
            self.display_directory(&skipped.path)
        } else {
            self.display(&skipped.path)
        }
    }

    /// A path of the inventory from the top of its project, whichever root led to it. That top is
    /// its repository's, or else the current directory.
    pub fn path_in_project<'a>(&self, path: &'a Path) -> Cow<'a, Path> {
        if self.base_in_project.as_os_str().is_empty() {
            path.into()
        } else {
            paths::with_slashes(self.base_in_project.join(path)).into()
        }
    }

    /// Whether a path of the inventory is one that the caller named.
    pub fn is_root(&self, path: &Path) -> bool {
        self.roots.contains_key(&self.base.join(path))
    }

    /// Whether `path` is a root, is directly in one, or is on the way to one.
    pub fn is_at_top(&self, path: &Path) -> bool {
        let absolute = self.base.join(path);
        let mut itself_and_parent = absolute.ancestors().take(2);
        self.root_of(&absolute).is_none()
            || itself_and_parent.any(|path| self.roots.contains_key(path))
    }

    /// The instruction files that apply to `path`, outermost first, as the caller would open them.
    pub fn instructions_for(&self, path: &Path) -> Vec<PathBuf> {
        let absolute = self.base.join(path);
        let Some(root) = self.root_of(&absolute) else {
            return Vec::new();
        };
        let top = match Repository::around(root.directory(), self.policy.git_directory.as_ref()) {
            Some(repository) => repository.work_tree,
            None => root.directory().to_owned(),
        };
        let mut found = Vec::new();
        let mut as_typed = root.display(&absolute);
        let above = absolute.ancestors().skip(1);
        for directory in above.take_while(|directory| directory.starts_with(&top)) {
            step_up(&mut as_typed);
            for name in INSTRUCTION_FILES.iter().rev() {
                let file = directory.join(name);
                if file.is_file() {
                    found.push(spelling_that_opens(
                        paths::with_slashes(as_typed.join(name)),
                        file,
                    ));
                }
            }
        }
        found.reverse();
        found
    }

    /// The innermost root at or above a path.
    pub(super) fn root_of(&self, absolute: &Path) -> Option<&Root> {
        absolute.ancestors().find_map(|above| self.roots.get(above))
    }
}

fn common_directory(a: PathBuf, b: PathBuf) -> PathBuf {
    let pairs = a.components().zip(b.components());
    pairs.take_while(|(a, b)| a == b).map(|(a, _)| a).collect()
}

fn step_up(path: &mut PathBuf) {
    if path.file_name().is_some() {
        path.pop();
    } else {
        path.push("..");
    }
}

/// Above a root that is a link, the caller's way of spelling a path leads somewhere else.
fn spelling_that_opens(as_typed: PathBuf, absolute: PathBuf) -> PathBuf {
    if as_typed.canonicalize().ok() == absolute.canonicalize().ok() {
        as_typed
    } else {
        absolute
    }
}
