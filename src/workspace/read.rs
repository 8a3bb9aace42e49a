//! Reading a text file, whole or in pieces, and telling it from a binary one.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use super::skip::Skip;
use super::system;

/// Larger text is a dump or a log, and would cost more to hold than it could answer.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// A piece of this size stays in the processor's cache between the read and the scan. The first
/// piece also decides whether the file is binary.
pub(super) const PIECE_BYTES: usize = 64 << 10;

const UTF8_BOM: &[u8] = "\u{feff}".as_bytes();

/// Source has a NUL now and then, in a string. UTF-16 with no BOM has one in every two bytes.
const MAX_STRAY_NULS: usize = 8;
const MIN_BYTES_PER_NUL: usize = 8;

/// The whole text of a file.
pub(super) fn text(path: &Path) -> Result<String, Skip> {
    let file = system::open_file(path).map_err(|_| Skip::Unreadable)?;
    let mut bytes = Vec::with_capacity(size_of(&file)? as usize + 1);
    file.take(MAX_FILE_BYTES)
        .read_to_end(&mut bytes)
        .map_err(|_| Skip::Unreadable)?;
    if is_binary(&bytes) {
        return Err(Skip::Binary);
    }
    Ok(decode(bytes))
}

/// Hands a text file to `feed` in pieces that end between words, and returns its size. With no
/// `feed`, it reads only enough to know that the file is text.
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
    if buffer[..filled].starts_with(UTF8_BOM) {
        buffer.copy_within(UTF8_BOM.len()..filled, 0);
        filled = fill(&mut file, buffer, filled - UTF8_BOM.len())?;
    }
    let mut fed = 0;
    while filled == buffer.len() && fed < size {
        let cut = end_of_piece(buffer);
        feed(&buffer[..cut]);
        buffer.copy_within(cut.., 0);
        fed += cut as u64;
        filled = fill(&mut file, buffer, filled - cut)?;
    }
    feed(&buffer[..filled]);
    Ok(size)
}

/// Bytes as text, with LF line ends. A BOM picks the encoding, and a bad byte becomes U+FFFD.
pub fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    match UTF_8.decode(bytes).0 {
        text if memchr::memchr(b'\r', text.as_bytes()).is_some() => {
            text.replace("\r\n", "\n").into()
        }
        text => text,
    }
}

fn decode(bytes: Vec<u8>) -> String {
    match text_of(&bytes) {
        // Most files are their own text, and need no copy.
        Cow::Borrowed(text) if text.len() == bytes.len() => {
            String::from_utf8(bytes).unwrap_or_default()
        }
        text => text.into_owned(),
    }
}

/// After the last line of a full buffer, or else after its last whole word.
fn end_of_piece(buffer: &[u8]) -> usize {
    let ends_word = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric();
    memchr::memrchr(b'\n', buffer)
        .or_else(|| buffer.iter().rposition(ends_word))
        .map_or(buffer.len(), |at| at + 1)
}

/// Reads until `buffer` is full or the file ends, and returns how much of it is then filled.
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

/// A file is binary if it has NULs, unless they are a few strays in what is otherwise UTF-8.
fn is_binary(bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(PIECE_BYTES)];
    let nuls = memchr::memchr_iter(0, head)
        .take(MAX_STRAY_NULS + 1)
        .count();
    if nuls == 0 || is_utf16(head) {
        return false;
    }
    // The head may end inside a character, which is an error with no length.
    let has_bad_bytes = str::from_utf8(head).is_err_and(|error| error.error_len().is_some());
    nuls > MAX_STRAY_NULS || nuls * MIN_BYTES_PER_NUL > head.len() || has_bad_bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stray_nul_does_not_make_source_binary() {
        assert!(!is_binary(b"const key = a + \"\0\" + b;\n"));
        assert!(is_binary(b"\x89PNG\r\n and a few more bytes\0"));
        assert!(is_binary(b"S\0E\0L\0E\0C\0T\0"));
        assert!(!is_binary(b"\xff\xfeS\0E\0L\0E\0C\0T\0"));
    }
}
