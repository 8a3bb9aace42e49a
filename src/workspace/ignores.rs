//! The ignore files in force in one directory, stacked as git stacks them.
//!
//! Git's files are matched as git matches them, and `.ignore` files as ripgrep does. The two
//! differ: `{a,b}` is a choice to ripgrep, and five plain characters to git.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gix_ignore::glob::pattern::Case;
use gix_ignore::glob::{Pattern, wildmatch};
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::git::Repository;
use super::read;
use crate::paths;

/// Whose rule leaves a path out. Only git's rules give way to the fact that git tracks the path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum IgnoredBy {
    Git,
    IgnoreFile,
}

/// Within each list a later layer wins, and any `.ignore` wins over git's files.
#[derive(Clone, Default)]
pub(super) struct Ignores {
    git: Vec<Arc<Layer>>,
    plain: Vec<Arc<Layer>>,
    case: Case,
}

impl Ignores {
    /// What `root` inherits from its repository. It is searched even where those rules ignore it.
    pub fn above(root: &Path, repository: &Repository) -> Self {
        let mut ignores = Self::default();
        let mut is_root_ignored = false;
        let mut way_down: Vec<&Path> = root
            .ancestors()
            .take_while(|above| above.starts_with(&repository.work_tree))
            .collect();
        way_down.reverse();
        for step in way_down.windows(2) {
            let directory = step[0];
            if directory == repository.work_tree {
                ignores.start_repository(repository);
            }
            ignores.enter(directory, &|name| directory.join(name).exists());
            is_root_ignored |= ignores.ignored_by(step[1], true).is_some();
        }
        for layer in ignores.git.iter_mut().chain(&mut ignores.plain) {
            if let Some(spared) = layer.without_catch_alls(root, is_root_ignored) {
                *layer = Arc::new(spared);
            }
        }
        ignores
    }

    /// Sets aside the rules of any repository further out, as git does.
    pub fn start_repository(&mut self, repository: &Repository) {
        self.case = repository.case();
        self.git.clear();
        for file in repository.exclude_files() {
            let layer = Layer::load(Syntax::Git(self.case), &repository.work_tree, &file);
            self.git.extend(layer);
        }
    }

    /// Adds the rules of `directory`, which `has` the given names.
    pub fn enter(&mut self, directory: &Path, has: &dyn Fn(&str) -> bool) {
        if has(".gitignore") {
            let file = directory.join(".gitignore");
            self.git
                .extend(Layer::load(Syntax::Git(self.case), directory, &file));
        }
        if has(".ignore") {
            let file = directory.join(".ignore");
            self.plain
                .extend(Layer::load(Syntax::Ripgrep, directory, &file));
        }
    }

    pub fn ignored_by(&self, path: &Path, is_directory: bool) -> Option<IgnoredBy> {
        for (layers, owner) in [
            (&self.plain, IgnoredBy::IgnoreFile),
            (&self.git, IgnoredBy::Git),
        ] {
            for layer in layers.iter().rev() {
                match layer.matched(path, is_directory) {
                    Match::Ignore(()) => return Some(owner),
                    Match::Whitelist(()) => return None,
                    Match::None => {}
                }
            }
        }
        None
    }
}

#[derive(Clone, Copy)]
enum Syntax {
    Git(Case),
    Ripgrep,
}

enum Rules {
    Git(Vec<Pattern>, Case),
    Ripgrep(Gitignore),
}

/// One ignore file.
struct Layer {
    /// Where its patterns count from.
    directory: PathBuf,
    text: String,
    syntax: Syntax,
    rules: Rules,
}

impl Layer {
    fn load(syntax: Syntax, directory: &Path, file: &Path) -> Option<Arc<Self>> {
        let text = read::text(&file.canonicalize().ok()?).ok()?;
        Some(Arc::new(Self::new(syntax, directory, text)))
    }

    fn new(syntax: Syntax, directory: &Path, text: String) -> Self {
        let rules = match syntax {
            Syntax::Git(case) => {
                let lines = gix_ignore::parse(text.as_bytes(), false);
                Rules::Git(lines.map(|(pattern, ..)| pattern).collect(), case)
            }
            Syntax::Ripgrep => {
                let mut builder = GitignoreBuilder::new(directory);
                for line in text.lines() {
                    // Like git, pass over a line that is no pattern and keep the rest.
                    let _ = builder.add_line(None, line);
                }
                Rules::Ripgrep(builder.build().unwrap_or_else(|_| Gitignore::empty()))
            }
        };
        Self {
            directory: directory.to_owned(),
            text,
            syntax,
            rules,
        }
    }

    /// What its last pattern that matches `path` says.
    fn matched(&self, path: &Path, is_directory: bool) -> Match<()> {
        let (patterns, case) = match &self.rules {
            Rules::Ripgrep(rules) => return rules.matched(path, is_directory).map(drop),
            Rules::Git(patterns, case) => (patterns, *case),
        };
        let path = &*paths::bytes_below(path, &self.directory);
        let name_start = memchr::memrchr(b'/', path).map(|slash| slash + 1);
        let last_match = patterns.iter().rev().find(|pattern| {
            pattern.matches_repo_relative_path(
                path.into(),
                name_start,
                Some(is_directory),
                case,
                wildmatch::Mode::NO_MATCH_SLASH_LITERAL,
            )
        });
        match last_match {
            Some(pattern) if pattern.is_negative() => Match::Whitelist(()),
            Some(_) => Match::Ignore(()),
            None => Match::None,
        }
    }

    /// This layer without the patterns, such as `*` or `dist/**`, that would leave `root` empty.
    /// `None` if it needs no change.
    fn without_catch_alls(&self, root: &Path, is_root_ignored: bool) -> Option<Self> {
        // Only a catch-all matches a name that nobody would write.
        let anything = root.join("\u{1}");
        let catches_all = self.matched(&anything, true).is_ignore();
        // `*` and then `!*.py` choose among the files of `root`, and do not leave it empty.
        let has_exceptions = self.text.lines().any(|line| line.starts_with('!'));
        let is_allow_list = has_exceptions && !is_root_ignored;
        if !catches_all || is_allow_list {
            return None;
        }
        let mut kept = String::new();
        for line in self.text.lines() {
            let alone = Self::new(self.syntax, &self.directory, line.to_owned());
            if !alone.matched(&anything, true).is_ignore() {
                kept.extend([line, "\n"]);
            }
        }
        Some(Self::new(self.syntax, &self.directory, kept))
    }
}
