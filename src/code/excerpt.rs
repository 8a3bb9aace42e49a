//! An *excerpt* is source as a report shows it: whole lines, numbered, with their secrets masked.
//! This also chooses which parts of a unit to show when all of it is too much.

use std::borrow::Cow;

use super::secrets::Audience;
use super::source_file::SourceFile;
use crate::lines::{LineRange, Span, Text, join_spans, line_around, overlapping};
use crate::syntax::{Outline, Unit};

/// A unit within this size is shown whole.
const WHOLE: Size = Size {
    rows: 120,
    bytes: MAX_SHOWN_BYTES,
};
pub const MAX_SHOWN_BYTES: usize = 6_000;
/// Of a longer one, this much is shown.
const CONDENSED: Size = Size {
    rows: 50,
    bytes: 3_000,
};
/// A comment of more lines than this gives way, all but its first few.
const LONG_COMMENT_LINES: usize = 12;
const OPENING_LINES: usize = 3;

/// A gap this small costs less to show than to mark.
const JOINED_GAP_BYTES: usize = 24;
/// An excerpt that would end this near the end of its line takes the rest, and so for its start.
const LINE_SLACK_BYTES: usize = 160;

/// A longer line is minified or data, and is weighed in rows of this size.
pub const ROW_BYTES: usize = 400;
/// A row with terms lends weight to this many on each side, so that it comes with its context.
const CONTEXT_ROWS: usize = 8;
/// What a row of a comment counts for beside a row of code.
const COMMENT_WEIGHT: f32 = 0.1;
/// The most that a row far from any term counts for.
const PLAIN_WEIGHT: f32 = 1e-5;

/// How much of what is sought stands in a span.
pub type Relevance<'a> = &'a dyn Fn(&Span) -> f32;

#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub rows: usize,
    pub bytes: usize,
}

impl Size {
    fn holds(self, unit: &Unit) -> bool {
        unit.lines.count() <= self.rows && unit.span.len() <= self.bytes
    }
}

/// A line of a file, or a part of a very long one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub number: usize,
    /// Where `text` starts in the line, in bytes from 1.
    pub column: usize,
    pub text: String,
    /// Where it stands in the file. A mask makes `text` longer or shorter than this.
    pub span: Span,
    /// The line goes on after it.
    pub is_cut_short: bool,
    pub is_masked: bool,
    /// The parts of `text` that were sought.
    pub highlights: Vec<Span>,
}

impl SourceLine {
    /// `span` lies within one line. `sought` is in order and apart.
    pub fn new(file: &SourceFile, span: Span, sought: &[Span]) -> Self {
        let number = file.text.line_at(span.start);
        let line = file.text.line_span(number);
        let text = file.masked(span.clone(), Audience::Caller);
        let is_masked = matches!(text, Cow::Owned(_));
        let sought = if is_masked {
            &[]
        } else {
            overlapping(sought, &span)
        };
        let highlights = sought
            .iter()
            .map(|it| it.start.max(span.start) - span.start..it.end.min(span.end) - span.start)
            .collect();
        Self {
            number,
            column: span.start - line.start + 1,
            text: text.into_owned(),
            is_cut_short: span.end < line.end,
            is_masked,
            highlights,
            span,
        }
    }

    /// The line around `offset`. Of a minified one, only what is near it.
    pub fn around(file: &SourceFile, offset: usize, sought: &[Span]) -> Self {
        let mut span = file.text.line_span(file.text.line_at(offset));
        if span.len() > ROW_BYTES {
            span = line_around(file.text.as_str(), offset, LINE_SLACK_BYTES);
        }
        Self::new(file, span, sought)
    }
}

/// Lines that follow each other in their file. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub lines: Vec<SourceLine>,
}

impl Excerpt {
    /// Cuts lines that are in order wherever some are missing between them.
    pub fn runs(lines: &[SourceLine]) -> Vec<Self> {
        let are_neighbours = |a: &SourceLine, b: &SourceLine| a.span.end + 1 == b.span.start;
        let runs = lines.chunk_by(are_neighbours);
        runs.map(|run| Self { lines: run.into() }).collect()
    }
    pub fn first(&self) -> &SourceLine {
        &self.lines[0]
    }

    pub fn last(&self) -> &SourceLine {
        &self.lines[self.lines.len() - 1]
    }

    pub fn range(&self) -> LineRange {
        LineRange {
            start: self.first().number,
            end: self.last().number,
        }
    }

    /// The numbers of the lines that have a secret hidden.
    pub fn masked_lines(&self) -> impl Iterator<Item = usize> {
        self.lines
            .iter()
            .filter(|line| line.is_masked)
            .map(|line| line.number)
    }

    /// Its size in the file.
    pub fn bytes(&self) -> usize {
        self.last().span.end - self.first().span.start
    }
}

