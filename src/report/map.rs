//! The *map* of a directory: what a newcomer would want to know first.

use serde::Serialize;

use super::json::ShownPath;

#[derive(Clone, Debug, Serialize)]
pub struct DirectoryMap {
    #[serde(flatten)]
    pub total: Folder,
    /// The largest folders below it, each after its parent.
    pub folders: Vec<Folder>,
    /// How many other folders stand beside those.
    pub other_folders: usize,
    /// The files directly in it, other than the main files.
    pub top_files: Vec<ShownPath>,
    pub entry_points: Vec<ShownPath>,
    /// The most used first. Each has a passage that holds its declarations.
    pub main_files: Vec<MainFile>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Folder {
    pub path: ShownPath,
    pub files: usize,
    pub bytes: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct MainFile {
    pub path: ShownPath,
    pub lines: usize,
    /// Its largest declarations, in the order of the file.
    pub names: Vec<String>,
    /// How many more it has.
    pub other_names: usize,
}
