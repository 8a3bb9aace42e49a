//! Runs the library's own ranking on a case, and keeps the signals of the rivals that it weighed.

use std::path::Path;
use std::slice;

use anyhow::Result;
use jg::cancel::Cancel;
use jg::rank::signals::Signals;
use jg::rank::{Candidate, Care, Question, Ranking};
use jg::workspace::{Policy, Workspace};

use crate::cases::Case;
use crate::softmax::{Contest, Rival};

/// The first look is fitted against this many of the files that it turned away, too.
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
    let workspace = Workspace::open(
        slice::from_ref(&case.root),
        Policy::new(jg::syntax::is_known),
    )?;
    let (question, cancel) = (Question::new(&case.query)?, Cancel::default());
    let mut ranking = Ranking::new(&workspace, &question, &cancel);
    ranking.rest.sort_by(|a, b| b.score.total_cmp(&a.score));
    let contest = |rivals, required, secondary| Contest {
        rivals,
        required,
        secondary,
        length: question.length(),
        project: case.project().into(),
        set: case.set.clone(),
    };
    let path = |file: &Candidate| -> &Path { &ranking.inventory[file.id].path };
    let is_in =
        |labels: &[std::path::PathBuf], file| labels.iter().any(|label| label == path(file));
    let worth = |file| {
        if is_in(&case.files, file) {
            1.0
        } else {
            SECONDARY * f32::from(is_in(&case.also, file))
        }
    };

    let turned_away = ranking
        .rest
        .iter()
        .enumerate()
        .filter(|&(rank, file)| rank < TURNED_AWAY || worth(file) > 0.0);
    let scanned = ranking.best.iter().chain(turned_away.map(|(_, file)| file));
    let scan = scanned.map(|file| Rival {
        signals: file.scan.values().collect(),
        worth: worth(file),
    });
    let looked = ranking.best.iter().map(|file| Rival {
        signals: file.scan.values().chain(file.look.values()).collect(),
        worth: worth(file),
    });

    let mut units = Vec::new();
    for file in ranking
        .best
        .iter()
        .chain(&ranking.rest)
        .filter(|file| is_in(&case.files, file))
    {
        let labels: Vec<_> = case
            .declarations
            .iter()
            .filter(|label| label.file == path(file))
            .collect();
        let Some(snapshot) = ranking
            .snapshot(file.id)
            .ok()
            .filter(|_| !labels.is_empty())
        else {
            continue;
        };
        let document = ranking.document(file.id, snapshot, Care::Parsed);
        let rivals: Vec<_> = (document.units.iter().zip(ranking.unit_signals(&document)))
            .map(|(unit, signals)| Rival {
                signals: signals.values().collect(),
                worth: labels
                    .iter()
                    .any(|label| label.is(&unit.name, unit.lines))
                    .into(),
            })
            .collect();
        let required = rivals
            .iter()
            .filter(|rival| rival.worth > 0.0)
            .count()
            .max(1);
        units.push(contest(rivals, required, 0));
    }
    let (required, secondary) = (case.files.len(), case.also.len());
    Ok(Samples {
        scan: contest(scan.collect(), required, secondary),
        file: contest(looked.collect(), required, secondary),
        units,
    })
}
