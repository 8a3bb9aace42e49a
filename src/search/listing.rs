//! The *listing* is which files and units a report will hold, before any text is copied.

use crate::code::UnitId;
use crate::code::references::Relation;
use crate::judge::LEAD;
use crate::rank::Candidate;
use crate::workspace::FileId;

/// What is added for the sake of other code scores this share of the weakest, and so comes after it.
const DEMOTION: f32 = 0.9;

#[derive(Debug, Default)]
pub(super) struct Listing {
    /// Best first.
    pub files: Vec<ListedFile>,
    pub units: Vec<ListedUnit>,
    /// That one of the first three units is the answer.
    pub confidence: f32,
}

#[derive(Debug)]
pub(super) struct ListedFile {
    pub id: FileId,
    pub score: f32,
    pub is_judged: bool,
    /// The files that are folded under it.
    pub folded: Vec<FileId>,
    /// Set if it is listed only for how it stands to other code.
    pub relation: Option<Relation>,
}

#[derive(Debug)]
pub(super) struct ListedUnit {
    pub id: UnitId,
    pub score: f32,
    /// It is held to be an answer. It may be shown without that, for context or as a fallback.
    pub is_selected: bool,
    pub is_shown: bool,
    /// The local ranking is sure of it, and the judge said no.
    pub is_turned_down: bool,
    /// False if it is listed only to be named with the best.
    pub is_entry: bool,
    /// It calls the best unit, or is called by it.
    pub is_named_with_best: bool,
    pub relation: Option<Relation>,
}

impl ListedFile {
    /// A file that is listed for the sake of one unit, and has no score yet.
    pub fn alone(id: FileId) -> Self {
        Self {
            id,
            score: 0.0,
            is_judged: false,
            folded: Vec::new(),
            relation: None,
        }
    }
    /// A file that only the local ranking speaks for.
    pub fn unjudged(file: &Candidate, score: f32) -> Self {
        Self {
            score,
            folded: file.folded().collect(),
            ..Self::alone(file.id)
        }
    }
}

impl ListedUnit {
    /// A unit that is only pointed at.
    pub fn lead(id: UnitId, score: f32) -> Self {
        Self {
            id,
            score,
            is_selected: false,
            is_shown: false,
            is_turned_down: false,
            is_entry: true,
            is_named_with_best: false,
            relation: None,
        }
    }
}

impl Listing {
    pub fn has_file(&self, id: FileId) -> bool {
        self.files
            .iter()
            .any(|file| file.id == id || file.folded.contains(&id))
    }

    pub fn units_of(&self, file: FileId) -> impl Iterator<Item = &ListedUnit> {
        self.units.iter().filter(move |unit| unit.id.file == file)
    }

    /// What is listed for the same unit as `new`, which is added if nothing is.
    pub fn unit_or(&mut self, new: ListedUnit) -> &mut ListedUnit {
        let known = self.units.iter().position(|unit| unit.id == new.id);
        let place = known.unwrap_or(self.units.len());
        if known.is_none() {
            self.units.push(new);
        }
        &mut self.units[place]
    }

    /// A score below that of every entry, and too low to be taken for the judge's word.
    pub fn score_after_units(&self) -> f32 {
        let entries = self.units.iter().filter(|unit| unit.is_entry);
        entries.map(|unit| unit.score).fold(LEAD, f32::min) * DEMOTION
    }

    pub fn score_after_files(&self) -> f32 {
        self.files.last().map_or(0.0, |file| file.score).min(LEAD) * DEMOTION
    }

    pub fn best_shown(&self) -> Option<UnitId> {
        let shown = self.units.iter().filter(|unit| unit.is_shown);
        Some(shown.min_by(|a, b| b.score.total_cmp(&a.score))?.id)
    }
}

/// The score of a local probability. The root spreads out the many that are small.
pub(super) fn local_score(probability: f32) -> f32 {
    probability.sqrt()
}
