//! *Filters* are the caller's globs and file types. They only ever narrow a search.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use ignore::types::{Types, TypesBuilder};

#[derive(Debug, thiserror::Error)]
pub enum FilterError {
    #[error("bad glob {pattern:?}: {problem}")]
    Glob { pattern: String, problem: String },
    #[error("{0} (types are ripgrep's, such as py, rust, ts and go)")]
    FileType(ignore::Error),
}

/// The filters as they were typed.
#[derive(Clone, Copy, Debug, Default)]
pub struct FilterPatterns<'a> {
    pub excludes: &'a [String],
    pub globs: &'a [String],
    pub types: &'a [String],
    pub excluded_types: &'a [String],
}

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
    pub fn new(patterns: FilterPatterns) -> Result<Self, FilterError> {
        Ok(Self {
            excludes: compile_globs(patterns.excludes)?,
            globs: compile_globs(patterns.globs)?,
            types: compile_types(patterns.types, patterns.excluded_types)?,
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.excludes.is_empty() && self.globs.is_empty() && self.types.is_empty()
    }

    /// A pattern may spell a path from its root, or as the caller would from their directory.
    pub(super) fn admit(&self, from_root: &Path, from_caller: &Path, is_directory: bool) -> bool {
        let spellings = [from_root, from_caller];
        let is_wanted = is_directory
            || self.globs.num_ignores() == 0
            || spellings.iter().any(|path| self.is_wanted_file(path));
        is_wanted
            && !spellings.iter().any(|it| self.excludes(it, is_directory))
            && !self.types.matched(from_root, is_directory).is_ignore()
    }

    /// A walk stops at a directory that is excluded, and a file that is named has passed none.
    pub(super) fn admit_named_file(&self, from_caller: &Path) -> bool {
        let name = from_caller.file_name().unwrap_or_default();
        self.admit(name.as_ref(), from_caller, false)
            && !directories_above(from_caller).any(|above| self.excludes(above, true))
    }

    fn excludes(&self, path: &Path, is_directory: bool) -> bool {
        self.globs.matched(path, is_directory).is_whitelist()
            || self.excludes.matched(path, is_directory).is_ignore()
    }

    fn is_wanted_file(&self, path: &Path) -> bool {
        self.globs.matched(path, false).is_ignore()
            || directories_above(path).any(|above| self.globs.matched(above, true).is_ignore())
    }
}

/// None for an absolute path, whose directories are the machine's and not the project's.
fn directories_above(path: &Path) -> impl Iterator<Item = &Path> {
    let above = path.ancestors().skip(1);
    above.filter(|above| above.is_relative() && !above.as_os_str().is_empty())
}

fn compile_types(wanted: &[String], excluded: &[String]) -> Result<Types, FilterError> {
    if wanted.is_empty() && excluded.is_empty() {
        return Ok(Types::empty());
    }
    let mut builder = TypesBuilder::new();
    builder.add_defaults();
    for name in wanted {
        builder.select(name);
    }
    for name in excluded {
        builder.negate(name);
    }
    builder.build().map_err(FilterError::FileType)
}

fn compile_globs(patterns: &[String]) -> Result<Gitignore, FilterError> {
    let mut builder = GitignoreBuilder::new("");
    builder.allow_unclosed_class(false);
    for pattern in patterns {
        let glob = pattern.strip_prefix("./").unwrap_or(pattern);
        // The builder reads lines of an ignore file, where `#` opens a comment.
        let escape = if glob.starts_with('#') { "\\" } else { "" };
        builder
            .add_line(None, &format!("{escape}{glob}"))
            .map_err(|error| bad_glob(pattern, error))?;
    }
    builder
        .build()
        .map_err(|error| bad_glob(&patterns.join(" "), error))
}

fn bad_glob(pattern: &str, error: ignore::Error) -> FilterError {
    let problem = match error {
        ignore::Error::Glob { err, .. } => err,
        other => other.to_string(),
    };
    FilterError::Glob {
        pattern: pattern.to_owned(),
        problem,
    }
}
