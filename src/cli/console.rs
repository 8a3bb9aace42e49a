//! Reading stdin, and writing to stdout and stderr, either of which may be closed.

use std::io::{self, Read, Write};

use anyhow::{Context, Result};

use super::variables;
use crate::escape::escape;

/// All of stdin as text, or `None` as soon as it is longer than `max_bytes`.
pub(super) fn read_stdin(max_bytes: usize) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    io::stdin()
        .take(max_bytes as u64 + 1)
        .read_to_end(&mut bytes)?;
    Ok((bytes.len() <= max_bytes).then(|| encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
}

/// Whether a terminal obeys escape codes. A Windows console must first be told to.
pub(super) fn takes_escape_codes() -> bool {
    anstyle_query::windows::enable_ansi_colors().unwrap_or(true)
        && variables::of_process("TERM").is_none_or(|name| name != "dumb")
}

/// Unlike `print!`, it makes a closed pipe an error to handle and not a panic.
pub(super) fn print(output: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    let written = stdout
        .write_all(output.as_ref())
        .and_then(|()| stdout.flush());
    written.context("cannot write the output")
}

/// Writes a line to stderr. If that is closed, there is nobody left to tell.
pub(super) fn warn(message: &str) {
    let _ = writeln!(io::stderr(), "jg: {}", escape(message));
}

pub(super) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error
        .chain()
        .filter_map(|it| it.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
