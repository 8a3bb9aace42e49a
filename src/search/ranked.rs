//! A corpus together with its ranking: what the rest of a search reads from, and never changes.

use std::sync::{Arc, OnceLock};

use crate::cancel::Cancel;
use crate::code::{Corpus, SourceFile, UnitId};
use crate::lines::Span;
use crate::navigate::{Mentions, NameScan, SoughtName};
use crate::rank::{MissingWord, Query, Ranking, Scan, UnitScorer};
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
    missing_with_nearest: OnceLock<Vec<MissingWord>>,
}

impl Ranked {
    /// After a cancel, it ranks what was read so far.
    ///
    /// A slip in the question shows only once its word is found nowhere, and then takes a second scan.
    pub fn scan(workspace: Arc<Workspace>, query: Query, cancel: &Cancel) -> Self {
        let ranked = Self::scan_once(Arc::clone(&workspace), query, cancel);
        let query = &ranked.ranking.query;
        if query.may_have_slips()
            && let Some(mended) = query.with_slips_mended(ranked.missing_with_nearest().to_vec())
        {
            let again = Self::scan_once(workspace, mended, cancel);
            // A whole ranking with a slip in it is better than a part of one without.
            if !cancel.is_raised() {
                return again;
            }
        }
        ranked
    }

    fn scan_once(workspace: Arc<Workspace>, query: Query, cancel: &Cancel) -> Self {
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
            missing_with_nearest: OnceLock::new(),
        }
    }

    pub fn scorer(&self) -> UnitScorer<'_> {
        self.ranking.unit_scorer(&self.corpus, &self.cancel)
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

    /// The question's words that are nowhere. A walk that was cut short cannot say that of any.
    pub(super) fn missing_words(&self) -> Vec<&str> {
        if self.corpus.inventory.is_whole() {
            self.ranking.missing_words()
        } else {
            Vec::new()
        }
    }

    /// The same, each with the project's nearest words. Finding those takes time, so after a cancel
    /// it is empty.
    pub(super) fn missing_with_nearest(&self) -> &[MissingWord] {
        if self.missing_words().is_empty() || self.cancel.is_raised() {
            return &[];
        }
        let find = || self.ranking.missing_words_with_nearest(&self.corpus);
        self.missing_with_nearest.get_or_init(find)
    }

    pub(super) fn best_unit_of(&self, file: FileId) -> Option<UnitId> {
        let units = self.scorer().rank(&[file], 1);
        units.best().next().map(|unit| unit.id)
    }
}
