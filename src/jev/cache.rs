//! The answer *cache*: one small file of numbers for each request, named by the request's hash.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::pending::Answered;
use crate::private;

/// Part of every name, so that a change of format is a miss and not a misreading.
const SCHEMA: &str = "jg-answers-2";
const LIFETIME: Duration = Duration::from_secs(7 * 24 * 60 * 60);
const MAX_BYTES: u64 = 256 << 20;
const BLOCK_BYTES: u64 = 4 << 10;
const MAX_ENTRY_BYTES: u64 = 64 << 10;

/// Entries are spread over folders by their first two hex digits. Each holds its share of the
/// limit, so that a trim reads 1/256 of the cache.
const SHARDS: u64 = 256;
/// An entry's name is a SHA-256 in hex. It has this one until it is written whole.
const DRAFT_PREFIX: &str = ".jg-draft-";
const NAME_BYTES: usize = 64;
/// About one write in this many trims its folder.
const WRITES_PER_TRIM: u8 = 16;

#[derive(Debug, Serialize, Deserialize)]
pub struct Remembered {
    pub answered: Answered,
    /// What the client had learned by then, so that a repeat plans the same requests.
    pub capacity: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    /// Seconds since 1970.
    time: u64,
    #[serde(flatten)]
    remembered: Remembered,
}

/// Either is a miss and a warning.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CacheTrouble {
    Corrupt,
    Unusable(String),
}

#[derive(Debug, Default)]
pub struct CacheState {
    pub entries: usize,
    pub bytes: u64,
}

#[derive(Clone, Debug)]
pub struct Cache {
    pub folder: PathBuf,
}

impl Cache {
    /// Where the answers to a request are kept. The model is part of the request.
    pub fn locate(&self, url: &str, request: &str) -> PathBuf {
        let digest = [SCHEMA, url, request]
            .iter()
            .fold(Sha256::new(), |hash, part| {
                hash.chain_update(part).chain_update([0])
            });
        let name: String = digest
            .finalize()
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        self.folder.join(&name[..2]).join(name)
    }

    /// `shape` is the number of answers that each item needs.
    pub fn get(
        &self,
        file: &Path,
        shape: impl Iterator<Item = usize>,
    ) -> Result<Option<Remembered>, CacheTrouble> {
        let mut bytes = Vec::new();
        match fs::File::open(file)
            .and_then(|file| file.take(MAX_ENTRY_BYTES).read_to_end(&mut bytes))
        {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(unusable)?,
        };
        let entry: Entry = serde_json::from_slice(&bytes).map_err(|_| CacheTrouble::Corrupt)?;
        if !entry
            .remembered
            .answered
            .answers
            .iter()
            .map(Vec::len)
            .eq(shape)
        {
            return Err(CacheTrouble::Corrupt);
        }
        Ok(now()
            .checked_sub(entry.time)
            .is_some_and(|age| age < LIFETIME.as_secs())
            .then_some(entry.remembered))
    }

    pub fn put(&self, file: &Path, remembered: Remembered) -> Result<(), CacheTrouble> {
        let shard = file.parent().unwrap_or(&self.folder);
        let write = || {
            private::create_folder(shard)?;
            let mut draft = tempfile::NamedTempFile::with_prefix_in(DRAFT_PREFIX, shard)?;
            draft.write_all(&serde_json::to_vec(&Entry {
                time: now(),
                remembered,
            })?)?;
            draft.persist(file).map(drop).map_err(io::Error::from)
        };
        let is_broken_link = || self.folder.is_symlink() && !self.folder.exists();
        match write() {
            // `clear` took the folder away meanwhile, and this answer with it.
            Err(error) if error.kind() == io::ErrorKind::NotFound && !is_broken_link() => {
                return Ok(());
            }
            written => written.map_err(unusable)?,
        }
        if fastrand::u8(..WRITES_PER_TRIM) == 0 {
            trim(shard, MAX_BYTES / SHARDS);
        }
        Ok(())
    }

    /// Deletes the entries and nothing else, since the folder may be a link to one that is shared.
    pub fn clear(&self) -> io::Result<()> {
        for shard in self.shards() {
            for file in files_in(&shard) {
                match fs::remove_file(file.path) {
                    Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                    _ => {}
                }
            }
            // It stays if a search has just written to it.
            let _ = fs::remove_dir(shard);
        }
        if !self.folder.is_symlink() {
            let _ = fs::remove_dir(&self.folder);
        }
        Ok(())
    }

    fn shards(&self) -> impl Iterator<Item = PathBuf> {
        (0..SHARDS).map(|number| self.folder.join(format!("{number:02x}")))
    }

    /// What the cache holds, if it can be written.
    pub fn state(&self) -> io::Result<CacheState> {
        private::create_folder(&self.folder)?;
        tempfile::tempfile_in(&self.folder)?;
        let files = self.shards().flat_map(|shard| files_in(&shard));
        Ok(files.fold(CacheState::default(), |sum, file| CacheState {
            entries: sum.entries + 1,
            bytes: sum.bytes + file.bytes,
        }))
    }
}

struct Stored {
    path: PathBuf,
    age: Duration,
    /// On disk, where a small file takes a whole block.
    bytes: u64,
}

/// The entries and drafts in a shard.
fn files_in(shard: &Path) -> Vec<Stored> {
    let stored = |entry: fs::DirEntry| {
        let found = entry.metadata().ok()?;
        let age = found.modified().ok()?.elapsed().unwrap_or_default();
        Some(Stored {
            path: entry.path(),
            age,
            bytes: found.len().next_multiple_of(BLOCK_BYTES),
        })
    };
    fs::read_dir(shard)
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| is_own_name(&entry.file_name().to_string_lossy()))
        .filter_map(stored)
        .collect()
}

fn is_own_name(name: &str) -> bool {
    let is_hash = name.len() == NAME_BYTES && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hash || name.starts_with(DRAFT_PREFIX)
}

/// Deletes what has expired, and the oldest of the rest, leaving room for the writes until the next trim.
fn trim(shard: &Path, limit: u64) {
    let mut files = files_in(shard);
    files.sort_by_key(|file| file.age);
    let mut bytes = 0;
    for file in files {
        bytes += file.bytes;
        if file.age > LIFETIME || bytes > limit / 4 * 3 {
            // Another search may have deleted it first.
            let _ = fs::remove_file(file.path);
        }
    }
}

fn unusable(error: io::Error) -> CacheTrouble {
    CacheTrouble::Unusable(error.kind().to_string())
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_secs()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trim_deletes_expired_entries_and_then_the_oldest() {
        let shard = tempfile::tempdir().unwrap();
        let aged = |hours: u64| shard.path().join(format!("{hours:064}"));
        for hours in [0, 1, 2, 8 * 24] {
            let mut file = fs::File::create(aged(hours)).unwrap();
            file.write_all(&[0; 1 << 16]).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(hours * 3600))
                .unwrap();
        }
        trim(shard.path(), u64::MAX);
        assert_eq!(files_in(shard.path()).len(), 3);
        trim(shard.path(), 3 << 16);
        assert!(aged(1).exists() && !aged(2).exists());
    }
}
