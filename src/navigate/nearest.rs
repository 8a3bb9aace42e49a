//! Finds the declared names that are spelled most like one that is not declared.

use std::path::Path;

use regex::bytes::{Regex, RegexBuilder};

use crate::cancel::Cancel;
use crate::code::{Audience, Corpus};
use crate::syntax::shape;
use crate::words::words;
use crate::workspace::{FileId, Skim};

const MAX_NAMES: usize = 5;
const MAX_PARSED_FILES: usize = 12;
const MIN_LIKENESS: f64 = 0.6;
/// A name is given only if it is within this of the nearest.
const LIKENESS_SPREAD: f64 = 0.15;

/// The nearest names, each as a report would print it. It walks the tree again.
pub(super) fn nearest_names(corpus: &Corpus, name: &str, cancel: &Cancel) -> Vec<String> {
    let plain = plain(name);
    let Some(halves) = either_half(&plain) else {
        return Vec::new();
    };
    let new_scan = || NearScan {
        halves: halves.clone(),
        plain: &plain,
        nearest: None,
    };
    let (inventory, found) = corpus.workspace.walk(new_scan, cancel);
    let corpus = Corpus::new(corpus.workspace.clone(), inventory);
    let mut found: Vec<(FileId, Near)> = (corpus.inventory.top().files().zip(found))
        .filter_map(|(file, near)| Some((file, near?)))
        .collect();
    found.sort_by(|(a_file, a), (b_file, b)| {
        let by_class = corpus.class(*a_file).cmp(&corpus.class(*b_file));
        b.likeness.total_cmp(&a.likeness).then(by_class)
    });
    let least = found.first().map_or(0.0, |(_, it)| it.likeness) - LIKENESS_SPREAD;
    let mut names: Vec<&str> = Vec::new();
    let mut labels = Vec::new();
    let mut parsed = 0;
    for (file, near) in found.iter().take_while(|(_, it)| it.likeness >= least) {
        if parsed < MAX_PARSED_FILES && labels.len() < MAX_NAMES && !names.contains(&&*near.name) {
            parsed += 1;
            if let Some(label) = label(&corpus, *file, &near.name, cancel) {
                names.push(&near.name);
                labels.push(label);
            }
        }
    }
    labels
}

/// `None` if what had the shape of a declaration is none.
fn label(corpus: &Corpus, file: FileId, own: &str, cancel: &Cancel) -> Option<String> {
    let source = corpus.peek(file)?;
    let rough = source.rough_outline();
    let (_, guess) = rough.symbols().find(|(_, it)| it.name.own == own)?;
    let name = std::slice::from_ref(&guess.name.span);
    let outline = source.outline_around(name, cancel).ok()?;
    let (id, _) = outline.symbols().find(|(_, it)| it.name.own == own)?;
    Some(source.masked_label(&outline, id, Audience::Caller).into())
}

/// `retrydelay`, from `retry_delay` and `RetryDelay` alike.
fn plain(name: &str) -> String {
    words(name).collect::<String>().to_ascii_lowercase()
}

/// One slip leaves the start or the end of a name as it is.
fn either_half(plain: &str) -> Option<Regex> {
    let half = (plain.len() / 2).clamp(3, 8);
    let ends = [plain.get(..half)?, &plain[plain.len() - half..]];
    let spaced = ends.map(|end| end.chars().map(String::from).collect::<Vec<_>>().join("_?"));
    let mut builder = RegexBuilder::new(&spaced.join("|"));
    builder.case_insensitive(true).unicode(false).build().ok()
}

struct Near {
    name: String,
    likeness: f64,
}

struct NearScan<'a> {
    halves: Regex,
    plain: &'a str,
    nearest: Option<Near>,
}

impl Skim for NearScan<'_> {
    type Summary = Option<Near>;

    fn feed(&mut self, text: &[u8]) {
        for found in self.halves.find_iter(text) {
            let Some(name) = shape::name_defined_at(text, &found.range()) else {
                continue;
            };
            let likeness = strsim::normalized_damerau_levenshtein(self.plain, &plain(name));
            if likeness > self.nearest.as_ref().map_or(MIN_LIKENESS, |it| it.likeness) {
                let name = name.to_owned();
                self.nearest = Some(Near { name, likeness });
            }
        }
    }

    fn finish(&mut self, _: &Path) -> Option<Near> {
        self.nearest.take()
    }
}
