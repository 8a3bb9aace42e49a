//! The *walk* lists every eligible file and reads it once, on all cores.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::Scope;
use rayon::slice::ParallelSliceMut;
use rustix::fs::{AtFlags, CWD, Dir, FileType, Mode, OFlags};

use super::inventory::{Entry, Inventory, Skipped};
use super::policy::{Folder, Skip};
use super::{Root, Workspace, read};
use crate::cancel::Cancel;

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

impl Workspace {
    /// The inventory, and a summary of each file in it. After a cancel, both hold what was read so far.
    pub fn walk<S: Skim>(
        &self,
        skim: impl Fn() -> S + Sync,
        cancel: &Cancel,
    ) -> (Inventory, Vec<S::Summary>) {
        let readers = (0..rayon::current_num_threads())
            .map(|_| Mutex::new(None))
            .collect();
        let walk = Walk {
            workspace: self,
            cancel,
            skim: &skim,
            readers,
            entries: AtomicUsize::new(0),
        };
        rayon::scope(|scope| {
            for root in self.roots.values() {
                scope.spawn(|scope| walk.visit_root(scope, root));
            }
        });

        let (mut files, mut skipped) = (Vec::new(), Vec::new());
        for mut reader in walk
            .readers
            .into_iter()
            .filter_map(|reader| reader.into_inner().ok()?)
        {
            files.append(&mut reader.files);
            skipped.append(&mut reader.skipped);
        }
        files.par_sort_unstable_by(|(a, _), (b, _)| a.sort_key().cmp(b.sort_key()));
        skipped.sort_unstable_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        let (entries, summaries) = files.into_iter().unzip();
        (
            Inventory {
                entries,
                skipped,
                overflowed: walk.entries.into_inner() > MAX_ENTRIES,
            },
            summaries,
        )
    }
}

struct Walk<'a, S: Skim> {
    workspace: &'a Workspace,
    cancel: &'a Cancel,
    skim: &'a (dyn Fn() -> S + Sync),
    /// One for each pool thread, so the locks are never contended.
    readers: Vec<Mutex<Option<Reader<S>>>>,
    entries: AtomicUsize,
}

struct Reader<S: Skim> {
    skim: S,
    buffer: Vec<u8>,
    files: Vec<(Entry, S::Summary)>,
    skipped: Vec<Skipped>,
}

