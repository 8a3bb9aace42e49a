//! The *workspace* is what `jg` may read: some roots, and the rules that apply below them.
//!
//! Every read goes through this module. [`Workspace::walk`] yields the [`Inventory`] of eligible
//! files, [`Workspace::read`] reads one of them, and a [`Recheck`] tells whether that still holds.

mod filters;
mod git;
mod ignores;
mod inventory;
mod names;
mod policy;
mod read;
mod recheck;
mod root;
mod roots;
mod skip;
mod system;
mod walk;

pub use filters::{FilterError, FilterPatterns, Filters};
pub use git::GitDirectory;
pub use inventory::{Directory, Entry, FileId, Inventory, Listed, PAGE_ENTRIES, Page, Skipped};
pub use names::is_dependency_folder;
pub use policy::Policy;
pub use read::{MAX_FILE_BYTES, text_of};
pub use recheck::{Recheck, content_hash};
pub use roots::{RootError, Workspace};
pub use skip::Skip;
pub use walk::{MAX_ENTRIES, Skim};
