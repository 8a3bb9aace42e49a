//! The *outcome* of an attempt, as it is kept in that attempt's folder.

use std::path::Path;
use std::{fs, io};

use anyhow::Result;
use serde::{Deserialize, Serialize};

const RESULT: &str = "result.json";
/// The agent's events, one a line, each with its time.
pub const EVENTS: &str = "events.jsonl";

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    /// The id of the study's arm.
    pub study: String,
    pub ending: Ending,
    pub solved: bool,
    pub work_seconds: Option<f64>,
    pub waiting_seconds: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Exited,
    OutOfTime,
    Interrupted,
}

impl Outcome {
    /// For a folder with no result, which is an attempt that a crash cut short.
    pub fn of_crash(study: String) -> Self {
        Self {
            study,
            ending: Ending::Interrupted,
            solved: false,
            work_seconds: None,
            waiting_seconds: None,
        }
    }

    pub fn load(folder: &Path) -> Result<Option<Self>> {
        match fs::read(folder.join(RESULT)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            bytes => Ok(Some(serde_json::from_slice(&bytes?)?)),
        }
    }

    /// It is written whole or not at all, and never replaces another.
    pub fn save(&self, folder: &Path) -> Result<()> {
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        serde_json::to_writer_pretty(&mut draft, self)?;
        draft.persist_noclobber(folder.join(RESULT))?;
        Ok(())
    }
}
