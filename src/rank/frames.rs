//! The *frames* of a query are the places of its stack traces and links that lie in the project.

use crate::code::places;
use crate::code::{Corpus, PathIndex};
use crate::workspace::FileId;

/// A path that fits more files than this points at none.
const MAX_NAMESAKES: usize = 2;

/// Innermost first.
#[derive(Default)]
pub(super) struct Frames(Vec<Frame>);

struct Frame {
    file: FileId,
    line: usize,
    /// 1 for the innermost, and less and less for those around it.
    weight: f32,
}

impl Frames {
    pub fn new(corpus: &Corpus, text: &str) -> Self {
        // Most questions have no line number, and need not wait for the patterns to compile.
        if !text.contains(|c: char| c.is_ascii_digit()) || !text.contains('.') {
            return Self::default();
        }
        let mut places = places::read(&places::without_noise(text), &|_| false);
        places.retain(|place| place.path.extension().is_some());
        if places.is_empty() {
            return Self::default();
        }
        let index = PathIndex::new(corpus);
        let in_project = places.into_iter().filter_map(|place| {
            let files = index.find(&place.path);
            (1..=MAX_NAMESAKES)
                .contains(&files.len())
                .then_some((place, files))
        });
        let mut frames = Vec::new();
        for (depth, (place, files)) in in_project.enumerate() {
            frames.extend(files.into_iter().map(|file| Frame {
                file,
                line: place.line,
                weight: (1.0 + depth as f32).sqrt().recip(),
            }));
        }
        Self(frames)
    }

    /// The weight of the innermost frame in `file` whose line `is_meant`, or else 0.
    pub fn weight_in(&self, file: FileId, is_meant: impl Fn(usize) -> bool) -> f32 {
        let meant = self
            .0
            .iter()
            .find(|it| it.file == file && is_meant(it.line));
        meant.map_or(0.0, |frame| frame.weight)
    }
}
