//! The first stage: a breadth-first walk in which the judge admits or prunes each deeper directory.
//!
//! Under a budget it is there to find the file that shares no word with the question.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::State;
use super::evidence::{PASS, Subject, Verdict};
use super::plan::Reach;
use super::questions;
use super::round::{Round, Source, Stage};
use crate::jev::Item;
use crate::preview;
use crate::rank::Class;
use crate::workspace::{Directory, FileId, Listed};

/// Under a budget, about twenty names.
const BRIEF_BYTES: usize = 400;

/// Where the walk stands, given the answers so far.
#[derive(Default)]
pub(super) struct Walk {
    /// The files of entered directories, each with its directory's verdict. A root's children have none.
    pub reached: Vec<(FileId, Verdict)>,
    /// Directories that have not been asked about, each with whether its parent passed.
    unasked: Vec<(Directory, bool)>,
    pub pruned: Vec<Directory>,
}

impl Walk {
    pub fn so_far(state: &State) -> Self {
        let (inventory, evidence) = (&state.ranking.inventory, &state.evidence);
        let passed = evidence
            .directories
            .iter()
            .filter(|(_, verdict)| verdict.is_above(PASS));
        let mut entered: Vec<_> = passed
            .map(|(&directory, &verdict)| (directory, verdict))
            .collect();
        entered.push((inventory.top(), Verdict::Unasked));
        let mut walk = Self::default();
        while let Some((directory, verdict)) = entered.pop() {
            for listed in inventory.list(directory) {
                match listed {
                    Listed::File(file) => walk.reached.push((file, verdict)),
                    Listed::Directory(child) => match evidence.directory(child) {
                        Verdict::Unasked
                            if state.ranking.workspace.is_at_top(inventory.path(listed)) =>
                        {
                            entered.push((child, Verdict::Unasked));
                        }
                        Verdict::Unasked => walk.unasked.push((child, verdict.is_above(PASS))),
                        answered if answered.is_at_most(PASS) => walk.pruned.push(child),
                        _ => {}
                    },
                }
            }
        }
        walk
    }
}

pub(super) fn plan(state: &mut State, round: &mut Round) {
    let reach = round.ledger.reach;
    let Some(mut packer) = round
        .packer(Stage::Directories, round.shares.directories)
        .filter(|_| reach != Reach::WholeTree)
    else {
        return;
    };
    let (ranking, inventory) = (state.ranking, &state.ranking.inventory);
    // Source before tests and docs, below an admitted directory first, then by depth and by local rank.
    let place = |(directory, parent_passed): (Directory, bool)| {
        let path = inventory.path(Listed::Directory(directory));
        let is_aside = Class::of(&path.join("_"))
            .is_some_and(|class| Some(class) != ranking.question.asks_for);
        let local_rank = ranking
            .best
            .iter()
            .position(|file| directory.contains(file.id));
        Reverse((
            is_aside,
            !parent_passed,
            path.iter().count(),
            local_rank.unwrap_or(usize::MAX),
            directory,
        ))
    };
    let mut queue: BinaryHeap<_> = Walk::so_far(state).unasked.into_iter().map(place).collect();
    while let Some(Reverse((.., directory))) = queue.pop() {
        let budget = if reach == Reach::Thorough {
            preview::DIRECTORY_BYTES
        } else {
            BRIEF_BYTES
        };
        let (evidence, named) = preview::directory(inventory, directory, budget);
        let sources = named.iter().map(|&listed| Source {
            path: inventory.path(listed).into(),
            hash: None,
        });
        if !packer.offer(
            Subject::Directory(directory),
            Item::new(evidence, &questions::DIRECTORY),
            sources.collect(),
        ) {
            break;
        }
        // Rounds are few under a budget, so what the share has left goes to the next level at once.
        if reach == Reach::BestFirst {
            queue.extend(named.into_iter().filter_map(|listed| match listed {
                Listed::Directory(child) if state.evidence.directory(child) == Verdict::Unasked => {
                    Some(place((child, false)))
                }
                _ => None,
            }));
        }
    }
}
