//! A judge's *worth* is how well it tells items apart, as far as this one search shows.
//!
//! Nearly all unlikely items are irrelevant, so its answers about them show what its "no" looks
//! like: the *background*. An answer counts by how far it stands out from that, and so a judge that
//! is high or low throughout loses nothing. How far right answers stand out, its *skill*, is not
//! known. Each possible skill is weighed by how well it makes the answers agree with the local ranking.

/// A skill is a distance from the background, in the background's own spreads. Each comes with its
/// probability before anything is heard.
const SKILLS: [(f64, f64); 6] = [
    (0.0, 0.2),
    (1.0, 0.1),
    (2.0, 0.1),
    (3.0, 0.2),
    (4.0, 0.2),
    (5.0, 0.2),
];
/// An item that is likelier than this is no part of the background.
const MAX_BACKGROUND_PRIOR: f64 = 0.1;
/// What is expected of a background counts as this many answers.
const WEIGHT_OF_EXPECTATION: f64 = 8.0;
/// Equal answers do not make the least difference from them a sure sign.
const MIN_SPREAD: f64 = 0.8;
const MAX_RISE: f64 = 1.0;
const MAX_WIDENING: f64 = 1.25;
/// Turns a median deviation into a standard one.
const NORMAL_DEVIATIONS: f64 = 1.48;
/// The probability that the tree has an answer at all.
const ANSWERABLE: f64 = 0.85;

/// One answer, as log-odds, and the local probability that its item is the one sought.
#[derive(Clone, Copy, Debug)]
pub(super) struct Heard {
    pub log_odds: f64,
    pub prior: f64,
}

/// How the judge answers one kind of question about what is irrelevant, in log-odds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Background {
    typical: f64,
    spread: f64,
}

impl Background {
    /// That of a calibrated judge, whose "no" is about 0.15.
    pub const EXPECTED: Self = Self {
        typical: -1.7,
        spread: 1.0,
    };

    /// With few answers, it stays near what is `expected`.
    pub fn of(answers: &[Heard], expected: Self) -> Self {
        let unlikely = answers.iter().filter(|it| it.prior <= MAX_BACKGROUND_PRIOR);
        let answers: Vec<f64> = unlikely.map(|it| it.log_odds).collect();
        let count = answers.len() as f64;
        let blend = |seen: f64, expected: f64| {
            (count * seen + WEIGHT_OF_EXPECTATION * expected) / (count + WEIGHT_OF_EXPECTATION)
        };
        let typical = median(answers.clone());
        // What is relevant after all lies above, so only the lower half shows the spread.
        let lower_half = answers.iter().filter(|&&it| it <= typical);
        let deviation = median(lower_half.map(|it| typical - it).collect());
        Self {
            typical: blend(typical, expected.typical),
            spread: blend(NORMAL_DEVIATIONS * deviation, expected.spread).max(MIN_SPREAD),
        }
    }

    /// The same for items that were chosen because others like them passed. Many of those may be
    /// relevant, so they cannot show that the judge's "no" is much higher than it is for `others`.
    pub fn beside(answers: &[Heard], others: Self) -> Self {
        let own = Self::of(answers, others);
        Self {
            typical: own.typical.min(others.typical + MAX_RISE),
            spread: own.spread.min(others.spread * MAX_WIDENING),
        }
    }

    /// How many spreads an answer is above it.
    pub fn distance(self, log_odds: f64) -> f64 {
        (log_odds - self.typical) / self.spread
    }
}

/// The lower one of an even number, and 0 of nothing.
fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    let middle = values.len().saturating_sub(1) / 2;
    values.get(middle).copied().unwrap_or(0.0)
}

/// The probability of each of the [`SKILLS`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Worth([f64; SKILLS.len()]);

impl Worth {
    pub fn unknown() -> Self {
        Self(SKILLS.map(|(_, probability)| probability))
    }

    /// What is known of it after `answers`, which are about rivals, of which one at most is sought.
    pub fn after(mut self, answers: &[Heard], background: Background) -> Self {
        for (probability, (skill, _)) in self.0.iter_mut().zip(SKILLS) {
            let gains = answers.iter().map(|answer| {
                let factor = factor_at(skill, background.distance(answer.log_odds));
                answer.prior * (factor - 1.0)
            });
            *probability *= 1.0 + ANSWERABLE * gains.sum::<f64>().max(-1.0);
        }
        let total: f64 = self.0.iter().sum();
        Self(self.0.map(|probability| probability / total))
    }

    /// By what an answer at `distance` multiplies its item's odds. `clarity` is the share of its
    /// skill that the judge can bring to such an item.
    pub fn factor(self, distance: f64, clarity: f64) -> f64 {
        let by_skill = self.0.iter().zip(SKILLS);
        by_skill
            .map(|(probability, (skill, _))| probability * factor_at(clarity * skill, distance))
            .sum()
    }
}

/// How much likelier such an answer is for what is sought than for the background, if both are
/// normal. No real judge's tails are as thin as that, so past its skill the gain is slow.
fn factor_at(skill: f64, distance: f64) -> f64 {
    let within = skill * (distance.min(skill) - skill / 2.0);
    let beyond = skill.min(1.0) * (distance - skill).max(0.0);
    (within + beyond).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The factor for the locally best item's answer, among forty unlikely ones around `typical`.
    fn factor_of_best(best: f64, typical: f64) -> f64 {
        let unlikely = (0..40).map(|at| Heard {
            log_odds: typical + f64::from(at % 5 - 2) * 0.6,
            prior: 0.01,
        });
        let mut answers: Vec<Heard> = unlikely.collect();
        answers.push(Heard {
            log_odds: best,
            prior: 0.5,
        });
        let background = Background::of(&answers, Background::EXPECTED);
        let worth = Worth::unknown().after(&answers, background);
        worth.factor(background.distance(best), 1.0)
    }

    #[test]
    fn an_answer_counts_by_how_it_stands_out_at_any_level() {
        for typical in [-4.0, -2.0, 0.5] {
            assert!(factor_of_best(typical + 3.5, typical) > 100.0, "{typical}");
            assert!(
                (0.5..1.5).contains(&factor_of_best(typical, typical)),
                "{typical}"
            );
        }
    }
}
