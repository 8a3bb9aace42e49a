//! The *first pass* scores every file that has a term, from its tally and its path alone.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::candidate::Scanned;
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
pub(super) fn candidates(corpus: &Corpus, sought: Sought, tallies: &[Tally]) -> Vec<Scanned> {
    let paths = PathMeasurer::new(sought.query);
    let has_terms =
        |id: &FileId| !tallies[id.0].counts.is_empty() && corpus.inventory[*id].bytes > 0;
    let ids: Vec<FileId> = (0..tallies.len()).map(FileId).filter(has_terms).collect();
    let measure = |id: FileId| {
        let mut file = Scanned {
            id,
            class: corpus.class(id),
            language: Language::by_name(corpus.path(id)),
            scan: signals_of_counts(&tallies[id.0], sought.weights),
            score: 0.0,
        };
        paths.measure(&mut file, corpus.path(id));
        file.scan.frame = sought.frames.weight_in(id, |_| true);
        file
    };
    let mut candidates: Vec<Scanned> = ids.into_par_iter().map(measure).collect();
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
            file.scan.language = languages[&file.language.family];
        }
        file.score = file.scan.score(&weights);
    });
    candidates.par_sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(a.id.cmp(&b.id)));
    candidates
}

fn density(file: &Scanned) -> f32 {
    file.scan.text + file.scan.headline
}

/// Highest first. Copies of a file have one density, and so take up one place.
fn distinct_densities_of_source(candidates: &[Scanned]) -> Vec<f32> {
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
fn shares_of_languages(candidates: &[Scanned]) -> FxHashMap<Option<&'static str>, f32> {
    let mut shares = FxHashMap::<_, f32>::default();
    for file in candidates {
        *shares.entry(file.language.family).or_insert(1.0) +=
            f32::from(file.class == Class::Source);
    }
    let most = shares.values().copied().fold(1.0, f32::max);
    for share in shares.values_mut() {
        *share = (*share / most).ln() / 4.0;
    }
    shares
}
