//! Reading a file: never through a link, never waiting on a pipe, and never past the size limit.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use rustix::fs::{CWD, Mode, OFlags};

use super::policy::Skip;

/// Larger text is a dump or a log, and would cost more to hold than it could answer.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// A piece of this size stays in the processor's cache between the read and the scan. It is also how
/// far into a file a NUL byte marks it as binary.
pub(super) const PIECE_BYTES: usize = 64 << 10;

pub(super) fn open(directory: impl AsFd, path: &Path) -> io::Result<File> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    Ok(rustix::fs::openat(directory, path, flags, Mode::empty())?.into())
}

/// The bytes of a text file.
pub(super) fn whole(path: &Path) -> Result<Vec<u8>, Skip> {
    let file = open(CWD, path).map_err(|_| Skip::Unreadable)?;
    let mut bytes = Vec::with_capacity(size_of(&file)? as usize + 1);
    file.take(MAX_FILE_BYTES)
        .read_to_end(&mut bytes)
        .map_err(|_| Skip::Unreadable)?;
    if is_binary(&bytes) {
        Err(Skip::Binary)
    } else {
        Ok(bytes)
    }
}

/// Bytes as text, with LF line ends. A BOM picks the encoding, and a bad byte becomes U+FFFD.
pub(super) fn decode(bytes: Vec<u8>) -> String {
    let text = UTF_8.decode(&bytes).0;
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text.replace("\r\n", "\n")
    } else {
        Cow::into_owned(text)
    }
}

/// Hands a text file to `feed` in pieces that end between words, and returns its size. With no `feed`,
/// reads only enough to know that it is text.
pub(super) fn stream(
    mut file: File,
    buffer: &mut [u8],
    feed: Option<impl FnMut(&[u8])>,
) -> Result<u64, Skip> {
    let mut filled = fill(&mut file, buffer, 0)?;
    if is_binary(&buffer[..filled]) {
        return Err(Skip::Binary);
    }
    let size = if filled == buffer.len() {
        size_of(&file)?
    } else {
        filled as u64
    };
    let Some(mut feed) = feed else {
        return Ok(size);
    };
    if is_utf16(&buffer[..filled]) {
        let mut bytes = buffer[..filled].to_vec();
        file.take(size)
            .read_to_end(&mut bytes)
            .map_err(|_| Skip::Unreadable)?;
        feed(decode(bytes).as_bytes());
        return Ok(size);
    }
    let mut fed = 0;
    while filled == buffer.len() && fed < size {
        let between_words = || {
            buffer
                .iter()
                .rposition(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric())
        };
        let cut = memchr::memrchr(b'\n', buffer)
            .or_else(between_words)
            .map_or(filled, |at| at + 1);
        feed(&buffer[..cut]);
        buffer.copy_within(cut.., 0);
        fed += cut as u64;
        filled = fill(&mut file, buffer, filled - cut)?;
    }
    feed(&buffer[..filled]);
    Ok(size)
}

fn fill(file: &mut File, buffer: &mut [u8], mut filled: usize) -> Result<usize, Skip> {
    while filled < buffer.len() {
        match file.read(&mut buffer[filled..]) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(_) => return Err(Skip::Unreadable),
        }
    }
    Ok(filled)
}

fn size_of(file: &File) -> Result<u64, Skip> {
    match file.metadata() {
        Ok(found) if !found.is_file() => Err(Skip::Special),
        Ok(found) if found.len() > MAX_FILE_BYTES => Err(Skip::TooLarge),
        Ok(found) => Ok(found.len()),
        Err(_) => Err(Skip::Unreadable),
    }
}

fn is_utf16(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != UTF_8)
}

fn is_binary(bytes: &[u8]) -> bool {
    !is_utf16(bytes) && memchr::memchr(0, &bytes[..bytes.len().min(PIECE_BYTES)]).is_some()
}
