//! Softmax regression: the weights under which the labelled rivals of each contest are likeliest.
//!
//! Each signal has two weights, for the briefest and the longest question, and a contest uses a blend.

use jg::rank::signals::softmax;

/// Pulls weights towards zero, so that a class that is never the answer is demoted and not banished.
const SHRINKAGE: f64 = 0.2;
/// Pulls a signal's two weights towards each other.
const AGREEMENT: f64 = 0.25;
const MAX_STEPS: usize = 40;
/// A longer step of Newton's method overshoots.
const MAX_STEP: f64 = 1.0;
const CONVERGED: f64 = 5e-3;
/// A rival this unlikely adds nothing to the curvature.
const NEGLIGIBLE: f32 = 1e-5;
/// Stands for a probability of zero, which has no logarithm.
const TINY: f32 = 1e-9;
/// A curvature so steep that no step moves its weight.
const IMMOVABLE: f64 = 1e12;

/// The rivals for one question.
pub struct Contest {
    pub goal: Goal,
    pub rivals: Vec<Rival>,
    pub wordiness: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// Every labelled file should be likely.
    AllFiles,
    /// One labelled unit is enough, since it leads a reader to the others.
    AnyUnit,
    /// The first of two rivals is that the ranking is right.
    RightOrWrong,
}

pub struct Rival {
    pub signals: Vec<f32>,
    /// 1 if it is required, less if it is secondary, and 0 if it is wrong.
    pub worth: f32,
}

/// The weights for brief questions, then those for long ones.
pub type Weights = Vec<f64>;

/// A contest, and how much it counts in a fit.
#[derive(Clone, Copy)]
pub struct Weighed<'a> {
    pub contest: &'a Contest,
    pub importance: f64,
}

impl Contest {
    pub fn scores(&self, weights: &Weights) -> Vec<f32> {
        let signals = weights.len() / 2;
        let mut blended = vec![0.0; signals];
        for (at, weight) in weights.iter().enumerate() {
            blended[at % signals] += (weight * self.share_of_weight(at, signals)) as f32;
        }
        let score = |rival: &Rival| rival.signals.iter().zip(&blended).map(|(a, b)| a * b).sum();
        self.rivals.iter().map(score).collect()
    }

    /// How unlikely `probabilities` make the labels. `None` if no rival is labelled.
    pub fn loss(&self, probabilities: &[f32]) -> Option<f64> {
        let targets = self.targets(probabilities)?;
        let labelled = targets
            .iter()
            .zip(probabilities)
            .filter(|&(&target, _)| target > 0.0);
        let log_likelihood: f32 = match self.goal {
            Goal::AnyUnit => labelled.map(|(_, it)| it).sum::<f32>().max(TINY).ln(),
            _ => labelled
                .map(|(target, it)| target * it.max(TINY).ln())
                .sum(),
        };
        Some(-f64::from(log_likelihood))
    }

    /// The probabilities that would be just right. If any labelled rival will do, they go to those
    /// that are likeliest already.
    fn targets(&self, probabilities: &[f32]) -> Option<Vec<f32>> {
        let claim = |(rival, probability): (&Rival, &f32)| match self.goal {
            Goal::AnyUnit => rival.worth * probability.max(TINY),
            _ => rival.worth,
        };
        let claims: Vec<f32> = self.rivals.iter().zip(probabilities).map(claim).collect();
        let total: f32 = claims.iter().sum();
        (total > 0.0).then(|| claims.iter().map(|claim| claim / total).collect())
    }

    /// How much the weight at `at`, a brief or a long one, counts for a question of this wordiness.
    fn share_of_weight(&self, at: usize, signals: usize) -> f64 {
        f64::from(if at < signals {
            1.0 - self.wordiness
        } else {
            self.wordiness
        })
    }

    /// Each signal's mean over the rivals, were they drawn by `probabilities`.
    fn mean_signals(&self, probabilities: &[f32], signals: usize) -> Vec<f64> {
        let mut means = vec![0.0; signals];
        for (rival, probability) in self.rivals.iter().zip(probabilities) {
            for (mean, signal) in means.iter_mut().zip(&rival.signals) {
                *mean += f64::from(probability * signal);
            }
        }
        means
    }

