//! `jg grep`: every line that matches, under the declaration that holds it.
//!
//! One walk counts the matches. Only the files that will be printed are read again and parsed.

use std::collections::BTreeMap;
use std::iter;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::match_quoter::{MatchQuoter, Surroundings};
use super::pattern::{Count, Pattern, PatternScan};
use super::visit::{Access, Visit, Walked};
use crate::cancel::Cancel;
use crate::code::excerpt::SourceLine;
use crate::code::{Class, Corpus, SourceFile};
use crate::report::{FileMatches, GrepReport, Notice, NoticeKind, Passage, Pointer, ShownPath};
use crate::syntax;
use crate::workspace::FileId;

/// About what a printed match takes besides its text: its number, and its share of a heading.
const MATCH_OVERHEAD_BYTES: usize = 20;
/// When not all fit, no file takes more than its fair share, or this many if that is more.
const MIN_MATCHES_PER_FILE: usize = 8;

/// A stream holds this many small files at a time, or one large one, and this many matches of each.
const FILES_PER_BATCH: usize = 32;
const SMALL_FILE_BYTES: u64 = 1 << 20;
const PREPARED_MATCHES: usize = 1_000;

/// The files that match, and how often.
pub struct Matches<'a> {
    visit: Visit<'a>,
    pattern: &'a Pattern,
    /// `None` if no path could be read.
    corpus: Option<Corpus>,
    /// Definitions first, then source, then the rest.
    files: Vec<(FileId, Count)>,
}

pub fn grep<'a>(
    access: &'a Access,
    pattern: &'a Pattern,
    paths: &[PathBuf],
    cancel: &'a Cancel,
) -> Matches<'a> {
    let mut matches = Matches {
        visit: Visit::new(access, cancel),
        pattern,
        corpus: None,
        files: Vec::new(),
    };
    let found = matches.visit.locate_all(paths);
    if found.is_empty() && !paths.is_empty() {
        return matches;
    }
    if let Some(Walked { corpus, summaries }) =
        matches.visit.walk(&found, || PatternScan::new(pattern))
    {
        let counted = corpus.inventory.top().files().zip(summaries);
        matches.files = counted.filter(|(_, count)| count.lines > 0).collect();
        matches.files.sort_by_cached_key(|&(file, count)| {
            let is_code = syntax::is_code(corpus.path(file));
            let class = match corpus.class(file) {
                Class::Source if !is_code => Class::Configuration,
                class => class,
            };
            let defines = count.has_definition && is_code && class < Class::Derived;
            (!defines, class)
        });
        matches.visit.note_skips(&corpus, !matches.files.is_empty());
        matches.corpus = Some(corpus);
    }
    matches
}

impl Matches<'_> {
    /// Every match's count, and passages for about as many as `max_bytes` can print of the first
    /// `max_files` files.
    pub fn report(
        self,
        surroundings: Surroundings,
        max_files: usize,
        max_bytes: usize,
    ) -> GrepReport {
        let files = &self.files[..self.files.len().min(max_files)];
        let passages = self.corpus.as_ref().map(|corpus| {
            let quoter = MatchQuoter {
                corpus,
                pattern: self.pattern,
                cancel: self.visit.cancel,
                surroundings,
                max_bytes,
                max_matches: fair_share(files, max_bytes),
            };
            passages(&quoter, files)
        });
        self.finish(passages.unwrap_or_default())
    }

    /// A report with no passages.
    pub fn counts(self) -> GrepReport {
        self.finish(Vec::new())
    }

    /// Hands over every match in the first `max_files` files, and holds only a few files at a time.
    pub fn stream<E>(
        mut self,
        max_files: usize,
        mut take: impl FnMut(&ShownPath, &Pointer) -> Result<(), E>,
    ) -> Result<GrepReport, E> {
        let Some(corpus) = &self.corpus else {
            return Ok(self.counts());
        };
        let mut masked = 0;
        let files = &self.files[..self.files.len().min(max_files)];
        let is_small = |&(id, _): &(FileId, Count)| corpus.inventory[id].bytes <= SMALL_FILE_BYTES;
        let runs = files.chunk_by(|a, b| is_small(a) && is_small(b));
        for batch in runs.flat_map(|run| run.chunks(FILES_PER_BATCH)) {
            let prepare = |&(id, _): &(FileId, Count)| Prepared::new(corpus, self.pattern, id);
            for file in batch.par_iter().filter_map(prepare).collect::<Vec<_>>() {
                let path = ShownPath(corpus.display(file.source.id));
                let is_all = file.first.len() < PREPARED_MATCHES;
                let rest =
                    (!is_all).then(|| pointers(&file.source, self.pattern).skip(PREPARED_MATCHES));
                for pointer in file.first.into_iter().chain(rest.into_iter().flatten()) {
                    masked += usize::from(pointer.line.is_masked);
                    take(&path, &pointer)?;
                }
            }
        }
        if masked > 0 {
            let detail = format!("Not verbatim: a secret is masked in {masked} of these lines.");
            self.visit
                .warn(Notice::new(NoticeKind::Masked, masked, detail));
        }
        Ok(self.counts())
    }

    fn finish(mut self, passages: Vec<Passage>) -> GrepReport {
        let mut counts = Vec::new();
        if let Some(corpus) = &self.corpus {
            counts.extend(self.files.iter().map(|&(file, count)| FileMatches {
                path: ShownPath(corpus.display(file)),
                matches: count.lines,
            }));
            self.visit.note_lost_files(corpus);
        }
        GrepReport {
            reading: self.visit.finish(passages),
            counts,
        }
    }
}

