//! The *listing* decides which files and units a report holds, and in what order: what the judge
//! passed, then the local ranking where the judge has not spoken, then the context around the best.

use super::evidence::{LEAD, PASS, UnitId, Verdict};
use super::report::Relation;
use super::{State, local, references};
use crate::rank::{Candidate, Care, Group, MIN_RUN};
use crate::workspace::FileId;

/// Context is sought for this many of the best shown units.
const CONTEXT_SEEDS: usize = 2;
const SAME_FILE_LEADS: usize = 4;
const OTHER_FILE_LEADS: usize = 2;
/// References are sought in this many neighbouring files, besides the locally best.
const NEIGHBOURS: usize = 24;
/// A short callee is shown, since reading it costs less than asking for it. They share this much.
const CALLEE_BYTES: usize = 400;
const CONTEXT_BYTES: usize = 700;

pub(super) struct ListedFile {
    pub id: FileId,
    pub score: f32,
    pub judged: bool,
    pub copies: Vec<FileId>,
    /// Set if it is listed only for how it stands to other code.
    pub relation: Option<Relation>,
}

pub(super) struct ListedUnit {
    pub id: UnitId,
    pub score: f32,
    pub selected: bool,
    pub is_shown: bool,
    pub relation: Option<Relation>,
}

#[derive(Default)]
pub(super) struct Listing {
    pub files: Vec<ListedFile>,
    pub units: Vec<ListedUnit>,
}

impl Listing {
    pub fn new(state: &mut State, has_judge: bool) -> Self {
        let mut listing = Self::default();
        listing.add_judged(state);
        // Under a judge, local scores are squeezed below anything that it passed or kept as a lead.
        listing.add_local(state, has_judge, if has_judge { LEAD } else { 1.0 });
        if !state.ranking.cancel.is_raised() {
            listing.add_context(state, has_judge);
        }
        listing
    }

    fn add_judged(&mut self, state: &State) {
        let evidence = &state.evidence;
        let mut scores: Vec<_> = evidence.admitted();
        scores.iter_mut().for_each(|(_, odds)| {
            *odds = PASS + (1.0 - PASS) * (0.02 + 0.98 / (1.0 + (-*odds / 2.0).exp()))
        });
        let mut seen: rustc_hash::FxHashSet<_> = scores.iter().map(|(file, _)| *file).collect();
        for id in evidence
            .bodies_above(LEAD)
            .into_iter()
            .filter(|id| seen.insert(id.file))
        {
            scores.push((id.file, evidence.unit(id).body.answer().unwrap_or(LEAD)));
        }
        let score_of: rustc_hash::FxHashMap<_, _> = scores.iter().copied().collect();
        let mut groups = state.ranking.fold(scores.iter().map(|(file, _)| *file));
        // A few look-alikes with selected bodies are each an answer. A whole run of them is still one.
        let has_selection = |file: &FileId| evidence.files[file].best_body().is_above(PASS);
        for at in 0..groups.len() {
            if groups[at]
                .look_alikes
                .iter()
                .filter(|file| has_selection(file))
                .count()
                <= MIN_RUN
            {
                let apart: Vec<_> = groups[at]
                    .look_alikes
                    .extract_if(.., |file| has_selection(file))
                    .collect();
                groups.extend(apart.into_iter().map(|leader| Group {
                    leader,
                    copies: Vec::new(),
                    look_alikes: Vec::new(),
                }));
            }
        }
        for group in groups {
            let score = group
                .copies
                .iter()
                .chain([&group.leader])
                .map(|file| score_of[file])
                .fold(0.0, f32::max);
            let unasked = state
                .ranking
                .best
                .iter()
                .filter(|file| file.id == group.leader)
                .flat_map(Candidate::folded);
            let copies = group
                .copies
                .into_iter()
                .chain(group.look_alikes)
                .chain(unasked.filter(|file| !evidence.files.contains_key(file)));
            self.files.push(ListedFile {
                id: group.leader,
                score,
                judged: true,
                copies: copies.collect(),
                relation: None,
            });
            for (&unit, known) in &evidence.files[&group.leader].units {
                let sketch = known
                    .sketch
                    .answer()
                    .filter(|&answer| answer > PASS)
                    .map(|answer| answer * PASS);
                let Some(score) = known.body.answer().or(sketch).filter(|&score| score > LEAD)
                else {
                    continue;
                };
                let (id, selected) = (
                    UnitId {
                        file: group.leader,
                        unit,
                    },
                    known.body.is_above(PASS),
                );
                self.units.push(ListedUnit {
                    id,
                    score,
                    selected,
                    is_shown: selected,
                    relation: known.relation,
                });
            }
        }
        self.files.sort_by(|a, b| b.score.total_cmp(&a.score));
    }

