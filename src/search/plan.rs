//! The *plan* is what a judged search may spend, and the *ledger* is what it has left.

use super::State;
use crate::jev::Limits;
use crate::rank::Care;
use crate::tokens::Tokens;
use crate::workspace::Inventory;

pub const DEFAULT_BUDGET: Tokens = Tokens(150_000);
pub const DEFAULT_CONCURRENCY: usize = 32;

/// Guards against a runaway search, far above what a plan needs.
const MAX_REQUESTS: usize = 1_000;
const MAX_THOROUGH_REQUESTS: usize = 50_000;
pub(super) const MAX_ITEMS: usize = 100_000;

/// A pass spends this many percent of the budget, but a small budget is not spread that thin.
const PASS_SHARE: u64 = 36;
const MIN_PASS: Tokens = Tokens(20_000);
/// Without a budget, a pass is bounded only to bound the memory that its previews take.
const UNLIMITED_PASS: Tokens = Tokens(2_000_000);

/// About what an item costs beyond its source: its path, name and questions.
const ITEM_TOKENS: Tokens = Tokens(130);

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
    pub limits: Limits,
}

impl Plan {
    pub fn new(budget: Budget, limits: Limits) -> Self {
        let max_requests = if budget == Budget::Unlimited {
            MAX_THOROUGH_REQUESTS
        } else {
            MAX_REQUESTS
        };
        Self {
            budget,
            max_requests,
            concurrency: DEFAULT_CONCURRENCY,
            limits,
        }
    }

    /// The most that a search of `inventory` could be charged.
    pub(super) fn most_tokens(self, inventory: &Inventory) -> Tokens {
        let by_requests = Tokens::estimate(self.max_requests.saturating_mul(self.limits.bytes));
        match self.budget {
            Budget::Tokens(budget) => budget.min(by_requests),
            Budget::Unlimited => {
                // A byte goes out in a preview, a sample, a body and the follow-up, with questions around it.
                let bytes: u64 = inventory
                    .entries()
                    .iter()
                    .map(|entry| entry.bytes + 1_000)
                    .sum();
                (Tokens::estimate(8 * bytes as usize) + MIN_PASS).min(by_requests)
            }
        }
    }
}

/// How many percent of a pass each kind of question may take in one round.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shares {
    pub directories: u64,
    pub anchors: u64,
    pub files: u64,
    pub roles: u64,
    pub sketches: u64,
    pub bodies: u64,
    pub follow_up: u64,
}

impl Shares {
    const NONE: Self = Self {
        directories: 0,
        anchors: 0,
        files: 0,
        roles: 0,
        sketches: 0,
        bodies: 0,
        follow_up: 0,
    };

    /// Find the files, then the units in them, then read those units.
    const BEST_FIRST: [Self; 3] = [
        Self {
            directories: 7,
            files: 27,
            bodies: 7,
            ..Self::NONE
        },
        Self {
            directories: 3,
            files: 7,
            roles: 3,
            sketches: 19,
            ..Self::NONE
        },
        Self {
            bodies: 22,
            ..Self::NONE
        },
    ];
    const EVERYTHING: [Self; 3] = [Self {
        directories: 100,
        files: 100,
        roles: 100,
        bodies: 100,
        ..Self::NONE
    }; 3];

    pub const ANCHORS: Self = Self {
        anchors: 40,
        ..Self::NONE
    };
    pub const CLOSING: Self = Self {
        follow_up: 10,
        ..Self::NONE
    };
}

/// How much of what it could ask a search means to ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reach {
    /// The likeliest first, as far as each share goes.
    BestFirst,
    /// Every file and every unit, because the tree is small.
    WholeTree,
    /// Every file of an admitted directory, and every unit of an admitted file.
    Thorough,
}

/// Why something that a round wanted to ask was left unasked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shortfall {
    Budget,
    Requests(usize),
    Items,
}

pub(super) struct Ledger {
    pub reach: Reach,
    pub limits: Limits,
    /// The first pass found nothing confident.
    pub is_widened: bool,
    pass: Tokens,
    left: Tokens,
    /// Held back from `left` for the closing round.
    reserve: Tokens,
    max_requests: usize,
    requests: usize,
    items: usize,
    shortfall: Option<Shortfall>,
}

impl Ledger {
    pub fn open(plan: Plan, state: &mut State) -> Self {
        let (left, pass, reach) = match plan.budget {
            Budget::Unlimited => (Tokens(u64::MAX), UNLIMITED_PASS, Reach::Thorough),
            Budget::Tokens(budget) => {
                let pass = budget.percent(PASS_SHARE).max(MIN_PASS).min(budget);
                (
                    budget,
                    pass,
                    if fits_whole(state, pass) {
                        Reach::WholeTree
                    } else {
                        Reach::BestFirst
                    },
                )
            }
        };
        let reserve = pass.percent(Shares::CLOSING.follow_up);
        Self {
            left: left.saturating_sub(reserve),
            limits: plan.limits,
            max_requests: plan.max_requests,
            is_widened: false,
            requests: 0,
            items: 0,
            shortfall: None,
            reach,
            pass,
            reserve,
        }
    }

    pub fn schedule(&self) -> &'static [Shares; 3] {
        if self.reach == Reach::BestFirst {
            &Shares::BEST_FIRST
        } else {
            &Shares::EVERYTHING
        }
    }

    pub fn allowance(&self, share: u64) -> Tokens {
        if self.reach == Reach::WholeTree && share > 0 {
            self.pass
        } else {
            self.pass.percent(share)
        }
    }

    pub fn widen(&mut self) {
        self.is_widened = true;
    }

    pub fn release_reserve(&mut self) {
        self.left += std::mem::take(&mut self.reserve);
    }

    /// Pays for one item, and for its request if it opens one. It is charged whether or not it is cached.
    pub fn charge(&mut self, tokens: Tokens, opens_request: bool) -> bool {
        let shortfall = if self.items >= MAX_ITEMS {
            Shortfall::Items
        } else if tokens > self.left {
            Shortfall::Budget
        } else if opens_request && self.requests >= self.max_requests {
            Shortfall::Requests(self.max_requests)
        } else {
            self.left = self.left.saturating_sub(tokens);
            self.requests += usize::from(opens_request);
            self.items += 1;
            return true;
        };
        self.shortfall = self.shortfall.max(Some(shortfall));
        false
    }

    pub fn shortfall(&self) -> Option<Shortfall> {
        self.shortfall
    }
}

/// Whether a preview of every file and the body of every unit fit three quarters of a pass.
fn fits_whole(state: &mut State, pass: Tokens) -> bool {
    let (inventory, room) = (&state.ranking.inventory, pass.percent(75));
    let brief = |bytes: u64| {
        Tokens::estimate(bytes as usize + super::files::REACHED_BYTES.min(bytes as usize))
            + ITEM_TOKENS
    };
    let source: Tokens = inventory
        .entries()
        .iter()
        .map(|entry| brief(entry.bytes))
        .sum();
    source <= room && {
        let documents = state.library.open(inventory.top().files(), Care::Parsed);
        source
            + documents
                .iter()
                .flat_map(|document| &document.units)
                .map(|_| ITEM_TOKENS)
                .sum()
            <= room
    }
}
