//! A report's *entries* are the lines of its list: every declaration, best first whatever its file,
//! and then the files that have none.

use crate::report::{Declaration, FileReport};

/// Places in a report's files, and in that file's declarations.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub file: usize,
    pub declaration: Option<usize>,
}

impl Entry {
    pub fn declaration(self, files: &[FileReport]) -> Option<&Declaration> {
        Some(&files[self.file].declarations[self.declaration?])
    }
}

pub(super) fn entries(files: &[FileReport]) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (file, FileReport { declarations, .. }) in files.iter().enumerate() {
        let places = (0..declarations.len()).map(Some);
        let bare = declarations.is_empty().then_some(None);
        entries.extend(
            places
                .chain(bare)
                .map(|declaration| Entry { file, declaration }),
        );
    }
    let score = |entry: &Entry| entry.declaration(files).map_or(-1.0, |it| it.score.0);
    entries.sort_by(|a, b| score(b).total_cmp(&score(a)));
    entries
}
