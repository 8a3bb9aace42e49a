//! The calls on Unix, where a file opens relative to its directory.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::fs::{AtFlags, CWD, Dir, FileType, Mode, OFlags};

use super::entry::{DirectoryEntry, EntryKind};

impl From<FileType> for EntryKind {
    fn from(file_type: FileType) -> Self {
        match file_type {
            FileType::RegularFile => Self::File,
            FileType::Directory => Self::Directory,
            FileType::Symlink => Self::Symlink,
            _ => Self::Special,
        }
    }
}

/// An open directory. Its files open faster through it than by their whole paths.
pub struct OpenDirectory(Dir);

impl OpenDirectory {
    pub fn open(path: &Path) -> io::Result<Self> {
        let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let handle = rustix::fs::open(path, flags, Mode::empty())?;
        Ok(Self(Dir::new(handle)?))
    }

    /// Its entries, but no more than `limit` of them.
    pub fn list(&mut self, limit: usize) -> io::Result<Vec<DirectoryEntry>> {
        let mut listing = Vec::new();
        while listing.len() < limit
            && let Some(entry) = self.0.read().transpose()?
        {
            let name = OsStr::from_bytes(entry.file_name().to_bytes());
            if name == "." || name == ".." {
                continue;
            }
            let kind = match entry.file_type() {
                // Some file systems do not give the type in a listing.
                FileType::Unknown => kind_at(self.0.fd()?, name.as_ref()),
                known => Ok(known.into()),
            };
            listing.push(DirectoryEntry {
                name: name.to_owned(),
                kind: kind.unwrap_or(EntryKind::Special),
            });
        }
        Ok(listing)
    }

    pub fn open_file(&self, name: &OsStr) -> io::Result<File> {
        open_at(self.0.fd()?, name.as_ref())
    }
}

pub fn open_file(path: &Path) -> io::Result<File> {
    open_at(CWD, path)
}

pub fn kind_of(path: &Path) -> io::Result<EntryKind> {
    kind_at(CWD, path)
}

fn open_at(directory: impl AsFd, path: &Path) -> io::Result<File> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    Ok(rustix::fs::openat(directory, path, flags, Mode::empty())?.into())
}

fn kind_at(directory: impl AsFd, path: &Path) -> io::Result<EntryKind> {
    let status = rustix::fs::statat(directory, path, AtFlags::SYMLINK_NOFOLLOW)?;
    Ok(FileType::from_raw_mode(status.st_mode).into())
}
