//! The *first pass* scores every file that has a term, from its tally and its path alone.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::candidate::Candidate;
use super::clues::Sought;
use super::path_signals::PathMeasurer;
use super::scan::Tally;
use super::signals::{ScanSignals, Signals, make_relative};
use super::term_weights::TermWeights;
use super::weights;
use crate::code::{Class, Corpus};
use crate::syntax::Language;
use crate::workspace::FileId;

/// Density is counted as if a file had this many more words, so that a stub is not dense.
const DENSITY_PADDING_WORDS: f32 = 300.0;

/// The candidates, best first.
pub(super) fn candidates(corpus: &Corpus, sought: Sought, tallies: &[Tally]) -> Vec<Candidate> {
    let paths = PathMeasurer::new(sought.query);
    let mut candidates: Vec<Candidate> = (0..tallies.len())
        .into_par_iter()
        .map(FileId)
        .filter(|&id| !tallies[id.0].counts.is_empty() && corpus.inventory[id].bytes > 0)
        .map(|id| {
            let mut candidate = Candidate {
                id,
                class: corpus.class(id),
                scan: signals_of_counts(&tallies[id.0], sought.weights),
                family: Language::by_name(corpus.path(id)).family,
                ..Candidate::default()
            };
            paths.measure(&mut candidate, corpus.path(id));
            candidate.scan.frame = sought.frames.weight_in(id, |_| true);
            candidate
        })
        .collect();
    make_relative(&mut candidates, |file| &mut file.scan.text);
    make_relative(&mut candidates, |file| &mut file.scan.headline);
    make_relative(&mut candidates, |file| &mut file.scan.pairs);
    make_relative(&mut candidates, |file| &mut file.scan.directory);
    make_relative(&mut candidates, |file| &mut file.scan.name);

    let densities = distinct_densities_of_source(&candidates);
    let languages = shares_of_languages(&candidates);
    let weights = ScanSignals::weights(weights::SCAN, sought.query.wordiness());
    candidates.par_iter_mut().for_each(|file| {
        let place = densities.partition_point(|&denser| denser > density(file));
        file.scan.place = (place as f32).ln_1p() / 3.0;
        if file.class == Class::Source {
            file.scan.language = languages[&file.family];
        }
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
        let weight = term_weights.share(count.term);
        let headline_share = term_weights.headline_share(count.term);
        let per_thousand_words =
            f32::from(count.in_text) * 1000.0 / (tally.words as f32 + DENSITY_PADDING_WORDS);
        let density = per_thousand_words.ln_1p();
        signals.text += weight * density;
        signals.headline += headline_share * density;
        signals.coverage += headline_share;
        if count.in_name {
            signals.name_coverage += headline_share;
            signals.name += weight;
        } else if count.in_directory {
            signals.directory += weight;
        }
    }
    signals
}

/// For each family of languages, the logarithm of its share of the source files.
fn shares_of_languages(candidates: &[Candidate]) -> FxHashMap<Option<&'static str>, f32> {
    let mut shares = FxHashMap::<_, f32>::default();
    for file in candidates {
        *shares.entry(file.family).or_insert(1.0) += f32::from(file.class == Class::Source);
    }
    let most = shares.values().copied().fold(1.0, f32::max);
    for share in shares.values_mut() {
        *share = (*share / most).ln() / 4.0;
    }
    shares
}
