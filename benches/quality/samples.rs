//! Runs the library's own ranking on a case, and keeps the signals of the rivals that it weighed.

use anyhow::Result;
use jg::cancel::Cancel;
use jg::rank::signals::Signals;
use jg::rank::{Query, RankedUnit, TRUSTED_UNITS};
use jg::search::Ranked;
use jg::workspace::FileId;

use crate::cases::Case;
use crate::derive;
use crate::softmax::{Contest, Goal, Rival};

/// The first pass is fitted against this many of the files that it turned away, too.
const TURNED_AWAY: usize = 200;
/// Units further down are too unlikely to move a weight, unless they are labelled.
const RIVAL_UNITS: usize = 150;
/// What a secondary file counts for beside a required one.
const SECONDARY: f32 = 0.3;

/// One case's contest for each table of weights, if its labels say who should win that.
pub struct Samples {
    pub scan: Option<Contest>,
    pub file: Option<Contest>,
    pub unit: Option<Contest>,
    pub confidence: Option<Contest>,
}

pub fn of(case: &Case) -> Result<Samples> {
    let query = Query::new(&case.query)?;
    let sampler = Sampler {
        case,
        ranked: Ranked::scan(case.open_workspace()?, query, &Cancel::default()),
    };
    let has_answer = !case.files.is_empty();
    let has_units = !case.declarations.is_empty();
    // A narrowed case only repeats another's contests, with fewer rivals.
    let is_new = case.set != derive::NARROWED;
    Ok(Samples {
        scan: (has_answer && is_new).then(|| sampler.first_pass()),
        file: (has_answer && is_new).then(|| sampler.rerank()),
        unit: (has_units && is_new).then(|| sampler.units()),
        confidence: (has_units || !has_answer)
            .then(|| sampler.confidence())
            .flatten(),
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
            .filter(|&(rank, file)| rank < TURNED_AWAY || self.worth(file.id) > 0.0)
            .map(|(_, file)| (file.id, file.scan));
        let reranked = ranking.best.iter().map(|file| (file.id, file.scan));
        let rivals = reranked.chain(turned_away).map(|(id, signals)| Rival {
            signals: signals.values().collect(),
            worth: self.worth(id),
        });
        self.contest(Goal::AllFiles, rivals.collect())
    }

    fn rerank(&self) -> Contest {
        let rivals = self.ranked.ranking.best.iter().map(|file| Rival {
            signals: file.scan.values().chain(file.rerank.values()).collect(),
            worth: self.worth(file.id),
        });
        self.contest(Goal::AllFiles, rivals.collect())
    }

    fn units(&self) -> Contest {
        let mut rivals = Vec::new();
        for (place, unit) in self.ranked.ranking.units.all().iter().enumerate() {
            let is_labelled = self.is_labelled(unit);
            if place < RIVAL_UNITS || is_labelled {
                rivals.push(Rival {
                    signals: unit.signals.values().collect(),
                    worth: is_labelled.into(),
                });
            }
        }
        self.contest(Goal::AnyUnit, rivals)
    }

    /// Being right competes with being wrong, whose signals are all zero.
    fn confidence(&self) -> Option<Contest> {
        let ranking = &self.ranked.ranking;
        let signals: Vec<f32> = ranking.confidence_signals()?.values().collect();
        let mut trusted = ranking.units.best().take(TRUSTED_UNITS);
        let is_right = trusted.any(|unit| self.is_labelled(unit));
        let wrong = Rival {
            signals: vec![0.0; signals.len()],
            worth: (!is_right).into(),
        };
        let right = Rival {
            signals,
            worth: is_right.into(),
        };
        Some(self.contest(Goal::RightOrWrong, vec![right, wrong]))
    }

    fn is_labelled(&self, unit: &RankedUnit) -> bool {
        let corpus = &self.ranked.corpus;
        let path = corpus.path(unit.id.file);
        let mut labels = self.case.declarations.iter().filter(|it| it.file == path);
        labels.any(|label| {
            let source = corpus.open(unit.id.file).expect("a corpus does not change");
            let outline = source.outline_around(&[], &Cancel::default());
            let outline = outline.expect("nothing cancels it");
            let symbol = outline
                .unit_at(unit.id.start)
                .and_then(|it| outline.symbol_of(it));
            let name = symbol.map_or("", |symbol| &symbol.label);
            label.is_pointed_at_by(name, source.text.lines_of(&unit.id.span()))
        })
    }

    fn worth(&self, file: FileId) -> f32 {
        let path = self.ranked.corpus.path(file);
        if self.case.files.iter().any(|required| required == path) {
            1.0
        } else if self.case.also.iter().any(|secondary| secondary == path) {
            SECONDARY
        } else {
            0.0
        }
    }

    fn contest(&self, goal: Goal, rivals: Vec<Rival>) -> Contest {
        Contest {
            goal,
            rivals,
            wordiness: self.ranked.ranking.query.wordiness(),
        }
    }
}
