//! A *strategy* is how much of what it could ask a search means to ask. There are three, and all
//! that differs between them is here.

use super::preview::{BODY_BYTES, DIRECTORY_BYTES};

/// A share that only the budget itself ends.
const ALL: u64 = u64::MAX;

/// How many percent of a pass each kind of item may take in one round.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shares {
    pub directories: u64,
    pub files: u64,
    pub sketches: u64,
    pub bodies: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FilePreview {
    /// Its likeliest names and its best lines, in less room the lower it ranks.
    Brief,
    /// Its head, and an index or chunks of the rest.
    Full,
}

/// Which files have their units judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reading {
    /// Of the files that the judge favours, this many in one round.
    Likeliest(usize),
    /// Every file of the tree, whatever the judge thinks of it.
    Everything,
}

/// How the judge steers the walk through the directories.
#[derive(Clone, Copy, Debug)]
pub(super) struct Walk {
    pub preview_bytes: usize,
    /// Asks about a directory's children along with it, since there will be few rounds.
    pub looks_ahead: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct FollowUp {
    /// In percent of a pass.
    pub share: u64,
    /// The same for the roles of the admitted files, which are asked beside it.
    pub roles_share: u64,
    /// For the selected code that every request carries, and for one unit of it.
    pub selected_bytes: usize,
    pub unit_bytes: usize,
    /// How many requests' worth of selected code have their callers and callees asked about.
    pub groups: usize,
    /// How many of those are, for each.
    pub references: usize,
    /// They are sought in this many neighbouring files, besides the locally best.
    pub neighbours: usize,
}

#[derive(Debug)]
pub(super) struct Strategy {
    /// A round that asks only about the locally best, and may settle the search by itself.
    pub opening: Option<Shares>,
    /// The rounds of one pass.
    pub rounds: [Shares; 3],
    /// With a budget, a confident answer ends the search. With none, all that can be asked is.
    pub has_budget: bool,
    /// `None` if every directory is entered unasked.
    pub walk: Option<Walk>,
    pub file_preview: FilePreview,
    /// Passes over data, and at first over tests and docs that nothing speaks for.
    pub favours_source: bool,
    pub reading: Reading,
    /// A longer unit is sent as its signature and best parts.
    pub body_bytes: usize,
    /// In percent of a pass.
    pub second_hearing_share: u64,
    pub follow_up: FollowUp,
}

const NOTHING: Shares = Shares {
    directories: 0,
    files: 0,
    sketches: 0,
    bodies: 0,
};

/// The likeliest first, as far as each share goes.
pub(super) const BEST_FIRST: Strategy = Strategy {
    opening: Some(Shares {
        files: 33,
        bodies: 17,
        ..NOTHING
    }),
    // Find more files, then the units in them, then read those units.
    rounds: [
        Shares {
            directories: 7,
            files: 10,
            sketches: 8,
            bodies: 4,
        },
        Shares {
            directories: 3,
            files: 10,
            sketches: 4,
            bodies: 8,
        },
        Shares {
            sketches: 4,
            bodies: 10,
            ..NOTHING
        },
    ],
    has_budget: true,
    walk: Some(Walk {
        // About twenty names.
        preview_bytes: 400,
        looks_ahead: true,
    }),
    file_preview: FilePreview::Brief,
    favours_source: true,
    reading: Reading::Likeliest(12),
    body_bytes: 3_600,
    second_hearing_share: 15,
    follow_up: FollowUp {
        share: 7,
        roles_share: 3,
        selected_bytes: 3_000,
        unit_bytes: 1_400,
        groups: 1,
        references: 6,
        neighbours: 1_000,
    },
};

/// Every file of an admitted directory, and every unit of an admitted file.
pub(super) const THOROUGH: Strategy = Strategy {
    opening: None,
    rounds: [Shares {
        directories: 100,
        files: 100,
        sketches: 0,
        bodies: 100,
    }; 3],
    has_budget: false,
    walk: Some(Walk {
        preview_bytes: DIRECTORY_BYTES,
        looks_ahead: false,
    }),
    file_preview: FilePreview::Full,
    favours_source: false,
    reading: Reading::Likeliest(usize::MAX),
    body_bytes: BODY_BYTES,
    second_hearing_share: ALL,
    follow_up: FollowUp {
        share: ALL,
        roles_share: ALL,
        selected_bytes: 10_000,
        unit_bytes: 3_000,
        groups: usize::MAX,
        references: usize::MAX,
        neighbours: usize::MAX,
    },
};

/// Every file and every unit, because the tree is small enough for one pass.
pub(super) const WHOLE_TREE: Strategy = Strategy {
    has_budget: true,
    walk: None,
    file_preview: FilePreview::Brief,
    reading: Reading::Everything,
    ..THOROUGH
};