/// The excerpts that show `spans`, in order and apart.
pub fn excerpts(file: &SourceFile, spans: &[Span], sought: &[Span]) -> Vec<Excerpt> {
    let widened = spans.iter().map(|span| widen_to_lines(&file.text, span));
    let mut excerpts = Vec::new();
    for span in join_spans(widened.collect(), JOINED_GAP_BYTES) {
        let range = file.text.lines_of(&(span.start..span.end + 1));
        let lines = (range.start..=range.end).map(|number| {
            let line = file.text.line_span(number);
            SourceLine::new(
                file,
                line.start.max(span.start)..line.end.min(span.end),
                sought,
            )
        });
        excerpts.push(Excerpt {
            lines: lines.collect(),
        });
    }
    excerpts
}

fn widen_to_lines(text: &Text, span: &Span) -> Span {
    let lines = text.lines_of(span);
    let line_start = text.line_span(lines.start).start;
    let line_end = text.line_span(lines.end).end;
    let start = if span.start - line_start <= LINE_SLACK_BYTES {
        line_start
    } else {
        span.start
    };
    let end = if line_end <= span.end + LINE_SLACK_BYTES {
        line_end
    } else {
        span.end
    };
    start..end
}

/// What a search shows for a unit: all but the rest of any long comment, or else its best parts.
pub fn spans_to_show(
    file: &SourceFile,
    outline: &Outline,
    unit: &Unit,
    relevance: Relevance,
) -> Vec<Span> {
    // The unit of a section or of a licence may be nothing but prose.
    let spans = match outline.symbol_named_in(unit) {
        Some(_) => without_long_comments(file, unit),
        None => vec![unit.span.clone()],
    };
    let rows: usize = spans.iter().map(|it| file.text.lines_of(it).count()).sum();
    let bytes: usize = spans.iter().map(Span::len).sum();
    let limit = if outline.is_loose_text(unit) {
        CONDENSED
    } else {
        WHOLE
    };
    if rows <= limit.rows && bytes <= limit.bytes {
        return spans;
    }
    condense(file, outline, unit, CONDENSED, relevance)
}

fn without_long_comments(file: &SourceFile, unit: &Unit) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut start = unit.span.start;
    for comment in join_spans(file.comments_in(&unit.span), "\n".len()) {
        let lines = file.text.lines_of(&comment);
        if lines.count() > LONG_COMMENT_LINES && lines.end < unit.lines.end {
            spans.push(start..file.text.line_span(lines.start + OPENING_LINES - 1).end);
            start = file.text.line_span(lines.end + 1).start;
        }
    }
    spans.push(start..unit.span.end);
    spans
}

/// All of a unit if it is within `size`, else its signature and the rows around what is sought.
/// Comments give way before code does.
pub fn condense(
    file: &SourceFile,
    outline: &Outline,
    unit: &Unit,
    size: Size,
    relevance: Relevance,
) -> Vec<Span> {
    if size.holds(unit) {
        return vec![unit.span.clone()];
    }
    let row_bytes = ROW_BYTES.min(size.bytes / 2).max(1);
    let rows: Vec<Span> = file.text.rows(unit.span.clone(), row_bytes).collect();
    let mut weights = weigh_rows(&rows, &file.comments_in(&unit.span), relevance);
    if let Some(symbol) = outline.symbol_named_in(unit) {
        let signature = symbol.name.span.start..symbol.signature(&file.text).end;
        for (row, weight) in rows.iter().zip(&mut weights) {
            if row.start < signature.end && signature.start < row.end {
                *weight = f32::MAX;
            }
        }
    }

    let mut best_first: Vec<usize> = (0..rows.len()).collect();
    best_first.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
    // Loose text has no shape to keep, so only what is near the sought words is worth showing.
    if outline.is_loose_text(unit) && relevance(&unit.span) > 0.0 {
        best_first.retain(|&row| weights[row] > PLAIN_WEIGHT);
    }
    let mut kept = Vec::new();
    let mut bytes = 0;
    for row in best_first.into_iter().take(size.rows) {
        bytes += rows[row].len() + 1;
        if bytes > size.bytes {
            break;
        }
        kept.push(rows[row].clone());
    }
    let mut spans = join_spans(kept, "\n".len());
    spans.retain(|span| !file.text[span.clone()].trim().is_empty());
    spans
}

fn weigh_rows(rows: &[Span], comments: &[Span], relevance: Relevance) -> Vec<f32> {
    let worth: Vec<f32> = rows.iter().map(|row| worth_of_row(row, comments)).collect();
    // With nothing else to go by, earlier rows win.
    let mut weights: Vec<f32> = (0..rows.len())
        .map(|at| PLAIN_WEIGHT / (1.0 + at as f32 / 100.0))
        .collect();
    for (at, row) in rows.iter().enumerate() {
        let own = relevance(row) * worth[at];
        let first = at.saturating_sub(CONTEXT_ROWS);
        for (near, weight) in (first..=at + CONTEXT_ROWS).zip(&mut weights[first..]) {
            *weight += own * (1.0 - near.abs_diff(at) as f32 / (CONTEXT_ROWS + 2) as f32);
        }
    }
    for (weight, worth) in weights.iter_mut().zip(worth) {
        *weight *= worth;
    }
    weights
}

fn worth_of_row(row: &Span, comments: &[Span]) -> f32 {
    let first = comments.partition_point(|comment| comment.end < row.end);
    match comments.get(first) {
        Some(comment) if comment.start <= row.start => COMMENT_WEIGHT,
        _ => 1.0,
    }
}
