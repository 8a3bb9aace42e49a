//! The commands that read code with no question. They are exact, and never call a provider.

mod files;

pub use files::{PathsToName, inventory_report};
