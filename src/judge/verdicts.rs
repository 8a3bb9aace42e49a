//! The *verdicts* are all that the judge has said so far. A question that failed, or was never
//! asked, is unknown and never a "no".

use std::collections::{BTreeMap, BTreeSet};

use super::ledger::Shortfall;
use super::priors::Priors;
use super::prompts;
use crate::code::UnitId;
use crate::code::references::Relation;
use crate::jev::{Answers, Criterion, Fault, Outcome};
use crate::rank::Ranking;
use crate::report::Role;
use crate::workspace::{Directory, FileId};

/// An answer above this passes.
pub const PASS: f32 = 0.5;
/// A unit above this is worth pointing at.
pub const LEAD: f32 = 0.25;
/// No answer counts as surer than this, either way.
const MAX_CERTAINTY: f64 = 0.995;

/// What an item asks about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Subject {
    Directory(Directory),
    /// A pruned directory, by samples of its files.
    Samples(Directory),
    File(FileId),
    Roles(FileId),
    Sketch(UnitId),
    Body(UnitId),
    /// A body in the follow-up, with how it stands to selected code if that is why it is asked.
    FollowUp(UnitId, Option<Relation>),
}

impl Subject {
    pub fn criteria(self) -> &'static [Criterion] {
        match self {
            Self::Directory(_) => prompts::OF_DIRECTORY,
            Self::Samples(_) => prompts::OF_SAMPLES,
            Self::File(_) => prompts::OF_FILE,
            Self::Roles(_) => prompts::OF_ADMITTED_FILE,
            Self::Sketch(_) => prompts::OF_SKETCH,
            Self::Body(_) => prompts::OF_BODY,
            Self::FollowUp(..) => prompts::OF_FOLLOW_UP,
        }
    }

    pub fn is_body(self) -> bool {
        matches!(self, Self::Body(_) | Self::FollowUp(..))
    }

    pub fn unit(self) -> Option<UnitId> {
        match self {
            Self::Sketch(unit) | Self::Body(unit) | Self::FollowUp(unit, _) => Some(unit),
            _ => None,
        }
    }

    fn file(self) -> Option<FileId> {
        match self {
            Self::File(file) | Self::Roles(file) => Some(file),
            _ => Some(self.unit()?.file),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Verdict {
    #[default]
    Unasked,
    /// Asked, and not answered.
    Unknown,
    /// The probability of a yes.
    Answered(f32),
}

impl Verdict {
    fn of(answers: Option<&Answers>, criterion: &Criterion) -> Self {
        match answers.and_then(|answers| answers.to(criterion)) {
            Some(probability) => Self::Answered(probability.get()),
            None => Self::Unknown,
        }
    }

    pub fn answer(self) -> Option<f32> {
        match self {
            Self::Answered(answer) => Some(answer),
            Self::Unasked | Self::Unknown => None,
        }
    }

    pub fn is_answered(self) -> bool {
        self.answer().is_some()
    }

    pub fn is_above(self, threshold: f32) -> bool {
        self.answer().is_some_and(|answer| answer > threshold)
    }

    /// Whether it was answered, and did not pass.
    pub fn is_turned_down(self) -> bool {
        self.is_answered() && !self.is_above(PASS)
    }

    pub fn log_odds(self) -> Option<f64> {
        let answer = f64::from(self.answer()?).clamp(1.0 - MAX_CERTAINTY, MAX_CERTAINTY);
        Some((answer / (1.0 - answer)).ln())
    }

    /// For putting verdicts in order. No answer is neither a yes nor a no.
    pub fn answer_or_even(self) -> f32 {
        self.answer().unwrap_or(PASS)
    }

    /// Keeps the better of two hearings, such as a directory's by its names and by its samples.
    fn improve(&mut self, other: Self) {
        *self = match (*self, other) {
            (Self::Answered(old), Self::Answered(new)) => Self::Answered(old.max(new)),
            (Self::Answered(old), _) => Self::Answered(old),
            _ => other,
        };
    }
}

#[derive(Debug, Default)]
pub struct FileVerdicts {
    pub preview: Verdict,
    /// One chunk of its preview went unanswered, so the others can admit it but not turn it down.
    has_lost_chunk: bool,
    /// Whether it should be read first. This is asked together with its roles.
    pub priority: Verdict,
    pub roles: Vec<Role>,
    pub units: BTreeMap<UnitId, UnitVerdicts>,
}

impl FileVerdicts {
    /// The best answer about a body. Unasked if there is no answer.
    pub fn best_body(&self) -> Verdict {
        let answers = self.units.values().filter_map(|unit| unit.body.answer());
        answers
            .reduce(f32::max)
            .map_or(Verdict::Unasked, Verdict::Answered)
    }

    pub fn is_judged(&self) -> bool {
        self.preview.is_answered() || self.best_body().is_answered()
    }

    fn record_preview(&mut self, verdict: Verdict) {
        self.preview.improve(verdict);
        self.has_lost_chunk |= verdict == Verdict::Unknown;
        if self.has_lost_chunk && !self.preview.is_above(PASS) {
            self.preview = Verdict::Unknown;
        }
    }

    fn record_roles(&mut self, answers: Option<&Answers>) {
        self.priority = Verdict::of(answers, &prompts::PRIORITY);
        self.roles = Role::ALL
            .into_iter()
            .filter(|&role| Verdict::of(answers, &prompts::has_role(role)).is_above(PASS))
            .collect();
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct UnitVerdicts {
    pub sketch: Verdict,
    pub body: Verdict,
    pub relation: Option<Relation>,
}

impl UnitVerdicts {
    /// A body must be both relevant and in scope, or else be referred to by code that is. A later
    /// answer replaces an earlier one, and so may retract it. A later failure does not.
    fn record_body(&mut self, answers: Option<&Answers>) {
        let answer = |criterion| Verdict::of(answers, criterion).answer();
        match answer(&prompts::RELEVANT).zip(answer(&prompts::IN_SCOPE)) {
            Some((relevant, in_scope)) => {
                let referenced = answer(&prompts::REFERENCED).unwrap_or(0.0);
                self.body = Verdict::Answered(relevant.min(in_scope).max(referenced));
            }
            None => self.body.improve(Verdict::Unknown),
        }
    }
}

/// The items that one kind of failure cost.
#[derive(Debug)]
pub struct Losses {
    pub items: usize,
    pub first_message: String,
}

#[derive(Debug, Default)]
pub struct Verdicts {
    pub directories: BTreeMap<Directory, Verdict>,
    pub files: BTreeMap<FileId, FileVerdicts>,
    pub failures: BTreeMap<Fault, Losses>,
    /// How many items were not sent because something that they draw on had changed.
    pub stale_items: usize,
    /// The files that those items were about.
    pub stale_files: BTreeSet<FileId>,
    pub shortfall: Option<Shortfall>,
    pub(super) priors: Priors,
}

impl Verdicts {
    /// No verdicts yet.
    pub fn new(ranking: &Ranking) -> Self {
        Self {
            priors: Priors::new(ranking),
            ..Self::default()
        }
    }

    pub(super) fn record(&mut self, subject: Subject, outcome: Outcome) {
        let answers = self.note_outcome(subject, outcome);
        let answers = answers.as_ref();
        match subject {
            Subject::Directory(directory) => {
                self.directory_mut(directory)
                    .improve(Verdict::of(answers, &prompts::EXPLORE));
            }
            Subject::Samples(directory) => {
                self.directory_mut(directory)
                    .improve(Verdict::of(answers, &prompts::USES_CLASSES));
            }
            Subject::File(file) => {
                self.file_mut(file)
                    .record_preview(Verdict::of(answers, &prompts::RELEVANT_FILE));
            }
            Subject::Roles(file) => self.file_mut(file).record_roles(answers),
            Subject::Sketch(id) => {
                self.unit_mut(id).sketch = Verdict::of(answers, &prompts::PROMISING)
            }
            Subject::Body(id) => self.unit_mut(id).record_body(answers),
            Subject::FollowUp(id, relation) => {
                let unit = self.unit_mut(id);
                unit.record_body(answers);
                unit.relation = relation;
            }
        }
    }

    /// Counts an item that went unanswered, or returns its answers.
    fn note_outcome(&mut self, subject: Subject, outcome: Outcome) -> Option<Answers> {
        match outcome {
            Outcome::Answered(answers) => return Some(answers),
            Outcome::Failed(failure) => {
                let losses = self.failures.entry(failure.fault).or_insert(Losses {
                    items: 0,
                    first_message: failure.message,
                });
                losses.items += 1;
            }
            Outcome::Stale => {
                self.stale_items += 1;
                self.stale_files.extend(subject.file());
            }
            Outcome::Cancelled => {}
        }
        None
    }

    pub fn directory(&self, directory: Directory) -> Verdict {
        self.directories
            .get(&directory)
            .copied()
            .unwrap_or_default()
    }

    pub fn preview(&self, file: FileId) -> Verdict {
        self.files
            .get(&file)
            .map_or(Verdict::Unasked, |file| file.preview)
    }

    pub fn best_body(&self, file: FileId) -> Verdict {
        self.files
            .get(&file)
            .map_or(Verdict::Unasked, FileVerdicts::best_body)
    }

    pub fn unit(&self, id: UnitId) -> UnitVerdicts {
        let known = self
            .files
            .get(&id.file)
            .and_then(|file| file.units.get(&id));
        known.copied().unwrap_or_default()
    }

    /// Every unit that was asked about.
    pub fn units(&self) -> impl Iterator<Item = (UnitId, UnitVerdicts)> {
        let units = self.files.values().flat_map(|file| &file.units);
        units.map(|(&id, &unit)| (id, unit))
    }

    fn directory_mut(&mut self, directory: Directory) -> &mut Verdict {
        self.directories.entry(directory).or_default()
    }

    fn file_mut(&mut self, file: FileId) -> &mut FileVerdicts {
        self.files.entry(file).or_default()
    }

    fn unit_mut(&mut self, id: UnitId) -> &mut UnitVerdicts {
        self.file_mut(id.file).units.entry(id).or_default()
    }
}

#[cfg(test)]
impl Verdicts {
    /// Records the same answer to all that is asked of `subject`.
    pub(super) fn hear(&mut self, subject: Subject, answer: f32) {
        let criteria = subject.criteria();
        let probabilities = vec![answer.try_into().unwrap(); criteria.len()];
        self.record(
            subject,
            Outcome::Answered(Answers::new(criteria, probabilities)),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNIT: UnitId = UnitId {
        file: FileId(0),
        start: 0,
        end: 9,
    };

    #[test]
    fn answers_are_found_by_name_in_whatever_order_they_were_asked() {
        const ASKED: &[Criterion] = &[prompts::REFERENCED, prompts::IN_SCOPE, prompts::RELEVANT];
        let probabilities = [0.6, 0.1, 0.9].map(|it: f32| it.try_into().unwrap());
        let mut verdicts = Verdicts::default();
        let answers = Answers::new(ASKED, probabilities.into());
        verdicts.record(Subject::FollowUp(UNIT, None), Outcome::Answered(answers));
        assert_eq!(verdicts.unit(UNIT).body, Verdict::Answered(0.6));
    }

    #[test]
    fn a_file_with_a_lost_chunk_can_be_admitted_but_not_turned_down() {
        let mut verdicts = Verdicts::default();
        verdicts.record(Subject::File(UNIT.file), Outcome::Cancelled);
        verdicts.hear(Subject::File(UNIT.file), 0.1);
        assert_eq!(verdicts.preview(UNIT.file), Verdict::Unknown);
        verdicts.hear(Subject::File(UNIT.file), 0.8);
        assert!(verdicts.preview(UNIT.file).is_above(PASS));
    }
}
