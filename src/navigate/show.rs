//! `jg show`: whole declarations and runs of lines, by name or by place.

use std::cell::OnceCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::slice;

use rustc_hash::FxHashMap;

use super::lookup::{self, Declaration, Declared, Mentions, NameScan, SoughtName};
use super::nearest::nearest_names;
use super::passages::OpenFile;
use super::pasted;
use super::shown::Shown;
use super::target::{Part, Target};
use super::visit::{Access, Visit, Walked};
use crate::cancel::Cancel;
use crate::code::places::{Pasted, Place};
use crate::code::{Corpus, PathIndex};
use crate::lines::LineRange;
use crate::report::{Notice, NoticeKind, Reading, name_some};
use crate::syntax::{MAX_PARSED_BYTES, SymbolId};
use crate::words::is_identifier_char;
use crate::workspace::FileId;

/// Declarations that are together no longer than this are all printed, if they share a name.
const SHORT_NAMESAKES_LINES: usize = 40;

pub enum Request {
    Target(OsString),
    /// Any text that has places in it.
    Pasted(String),
}

/// No more than about `max_bytes` of any one passage is copied.
pub fn show(access: &Access, requests: &[Request], max_bytes: usize, cancel: &Cancel) -> Reading {
    let steps: Vec<Step> = requests.iter().map(|it| Step::new(it, access)).collect();
    let names: Vec<SoughtName> = steps.iter().filter_map(Step::sought_name).collect();
    let mut show = Show {
        visit: Visit::new(access, cancel),
        shown: Shown::new(max_bytes),
    };
    // One walk serves every request that is not for a path as it stands.
    let needs_tree = steps.iter().any(|it| !matches!(it, Step::Path(..)));
    let walked = needs_tree.then(|| show.visit.walk(&[], || NameScan::new(&names)));
    let tree = walked.flatten().map(|walked| Tree {
        walked,
        names: &names,
    });
    // Most requests need no index of paths, and none needs its own.
    let index = OnceCell::new();
    for step in &steps {
        match (step, &tree) {
            (Step::Path(path, part), _) => show.path(path, part),
            (Step::Name(name), Some(tree)) => show.name(tree, name),
            (Step::Partial { path, part, typed }, Some(tree)) => {
                let index = index.get_or_init(|| PathIndex::new(&tree.walked.corpus));
                show.partial_path(tree, index, path, part, typed);
            }
            (Step::Places(places), Some(tree)) => {
                let index = index.get_or_init(|| PathIndex::new(&tree.walked.corpus));
                show.places(&tree.walked.corpus, index, places);
            }
            (_, None) => {}
        }
    }
    if let Some(tree) = &tree {
        show.note_gaps(tree, !show.shown.passages.is_empty());
    }
    show.visit.finish(show.shown.passages)
}

/// A request, as far as it can be understood without a walk.
enum Step {
    Path(PathBuf, Part),
    Partial {
        path: PathBuf,
        part: Part,
        typed: String,
    },
    Name(String),
    Places(Pasted),
}

impl Step {
    fn new(request: &Request, access: &Access) -> Self {
        let typed = match request {
            Request::Pasted(text) => {
                return Self::Places(pasted::read(text, &|path| access.locate(path).is_some()));
            }
            Request::Target(typed) => typed,
        };
        match Target::parse(typed, |path| access.locate(path)) {
            Target::Path(path, part) => Self::Path(path, part),
            Target::Name(name) => Self::Name(name),
            Target::Partial(path, part) => {
                let typed = typed.to_string_lossy().into_owned();
                Self::Partial { path, part, typed }
            }
        }
    }

    fn sought_name(&self) -> Option<SoughtName> {
        match self {
            Self::Name(typed) | Self::Partial { typed, .. } => Some(SoughtName::new(typed)),
            Self::Path(..) | Self::Places(_) => None,
        }
    }
}

/// Some files, scanned for some names.
struct Tree<'a> {
    walked: Walked<Mentions>,
    names: &'a [SoughtName],
}

impl Tree<'_> {
    fn look_up(&self, typed: &str, cancel: &Cancel) -> Declared {
        let Walked { corpus, summaries } = &self.walked;
        let index = self.names.iter().position(|name| name.typed == typed);
        let index = index.expect("the tree was scanned for every name that is asked for");
        let files = corpus.inventory.top().files();
        lookup::declarations(corpus, files, summaries, self.names, index, cancel)
    }
}

struct Show<'a> {
    visit: Visit<'a>,
    shown: Shown,
}

