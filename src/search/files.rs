//! The second stage: previews of the locally best files and of those that the walk reached, and the
//! roles of the files that pass.

use rustc_hash::{FxHashMap, FxHashSet};

use super::State;
use super::directories::Walk;
use super::evidence::{PASS, Subject, Verdict};
use super::plan::{Ledger, Reach};
use super::questions;
use super::round::{Round, Source, Stage};
use crate::jev::Item;
use crate::preview;
use crate::rank::{Care, Class};
use crate::workspace::FileId;

/// This many of the locally best files are asked about wherever they stand.
const LOCAL_FILES: usize = 60;

/// Under a budget a preview shrinks by local rank: below each rank, this many bytes.
const BYTES_BY_RANK: [(usize, usize); 3] = [(8, 800), (24, 450), (LOCAL_FILES, 260)];
/// For a file that only the walk vouches for.
pub(super) const REACHED_BYTES: usize = 400;
const ROLES_BYTES: usize = 300;

/// Files are opened this many at a time, since a share may run out long before the queue does.
const OPENED_AT_ONCE: usize = 16;

pub(super) fn plan(state: &mut State, round: &mut Round) {
    previews(state, round);
    roles(state, round);
}

fn previews(state: &mut State, round: &mut Round) {
    if round.shares.files == 0 {
        return;
    }
    let (queue, is_thorough) = (
        queue(state, round.ledger),
        round.ledger.reach == Reach::Thorough,
    );
    let Some(mut packer) = round.packer(Stage::Files, round.shares.files) else {
        return;
    };
    for files in queue
        .chunks(OPENED_AT_ONCE)
        .take_while(|_| !state.ranking.cancel.is_raised())
    {
        for document in state.library.open(
            files.iter().copied(),
            if is_thorough {
                Care::Parsed
            } else {
                Care::Rough
            },
        ) {
            let previews: Vec<_> = if is_thorough {
                // Of data, the head says what the rest would.
                let most = if Class::of(&document.path) == Some(Class::Data) {
                    1
                } else {
                    usize::MAX
                };
                preview::full_file(&document).take(most).collect()
            } else {
                let rank = state
                    .ranking
                    .best
                    .iter()
                    .position(|file| file.id == document.id)
                    .unwrap_or(usize::MAX);
                let bytes = BYTES_BY_RANK
                    .iter()
                    .find(|(below, _)| rank < *below)
                    .map_or(REACHED_BYTES, |tier| tier.1);
                vec![preview::brief_file(&document, bytes)]
            };
            let items = previews
                .into_iter()
                .map(|evidence| Item::new(evidence, &questions::FILE));
            if !packer.offer_all(Subject::File(document.id), items, Source::from(&*document)) {
                return;
            }
        }
    }
}

/// The files still to be previewed, likeliest first.
fn queue(state: &State, ledger: &Ledger) -> Vec<FileId> {
    let (ranking, inventory) = (state.ranking, &state.ranking.inventory);
    let Walk {
        mut reached,
        pruned,
        ..
    } = Walk::so_far(state);
    if ledger.reach == Reach::WholeTree {
        reached = inventory
            .top()
            .files()
            .map(|file| (file, Verdict::Unasked))
            .collect();
    }
    let is_unasked = |file: FileId| {
        state.evidence.preview(file) == Verdict::Unasked && inventory[file].bytes > 0
    };
    let is_aside = |file: FileId| {
        Class::of(&inventory[file].path)
            .is_some_and(|class| Some(class) != ranking.question.asks_for)
    };
    let is_wanted = |file: FileId| match ledger.reach {
        Reach::BestFirst => Class::of(&inventory[file].path) != Some(Class::Data),
        Reach::WholeTree | Reach::Thorough => true,
    };
    reached.retain(|&(file, _)| is_unasked(file) && is_wanted(file));

    // Among the files that the walk reached: source first, then by its directory's answer and by local score.
    let scores: FxHashMap<_, _> = ranking
        .rest
        .iter()
        .map(|file| (file.id, file.score))
        .collect();
    let mut reached: Vec<_> = reached
        .into_iter()
        .map(|(file, verdict)| (file, verdict, is_aside(file)))
        .collect();
    let local = |file: &FileId| {
        (
            state.evidence.local_chance(*file),
            scores.get(file).copied().unwrap_or(f32::MIN),
        )
    };
    reached.sort_by(|a, b| {
        let by_answer = b.1.log_odds(PASS).total_cmp(&a.1.log_odds(PASS));
        a.2.cmp(&b.2)
            .then(by_answer)
            .then(
                local(&b.0)
                    .partial_cmp(&local(&a.0))
                    .unwrap_or(std::cmp::Ordering::Equal),
            )
            .then(a.0.cmp(&b.0))
    });
    let (vouched, others): (Vec<_>, Vec<_>) = reached
        .into_iter()
        .partition(|(_, verdict, aside)| verdict.is_above(PASS) && !aside);

    let local = ranking.best.iter().map(|file| file.id);
    let is_pruned = |file: &FileId| pruned.iter().any(|directory| directory.contains(*file));
    let further = local
        .clone()
        .skip(LOCAL_FILES)
        .filter(|file| ledger.is_widened && !is_pruned(file));
    let others = others.into_iter().filter(|&(_, verdict, aside)| {
        ledger.is_widened || ledger.reach != Reach::BestFirst || !aside || verdict.is_above(PASS)
    });
    let all = vouched
        .into_iter()
        .map(|found| found.0)
        .chain(local.take(LOCAL_FILES))
        .chain(further)
        .chain(others.map(|found| found.0));

    // A copy is represented by the file that it is folded under.
    let mut seen: FxHashSet<_> = ranking
        .best
        .iter()
        .flat_map(|file| &file.copies)
        .copied()
        .collect();
    all.filter(|&file| is_unasked(file) && seen.insert(file))
        .collect()
}

fn roles(state: &mut State, round: &mut Round) {
    let Some(mut packer) = round.packer(Stage::Files, round.shares.roles) else {
        return;
    };
    for (file, _) in state.evidence.admitted() {
        let is_unasked = state.evidence.files[&file].priority == Verdict::Unasked;
        let Some(document) = state.library.get(file).filter(|_| is_unasked) else {
            continue;
        };
        let item = Item::new(
            preview::brief_file(document, ROLES_BYTES),
            &questions::ROLES,
        );
        if !packer.offer(Subject::Roles(file), item, vec![Source::from(&**document)]) {
            break;
        }
    }
}
