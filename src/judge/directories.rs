//! The first stage: a breadth-first walk in which the judge admits or prunes each deeper directory.
//!
//! Under a budget it is there to find the file that shares no word with the query.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter;
use std::path::Path;

use super::context::Context;
use super::preview;
use super::round::{Dependency, Offer, Round, Stage};
use super::verdicts::{PASS, Subject, Verdict, Verdicts};
use crate::workspace::{Directory, FileId, Inventory, Listed};

/// How far the walk has come, given the verdicts so far.
#[derive(Debug, Default)]
pub(super) struct Frontier {
    /// The files of the directories that were entered.
    pub reached: Vec<Reached<FileId>>,
    pub unasked: Vec<Reached<Directory>>,
    pub pruned: Vec<Directory>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Reached<Entry> {
    pub entry: Entry,
    /// The verdict on the directory that holds it.
    pub parent: Verdict,
}

impl Frontier {
    pub fn of(context: &Context, verdicts: &Verdicts) -> Self {
        let corpus = context.corpus;
        let is_entered_unasked =
            |path: &Path| context.strategy.walk.is_none() || corpus.workspace.is_at_top(path);
        Self::new(&corpus.inventory, verdicts, is_entered_unasked)
    }

    fn new(
        inventory: &Inventory,
        verdicts: &Verdicts,
        is_entered_unasked: impl Fn(&Path) -> bool,
    ) -> Self {
        // A directory that passed is entered even if one above it did not.
        let passed = verdicts
            .directories
            .iter()
            .filter(|(_, it)| it.is_above(PASS));
        let mut to_enter: Vec<Directory> = passed.map(|(&directory, _)| directory).collect();
        to_enter.push(inventory.top());

        let mut frontier = Self::default();
        while let Some(directory) = to_enter.pop() {
            let parent = verdicts.directory(directory);
            for listed in inventory.list(directory) {
                match listed {
                    Listed::File(entry) => frontier.reached.push(Reached { entry, parent }),
                    Listed::Directory(entry) => match verdicts.directory(entry) {
                        Verdict::Unasked if is_entered_unasked(inventory.path(listed)) => {
                            to_enter.push(entry)
                        }
                        Verdict::Unasked => frontier.unasked.push(Reached { entry, parent }),
                        verdict if verdict.is_turned_down() => frontier.pruned.push(entry),
                        // It passed, and so is among those to enter already.
                        Verdict::Answered(_) => {}
                        // Its question failed. The report says that it is incomplete.
                        Verdict::Unknown => {}
                    },
                }
            }
        }
        frontier
    }
}

/// A directory's place in the queue. The fields are compared in order, and the lesser goes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct QueuePlace {
    /// Tests and docs come after source.
    is_aside: bool,
    lacks_admitted_parent: bool,
    depth: usize,
    /// Of its best file.
    local_rank: usize,
    directory: Directory,
}

impl QueuePlace {
    fn new(context: &Context, directory: Directory, parent: Verdict) -> Self {
        let Context {
            corpus, ranking, ..
        } = context;
        let path = corpus.inventory.path(Listed::Directory(directory));
        let class_of_its_files = corpus.class_of(&path.join("any_file"));
        let local_rank = ranking
            .best
            .iter()
            .position(|file| directory.contains(file.id));
        Self {
            is_aside: ranking.query.is_aside(class_of_its_files),
            lacks_admitted_parent: !parent.is_above(PASS),
            depth: path.iter().count(),
            local_rank: local_rank.unwrap_or(usize::MAX),
            directory,
        }
    }
}

pub(super) fn offer(context: &Context, verdicts: &Verdicts, share: u64, round: &mut Round) {
    let Some(walk) = context.strategy.walk else {
        return;
    };
    if share == 0 {
        return;
    }
    let inventory = &context.corpus.inventory;
    let mut queue: BinaryHeap<Reverse<QueuePlace>> = Frontier::of(context, verdicts)
        .unasked
        .into_iter()
        .map(|reached| Reverse(QueuePlace::new(context, reached.entry, reached.parent)))
        .collect();
    let offers = iter::from_fn(|| {
        let Reverse(QueuePlace { directory, .. }) = queue.pop()?;
        let preview = preview::directory(
            inventory,
            directory,
            walk.preview_bytes.min(context.item_bytes),
        );
        let mut dependencies = Vec::new();
        for listed in preview.named {
            dependencies.push(Dependency {
                path: inventory.path(listed).to_owned(),
                hash: None,
            });
            if let Listed::Directory(child) = listed
                && walk.looks_ahead
                && verdicts.directory(child) == Verdict::Unasked
            {
                queue.push(Reverse(QueuePlace::new(context, child, Verdict::Unasked)));
            }
        }
        Some([Offer::new(
            Subject::Directory(directory),
            preview.evidence,
            dependencies,
        )])
    });
    round.take(Stage::Directories, share, offers);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::Entry;

    #[test]
    fn the_walk_enters_what_passes_and_stops_at_what_is_pruned_or_unasked() {
        let entries = ["net/a.py", "net/wire/b.py", "top.py", "ui/c.py"].map(|path| Entry {
            path: Path::new(path).into(),
            bytes: 1,
        });
        let inventory = Inventory::new(entries.into());
        let mut verdicts = Verdicts::default();
        let start = Frontier::new(&inventory, &verdicts, |_| false);
        let [net, ui] = start.unasked[..] else {
            panic!("{start:?}")
        };
        verdicts.hear(Subject::Directory(net.entry), 0.9);
        verdicts.hear(Subject::Directory(ui.entry), 0.2);

        let next = Frontier::new(&inventory, &verdicts, |_| false);
        let reached = next.reached.iter().map(|it| &*inventory[it.entry].path);
        assert_eq!(
            Vec::from_iter(reached),
            ["top.py", "net/a.py"].map(Path::new)
        );
        let unasked = next
            .unasked
            .iter()
            .map(|it| inventory.path(Listed::Directory(it.entry)));
        assert_eq!(Vec::from_iter(unasked), [Path::new("net/wire")]);
        assert_eq!(next.pruned, [ui.entry]);
    }
}
