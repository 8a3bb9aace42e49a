//! *Filters* are the caller's globs and file types. They only ever narrow a search.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use ignore::types::{Types, TypesBuilder};

use super::Error;

#[derive(Clone, Debug)]
pub struct Filters {
    excludes: Gitignore,
    /// Read the other way round from an ignore file: a match is wanted, and `!` excludes.
    globs: Gitignore,
    types: Types,
}

impl Default for Filters {
    fn default() -> Self {
        Self {
            excludes: Gitignore::empty(),
            globs: Gitignore::empty(),
            types: Types::empty(),
        }
    }
}

impl Filters {
    pub fn new(
        excludes: &[String],
        globs: &[String],
        types: &[String],
        not_types: &[String],
    ) -> Result<Self, Error> {
        let mut builder = TypesBuilder::new();
        if !(types.is_empty() && not_types.is_empty()) {
            builder.add_defaults();
        }
        types
            .iter()
            .fold(&mut builder, |builder, name| builder.select(name));
        not_types
            .iter()
            .fold(&mut builder, |builder, name| builder.negate(name));
        let types = builder.build().map_err(Error::FileType)?;
        Ok(Self {
            excludes: compile(excludes)?,
            globs: compile(globs)?,
            types,
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.excludes.is_empty() && self.globs.is_empty() && self.types.is_empty()
    }

    /// A pattern may spell a path from its root or from the caller's directory; `spellings` has both.
    pub(super) fn admit(&self, spellings: [&Path; 2], is_directory: bool) -> bool {
        let globs = spellings.map(|path| self.globs.matched(path, is_directory));
        let is_under_wanted = |path: &&Path| {
            path.ancestors().skip(1).any(|above| {
                !above.as_os_str().is_empty() && self.globs.matched(above, true).is_ignore()
            })
        };
        let wanted = is_directory
            || self.globs.num_ignores() == 0
            || globs.iter().any(|glob| glob.is_ignore())
            || is_under_wanted(&spellings[0]);
        wanted
            && !globs.iter().any(|glob| glob.is_whitelist())
            && !spellings
                .iter()
                .any(|path| self.excludes.matched(path, is_directory).is_ignore())
            && !self.types.matched(spellings[0], is_directory).is_ignore()
    }
}

fn compile(patterns: &[String]) -> Result<Gitignore, Error> {
    let bad = |pattern: &str, error| {
        let problem = match error {
            ignore::Error::Glob { err, .. } => err,
            other => other.to_string(),
        };
        Error::Glob {
            pattern: pattern.to_owned(),
            problem,
        }
    };
    let mut builder = GitignoreBuilder::new("");
    builder.allow_unclosed_class(false);
    for pattern in patterns {
        builder
            .add_line(None, pattern.strip_prefix("./").unwrap_or(pattern))
            .map_err(|e| bad(pattern, e))?;
    }
    builder
        .build()
        .map_err(|error| bad(&patterns.join(" "), error))
}
