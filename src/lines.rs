//! Lines of a text. They count from 1, and only LF ends one.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use serde::Serialize;

/// Byte offsets into a text.
pub type Span = Range<usize>;

/// A run of lines, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct LineRange {
    pub start: usize,
    pub end: usize,
}

impl LineRange {
    pub fn single(line: usize) -> Self {
        Self {
            start: line,
            end: line,
        }
    }

    pub fn contains(self, line: usize) -> bool {
        (self.start..=self.end).contains(&line)
    }
    pub fn count(self) -> usize {
        self.end - self.start + 1
    }

    /// How many lines the two have in common.
    pub fn overlap(self, other: Self) -> usize {
        (self.end.min(other.end) + 1).saturating_sub(self.start.max(other.start))
    }
}

impl fmt::Display for LineRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.start == self.end {
            write!(f, "{}", self.start)
        } else {
            write!(f, "{}-{}", self.start, self.end)
        }
    }
}

/// A text that knows where its lines start.
#[derive(Debug)]
pub struct Text {
    text: String,
    /// Found on first use, since most files that are opened are only searched. No text reaches 4 GiB.
    starts: OnceLock<Vec<u32>>,
}

impl Text {
    pub fn new(text: String) -> Self {
        Self {
            text,
            starts: OnceLock::new(),
        }
    }

    fn starts(&self) -> &[u32] {
        self.starts.get_or_init(|| {
            let after_breaks = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1);
            let later_starts = after_breaks.filter(|&at| at < self.text.len());
            [0].into_iter()
                .chain(later_starts)
                .map(|at| at as u32)
                .collect()
        })
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn line_count(&self) -> usize {
        self.starts().len()
    }

    /// The line that holds the byte at `offset`.
    pub fn line_at(&self, offset: usize) -> usize {
        self.starts()
            .partition_point(|&start| start as usize <= offset)
    }

    /// The lines that `span` touches.
    pub fn lines_of(&self, span: &Span) -> LineRange {
        let last = span.end.saturating_sub(1).max(span.start);
        LineRange {
            start: self.line_at(span.start),
            end: self.line_at(last),
        }
    }

    /// A line's bytes, without its LF.
    pub fn line_span(&self, line: usize) -> Span {
        let end = match self.starts().get(line) {
            Some(&next) => next as usize - 1,
            None => self.text.len() - usize::from(self.text.ends_with('\n')),
        };
        self.starts()[line - 1] as usize..end
    }

    /// Each line's bytes, without its LF.
    pub fn line_spans(&self) -> impl Iterator<Item = Span> {
        let pairs = self.starts().windows(2);
        let all_but_last = pairs.map(|pair| pair[0] as usize..pair[1] as usize - 1);
        all_but_last.chain([self.line_span(self.line_count())])
    }

    /// A line's bytes and one more, so that even a blank line overlaps what holds it.
    pub fn line_with_end(&self, line: usize) -> Span {
        let span = self.line_span(line);
        span.start..span.end + 1
    }

    /// The bytes of some lines, without the last one's LF.
    pub fn span_of(&self, lines: LineRange) -> Span {
        self.line_span(lines.start).start..self.line_span(lines.end).end
    }

    /// As many of the lines `before` and `after` a line as there are.
    pub fn lines_around(&self, line: usize, before: usize, after: usize) -> LineRange {
        LineRange {
            start: line.saturating_sub(before).max(1),
            end: line.saturating_add(after).min(self.line_count()),
        }
    }

    pub fn line(&self, line: usize) -> &str {
        &self.text[self.line_span(line)]
    }

    /// The lines of `span`, clipped to it, with any longer than `width` bytes cut between characters.
    pub fn rows(&self, span: Span, width: usize) -> impl Iterator<Item = Span> {
        let lines = self.lines_of(&span);
        (lines.start..=lines.end).flat_map(move |number| {
            let line = self.line_span(number);
            let end = line.end.min(span.end);
            self.cut_line(line.start.max(span.start).min(end)..end, width)
        })
    }

    /// An empty line is one empty row.
    fn cut_line(&self, line: Span, width: usize) -> impl Iterator<Item = Span> {
        let mut next_start = Some(line.start);
        std::iter::from_fn(move || {
            let start = next_start?;
            let end = self.text.ceil_char_boundary(start + width).min(line.end);
            next_start = (end < line.end).then_some(end);
            Some(start..end)
        })
    }

    /// `span` without the blank lines at its ends. Its first line keeps its indentation.
    pub fn without_blank_lines(&self, span: Span) -> Span {
        let text = &self[span.clone()];
        let content_end = text.trim_end().len();
        if content_end == 0 {
            return span.start..span.start;
        }
        let leading = &text[..text.len() - text.trim_start().len()];
        let start = leading.rfind('\n').map_or(0, |at| at + 1);
        let end = text[content_end..]
            .find('\n')
            .map_or(text.len(), |at| content_end + at);
        span.start + start..span.start + end
    }
}

impl std::ops::Index<Span> for Text {
    type Output = str;

    fn index(&self, span: Span) -> &str {
        &self.text[span]
    }
}

/// The line around `offset`, without its LF, looking at most `reach` bytes each way.
pub fn line_around(text: &str, offset: usize, reach: usize) -> Span {
    let from = text.ceil_char_boundary(offset.saturating_sub(reach));
    let to = text.floor_char_boundary(offset + reach);
    let bytes = text.as_bytes();
    let start = memchr::memrchr(b'\n', &bytes[from..offset]).map_or(from, |at| from + at + 1);
    start..memchr::memchr(b'\n', &bytes[offset..to]).map_or(to, |at| offset + at)
}

/// Those of `spans`, which are in order and apart, that share a byte with `span`.
pub fn overlapping<'a>(spans: &'a [Span], span: &Span) -> &'a [Span] {
    let from = spans.partition_point(|other| other.end <= span.start);
    let count = spans[from..].partition_point(|other| other.start < span.end);
    &spans[from..from + count]
}

/// Whether any of `spans`, which are in order and apart, shares a byte with `span`.
pub fn overlaps_any(spans: &[Span], span: &Span) -> bool {
    !overlapping(spans, span).is_empty()
}

/// The spans in order, with those that are at most `gap` bytes apart joined into one.
pub fn join_spans(mut spans: Vec<Span>, gap: usize) -> Vec<Span> {
    spans.sort_by_key(|span| span.start);
    let mut joined: Vec<Span> = Vec::new();
    for span in spans {
        match joined.last_mut() {
            Some(last) if span.start <= last.end + gap => last.end = last.end.max(span.end),
            _ => joined.push(span),
        }
    }
    joined
}

/// The longest start of `text` that fits `bytes` and cuts no character.
pub fn clip(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_final_newline_adds_no_line() {
        for source in ["a\n\nb", "a\n\nb\n"] {
            let text = Text::new(source.into());
            assert_eq!(
                (1..=text.line_count())
                    .map(|n| text.line(n))
                    .collect::<Vec<_>>(),
                ["a", "", "b"]
            );
        }
    }

    #[test]
    fn rows_cut_long_lines_between_characters() {
        let text = Text::new("aéé\n\nbc".into());
        let rows: Vec<_> = text.rows(0..8, 2).map(|row| &text[row]).collect();
        assert_eq!(rows, ["aé", "é", "", "b"]);
    }
}
