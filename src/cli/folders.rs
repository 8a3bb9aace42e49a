//! Where `jg` keeps its own files. The names are jevgrep's, so that its saved key is found.

use std::env;
use std::path::PathBuf;

use crate::jev::Cache;

const NAME: &str = "jevgrep";

/// A directory named by a variable. A relative one would put settings in the searched tree, so it does not count.
pub(super) fn from_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name)
        .map(PathBuf::from)
        .filter(|path| path.is_absolute())
}

pub(super) fn home() -> Option<PathBuf> {
    env::home_dir().filter(|path| path.is_absolute())
}

pub(super) fn config_home() -> Option<PathBuf> {
    from_variable("XDG_CONFIG_HOME").or_else(|| Some(home()?.join(".config")))
}

pub(super) fn config() -> Option<PathBuf> {
    Some(config_home()?.join(NAME))
}

pub(super) fn cache() -> Option<Cache> {
    let parent = from_variable("XDG_CACHE_HOME").or_else(|| Some(home()?.join(".cache")))?;
    Some(Cache {
        folder: parent.join(NAME),
    })
}
