//! What the stages plan from besides the verdicts.

use std::collections::BTreeMap;
use std::iter;

use rayon::prelude::*;
use serde_json::Value;

use super::round::Offer;
use super::strategy::Strategy;
use super::verdicts::Subject;
use crate::cancel::Cancel;
use crate::code::references::Origin;
use crate::code::{Corpus, UnitId};
use crate::rank::{MatchedFile, Ranking, UnitScorer};
use crate::syntax::Unit;
use crate::workspace::FileId;

/// Previews are made this many at a time at first, since a share may run out long before its queue.
const FIRST_BATCH: usize = 16;
/// Batches double up to this, so that a long queue opens each file only a few times.
const MAX_BATCH: usize = 2_048;

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub corpus: &'a Corpus,
    pub ranking: &'a Ranking,
    pub strategy: &'static Strategy,
    pub cancel: &'a Cancel,
    /// The most evidence that one item may have. It falls if the model turns out to be small.
    pub item_bytes: usize,
}

impl Context<'_> {
    pub fn scorer(&self) -> UnitScorer<'_> {
        self.ranking.unit_scorer(self.corpus, self.cancel)
    }

    /// A file, parsed. `None` if it is lost or the search is cancelled.
    pub fn parsed(&self, file: FileId) -> Option<MatchedFile> {
        self.scorer().match_parsed(file)
    }

    /// A file with its rough outline, which is enough for a brief preview.
    pub fn unparsed(&self, file: FileId) -> Option<MatchedFile> {
        let source = self.corpus.open(file)?;
        let outline = source.rough_outline();
        Some(self.scorer().match_file(source, outline))
    }

    pub fn origin(&self, id: UnitId) -> Option<Origin> {
        let file = self.corpus.open(id.file)?;
        let outline = file.outline(self.cancel).ok()?;
        let unit = outline.unit_at(id.start)?.clone();
        Some(Origin {
            file,
            outline,
            unit,
        })
    }

    pub fn unit_probabilities(&self, file: &MatchedFile) -> Vec<f32> {
        self.scorer().probabilities(file)
    }

    /// `queue` in batches of growing size, until the search is cancelled.
    pub fn batches<'q, T>(&self, mut queue: &'q [T]) -> impl Iterator<Item = &'q [T]> {
        let mut size = FIRST_BATCH;
        iter::from_fn(move || {
            let (batch, rest) = queue.split_at(size.min(queue.len()));
            queue = rest;
            size = (2 * size).min(MAX_BATCH);
            (!batch.is_empty() && !self.cancel.is_raised()).then_some(batch)
        })
    }

    /// An offer for each of `subjects`, which are all about units, in their order. They are made as
    /// they are drawn, a batch at a time and on all cores.
    pub fn unit_offers(
        &self,
        subjects: &[Subject],
        preview: impl Fn(&MatchedFile, &Unit) -> Value + Sync,
    ) -> impl Iterator<Item = Option<Offer>> {
        self.batches(subjects).flat_map(move |batch| {
            let mut places_by_file = BTreeMap::<FileId, Vec<usize>>::new();
            for (place, subject) in batch.iter().enumerate() {
                if let Some(id) = subject.unit() {
                    places_by_file.entry(id.file).or_default().push(place);
                }
            }
            let mut offers: Vec<(usize, Option<Offer>)> = places_by_file
                .into_par_iter()
                .filter_map(|(file, places)| Some((self.parsed(file)?, places)))
                .flat_map_iter(|(file, places)| {
                    let preview = &preview;
                    places
                        .into_iter()
                        .map(move |place| (place, unit_offer(&file, batch[place], preview)))
                })
                .collect();
            offers.sort_by_key(|(place, _)| *place);
            offers.into_iter().map(|(_, offer)| offer)
        })
    }
}

fn unit_offer(
    file: &MatchedFile,
    subject: Subject,
    preview: impl Fn(&MatchedFile, &Unit) -> Value,
) -> Option<Offer> {
    let unit = file.outline.unit_at(subject.unit()?.start)?;
    Some(Offer::from_file(subject, preview(file, unit), &file.source))
}
