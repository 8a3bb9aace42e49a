//! The ranking of one corpus for one query: its files in order, and the means to score their units.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::candidate::{Candidate, Scanned};
use super::clues::Clues;
use super::first_pass;
use super::fold::{self, Group};
use super::frames::Frames;
use super::hits::TermSet;
use super::query::Query;
use super::quote::Message;
use super::rerank::Reranker;
use super::scan::Tally;
use super::signals::softmax;
use super::term_weights::TermWeights;
use super::terms::TermKind;
use super::unit_scorer::UnitScorer;
use super::units::UnitRanking;
use crate::cancel::Cancel;
use crate::code::{Class, Corpus, SourceFile, references};
use crate::syntax::MAX_PARSED_BYTES;
use crate::workspace::FileId;

/// How many files are reranked. The file sought is among them for 98 bug reports in 100.
const RERANKED_FILES: usize = 100;
/// Tests rank low, so the best few are reranked besides: one is listed with every answer.
const RERANKED_TESTS: usize = 4;
/// If folding leaves fewer files than this, copies have crowded others out, and more are reranked.
const MIN_DISTINCT_FILES: usize = RERANKED_FILES / 4;
/// Each such round takes this many times as many, so all of them cost about as much as the last.
const GROWTH: usize = 4;

/// The units of this many of the best files are ranked. More were not seen to hold more answers.
const FILES_WITH_UNITS: usize = 12;
/// But not those of a file that is larger than its probability times this: one of 200 KB needs one
/// chance in a hundred. The best file's always are.
const OUTLINED_BYTES: f32 = 20e6;
/// This many of the best units are parsed, and so can be listed.
pub const MAX_LEADS: usize = 8;
/// How much a file's units count in its probability, beside its text as a whole.
const WEIGHT_OF_UNITS: f32 = 0.35;
/// A file in which no unit stands out may still be the one sought, as a whole.
const LEAST_BY_UNITS: f32 = 1e-4;

pub struct Ranking {
    pub query: Query,
    /// The files that were reranked, best first, with their copies folded under them.
    pub best: Vec<Candidate>,
    /// The other candidates, best first. Their scores compare only with each other.
    pub rest: Vec<Scanned>,
    /// Those of the first files of `best`.
    pub units: UnitRanking,
    pub(super) clues: Clues,
    tallies: Vec<Tally>,
}

impl Ranking {
    /// Ranks a corpus from the tallies that a [`Scan`](super::Scan) made of it.
    pub fn new(corpus: &Corpus, query: Query, tallies: Vec<Tally>, cancel: &Cancel) -> Self {
        let files = (0..tallies.len()).into_par_iter().map(FileId);
        let classes: Vec<Class> = files.map(|file| corpus.class(file)).collect();
        let clues = Clues {
            weights: TermWeights::new(&query, &tallies, &classes),
            message: Message::new(&query),
            frames: Frames::new(corpus, &query.text),
        };
        let mut ranking = Self {
            best: Vec::new(),
            rest: first_pass::candidates(corpus, clues.with(&query), &tallies),
            units: UnitRanking::default(),
            clues,
            tallies,
            query,
        };
        ranking.rerank_the_best(corpus, cancel);
        ranking.rank_their_units(corpus, cancel);
        ranking
    }

    /// Ranks the units of the best files, and then orders the files again by their units too.
    fn rank_their_units(&mut self, corpus: &Corpus, cancel: &Cancel) {
        let files = self.best.iter().take(FILES_WITH_UNITS).enumerate();
        let files = files
            .filter(|(place, file)| *place == 0 || is_worth_an_outline(corpus, file))
            .map(|(_, file)| file.id);
        let scorer = self.unit_scorer(corpus, cancel);
        self.units = scorer.rank(&Vec::from_iter(files), MAX_LEADS);
        let by_both = |file: &Candidate| {
            let by_text = file.probability_by_text.max(f32::MIN_POSITIVE);
            let by_units = self.units.probability_of(file.id) + LEAST_BY_UNITS;
            (1.0 - WEIGHT_OF_UNITS) * by_text.ln() + WEIGHT_OF_UNITS * by_units.ln()
        };
        let scores: Vec<f32> = self.best.iter().map(by_both).collect();
        for (file, probability) in self.best.iter_mut().zip(softmax(&scores)) {
            file.probability = probability;
        }
        self.best
            .sort_by(|a, b| b.probability.total_cmp(&a.probability));
    }

    /// Moves the best of `rest` to `best`.
    fn rerank_the_best(&mut self, corpus: &Corpus, cancel: &Cancel) {
        let reranker = Reranker {
            corpus,
            sought: self.clues.with(&self.query),
        };
        let mut count = RERANKED_FILES;
        loop {
            let places = places_to_rerank(&self.rest, count);
            let mut files: Vec<_> = places
                .iter()
                .map(|&at| Candidate::from(self.rest[at]))
                .collect();
            reranker.rerank(&mut files);
            let groups = self.fold(corpus, files.iter().map(|file| file.id), cancel);
            if groups.len() >= MIN_DISTINCT_FILES || count >= self.rest.len() || cancel.is_raised()
            {
                self.best = leaders(groups, &files);
                remove_places(&mut self.rest, &places);
                return;
            }
            count *= GROWTH;
        }
    }

