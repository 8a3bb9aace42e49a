//! The *policy* decides, from names alone, which paths are eligible and why the others are skipped.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rustix::fs::FileType;

use super::filters::Filters;
use super::ignores::{self, Ignores};
use super::{Root, secrets};

/// Dependencies wherever they stand.
const DEPENDENCY_NAMES: &[&str] = &[
    "node_modules",
    "bower_components",
    "__pycache__",
    "site-packages",
];
/// A directory that holds one of these is a cache or a virtual environment, whatever its name.
const DEPENDENCY_MARKERS: &[&str] = &["CACHEDIR.TAG", "pyvenv.cfg", "conda-meta"];
/// Output at a root or beside a manifest, and ordinary source directories elsewhere.
const OUTPUT_NAMES: &[&str] = &["vendor", "build", "dist", "target", "coverage"];
const SOURCE_PACKAGE_MARKERS: &[&str] = &["__init__.py", "mod.rs"];
#[rustfmt::skip]
const MANIFESTS: &[&str] = &[
    "Cargo.toml", "package.json", "pyproject.toml", "setup.py", "setup.cfg", "go.mod", "pom.xml", "build.gradle",
    "build.gradle.kts", "build.sbt", "composer.json", "Gemfile", "Package.swift", "pubspec.yaml", "mix.exs",
];

#[rustfmt::skip]
const CREDENTIAL_NAMES: &[&str] = &[
    ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".htpasswd", ".git-credentials", ".dockercfg",
    ".s3cfg", ".boto", ".vault-token", "credentials.json", "credentials.toml", "credentials.yml", "credentials.yaml",
    ".credentials.json", "secrets.json", "secrets.toml", "secrets.yml", "secrets.yaml", "kubeconfig",
    "application_default_credentials.json", "service-account.json", "service_account.json",
];
const CREDENTIAL_PREFIXES: &[&str] = &[".env", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
#[rustfmt::skip]
const CREDENTIAL_SUFFIXES: &[&str] = &[
    ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".env", ".tfvars", ".tfstate",
    ".tfstate.backup",
];
const CREDENTIAL_DIRECTORIES: &[&str] = &[".ssh", ".aws", ".azure", ".gnupg", ".kube"];

/// Why a path is not searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    Ignored,
    Hidden,
    Dependency,
    Sensitive,
    Filtered,
    Binary,
    TooLarge,
    Symlink,
    Special,
    Worktree,
    /// `.git`, or one of `jg`'s own files.
    Internal,
    Unreadable,
}

impl Skip {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ignored => "ignored",
            Self::Hidden => "hidden",
            Self::Dependency => "dependency",
            Self::Sensitive => "sensitive",
            Self::Filtered => "filtered",
            Self::Binary => "binary",
            Self::TooLarge => "too_large",
            Self::Symlink => "symlink",
            Self::Special => "special",
            Self::Worktree => "worktree",
            Self::Internal => "internal",
            Self::Unreadable => "unreadable",
        }
    }

    /// The option that lifts this skip.
    pub fn lifted_by(self) -> Option<&'static str> {
        match self {
            Self::Ignored => Some("--no-ignore"),
            Self::Hidden => Some("--hidden"),
            Self::Dependency => Some("--include-dependencies"),
            Self::Sensitive => Some("--include-sensitive"),
            _ => None,
        }
    }
}

/// Each switch widens only its own rule.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub hidden: bool,
    pub no_ignore: bool,
    pub include_dependencies: bool,
    /// Reads credential files, and leaves secrets unmasked.
    pub include_sensitive: bool,
    pub filters: Filters,
    /// Canonical paths that are never searched: `jg`'s configuration, cache and trace.
    pub internal: Vec<PathBuf>,
}

/// A directory that has been entered, with the rules for what is in it.
#[derive(Debug)]
pub(super) struct Folder<'a> {
    pub root: &'a Root,
    pub path: PathBuf,
    ignores: Ignores,
}

impl Policy {
    /// Hides the secrets in text that comes from outside the tree, such as the question.
    pub fn mask(&self, text: String) -> String {
        if self.include_sensitive {
            text
        } else {
            secrets::mask(text).text
        }
    }