/// A file with its first matches copied out. Masking those is most of the work of a stream, and is
/// done for several files at once.
struct Prepared {
    source: Arc<SourceFile>,
    first: Vec<Pointer>,
}

impl Prepared {
    fn new(corpus: &Corpus, pattern: &Pattern, id: FileId) -> Option<Self> {
        // Only `open` notes that a file is lost.
        let source = corpus.peek(id).or_else(|| corpus.open(id))?;
        let first = pointers(&source, pattern).take(PREPARED_MATCHES).collect();
        Some(Self { source, first })
    }
}

/// One for each match in `source`.
fn pointers<'a>(
    source: &'a SourceFile,
    pattern: &'a Pattern,
) -> impl Iterator<Item = Pointer> + 'a {
    let text = source.text.as_str();
    let lines = pattern.lines(text.as_bytes());
    let matches = lines.flat_map(|line| pattern.matches(text.as_bytes(), &line));
    matches.map(|found| {
        let start = text.floor_char_boundary(found.start);
        Pointer::new(SourceLine::around(source, start, &[]), start)
    })
}

fn passages(quoter: &MatchQuoter, files: &[(FileId, Count)]) -> Vec<Passage> {
    // Each thread takes the next file for as long as those before it may have left room.
    let next_file = AtomicUsize::new(0);
    let bytes = AtomicUsize::new(0);
    let quote_next = || {
        if bytes.load(Ordering::Relaxed) >= quoter.max_bytes || quoter.cancel.is_raised() {
            return None;
        }
        let place = next_file.fetch_add(1, Ordering::Relaxed);
        let passages = quoter.quote(files.get(place)?.0).unwrap_or_default();
        bytes.fetch_add(least_bytes(&passages), Ordering::Relaxed);
        Some((place, passages))
    };
    let threads = (0..rayon::current_num_threads()).into_par_iter();
    let by_place: BTreeMap<usize, Vec<Passage>> = threads
        .flat_map_iter(|_| iter::from_fn(quote_next))
        .collect();
    by_place.into_values().flatten().collect()
}

/// The least that printing one file's passages takes.
fn least_bytes(passages: &[Passage]) -> usize {
    let mut bytes = passages.first().map_or(0, |it| it.path.0.as_os_str().len());
    for passage in passages {
        if let Some(symbol) = &passage.symbol {
            bytes += format!(" {} {} | ", symbol.lines, symbol.name).len();
        }
        let lines = passage.lines.iter().map(|line| line.text.trim().len() + 1);
        bytes += lines.sum::<usize>();
    }
    bytes
}

/// The most matches that each of `files` can have printed if all are to fit. What a file with few
/// does not use goes to the others.
fn fair_share(files: &[(FileId, Count)], max_bytes: usize) -> usize {
    let bytes_with = |share: usize| -> usize {
        let of_file = |count: &Count| {
            count.lines.min(share) * (count.bytes / count.lines + MATCH_OVERHEAD_BYTES)
        };
        files.iter().map(|(_, count)| of_file(count)).sum()
    };
    let most = files.iter().map(|(_, it)| it.lines).max().unwrap_or(0);
    if bytes_with(most) <= max_bytes {
        return most;
    }
    let shares = Vec::from_iter(1..most.min(max_bytes / MATCH_OVERHEAD_BYTES));
    let fitting = shares.partition_point(|&share| bytes_with(share) <= max_bytes);
    fitting.max(MIN_MATCHES_PER_FILE)
}