impl Show<'_> {
    fn path(&mut self, path: &PathBuf, part: &Part) {
        if let Part::Name(typed) = part {
            let names = [SoughtName::new(typed)];
            let walked = self
                .visit
                .walk(slice::from_ref(path), || NameScan::new(&names));
            if let Some(walked) = walked.filter(|it| path.is_dir() || !it.summaries.is_empty()) {
                let names = &names;
                let tree = Tree { walked, names };
                let before = self.shown.passages.len();
                self.name(&tree, typed);
                self.note_gaps(&tree, self.shown.passages.len() > before);
            }
        } else if path.is_dir() {
            let detail = format!(
                "{0} is a directory; `jg outline {0}` maps it, and {0}:NAME looks in it.",
                path.display()
            );
            self.visit.issue(NoticeKind::Refused, detail);
        } else if let Some(Walked { corpus, .. }) = self.visit.walk(slice::from_ref(path), || ()) {
            for file in corpus.inventory.top().files() {
                self.part(&corpus, file, part);
            }
            self.visit.note_lost_files(&corpus);
        }
    }

    fn partial_path(
        &mut self,
        tree: &Tree,
        index: &PathIndex,
        path: &Path,
        part: &Part,
        typed: &str,
    ) {
        let corpus = &tree.walked.corpus;
        if let Some(file) = self.choose_file(corpus, index, path) {
            let found = corpus.display(file);
            if !found.ends_with(path) && path.is_relative() {
                let detail = format!("Took {} for {}.", found.display(), path.display());
                self.visit
                    .warn(Notice::new(NoticeKind::NotFound, 1, detail));
            }
            return self.path(&found, part);
        }
        match tree.look_up(typed, self.visit.cancel) {
            declared if declared.found.is_empty() => self.visit.no_such_path(path),
            declared => self.namesakes(corpus, typed, declared),
        }
    }

    /// The likeliest file whose path ends as `path` does. A warning names any others.
    fn choose_file(&mut self, corpus: &Corpus, index: &PathIndex, path: &Path) -> Option<FileId> {
        let files = index.find(path);
        let (best, others) = files.split_first()?;
        let others: Vec<_> = others.iter().map(|&file| corpus.display(file)).collect();
        let what = format!("Other paths end in {}", path.display());
        if let Some(warning) = Notice::about_paths(NoticeKind::MoreNamesakes, &what, &others) {
            self.visit.warn(warning);
        }
        Some(*best)
    }

    /// Says what the walk of a tree skipped, and what has been lost since.
    fn note_gaps(&mut self, tree: &Tree, has_found: bool) {
        self.visit.note_skips(&tree.walked.corpus, has_found);
        self.visit.note_lost_files(&tree.walked.corpus);
    }

    fn name(&mut self, tree: &Tree, typed: &str) {
        let corpus = &tree.walked.corpus;
        let declared = tree.look_up(typed, self.visit.cancel);
        if !declared.found.is_empty() {
            self.namesakes(corpus, typed, declared);
        } else if corpus.inventory.is_whole() {
            let detail = self.describe_miss(corpus, typed, &declared);
            self.visit.issue(NoticeKind::NotFound, detail);
        }
    }

    fn describe_miss(&self, corpus: &Corpus, typed: &str, declared: &Declared) -> String {
        let name = SoughtName::new(typed);
        let mut detail = format!("No declaration of {typed} was found");
        if let [only] = corpus.inventory.entries() {
            detail += &format!(" in {}", corpus.display(FileId(0)).display());
            if only.bytes > MAX_PARSED_BYTES as u64 {
                let limit = MAX_PARSED_BYTES >> 20;
                detail += &format!(", which is over {limit} MiB and so is not parsed");
            }
        } else if declared.unparsed > 0 {
            let count = declared.unparsed;
            detail += &format!(", but {count} more files have the name. Ask for PATH:{typed}");
        }
        detail += ".";
        let nearest = nearest_names(corpus, name.own(), self.visit.cancel);
        if !nearest.is_empty() {
            detail += &format!(" Nearest: {}.", nearest.join(", "));
        }
        if self.visit.access.locate(typed.as_ref()).is_some() {
            detail += &format!(" `jg outline {typed}` maps that directory.");
        } else if declared.users > 0 && name.own().chars().all(is_identifier_char) {
            detail += &format!(" `jg grep -w {}` lists its uses.", name.own());
        }
        detail
    }

    /// Quotes the likeliest, and those beside it if all are short. It points at the rest.
    fn namesakes(&mut self, corpus: &Corpus, typed: &str, declared: Declared) {
        let best_class = corpus.class(declared.found[0].source.id);
        let is_peer = |it: &&Declaration| corpus.class(it.source.id) == best_class;
        let peers = declared.found.iter().filter(is_peer);
        let peer_lines: usize = peers
            .clone()
            .map(|it| it.outline[it.id].lines.count())
            .sum();
        let quoted = if peer_lines <= SHORT_NAMESAKES_LINES {
            peers.count()
        } else {
            1
        };
        for (place, found) in declared.found.into_iter().enumerate() {
            let file = OpenFile {
                corpus,
                source: found.source,
                outline: found.outline,
            };
            if place < quoted {
                self.quote_symbol(file, found.id);
            } else {
                self.shown.add(file.lead_to_symbol(found.id));
            }
        }
        if declared.unparsed > 0 {
            let count = declared.unparsed;
            let detail = format!("{count} more files may declare {typed}. Ask for PATH:{typed}.");
            self.visit
                .warn(Notice::new(NoticeKind::MoreNamesakes, count, detail));
        }
    }

    fn quote_symbol(&mut self, file: OpenFile, id: SymbolId) {
        if let Some((file, id)) = file.with_members_of(id, self.visit.cancel) {
            self.shown.add(file.quote_symbol(id, self.shown.room()));
        }
    }

    /// Any part but a name.
    fn part(&mut self, corpus: &Corpus, id: FileId, part: &Part) {
        let Some(source) = corpus.open(id) else {
            return;
        };
        let last = source.text.line_count();
        let ranges = match part {
            Part::Line(line) => vec![LineRange::single(*line)],
            Part::Ranges(ranges) => ranges.clone(),
            Part::Whole | Part::Name(_) => vec![LineRange {
                start: 1,
                end: last,
            }],
        };
        for range in ranges {
            if let Some(problem) = problem_with(range, last) {
                let detail = format!("{} {problem}.", corpus.display(id).display());
                self.visit.issue(NoticeKind::NotFound, detail);
            } else if let Part::Line(line) = part {
                self.lines(corpus, id, &[*line]);
            } else {
                let end = range.end.min(last);
                let file = OpenFile::unparsed(corpus, source.clone());
                self.shown
                    .add(file.quote_lines(LineRange { end, ..range }, self.shown.room()));
            }
        }
    }

    fn places(&mut self, corpus: &Corpus, index: &PathIndex, pasted: &Pasted) {
        let Pasted {
            places,
            removed,
            is_diff,
        } = pasted;
        if !removed.is_empty() {
            let detail = format!("The diff removes {}.", name_some(removed));
            self.visit
                .warn(Notice::new(NoticeKind::NotFound, removed.len(), detail));
        }

        let mut has_found = !removed.is_empty();
        let mut outside: Vec<PathBuf> = Vec::new();
        let mut files = FxHashMap::default();
        for of_one_path in places.chunk_by(|a, b| a.path == b.path) {
            let path = &of_one_path[0].path;
            let choose = || self.choose_file(corpus, index, path);
            match *files.entry(path).or_insert_with(choose) {
                Some(file) => {
                    has_found = true;
                    let lines = of_one_path.iter().map(|it| self.line_of(corpus, file, it));
                    let lines: Vec<usize> = lines.collect();
                    self.lines(corpus, file, &lines);
                }
                // In other text, what has no extension is more often a time or a host than a file.
                None if *is_diff || path.extension().is_some() => outside.push(path.clone()),
                None => {}
            }
        }
        if !has_found {
            let detail = "The text has no path:line, frame or change in a file that may be read.";
            self.visit.issue(NoticeKind::NotFound, detail.into());
        }
        outside.sort();
        outside.dedup();
        let what = "Not among the files that may be read";
        if let Some(warning) = Notice::about_paths(NoticeKind::OutsideProject, what, &outside) {
            self.visit.warn(warning);
        }
    }

    /// A frame's line, or where its function is now if that has moved away from the line.
    fn line_of(&mut self, corpus: &Corpus, id: FileId, place: &Place) -> usize {
        let moved = place.function.as_ref().and_then(|function| {
            let file = OpenFile::whole(corpus, id, self.visit.cancel)?;
            Some((function, file.moved_function(function, place.line)?))
        });
        let Some((function, line)) = moved else {
            return place.line;
        };
        let path = corpus.display(id);
        let detail = format!(
            "{function} is no longer at {}:{}.",
            path.display(),
            place.line
        );
        self.visit
            .warn(Notice::new(NoticeKind::SourceChanged, 1, detail));
        line
    }

    /// Quotes what stands around each line, or marks the line in a passage that has it already.
    fn lines(&mut self, corpus: &Corpus, id: FileId, lines: &[usize]) {
        let Some(source) = corpus.open(id) else {
            return;
        };
        let path = corpus.display(id);
        let last = source.text.line_count();
        // A diff that removes a file's last lines points just past its end.
        let (lines, absent): (Vec<usize>, Vec<usize>) =
            lines.iter().partition(|line| (1..=last + 1).contains(line));
        if let Some(problem) = absent
            .first()
            .and_then(|&it| problem_with(LineRange::single(it), last))
        {
            self.visit.issue(
                NoticeKind::NotFound,
                format!("{} {problem}.", path.display()),
            );
        }
        let lines: Vec<usize> = lines.into_iter().map(|line| line.min(last)).collect();
        let spans: Vec<_> = lines
            .iter()
            .map(|&line| source.text.line_with_end(line))
            .collect();
        let Some(file) = OpenFile::around(corpus, source, &spans, self.visit.cancel) else {
            return;
        };
        for line in lines {
            match self.shown.passage_with(&path, file.lines_needed_for(line)) {
                Some(passage) => drop(passage.marked.insert(line)),
                None => self.shown.add(file.quote_around(line, self.shown.room())),
            }
        }
    }
}

/// Why a file of `last` lines has none of `range`.
fn problem_with(range: LineRange, last: usize) -> Option<String> {
    if range.start == 0 {
        Some("has no line 0; lines count from 1".into())
    } else if range.start > range.end {
        Some(format!("has no lines {range}; the range runs backwards"))
    } else if range.start > last {
        Some(format!("ends at line {last}, before line {}", range.start))
    } else {
        None
    }
}