    /// Naming a path lifts the rules that only keep clutter out, and no others.
    pub(super) fn admit_root(&self, root: &Root) -> Result<(), Skip> {
        let path = &root.absolute;
        let name = path.file_name().unwrap_or_default();
        if path.iter().any(|part| part == ".git")
            || self.internal.iter().any(|own| path.starts_with(own))
        {
            return Err(Skip::Internal);
        }
        let names_credential =
            |path: &Path| is_credential(path.file_name().unwrap_or_default(), root.is_directory);
        let in_credential_directory = path.iter().any(|part| is_credential(part, true));
        if !self.include_sensitive
            && (names_credential(path) || names_credential(&root.typed) || in_credential_directory)
        {
            return Err(Skip::Sensitive);
        }
        if !root.is_directory && !self.filters.admit([name.as_ref(), &root.typed], false) {
            return Err(Skip::Filtered);
        }
        Ok(())
    }

    /// Decides on an entry of `folder` from its name and type.
    pub(super) fn admit(
        &self,
        folder: &Folder,
        path: &Path,
        name: &OsStr,
        kind: FileType,
    ) -> Result<(), Skip> {
        let is_directory = kind == FileType::Directory;
        let skip = if name == ".git"
            || self
                .internal
                .iter()
                .any(|own| own.as_os_str() == path.as_os_str())
        {
            Skip::Internal
        } else if !self.include_sensitive && is_credential(name, is_directory) {
            Skip::Sensitive
        } else if folder.ignores.ignores(path, is_directory) {
            Skip::Ignored
        } else if !self.hidden && name.as_encoded_bytes().starts_with(b".") {
            Skip::Hidden
        } else if kind == FileType::Symlink {
            Skip::Symlink
        } else if !is_directory && kind != FileType::RegularFile {
            Skip::Special
        } else if is_directory
            && !self.include_dependencies
            && is_named_as_dependency(folder, path, name)
        {
            Skip::Dependency
        } else if !self.passes_filters(folder.root, path, is_directory) {
            Skip::Filtered
        } else {
            return Ok(());
        };
        Err(skip)
    }

    /// Enters an admitted directory, which `has` the given names. A root has no `parent`.
    pub(super) fn enter<'a>(
        &self,
        root: &'a Root,
        parent: Option<&Folder>,
        path: &Path,
        has: &dyn Fn(&str) -> bool,
    ) -> Result<Folder<'a>, Skip> {
        if parent.is_some()
            && !self.include_dependencies
            && DEPENDENCY_MARKERS.iter().any(|marker| has(marker))
        {
            return Err(Skip::Dependency);
        }
        if parent.is_some() && has(".git") && ignores::is_linked_worktree(path) {
            return Err(Skip::Worktree);
        }
        let ignores = match parent {
            _ if self.no_ignore => Ignores::default(),
            Some(parent) => parent.ignores.enter(path, has),
            None => Ignores::above(path).enter(path, has),
        };
        Ok(Folder {
            root,
            path: path.to_owned(),
            ignores,
        })
    }

    fn passes_filters(&self, root: &Root, path: &Path, is_directory: bool) -> bool {
        self.filters.is_empty() || {
            let below_root = path.strip_prefix(&root.absolute).unwrap_or(path);
            self.filters
                .admit([below_root, &root.display(path)], is_directory)
        }
    }
}

fn is_named_as_dependency(folder: &Folder, path: &Path, name: &OsStr) -> bool {
    let holds =
        |directory: &Path, names: &[&str]| names.iter().any(|name| directory.join(name).exists());
    DEPENDENCY_NAMES.iter().any(|known| name == *known)
        || OUTPUT_NAMES.iter().any(|known| name == *known)
            && (folder.path == folder.root.absolute || holds(&folder.path, MANIFESTS))
            && !holds(path, SOURCE_PACKAGE_MARKERS)
}

fn is_credential(name: &OsStr, is_directory: bool) -> bool {
    let name = name.as_encoded_bytes();
    let is = |part: Option<&[u8]>, known: &str| {
        part.is_some_and(|part| part.eq_ignore_ascii_case(known.as_bytes()))
    };
    if is_directory {
        return CREDENTIAL_DIRECTORIES
            .iter()
            .any(|known| is(Some(name), known));
    }
    CREDENTIAL_NAMES.iter().any(|known| is(Some(name), known))
        || name == b"credentials"
        || CREDENTIAL_PREFIXES
            .iter()
            .any(|known| is(name.get(..known.len()), known))
        || CREDENTIAL_SUFFIXES
            .iter()
            .any(|known| is(name.get(name.len().saturating_sub(known.len())..), known))
}