impl<'a, S: Skim> Walk<'a, S> {
    fn visit_root<'s>(&'s self, scope: &Scope<'s>, root: &'a Root) {
        match self.workspace.policy.admit_root(root) {
            Err(reason) => self.skip(&root.absolute, root.is_directory, reason),
            Ok(()) if root.is_directory => self.visit(scope, root, None, &root.absolute),
            Ok(()) => self.read(CWD, &root.absolute, &root.absolute),
        }
    }

    fn visit<'s>(
        &'s self,
        scope: &Scope<'s>,
        root: &'a Root,
        parent: Option<&Folder>,
        path: &Path,
    ) {
        if self.cancel.is_raised() || self.entries.load(Ordering::Relaxed) > MAX_ENTRIES {
            return;
        }
        let (handle, listing) = match self.list(path) {
            Ok(found) => found,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return,
            Err(_) => return self.skip(path, true, Skip::Unreadable),
        };
        let policy = &self.workspace.policy;
        let folder = match policy.enter(root, parent, path, &|name| {
            listing.iter().any(|(found, _)| found == name)
        }) {
            Ok(folder) => Arc::new(folder),
            Err(reason) => return self.skip(path, true, reason),
        };

        let mut files = Vec::new();
        for (name, kind) in listing {
            let mut path = PathBuf::with_capacity(folder.path.as_os_str().len() + 1 + name.len());
            path.extend([folder.path.as_os_str(), &name]);
            // A root inside another root is walked as itself, so it counts once.
            if self.workspace.roots.len() > 1 && self.workspace.roots.contains_key(&path) {
                continue;
            }
            match policy.admit(&folder, &path, &name, kind) {
                Err(reason) => self.skip(&path, kind == FileType::Directory, reason),
                Ok(()) if kind == FileType::Directory => {
                    let folder = Arc::clone(&folder);
                    scope.spawn(move |scope| self.visit(scope, root, Some(&folder), &path));
                }
                Ok(()) => files.push((name, path)),
            }
        }

        let read_all = move |handle: &Dir, files: Vec<(OsString, PathBuf)>| {
            let Ok(handle) = handle.fd() else { return };
            files
                .iter()
                .for_each(|(name, path)| self.read(handle, name.as_ref(), path));
        };
        let handle = Arc::new(handle);
        while files.len() > FILES_PER_JOB {
            let (handle, job) = (
                Arc::clone(&handle),
                files.split_off(files.len() - FILES_PER_JOB),
            );
            scope.spawn(move |_| read_all(&handle, job));
        }
        read_all(&handle, files);
    }

    /// A directory's entries, and the open directory, which its files open faster from than by path.
    fn list(&self, path: &Path) -> io::Result<(Dir, Vec<(OsString, FileType)>)> {
        let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let handle: OwnedFd = rustix::fs::open(path, flags, Mode::empty())?;
        let (mut directory, mut listing) = (Dir::new(handle)?, Vec::new());
        while let Some(entry) = directory
            .read()
            .transpose()?
            .filter(|_| listing.len() <= MAX_ENTRIES)
        {
            let name = OsStr::from_bytes(entry.file_name().to_bytes());
            if name == "." || name == ".." {
                continue;
            }
            let kind = match entry.file_type() {
                FileType::Unknown => {
                    rustix::fs::statat(directory.fd()?, name, AtFlags::SYMLINK_NOFOLLOW)
                        .map_or(FileType::Unknown, |stat| {
                            FileType::from_raw_mode(stat.st_mode)
                        })
                }
                known => known,
            };
            listing.push((name.to_owned(), kind));
        }
        self.entries.fetch_add(listing.len(), Ordering::Relaxed);
        Ok((directory, listing))
    }

    fn read(&self, directory: impl AsFd, name: &Path, path: &Path) {
        if self.cancel.is_raised() {
            return;
        }
        let file = match read::open(directory, name) {
            Ok(file) => file,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return,
            Err(_) => return self.skip(path, false, Skip::Unreadable),
        };
        let path = self.relative(path);
        self.with_reader(
            |Reader {
                 skim,
                 buffer,
                 files,
                 skipped,
             }| {
                let feed = |text: &[u8]| skim.feed(text);
                let outcome = read::stream(file, buffer, S::READS_TEXT.then_some(feed));
                let summary = skim.finish(&path);
                match outcome {
                    Ok(bytes) => files.push((Entry { path, bytes }, summary)),
                    Err(reason) => skipped.push(Skipped {
                        path,
                        is_directory: false,
                        reason,
                    }),
                }
            },
        );
    }

    fn skip(&self, path: &Path, is_directory: bool, reason: Skip) {
        self.with_reader(|reader| {
            reader.skipped.push(Skipped {
                path: self.relative(path),
                is_directory,
                reason,
            })
        });
    }

    /// Slices bytes, because comparing components for every file shows in a profile.
    fn relative(&self, path: &Path) -> Box<Path> {
        let rest = &path.as_os_str().as_bytes()[self.workspace.base.as_os_str().len()..];
        Path::new(OsStr::from_bytes(rest.strip_prefix(b"/").unwrap_or(rest))).into()
    }

    fn with_reader(&self, work: impl FnOnce(&mut Reader<S>)) {
        let slot = &self.readers[rayon::current_thread_index().unwrap_or(0)];
        work(
            slot.lock()
                .unwrap_or_else(PoisonError::into_inner)
                .get_or_insert_with(|| Reader {
                    skim: (self.skim)(),
                    buffer: vec![0; read::PIECE_BYTES],
                    files: Vec::new(),
                    skipped: Vec::new(),
                }),
        );
    }
}
