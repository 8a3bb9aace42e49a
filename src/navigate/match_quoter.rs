//! Makes the passages of one file for `jg grep`: its matching lines, by declaration, with their context.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::passages::OpenFile;
use super::pattern::Pattern;
use crate::cancel::Cancel;
use crate::code::excerpt::SourceLine;
use crate::code::{Corpus, SourceFile};
use crate::lines::{LineRange, Span, join_spans, overlaps_any};
use crate::report::Passage;
use crate::syntax::{SymbolId, shape};
use crate::workspace::FileId;

/// What is printed with a matching line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Surroundings {
    pub lines_before: usize,
    pub lines_after: usize,
    pub whole_declaration: bool,
}

pub(super) struct MatchQuoter<'a> {
    pub corpus: &'a Corpus,
    pub pattern: &'a Pattern,
    pub cancel: &'a Cancel,
    pub surroundings: Surroundings,
    pub max_bytes: usize,
    /// For each file, besides those that look like definitions.
    pub max_matches: usize,
}

/// A line that matches.
struct Hit {
    number: usize,
    /// In order and apart. There is at least one, which may be empty.
    matches: Vec<Span>,
    /// The declaration that it is printed under.
    holder: Option<SymbolId>,
}

impl MatchQuoter<'_> {
    /// One file's passages: those that define what matched, and then the rest in order.
    pub fn quote(&self, id: FileId) -> Option<Vec<Passage>> {
        let source = self.corpus.open(id)?;
        let mut hits = self.hits(&source);
        let spans = Vec::from_iter(hits.iter().map(|hit| source.text.line_with_end(hit.number)));
        let file = OpenFile::around(self.corpus, Arc::clone(&source), &spans, self.cancel)?;
        self.find_holders(&file, &mut hits);

        let mut definitions = Vec::new();
        let mut uses = Vec::new();
        let mut printed = 0;
        let mut groups = hits.chunk_by(|a, b| a.holder == b.holder).peekable();
        while let Some(hits) = groups.next() {
            // Context stops short of the next passage's match, and repeats none of the last one's lines.
            let free = LineRange {
                start: printed + 1,
                end: groups.peek().map_or(usize::MAX, |next| next[0].number - 1),
            };
            let passage = self.passage(&file, hits, free);
            if !self.surroundings.whole_declaration {
                printed = passage.lines.last().map_or(printed, |line| line.number);
            }
            if hits.iter().any(|hit| is_in_name(&file, hit)) {
                definitions.push(passage);
            } else {
                uses.push(passage);
            }
        }
        definitions.append(&mut uses);
        Some(definitions)
    }

    /// The first few, and any later one that has the shape of a definition.
    fn hits(&self, source: &SourceFile) -> Vec<Hit> {
        let text = source.text.as_str().as_bytes();
        let mut hits = Vec::new();
        for line in self.pattern.lines(text) {
            let matches = self.matches_in(source, &line);
            let is_wanted = hits.len() < self.max_matches
                || matches.iter().any(|it| shape::is_definition_at(text, it));
            if is_wanted && !matches.is_empty() {
                hits.push(Hit {
                    number: source.text.line_at(line.start),
                    matches,
                    holder: None,
                });
            }
            if hits.len() / 2 >= self.max_matches {
                break;
            }
        }
        hits
    }

    /// In whole characters, in order and apart.
    fn matches_in(&self, source: &SourceFile, line: &Span) -> Vec<Span> {
        let text = source.text.as_str();
        let matches = self.pattern.matches(text.as_bytes(), line).into_iter();
        let widen = |it: Span| text.floor_char_boundary(it.start)..text.ceil_char_boundary(it.end);
        join_spans(matches.map(widen).collect(), 0)
    }

    /// A hit's holder is the innermost declaration around it. If one further out is printed whole
    /// for another hit, it is that one, so that nothing is printed twice.
    fn find_holders(&self, file: &OpenFile, hits: &mut [Hit]) {
        for hit in hits.iter_mut() {
            hit.holder = file.outline.symbol_at(hit.matches[0].start);
        }
        let holders = hits.iter().filter_map(|hit| hit.holder);
        let whole: BTreeSet<SymbolId> = holders.filter(|&id| self.prints_whole(file, id)).collect();
        for hit in hits {
            let outwards = std::iter::successors(hit.holder, |&id| file.outline[id].parent);
            let outermost = outwards.filter(|id| whole.contains(id)).last();
            hit.holder = outermost.or(hit.holder);
        }
    }

    fn prints_whole(&self, file: &OpenFile, id: SymbolId) -> bool {
        self.surroundings.whole_declaration && !file.is_large_container(id)
    }

    /// `hits` have one holder. Their context keeps within `free`.
    fn passage(&self, file: &OpenFile, hits: &[Hit], free: LineRange) -> Passage {
        let source = &file.source;
        let mut passage = match hits[0].holder {
            Some(id) => file.lead_to_symbol(id),
            None => file.lead_to_lines(LineRange {
                start: hits[0].number,
                end: hits[hits.len() - 1].number,
            }),
        };
        let mut numbers = BTreeSet::from_iter(hits.iter().map(|hit| hit.number));
        if self.surroundings != Surroundings::default() {
            let context = self.context(file, hits, free);
            passage.wanted = Some(LineRange {
                start: context[0].start,
                end: context.iter().map(|it| it.end).max().unwrap_or_default(),
            });
            numbers.extend(self.lines_that_may_fit(source, &context, hits[0].number));
        }
        let known = BTreeMap::from_iter(hits.iter().map(|hit| (hit.number, &hit.matches)));
        for number in numbers {
            let line = source.text.line_span(number);
            // A line of context may match too, if the file has more matches than are quoted.
            let matches = match known.get(&number) {
                Some(&matches) => matches.clone(),
                None => self.matches_in(source, &line),
            };
            let focus = matches.first().map_or(line.start, |first| first.start);
            (passage.lines).push(SourceLine::around(source, focus, &matches));
            passage.marked.extend(matches.first().map(|_| number));
        }
        passage
    }

    /// The lines to print around `hits`, by their starts.
    fn context(&self, file: &OpenFile, hits: &[Hit], free: LineRange) -> Vec<LineRange> {
        let Surroundings {
            lines_before,
            lines_after,
            ..
        } = self.surroundings;
        let text = &file.source.text;
        let around = |hit: &Hit| text.lines_around(hit.number, lines_before, lines_after);
        let mut ranges: Vec<LineRange> = hits.iter().map(around).collect();
        let whole = hits[0].holder.filter(|&id| self.prints_whole(file, id));
        ranges.extend(whole.map(|id| file.outline[id].lines));
        for range in &mut ranges {
            range.start = range.start.max(free.start);
            range.end = range.end.min(free.end);
        }
        ranges.sort();
        ranges
    }

    /// Context that cannot all fit starts near enough to the first match to leave room for it.
    fn lines_that_may_fit(
        &self,
        source: &SourceFile,
        context: &[LineRange],
        first_match: usize,
    ) -> Vec<usize> {
        let text = &source.text;
        let earliest = (text.line_span(first_match).start).saturating_sub(self.max_bytes / 2);
        let mut next = text.line_at(earliest);
        let mut numbers = Vec::new();
        let mut bytes = 0;
        for range in context {
            for number in range.start.max(next)..=range.end {
                bytes += text.line_span(number).len() + 1;
                if bytes > self.max_bytes {
                    return numbers;
                }
                numbers.push(number);
            }
            next = next.max(range.end + 1);
        }
        numbers
    }
}

/// Whether a hit is in the name of the declaration that it stands in.
fn is_in_name(file: &OpenFile, hit: &Hit) -> bool {
    let symbol = file.outline.symbol_at(hit.matches[0].start);
    symbol.is_some_and(|id| overlaps_any(&hit.matches, &file.outline[id].name.span))
}
