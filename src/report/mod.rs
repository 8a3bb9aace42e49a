//! What a command found, as plain owned data. Its fields, as they serialise, are the JSON output.
//!
//! Rendering may trim a report to its limits, and decides nothing else.

mod file;
mod forecast;
mod inventory;
mod json;
mod map;
mod notice;
mod reading;
mod search;
mod walk;

pub use file::{Declaration, FileReport, Pointer, Role};
pub use forecast::{Destination, Forecast, ForecastItem, ForecastRequest};
pub use inventory::{DirectoryTotal, EligibleFile, InventoryReport, SkippedPath};
pub use json::{JudgeName, Schema, Score, ShownPath};
pub use map::{DirectoryMap, Folder, MainFile};
pub use notice::{Notice, NoticeKind, Status, name_some};
pub use reading::{FileMatches, GrepReport, OutlineReport, Passage, Reading, SymbolEntry};
pub use search::{Omitted, Report, Stats, Strength};
pub use walk::{issues_of_walk, warnings_of_walk};
