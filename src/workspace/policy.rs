//! The *policy* decides, without reading them, which paths are eligible and why others are skipped.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::filters::Filters;
use super::git::{self, GitDirectory, Repository};
use super::ignores::{IgnoredBy, Ignores};
use super::names::{self, Foreign};
use super::root::Root;
use super::skip::Skip;
use super::system::EntryKind;

/// Each switch widens only its own rule.
#[derive(Clone, Debug)]
pub struct Policy {
    pub hidden: bool,
    pub no_ignore: bool,
    pub include_dependencies: bool,
    /// Reads credential files, and leaves secrets unmasked.
    pub include_sensitive: bool,
    pub filters: Filters,
    /// Canonical paths that are never searched: `jg`'s configuration, cache and trace.
    pub internal: Vec<PathBuf>,
    pub git_directory: Option<GitDirectory>,
    /// The current directory.
    pub(super) caller: PathBuf,
    /// Whether a file's name is that of a programming language. Languages are known a layer above.
    is_code: fn(&Path) -> bool,
}

/// The rules that a directory is under, and that only what git tracks is excused from.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Suspicion {
    /// Git's rules ignore it. Only tracked code is read, since a tracked file of any other kind is
    /// often a secret that was committed by mistake.
    is_ignored: bool,
    /// It is named as build output is. Any tracked file is read.
    is_output: bool,
}

/// A directory that has been entered, with the rules for what is in it.
pub(super) struct Folder<'a> {
    pub root: &'a Root,
    pub path: PathBuf,
    repository: Option<Arc<Repository>>,
    ignores: Ignores,
    suspicion: Suspicion,
}

/// How the walk came to a directory.
#[derive(Clone, Copy)]
pub(super) enum Arrival<'f, 'a> {
    Named(&'a Root),
    Found(&'f Folder<'a>, Suspicion),
}

impl Policy {
    /// The default rules.
    pub fn new(is_code: fn(&Path) -> bool) -> Self {
        Self {
            hidden: false,
            no_ignore: false,
            include_dependencies: false,
            include_sensitive: false,
            filters: Filters::default(),
            internal: Vec::new(),
            git_directory: None,
            caller: Path::new(".").canonicalize().unwrap_or_default(),
            is_code,
        }
    }

    /// Naming a path lifts the rules that only keep clutter out, and no others.
    pub(super) fn admit_root(&self, root: &Root) -> Result<(), Skip> {
        let path = &root.absolute;
        let name = path.file_name().unwrap_or_default();
        let typed_name = root.typed.file_name().unwrap_or_default();
        if path.iter().any(|part| part == ".git")
            || self.internal.iter().any(|own| path.starts_with(own))
        {
            return Err(Skip::Internal);
        }
        if self.is_sensitive(name, root.is_directory)
            || self.is_sensitive(typed_name, root.is_directory)
            || path.iter().any(|part| self.is_sensitive(part, true))
        {
            return Err(Skip::Sensitive);
        }
        if !root.is_directory && !self.filters.admit_named_file(self.as_from_caller(root)) {
            return Err(Skip::Filtered);
        }
        Ok(())
    }

