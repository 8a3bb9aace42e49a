//! The *inventory* is the sorted list of eligible files, which directories are listed from in pages.

use std::collections::BTreeMap;
use std::ops::Index;
use std::path::Path;

use super::skip::Skip;
use crate::paths;

/// A listing costs this many entries at a time, however large the directory.
pub const PAGE_ENTRIES: usize = 128;

/// A file's place in the inventory. Ids order as paths do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub usize);

#[derive(Debug)]
pub struct Entry {
    /// Relative to the roots' common directory.
    pub path: Box<Path>,
    pub bytes: u64,
}

impl Entry {
    pub(super) fn sort_key(&self) -> &[u8] {
        self.path.as_os_str().as_encoded_bytes()
    }
}

/// A path that is not searched. A directory stands for everything below it.
#[derive(Debug)]
pub struct Skipped {
    pub path: Box<Path>,
    pub is_directory: bool,
    pub reason: Skip,
}

#[derive(Debug, Default)]
pub struct Inventory {
    /// In byte order, so that the files below a directory are neighbours.
    pub(super) entries: Vec<Entry>,
    pub skipped: Vec<Skipped>,
    /// The walk stopped at [`MAX_ENTRIES`](super::MAX_ENTRIES).
    pub overflowed: bool,
    /// The walk was cancelled, and may have missed files.
    pub was_cancelled: bool,
}

/// A directory that has eligible files below it. Directories order as a depth-first walk meets them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Directory {
    first: usize,
    /// The length of its path, with the final slash.
    prefix: usize,
    end: usize,
}

impl Directory {
    /// Every file below it, at any depth.
    pub fn files(self) -> impl ExactSizeIterator<Item = FileId> + Clone {
        (self.first..self.end).map(FileId)
    }

    pub fn contains(self, file: FileId) -> bool {
        (self.first..self.end).contains(&file.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listed {
    File(FileId),
    Directory(Directory),
}

/// Where the next page of a listing starts.
#[derive(Clone, Copy, Debug)]
pub struct Cursor(usize);

#[derive(Debug)]
pub struct Page {
    pub entries: Vec<Listed>,
    /// `None` once the directory has run out of entries.
    pub next: Option<Cursor>,
}

impl Inventory {
    pub fn new(mut entries: Vec<Entry>) -> Self {
        entries.sort_unstable_by(|a, b| a.sort_key().cmp(b.sort_key()));
        Self {
            entries,
            ..Self::default()
        }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Whether the walk saw every path, so that what it did not find is not there.
    pub fn is_whole(&self) -> bool {
        !self.overflowed && !self.was_cancelled
    }

    /// The roots' common directory.
    pub fn top(&self) -> Directory {
        Directory {
            first: 0,
            prefix: 0,
            end: self.entries.len(),
        }
    }

    pub fn path(&self, listed: Listed) -> &Path {
        match listed {
            Listed::File(id) => &self[id].path,
            Listed::Directory(Directory { prefix: 0, .. }) => Path::new(""),
            Listed::Directory(Directory { first, prefix, .. }) => {
                paths::from_bytes(&self.entries[first].sort_key()[..prefix - 1])
            }
        }
    }

    /// One page of a directory's own entries: the first, or the one at `cursor`.
    pub fn page(&self, directory: Directory, cursor: Option<Cursor>) -> Page {
        let mut at = cursor.map_or(directory.first, |cursor| cursor.0);
        let mut entries = Vec::new();
        while at < directory.end && entries.len() < PAGE_ENTRIES {
            let path = self.entries[at].sort_key();
            let Some(slash) = memchr::memchr(b'/', &path[directory.prefix..]) else {
                entries.push(Listed::File(FileId(at)));
                at += 1;
                continue;
            };
            let prefix = &path[..=directory.prefix + slash];
            let end = at
                + self.entries[at..directory.end]
                    .partition_point(|e| e.sort_key().starts_with(prefix));
            entries.push(Listed::Directory(Directory {
                first: at,
                prefix: prefix.len(),
                end,
            }));
            at = end;
        }
        Page {
            entries,
            next: (at < directory.end).then_some(Cursor(at)),
        }
    }

    /// A directory's own entries, paged in as they are consumed.
    pub fn list(&self, directory: Directory) -> impl Iterator<Item = Listed> {
        let pages = std::iter::successors(Some(self.page(directory, None)), move |page| {
            Some(self.page(directory, Some(page.next?)))
        });
        pages.flat_map(|page| page.entries)
    }

    /// Up to `count` files on both sides of `file` in the order of paths, nearest first.
    pub fn neighbours(&self, file: FileId, count: usize) -> impl Iterator<Item = FileId> {
        let total = self.entries.len();
        let at_each_distance = (1..total)
            .flat_map(move |distance| [file.0.checked_sub(distance), Some(file.0 + distance)]);
        at_each_distance
            .flatten()
            .filter(move |&at| at < total)
            .map(FileId)
            .take(count)
    }

    pub fn skip_counts(&self) -> BTreeMap<Skip, usize> {
        let mut counts = BTreeMap::new();
        for skipped in &self.skipped {
            *counts.entry(skipped.reason).or_default() += 1;
        }
        counts
    }
}

impl Index<FileId> for Inventory {
    type Output = Entry;

    fn index(&self, id: FileId) -> &Entry {
        &self.entries[id.0]
    }
}
