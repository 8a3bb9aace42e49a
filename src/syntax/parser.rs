//! Runs tree-sitter on parts of a text, within bounds on its time and memory.
//!
//! The bounds count steps and marks, not seconds, so that every run gives up at the same place.

use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Point, Tree};

use super::grammar::Grammar;
use crate::cancel::Cancel;
use crate::lines::{Span, Text};

/// The parser reports its progress about every hundred steps. Dense code takes a report for every
/// 35 bytes, and much more means that its error recovery has run away.
const BYTES_PER_REPORT: usize = 8;
const SPARE_REPORTS: usize = 200;
/// A report's worth of ambiguous code holds about 11 KB, so this is some 200 MB.
const MAX_REPORTS: usize = 18_000;

/// Until a statement ends, the parser keeps every reading of `a<b` and `(a)*b` in it, and at its
/// end it tries them all in one step that cannot be stopped. People write far fewer.
const MAX_AMBIGUOUS_MARKS: usize = 500;

/// The work was cancelled, and what it had so far is of no use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the parse was cancelled")]
pub struct Cancelled;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ParseError {
    Cancelled,
    TooCostly,
}

pub(super) struct Parser<'a> {
    parser: tree_sitter::Parser,
    has_angle_brackets: bool,
    text: &'a Text,
    /// Parts of the text to pass over, in order and apart.
    omitted: &'a [Span],
    cancel: &'a Cancel,
}

impl<'a> Parser<'a> {
    pub fn new(grammar: &Grammar, text: &'a Text, omitted: &'a [Span], cancel: &'a Cancel) -> Self {
        let mut parser = tree_sitter::Parser::new();
        parser
            .set_language(&(grammar.load)())
            .expect("the grammars are tested with this version of tree-sitter");
        Self {
            parser,
            has_angle_brackets: grammar.has_angle_brackets,
            text,
            omitted,
            cancel,
        }
    }

    /// Parses `span` as if it were a whole file. The tree has the text's own offsets.
    pub fn parse(&mut self, span: Span) -> Result<Tree, ParseError> {
        let parts = self.parts_of(span);
        if parts
            .iter()
            .any(|part| is_too_ambiguous(&self.text[part.clone()], self.has_angle_brackets))
        {
            return Err(ParseError::TooCostly);
        }
        let ranges: Vec<_> = parts.iter().map(|part| self.range_of(part)).collect();
        self.parser.reset();
        self.parser
            .set_included_ranges(&ranges)
            .expect("the parts are in order");

        let bytes: usize = parts.iter().map(Span::len).sum();
        let mut reports_left = (SPARE_REPORTS + bytes / BYTES_PER_REPORT).min(MAX_REPORTS);
        let mut on_progress = |_: &ParseState| {
            reports_left -= 1;
            if reports_left == 0 || self.cancel.is_raised() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let source = self.text.as_str().as_bytes();
        let tree = self.parser.parse_with_options(
            &mut |at, _| source.get(at..).unwrap_or_default(),
            None,
            Some(ParseOptions::new().progress_callback(&mut on_progress)),
        );
        match tree {
            Some(tree) => Ok(tree),
            None if self.cancel.is_raised() => Err(ParseError::Cancelled),
            None => Err(ParseError::TooCostly),
        }
    }

    /// What is left of `span` without the omitted parts.
    fn parts_of(&self, span: Span) -> Vec<Span> {
        let mut parts = Vec::new();
        let mut start = span.start;
        for gap in self.omitted {
            if start <= gap.start && gap.end <= span.end {
                parts.push(start..gap.start);
                start = gap.end;
            }
        }
        // The parser slows down with each part, and most are the blank lines between two gaps.
        parts.retain(|part| !self.text[part.clone()].trim_ascii().is_empty());
        parts.push(start..span.end);
        parts
    }

    fn range_of(&self, part: &Span) -> tree_sitter::Range {
        tree_sitter::Range {
            start_byte: part.start,
            end_byte: part.end,
            start_point: self.point_at(part.start),
            end_point: self.point_at(part.end),
        }
    }

    fn point_at(&self, offset: usize) -> Point {
        let line = self.text.line_at(offset);
        Point::new(line - 1, offset - self.text.line_span(line).start)
    }
}

/// Whether some statement has too many unclosed `<`, or some expression too many `(` and `*`.
fn is_too_ambiguous(source: &str, has_angle_brackets: bool) -> bool {
    let mut open_angles = 0usize;
    let mut operators = 0;
    let mut previous = b'\n';
    for byte in source.bytes() {
        match byte {
            b';' | b'{' | b'}' => {
                open_angles = 0;
                operators = 0;
            }
            b'<' if has_angle_brackets => open_angles += 1,
            b'>' => open_angles = open_angles.saturating_sub(1),
            // A row of stars is a comment's ornament.
            b'(' | b'*' if previous != byte => operators += 1,
            b',' => operators = 0,
            b'\n' if !b"*&+-".contains(&previous) => operators = 0,
            _ => {}
        }
        if open_angles.max(operators) > MAX_AMBIGUOUS_MARKS {
            return true;
        }
        previous = byte;
    }
    false
}
