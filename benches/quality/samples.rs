//! Runs the library's own ranking on a case, and keeps the signals of the rivals that it weighed.

use std::slice;
use std::sync::Arc;

use anyhow::Result;
use jg::cancel::Cancel;
use jg::code::default_policy;
use jg::rank::signals::Signals;
use jg::rank::{Candidate, Query};
use jg::search::Ranked;
use jg::workspace::Workspace;

use crate::cases::{Case, Label};
use crate::softmax::{Contest, Rival};

/// The first pass is fitted against this many of the files that it turned away, too.
const TURNED_AWAY: usize = 200;
/// What a secondary file counts for beside a required one.
const SECONDARY: f32 = 0.3;

/// One case's contests, for each of the three tables of weights.
pub struct Samples {
    pub scan: Contest,
    pub file: Contest,
    pub units: Vec<Contest>,
}

pub fn of(case: &Case) -> Result<Samples> {
    let workspace = Workspace::open(slice::from_ref(&case.root), default_policy())?;
    let ranked = Ranked::scan(
        Arc::new(workspace),
        Query::new(&case.query)?,
        &Cancel::default(),
    );
    let sampler = Sampler { case, ranked };
    let ranking = &sampler.ranked.ranking;
    let candidates = ranking.best.iter().chain(&ranking.rest);
    Ok(Samples {
        scan: sampler.first_pass(),
        file: sampler.rerank(),
        units: candidates.filter_map(|file| sampler.units(file)).collect(),
    })
}

struct Sampler<'a> {
    case: &'a Case,
    ranked: Ranked,
}

impl Sampler<'_> {
    fn first_pass(&self) -> Contest {
        let ranking = &self.ranked.ranking;
        let turned_away = (ranking.rest.iter().enumerate())
            .filter(|&(rank, file)| rank < TURNED_AWAY || self.worth(file) > 0.0)
            .map(|(_, file)| file);
        let rivals = ranking.best.iter().chain(turned_away).map(|file| Rival {
            signals: file.scan.values().collect(),
            worth: self.worth(file),
        });
        self.contest_of_files(rivals.collect())
    }

    fn rerank(&self) -> Contest {
        let rivals = self.ranked.ranking.best.iter().map(|file| Rival {
            signals: file.scan.values().chain(file.rerank.values()).collect(),
            worth: self.worth(file),
        });
        self.contest_of_files(rivals.collect())
    }

    /// `None` unless the file is required, and has a labelled declaration.
    fn units(&self, file: &Candidate) -> Option<Contest> {
        let path = self.ranked.corpus.path(file.id);
        let labels: Vec<&Label> = self
            .case
            .declarations
            .iter()
            .filter(|it| it.file == path)
            .collect();
        if labels.is_empty() || self.worth(file) < 1.0 {
            return None;
        }
        let file = self.ranked.match_whole(file.id)?;
        let mut rivals = Vec::new();
        for (unit, signals) in file
            .outline
            .units()
            .iter()
            .zip(self.ranked.ranking.unit_signals(&file))
        {
            let name = file
                .outline
                .symbol_of(unit)
                .map_or("", |symbol| &symbol.label);
            rivals.push(Rival {
                signals: signals.values().collect(),
                worth: labels.iter().any(|label| label.is(name, unit.lines)).into(),
            });
        }
        Some(Contest {
            required: rivals.iter().filter(|it| it.worth > 0.0).count().max(1),
            secondary: 0,
            ..self.contest_of_files(rivals)
        })
    }

    fn worth(&self, file: &Candidate) -> f32 {
        let path = self.ranked.corpus.path(file.id);
        if self.case.files.iter().any(|required| required == path) {
            1.0
        } else if self.case.also.iter().any(|secondary| secondary == path) {
            SECONDARY
        } else {
            0.0
        }
    }

    fn contest_of_files(&self, rivals: Vec<Rival>) -> Contest {
        Contest {
            rivals,
            required: self.case.files.len(),
            secondary: self.case.also.len(),
            length: self.ranked.ranking.query.wordiness(),
            project: self.case.project().into(),
            set: self.case.set.clone(),
        }
    }
}
