//! Scores the units of a file: by their own signals, and by how the file stands among the best.

use std::sync::Arc;

use super::candidate::Candidate;
use super::clues::Sought;
use super::matched_file::MatchedFile;
use super::signals::{Signals, UnitSignals, softmax};
use super::unit_signals::{FileStanding, UnitMeasurer};
use super::weights;
use crate::cancel::Cancel;
use crate::code::{Corpus, SourceFile};
use crate::lines::Span;
use crate::syntax::{Outline, Unit};
use crate::workspace::FileId;

/// For a file that was not reranked.
const UNRANKED_PROBABILITY: f32 = 1e-4;

#[derive(Clone, Copy)]
pub struct UnitScorer<'a> {
    pub(super) sought: Sought<'a>,
    pub(super) best_files: &'a [Candidate],
    pub(super) corpus: &'a Corpus,
    pub(super) cancel: &'a Cancel,
}

pub(super) struct Scored {
    pub signals: UnitSignals,
    pub score: f32,
}

impl UnitScorer<'_> {
    /// Finds the query's terms in a file.
    pub fn match_file(&self, source: Arc<SourceFile>, outline: Arc<Outline>) -> MatchedFile {
        let Sought { query, weights, .. } = self.sought;
        let known = self.candidate(source.id).and_then(|it| it.hits.clone());
        let hits = known.unwrap_or_else(|| {
            query
                .matcher
                .finder()
                .find(source.text.as_str().as_bytes())
                .into()
        });
        MatchedFile::new(source, outline, hits, query, weights)
    }

    /// The same for a file that is parsed whole. `None` if it is lost, or the parse is cancelled.
    pub fn match_parsed(&self, file: FileId) -> Option<MatchedFile> {
        let source = self.corpus.open(file)?;
        let outline = source.outline(self.cancel).ok()?;
        Some(self.match_file(source, outline))
    }

    /// The same for a file that is parsed at least at `spans`.
    pub fn match_around(&self, file: FileId, spans: &[Span]) -> Option<MatchedFile> {
        let source = self.corpus.open(file)?;
        let outline = source.outline_around(spans, self.cancel).ok()?;
        Some(self.match_file(source, outline))
    }

    /// For each unit of a file, the probability that it is the one sought if this is the file.
    pub fn probabilities(&self, file: &MatchedFile) -> Vec<f32> {
        let scored = self.score(file, &Vec::from_iter(file.outline.units()));
        softmax(&Vec::from_iter(scored.iter().map(|unit| unit.score)))
    }

    /// `units` must include all of the file's that have a term.
    pub(super) fn score(&self, file: &MatchedFile, units: &[&Unit]) -> Vec<Scored> {
        let candidate = self.candidate(file.source.id);
        let handlers = self.best_files.iter().flat_map(|it| &it.handlers);
        let standing = FileStanding {
            probability: candidate.map_or(UNRANKED_PROBABILITY, |it| it.probability_by_text),
            class: self.corpus.class(file.source.id),
            handlers: &Vec::from_iter(handlers.cloned()),
        };
        let weights = UnitSignals::weights(weights::UNIT, self.sought.query.wordiness());
        let measured = UnitMeasurer::new(file, standing, self.sought).measure(units);
        Vec::from_iter(measured.into_iter().map(|signals| Scored {
            score: signals.score(&weights),
            signals,
        }))
    }

    fn candidate(&self, file: FileId) -> Option<&Candidate> {
        self.best_files.iter().find(|it| it.id == file)
    }
}
