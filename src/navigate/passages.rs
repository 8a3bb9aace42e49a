//! Copies passages out of a file, with their secrets masked.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::cancel::Cancel;
use crate::code::excerpt::{self, SourceLine};
use crate::code::{Audience, Corpus, SourceFile};
use crate::lines::{LineRange, Span, clip};
use crate::report::{Passage, Pointer, ShownPath, SymbolEntry};
use crate::syntax::{Kind, Outline, Symbol, SymbolId};
use crate::workspace::FileId;

/// A longer type is printed as its header and a list of its members.
const MAX_WHOLE_TYPE_LINES: usize = 120;
const MAX_HEADER_LINES: usize = 60;
/// A line that is in no declaration comes with this many on each side.
const CONTEXT_LINES: usize = 8;
const MAX_SIGNATURE_BYTES: usize = 160;

/// A file, with an outline that is parsed wherever it will be quoted.
#[derive(Clone)]
pub(super) struct OpenFile<'a> {
    pub corpus: &'a Corpus,
    pub source: Arc<SourceFile>,
    pub outline: Arc<Outline>,
}

impl<'a> OpenFile<'a> {
    /// `None` if the file is lost or the parse is cancelled, as for the next.
    pub fn whole(corpus: &'a Corpus, id: FileId, cancel: &Cancel) -> Option<Self> {
        let source = corpus.open(id)?;
        Some(Self {
            outline: source.outline(cancel).ok()?,
            corpus,
            source,
        })
    }

    pub fn around(
        corpus: &'a Corpus,
        source: Arc<SourceFile>,
        spans: &[Span],
        cancel: &Cancel,
    ) -> Option<Self> {
        Some(Self {
            outline: source.outline_around(spans, cancel).ok()?,
            corpus,
            source,
        })
    }

    /// For quoting lines by their numbers alone.
    pub fn unparsed(corpus: &'a Corpus, source: Arc<SourceFile>) -> Self {
        Self {
            outline: Arc::default(),
            corpus,
            source,
        }
    }

    /// The file with all of a symbol's members parsed, and that symbol's id in the new outline.
    pub fn with_members_of(self, id: SymbolId, cancel: &Cancel) -> Option<(Self, SymbolId)> {
        if !self.is_large_container(id) {
            return Some((self, id));
        }
        let name = self.outline[id].name.span.clone();
        let file = Self::whole(self.corpus, self.source.id, cancel)?;
        let (id, _) = file
            .outline
            .symbols()
            .find(|(_, it)| it.name.span == name)?;
        Some((file, id))
    }

    /// The whole file as a list of those of its symbols that are wanted.
    pub fn list_symbols(&self, is_wanted: impl Fn(&Symbol) -> bool) -> Passage {
        let symbols = self
            .outline
            .symbols()
            .filter(|&(id, symbol)| is_wanted(symbol) && self.is_listed(id));
        let all_lines = LineRange {
            start: 1,
            end: self.source.text.line_count(),
        };
        Passage {
            members: symbols.map(|(id, _)| self.entry(id)).collect(),
            ..self.lead_to_lines(all_lines)
        }
    }

    /// To list the keys inside every key would be to print the file.
    fn is_listed(&self, id: SymbolId) -> bool {
        let parent = self.outline[id]
            .parent
            .map(|parent| self.outline[parent].kind);
        self.outline[id].kind != Kind::Field || !matches!(parent, Some(Kind::Key | Kind::Field))
    }

    fn entry(&self, id: SymbolId) -> SymbolEntry {
        let Self {
            source, outline, ..
        } = self;
        let symbol = &outline[id];
        let name_start = symbol.name.span.start;
        let signature = source.masked(symbol.signature(&source.text), Audience::Caller);
        SymbolEntry {
            name: source.masked_label(outline, id, Audience::Caller).into(),
            kind: symbol.kind,
            lines: symbol.lines,
            depth: outline.lineage(id).len() - 1,
            signature: on_one_line(&signature),
            pointer: Pointer::new(SourceLine::around(source, name_start, &[]), name_start),
        }
    }

    /// A passage that only points at some lines.
    pub fn lead_to_lines(&self, range: LineRange) -> Passage {
        Passage {
            path: ShownPath(self.corpus.display(self.source.id)),
            class: self.corpus.class(self.source.id),
            range,
            symbol: None,
            lines: Vec::new(),
            marked: BTreeSet::new(),
            members: Vec::new(),
            wanted: None,
            is_clipped: false,
        }
    }

    pub fn lead_to_symbol(&self, id: SymbolId) -> Passage {
        Passage {
            symbol: Some(self.entry(id)),
            ..self.lead_to_lines(self.outline[id].lines)
        }
    }

    /// Whether a symbol is better read as a list of its members.
    pub fn is_large_container(&self, id: SymbolId) -> bool {
        let symbol = &self.outline[id];
        !symbol.kind.is_function()
            && symbol.lines.count() > MAX_WHOLE_TYPE_LINES
            && self
                .outline
                .descendants(id)
                .any(|it| !self.outline[it].kind.is_minor())
    }

    /// The line that names the nearest function called `name`, unless one such is around `line`.
    pub fn moved_function(&self, name: &str, line: usize) -> Option<usize> {
        let symbols = self.outline.symbols().map(|(_, symbol)| symbol);
        let namesakes = symbols.filter(|it| it.kind.is_function() && it.name.own == name);
        let nearest =
            namesakes.min_by_key(|it| (!it.lines.contains(line), it.lines.start.abs_diff(line)))?;
        let name_line = self.source.text.line_at(nearest.name.span.start);
        (!nearest.lines.contains(line)).then_some(name_line)
    }