    /// Of its loss, by the blended weights. `None` if no rival is labelled.
    fn derivatives(&self, weights: &Weights) -> Option<Derivatives> {
        let signals = weights.len() / 2;
        let probabilities = softmax(&self.scores(weights));
        let wanted = self.mean_signals(&self.targets(&probabilities)?, signals);
        let expected = self.mean_signals(&probabilities, signals);
        let mut found = Derivatives::zero(signals);
        found.slope = expected.iter().zip(wanted).map(|(a, b)| a - b).collect();
        for (rival, &probability) in self.rivals.iter().zip(&probabilities) {
            if probability > NEGLIGIBLE {
                let pairs = rival.signals.iter().zip(&expected);
                let offsets: Vec<f64> = pairs.map(|(&it, mean)| f64::from(it) - mean).collect();
                found.add_curvature(|i, j| f64::from(probability) * offsets[i] * offsets[j]);
            }
        }
        Some(found)
    }
}

struct Derivatives {
    slope: Vec<f64>,
    curvature: Vec<Vec<f64>>,
}

impl Derivatives {
    fn zero(size: usize) -> Self {
        Self {
            slope: vec![0.0; size],
            curvature: vec![vec![0.0; size]; size],
        }
    }

    fn add_curvature(&mut self, at: impl Fn(usize, usize) -> f64) {
        for (i, row) in self.curvature.iter_mut().enumerate() {
            for (j, cell) in row.iter_mut().enumerate() {
                *cell += at(i, j);
            }
        }
    }

    fn add_contest(
        &mut self,
        Weighed {
            contest,
            importance,
        }: Weighed,
        weights: &Weights,
    ) {
        let Some(own) = contest.derivatives(weights) else {
            return;
        };
        let signals = weights.len() / 2;
        let share = |at| contest.share_of_weight(at, signals);
        for (i, slope) in self.slope.iter_mut().enumerate() {
            *slope += importance * share(i) * own.slope[i % signals];
        }
        self.add_curvature(|i, j| {
            importance * share(i) * share(j) * own.curvature[i % signals][j % signals]
        });
    }

    fn add_penalties(&mut self, weights: &Weights) {
        for i in 0..weights.len() {
            let twin = (i + weights.len() / 2) % weights.len();
            self.slope[i] += SHRINKAGE * weights[i] + AGREEMENT * (weights[i] - weights[twin]);
            self.curvature[i][i] += SHRINKAGE + AGREEMENT;
            self.curvature[i][twin] -= AGREEMENT;
        }
    }

    /// Newton's step, by Gauss-Jordan elimination. The curvature is positive definite, so it needs
    /// no pivoting.
    fn into_step(self) -> Vec<f64> {
        let Self {
            mut slope,
            mut curvature,
        } = self;
        let size = slope.len();
        for i in 0..size {
            let pivot = curvature[i].clone();
            for j in (0..size).filter(|&j| j != i) {
                let factor = curvature[j][i] / pivot[i];
                for (cell, above) in curvature[j].iter_mut().zip(&pivot) {
                    *cell -= factor * above;
                }
                slope[j] -= factor * slope[i];
            }
        }
        (0..size).map(|i| slope[i] / curvature[i][i]).collect()
    }
}

/// Fits `contests` by Newton's method, from `weights`. The signal `without` is held at zero.
pub fn fit(contests: &[Weighed], mut weights: Weights, without: Option<usize>) -> Weights {
    let signals = weights.len() / 2;
    let held: Vec<usize> = without.iter().flat_map(|&at| [at, at + signals]).collect();
    for _ in 0..MAX_STEPS {
        let mut derivatives = Derivatives::zero(weights.len());
        for &at in &held {
            weights[at] = 0.0;
            derivatives.curvature[at][at] = IMMOVABLE;
        }
        for &contest in contests {
            derivatives.add_contest(contest, &weights);
        }
        derivatives.add_penalties(&weights);

        let step = derivatives.into_step();
        let longest = step.iter().map(|part| part.abs()).fold(0.0, f64::max);
        let damping = (longest / MAX_STEP).max(1.0);
        for (weight, part) in weights.iter_mut().zip(step) {
            *weight -= part / damping;
        }
        if longest < CONVERGED {
            break;
        }
    }
    weights
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_telling_signal_gets_the_weight_and_noise_gets_little() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut contest = || {
            let rivals = (0..10).map(|at| Rival {
                signals: vec![f32::from(at == 0) + random.f32(), random.f32()],
                worth: f32::from(at == 0),
            });
            Contest {
                rivals: rivals.collect(),
                goal: Goal::AllFiles,
                wordiness: 0.0,
            }
        };
        let contests: Vec<_> = (0..200).map(|_| contest()).collect();
        let weighted: Vec<_> = contests
            .iter()
            .map(|contest| Weighed {
                contest,
                importance: 1.0,
            })
            .collect();
        let weights = fit(&weighted, vec![0.0; 4], None);
        assert!(weights[0] > 3.0 && weights[1].abs() < 1.0, "{weights:?}");
        assert!(fit(&weighted, weights, Some(0))[0].abs() < 1e-6);
    }
}
