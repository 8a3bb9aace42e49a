//! What `jg files` tells: totals by top-level directory and by skip reason, or the paths themselves.

use std::collections::BTreeMap;

use serde::Serialize;

use super::json::{Schema, ShownPath};
use crate::workspace::Skip;

#[derive(Debug, Serialize)]
pub struct InventoryReport {
    pub schema: Schema,
    pub files: usize,
    pub bytes: u64,
    /// One for each top-level directory and one for the files beside them, largest first.
    pub directories: Vec<DirectoryTotal>,
    pub skipped: BTreeMap<Skip, usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub list: Option<Vec<EligibleFile>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped_list: Option<Vec<SkippedPath>>,
}

#[derive(Debug, Serialize)]
pub struct DirectoryTotal {
    pub path: ShownPath,
    pub files: usize,
    pub bytes: u64,
}

#[derive(Debug, Serialize)]
pub struct EligibleFile {
    pub path: ShownPath,
    pub bytes: u64,
}

#[derive(Debug, Serialize)]
pub struct SkippedPath {
    /// A directory's ends with a slash.
    pub path: ShownPath,
    pub reason: Skip,
}
