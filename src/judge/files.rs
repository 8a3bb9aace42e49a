//! The second stage: previews of the locally best files and of those that the walk has reached,
//! and then the roles of the files that pass.

use std::cmp::Ordering;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::beliefs::Beliefs;
use super::context::Context;
use super::directories::{Frontier, Reached};
use super::preview;
use super::round::{Offer, Round, Stage};
use super::strategy::FilePreview;
use super::verdicts::{PASS, Subject, Verdict, Verdicts};
use crate::code::Class;
use crate::rank::MatchedFile;
use crate::workspace::FileId;

/// This many of the locally best files are asked about wherever they stand.
const LOCAL_FILES: usize = 60;

/// The size of a brief preview of a file that only the walk speaks for.
pub(super) const WALKED_PREVIEW_BYTES: usize = 400;
const ROLES_PREVIEW_BYTES: usize = 300;

/// A full preview can be megabytes of chunks, so no more than this many are held at once.
const FILES_AT_ONCE: usize = 16;

/// The opening leaves out the unlikeliest files, which together have this much of the probability.
const OPENING_DOUBT: f32 = 0.003;
/// Fewer would not show how the judge answers about what is irrelevant.
const MIN_OPENING_FILES: usize = 20;

/// A search opens with the locally likely files, and widens for as long as nothing settles it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Breadth {
    Opening,
    Narrow,
    Wide,
}

pub(super) fn offer_previews(
    context: &Context,
    verdicts: &Verdicts,
    breadth: Breadth,
    share: u64,
    round: &mut Round,
) {
    if share > 0 {
        let queue = queue(context, verdicts, breadth);
        round.take(Stage::Files, share, offers(context, &queue, preview_offers));
    }
}

pub(super) fn offer_roles(context: &Context, beliefs: &Beliefs, share: u64, round: &mut Round) {
    let verdicts = beliefs.verdicts;
    let queue: Vec<FileId> = beliefs
        .admitted()
        .filter(|file| verdicts.files[file].priority == Verdict::Unasked)
        .collect();
    round.take(Stage::Files, share, offers(context, &queue, roles_offer));
}

/// The offers for each file of `queue`, made as they are drawn, a few files at a time.
fn offers(
    context: &Context,
    queue: &[FileId],
    make: fn(&Context, FileId) -> Option<Vec<Offer>>,
) -> impl Iterator<Item = Vec<Offer>> {
    let batches = queue
        .chunks(FILES_AT_ONCE)
        .take_while(|_| !context.cancel.is_raised());
    batches.flat_map(move |batch| {
        let offers = batch.par_iter().filter_map(|&file| make(context, file));
        offers.collect::<Vec<_>>()
    })
}

fn preview_offers(context: &Context, id: FileId) -> Option<Vec<Offer>> {
    let (file, previews) = match context.strategy.file_preview {
        FilePreview::Brief => {
            let file = context.unparsed(id)?;
            let rank = context.ranking.best.iter().position(|best| best.id == id);
            let preview = brief_preview(context, &file, brief_bytes(rank));
            (file, vec![preview])
        }
        FilePreview::Full => {
            let file = context.parsed(id)?;
            // Of data, the head says what the rest would.
            let with_chunks = context.corpus.class(id) != Class::Data;
            let previews = preview::full_file(&file, with_chunks, context.item_bytes);
            (file, previews)
        }
    };
    let offers = previews
        .into_iter()
        .map(|it| Offer::from_file(Subject::File(id), it, &file.source));
    Some(offers.collect())
}

fn roles_offer(context: &Context, id: FileId) -> Option<Vec<Offer>> {
    let file = context.parsed(id)?;
    let preview = brief_preview(context, &file, ROLES_PREVIEW_BYTES);
    Some(vec![Offer::from_file(
        Subject::Roles(id),
        preview,
        &file.source,
    )])
}

fn brief_preview(context: &Context, file: &MatchedFile, bytes: usize) -> Value {
    preview::brief_file(
        file,
        &context.unit_probabilities(file),
        bytes.min(context.item_bytes),
    )
}

