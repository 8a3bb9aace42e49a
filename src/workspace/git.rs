//! What git knows of a work tree: the settings that bear on ignoring, and which files it tracks.
//!
//! The `gix` crates read git's files. Git itself is never run, and nothing is read until needed.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use gix_config::file::{Metadata, includes, init};
use gix_config::path::interpolate;
use gix_config::{File as Config, Source};
use gix_ignore::glob::pattern::Case;

use super::read;
use crate::paths;

/// A repository that `GIT_DIR` names, and whose work tree may have no `.git`.
#[derive(Clone, Debug)]
pub struct GitDirectory {
    path: PathBuf,
    work_tree: PathBuf,
}

impl GitDirectory {
    /// As in git, the work tree is the one given, else `core.worktree`, else the current directory.
    pub fn new(path: &Path, work_tree: Option<PathBuf>) -> Option<Self> {
        let path = path.canonicalize().ok()?;
        let work_tree = work_tree
            .or_else(|| Some(path.join(path_setting(&load_config(&path), "core.worktree")?)))
            .unwrap_or_else(|| ".".into());
        Some(Self {
            path,
            work_tree: work_tree.canonicalize().ok()?,
        })
    }
}

pub(super) struct Repository {
    pub work_tree: PathBuf,
    git_directory: PathBuf,
    settings: OnceLock<Settings>,
    /// `None` inside if there is no index, or it cannot be read. Then nothing counts as tracked.
    index: OnceLock<Option<gix_index::File>>,
}

struct Settings {
    case: Case,
    excludes_file: Option<PathBuf>,
    object_hash: gix_hash::Kind,
}

impl Repository {
    /// The repository whose work tree starts at `directory`, if there is one.
    pub fn at(directory: &Path, has_dot_git: bool, named: Option<&GitDirectory>) -> Option<Self> {
        let git_directory = match named {
            Some(named) if named.work_tree == directory => named.path.clone(),
            _ if has_dot_git => git_directory_of(directory),
            _ => return None,
        };
        Some(Self {
            work_tree: directory.to_owned(),
            git_directory,
            settings: OnceLock::new(),
            index: OnceLock::new(),
        })
    }

    /// The innermost repository whose work tree holds `directory`.
    pub fn around(directory: &Path, named: Option<&GitDirectory>) -> Option<Self> {
        directory
            .ancestors()
            .find_map(|above| Self::at(above, above.join(".git").exists(), named))
    }

    /// Whether ignore rules heed the case of letters.
    pub fn case(&self) -> Case {
        self.settings().case
    }

    /// The files of rules that apply to the whole work tree, weakest first.
    pub fn exclude_files(&self) -> impl Iterator<Item = PathBuf> {
        let configured = self.settings().excludes_file.as_ref();
        let configured = configured.map(|file| self.work_tree.join(file));
        let own = common_directory(&self.git_directory).join("info/exclude");
        configured.into_iter().chain([own])
    }

    /// Whether `path` is a tracked file, or a submodule.
    pub fn tracks(&self, path: &Path) -> bool {
        let path = paths::bytes_below(path, &self.work_tree);
        self.index()
            .is_some_and(|index| index.entry_by_path((*path).into()).is_some())
    }

    /// Whether `directory` holds a submodule, or a tracked file that is `wanted`.
    pub fn tracks_any_below(&self, directory: &Path, wanted: fn(&Path) -> bool) -> bool {
        let Some(index) = self.index() else {
            return false;
        };
        let prefix = [&paths::bytes_below(directory, &self.work_tree), &b"/"[..]].concat();
        let below = index.prefixed_entries(prefix.as_slice().into());
        below
            .unwrap_or_default()
            .iter()
            .any(|entry| entry.mode.is_submodule() || wanted(paths::from_bytes(entry.path(index))))
    }

    fn settings(&self) -> &Settings {
        self.settings
            .get_or_init(|| Settings::from(&load_config(&self.git_directory)))
    }

    fn index(&self) -> Option<&gix_index::File> {
        self.index.get_or_init(|| self.load_index()).as_ref()
    }

