//! A *visit* is one run of a reading command: its walks, and the notices that they leave.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use crate::cancel::Cancel;
use crate::code::Corpus;
use crate::report::{self, Notice, NoticeKind, Passage, Reading, Status};
use crate::workspace::{Policy, Skim, Skip, Workspace};

/// What a caller may have read.
#[derive(Clone, Debug)]
pub struct Access {
    /// What is read when no path is named. None means the current directory.
    pub roots: Vec<PathBuf>,
    /// If set, with their links resolved, nothing outside these exists for the caller.
    pub confines: Option<Vec<PathBuf>>,
    pub policy: Policy,
}

impl Access {
    /// The path by which `path` opens, if it is there. It starts at the current directory or at a
    /// root. Where it leads decides, not how it is spelled.
    pub fn locate(&self, path: &Path) -> Option<PathBuf> {
        let from_roots = self.roots.iter().map(|root| root.join(path));
        let mut readings = [path.to_owned()].into_iter().chain(from_roots);
        readings.find(|path| path.canonicalize().is_ok_and(|real| self.allows(&real)))
    }

    fn allows(&self, real: &Path) -> bool {
        match &self.confines {
            Some(confines) => confines.iter().any(|root| real.starts_with(root)),
            None => true,
        }
    }
}

pub(super) struct Visit<'a> {
    pub access: &'a Access,
    pub cancel: &'a Cancel,
    reading: Reading,
    started: Instant,
}

/// A corpus, and what a skim made of each of its files.
pub(super) struct Walked<Summary> {
    pub corpus: Corpus,
    pub summaries: Vec<Summary>,
}

impl<'a> Visit<'a> {
    pub fn new(access: &'a Access, cancel: &'a Cancel) -> Self {
        Self {
            access,
            cancel,
            reading: Reading::default(),
            started: Instant::now(),
        }
    }

    /// Those of `paths` that are there. Each other one is an issue.
    pub fn locate_all(&mut self, paths: &[PathBuf]) -> Vec<PathBuf> {
        let mut found = Vec::new();
        for path in paths {
            match self.access.locate(path) {
                Some(path) => found.push(path),
                None => self.no_such_path(path),
            }
        }
        found
    }

    /// Walks `paths`, or the roots if there are none. `None`, with an issue, if that cannot start.
    pub fn walk<S: Skim>(
        &mut self,
        paths: &[PathBuf],
        new_skim: impl Fn() -> S + Sync,
    ) -> Option<Walked<S::Summary>> {
        let paths = if paths.is_empty() {
            &self.access.roots
        } else {
            paths
        };
        let workspace = match Workspace::open(paths, self.access.policy.clone()) {
            Ok(workspace) => Arc::new(workspace),
            Err(error) => {
                let detail = format!("Cannot read {}: {}.", error.path.display(), error.source);
                self.issue(NoticeKind::Unreadable, detail);
                return None;
            }
        };
        let (inventory, summaries) = workspace.walk(new_skim, self.cancel);
        let corpus = Corpus::new(workspace, inventory);
        self.note_refused_roots(&corpus);
        self.reading.issues.extend(report::issues_of_walk(&corpus));
        self.reading.stats.add_walk(&corpus.inventory);
        Some(Walked { corpus, summaries })
    }

    fn note_refused_roots(&mut self, corpus: &Corpus) {
        for skipped in &corpus.inventory.skipped {
            if skipped.reason != Skip::Unreadable && corpus.workspace.is_root(&skipped.path) {
                let path = corpus.workspace.display_skipped(skipped);
                let why = skipped.reason.explanation();
                let detail = format!("{} is not read, because {why}.", path.display());
                self.issue(NoticeKind::Refused, detail);
            }
        }
    }

    /// Says what a walk of a tree passed over. If nothing was found, that may be why.
    pub fn note_skips(&mut self, corpus: &Corpus, has_found: bool) {
        let mut skipped = corpus.inventory.skipped.iter();
        if skipped.all(|it| corpus.workspace.is_root(&it.path)) {
            return;
        }
        let warnings = report::warnings_of_walk(corpus, has_found);
        let is_said = warnings
            .iter()
            .any(|it| it.kind == NoticeKind::LittleSearched);
        self.reading.warnings.extend(warnings);
        if !has_found && !is_said {
            self.reading.warnings.extend(not_searched(corpus));
        }
    }

    pub fn note_lost_files(&mut self, corpus: &Corpus) {
        let lost: Vec<_> = corpus.lost().iter().map(|&it| corpus.display(it)).collect();
        let what = "Changed or gone while they were read";
        let notice = Notice::about_paths(NoticeKind::SourceChanged, what, &lost);
        self.reading.issues.extend(notice);
    }

    pub fn no_such_path(&mut self, path: &Path) {
        let place = match self.access.confines {
            Some(_) => " within the server's roots",
            None => "",
        };
        let detail = format!("{} does not exist{place}.", path.display());
        self.issue(NoticeKind::NotFound, detail);
    }

    pub fn issue(&mut self, kind: NoticeKind, detail: String) {
        self.reading.issues.push(Notice::new(kind, 1, detail));
    }

    pub fn warn(&mut self, warning: Notice) {
        self.reading.warnings.push(warning);
    }

    pub fn finish(self, passages: Vec<Passage>) -> Reading {
        let mut reading = self.reading;
        let stop = self.cancel.reason().copied();
        reading.issues.splice(..0, stop.map(Notice::from));
        reading.status = Status::new(stop, &reading.issues);
        reading.stats.elapsed_ms = self.started.elapsed().as_millis();
        reading.passages = passages;
        reading
    }
}

/// The skips that an option would lift. Credential files are left unsaid, so as not to invite it.
fn not_searched(corpus: &Corpus) -> Option<Notice> {
    let mut total = 0;
    let mut parts = Vec::new();
    for (reason, count) in corpus.inventory.skip_counts() {
        if let Some(option) = reason.lifted_by().filter(|_| reason != Skip::Sensitive) {
            total += count;
            parts.push(format!("{count} {} ({option})", reason.name()));
        }
    }
    let detail = format!("Paths not searched: {}.", parts.join(", "));
    (total > 0).then(|| Notice::new(NoticeKind::NotSearched, total, detail))
}
