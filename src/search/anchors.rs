//! The *anchors* are the classes of the best file so far. Once in a search, they give pruned directories
//! a second hearing: a subclass may stand where no name hints at it.

use std::sync::Arc;

use rayon::prelude::*;

use super::State;
use super::directories::Walk;
use super::evidence::Subject;
use super::questions;
use super::round::{Round, Source, Stage};
use crate::jev::Item;
use crate::preview::{self, Bytes};
use crate::rank::{Care, Class, Document};
use crate::syntax::{Kind, MAX_PARSED_BYTES};
use crate::workspace::Listed;

const ANCHOR_BYTES: usize = 600;
/// The best file with a class is sought among this many.
const DONOR_FILES: usize = 3;
const SAMPLES_BYTES: usize = 28_000;
/// More files than this could not each have the least sample.
const MAX_SAMPLED_FILES: usize = 256;

pub(super) fn plan(state: &mut State, round: &mut Round) {
    let Some(packer) = round.packer(Stage::Directories, round.shares.anchors) else {
        return;
    };
    let best = state
        .evidence
        .admitted()
        .into_iter()
        .take(DONOR_FILES)
        .map(|(file, _)| file);
    let donors = state.library.open(best, Care::Parsed);
    let Some((donor, anchors)) = donors
        .iter()
        .map(|donor| (donor, classes(donor)))
        .find(|(_, names)| !names.is_empty())
    else {
        return;
    };
    let mut packer = packer.sharing("anchors", anchors.into(), vec![Source::from(&**donor)]);

    let (ranking, inventory) = (state.ranking, &state.ranking.inventory);
    let mut pruned = Walk::so_far(state).pruned;
    pruned.sort_by(|&a, &b| {
        let odds = |directory| state.evidence.directory(directory).log_odds(0.5);
        odds(b).total_cmp(&odds(a)).then(a.cmp(&b))
    });
    for directory in pruned {
        let is_source = |file: &_| {
            inventory[*file].bytes <= MAX_PARSED_BYTES as u64
                && Class::of(&inventory[*file].path) != Some(Class::Data)
        };
        let files: Vec<_> = directory
            .files()
            .filter(is_source)
            .take(MAX_SAMPLED_FILES)
            .collect();
        let snapshots: Vec<_> = files
            .par_iter()
            .filter_map(|&file| Some((&inventory[file].path, ranking.snapshot(file).ok()?)))
            .collect();
        let path = inventory.path(Listed::Directory(directory));
        let names: Vec<_> = snapshots
            .iter()
            .map(|(file, _)| file.strip_prefix(path).unwrap_or(file).to_string_lossy())
            .collect();
        let texts: Vec<_> = names
            .iter()
            .zip(&snapshots)
            .map(|(name, (_, snapshot))| (&**name, snapshot.text.as_str()))
            .collect();
        let item = Item::new(
            preview::samples(path, &texts, SAMPLES_BYTES),
            &questions::ANCHOR,
        );
        let sources = snapshots.iter().map(|(file, snapshot)| Source {
            path: file.to_path_buf(),
            hash: Some(snapshot.hash),
        });
        if ranking.cancel.is_raised()
            || !texts.is_empty()
                && !packer.offer(Subject::Directory(directory), item, sources.collect())
        {
            break;
        }
    }
}

/// A file's classes, likeliest first.
fn classes(document: &Arc<Document>) -> String {
    let units = document
        .best_units()
        .into_iter()
        .map(|unit| &document.units[unit]);
    let mut seen = rustc_hash::FxHashSet::default();
    let names = units
        .filter(|unit| unit.kind == Kind::Type)
        .map(|unit| unit.own_name())
        .filter(|name| seen.insert(*name));
    Bytes(ANCHOR_BYTES).join(names, ", ").0
}