    fn load_index(&self) -> Option<gix_index::File> {
        let path = self.git_directory.join("index");
        if !path.is_file() {
            return None;
        }
        // Checking the index's hash would take longer than reading it.
        let skip_hash = true;
        let object_hash = self.settings().object_hash;
        gix_index::File::at(path, object_hash, skip_hash, Default::default()).ok()
    }
}

impl From<&Config> for Settings {
    fn from(config: &Config) -> Self {
        let case = match config.boolean("core.ignoreCase") {
            Ok(Some(true)) => Case::Fold,
            _ => Case::Sensitive,
        };
        let excludes_file = match config.path("core.excludesFile") {
            Some(_) => path_setting(config, "core.excludesFile"),
            None => gix_path::env::xdg_config("ignore", &mut |name| env::var_os(name)),
        };
        let object_hash = match config.string("extensions.objectFormat") {
            Some(format) if format == "sha256" => gix_hash::Kind::Sha256,
            _ => gix_hash::Kind::Sha1,
        };
        Self {
            case,
            excludes_file,
            object_hash,
        }
    }
}

/// A linked worktree is a second checkout of a repository. A submodule is not one.
pub(super) fn is_linked_worktree(directory: &Path) -> bool {
    git_directory_of(directory).join("commondir").exists()
}

/// Every configuration that git reads for a repository, with what it includes. A file that is
/// damaged is passed over, so that the rules of the others still hold.
fn load_config(git_directory: &Path) -> Config {
    let home = env::home_dir();
    let branch = read_pointer(&git_directory.join("HEAD"), "ref:");
    let branch = branch.and_then(|name| gix_ref::FullName::try_from(name).ok());
    let conditions = includes::conditional::Context {
        git_dir: Some(git_directory),
        branch_name: branch.as_ref().map(AsRef::as_ref),
    };
    let options = init::Options {
        includes: includes::Options::follow(interpolation(home.as_deref()), conditions),
        ..Default::default()
    };

    let mut layers = Vec::new();
    for source in [
        Source::System,
        Source::Git,
        Source::User,
        Source::Local,
        Source::Worktree,
    ] {
        if let Some(path) = config_path(source, git_directory).filter(|path| path.is_file()) {
            let file = Metadata::from(source).at(path);
            layers.extend(Config::from_paths_metadata([file], options).ok().flatten());
        }
    }
    layers.extend(Config::from_env(options).ok().flatten());

    let mut config = Config::default();
    for layer in layers {
        let _ = config.append(layer);
    }
    config
}

fn config_path(source: Source, git_directory: &Path) -> Option<PathBuf> {
    let location = source.storage_location(&mut |name| env::var_os(name))?;
    Some(match source {
        Source::Local => common_directory(git_directory).join(location),
        Source::Worktree => git_directory.join(location),
        _ => location,
    })
}

/// A setting that is a path, with any `~` expanded.
fn path_setting(config: &Config, key: &str) -> Option<PathBuf> {
    let home = env::home_dir();
    let path = config.path(key)?;
    path.interpolate(interpolation(home.as_deref())).ok()
}

fn interpolation(home: Option<&Path>) -> interpolate::Context<'_> {
    interpolate::Context {
        home_dir: home,
        ..Default::default()
    }
}

/// `.git` itself, or where it points when it is a file.
fn git_directory_of(work_tree: &Path) -> PathBuf {
    let dot_git = work_tree.join(".git");
    match read_pointer(&dot_git, "gitdir:") {
        Some(target) => work_tree.join(target),
        None => dot_git,
    }
}

/// Where the files that all of a repository's worktrees share are kept.
fn common_directory(git_directory: &Path) -> PathBuf {
    let common = read_pointer(&git_directory.join("commondir"), "");
    git_directory.join(common.unwrap_or_default())
}

/// What follows `prefix` in one of git's one-line files.
fn read_pointer(file: &Path, prefix: &str) -> Option<String> {
    let text = read::text(file).ok()?;
    Some(text.strip_prefix(prefix)?.trim().to_owned())
}
