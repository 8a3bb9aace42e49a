//! The credentials file. Its format is jevgrep's, and it has no version field.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};

use super::folders;
use crate::jev::{Endpoint, Key, Provider};
use crate::private;

/// What a file that names no provider means.
const DEFAULT_PROVIDER: &str = "vercel";

#[derive(Serialize, Deserialize)]
struct Saved {
    provider: Option<String>,
    #[serde(rename = "apiKey")]
    key: String,
    #[serde(rename = "baseURL", skip_serializing_if = "Option::is_none")]
    base_url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<String>,
}

pub(super) fn path() -> Option<PathBuf> {
    Some(folders::config()?.join("credentials.json"))
}

/// The saved endpoint, with its key.
pub(super) fn load() -> Result<Option<Endpoint>> {
    let Some(path) = path() else { return Ok(None) };
    let endpoint = match fs::read(&path) {
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
            ) =>
        {
            return Ok(None);
        }
        bytes => bytes.map_err(Into::into).and_then(|bytes| parse(&bytes)),
    };
    let advise = |error| {
        anyhow!(
            "cannot use {}: {error}. Run `jg auth`, or search with --local",
            path.display()
        )
    };
    endpoint.map(Some).map_err(advise)
}

fn parse(bytes: &[u8]) -> Result<Endpoint> {
    // The parser's own message can quote a value, and that value may be the key.
    let saved: Saved =
        serde_json::from_str(&encoding_rs::UTF_8.decode(bytes).0).map_err(|error| {
            anyhow!(
                "it is damaged at line {}, column {}",
                error.line(),
                error.column()
            )
        })?;
    let provider = Provider::named(saved.provider.as_deref().unwrap_or(DEFAULT_PROVIDER))?;
    let mut endpoint = Endpoint::new(provider, saved.base_url.as_deref(), saved.model.as_deref())?;
    endpoint.set_key(&saved.key)?;
    Ok(endpoint)
}

/// Replaces the file in one step, so that a failure leaves the old one whole.
pub(super) fn save(path: &Path, endpoint: &Endpoint, model: Option<String>) -> Result<()> {
    let saved = Saved {
        provider: Some(endpoint.provider.name.into()),
        key: endpoint.key.as_ref().map_or("", Key::reveal).into(),
        base_url: Some(endpoint.base_url.clone())
            .filter(|url| Some(url.as_str()) != endpoint.provider.base_url),
        model,
    };
    let write = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        private::create_folder(folder)?;
        // A temporary file is for its owner only from the start.
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        writeln!(draft, "{}", serde_json::to_string_pretty(&saved)?)?;
        draft.as_file().sync_all()?;
        draft.persist(path).map(drop).map_err(Into::into)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
