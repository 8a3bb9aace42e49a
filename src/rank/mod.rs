//! The local *ranking*: every file scored against the question, with no index and no network.
//!
//! One scan counts terms in the whole tree. A first look scores those counts, and a second look
//! rereads the best hundred files. A file is cut into scored units only when it is opened.

mod class;
mod document;
mod first;
mod fold;
mod intent;
mod mass;
mod matcher;
mod question;
mod scan;
mod second;
pub mod signals;
mod starts;
mod terms;
mod weights;

use std::sync::Arc;

use rayon::prelude::*;

pub use class::Class;
pub use document::Document;
pub use fold::{Group, MIN_RUN};
use mass::Masses;
pub use matcher::Matcher;
pub use question::{Error, MAX_QUESTION_BYTES, Question};
pub use scan::Scan;
use scan::Tally;
use signals::{LookSignals, ScanSignals, Signals, UnitSignals};

use crate::cancel::Cancel;
use crate::syntax;
use crate::workspace::{FileId, Inventory, Skip, Snapshot, Workspace};

/// How many files get a second look. The file sought is among them for 98 bug reports in 100.
const SECOND_LOOK_FILES: usize = 100;
/// Tests rank low, so the best few get a second look besides: one is listed with every answer.
const SECOND_LOOK_TESTS: usize = 4;
/// In a tree of huge files, the second look would otherwise cost more than the scan.
const SECOND_LOOK_BYTES: u64 = 24 << 20;

/// A match is strong if one of the best files has this much [agreement](Candidate::agreement).
const STRONG_AGREEMENT: f32 = 0.5;

/// A file that has some term of the question.
#[derive(Clone, Debug, Default)]
pub struct Candidate {
    pub id: FileId,
    pub class: Option<Class>,
    pub scan: ScanSignals,
    pub look: LookSignals,
    /// The part of the first line's mass that its best forty lines and its path have.
    pub agreement: f32,
    pub score: f32,
    /// The probability that this is the file sought. They sum to 1 over [`Ranking::best`].
    pub chance: f32,
    /// As in a [`Group`].
    pub copies: Vec<FileId>,
    pub look_alikes: Vec<FileId>,
}

impl Candidate {
    /// Every file that it stands for.
    pub fn folded(&self) -> Vec<FileId> {
        [&self.copies[..], &self.look_alikes].concat()
    }
}

/// How carefully to cut a file into units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Care {
    /// Enough to rank and point at units. See [`syntax::rough_outline`].
    Rough,
    Parsed,
}

pub struct Ranking<'a> {
    pub workspace: &'a Workspace,
    pub question: &'a Question,
    pub inventory: Inventory,
    /// The files that had a second look, best first, with their copies folded under them.
    pub best: Vec<Candidate>,
    /// The other candidates, in no order. Their scores compare only with each other.
    pub rest: Vec<Candidate>,
    matcher: Matcher,
    masses: Masses,
    tallies: Vec<Tally>,
    pub cancel: &'a Cancel,
}

impl<'a> Ranking<'a> {
    /// Walks the workspace and ranks it. After a cancel, it ranks what was read so far.
    pub fn new(workspace: &'a Workspace, question: &'a Question, cancel: &'a Cancel) -> Self {
        let matcher = Matcher::new(question);
        let (inventory, tallies) = workspace.walk(|| Scan::new(question, &matcher), cancel);
        let masses = Masses::new(question, &tallies);

        let mut rest = first::candidates(question, &masses, &inventory, &tallies);
        let weights = ScanSignals::weights(weights::SCAN, question.length());
        rest.iter_mut()
            .for_each(|file| file.score = file.scan.score(&weights));
        let mut best = take_best(&mut rest, &inventory);

        second::look(
            (question, &masses, &matcher),
            (workspace, &inventory),
            &mut best,
        );
        let (scan, look) = (
            Signals::weights(weights::FILE, question.length()),
            Signals::weights(weights::FILE, question.length()),
        );
        best.iter_mut()
            .for_each(|file| file.score = file.scan.score(&scan) + file.look.score(&look));
        best.sort_by(by_score);

        let mut ranking = Self {
            workspace,
            question,
            inventory,
            best: Vec::new(),
            rest,
            matcher,
            masses,
            tallies,
            cancel,
        };
        ranking.best = ranking.fold_candidates(&best);
        ranking
    }

