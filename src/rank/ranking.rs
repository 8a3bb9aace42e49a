//! The ranking of one corpus for one query: its files in order, and the means to score their units.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::candidate::Candidate;
use super::fold::{self, Group};
use super::hits::best_window;
use super::matched_file::MatchedFile;
use super::query::Query;
use super::quote::Message;
use super::rerank::Reranker;
use super::scan::Tally;
use super::signals::{ScanSignals, Signals, UnitSignals, softmax};
use super::term_weights::TermWeights;
use super::terms::TermId;
use super::unit_signals::UnitMeasurer;
use super::{first_pass, weights};
use crate::cancel::Cancel;
use crate::code::{Class, Corpus, SourceFile, references};
use crate::syntax::{Kind, Outline};
use crate::workspace::FileId;

/// How many files are reranked. The file sought is among them for 98 bug reports in 100.
const RERANKED_FILES: usize = 100;
/// Tests rank low, so the best few are reranked besides: one is listed with every answer.
const RERANKED_TESTS: usize = 4;
/// If folding leaves fewer files than this, copies have crowded others out, and more are reranked.
const MIN_DISTINCT_FILES: usize = RERANKED_FILES / 4;
/// Each such round takes this many times as many, so all of them cost about as much as the last.
const GROWTH: usize = 4;

/// A match is strong if one of this many of the best files has this much [`Candidate::coverage`].
const STRONG_FILES: usize = 3;
const STRONG_COVERAGE: f32 = 0.5;

pub struct Ranking {
    pub query: Query,
    /// The files that were reranked, best first, with their copies folded under them.
    pub best: Vec<Candidate>,
    /// The other candidates, best first. Their scores compare only with each other.
    pub rest: Vec<Candidate>,
    term_weights: TermWeights,
    message: Message,
    tallies: Vec<Tally>,
}

impl Ranking {
    /// Ranks a corpus from the tallies that a [`Scan`](super::Scan) made of it.
    pub fn new(corpus: &Corpus, query: Query, tallies: Vec<Tally>, cancel: &Cancel) -> Self {
        let files = (0..tallies.len()).into_par_iter().map(FileId);
        let classes: Vec<Class> = files.map(|file| corpus.class(file)).collect();
        let term_weights = TermWeights::new(&query, &tallies, &classes);
        let mut ranking = Self {
            best: Vec::new(),
            rest: first_pass::candidates(corpus, &query, &term_weights, &tallies),
            message: Message::new(&query),
            term_weights,
            tallies,
            query,
        };
        ranking.rerank_the_best(corpus, cancel);
        ranking
    }

    /// Moves the best of `rest` to `best`.
    fn rerank_the_best(&mut self, corpus: &Corpus, cancel: &Cancel) {
        let reranker = Reranker {
            corpus,
            query: &self.query,
            term_weights: &self.term_weights,
            message: &self.message,
        };
        let mut count = RERANKED_FILES;
        loop {
            let places = places_to_rerank(&self.rest, count);
            let mut files: Vec<_> = places.iter().map(|&at| self.rest[at].clone()).collect();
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
            if cancel.is_raised() {
                None
            } else {
                corpus.peek(id)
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

    /// Finds the query's terms in a file.
    pub fn match_file(&self, source: Arc<SourceFile>, outline: Arc<Outline>) -> MatchedFile {
        MatchedFile::new(source, outline, &self.query, &self.term_weights)
    }

    /// The same for a file that is parsed whole. `None` if it is lost, or the parse is cancelled.
    pub fn match_parsed(
        &self,
        corpus: &Corpus,
        file: FileId,
        cancel: &Cancel,
    ) -> Option<MatchedFile> {
        let source = corpus.open(file)?;
        let outline = source.outline(cancel).ok()?;
        Some(self.match_file(source, outline))
    }

    pub fn unit_signals(&self, file: &MatchedFile) -> Vec<UnitSignals> {
        let measurer = UnitMeasurer {
            file,
            query: &self.query,
            term_weights: &self.term_weights,
            message: &self.message,
        };
        measurer.measure()
    }

    /// For each unit of a file, the probability that it is the one sought if this is the file.
    pub fn unit_probabilities(&self, file: &MatchedFile, class: Class) -> Vec<f32> {
        let weights = UnitSignals::weights(weights::UNIT, self.query.wordiness());
        let test_bias = self.bias_for_tests_in(class);
        let mut scores = Vec::new();
        for (unit, signals) in file.outline.units().iter().zip(self.unit_signals(file)) {
            let symbol = file.outline.symbol_named_in(unit);
            let is_test = symbol.is_some_and(|symbol| symbol.kind == Kind::Test);
            scores.push(signals.score(&weights) + test_bias * f32::from(is_test));
        }
        softmax(&scores)
    }

    /// A test inside a source file is demoted as much as a file of tests is, or lifted as much if
    /// tests are asked for.
    fn bias_for_tests_in(&self, class: Class) -> f32 {
        let penalty = -ScanSignals::weights(weights::FILE, self.query.wordiness()).test;
        match class {
            Class::Source if self.query.asks_for == Some(Class::Test) => penalty,
            Class::Source => -penalty,
            _ => 0.0,
        }
    }

    /// The words of the headline that no file has, in any form.
    pub fn missing_words(&self) -> Vec<&str> {
        let numbered = (0..=TermId::MAX).zip(&self.query.terms);
        numbered
            .filter(|(id, term)| {
                term.in_headline && !term.is_compound && !self.term_weights.is_found(*id)
            })
            .map(|(_, term)| term.word.as_str())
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
            best_window(hits, u32::MAX, |term| {
                self.term_weights.headline_share(term)
            })
        })
    }

    /// Whether the best files have enough of the query to be an answer, not just the nearest thing.
    pub fn is_strong(&self) -> bool {
        // A long report's title is often in words of its own, and its body makes up for that.
        let needed = STRONG_COVERAGE * (1.0 - self.query.wordiness());
        let mut best = self.best.iter().take(STRONG_FILES);
        best.any(|file| file.coverage >= needed)
    }
}

/// The first `count` of `candidates`, and the best few tests after them.
fn places_to_rerank(candidates: &[Candidate], count: usize) -> Vec<usize> {
    let count = count.min(candidates.len());
    let tests = (count..candidates.len()).filter(|&at| candidates[at].class == Class::Test);
    (0..count).chain(tests.take(RERANKED_TESTS)).collect()
}

/// `places` are in order.
fn remove_places(candidates: &mut Vec<Candidate>, places: &[usize]) {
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
        file.probability = probability;
    }
    leaders
}
