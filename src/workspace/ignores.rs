//! The ignore files in force in one directory, stacked as git stacks them.
//!
//! The `ignore` crate does the matching. The stack is kept here because that crate's own walker does
//! not say what it left out, and outside a repository reads either no rules or those above the root.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder, gitconfig_excludes_path};

use super::read;

/// One ignore file.
#[derive(Debug)]
struct Layer {
    rules: Gitignore,
    text: String,
}

impl Layer {
    fn load(directory: &Path, file: &Path) -> Option<Arc<Self>> {
        let text = read::decode(read::whole(&file.canonicalize().ok()?).ok()?);
        Self::compile(directory, text)
    }

    fn compile(directory: &Path, text: String) -> Option<Arc<Self>> {
        let mut builder = GitignoreBuilder::new(directory);
        for line in text.lines() {
            // Like git, pass over a line that is no pattern and keep the rest.
            let _ = builder.add_line(None, line);
        }
        Some(Arc::new(Self {
            rules: builder.build().ok().filter(|rules| !rules.is_empty())?,
            text,
        }))
    }

    /// This layer without the catch-all patterns, such as `*` or `dist/**`, that would empty `root`.
    fn sparing(self: Arc<Self>, root: &Path, root_is_ignored: bool) -> Option<Arc<Self>> {
        let anything = root.join("\u{1}");
        match self.rules.matched(&anything, true) {
            // With `!` lines, a catch-all is the first half of an allow-list.
            Match::Ignore(glob) if root_is_ignored || self.rules.num_whitelists() == 0 => {
                let others = self
                    .text
                    .lines()
                    .filter(|line| line.trim_end() != glob.original().trim_end());
                let text = others.collect::<Vec<_>>().join("\n");
                let shrank = text.len() < self.text.trim_end().len();
                Self::compile(self.rules.path(), text)
                    .filter(|_| shrank)?
                    .sparing(root, root_is_ignored)
            }
            _ => Some(self),
        }
    }
}

/// Within each list a later layer wins, and any `.ignore` wins over git's files.
#[derive(Clone, Debug, Default)]
pub(super) struct Ignores {
    git: Vec<Arc<Layer>>,
    plain: Vec<Arc<Layer>>,
}

impl Ignores {
    /// What a root inherits from its repository. A root is searched even where those rules ignore it.
    pub fn above(root: &Path) -> Self {
        let Some(top) = repository_of(root) else {
            return Self::default();
        };
        let mut way: Vec<_> = root
            .ancestors()
            .take_while(|above| above.starts_with(top))
            .collect();
        way.reverse();
        let (mut ignores, mut ignored) = (Self::default(), false);
        for step in way.windows(2) {
            ignores = ignores.enter(step[0], &|name| step[0].join(name).exists());
            ignored |= ignores.ignores(step[1], true);
        }
        let spare = |layers: Vec<Arc<Layer>>| {
            layers
                .into_iter()
                .filter_map(|l| l.sparing(root, ignored))
                .collect()
        };
        Self {
            git: spare(ignores.git),
            plain: spare(ignores.plain),
        }
    }

    /// The rules inside `directory`, which `has` the given names.
    pub fn enter(&self, directory: &Path, has: &dyn Fn(&str) -> bool) -> Self {
        let mut inner = self.clone();
        if has(".git") {
            let files = [
                gitconfig_excludes_path(),
                Some(common_git_directory(directory).join("info/exclude")),
            ];
            inner.git = files
                .iter()
                .flatten()
                .filter_map(|file| Layer::load(directory, file))
                .collect();
        }
        for (name, layers) in [
            (".gitignore", &mut inner.git),
            (".ignore", &mut inner.plain),
        ] {
            if has(name) {
                layers.extend(Layer::load(directory, &directory.join(name)));
            }
        }
        inner
    }

    pub fn ignores(&self, path: &Path, is_directory: bool) -> bool {
        let layers = self.git.iter().chain(&self.plain).rev();
        let mut matches = layers.map(|layer| layer.rules.matched(path, is_directory));
        matches
            .find(|found| !found.is_none())
            .is_some_and(|found| found.is_ignore())
    }
}

/// The top of the git work tree that holds `directory`.
pub(super) fn repository_of(directory: &Path) -> Option<&Path> {
    directory
        .ancestors()
        .find(|above| above.join(".git").exists())
}

/// A linked worktree is a second checkout of a repository. A submodule is not one.
pub(super) fn is_linked_worktree(directory: &Path) -> bool {
    git_directory(directory).join("commondir").exists()
}

/// `.git` itself, or where it points when it is a file.
fn git_directory(work_tree: &Path) -> PathBuf {
    let dot_git = work_tree.join(".git");
    follow(&dot_git, "gitdir:").map_or(dot_git, |target| work_tree.join(target))
}

fn common_git_directory(work_tree: &Path) -> PathBuf {
    let own = git_directory(work_tree);
    own.join(follow(&own.join("commondir"), "").unwrap_or_default())
}

fn follow(pointer: &Path, prefix: &str) -> Option<PathBuf> {
    Some(
        read::decode(read::whole(pointer).ok()?)
            .strip_prefix(prefix)?
            .trim()
            .into(),
    )
}
