//! The reasons why a path is not searched.

use serde::{Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    Ignored,
    Hidden,
    /// Another project's code, or build output.
    Dependency,
    Sensitive,
    /// Left out by the caller's globs or types.
    Filtered,
    Binary,
    TooLarge,
    Symlink,
    /// A pipe, socket or device.
    Special,
    /// A second checkout of the repository.
    Worktree,
    /// `.git`, or one of `jg`'s own files.
    Internal,
    Unreadable,
}

impl Skip {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ignored => "ignored",
            Self::Hidden => "hidden",
            Self::Dependency => "dependency",
            Self::Sensitive => "sensitive",
            Self::Filtered => "filtered",
            Self::Binary => "binary",
            Self::TooLarge => "too_large",
            Self::Symlink => "symlink",
            Self::Special => "special",
            Self::Worktree => "worktree",
            Self::Internal => "internal",
            Self::Unreadable => "unreadable",
        }
    }

    /// Completes "it is not read, because …", for a path that the caller named.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Sensitive => "it may hold credentials; --include-sensitive reads it",
            Self::Filtered => "-g, -t, -T or --exclude leaves it out",
            Self::Binary => "it is binary",
            Self::TooLarge => "it is larger than 16 MiB",
            Self::Special => "it is not a regular file",
            Self::Internal => "it is git's or jg's own",
            Self::Unreadable => "it cannot be opened",
            Self::Ignored | Self::Hidden | Self::Dependency | Self::Symlink | Self::Worktree => {
                "it is out of scope"
            }
        }
    }

    /// The option that lifts this skip.
    pub fn lifted_by(self) -> Option<&'static str> {
        match self {
            Self::Ignored => Some("--no-ignore"),
            Self::Hidden => Some("--hidden"),
            Self::Dependency => Some("--include-dependencies"),
            Self::Sensitive => Some("--include-sensitive"),
            _ => None,
        }
    }
}

impl Serialize for Skip {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
