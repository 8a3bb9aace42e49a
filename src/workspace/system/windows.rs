//! The calls on Windows, where a junction counts as a link.

use std::ffi::OsStr;
use std::fs::{self, File, FileType, ReadDir};
use std::io;
use std::path::{Path, PathBuf};

use super::entry::{DirectoryEntry, EntryKind};

impl From<FileType> for EntryKind {
    fn from(file_type: FileType) -> Self {
        if file_type.is_symlink() {
            Self::Symlink
        } else if file_type.is_dir() {
            Self::Directory
        } else {
            Self::File
        }
    }
}

pub struct OpenDirectory {
    path: PathBuf,
    entries: ReadDir,
}

impl OpenDirectory {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            entries: fs::read_dir(path)?,
        })
    }

    /// Its entries, but no more than `limit` of them.
    pub fn list(&mut self, limit: usize) -> io::Result<Vec<DirectoryEntry>> {
        let mut listing = Vec::new();
        for entry in self.entries.by_ref().take(limit) {
            let entry = entry?;
            listing.push(DirectoryEntry {
                name: entry.file_name(),
                kind: entry.file_type()?.into(),
            });
        }
        Ok(listing)
    }

    /// The listing has just said that it is no link.
    pub fn open_file(&self, name: &OsStr) -> io::Result<File> {
        File::open(self.path.join(name))
    }
}

/// The flag that opens a link itself would also keep a cloud drive from fetching a file, so this looks first.
pub fn open_file(path: &Path) -> io::Result<File> {
    match kind_of(path)? {
        EntryKind::Symlink => Err(io::Error::other("it is a link")),
        _ => File::open(path),
    }
}

pub fn kind_of(path: &Path) -> io::Result<EntryKind> {
    Ok(fs::symlink_metadata(path)?.file_type().into())
}
