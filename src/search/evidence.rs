//! The *evidence* is every answer so far. A question that failed or was never asked is unknown, not "no".

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::crew::Done;
use super::plan::Shortfall;
use super::questions::ROLE_ORDER;
use super::report::{Relation, Role};
use crate::jev::{Fault, Outcome};
use crate::rank::Ranking;
use crate::workspace::{Directory, FileId};

/// An answer above this passes.
pub(super) const PASS: f32 = 0.5;
/// A declaration above this is worth pointing at.
pub(super) const LEAD: f32 = 0.25;
/// A body that reaches this ends the search for files.
const CONFIDENT: f32 = 0.7;

/// The local chance of a file that had no second look.
const UNRANKED_CHANCE: f32 = 1e-4;

/// A unit of a parsed document, which stands for one byte range of one snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct UnitId {
    pub file: FileId,
    pub unit: usize,
}

/// What an item asks about.
#[derive(Clone, Copy, Debug)]
pub(super) enum Subject {
    Directory(Directory),
    File(FileId),
    Roles(FileId),
    Sketch(UnitId),
    Body(UnitId),
    FollowUp(UnitId),
}

impl Subject {
    pub fn is_body(self) -> bool {
        matches!(self, Self::Body(_) | Self::FollowUp(_))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Verdict {
    #[default]
    Unasked,
    /// Asked, and not answered.
    Unknown,
    Answer(f32),
}

impl Verdict {
    pub fn answer(self) -> Option<f32> {
        if let Self::Answer(answer) = self {
            Some(answer)
        } else {
            None
        }
    }

    pub fn is_above(self, threshold: f32) -> bool {
        self.answer().is_some_and(|answer| answer > threshold)
    }

    /// Whether it was answered, and with no more than `threshold`.
    pub fn is_at_most(self, threshold: f32) -> bool {
        self.answer().is_some_and(|answer| answer <= threshold)
    }

    /// How far the answer moves the odds from `neutral`, as a logarithm. Unknown moves nothing.
    pub fn log_odds(self, neutral: f32) -> f32 {
        let logit = |p: f32| (p.clamp(0.02, 0.98) / (1.0 - p.clamp(0.02, 0.98))).ln();
        self.answer()
            .map_or(0.0, |answer| logit(answer) - logit(neutral))
    }

    /// The better of two hearings: a file's chunks, or a directory's names and samples.
    fn or_better(self, answer: Option<f32>) -> Self {
        [self.answer(), answer]
            .into_iter()
            .flatten()
            .reduce(f32::max)
            .map_or(Self::Unknown, Self::Answer)
    }
}

#[derive(Debug, Default)]
pub(super) struct FileEvidence {
    pub preview: Verdict,
    /// So the other chunks can admit it, but not turn it down.
    lost_a_chunk: bool,
    /// Asked together with `roles`.
    pub priority: Verdict,
    pub roles: Vec<Role>,
    pub units: BTreeMap<usize, UnitEvidence>,
}

impl FileEvidence {
    pub fn best_body(&self) -> Verdict {
        self.units.values().fold(Verdict::Unasked, |best, unit| {
            best.or_better(unit.body.answer())
        })
    }

    pub fn is_admitted(&self) -> bool {
        self.preview.is_above(PASS) || self.best_body().is_above(PASS)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct UnitEvidence {
    pub sketch: Verdict,
    pub body: Verdict,
    /// How it stands to selected code, if that is why it was asked about.
    pub relation: Option<Relation>,
}

#[derive(Debug, Default)]
pub(super) struct Evidence {
    pub directories: BTreeMap<Directory, Verdict>,
    pub files: BTreeMap<FileId, FileEvidence>,
    /// For each kind of failure, how many items it cost, and the first one's message.
    pub failures: BTreeMap<Fault, (usize, String)>,
    /// How many items were not sent because something that they draw on had changed.
    pub stale_items: usize,
    /// Those items' files, to be checked once more for the report.
    pub suspects: BTreeSet<FileId>,
    pub shortfall: Option<Shortfall>,
    local_chances: FxHashMap<FileId, f32>,
}

impl Evidence {
    pub fn new(ranking: &Ranking) -> Self {
        Self {
            local_chances: ranking
                .best
                .iter()
                .map(|file| (file.id, file.chance))
                .collect(),
            ..Self::default()
        }
    }

    pub fn record(&mut self, Done { subject, outcome }: Done) {
        let answers: Vec<f32> = match outcome {
            Outcome::Answered(answers) => answers.iter().map(|answer| answer.get()).collect(),
            Outcome::Failed(failure) => {
                self.failures
                    .entry(failure.fault)
                    .or_insert((0, failure.message))
                    .0 += 1;
                Vec::new()
            }
            Outcome::Stale => {
                self.stale_items += 1;
                self.suspects.extend(match subject {
                    Subject::Directory(_) => None,
                    Subject::File(file) | Subject::Roles(file) => Some(file),
                    Subject::Sketch(id) | Subject::Body(id) | Subject::FollowUp(id) => {
                        Some(id.file)
                    }
                });
                Vec::new()
            }
            Outcome::Cancelled => Vec::new(),
        };
        let improve = |verdict: &mut Verdict, answer: Option<&f32>| {
            *verdict = verdict.or_better(answer.copied())
        };
        match subject {
            Subject::Directory(directory) => improve(
                self.directories.entry(directory).or_default(),
                answers.first(),
            ),
            Subject::File(file) => {
                let file = self.files.entry(file).or_default();
                improve(&mut file.preview, answers.first());
                file.lost_a_chunk |= answers.is_empty();
                if file.lost_a_chunk && !file.preview.is_above(PASS) {
                    file.preview = Verdict::Unknown;
                }
            }
            Subject::Roles(file) => {
                let file = self.files.entry(file).or_default();
                improve(&mut file.priority, answers.last());
                file.roles = ROLE_ORDER
                    .into_iter()
                    .zip(answers)
                    .filter(|(_, p)| *p > PASS)
                    .map(|(role, _)| role)
                    .collect();
            }
            Subject::Sketch(id) => improve(&mut self.unit_mut(id).sketch, answers.first()),
            // A follow-up's answer replaces the earlier one, and so may retract it. Its failure does not.
            Subject::Body(id) | Subject::FollowUp(id) => match answers[..] {
                [relevant, scope, ref referenced @ ..] => {
                    let score = referenced
                        .iter()
                        .fold(relevant.min(scope), |score, p| score.max(*p));
                    self.unit_mut(id).body = Verdict::Answer(score);
                }
                _ => improve(&mut self.unit_mut(id).body, None),
            },
        }
    }

    pub fn unit_mut(&mut self, id: UnitId) -> &mut UnitEvidence {
        self.files
            .entry(id.file)
            .or_default()
            .units
            .entry(id.unit)
            .or_default()
    }

    pub fn unit(&self, id: UnitId) -> UnitEvidence {
        self.files
            .get(&id.file)
            .and_then(|file| file.units.get(&id.unit))
            .copied()
            .unwrap_or_default()
    }

    pub fn preview(&self, file: FileId) -> Verdict {
        self.files
            .get(&file)
            .map(|file| file.preview)
            .unwrap_or_default()
    }

    pub fn directory(&self, directory: Directory) -> Verdict {
        self.directories
            .get(&directory)
            .copied()
            .unwrap_or_default()
    }

    pub fn local_chance(&self, file: FileId) -> f32 {
        self.local_chances
            .get(&file)
            .map_or(UNRANKED_CHANCE, |chance| chance.max(UNRANKED_CHANCE))
    }

    /// The files that passed, best first, each with the log-odds that order it: the judge's answers,
    /// with the local chance as prior.
    pub fn admitted(&self) -> Vec<(FileId, f32)> {
        const PRIOR_WEIGHT: f32 = 0.3;
        const PRIORITY_WEIGHT: f32 = 0.5;
        let weigh = |(&id, file): (&FileId, &FileEvidence)| {
            let judged = file.preview.log_odds(PASS) + file.best_body().log_odds(PASS).max(-1.0);
            (
                id,
                judged
                    + PRIORITY_WEIGHT * file.priority.log_odds(PASS)
                    + PRIOR_WEIGHT * self.local_chance(id).ln(),
            )
        };
        let mut admitted: Vec<_> = self
            .files
            .iter()
            .filter(|(_, file)| file.is_admitted())
            .map(weigh)
            .collect();
        admitted.sort_by(|a, b| b.1.total_cmp(&a.1));
        admitted
    }

    /// The units whose bodies scored above `threshold`, best first.
    pub fn bodies_above(&self, threshold: f32) -> Vec<UnitId> {
        let units = self.files.iter().flat_map(|(&file, found)| {
            found
                .units
                .iter()
                .map(move |(&unit, found)| (UnitId { file, unit }, found))
        });
        let mut above: Vec<_> = units
            .filter_map(|(id, unit)| Some((id, unit.body.answer().filter(|&p| p > threshold)?)))
            .collect();
        above.sort_by(|a, b| {
            b.1.total_cmp(&a.1).then(
                self.local_chance(b.0.file)
                    .total_cmp(&self.local_chance(a.0.file)),
            )
        });
        above.into_iter().map(|(id, _)| id).collect()
    }

    pub fn is_confident(&self) -> bool {
        self.files.values().any(|file| {
            file.best_body()
                .answer()
                .is_some_and(|score| score >= CONFIDENT)
        })
    }

    /// Whether a file was turned down with no unit of it asked about, so that its document can be closed.
    pub fn is_done_with(&self, file: FileId) -> bool {
        self.files
            .get(&file)
            .is_some_and(|file| file.preview.is_at_most(LEAD) && file.units.is_empty())
    }
}
