//! Turns the scope options into the policy of what may be read.

use std::env;
use std::path::Path;

use anyhow::{Context, Result};
use rayon::ThreadPoolBuilder;

use super::args::ScopeArgs;
use super::folders;
use crate::code::default_policy;
use crate::workspace::{FilterPatterns, Filters, GitDirectory, Policy};

pub(super) fn policy(scope: &ScopeArgs) -> Result<Policy> {
    let mut policy = default_policy();
    policy.hidden = scope.hidden;
    policy.no_ignore = scope.no_ignore;
    policy.include_dependencies = scope.include_dependencies;
    policy.include_sensitive = scope.include_sensitive;
    policy.filters = Filters::new(FilterPatterns {
        excludes: &scope.exclude,
        globs: &scope.glob,
        types: &scope.types,
        excluded_types: &scope.not_types,
    })?;
    for folder in [
        folders::config(),
        folders::cache().map(|cache| cache.folder),
    ] {
        policy
            .internal
            .extend(folder.and_then(|folder| folder.canonicalize().ok()));
    }
    if let Some(path) = env::var_os("GIT_DIR") {
        let work_tree = env::var_os("GIT_WORK_TREE").map(Into::into);
        policy.git_directory = GitDirectory::new(path.as_ref(), work_tree);
    }
    Ok(policy)
}

/// The current directory, if it is the home directory or one above that. Such a place is searched
/// on someone else's behalf only if it is named.
pub(super) fn too_wide_directory() -> Result<Option<String>> {
    // On Windows only two canonical paths can be compared.
    let here = Path::new(".")
        .canonicalize()
        .context("cannot find the current directory")?;
    let home = folders::home().and_then(|home| home.canonicalize().ok());
    let is_too_wide = here.parent().is_none() || home.is_some_and(|home| home.starts_with(&here));
    Ok(is_too_wide.then(|| here.display().to_string()))
}

/// Starts the pool that reads and ranks, so that a lack of threads is an error and not a panic.
pub(super) fn start_pool() -> Result<()> {
    start(ThreadPoolBuilder::new())
}

/// The same, with this thread as one of the pool's. That saves waking another for each stage.
pub(super) fn join_pool() -> Result<()> {
    start(ThreadPoolBuilder::new().use_current_thread())
}

fn start(pool: ThreadPoolBuilder) -> Result<()> {
    pool.build_global().context("cannot start threads")
}
