//! The calls that differ between operating systems. None of them follows a link or waits on a pipe.

mod entry;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub(super) use entry::{DirectoryEntry, EntryKind};
#[cfg(unix)]
pub(super) use unix::{OpenDirectory, kind_of, open_file};
#[cfg(windows)]
pub(super) use windows::{OpenDirectory, kind_of, open_file};