    /// A root as it was typed, but relative to the current directory if it is below that.
    fn as_from_caller<'r>(&self, root: &'r Root) -> &'r Path {
        match root.absolute.strip_prefix(&self.caller) {
            Ok(below) if root.typed.is_absolute() => below,
            _ => &root.typed,
        }
    }

    /// Decides on an entry of `folder`. For a directory, it returns what its contents are under.
    pub(super) fn admit(
        &self,
        folder: &Folder,
        path: &Path,
        name: &OsStr,
        kind: EntryKind,
    ) -> Result<Suspicion, Skip> {
        let is_directory = kind == EntryKind::Directory;
        if name == ".git" || self.is_internal(path) {
            return Err(Skip::Internal);
        }
        if self.is_sensitive(name, is_directory) {
            return Err(Skip::Sensitive);
        }
        // Filters go first, since no option would bring back what they leave out.
        if !self.passes_filters(folder.root, path, is_directory) {
            return Err(Skip::Filtered);
        }
        let ignored_by = folder.ignores.ignored_by(path, is_directory);
        if ignored_by == Some(IgnoredBy::IgnoreFile) {
            return Err(Skip::Ignored);
        }
        let is_ignored = folder.suspicion.is_ignored || ignored_by.is_some();
        let is_output = match self.apply_rules_of_names(path, name, kind) {
            Err(_) if is_ignored => return Err(Skip::Ignored),
            is_output => is_output? || folder.suspicion.is_output,
        };
        // Git's index is consulted last, so that most searches never load it.
        if is_ignored && !self.is_tracked_code(folder, path, is_directory) {
            return Err(Skip::Ignored);
        }
        if is_output && !is_tracked(folder, path, is_directory) {
            return Err(Skip::Dependency);
        }
        Ok(Suspicion {
            is_ignored,
            is_output,
        })
    }

    /// Enters an admitted directory, which `has` the given names.
    pub(super) fn enter<'a>(
        &self,
        arrival: Arrival<'_, 'a>,
        path: &Path,
        has: &dyn Fn(&str) -> bool,
    ) -> Result<Folder<'a>, Skip> {
        let mut folder = match arrival {
            Arrival::Named(root) => self.folder_of_root(root),
            Arrival::Found(parent, suspicion) => {
                self.check_contents(path, has)?;
                Folder {
                    root: parent.root,
                    path: path.to_owned(),
                    repository: parent.repository.clone(),
                    ignores: parent.ignores.clone(),
                    suspicion,
                }
            }
        };
        if let Some(repository) = Repository::at(path, has(".git"), self.git_directory.as_ref()) {
            if !self.no_ignore {
                folder.ignores.start_repository(&repository);
            }
            // A submodule is part of the project, and has rules of its own.
            if folder.suspicion.is_ignored && is_tracked(&folder, path, false) {
                folder.suspicion.is_ignored = false;
            }
            folder.repository = Some(Arc::new(repository));
            folder.suspicion.is_output = false;
        }
        if !self.no_ignore {
            folder.ignores.enter(path, has);
        }
        Ok(folder)
    }

    /// A root, with the rules that it inherits from above.
    fn folder_of_root<'a>(&self, root: &'a Root) -> Folder<'a> {
        let repository = Repository::around(&root.absolute, self.git_directory.as_ref());
        let ignores = match &repository {
            Some(repository) if !self.no_ignore => Ignores::above(&root.absolute, repository),
            _ => Ignores::default(),
        };
        Folder {
            root,
            path: root.absolute.clone(),
            repository: repository.map(Arc::new),
            ignores,
            suspicion: Suspicion::default(),
        }
    }

    /// The rules that go by what a directory holds.
    fn check_contents(&self, path: &Path, has: &dyn Fn(&str) -> bool) -> Result<(), Skip> {
        if !self.include_dependencies && names::DEPENDENCY_MARKERS.iter().any(|name| has(name)) {
            return Err(Skip::Dependency);
        }
        if has(".git") && git::is_linked_worktree(path) {
            return Err(Skip::Worktree);
        }
        Ok(())
    }

    /// The rules that need nothing of git. Returns whether `path` is named as build output is.
    fn apply_rules_of_names(
        &self,
        path: &Path,
        name: &OsStr,
        kind: EntryKind,
    ) -> Result<bool, Skip> {
        if !self.hidden && names::is_hidden(name) {
            return Err(Skip::Hidden);
        }
        let contents = match kind {
            EntryKind::Symlink => return Err(Skip::Symlink),
            EntryKind::Special => return Err(Skip::Special),
            EntryKind::Directory if !self.include_dependencies => {
                names::foreign_contents(path, &self.caller)
            }
            EntryKind::Directory | EntryKind::File => None,
        };
        if contents == Some(Foreign::Dependencies) {
            return Err(Skip::Dependency);
        }
        Ok(contents == Some(Foreign::Output))
    }

    fn is_internal(&self, path: &Path) -> bool {
        // Comparing bytes is much faster than comparing components.
        let path = path.as_os_str();
        self.internal.iter().any(|own| own.as_os_str() == path)
    }

    fn is_sensitive(&self, name: &OsStr, is_directory: bool) -> bool {
        if self.include_sensitive {
            false
        } else if is_directory {
            names::is_credential_directory(name)
        } else {
            names::is_credential_file(name, self.is_code)
        }
    }

    fn is_tracked_code(&self, folder: &Folder, path: &Path, is_directory: bool) -> bool {
        match &folder.repository {
            Some(repository) if is_directory => {
                repository.tracks(path) || repository.tracks_any_below(path, self.is_code)
            }
            Some(repository) => (self.is_code)(path) && repository.tracks(path),
            None => false,
        }
    }

    fn passes_filters(&self, root: &Root, path: &Path, is_directory: bool) -> bool {
        if self.filters.is_empty() {
            return true;
        }
        let from_root = path.strip_prefix(&root.absolute).unwrap_or(path);
        self.filters
            .admit(from_root, &root.display(path), is_directory)
    }
}

fn is_tracked(folder: &Folder, path: &Path, is_directory: bool) -> bool {
    folder.repository.as_ref().is_some_and(|repository| {
        repository.tracks(path) || is_directory && repository.tracks_any_below(path, |_| true)
    })
}
