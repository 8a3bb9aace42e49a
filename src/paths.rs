//! Paths as bytes. On every system, a path in the inventory or in a report has `/` between its parts.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

/// A path from bytes that were cut out of another path, at ASCII characters.
#[cfg(unix)]
pub fn from_bytes(bytes: &[u8]) -> &Path {
    Path::new(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes))
}

/// The same on Windows. A name that is not Unicode is cut short, and so does not open.
#[cfg(windows)]
pub fn from_bytes(bytes: &[u8]) -> &Path {
    Path::new(bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()))
}

/// The part of `path` below `directory`, which must be above it or be it. This slices bytes,
/// because comparing components for every file shows in a profile.
pub fn bytes_below<'a>(path: &'a Path, directory: &Path) -> Cow<'a, [u8]> {
    let rest = &path.as_os_str().as_encoded_bytes()[directory.as_os_str().len()..];
    let separators = rest
        .iter()
        .take_while(|&&byte| std::path::is_separator(byte.into()));
    slashes(&rest[separators.count()..])
}

/// The last part of a file's path, and that part cut at its last dot, as [`Path`] would give them.
/// This too slices bytes, since it is asked for every file of a tree.
pub struct FileName<'a> {
    pub whole: &'a [u8],
    pub stem: &'a [u8],
    pub extension: Option<&'a [u8]>,
}

impl<'a> FileName<'a> {
    pub fn of(path: &'a Path) -> Self {
        let path = path.as_os_str().as_encoded_bytes();
        let separator = (path.iter()).rposition(|&byte| std::path::is_separator(byte.into()));
        let whole = &path[separator.map_or(0, |at| at + 1)..];
        // A dot at the start only hides a file.
        let dot = whole
            .iter()
            .rposition(|&byte| byte == b'.')
            .filter(|&at| at > 0);
        Self {
            whole,
            stem: &whole[..dot.unwrap_or(whole.len())],
            extension: dot.map(|at| &whole[at + 1..]),
        }
    }
}

/// A verbatim path, which starts with `\\?\`, opens only as it is.
pub fn with_slashes(path: PathBuf) -> PathBuf {
    let bytes = path.as_os_str().as_encoded_bytes();
    match slashes(bytes) {
        Cow::Owned(changed) if !bytes.starts_with(br"\\?\") => from_bytes(&changed).into(),
        _ => path,
    }
}

fn slashes(path: &[u8]) -> Cow<'_, [u8]> {
    if cfg!(windows) && path.contains(&b'\\') {
        let slash = |&byte| if byte == b'\\' { b'/' } else { byte };
        path.iter().map(slash).collect()
    } else {
        path.into()
    }
}