    /// The innermost declaration around a line, unless that is too large to be meant.
    fn symbol_on_line(&self, line: usize) -> Option<SymbolId> {
        let span = self.source.text.line_span(line);
        let indent = span.len() - self.source.text[span.clone()].trim_start().len();
        let id = self.outline.symbol_at(span.start + indent)?;
        (!self.is_large_container(id)).then_some(id)
    }

    /// The least that a passage must have to answer for `line`: its declaration, or else itself.
    pub fn lines_needed_for(&self, line: usize) -> LineRange {
        let symbol = self.symbol_on_line(line);
        symbol.map_or(LineRange::single(line), |id| self.outline[id].lines)
    }

    pub fn quote_lines(&self, range: LineRange, max_bytes: usize) -> Passage {
        let span = self.source.text.span_of(range);
        self.with_source(self.lead_to_lines(range), span, max_bytes)
    }

    /// The declaration around a line, or else the lines around it.
    pub fn quote_around(&self, line: usize, max_bytes: usize) -> Passage {
        let (mut passage, span) = match self.symbol_on_line(line) {
            Some(id) => (self.lead_to_symbol(id), self.outline[id].span.clone()),
            None => {
                let range = self
                    .source
                    .text
                    .lines_around(line, CONTEXT_LINES, CONTEXT_LINES);
                (self.lead_to_lines(range), self.source.text.span_of(range))
            }
        };
        passage.marked.insert(line);
        self.with_source(passage, span, max_bytes)
    }

    /// A large container's members must have been parsed.
    pub fn quote_symbol(&self, id: SymbolId, max_bytes: usize) -> Passage {
        let mut passage = self.lead_to_symbol(id);
        let mut span = self.outline[id].span.clone();
        if self.is_large_container(id) {
            span = self.header(id);
            let members = self.outline.descendants(id);
            let unquoted =
                members.filter(|&it| self.outline[it].span.end > span.end && self.is_listed(it));
            passage.members = unquoted.map(|member| self.entry(member)).collect();
        }
        self.with_source(passage, span, max_bytes)
    }

    /// What a container has before its first member that is more than a field.
    fn header(&self, id: SymbolId) -> Span {
        let Self {
            source, outline, ..
        } = self;
        let symbol = &outline[id];
        let mut members = outline.descendants(id).map(|member| &outline[member]);
        let first_member = members.find(|member| !member.kind.is_minor());
        let name_line = source.text.line_at(symbol.name.span.start);
        let last_line = (name_line + MAX_HEADER_LINES).min(symbol.lines.end);
        let end = source.text.line_span(last_line).end;
        let end = first_member.map_or(end, |member| end.min(member.span.start));
        source.text.without_blank_lines(symbol.span.start..end)
    }

    /// Adds the lines of `span`, or as many around the first marked one as `max_bytes` hold.
    fn with_source(&self, mut passage: Passage, mut span: Span, max_bytes: usize) -> Passage {
        let text = &self.source.text;
        passage.wanted = Some(text.lines_of(&span));
        if max_bytes == 0 {
            return passage;
        }
        if span.len() > max_bytes {
            let focus = passage
                .marked
                .first()
                .map(|&line| text.line_span(line).start);
            let whole_end = span.end;
            span = self.part_of(span, focus, max_bytes);
            passage.is_clipped =
                span.end < whole_end.min(text.line_span(text.line_at(span.end)).end);
        }
        let excerpts = excerpt::excerpts(&self.source, &[span], &[]);
        passage.lines = excerpts.into_iter().flat_map(|it| it.lines).collect();
        passage
    }

    /// Whole lines, unless the one that matters is itself too long.
    fn part_of(&self, span: Span, focus: Option<usize>, max_bytes: usize) -> Span {
        let text = &self.source.text;
        let focus = focus.unwrap_or(0).max(span.start);
        let focus_line = text.line_span(text.line_at(focus));
        if focus_line.end - focus > max_bytes / 2 {
            return focus..text.as_str().floor_char_boundary(focus + max_bytes / 2);
        }
        let earliest = focus.saturating_sub(max_bytes / 2).max(span.start);
        let latest = (earliest + max_bytes).min(span.end);
        let first = text.line_at(earliest) + usize::from(earliest > span.start);
        let last = text.line_at(latest) - usize::from(latest < span.end);
        let start = text.line_span(first.min(text.line_at(focus))).start;
        let end = text.line_span(last.max(text.line_at(focus))).end;
        start.max(span.start)..end.min(span.end)
    }
}

/// A signature with its line breaks and indentation gone, and without the mark that opens its body.
fn on_one_line(signature: &str) -> String {
    let words: Vec<&str> = signature.split_whitespace().collect();
    let joined = words.join(" ").replace("( ", "(").replace(", )", ")");
    let joined = joined.replace(" )", ")");
    let line = joined.trim_end_matches([' ', '{', ':']);
    if line.starts_with('}') {
        // C names a type after its body.
        format!("{{…{}", clip(line, MAX_SIGNATURE_BYTES))
    } else if line.len() > MAX_SIGNATURE_BYTES {
        format!("{}…", clip(line, MAX_SIGNATURE_BYTES))
    } else {
        line.to_owned()
    }
}
