//! The exit codes, which scripts depend on.

use crate::report::Status;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exit {
    /// The plan was carried out. An empty result and a spent budget are complete.
    Complete = 0,
    /// Bad usage or set-up. Nothing was searched.
    Usage = 1,
    /// Something could not be read or judged. What was found is still printed.
    Incomplete = 2,
    /// Nothing was found. A search says so only with `--fail-if-empty` or `--fail-if-weak`.
    Empty = 3,
    Interrupted = 130,
}

impl Exit {
    pub fn new(status: Status, fails_as_empty: bool) -> Self {
        match status {
            Status::Complete if fails_as_empty => Self::Empty,
            Status::Complete => Self::Complete,
            Status::Incomplete => Self::Incomplete,
            Status::Interrupted => Self::Interrupted,
        }
    }
}