/// A brief preview shrinks with its file's local rank.
fn brief_bytes(rank: Option<usize>) -> usize {
    match rank {
        Some(0..8) => 800,
        Some(8..24) => 450,
        Some(24..LOCAL_FILES) => 260,
        _ => WALKED_PREVIEW_BYTES,
    }
}

/// The files still to be previewed, likeliest first: source in admitted directories, then the
/// locally best, and then the rest of what the walk has reached.
fn queue(context: &Context, verdicts: &Verdicts, breadth: Breadth) -> Vec<FileId> {
    if breadth == Breadth::Opening {
        return likely_files(context);
    }
    let frontier = Frontier::of(context, verdicts);
    let walked = walked_files(context, verdicts, &frontier.reached);
    let is_wide = breadth == Breadth::Wide;
    let is_pruned = |file| frontier.pruned.iter().any(|it| it.contains(file));
    let takes_any_aside = is_wide || !context.strategy.favours_source;

    let admitted_source = (walked.iter())
        .filter(|file| file.parent.is_above(PASS) && !file.is_aside)
        .map(|file| file.id);
    let locally_best = (context.ranking.best.iter().enumerate())
        .filter(|&(rank, file)| rank < LOCAL_FILES || (is_wide && !is_pruned(file.id)))
        .map(|(_, file)| file.id);
    let others = (walked.iter())
        .filter(|file| takes_any_aside || !file.is_aside || file.parent.is_above(PASS))
        .map(|file| file.id);

    // A copy is represented by the file that it is folded under.
    let copies: FxHashSet<FileId> = context.ranking.copies().collect();
    let mut queued = FxHashSet::default();
    (admitted_source.chain(locally_best).chain(others))
        .filter(|file| is_unasked(context, verdicts, *file) && !copies.contains(file))
        .filter(|&file| queued.insert(file))
        .collect()
}

/// The more doubt the local ranking leaves, the more these are.
fn likely_files(context: &Context) -> Vec<FileId> {
    let mut files = Vec::new();
    let mut doubt = 1.0;
    for file in context.ranking.best.iter().take(LOCAL_FILES) {
        if doubt < OPENING_DOUBT && files.len() >= MIN_OPENING_FILES {
            break;
        }
        doubt -= file.probability;
        files.push(file.id);
    }
    files
}

fn is_unasked(context: &Context, verdicts: &Verdicts, file: FileId) -> bool {
    verdicts.preview(file) == Verdict::Unasked && context.corpus.inventory[file].bytes > 0
}

/// A file that the walk has reached.
struct Walked {
    id: FileId,
    is_aside: bool,
    /// The verdict on its directory.
    parent: Verdict,
    prior: f64,
    first_pass_score: f32,
}

impl Walked {
    fn likeliest_first(a: &Self, b: &Self) -> Ordering {
        (a.is_aside.cmp(&b.is_aside))
            .then(
                b.parent
                    .answer_or_even()
                    .total_cmp(&a.parent.answer_or_even()),
            )
            .then(b.prior.total_cmp(&a.prior))
            .then(b.first_pass_score.total_cmp(&a.first_pass_score))
            .then(a.id.cmp(&b.id))
    }
}

fn walked_files(
    context: &Context,
    verdicts: &Verdicts,
    reached: &[Reached<FileId>],
) -> Vec<Walked> {
    let ranking = context.ranking;
    let scores: FxHashMap<FileId, f32> = ranking.rest.iter().map(|it| (it.id, it.score)).collect();
    let mut walked = Vec::new();
    for &Reached { entry: id, parent } in reached {
        let class = context.corpus.class(id);
        let is_passed_over = class == Class::Data && context.strategy.favours_source;
        if is_unasked(context, verdicts, id) && !is_passed_over {
            walked.push(Walked {
                id,
                is_aside: ranking.query.is_aside(class),
                parent,
                prior: verdicts.priors.of_file(id),
                first_pass_score: scores.get(&id).copied().unwrap_or(f32::MIN),
            });
        }
    }
    walked.sort_by(Walked::likeliest_first);
    walked
}
