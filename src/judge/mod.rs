//! The *judge* is Jev, a classifier that answers a yes-or-no question with a probability. It is
//! asked about directories, files and units, likeliest first. A directory or file that it says yes
//! to is *admitted*, and such a unit is *selected*.
//!
//! Its answers are evidence. The `beliefs` are the local `priors`, moved by its `verdicts` as far as
//! its `worth` in this search allows.
//!
//! The `coordinator` has the `planner` make one round of requests at a time from those. Its three
//! stages (`directories`, `files` and `declarations`) offer `preview`s to the `round` as far as the
//! `strategy` and the `ledger` allow, and the `workers` send them.

mod beliefs;
mod context;
mod coordinator;
mod declarations;
mod directories;
mod files;
mod follow_up;
mod forecast;
mod ledger;
mod plan;
mod planner;
pub mod preview;
mod priors;
mod prompts;
mod round;
mod second_hearing;
mod strategy;
mod verdicts;
mod workers;
mod worth;

pub use beliefs::{Belief, Beliefs};
pub use coordinator::Judge;
pub use forecast::forecast;
pub use ledger::{MAX_ITEMS, Shortfall};
pub use plan::{Budget, DEFAULT_BUDGET, Plan};
pub use verdicts::{FileVerdicts, LEAD, PASS, UnitVerdicts, Verdict, Verdicts};