    fn add_local(&mut self, state: &mut State, has_judge: bool, scale: f32) {
        let evidence = &state.evidence;
        let has_gaps = !evidence.failures.is_empty()
            || evidence.shortfall.is_some()
            || state.ranking.cancel.is_raised();
        let shows_source = !has_judge
            || has_gaps && !evidence.is_confident()
            || !self.units.iter().any(|unit| unit.selected);
        // A file whose question failed may be the answer, however far down it is.
        let failed = state
            .ranking
            .best
            .iter()
            .filter(|file| evidence.preview(file.id) == Verdict::Unknown);
        for file in local::files(state)
            .into_iter()
            .chain(failed.take(local::MAX_FILES))
        {
            if evidence.preview(file.id).answer().is_none() && !self.has_file(file.id) {
                let score = scale * file.chance.sqrt();
                self.files.push(ListedFile {
                    id: file.id,
                    score,
                    judged: false,
                    copies: file.folded(),
                    relation: None,
                });
            }
        }
        // A file that the judge has read in needs no local guess, unless its answers fell short.
        let needs_picks =
            |file: &FileId| shows_source || !self.units.iter().any(|unit| unit.id.file == *file);
        let files: Vec<_> = self
            .files
            .iter()
            .map(|file| file.id)
            .take(2 * local::MAX_FILES)
            .filter(needs_picks)
            .collect();
        for pick in local::picks(state, &files, state.ranking.is_strong()) {
            let is_shown = pick.is_shown && shows_source;
            let (score, selected) = (scale * pick.chance.sqrt(), is_shown && !has_judge);
            match self.units.iter_mut().find(|unit| unit.id == pick.id) {
                Some(lead) => lead.is_shown |= is_shown,
                None => self.units.push(ListedUnit {
                    id: pick.id,
                    score,
                    selected,
                    is_shown,
                    relation: None,
                }),
            }
        }
    }

    /// Adds what the best units call. Without a judge to do so, also leads in other files and the best test.
    fn add_context(&mut self, state: &mut State, has_judge: bool) {
        self.units.sort_by(|a, b| b.score.total_cmp(&a.score));
        let seeds: Vec<_> = self
            .units
            .iter()
            .filter(|unit| unit.selected)
            .take(CONTEXT_SEEDS)
            .map(|unit| unit.id)
            .collect();
        let Some(&best) = seeds
            .first()
            .filter(|_| has_judge || state.ranking.is_strong())
        else {
            return;
        };
        let floor = self.units.last().map_or(0.0, |unit| unit.score).min(LEAD) * 0.9;
        let lead = |id, relation, is_shown| ListedUnit {
            id,
            score: floor,
            selected: false,
            is_shown,
            relation,
        };

        let mut left = crate::preview::Bytes(CONTEXT_BYTES);
        for (id, relation) in seeds
            .iter()
            .flat_map(|&seed| references::in_same_file(state, seed))
            .take(SAME_FILE_LEADS)
        {
            let bytes = state
                .library
                .get(id.file)
                .map_or(usize::MAX, |document| document.source(id.unit).len());
            let known = self.units.iter().position(|unit| unit.id == id);
            if known.is_none_or(|at| !self.units[at].is_shown) {
                let is_shown =
                    bytes <= CALLEE_BYTES && state.library.is_quotable(id) && left.take(bytes);
                let score = known.map_or(floor, |at| self.units.remove(at).score);
                self.units.push(ListedUnit {
                    score,
                    ..lead(id, Some(relation), is_shown)
                });
            }
        }
        if has_judge {
            return;
        }

        let related =
            references::in_other_files(state, &[best], NEIGHBOURS, OTHER_FILE_LEADS, Care::Rough);
        let test = local::best_test(state)
            .and_then(|test| state.library.open([test.id], Care::Rough).pop());
        let test = test.and_then(|test| {
            Some(UnitId {
                file: test.id,
                unit: *test.best_units().first()?,
            })
        });
        let ranked = self.files.len();
        for (id, relation) in related
            .into_iter()
            .map(|(id, relation)| (id, Some(relation)))
            .chain(test.map(|id| (id, None)))
        {
            if !self.has_file(id.file) {
                let score = self.files.last().map_or(0.0, |file| file.score) * 0.9;
                self.files.push(ListedFile {
                    id: id.file,
                    score,
                    judged: false,
                    copies: Vec::new(),
                    relation,
                });
            }
            match self.units.iter_mut().find(|unit| unit.id == id) {
                Some(known) => known.relation = known.relation.or(relation),
                None => self.units.push(lead(id, relation, false)),
            }
        }
        // The weakest ranked files make room, unless they are context too.
        let is_context = |file: FileId| {
            test.is_some_and(|test| test.file == file)
                || self
                    .units
                    .iter()
                    .any(|unit| unit.id.file == file && (unit.relation.is_some() || unit.is_shown))
        };
        let weakest = (0..ranked)
            .rev()
            .filter(|&at| !is_context(self.files[at].id));
        for at in weakest
            .take(self.files.len().saturating_sub(local::MAX_FILES))
            .collect::<Vec<_>>()
        {
            self.files.remove(at);
        }
    }

    fn has_file(&self, id: FileId) -> bool {
        self.files
            .iter()
            .any(|file| file.id == id || file.copies.contains(&id))
    }
}
