//! The *judge* is Jev, a classifier that answers a yes-or-no question with a probability. It is
//! asked about directories, files and units, likeliest first. A directory or file that it says yes
//! to is *admitted*, and such a unit is *selected*.
//!
//! Files are put in order three times, each from what is known by then: `files` orders those to
//! preview, `declarations` those to read, and `verdicts` those to report.
//!
//! The `coordinator` plans one round of requests at a time from the `verdicts` so far. Its three
//! stages (`directories`, `files` and `declarations`) offer `preview`s to the `round` as far as the
//! `strategy` and the `ledger` allow, and the `workers` send them.

mod context;
mod coordinator;
mod declarations;
mod directories;
mod files;
mod follow_up;
mod ledger;
mod plan;
pub mod preview;
mod prompts;
mod round;
mod second_hearing;
mod strategy;
mod verdicts;
mod workers;

pub use coordinator::{Judge, forecast};
pub use ledger::{MAX_ITEMS, Shortfall};
pub use plan::{Budget, DEFAULT_BUDGET, Plan};
pub use verdicts::{FileVerdicts, LEAD, PASS, UnitVerdicts, Verdict, Verdicts};
