//! The *walk* lists every eligible file and reads it once, on all cores.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::Scope;
use rayon::slice::ParallelSliceMut;

use super::inventory::{Entry, Inventory, Skipped};
use super::policy::{Arrival, Folder};
use super::read;
use super::root::Root;
use super::roots::Workspace;
use super::skip::Skip;
use super::system::{self, DirectoryEntry, EntryKind, OpenDirectory};
use crate::cancel::Cancel;
use crate::paths;

/// A tree with more entries is a disk, not a project.
pub const MAX_ENTRIES: usize = 2_000_000;

/// Files are read in jobs of this many, so that one large directory keeps every core busy.
const FILES_PER_JOB: usize = 16;

/// Looks at each file's text as the walk reads it. Each thread has its own.
pub trait Skim: Send {
    type Summary: Send;

    /// When false, files are read only far enough to tell text from binary.
    const READS_TEXT: bool = true;

    /// Takes the next piece of the current file. It is UTF-8, unless the file holds bad bytes.
    fn feed(&mut self, text: &[u8]);

    /// Sums up the current file, and gets ready for the next.
    fn finish(&mut self, path: &Path) -> Self::Summary;
}

/// For a walk that only wants the inventory.
impl Skim for () {
    type Summary = ();

    const READS_TEXT: bool = false;

    fn feed(&mut self, _: &[u8]) {}

    fn finish(&mut self, _: &Path) {}
}

/// Two ways of looking, in one walk.
impl<A: Skim, B: Skim> Skim for (A, B) {
    type Summary = (A::Summary, B::Summary);

    fn feed(&mut self, text: &[u8]) {
        self.0.feed(text);
        self.1.feed(text);
    }

    fn finish(&mut self, path: &Path) -> Self::Summary {
        (self.0.finish(path), self.1.finish(path))
    }
}

impl Workspace {
    /// The inventory, and a summary of each file in it. After a cancel, both hold what was read.
    pub fn walk<S: Skim>(
        &self,
        new_skim: impl Fn() -> S + Sync,
        cancel: &Cancel,
    ) -> (Inventory, Vec<S::Summary>) {
        let threads = 0..rayon::current_num_threads();
        let walk = Walk {
            workspace: self,
            cancel,
            new_skim: &new_skim,
            readers: threads.map(|_| Mutex::new(None)).collect(),
            entries: AtomicUsize::new(0),
        };
        rayon::scope(|scope| {
            for root in self.roots.values() {
                scope.spawn(|scope| walk.visit_root(scope, root));
            }
        });
        walk.finish()
    }
}

struct Walk<'a, S: Skim> {
    workspace: &'a Workspace,
    cancel: &'a Cancel,
    new_skim: &'a (dyn Fn() -> S + Sync),
    /// One for each pool thread, so the locks are never contended.
    readers: Vec<Mutex<Option<Reader<S>>>>,
    /// How many directory entries have been seen.
    entries: AtomicUsize,
}

/// What one thread reads with, and what it has found.
struct Reader<S: Skim> {
    skim: S,
    buffer: Vec<u8>,
    files: Vec<(Entry, S::Summary)>,
    skipped: Vec<Skipped>,
}

/// An eligible file that is still to be read.
struct Unread {
    name: OsString,
    path: PathBuf,
}

