//! The paths that a command works on: those typed, and those listed in a file or on stdin.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use encoding_rs::Encoding;

use crate::paths;

/// Some hundred thousand paths.
const MAX_LIST_BYTES: u64 = 16 << 20;

#[derive(Debug, Args)]
pub(super) struct PathArgs {
    /// Directories or files [default: .]
    #[arg(value_name = "PATH")]
    pub typed: Vec<PathBuf>,
    /// Take paths from FILE too, one a line or each ended by a NUL; "-" is stdin
    #[arg(long, value_name = "FILE", help_heading = "Scope")]
    paths_from: Option<PathBuf>,
}

impl PathArgs {
    pub fn reads_stdin(&self) -> bool {
        self.paths_from.as_deref() == Some(Path::new("-"))
    }

    /// Empty only if the current directory is meant.
    pub fn all(&self) -> Result<Vec<PathBuf>> {
        let Some(list) = &self.paths_from else {
            return Ok(self.typed.clone());
        };
        let bytes = self
            .read(list)
            .with_context(|| format!("cannot read the paths in {list:?}"))?;
        let all = [self.typed.clone(), split(&bytes)].concat();
        ensure!(!all.is_empty(), "there are no paths in {list:?}");
        Ok(all)
    }

    fn read(&self, list: &Path) -> Result<Vec<u8>> {
        let source: Box<dyn Read> = if self.reads_stdin() {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(list)?)
        };
        let mut bytes = Vec::new();
        source.take(MAX_LIST_BYTES + 1).read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= MAX_LIST_BYTES,
            "it is longer than 16 MiB"
        );
        Ok(bytes)
    }
}

/// Names are taken byte for byte, unless a BOM says that the list is text in some encoding.
fn split(list: &[u8]) -> Vec<PathBuf> {
    let decoded = Encoding::for_bom(list).map(|(encoding, _)| encoding.decode(list).0);
    let list = decoded.as_deref().map_or(list, str::as_bytes);
    let names: Vec<&[u8]> = if list.contains(&0) {
        list.split(|&byte| byte == 0).collect()
    } else {
        let lines = list.split(|&byte| byte == b'\n');
        lines
            .map(|line| line.strip_suffix(b"\r").unwrap_or(line))
            .collect()
    };
    let names = names.into_iter().filter(|name| !name.is_empty());
    names.map(|name| paths::from_bytes(name).into()).collect()
}
