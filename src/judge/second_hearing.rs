//! Once in a search, pruned directories get a *second hearing*: samples of their files are held
//! against the classes of the best file so far. A subclass may stand where no name hints at it.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::beliefs::Beliefs;
use super::context::Context;
use super::directories::Frontier;
use super::preview::{self, ByteBudget};
use super::prompts;
use super::round::{Dependency, Offer, Round, Stage};
use super::verdicts::Subject;
use crate::code::{Audience, Class, MASK};
use crate::rank::MatchedFile;
use crate::syntax::MAX_PARSED_BYTES;
use crate::workspace::{Directory, Listed};

const CLASS_NAMES_BYTES: usize = 600;
/// The best file that has a class is sought among this many.
const FILES_TRIED: usize = 3;
const SAMPLES_BYTES: usize = 28_000;
/// More files than this could not each have the least sample.
const MAX_SAMPLED_FILES: usize = 256;

pub(super) fn offer(context: &Context, beliefs: &Beliefs, round: &mut Round) {
    let verdicts = beliefs.verdicts;
    let best_files = beliefs.admitted().take(FILES_TRIED);
    let with_classes = best_files
        .filter_map(|file| context.parsed(file))
        .find_map(|file| Some((class_names(context, &file)?, file)));
    let Some((names, file)) = with_classes else {
        return;
    };
    round.add_to_preamble(
        prompts::CLASSES_KEY,
        names.into(),
        vec![Dependency::from(&*file.source)],
    );

    let mut pruned = Frontier::of(context, verdicts).pruned;
    let answer = |directory| verdicts.directory(directory).answer_or_even();
    pruned.sort_by(|&a, &b| answer(b).total_cmp(&answer(a)).then(a.cmp(&b)));
    let offers = (pruned.into_iter())
        .take_while(|_| !context.cancel.is_raised())
        .map(|directory| samples_offer(context, directory));
    round.take(
        Stage::Directories,
        context.strategy.second_hearing_share,
        offers,
    );
}

/// The names of a file's classes, likeliest first. `None` if it has none.
fn class_names(context: &Context, file: &MatchedFile) -> Option<String> {
    let mut seen = FxHashSet::default();
    let names = preview::likeliest_symbols(file, &context.unit_probabilities(file))
        .filter(|&id| file.source.masked_label(&file.outline, id, Audience::Judge) != MASK)
        .map(|id| &file.outline[id])
        .filter(|symbol| symbol.kind.is_type() && seen.insert(&symbol.name.own))
        .map(|symbol| &symbol.name.own);
    let names = ByteBudget(CLASS_NAMES_BYTES).join(names, ", ").text;
    (!names.is_empty()).then_some(names)
}

fn samples_offer(context: &Context, directory: Directory) -> Option<Offer> {
    let corpus = context.corpus;
    let files: Vec<_> = (directory.files())
        .filter(|&file| corpus.inventory[file].bytes <= MAX_PARSED_BYTES as u64)
        .filter(|&file| corpus.class(file) != Class::Data)
        .take(MAX_SAMPLED_FILES)
        .collect();
    let files: Vec<_> = files
        .into_par_iter()
        .filter_map(|it| corpus.peek(it))
        .collect();
    if files.is_empty() {
        return None;
    }
    let path = corpus.inventory.path(Listed::Directory(directory));
    let room = context.item_bytes.saturating_sub(CLASS_NAMES_BYTES);
    let evidence = preview::samples(path, &files, SAMPLES_BYTES.min(room));
    let dependencies = files.iter().map(|file| Dependency::from(&**file));
    Some(Offer::new(
        Subject::Samples(directory),
        evidence,
        dependencies.collect(),
    ))
}
