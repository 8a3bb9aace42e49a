//! The *plan* is what the caller lets a judged search spend.

use crate::jev::Limits;
use crate::tokens::Tokens;
use crate::workspace::Inventory;

pub const DEFAULT_BUDGET: Tokens = Tokens(150_000);
const DEFAULT_CONCURRENCY: usize = 32;

/// Guards against a runaway search, far above what a plan needs.
const MAX_REQUESTS: usize = 1_000;
const MAX_THOROUGH_REQUESTS: usize = 50_000;

/// A pass spends this many percent of the budget, but a small budget is not spread that thin.
const PASS_PERCENT: u64 = 36;
const MIN_PASS: Tokens = Tokens(20_000);
/// With no budget, a pass is bounded only to bound the memory that its previews take.
const UNLIMITED_PASS: Tokens = Tokens(2_000_000);

/// With no budget, a byte goes out in a preview, a sample, a body and the follow-up, and the
/// questions around it take as much again.
const MOST_TIMES_SENT: usize = 8;
/// What a file costs beyond its text: its path, and the questions about it.
const BYTES_PER_FILE: u64 = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    Tokens(Tokens),
    /// `--thorough`.
    Unlimited,
}

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub budget: Budget,
    pub max_requests: usize,
    pub concurrency: usize,
    /// Of one request.
    pub limits: Limits,
}

impl Plan {
    pub fn new(budget: Budget, limits: Limits) -> Self {
        Self {
            max_requests: match budget {
                Budget::Tokens(_) => MAX_REQUESTS,
                Budget::Unlimited => MAX_THOROUGH_REQUESTS,
            },
            concurrency: DEFAULT_CONCURRENCY,
            budget,
            limits,
        }
    }

    /// What one *pass* may spend. A pass is three rounds, from finding files to reading their units.
    pub(super) fn pass(self) -> Tokens {
        match self.budget {
            Budget::Tokens(budget) => budget.percent(PASS_PERCENT).max(MIN_PASS).min(budget),
            Budget::Unlimited => UNLIMITED_PASS,
        }
    }

    /// The most that a search of `inventory` could be charged.
    pub(super) fn most_tokens(self, inventory: &Inventory) -> Tokens {
        let by_budget = match self.budget {
            Budget::Tokens(budget) => budget,
            Budget::Unlimited => {
                let sizes = inventory.entries().iter().map(|entry| entry.bytes);
                let bytes: u64 = sizes.map(|bytes| bytes + BYTES_PER_FILE).sum();
                Tokens::estimate(MOST_TIMES_SENT * bytes as usize) + MIN_PASS
            }
        };
        let by_requests = Tokens::estimate(self.max_requests.saturating_mul(self.limits.bytes));
        by_budget.min(by_requests)
    }
}
