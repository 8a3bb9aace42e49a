//! A *trace* records each request and its answers as JSON lines. The key is in neither.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};

use serde_json::Value;

use crate::private;

#[derive(Debug)]
pub struct Trace {
    file: Mutex<File>,
    error: OnceLock<String>,
}

impl Trace {
    /// The file is for its owner only, since it holds source.
    pub fn create(path: &Path) -> io::Result<Self> {
        Ok(Self {
            file: Mutex::new(private::create_file(path)?),
            error: OnceLock::new(),
        })
    }

    pub(super) fn record(&self, event: &Value) {
        let line = format!("{event}\n");
        if let Err(error) = self
            .file
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .write_all(line.as_bytes())
        {
            self.error.get_or_init(|| error.to_string());
        }
    }

    /// Why some line could not be written.
    pub fn error(&self) -> Option<&str> {
        self.error.get().map(String::as_str)
    }
}
