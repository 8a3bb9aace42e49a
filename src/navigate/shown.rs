//! The passages that `jg show` has gathered so far.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::lines::LineRange;
use crate::report::Passage;

/// Source is copied for this many times what can be printed, so that short passages can stand in
/// for long ones that do not fit.
const SPARE_SOURCE: usize = 4;

pub(super) struct Shown {
    pub passages: Vec<Passage>,
    /// By each file's path and then by their first lines, where its passages are in `passages`.
    positions: FxHashMap<PathBuf, BTreeMap<usize, usize>>,
    max_bytes: usize,
    copied_bytes: usize,
}

impl Shown {
    /// No more than about `max_bytes` will be printed.
    pub fn new(max_bytes: usize) -> Self {
        Self {
            passages: Vec::new(),
            positions: FxHashMap::default(),
            max_bytes,
            copied_bytes: 0,
        }
    }

    /// How many bytes the next passage may have.
    pub fn room(&self) -> usize {
        let has_enough = self.copied_bytes / SPARE_SOURCE > self.max_bytes;
        if has_enough { 0 } else { self.max_bytes }
    }

    pub fn add(&mut self, passage: Passage) {
        if let Some(lines) = passage.wanted {
            let positions = self.positions.entry(passage.path.0.clone()).or_default();
            positions.insert(lines.start, self.passages.len());
        }
        self.copied_bytes += passage.lines.iter().map(|it| it.text.len()).sum::<usize>();
        self.passages.push(passage);
    }

    /// A passage that has all of `lines` already.
    pub fn passage_with(&mut self, path: &Path, lines: LineRange) -> Option<&mut Passage> {
        let (_, &position) = self
            .positions
            .get(path)?
            .range(..=lines.start)
            .next_back()?;
        let passage = &mut self.passages[position];
        passage.wanted?.contains(lines.end).then_some(passage)
    }
}