    /// Folds copies among `files`, which come best first, and keeps that order.
    pub fn fold(&self, files: impl IntoIterator<Item = FileId>) -> Vec<Group> {
        let file = |id: FileId| fold::File {
            id,
            path: &self.inventory[id].path,
            tally: &self.tallies[id.0],
        };
        let files: Vec<_> = files.into_iter().map(file).collect();
        // Comparing files is the first thing that a cancelled search can do without.
        let read = |id: FileId| {
            (!self.cancel.is_raised())
                .then(|| self.workspace.read(&self.inventory[id].path).ok())?
        };
        fold::fold(&files, &read)
    }

    fn fold_candidates(&self, files: &[Candidate]) -> Vec<Candidate> {
        let lead = |group: Group| {
            let leader = files.iter().find(|file| file.id == group.leader)?;
            let best = files
                .iter()
                .find(|file| file.id == group.leader || group.copies.contains(&file.id))?;
            Some(Candidate {
                score: best.score,
                copies: group.copies,
                look_alikes: group.look_alikes,
                ..leader.clone()
            })
        };
        let mut leaders: Vec<_> = self
            .fold(files.iter().map(|file| file.id))
            .into_iter()
            .filter_map(lead)
            .collect();
        let chances = signals::chances(&leaders.iter().map(|file| file.score).collect::<Vec<_>>());
        leaders
            .iter_mut()
            .zip(chances)
            .for_each(|(file, chance)| file.chance = chance);
        leaders
    }

    pub fn snapshot(&self, id: FileId) -> Result<Arc<Snapshot>, Skip> {
        self.workspace
            .snapshot(&self.inventory[id].path)
            .map(Arc::new)
    }

    /// Cuts a file's snapshot into units and scores them.
    pub fn document(&self, id: FileId, snapshot: Arc<Snapshot>, care: Care) -> Document {
        let path = &self.inventory[id].path;
        let units = match care {
            Care::Parsed => syntax::outline(path, &snapshot.text, self.cancel),
            Care::Rough => syntax::rough_outline(path, &snapshot.text),
        };
        let scoring = (self.question, &self.masses);
        Document::new(
            (id, path.to_path_buf()),
            snapshot,
            units,
            scoring,
            &mut self.matcher.finder(),
        )
    }

    pub fn unit_signals(&self, document: &Document) -> Vec<UnitSignals> {
        document.signals(self.question, &self.masses)
    }

    /// The words of the question's first line that no file has, in any form.
    pub fn missing_words(&self) -> Vec<String> {
        let terms = self.question.terms.iter().zip(&self.masses.is_found);
        let missing =
            terms.filter(|&(term, &is_found)| !is_found && term.in_headline && !term.is_compound);
        missing.map(|(term, _)| term.word.clone()).collect()
    }

    /// Whether the best files have enough of the question to be an answer, and not only the nearest thing.
    pub fn is_strong(&self) -> bool {
        let is_strong = |file: &Candidate| {
            // A long report's title is often in words of its own, and its body makes up for that.
            let needed = STRONG_AGREEMENT * (1.0 - self.question.length());
            file.agreement >= needed
        };
        self.best.iter().take(3).any(is_strong)
    }
}

fn by_score(a: &Candidate, b: &Candidate) -> std::cmp::Ordering {
    b.score.total_cmp(&a.score).then(a.id.cmp(&b.id))
}

/// Moves the files that deserve a second look out of `candidates`.
fn take_best(candidates: &mut Vec<Candidate>, inventory: &Inventory) -> Vec<Candidate> {
    let mut order: Vec<_> = (0..candidates.len()).collect();
    order.par_sort_unstable_by(|&a, &b| by_score(&candidates[a], &candidates[b]));
    let (top, others) = order.split_at(SECOND_LOOK_FILES.min(order.len()));
    let tests = others
        .iter()
        .filter(|&&at| candidates[at].class == Some(Class::Test))
        .take(SECOND_LOOK_TESTS);
    let mut bytes = 0;
    let affordable = top.iter().chain(tests).copied().filter(|&at| {
        let size = inventory[candidates[at].id].bytes;
        let fits = bytes < SECOND_LOOK_BYTES || size <= syntax::MAX_PARSED_BYTES as u64 / 4;
        bytes += size;
        fits
    });
    let mut taken: Vec<_> = affordable.collect();
    taken.sort_unstable();
    taken
        .into_iter()
        .rev()
        .map(|at| candidates.swap_remove(at))
        .collect()
}
