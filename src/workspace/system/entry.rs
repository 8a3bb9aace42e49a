//! What a directory lists.

use std::ffi::OsString;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Directory,
    Symlink,
    #[cfg_attr(
        windows,
        expect(dead_code, reason = "a Windows folder has no pipes or devices")
    )]
    Special,
}

pub struct DirectoryEntry {
    pub name: OsString,
    pub kind: EntryKind,
}
