//! The second look: the costlier signals, for the few files that the first look put on top.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Candidate;
use super::mass::{Masses, best_window, hits_in, word_share};
use super::matcher::{Finder, Hit, Matcher};
use super::question::Question;
use super::scan::name_of;
use super::signals::{LookSignals, chances, make_relative};
use crate::lines::{clip, line_around};
use crate::syntax::{Kind, shape};
use crate::words::{identifiers, is_identifier_char};
use crate::workspace::{Inventory, Workspace};

/// A few lines, and about forty.
const NEAR_BYTES: u32 = 200;
const WINDOW_BYTES: u32 = 1_600;

/// A file's imports are within this much of its start.
const IMPORTS_BYTES: usize = 6_000;
const IMPORT_WORDS: &[&str] = &[
    "import ", "from ", "use ", "pub use ", "using ", "#include", "require",
];

/// What one file's text showed.
#[derive(Default)]
struct Look<'a> {
    signals: LookSignals,
    agreement: f32,
    /// How often it has each name that the question writes as code.
    exact_names: FxHashMap<&'a str, f32>,
    /// Which of the other candidates it imports.
    imports: FxHashSet<&'a str>,
}

/// Fills in each candidate's [`LookSignals`] and agreement.
pub(super) fn look(
    (question, masses, matcher): (&Question, &Masses, &Matcher),
    (workspace, inventory): (&Workspace, &Inventory),
    candidates: &mut [Candidate],
) {
    let path = |file: &Candidate| -> &Path { &inventory[file.id].path };
    let modules: FxHashSet<_> = candidates.iter().map(|file| name_of(path(file))).collect();
    let look = |finder: &mut Finder, file: &Candidate| {
        let Ok(text) = workspace.read(path(file)) else {
            return Look::default();
        };
        let in_path = finder
            .find(path(file).as_os_str().as_encoded_bytes())
            .0
            .to_vec();
        let hits = finder.find(text.as_bytes()).0;
        let mut signals = definition_signals(question, masses, &text, hits);
        signals.nearness = best_window(hits, NEAR_BYTES, |term| masses.of(term));
        signals.quote = masses.best_quote(&text, hits);
        let beyond_path = |term| {
            if in_path.iter().any(|hit| hit.term == term) {
                0.0
            } else {
                masses.headline_share(term)
            }
        };
        let agreement = best_window(&in_path, u32::MAX / 2, |term| masses.headline_share(term))
            + best_window(hits, WINDOW_BYTES, beyond_path);
        Look {
            signals,
            agreement,
            exact_names: exact_names(question, &text, hits),
            imports: imports(&text, &modules),
        }
    };
    let looks: Vec<_> = candidates
        .par_iter()
        .with_min_len(4)
        .map_init(|| matcher.finder(), look)
        .collect();

    let (mut files_with, mut imported) = (
        FxHashMap::<&str, f32>::default(),
        FxHashMap::<&str, f32>::default(),
    );
    let chances = chances(&candidates.iter().map(|file| file.score).collect::<Vec<_>>());
    for ((file, look), chance) in candidates.iter().zip(&looks).zip(chances) {
        look.exact_names
            .keys()
            .for_each(|name| *files_with.entry(name).or_default() += 1.0);
        let others = look
            .imports
            .iter()
            .filter(|name| **name != name_of(path(file)));
        others.for_each(|name| *imported.entry(name).or_default() += chance);
    }
    for (file, look) in candidates.iter_mut().zip(&looks) {
        let worth = |(name, count): (&&str, &f32)| {
            ((looks.len() + 1) as f32 / files_with[name]).ln() * count / (count + 1.0)
        };
        let imported = imported.get(name_of(path(file))).copied().unwrap_or(0.0);
        file.look = LookSignals {
            exact_names: look.exact_names.iter().map(worth).sum(),
            imported,
            ..look.signals
        };
        file.agreement = look.agreement;
    }
    make_relative(candidates, |file| &mut file.look.nearness);
    make_relative(candidates, |file| &mut file.look.exact_names);
    make_relative(candidates, |file| &mut file.look.best_definition);
}

/// From the definitions whose lines have a term.
fn definition_signals(
    question: &Question,
    masses: &Masses,
    text: &str,
    hits: &[Hit],
) -> LookSignals {
    let (mut signals, mut is_defined, mut seen) = (LookSignals::default(), [false; 256], 0);
    let symbol = question.symbol();
    for hit in hits {
        if (hit.at as usize) < seen {
            continue;
        }
        let line = line_around(text, hit.at as usize, shape::MAX_LINE_BYTES);
        seen = line.end;
        let Some((kind, name)) = shape::definition(&text[line.clone()]) else {
            continue;
        };
        let span = line.start + name.start..line.start + name.end;
        let (name, in_name) = (&text[span.clone()], hits_in(hits, &span));
        if symbol == Some(name) {
            // An `impl` or an extension only adds to a type, and a variable may only borrow the name.
            let only_adds = kind == Kind::Value
                || ["impl", "extension"]
                    .iter()
                    .any(|word| text[line.clone()].trim_start().starts_with(word));
            signals.defines_symbol = signals
                .defines_symbol
                .max(if only_adds { 0.5 } else { 1.0 });
        }
        signals.best_definition = signals
            .best_definition
            .max(masses.of_all(in_name) * word_share(name, in_name));
        for hit in in_name
            .iter()
            .filter(|hit| !std::mem::replace(&mut is_defined[usize::from(hit.term)], true))
        {
            signals.defined_terms += masses.headline_share(hit.term);
        }
    }
    signals
}

fn exact_names<'a>(question: &'a Question, text: &str, hits: &[Hit]) -> FxHashMap<&'a str, f32> {
    let mut counts = FxHashMap::default();
    for same in hits.chunk_by(|a, b| a.at == b.at) {
        let (before, rest) = text.split_at(same[0].at as usize);
        let name = (!before.ends_with(is_identifier_char))
            .then(|| identifiers(rest).next())
            .flatten();
        if let Some((name, true)) =
            name.and_then(|name| question.mentions.get_key_value(&rest[name]))
        {
            *counts.entry(name.as_str()).or_default() += 1.0;
        }
    }
    counts
}

fn imports<'a>(text: &str, modules: &FxHashSet<&'a str>) -> FxHashSet<&'a str> {
    let is_import = |line: &&str| {
        IMPORT_WORDS
            .iter()
            .any(|word| line.trim_start().starts_with(word))
            || line.contains("require(")
    };
    let lines = clip(text, IMPORTS_BYTES).lines().filter(is_import);
    lines
        .flat_map(|line| identifiers(line).filter_map(|name| modules.get(&line[name]).copied()))
        .collect()
}
