//! Lines of a text. They count from 1, and only LF ends one.

use std::fmt;
use std::ops::Range;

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
    starts: Vec<usize>,
}

impl Text {
    pub fn new(text: String) -> Self {
        let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        let starts = [0]
            .into_iter()
            .chain(breaks.filter(|&at| at < text.len()))
            .collect();
        Self { text, starts }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn line_count(&self) -> usize {
        self.starts.len()
    }

    /// The line that holds the byte at `offset`.
    pub fn line_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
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
        let end = match self.starts.get(line) {
            Some(next) => next - 1,
            None => self.text.len() - usize::from(self.text.ends_with('\n')),
        };
        self.starts[line - 1]..end
    }

    pub fn line(&self, line: usize) -> &str {
        &self.text[self.line_span(line)]
    }

    /// The lines of `span`, clipped to it, with any longer than `width` bytes cut between characters.
    pub fn rows(&self, span: Span, width: usize) -> impl Iterator<Item = Span> {
        let lines = self.lines_of(&span);
        (lines.start..=lines.end).flat_map(move |line| {
            let line = self.line_span(line);
            let end = line.end.min(span.end);
            let row =
                move |start: usize| start..self.text.ceil_char_boundary(start + width).min(end);
            let first = row(line.start.max(span.start).min(end));
            std::iter::successors(Some(first), move |last| {
                (last.end < end).then(|| row(last.end))
            })
        })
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
