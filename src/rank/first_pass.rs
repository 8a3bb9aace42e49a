//! The *first pass* scores every file that has a term, from its tally and its path alone.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::candidate::Candidate;
use super::query::Query;
use super::scan::Tally;
use super::signals::{ScanSignals, Signals, make_relative};
use super::term_weights::TermWeights;
use super::weights;
use crate::code::{Class, Corpus};
use crate::syntax::{self, Language, Purpose};
use crate::words::words;
use crate::workspace::FileId;

/// A path that agrees in this many parts is as good as one that agrees in all.
const TELLING_PATH_PARTS: usize = 3;

/// Configuration is now and then the answer and records next to never, so they are demoted this
/// many times as much.
const RECORDS_OVER_CONFIGURATION: f32 = 4.0;

/// A file of the class that the query asks for is lifted as much as a test is demoted.
const ASKED_FOR: f32 = -1.0;

/// Density is counted as if a file had this many more words, so that a stub is not dense.
const DENSITY_PADDING_WORDS: f32 = 300.0;

/// Source whose path has one of these words answers a query for configuration.
const WORDS_FOR_SETTINGS: &[&str] = &["config", "conf", "settings", "defaults", "configuration"];

/// The candidates, best first.
pub(super) fn candidates(
    corpus: &Corpus,
    query: &Query,
    term_weights: &TermWeights,
    tallies: &[Tally],
) -> Vec<Candidate> {
    let spelled_paths = SpelledPaths::new(query);
    let mut candidates: Vec<Candidate> = (0..tallies.len())
        .into_par_iter()
        .map(FileId)
        .filter(|&id| !tallies[id.0].counts.is_empty() && corpus.inventory[id].bytes > 0)
        .map(|id| {
            let mut candidate = Candidate {
                id,
                class: corpus.class(id),
                scan: signals_of_counts(&tallies[id.0], term_weights),
                ..Candidate::default()
            };
            add_signals_of_path(&mut candidate, corpus.path(id), query, &spelled_paths);
            candidate
        })
        .collect();
    make_relative(&mut candidates, |file| &mut file.scan.text);
    make_relative(&mut candidates, |file| &mut file.scan.headline);
    make_relative(&mut candidates, |file| &mut file.scan.pairs);
    make_relative(&mut candidates, |file| &mut file.scan.directory);
    make_relative(&mut candidates, |file| &mut file.scan.name);

    let densities = distinct_densities_of_source(&candidates);
    let weights = ScanSignals::weights(weights::SCAN, query.wordiness());
    candidates.par_iter_mut().for_each(|file| {
        let place = densities.partition_point(|&denser| denser > density(file));
        file.scan.place = (place as f32).ln_1p() / 3.0;
        file.score = file.scan.score(&weights);
    });
    sorted_best_first(candidates)
}

/// Sorts places and not candidates, which are large to move.
fn sorted_best_first(mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    let mut order: Vec<usize> = (0..candidates.len()).collect();
    order.par_sort_unstable_by(|&a, &b| Candidate::best_first(&candidates[a], &candidates[b]));
    let taken = order.iter().map(|&at| std::mem::take(&mut candidates[at]));
    taken.collect()
}

fn density(file: &Candidate) -> f32 {
    file.scan.text + file.scan.headline
}

/// Highest first. Copies of a file have one density, and so take up one place.
fn distinct_densities_of_source(candidates: &[Candidate]) -> Vec<f32> {
    let source = candidates.iter().filter(|file| file.class == Class::Source);
    let mut densities: Vec<f32> = source.map(density).collect();
    densities.par_sort_unstable_by(|a, b| b.total_cmp(a));
    densities.dedup();
    densities
}

