//! `jg grep`: every line that matches, under the declaration that holds it.
//!
//! One walk counts the matches. Only the files that will be printed are read again and parsed.

use std::collections::BTreeMap;
use std::iter;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::passages::OpenFile;
use super::pattern::{Count, Pattern, PatternScan};
use super::visit::{Access, Visit, Walked};
use crate::cancel::Cancel;
use crate::code::excerpt::SourceLine;
use crate::code::{Class, Corpus, SourceFile};
use crate::lines::{LineRange, Span, join_spans, overlaps_any};
use crate::report::{FileMatches, GrepReport, Notice, NoticeKind, Passage, Pointer, ShownPath};
use crate::syntax::{self, SymbolId, shape};
use crate::workspace::FileId;

/// No printed match is much shorter, so more than fit at this size are never copied.
const MIN_MATCH_BYTES: usize = 50;
/// When not all fit, no file takes more than its even share, or this many if that is more.
const MIN_MATCHES_PER_FILE: usize = 8;

/// What is printed with a matching line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Surroundings {
    pub lines_before: usize,
    pub lines_after: usize,
    pub whole_declaration: bool,
}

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
    /// Every match's count, and passages for about as many as `max_bytes` can print.
    pub fn report(mut self, surroundings: Surroundings, max_bytes: usize) -> GrepReport {
        let mut passages = Vec::new();
        let mut counts = Vec::new();
        if let Some(corpus) = &self.corpus {
            passages = self.passages(corpus, surroundings, max_bytes);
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

    /// Hands over every match in the first `max_files` files, and holds only a few files at a time.
    pub fn stream<E>(
        mut self,
        max_files: usize,
        mut take: impl FnMut(&ShownPath, &Pointer) -> Result<(), E>,
    ) -> Result<GrepReport, E> {
        let files = &self.files[..self.files.len().min(max_files)];
        let mut masked = 0;
        for (corpus, &(id, _)) in self.corpus.iter().cycle().zip(files) {
            let Some(source) = corpus.peek(id).or_else(|| corpus.open(id)) else {
                continue;
            };
            let path = ShownPath(corpus.display(id));
            let text = source.text.as_str();
            for line in self.pattern.lines(text.as_bytes()) {
                for found in self.pattern.matches(text.as_bytes(), &line) {
                    let start = text.floor_char_boundary(found.start);
                    let line = SourceLine::around(&source, start, &[]);
                    masked += usize::from(line.is_masked);
                    take(&path, &Pointer::new(line, start))?;
                }
            }
        }
        if masked > 0 {
            let detail = format!("Not verbatim: a secret is masked in {masked} of these lines.");
            self.visit
                .warn(Notice::new(NoticeKind::Masked, masked, detail));
        }
        Ok(self.report(Surroundings::default(), 0))
    }

    fn passages(
        &self,
        corpus: &Corpus,
        surroundings: Surroundings,
        max_bytes: usize,
    ) -> Vec<Passage> {
        let room = max_bytes / MIN_MATCH_BYTES;
        let total: usize = self.files.iter().map(|(_, count)| count.lines).sum();
        let quoter = Quoter {
            corpus,
            pattern: self.pattern,
            cancel: self.visit.cancel,
            surroundings,
            max_bytes,
            max_matches: if total <= room {
                usize::MAX
            } else {
                (room / self.files.len()).max(MIN_MATCHES_PER_FILE)
            },
        };
        // Each thread takes the next file for as long as those before it may have left room.
        let next_file = AtomicUsize::new(0);
        let bytes = AtomicUsize::new(0);
        let quote_next = || {
            if bytes.load(Ordering::Relaxed) >= max_bytes || quoter.cancel.is_raised() {
                return None;
            }
            let place = next_file.fetch_add(1, Ordering::Relaxed);
            let passages = quoter.quote(self.files.get(place)?.0).unwrap_or_default();
            bytes.fetch_add(least_bytes(&passages), Ordering::Relaxed);
            Some((place, passages))
        };
        let threads = (0..rayon::current_num_threads()).into_par_iter();
        let by_place: BTreeMap<usize, Vec<Passage>> = threads
            .flat_map_iter(|_| iter::from_fn(quote_next))
            .collect();
        by_place.into_values().flatten().collect()
    }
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

struct Quoter<'a> {
    corpus: &'a Corpus,
    pattern: &'a Pattern,
    cancel: &'a Cancel,
    surroundings: Surroundings,
    max_bytes: usize,
    max_matches: usize,
}

/// A line that matches.
struct Hit {
    number: usize,
    /// In order and apart. There is at least one, which may be empty.
    matches: Vec<Span>,
}

impl Quoter<'_> {
    /// One file's passages: those that define what matched, and then the rest in order.
    fn quote(&self, id: FileId) -> Option<Vec<Passage>> {
        let source = self.corpus.open(id)?;
        let hits = self.hits(&source);
        let spans: Vec<Span> = hits
            .iter()
            .map(|hit| source.text.line_with_end(hit.number))
            .collect();
        let file = OpenFile::around(self.corpus, Arc::clone(&source), &spans, self.cancel)?;

        let holder = |hit: &Hit| file.outline.symbol_at(hit.matches[0].start);
        let mut passages = Vec::new();
        let groups: Vec<&[Hit]> = hits.chunk_by(|a, b| holder(a) == holder(b)).collect();
        let mut printed = 0;
        for (place, hits) in groups.iter().enumerate() {
            // Context stops short of the next passage's match, and repeats none of the last one's lines.
            let free = LineRange {
                start: printed + 1,
                end: groups
                    .get(place + 1)
                    .map_or(usize::MAX, |next| next[0].number - 1),
            };
            let symbol = holder(&hits[0]);
            let is_definition = symbol.is_some_and(|id| {
                let name = &file.outline[id].name.span;
                hits.iter().any(|hit| overlaps_any(&hit.matches, name))
            });
            let passage = self.passage(&file, symbol, hits, free);
            if !self.surroundings.whole_declaration {
                printed = passage.lines.last().map_or(printed, |line| line.number);
            }
            passages.push((!is_definition, passage));
        }
        passages.sort_by_key(|&(is_use, _)| is_use);
        Some(passages.into_iter().map(|(_, passage)| passage).collect())
    }

    /// The first few, and any later one that has the shape of a definition.
    fn hits(&self, source: &SourceFile) -> Vec<Hit> {
        let text = source.text.as_str();
        let mut hits = Vec::new();
        for line in self.pattern.lines(text.as_bytes()) {
            let is_wanted = |hits: &[Hit], matches: &[Span]| {
                let is_definition = |it| shape::is_definition_at(text.as_bytes(), it);
                hits.len() < self.max_matches || matches.iter().any(is_definition)
            };
            let matches = self.pattern.matches(text.as_bytes(), &line).into_iter();
            let whole_characters =
                |it: Span| text.floor_char_boundary(it.start)..text.ceil_char_boundary(it.end);
            let matches = join_spans(matches.map(whole_characters).collect(), 0);
            if !matches.is_empty() && is_wanted(&hits, &matches) {
                let number = source.text.line_at(line.start);
                hits.push(Hit { number, matches });
            }
            if hits.len() / 2 >= self.max_matches {
                break;
            }
        }
        hits
    }

    fn passage(
        &self,
        file: &OpenFile,
        symbol: Option<SymbolId>,
        hits: &[Hit],
        free: LineRange,
    ) -> Passage {
        let source = &file.source;
        let mut lines = BTreeMap::new();
        for hit in hits {
            let line = SourceLine::around(source, hit.matches[0].start, &hit.matches);
            lines.insert(hit.number, line);
        }
        let marked = lines.keys().copied().collect();
        let mut bytes = 0;
        // Context that cannot all fit must leave room for the match that it is about.
        let context = self.context(file, symbol, hits);
        let first_match = source.text.line_span(hits[0].number).start;
        let lead_in = first_match - source.text.line_span(context[0].start).start;
        let mut next = free.start;
        if lead_in > self.max_bytes / 2 {
            next = next.max(source.text.line_at(first_match - self.max_bytes / 2));
        }
        for range in context {
            for number in range.start.max(next)..=range.end.min(free.end) {
                let line = source.text.line_span(number);
                bytes += line.len() + 1;
                if bytes <= self.max_bytes {
                    lines
                        .entry(number)
                        .or_insert_with(|| SourceLine::around(source, line.start, &[]));
                }
            }
            next = next.max(range.end + 1);
        }
        let lead = match symbol {
            Some(id) => file.lead_to_symbol(id),
            None => file.lead_to_lines(LineRange {
                start: hits[0].number,
                end: hits[hits.len() - 1].number,
            }),
        };
        Passage {
            lines: lines.into_values().collect(),
            marked,
            ..lead
        }
    }

    /// The lines to print around `hits`, by their starts.
    fn context(&self, file: &OpenFile, symbol: Option<SymbolId>, hits: &[Hit]) -> Vec<LineRange> {
        let Surroundings {
            lines_before,
            lines_after,
            whole_declaration,
        } = self.surroundings;
        let around = |hit: &Hit| {
            file.source
                .text
                .lines_around(hit.number, lines_before, lines_after)
        };
        let mut ranges: Vec<LineRange> = hits.iter().map(around).collect();
        if let Some(id) = symbol.filter(|&id| whole_declaration && !file.is_large_container(id)) {
            ranges.push(file.outline[id].lines);
        }
        ranges.sort();
        ranges
    }
}