impl<'a, S: Skim> Walk<'a, S> {
    fn visit_root<'s>(&'s self, scope: &Scope<'s>, root: &'a Root) {
        let path = &root.absolute;
        match self.workspace.policy.admit_root(root) {
            Err(reason) => self.skip(path, root.is_directory, reason),
            Ok(()) if root.is_directory => self.visit(scope, Arrival::Named(root), path),
            Ok(()) => self.read(system::open_file(path), path),
        }
    }

    fn visit<'s>(&'s self, scope: &Scope<'s>, arrival: Arrival<'_, 'a>, path: &Path) {
        if self.cancel.is_raised() || self.has_overflowed() {
            return;
        }
        let (directory, listing) = match self.list(path) {
            Ok(found) => found,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return,
            Err(_) => return self.skip(path, true, Skip::Unreadable),
        };
        let has = |name: &str| listing.iter().any(|entry| entry.name == name);
        let folder = match self.workspace.policy.enter(arrival, path, &has) {
            Ok(folder) => Arc::new(folder),
            Err(reason) => return self.skip(path, true, reason),
        };

        let mut files = self.sort_out(scope, &folder, listing);
        let directory = Arc::new(directory);
        while files.len() > FILES_PER_JOB {
            let job = files.split_off(files.len() - FILES_PER_JOB);
            let directory = Arc::clone(&directory);
            scope.spawn(move |_| self.read_all(&directory, &job));
        }
        self.read_all(&directory, &files);
    }

    fn list(&self, path: &Path) -> io::Result<(OpenDirectory, Vec<DirectoryEntry>)> {
        let mut directory = OpenDirectory::open(path)?;
        let listing = directory.list(MAX_ENTRIES + 1)?;
        self.entries.fetch_add(listing.len(), Ordering::Relaxed);
        Ok((directory, listing))
    }

    /// Notes what is skipped, starts a visit to each admitted directory, and returns the files.
    fn sort_out<'s>(
        &'s self,
        scope: &Scope<'s>,
        folder: &Arc<Folder<'a>>,
        listing: Vec<DirectoryEntry>,
    ) -> Vec<Unread> {
        let Workspace { roots, policy, .. } = self.workspace;
        let mut files = Vec::new();
        for DirectoryEntry { name, kind } in listing {
            let mut path = PathBuf::with_capacity(folder.path.as_os_str().len() + 1 + name.len());
            path.extend([folder.path.as_os_str(), &name]);
            // A root inside another root is walked as itself, so that it counts once.
            if roots.len() > 1 && roots.contains_key(&path) {
                continue;
            }
            let is_directory = kind == EntryKind::Directory;
            match policy.admit(folder, &path, &name, kind) {
                Err(reason) => self.skip(&path, is_directory, reason),
                Ok(suspicion) if is_directory => {
                    let folder = Arc::clone(folder);
                    scope.spawn(move |scope| {
                        self.visit(scope, Arrival::Found(&folder, suspicion), &path);
                    });
                }
                Ok(_) => files.push(Unread { name, path }),
            }
        }
        files
    }

    fn read_all(&self, directory: &OpenDirectory, files: &[Unread]) {
        for file in files {
            if self.cancel.is_raised() {
                return;
            }
            self.read(directory.open_file(&file.name), &file.path);
        }
    }

    fn read(&self, opened: io::Result<File>, path: &Path) {
        let file = match opened {
            Ok(file) => file,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return,
            Err(_) => return self.skip(path, false, Skip::Unreadable),
        };
        let path = self.relative(path);
        self.with_reader(|reader| {
            let feed = S::READS_TEXT.then_some(|text: &[u8]| reader.skim.feed(text));
            let outcome = read::stream(file, &mut reader.buffer, feed);
            let summary = reader.skim.finish(&path);
            match outcome {
                Ok(bytes) => reader.files.push((Entry { path, bytes }, summary)),
                Err(reason) => reader.skipped.push(Skipped {
                    path,
                    is_directory: false,
                    reason,
                }),
            }
        });
    }

    fn skip(&self, path: &Path, is_directory: bool, reason: Skip) {
        let skipped = Skipped {
            path: self.relative(path),
            is_directory,
            reason,
        };
        self.with_reader(|reader| reader.skipped.push(skipped));
    }

    fn relative(&self, path: &Path) -> Box<Path> {
        paths::from_bytes(&paths::bytes_below(path, &self.workspace.base)).into()
    }

    fn with_reader(&self, work: impl FnOnce(&mut Reader<S>)) {
        let slot = &self.readers[rayon::current_thread_index().unwrap_or(0)];
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        work(slot.get_or_insert_with(|| Reader {
            skim: (self.new_skim)(),
            buffer: vec![0; read::PIECE_BYTES],
            files: Vec::new(),
            skipped: Vec::new(),
        }));
    }

    fn has_overflowed(&self) -> bool {
        self.entries.load(Ordering::Relaxed) > MAX_ENTRIES
    }

    /// Joins what the threads found, in the order of the paths.
    fn finish(self) -> (Inventory, Vec<S::Summary>) {
        let overflowed = self.has_overflowed();
        let mut files = Vec::new();
        let mut skipped = Vec::new();
        for slot in self.readers {
            if let Ok(Some(mut reader)) = slot.into_inner() {
                files.append(&mut reader.files);
                skipped.append(&mut reader.skipped);
            }
        }
        files.par_sort_unstable_by(|(a, _), (b, _)| a.sort_key().cmp(b.sort_key()));
        skipped.sort_unstable_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        let (entries, summaries) = files.into_iter().unzip();
        let inventory = Inventory {
            entries,
            skipped,
            overflowed,
            was_cancelled: self.cancel.is_raised(),
        };
        (inventory, summaries)
    }
}