fn signals_of_counts(tally: &Tally, term_weights: &TermWeights) -> ScanSignals {
    let mut signals = ScanSignals {
        pairs: f32::from(tally.pairs).ln_1p(),
        name_share: tally.name_share * tally.name_share,
        size: (tally.words as f32).ln_1p() / 4.0,
        ..ScanSignals::default()
    };
    for count in &tally.counts {
        let weight = term_weights.of(count.term);
        let headline_share = term_weights.headline_share(count.term);
        let per_thousand_words =
            f32::from(count.in_text) * 1000.0 / (tally.words as f32 + DENSITY_PADDING_WORDS);
        let density = per_thousand_words.ln_1p();
        signals.text += weight * density;
        signals.headline += headline_share * density;
        signals.coverage += headline_share;
        if count.in_name {
            signals.name += weight;
        } else if count.in_directory {
            signals.directory += weight;
        }
    }
    signals
}

fn add_signals_of_path(file: &mut Candidate, path: &Path, query: &Query, spelled: &SpelledPaths) {
    let signals = &mut file.scan;
    if signals.name_share > 0.0 {
        signals.spelled_path = spelled.agreement(path);
    }
    if signals.spelled_path > 0.0 {
        signals.named_last = named_last(&query.text, path);
    }
    signals.header = syntax::is_header(path).into();
    match file.class {
        class if is_asked_for(query, class, path) => signals.test = ASKED_FOR,
        Class::Test | Class::Fixture => signals.test = 1.0,
        Class::Documentation => signals.documentation = 1.0,
        Class::Example => signals.example = 1.0,
        Class::Configuration => signals.data = 1.0,
        Class::Data => signals.data = RECORDS_OVER_CONFIGURATION,
        Class::Derived => signals.derived = 1.0,
        Class::Source => {
            // A file with no extension may be a script.
            let is_unknown = Language::by_name(path).purpose == Purpose::Unknown;
            signals.other = (is_unknown && path.extension().is_some()).into();
        }
    }
}

fn is_asked_for(query: &Query, class: Class, path: &Path) -> bool {
    if query.asks_for == Some(Class::Configuration) && class == Class::Source {
        let path = path.to_string_lossy().to_ascii_lowercase();
        return words(&path).any(|word| WORDS_FOR_SETTINGS.contains(&word));
    }
    query.asks_for == Some(class)
}

/// 1 if the file is the last with its extension that `query` names, 1/2 if it is the last but one,
/// and so on.
fn named_last(query: &str, path: &Path) -> f32 {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (Some(dot), Some(named_at)) = (name.rfind('.'), query.rfind(&*name)) else {
        return 0.0;
    };
    (query[named_at..].matches(&name[dot..]).count() as f32).recip()
}

/// The paths that the query spells out, by each of their parts.
struct SpelledPaths<'a>(FxHashMap<&'a str, Vec<Surroundings<'a>>>);

/// What stands around one part of a path.
struct Surroundings<'a> {
    before: &'a [String],
    after: Option<&'a str>,
}

impl<'a> SpelledPaths<'a> {
    fn new(query: &'a Query) -> Self {
        let mut by_part = FxHashMap::<_, Vec<_>>::default();
        for parts in &query.paths {
            for (at, part) in parts.iter().enumerate() {
                by_part
                    .entry(part.as_str())
                    .or_default()
                    .push(Surroundings {
                        before: &parts[..at],
                        after: parts.get(at + 1).map(String::as_str),
                    });
            }
        }
        Self(by_part)
    }

    /// From 0 to 1: how much of the end of `path` the query spells out.
    fn agreement(&self, path: &Path) -> f32 {
        let name = syntax::module_name(path).to_lowercase();
        let Some(spellings) = self.0.get(name.as_str()) else {
            return 0.0;
        };
        let path = path.to_string_lossy().to_lowercase();
        let parts: Vec<&str> = path.split(['/', '.']).collect();
        let Some(at) = parts.iter().rposition(|part| *part == name) else {
            return 0.0;
        };
        let mut most_parts = 0;
        for spelling in spellings {
            let backwards = parts[..at].iter().rev().zip(spelling.before.iter().rev());
            let before = backwards
                .take_while(|(own, spelled)| *own == spelled)
                .count();
            let after = usize::from(parts.get(at + 1).copied() == spelling.after);
            most_parts = most_parts.max(before + after);
        }
        most_parts.min(TELLING_PATH_PARTS) as f32 / TELLING_PATH_PARTS as f32
    }
}
