//! The first look: signals for every file that has a term, from its tally and its path.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Candidate;
use super::class::Class;
use super::mass::{Masses, repeats};
use super::question::Question;
use super::scan::{Tally, name_of};
use super::signals::{ScanSignals, make_relative};
use crate::workspace::{FileId, Inventory};

/// A path that agrees in this many parts is as good as one that agrees in all.
const TELLING_PATH_PARTS: usize = 3;

/// Configuration is now and then the answer, and records next to never, so they count this many times over.
const RECORDS: f32 = 4.0;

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
            let class = Class::of(path);
            let mut scan = count_signals(masses, tally);
            if tally.name_share > 0.0 {
                scan.spelled_path = spelled.agreement(path);
            }
            scan.depth =
                (1.0 + memchr::memchr_iter(b'/', path.as_os_str().as_encoded_bytes()).count() as f32).ln();
            match class {
                _ if question.asks_for.is_some_and(|asked| asked.is_answered_by(class, path)) => {
                    scan.test = -1.0
                }
                Some(Class::Test | Class::Fixture) => scan.test = 1.0,
                Some(Class::Documentation) => scan.documentation = 1.0,
                Some(Class::Example) => scan.example = 1.0,
                Some(Class::Configuration) => scan.data = 1.0,
                Some(Class::Data) => scan.data = RECORDS,
                Some(Class::Derived) => scan.derived = 1.0,
                None => {}
            }
            Candidate { id: FileId(id), class, scan, ..Candidate::default() }
        })
        .collect();
    make_relative(&mut candidates, |file| &mut file.scan.text);
    make_relative(&mut candidates, |file| &mut file.scan.headline);
    make_relative(&mut candidates, |file| &mut file.scan.pairs);
    make_relative(&mut candidates, |file| &mut file.scan.directory);
    make_relative(&mut candidates, |file| &mut file.scan.name);
    candidates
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
        let worth = repeats(f32::from(count.in_text), tally.words as f32 / masses.mean_words);
        signals.text += mass * worth;
        signals.headline += share * worth;
        signals.coverage += share;
        if count.in_name {
            signals.name += mass;
            signals.headline_name += share;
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
                places.entry(part.as_str()).or_default().push((&parts[..], place));
            }
        }
        Self(places)
    }

    /// From 0 to 1: how much of the end of `path` the question spells out.
    fn agreement(&self, path: &Path) -> f32 {
        let name = name_of(path).to_lowercase();
        let Some(places) = self.0.get(name.as_str()) else { return 0.0 };
        let lower = path.to_string_lossy().to_lowercase();
        let own: Vec<_> = lower.split(['/', '.']).collect();
        let Some(at) = own.iter().rposition(|part| *part == name) else { return 0.0 };
        let agreeing = places.iter().map(|&(parts, place)| {
            let before = own[..at].iter().rev().zip(parts[..place].iter().rev()).take_while(|(a, b)| *a == b);
            before.count() + usize::from(own.get(at + 1).copied() == parts.get(place + 1).map(String::as_str))
        });
        agreeing.max().unwrap_or(0).min(TELLING_PATH_PARTS) as f32 / TELLING_PATH_PARTS as f32
    }
}
