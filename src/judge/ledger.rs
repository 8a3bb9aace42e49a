//! The *ledger* is what a judged search has left to spend. A cached item is charged like any other,
//! so that a repeat plans the same requests.

use super::plan::{Budget, Plan};
use crate::jev::Limits;
use crate::tokens::Tokens;

/// A guard against a runaway search, far above what a plan needs.
pub const MAX_ITEMS: usize = 100_000;

/// This many percent of a pass are held back, so that the follow-up is never starved.
const RESERVE_PERCENT: u64 = 10;

/// Why something that a round wanted to ask was left unasked. The later ones are the graver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shortfall {
    Budget,
    /// It reached this many requests.
    Requests(usize),
    Items,
}

pub(super) struct Ledger {
    plan: Plan,
    left: Tokens,
    reserve: Tokens,
    requests: usize,
    items: usize,
    shortfall: Option<Shortfall>,
}

impl Ledger {
    pub fn open(plan: Plan) -> Self {
        let budget = match plan.budget {
            Budget::Tokens(budget) => budget,
            Budget::Unlimited => Tokens(u64::MAX),
        };
        let reserve = plan.pass().percent(RESERVE_PERCENT);
        Self {
            plan,
            left: budget.saturating_sub(reserve),
            reserve,
            requests: 0,
            items: 0,
            shortfall: None,
        }
    }

    pub fn limits(&self) -> Limits {
        self.plan.limits
    }

    pub fn set_limits(&mut self, limits: Limits) {
        self.plan.limits = limits;
    }

    /// For what was spent and not planned here.
    pub fn deduct(&mut self, tokens: Tokens) {
        self.reserve = self
            .reserve
            .saturating_sub(tokens.saturating_sub(self.left));
        self.left = self.left.saturating_sub(tokens);
    }

    /// What `share` percent of a pass come to.
    pub fn allowance(&self, share: u64) -> Tokens {
        self.plan.pass().percent(share)
    }

    pub fn release_reserve(&mut self) {
        self.left += std::mem::take(&mut self.reserve);
    }

    /// Pays for one item, and for its request if it opens one. False if it cannot.
    pub fn charge(&mut self, tokens: Tokens, opens_request: bool) -> bool {
        if let Some(shortfall) = self.obstacle(tokens, opens_request) {
            self.shortfall = self.shortfall.max(Some(shortfall));
            return false;
        }
        self.left = self.left.saturating_sub(tokens);
        self.requests += usize::from(opens_request);
        self.items += 1;
        true
    }

    pub fn shortfall(&self) -> Option<Shortfall> {
        self.shortfall
    }

    fn obstacle(&self, tokens: Tokens, opens_request: bool) -> Option<Shortfall> {
        if self.items >= MAX_ITEMS {
            Some(Shortfall::Items)
        } else if tokens > self.left {
            Some(Shortfall::Budget)
        } else if opens_request && self.requests >= self.plan.max_requests {
            Some(Shortfall::Requests(self.plan.max_requests))
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reserve_can_be_spent_only_once_it_is_released() {
        let mut ledger = Ledger::open(Plan::new(Budget::Tokens(Tokens(1_000)), Limits::HOSTED));
        assert!(ledger.charge(Tokens(900), true));
        assert!(!ledger.charge(Tokens(100), false));
        assert_eq!(ledger.shortfall(), Some(Shortfall::Budget));
        ledger.release_reserve();
        assert!(ledger.charge(Tokens(100), false));
    }
}
