//! Softmax regression: the weights under which the labelled rivals of each contest are likeliest.
//!
//! Each signal has two weights, for the briefest and the longest question, and a contest uses a blend.

use jg::rank::signals::softmax;

/// Pulls weights towards zero, so that a class that is never the answer is demoted and not banished.
const SHRINKAGE: f64 = 0.25;
/// Pulls a signal's two weights towards each other.
const AGREEMENT: f64 = 0.25;
const MAX_STEPS: usize = 40;
/// A longer step of Newton's method overshoots.
const MAX_STEP: f64 = 1.0;
const CONVERGED: f64 = 2e-3;

/// Files for one question, or units of one file.
pub struct Contest {
    pub rivals: Vec<Rival>,
    /// How many are labelled, counting those that never became rivals.
    pub required: usize,
    pub secondary: usize,
    pub length: f32,
    pub project: String,
    pub set: String,
}

pub struct Rival {
    pub signals: Vec<f32>,
    /// 1 if it is required, less if it is secondary, and 0 if it is wrong.
    pub worth: f32,
}

/// The weights for brief questions, then those for long ones.
pub type Weights = Vec<f64>;

impl Contest {
    pub fn scores(&self, weights: &Weights) -> Vec<f32> {
        let (brief, long) = weights.split_at(weights.len() / 2);
        let blend: Vec<_> = brief
            .iter()
            .zip(long)
            .map(|(brief, long)| (brief + (long - brief) * f64::from(self.length)) as f32)
            .collect();
        self.rivals
            .iter()
            .map(|rival| {
                rival
                    .signals
                    .iter()
                    .zip(&blend)
                    .map(|(signal, weight)| signal * weight)
                    .sum()
            })
            .collect()
    }
}

/// Fits weighted `contests` by Newton's method, from `weights`. The signal `without` is held at zero.
pub fn fit(contests: &[(&Contest, f64)], mut weights: Weights, without: Option<usize>) -> Weights {
    let (size, signals) = (weights.len(), weights.len() / 2);
    for _ in 0..MAX_STEPS {
        without.inspect(|&signal| (weights[signal], weights[signal + signals]) = (0.0, 0.0));
        let (mut gradient, mut curvature) = (vec![0.0; size], vec![vec![0.0; size]; size]);
        for &(contest, importance) in contests {
            let Some((slope, spread)) = derivatives(contest, &weights) else {
                continue;
            };
            let blend = |at: usize| {
                f64::from(if at < signals {
                    1.0 - contest.length
                } else {
                    contest.length
                })
            };
            for (i, row) in curvature.iter_mut().enumerate() {
                gradient[i] += importance * blend(i) * slope[i % signals];
                row.iter_mut().enumerate().for_each(|(j, cell)| {
                    *cell += importance * blend(i) * blend(j) * spread[i % signals][j % signals]
                });
            }
        }
        for i in 0..size {
            let twin = (i + signals) % size;
            gradient[i] += SHRINKAGE * weights[i] + AGREEMENT * (weights[i] - weights[twin]);
            curvature[i][i] += SHRINKAGE
                + AGREEMENT
                + if without == Some(i % signals) {
                    1e12
                } else {
                    0.0
                };
            curvature[i][twin] -= AGREEMENT;
        }
        let step = solve(curvature, gradient);
        let longest = step
            .iter()
            .fold(0f64, |longest, part| longest.max(part.abs()));
        weights
            .iter_mut()
            .zip(step)
            .for_each(|(weight, part)| *weight -= part / (longest / MAX_STEP).max(1.0));
        if longest < CONVERGED {
            break;
        }
    }
    weights
}

/// Of one contest's loss, by the blended weights. `None` if none of its rivals is labelled.
fn derivatives(contest: &Contest, weights: &Weights) -> Option<(Vec<f64>, Vec<Vec<f64>>)> {
    let labelled = Some(contest.rivals.iter().map(|rival| rival.worth).sum::<f32>())
        .filter(|&worth| worth > 0.0)?;
    let (signals, probabilities) = (weights.len() / 2, softmax(&contest.scores(weights)));
    let mean = |weight: &dyn Fn(usize) -> f32, i: usize| {
        contest
            .rivals
            .iter()
            .enumerate()
            .map(|(at, rival)| f64::from(weight(at) * rival.signals[i]))
            .sum::<f64>()
    };
    let expected: Vec<_> = (0..signals)
        .map(|i| mean(&|at| probabilities[at], i))
        .collect();
    let slope = (0..signals)
        .map(|i| expected[i] - mean(&|at| contest.rivals[at].worth / labelled, i))
        .collect();
    let mut spread = vec![vec![0.0; signals]; signals];
    for (rival, &probability) in contest
        .rivals
        .iter()
        .zip(&probabilities)
        .filter(|(_, probability)| **probability > 1e-5)
    {
        let offsets: Vec<_> = rival
            .signals
            .iter()
            .zip(&expected)
            .map(|(&signal, mean)| f64::from(signal) - mean)
            .collect();
        for (row, a) in spread.iter_mut().zip(&offsets) {
            row.iter_mut()
                .zip(&offsets)
                .for_each(|(cell, b)| *cell += f64::from(probability) * a * b);
        }
    }
    Some((slope, spread))
}

/// Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting.
fn solve(mut matrix: Vec<Vec<f64>>, mut vector: Vec<f64>) -> Vec<f64> {
    for i in 0..vector.len() {
        let pivot = matrix[i].clone();
        for j in (0..vector.len()).filter(|&j| j != i) {
            let factor = matrix[j][i] / pivot[i];
            matrix[j]
                .iter_mut()
                .zip(&pivot)
                .for_each(|(cell, above)| *cell -= factor * above);
            vector[j] -= factor * vector[i];
        }
    }
    vector
        .iter()
        .enumerate()
        .map(|(i, value)| value / matrix[i][i])
        .collect()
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
                required: 1,
                secondary: 0,
                length: 0.0,
                project: "p".into(),
                set: "s".into(),
            }
        };
        let contests: Vec<_> = (0..200).map(|_| contest()).collect();
        let weighted: Vec<_> = contests.iter().map(|contest| (contest, 1.0)).collect();
        let weights = fit(&weighted, vec![0.0; 4], None);
        assert!(weights[0] > 3.0 && weights[1].abs() < 1.0, "{weights:?}");
        assert!(fit(&weighted, weights, Some(0))[0].abs() < 1e-6);
    }
}
