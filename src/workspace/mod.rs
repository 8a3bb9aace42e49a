//! The *workspace* is what a search may read: some roots, and the rules that apply below them.
//!
//! Every read goes through this module. [`Workspace::walk`] yields the one [`Inventory`] of eligible
//! files, [`Workspace::snapshot`] reads one of them, and a [`Recheck`] tells whether that still holds.

mod filters;
mod ignores;
mod inventory;
mod policy;
mod read;
mod recheck;
pub mod secrets;
mod snapshot;
mod walk;

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

pub use filters::Filters;
pub use inventory::{Directory, Entry, FileId, Inventory, Listed, PAGE_ENTRIES, Page, Skipped};
pub use policy::{Policy, Skip};
pub use read::MAX_FILE_BYTES;
pub use recheck::Recheck;
pub use snapshot::Snapshot;
pub use walk::{MAX_ENTRIES, Skim};

/// Files in which a project leaves instructions for coding agents.
const INSTRUCTION_FILES: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot search {path:?}")]
    Root { path: PathBuf, source: io::Error },
    #[error("bad glob {pattern:?}: {problem}")]
    Glob { pattern: String, problem: String },
    #[error("{0} (types are ripgrep's, such as py, rust, ts and go)")]
    FileType(ignore::Error),
}

/// A path that the caller named.
#[derive(Debug)]
struct Root {
    /// As the caller wrote it, less any `./`.
    typed: PathBuf,
    absolute: PathBuf,
    is_directory: bool,
}

impl Root {
    fn open(path: &Path) -> io::Result<Self> {
        let absolute = path.canonicalize()?;
        let kind = absolute.metadata()?.file_type();
        if kind.is_dir() {
            fs::read_dir(&absolute)?;
        } else if !kind.is_file() {
            return Err(io::Error::other("not a regular file or directory"));
        }
        let typed = path
            .components()
            .filter(|part| *part != Component::CurDir)
            .collect();
        Ok(Self {
            typed,
            absolute,
            is_directory: kind.is_dir(),
        })
    }

    /// The root itself, or the directory that holds it.
    fn directory(&self) -> &Path {
        self.absolute
            .parent()
            .filter(|_| !self.is_directory)
            .unwrap_or(&self.absolute)
    }

    /// How the caller would name a path at or below this root.
    fn display(&self, absolute: &Path) -> PathBuf {
        self.typed
            .components()
            .chain(
                absolute
                    .strip_prefix(&self.absolute)
                    .unwrap_or(absolute)
                    .components(),
            )
            .collect()
    }
}

#[derive(Debug)]
pub struct Workspace {
    /// The roots' common directory. Paths in the inventory are relative to it.
    base: PathBuf,
    roots: BTreeMap<PathBuf, Root>,
    policy: Policy,
}

impl Workspace {
    /// Opens `paths`, or the current directory if there are none.
    pub fn open(paths: &[PathBuf], policy: Policy) -> Result<Self, Error> {
        let here = [PathBuf::from(".")];
        let mut roots = BTreeMap::new();
        for path in if paths.is_empty() { &here } else { paths } {
            let root = Root::open(path).map_err(|source| Error::Root {
                path: path.clone(),
                source,
            })?;
            roots.entry(root.absolute.clone()).or_insert(root);
        }
        let common = |a: PathBuf, b: PathBuf| {
            a.components()
                .zip(b.components())
                .take_while(|(a, b)| a == b)
                .map(|(part, _)| part)
                .collect()
        };
        let base = roots
            .values()
            .map(|root| root.directory().to_owned())
            .reduce(common)
            .unwrap_or_default();
        Ok(Self {
            base,
            roots,
            policy,
        })
    }

    /// The path by which the caller can open a path of the inventory.
    pub fn display(&self, path: &Path) -> PathBuf {
        let absolute = self.base.join(path);
        self.root_of(&absolute)
            .map_or_else(|| path.to_owned(), |root| root.display(&absolute))
    }

    /// Whether `path` is a root, or no more than `depth` levels below one.
    pub fn is_near_root(&self, path: &Path, depth: usize) -> bool {
        let absolute = self.base.join(path);
        self.root_of(&absolute).is_none()
            || absolute
                .ancestors()
                .take(depth + 1)
                .any(|above| self.roots.contains_key(above))
    }

    /// A file's text with its secrets still in it: for ranking, never for sending or showing.
    pub fn unmasked_text(&self, path: &Path) -> Result<String, Skip> {
        read::whole(&self.base.join(path)).map(read::decode)
    }

    pub fn snapshot(&self, path: &Path) -> Result<Snapshot, Skip> {
        read::whole(&self.base.join(path))
            .map(|bytes| Snapshot::new(bytes, !self.policy.include_sensitive))
    }

    /// The instruction files that apply to `path`, outermost first, as the caller would open them.
    pub fn instructions_for(&self, path: &Path) -> Vec<PathBuf> {
        let absolute = self.base.join(path);
        let Some(root) = self.root_of(&absolute) else {
            return Vec::new();
        };
        let top = ignores::repository_of(root.directory()).unwrap_or(root.directory());
        let (mut shown, mut found) = (root.display(&absolute), Vec::new());
        for directory in absolute
            .ancestors()
            .skip(1)
            .take_while(|above| above.starts_with(top))
        {
            if shown.file_name().is_some() {
                shown.pop();
            } else {
                shown.push("..");
            }
            let names = INSTRUCTION_FILES
                .iter()
                .rev()
                .filter(|name| directory.join(name).is_file());
            found.extend(names.map(|name| shown.join(name)));
        }
        found.reverse();
        found
    }

    /// The innermost root at or above a path.
    fn root_of(&self, absolute: &Path) -> Option<&Root> {
        absolute.ancestors().find_map(|above| self.roots.get(above))
    }
}