    /// Folds the copies among `files`, which come best first, and keeps that order.
    pub fn fold(
        &self,
        corpus: &Corpus,
        files: impl Iterator<Item = FileId>,
        cancel: &Cancel,
    ) -> Vec<Group> {
        let files: Vec<_> = files
            .map(|id| fold::File {
                id,
                path: corpus.path(id),
                tally: &self.tallies[id.0],
            })
            .collect();
        // Comparing files is the first thing that a cancelled search can do without.
        fold::fold(&files, &|id| {
            let is_cheap =
                corpus.inventory[id].bytes <= MAX_PARSED_BYTES as u64 || corpus.is_open(id);
            if is_cheap && !cancel.is_raised() {
                corpus.peek(id)
            } else {
                None
            }
        })
    }

    /// The files that are folded under one of the best as its copies.
    pub fn copies(&self) -> impl Iterator<Item = FileId> {
        self.best
            .iter()
            .flat_map(|file| file.copies.iter().copied())
    }

    /// Where to seek the callers and callees of `origin`: among the best files, and then among its
    /// nearest `neighbours` by path.
    pub fn files_around(
        &self,
        corpus: &Corpus,
        origin: &SourceFile,
        neighbours: usize,
    ) -> Vec<FileId> {
        let mut seen: FxHashSet<FileId> = self.best.iter().flat_map(Candidate::folded).collect();
        let best = self.best.iter().map(|file| file.id);
        best.chain(corpus.inventory.neighbours(origin.id, neighbours))
            .filter(|&file| seen.insert(file) && references::is_within_reach(corpus, origin, file))
            .collect()
    }

    pub fn unit_scorer<'a>(&'a self, corpus: &'a Corpus, cancel: &'a Cancel) -> UnitScorer<'a> {
        UnitScorer {
            sought: self.clues.with(&self.query),
            best_files: &self.best,
            corpus,
            cancel,
        }
    }

    /// The words and names of the headline that no file has in any form, as they were typed.
    pub fn missing_words(&self) -> Vec<&str> {
        let missing = self.clues.weights.missing().iter();
        missing
            .map(|id| &self.query.terms[usize::from(id)])
            .filter(|term| term.in_headline && term.kind != TermKind::Literal)
            .map(|term| term.word.as_str())
            .collect()
    }

    /// The files whose bytes are not UTF-8, if that may be why a word is missing.
    pub fn files_that_may_hide_words(&self) -> Vec<FileId> {
        if self.missing_words().iter().all(|word| word.is_ascii()) {
            return Vec::new();
        }
        let files = (0..self.tallies.len()).map(FileId);
        files
            .filter(|id| self.tallies[id.0].may_hide_terms)
            .collect()
    }

    /// For each path, the share of the headline's weight that its last part has.
    pub fn coverage_of_names<'a>(
        &self,
        paths: impl Iterator<Item = &'a Path>,
    ) -> impl Iterator<Item = f32> {
        let mut finder = self.query.matcher.finder();
        paths.map(move |path| {
            let hits = finder.find(path.file_name().unwrap_or_default().as_encoded_bytes());
            self.clues.weights.coverage(TermSet::of(hits))
        })
    }
}

fn is_worth_an_outline(corpus: &Corpus, file: &Candidate) -> bool {
    corpus.inventory[file.id].bytes as f32 <= file.probability_by_text * OUTLINED_BYTES
}

/// The first `count` of `candidates`, and the best few tests after them.
fn places_to_rerank(candidates: &[Scanned], count: usize) -> Vec<usize> {
    let count = count.min(candidates.len());
    let tests = (count..candidates.len()).filter(|&at| candidates[at].class == Class::Test);
    (0..count).chain(tests.take(RERANKED_TESTS)).collect()
}

/// `places` are in order.
fn remove_places(candidates: &mut Vec<Scanned>, places: &[usize]) {
    let mut at = 0;
    candidates.retain(|_| {
        at += 1;
        places.binary_search(&(at - 1)).is_err()
    });
}

/// Each group's leader, with the score of its best copy, and with its probability among the leaders.
fn leaders(groups: Vec<Group>, files: &[Candidate]) -> Vec<Candidate> {
    let by_id: FxHashMap<FileId, &Candidate> = files.iter().map(|file| (file.id, file)).collect();
    let mut leaders = Vec::new();
    for group in groups {
        let leader = by_id[&group.leader];
        let scores_of_copies = group.copies.iter().map(|copy| by_id[copy].score);
        leaders.push(Candidate {
            score: scores_of_copies.fold(leader.score, f32::max),
            copies: group.copies,
            look_alikes: group.look_alikes,
            ..leader.clone()
        });
    }
    let scores: Vec<f32> = leaders.iter().map(|file| file.score).collect();
    for (file, probability) in leaders.iter_mut().zip(softmax(&scores)) {
        file.probability_by_text = probability;
    }
    leaders
}
