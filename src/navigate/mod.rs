//! The commands that read code with no question: [`show`], [`grep`], [`outline`] and the list of
//! files. They are exact, and never call a provider.

mod diff;
mod files;
mod grep;
mod lookup;
mod map;
mod match_quoter;
mod nearest;
mod outline;
mod passages;
mod pasted;
mod pattern;
mod prominence;
mod show;
mod shown;
mod target;
mod visit;

pub use files::{PathsToName, inventory_report};
pub use grep::{Matches, grep};
pub use lookup::{Declaration, Declared, Mentions, NameScan, SoughtName, declarations};
pub use match_quoter::Surroundings;
pub use outline::outline;
pub use pattern::{Case, Pattern, PatternError, PatternOptions};
pub use show::{Request, show};
pub use target::{Part, Target};
pub use visit::Access;
