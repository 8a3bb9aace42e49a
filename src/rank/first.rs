//! The first look: signals for every file that has a term, from its tally and its path.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Candidate;
use super::class::{Class, is_code};
use super::mass::Masses;
use super::question::Question;
use super::scan::{Tally, name_of};
use super::signals::{ScanSignals, make_relative};
use crate::workspace::{FileId, Inventory};

/// A path that agrees in this many parts is as good as one that agrees in all.
const TELLING_PATH_PARTS: usize = 3;

/// Configuration is now and then the answer, and records next to never, so they count this many times over.
const RECORDS: f32 = 4.0;

/// Density is counted in a thousand words, as if a file had this many more, so that a stub is not dense.
const DENSITY_PADDING: f32 = 300.0;

pub(super) fn candidates(
    question: &Question,
    masses: &Masses,
    inventory: &Inventory,
    tallies: &[Tally],
) -> Vec<Candidate> {
    let spelled = SpelledPaths::new(question);
    let matching = tallies
        .par_iter()
        .enumerate()
        .filter(|(id, tally)| !tally.counts.is_empty() && inventory[FileId(*id)].bytes > 0);
    let mut candidates: Vec<_> = matching
        .map(|(id, tally)| {
            let path = &inventory[FileId(id)].path;
            let class = tally.class;
            let mut scan = count_signals(masses, tally);
            if tally.name_share > 0.0 {
                scan.spelled_path = spelled.agreement(path);
                scan.named_last = if scan.spelled_path > 0.0 {
                    named_last(question, path)
                } else {
                    0.0
                };
            }
            scan.header = path
                .extension()
                .is_some_and(|extension| extension == "h")
                .into();
            match class {
                _ if question
                    .asks_for
                    .is_some_and(|asked| asked.is_answered_by(class, path)) =>
                {
                    scan.test = -1.0
                }
                Some(Class::Test | Class::Fixture) => scan.test = 1.0,
                Some(Class::Documentation) => scan.documentation = 1.0,
                Some(Class::Example) => scan.example = 1.0,
                Some(Class::Configuration) => scan.data = 1.0,
                Some(Class::Data) => scan.data = RECORDS,
                Some(Class::Derived) => scan.derived = 1.0,
                None => scan.other = (!is_code(path)).into(),
            }
            Candidate {
                id: FileId(id),
                class,
                scan,
                ..Candidate::default()
            }
        })
        .collect();
    make_relative(&mut candidates, |file| &mut file.scan.text);
    make_relative(&mut candidates, |file| &mut file.scan.headline);
    make_relative(&mut candidates, |file| &mut file.scan.pairs);
    make_relative(&mut candidates, |file| &mut file.scan.directory);
    make_relative(&mut candidates, |file| &mut file.scan.name);

    let density = |file: &Candidate| file.scan.text + file.scan.headline;
    let mut ladder: Vec<_> = candidates
        .iter()
        .filter(|file| file.class.is_none())
        .map(density)
        .collect();
    ladder.par_sort_unstable_by(|a, b| b.total_cmp(a));
    candidates.par_iter_mut().for_each(|file| {
        file.scan.place =
            (ladder.partition_point(|&above| above > density(file)) as f32).ln_1p() / 3.0
    });
    candidates
}

/// 1 if the file is the last of its kind that the question names, 1/2 if it is the last but one, and so on.
fn named_last(question: &Question, path: &Path) -> f32 {
    let name = path
        .file_name()
        .and_then(|name| name.to_str())
        .unwrap_or_default();
    let after = name.rfind('.').zip(question.text.rfind(name));
    after.map_or(0.0, |(dot, at)| {
        (question.text[at..].matches(&name[dot..]).count() as f32).recip()
    })
}

fn count_signals(masses: &Masses, tally: &Tally) -> ScanSignals {
    let mut signals = ScanSignals {
        pairs: f32::from(tally.pairs).ln_1p(),
        name_share: tally.name_share * tally.name_share,
        size: (tally.words as f32).ln_1p() / 4.0,
        ..ScanSignals::default()
    };
    for count in &tally.counts {
        let (mass, share) = (masses.of(count.term), masses.headline_share(count.term));
        let worth =
            (f32::from(count.in_text) * 1000.0 / (tally.words as f32 + DENSITY_PADDING)).ln_1p();
        signals.text += mass * worth;
        signals.headline += share * worth;
        signals.coverage += share;
        if count.in_name {
            signals.name += mass;
        } else if count.in_directory {
            signals.directory += mass;
        }
    }
    signals
}

/// Each part of each path in the question, with that path and its place in it.
struct SpelledPaths<'a>(FxHashMap<&'a str, Vec<(&'a [String], usize)>>);

impl<'a> SpelledPaths<'a> {
    fn new(question: &'a Question) -> Self {
        let mut places = FxHashMap::<_, Vec<_>>::default();
        for parts in &question.paths {
            for (place, part) in parts.iter().enumerate() {
                places
                    .entry(part.as_str())
                    .or_default()
                    .push((&parts[..], place));
            }
        }
        Self(places)
    }

    /// From 0 to 1: how much of the end of `path` the question spells out.
    fn agreement(&self, path: &Path) -> f32 {
        let name = name_of(path).to_lowercase();
        let Some(places) = self.0.get(name.as_str()) else {
            return 0.0;
        };
        let lower = path.to_string_lossy().to_lowercase();
        let own: Vec<_> = lower.split(['/', '.']).collect();
        let Some(at) = own.iter().rposition(|part| *part == name) else {
            return 0.0;
        };
        let agreeing = places.iter().map(|&(parts, place)| {
            let before = own[..at]
                .iter()
                .rev()
                .zip(parts[..place].iter().rev())
                .take_while(|(a, b)| *a == b);
            before.count()
                + usize::from(own.get(at + 1).copied() == parts.get(place + 1).map(String::as_str))
        });
        agreeing.max().unwrap_or(0).min(TELLING_PATH_PARTS) as f32 / TELLING_PATH_PARTS as f32
    }
}
