//! A corpus together with its ranking: what the rest of a search reads from, and never changes.

use std::sync::Arc;

use crate::cancel::Cancel;
use crate::code::{Corpus, SourceFile};
use crate::lines::Span;
use crate::navigate::{Mentions, NameScan, SoughtName};
use crate::rank::{MatchedFile, Query, Ranking, Scan};
use crate::syntax::Outline;
use crate::workspace::{FileId, Workspace};

pub struct Ranked {
    pub corpus: Corpus,
    pub ranking: Ranking,
    /// For each file, how it has the name that the query consists of.
    pub(super) mentions: Vec<Mentions>,
    /// That name, if the query is one word.
    pub(super) names: Vec<SoughtName>,
    pub cancel: Cancel,
}

impl Ranked {
    /// After a cancel, it ranks what was read so far.
    pub fn scan(workspace: Arc<Workspace>, query: Query, cancel: &Cancel) -> Self {
        let names = Vec::from_iter(SoughtName::in_one_word(&query.text));
        let new_scans = || (Scan::new(&query), NameScan::new(&names));
        let (inventory, summaries) = workspace.walk(new_scans, cancel);
        let (tallies, mentions) = summaries.into_iter().unzip();
        let corpus = Corpus::new(workspace, inventory);
        Self {
            ranking: Ranking::new(&corpus, query, tallies, cancel),
            cancel: cancel.clone(),
            corpus,
            mentions,
            names,
        }
    }

    /// A file, parsed whole, with the query's terms found in it.
    pub fn match_whole(&self, file: FileId) -> Option<MatchedFile> {
        self.ranking.match_parsed(&self.corpus, file, &self.cancel)
    }

    /// A file, with an outline that is parsed at least at `spans`.
    pub(super) fn open_around(
        &self,
        file: FileId,
        spans: &[Span],
    ) -> Option<(Arc<SourceFile>, Arc<Outline>)> {
        let source = self.corpus.open(file)?;
        let outline = source.outline_around(spans, &self.cancel).ok()?;
        Some((source, outline))
    }

    /// The same, with the query's terms found in it.
    pub(super) fn match_around(&self, file: FileId, spans: &[Span]) -> Option<MatchedFile> {
        let (source, outline) = self.open_around(file, spans)?;
        Some(self.ranking.match_file(source, outline))
    }
}
