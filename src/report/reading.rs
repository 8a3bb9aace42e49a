//! What `show`, `grep` and `outline` found: passages of files, with no scores.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use super::file::Pointer;
use super::json::{Schema, ShownPath, joined_excerpts};
use super::map::DirectoryMap;
use super::notice::{Notice, Status};
use super::search::Stats;
use crate::code::Class;
use crate::code::excerpt::{Excerpt, SourceLine};
use crate::lines::LineRange;
use crate::syntax::Kind;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Reading {
    pub schema: Schema,
    pub status: Status,
    /// In the order in which they are printed.
    #[serde(rename = "files", serialize_with = "by_file")]
    pub passages: Vec<Passage>,
    pub issues: Vec<Notice>,
    pub warnings: Vec<Notice>,
    pub stats: Stats,
}

impl Reading {
    pub fn with_passages(&self, passages: Vec<Passage>) -> Self {
        Self {
            passages,
            issues: self.issues.clone(),
            warnings: self.warnings.clone(),
            stats: self.stats.clone(),
            ..*self
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct GrepReport {
    #[serde(flatten)]
    pub reading: Reading,
    /// Every file that has a match, whether or not it has a passage.
    pub counts: Vec<FileMatches>,
}

#[derive(Clone, Debug, Serialize)]
pub struct FileMatches {
    pub path: ShownPath,
    /// How many of its lines match.
    pub matches: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct OutlineReport {
    #[serde(flatten)]
    pub reading: Reading,
    pub directories: Vec<DirectoryMap>,
}

impl OutlineReport {
    /// The passages of the files that were named. Those of the maps' main files come after them.
    pub fn named_files(&self) -> &[Passage] {
        let mapped: usize = self.directories.iter().map(|it| it.main_files.len()).sum();
        &self.reading.passages[..self.reading.passages.len() - mapped]
    }
}

/// A *passage* is a declaration, or some other run of lines, and as much of it as is printed.
#[derive(Clone, Debug)]
pub struct Passage {
    pub path: ShownPath,
    pub class: Class,
    pub range: LineRange,
    pub symbol: Option<SymbolEntry>,
    /// In order. Empty for a passage that is only pointed at.
    pub lines: Vec<SourceLine>,
    /// The numbers of the lines that matched, or that were asked for.
    pub marked: BTreeSet<usize>,
    /// The symbols inside it, where they stand in for its source.
    pub members: Vec<SymbolEntry>,
    /// The lines that were meant to be printed. A limit may leave `lines` with fewer.
    pub wanted: Option<LineRange>,
    /// A limit left out what [`Self::missing`] cannot name: part of a line, or matches elsewhere in the file.
    pub is_clipped: bool,
}

impl Passage {
    /// With only `count` of its lines, around the first that is marked.
    pub fn cut_to(&self, count: usize) -> Self {
        let is_marked = |line: &SourceLine| self.marked.contains(&line.number);
        let focus = self.lines.iter().position(is_marked).unwrap_or(0);
        let start = focus
            .saturating_sub(count / 2)
            .min(self.lines.len() - count);
        Self {
            lines: self.lines[start..start + count].to_vec(),
            path: self.path.clone(),
            symbol: self.symbol.clone(),
            marked: self.marked.clone(),
            members: self.members.clone(),
            ..*self
        }
    }

    /// How many of the marked lines it has.
    pub fn marked_count(&self) -> usize {
        let lines = self.lines.iter();
        lines.filter(|it| self.marked.contains(&it.number)).count()
    }

    /// The lines that a limit left out of it.
    pub fn missing(&self) -> Vec<LineRange> {
        let Some(wanted) = self.wanted else {
            return Vec::new();
        };
        let (Some(first), Some(last)) = (self.lines.first(), self.lines.last()) else {
            return vec![wanted];
        };
        let before = LineRange {
            start: wanted.start,
            end: first.number - 1,
        };
        let after = LineRange {
            start: last.number + 1,
            end: wanted.end,
        };
        let sides = [before, after].into_iter();
        sides.filter(|side| side.start <= side.end).collect()
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct SymbolEntry {
    pub name: String,
    pub kind: Kind,
    #[serde(flatten)]
    pub lines: LineRange,
    /// How many symbols stand around it.
    pub depth: usize,
    /// On one line, and cut if it is long.
    pub signature: String,
    #[serde(skip)]
    pub pointer: Pointer,
}

/// All the passages of one file, in the shape that a search gives a file.
#[derive(Serialize)]
struct JoinedFile<'a> {
    path: &'a ShownPath,
    class: Class,
    source_omitted: bool,
    declarations: Vec<&'a SymbolEntry>,
    #[serde(serialize_with = "joined_excerpts")]
    excerpts: Vec<Excerpt>,
    marked_lines: BTreeSet<usize>,
}

impl<'a> JoinedFile<'a> {
    fn new(passages: &[&'a Passage]) -> Self {
        let mut lines: Vec<SourceLine> = passages.iter().flat_map(|it| it.lines.clone()).collect();
        lines.sort_by_key(|line| line.span.start);
        lines.dedup_by_key(|line| line.span.start);
        let symbols = passages
            .iter()
            .flat_map(|it| it.symbol.iter().chain(&it.members));
        Self {
            path: &passages[0].path,
            class: passages[0].class,
            source_omitted: passages
                .iter()
                .any(|it| it.is_clipped || !it.missing().is_empty()),
            declarations: symbols.collect(),
            excerpts: Excerpt::runs(&lines),
            marked_lines: passages.iter().flat_map(|it| it.marked.clone()).collect(),
        }
    }
}

fn by_file<S: Serializer>(passages: &[Passage], serializer: S) -> Result<S::Ok, S::Error> {
    let mut places = FxHashMap::default();
    let mut files: Vec<Vec<&Passage>> = Vec::new();
    for passage in passages {
        let place = *places.entry(&passage.path.0).or_insert(files.len());
        if place == files.len() {
            files.push(Vec::new());
        }
        files[place].push(passage);
    }
    serializer.collect_seq(files.iter().map(|passages| JoinedFile::new(passages)))
}
