//! The figures by which a ranking is judged, and their means over cases.

use jg::rank::STRONG;

use crate::cases::Case;
use crate::softmax::{Contest, Goal};

/// Named figures, in order of first use.
#[derive(Default)]
pub struct Means {
    cases: usize,
    figures: Vec<Figure>,
}

struct Figure {
    name: &'static str,
    sum: f64,
    count: usize,
}

impl Means {
    pub fn count_case(&mut self) {
        self.cases += 1;
    }

    pub fn add(&mut self, name: &'static str, value: f64) {
        match self.figures.iter_mut().find(|figure| figure.name == name) {
            Some(figure) => {
                figure.sum += value;
                figure.count += 1;
            }
            None => self.figures.push(Figure {
                name,
                sum: value,
                count: 1,
            }),
        }
    }

    pub fn add_share(&mut self, name: &'static str, holds: bool) {
        self.add(name, 100.0 * f64::from(holds));
    }

    /// From whether each file is required, and whether it is of any use, best first.
    pub fn add_files(&mut self, case: &Case, is_required: &[bool], is_useful: &[bool]) {
        for (name, first) in [("file@1", 1), ("file@5", 5), ("file@10", 10)] {
            let found = is_required.iter().take(first).filter(|&&it| it).count();
            self.add_share(name, found == case.files.len());
        }
        self.add(
            "ndcg@10",
            ndcg(is_useful, case.files.len() + case.also.len()),
        );
    }

    /// From whether each declaration is labelled, best first.
    pub fn add_declarations(&mut self, is_labelled: &[bool]) {
        for (name, first) in [("hit@1", 1), ("hit@3", 3), ("hit@8", 8)] {
            self.add_share(name, is_labelled.iter().take(first).any(|&it| it));
        }
    }

    /// `is_right` if one of the first three declarations is labelled.
    pub fn add_confidence(&mut self, case: &Case, is_strong: bool, is_right: bool) {
        if case.files.is_empty() {
            return self.add_share("absent_strong", is_strong);
        }
        self.add_share("strong", is_strong);
        self.add_share(
            if is_strong {
                "strong_right"
            } else {
                "weak_right"
            },
            is_right,
        );
    }

    /// The figures of a contest whose rivals were given `probabilities`.
    pub fn add_contest(&mut self, case: &Case, contest: &Contest, probabilities: &[f32]) {
        self.count_case();
        let mut best_first: Vec<usize> = (0..probabilities.len()).collect();
        best_first.sort_by(|&a, &b| probabilities[b].total_cmp(&probabilities[a]));
        let worths = best_first.iter().map(|&at| contest.rivals[at].worth);
        let is_required: Vec<bool> = worths.clone().map(|worth| worth == 1.0).collect();
        match contest.goal {
            Goal::AllFiles => {
                let is_useful: Vec<bool> = worths.map(|worth| worth > 0.0).collect();
                self.add_files(case, &is_required, &is_useful);
            }
            Goal::AnyUnit => self.add_declarations(&is_required),
            Goal::RightOrWrong => {
                let is_right = contest.rivals[0].worth > 0.0;
                self.add_confidence(case, probabilities[0] >= STRONG, is_right);
            }
        }
    }

    pub fn summary(&self) -> String {
        let mut line = format!("cases {:>4}", self.cases);
        for Figure { name, sum, count } in &self.figures {
            line += &format!("  {name} {:.1}", sum / *count as f64);
        }
        line
    }
}

/// Out of 100, for a ranking in which `useful` results could have been found.
fn ndcg(is_useful: &[bool], useful: usize) -> f64 {
    let gain = |rank: usize| 1.0 / (rank as f64 + 2.0).log2();
    let found = (0..is_useful.len().min(10)).filter(|&rank| is_useful[rank]);
    100.0 * found.map(gain).sum::<f64>() / (0..useful.clamp(1, 10)).map(gain).sum::<f64>()
}
