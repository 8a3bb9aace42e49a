//! The *scan* counts the question's terms in each file as the walk reads it.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::class::Class;
use super::mass::word_share;
use super::matcher::{Finder, Hit, Matcher};
use super::question::{Question, TermId};
use crate::workspace::Skim;

/// Two terms this close are a phrase, with room for a short word between them.
const PAIR_BYTES: u32 = 20;

/// Files that take their name from their directory.
const NAMELESS: &[&str] = &["mod", "index", "__init__", "main", "lib"];

/// How often a file has one term.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    pub term: TermId,
    /// Stops at 255, where more makes no difference to a score.
    pub in_text: u8,
    pub in_name: bool,
    pub in_directory: bool,
}

/// What the scan keeps of a file.
#[derive(Debug, Default)]
pub struct Tally {
    /// In order of term, so that sums over it do not depend on where a file was cut into pieces.
    pub counts: Box<[Count]>,
    pub words: u32,
    pub class: Option<Class>,
    /// How many of the question's neighbouring terms are neighbours here too.
    pub pairs: u16,
    /// The part of the file name's words that the question has.
    pub name_share: f32,
}

pub struct Scan<'a> {
    finder: Finder<'a>,
    in_text: [u32; 256],
    words: u32,
    terms: usize,
    /// By two terms' ids: 0 unless they are neighbours in the question, and then which pair they are.
    pair_numbers: Vec<u16>,
    pairs_seen: Vec<bool>,
}

impl<'a> Scan<'a> {
    pub fn new(question: &Question, matcher: &'a Matcher) -> Self {
        let terms = question.terms.len();
        let (mut pair_numbers, mut pairs) = (vec![0; terms * terms], 0);
        for pair in question
            .sequence
            .windows(2)
            .filter(|pair| pair[0] != pair[1])
        {
            let number = &mut pair_numbers[usize::from(pair[0]) * terms + usize::from(pair[1])];
            if *number == 0 {
                pairs += 1;
                *number = pairs;
            }
        }
        let pairs_seen = vec![false; usize::from(pairs) + 1];
        Self {
            finder: matcher.finder_for_tree(),
            in_text: [0; 256],
            words: 0,
            terms,
            pair_numbers,
            pairs_seen,
        }
    }
}

impl Skim for Scan<'_> {
    type Summary = Tally;

    fn feed(&mut self, text: &[u8]) {
        let (hits, words) = self.finder.find(text);
        self.words += words;
        // Free of branches, since a long question has a hit at every fourth word.
        let mut last = Hit {
            at: u32::MAX / 2,
            term: 0,
        };
        for &hit in hits {
            self.in_text[usize::from(hit.term)] += 1;
            let pair =
                self.pair_numbers[usize::from(last.term) * self.terms + usize::from(hit.term)];
            self.pairs_seen
                [usize::from(pair * u16::from(hit.at.wrapping_sub(last.at) <= PAIR_BYTES))] = true;
            last = std::hint::select_unpredictable(hit.at == last.at, last, hit);
        }
    }

    fn finish(&mut self, path: &Path) -> Tally {
        let name = name_of(path);
        let mut places = [(false, false); 256];
        let in_name = self.finder.find(name.as_bytes()).0;
        in_name
            .iter()
            .for_each(|hit| places[usize::from(hit.term)].0 = true);
        let name_share = word_share(name, in_name);
        let directory = path.parent().unwrap_or(path).as_os_str().as_bytes();
        self.finder
            .find(directory)
            .0
            .iter()
            .for_each(|hit| places[usize::from(hit.term)].1 = true);

        let counts = (0..=TermId::MAX)
            .zip(&mut self.in_text[..self.terms])
            .zip(places)
            .filter_map(|((term, count), place)| {
                let in_text = std::mem::take(count).min(255) as u8;
                (in_text > 0 || place.0 || place.1).then_some(Count {
                    term,
                    in_text,
                    in_name: place.0,
                    in_directory: place.1,
                })
            });
        let tally = Tally {
            counts: counts.collect(),
            words: std::mem::take(&mut self.words),
            class: Class::of(path),
            pairs: self.pairs_seen[1..].iter().filter(|&&seen| seen).count() as u16,
            name_share,
        };
        self.pairs_seen.fill(false);
        tally
    }
}

/// What people call a file: `pool` for `pool.rs`, and for `pool/mod.rs`.
pub(super) fn name_of(path: &Path) -> &str {
    let stem = path
        .file_stem()
        .and_then(|stem| stem.to_str())
        .unwrap_or_default();
    let directory = || path.parent()?.file_name()?.to_str();
    NAMELESS
        .contains(&stem)
        .then(directory)
        .flatten()
        .unwrap_or(stem)
}
