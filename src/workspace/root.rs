//! A *root* is a file or directory that the caller named.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use crate::paths;

#[derive(Debug)]
pub(super) struct Root {
    /// As the caller wrote it, less any `./`.
    pub typed: PathBuf,
    /// With its links resolved.
    pub absolute: PathBuf,
    pub is_directory: bool,
}

impl Root {
    pub fn open(path: &Path) -> io::Result<Self> {
        let absolute = path.canonicalize()?;
        let kind = absolute.metadata()?.file_type();
        if kind.is_dir() {
            fs::read_dir(&absolute)?;
        } else if !kind.is_file() {
            return Err(io::Error::other("not a regular file or directory"));
        }
        let parts = path.components();
        Ok(Self {
            typed: parts.filter(|part| *part != Component::CurDir).collect(),
            absolute,
            is_directory: kind.is_dir(),
        })
    }

    /// The root itself, or the directory that holds it.
    pub fn directory(&self) -> &Path {
        match self.absolute.parent() {
            Some(parent) if !self.is_directory => parent,
            _ => &self.absolute,
        }
    }

    /// How the caller would name a path at or below this root.
    pub fn display(&self, absolute: &Path) -> PathBuf {
        let below = absolute.strip_prefix(&self.absolute).unwrap_or(absolute);
        paths::with_slashes(self.typed.components().chain(below.components()).collect())
    }
}
