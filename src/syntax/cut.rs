//! Cuts a text into units, given the declarations that a reader found in it.

use super::{Declaration, Kind, Unit};
use crate::lines::{Span, Text};

/// A larger unit would not fit a request, so it is cut into blocks of [`BLOCK_LINES`].
pub const MAX_UNIT_BYTES: usize = 24_000;
const BLOCK_LINES: usize = 16;
const TEXT_BLOCK_BYTES: usize = 3_000;

/// A declaration takes in this much before it on its line: `export const `, `template `.
const MAX_PREFIX_BYTES: usize = 80;

/// The declarations that are open at some point of the text, and the units so far.
struct Cutter<'a> {
    text: &'a Text,
    open: Vec<Declaration>,
    done: usize,
    units: Vec<Unit>,
}

pub(super) fn units(text: &Text, declarations: Vec<Declaration>) -> Vec<Unit> {
    let mut cutter = Cutter {
        text,
        open: Vec::new(),
        done: 0,
        units: Vec::new(),
    };
    for mut declaration in declarations {
        let source = text.as_str();
        declaration.span = source.floor_char_boundary(declaration.span.start)
            ..source.ceil_char_boundary(declaration.span.end);
        cutter.close_until(declaration.span.start);
        cutter.widen(&mut declaration.span);
        cutter.emit_until(declaration.span.start);
        // Error recovery can report declarations that overlap without nesting.
        declaration.span.end = declaration.span.end.min(
            cutter
                .open
                .last()
                .map_or(usize::MAX, |outer| outer.span.end),
        );
        cutter.open.push(declaration);
    }
    cutter.close_until(usize::MAX);
    cutter.emit_until(text.as_str().len());
    cutter.units
}

impl Cutter<'_> {
    fn close_until(&mut self, offset: usize) {
        while let Some(end) = self
            .open
            .last()
            .map(|inner| inner.span.end)
            .filter(|&end| end <= offset)
        {
            self.emit_until(end);
            self.open.pop();
        }
    }

    /// Takes in the modifiers before a declaration, and the `;` or comment after it.
    fn widen(&self, span: &mut Span) {
        let lines = self.text.lines_of(span);
        let (first, last) = (
            self.text.line_span(lines.start),
            self.text.line_span(lines.end),
        );
        let shares_line = self
            .open
            .last()
            .is_some_and(|outer| outer.anchor >= first.start && outer.anchor < span.start);
        if first.start >= self.done && span.start - first.start <= MAX_PREFIX_BYTES && !shares_line
        {
            span.start = first.start;
        }
        if let Some(rest) = self.text.as_str().get(span.end..last.end) {
            let after = rest.trim_start_matches([';', ',', ')', ' ', '\t']);
            let is_comment = rest.len() <= 2 * MAX_PREFIX_BYTES
                && ["//", "/*", "#"].iter().any(|mark| after.starts_with(mark));
            span.end += if is_comment {
                rest.len()
            } else {
                rest.len() - after.len()
            };
        }
    }

    /// Gives the text up to `end` to the innermost open declaration.
    fn emit_until(&mut self, end: usize) {
        if end <= self.done {
            return;
        }
        let span = trim(self.text, std::mem::replace(&mut self.done, end)..end);
        let is_closing = |line: &str| line.trim() == "end" || !line.contains(char::is_alphanumeric);
        if self.text[span.clone()].lines().all(is_closing) {
            return;
        }
        match self.open.last() {
            None => self.emit_blocks(span, usize::MAX),
            Some(_) if span.len() > MAX_UNIT_BYTES => self.emit_blocks(span, BLOCK_LINES),
            Some(_) => self.emit(span),
        }
    }

    /// Blocks end at a blank line where there is one in their second half.
    fn emit_blocks(&mut self, span: Span, most_lines: usize) {
        let (mut start, mut rows, mut pause) = (span.start, 0, None);
        for row in self.text.rows(span.clone(), TEXT_BLOCK_BYTES - 4) {
            while row.end - start > TEXT_BLOCK_BYTES || rows == most_lines {
                let end = pause.take().unwrap_or(row.start);
                self.emit(trim(self.text, start..end));
                (start, rows) = (end, 0);
            }
            if row.is_empty()
                && row.start - start > TEXT_BLOCK_BYTES / 2
                && most_lines == usize::MAX
            {
                pause = Some(row.start);
            }
            rows += 1;
        }
        self.emit(trim(self.text, start..span.end));
    }

    fn emit(&mut self, span: Span) {
        if span.is_empty() {
            return;
        }
        let lines = self.text.lines_of(&span);
        let own = self.open.last();
        let opening = own.filter(|own| span.contains(&own.anchor));
        // A member is named after its owner alone, however deep that owner is.
        let names: Vec<_> = self
            .open
            .iter()
            .rev()
            .take(2)
            .map(|open| open.name.as_str())
            .collect();
        let name = match names[..] {
            [member, owner] if !member.contains('.') => {
                format!("{}.{member}", owner.rsplit('.').next().unwrap_or(owner))
            }
            [name, ..] => name.to_owned(),
            [] => String::new(),
        };
        self.units.push(Unit {
            name,
            kind: own.map_or(Kind::Text, |own| own.kind),
            anchor: opening.map_or(span.start, |own| own.anchor),
            headers: self
                .open
                .iter()
                .map(|open| open.anchor)
                .filter(|&anchor| anchor < span.start)
                .collect(),
            bases: opening.map(|own| own.bases.clone()).unwrap_or_default(),
            opens: opening.is_some(),
            span,
            lines,
        });
    }
}

/// Drops blank lines at both ends, and keeps the first line's indentation.
fn trim(text: &Text, span: Span) -> Span {
    let source = &text[span.clone()];
    let blank = source.len() - source.trim_start().len();
    let start = source[..blank].rfind('\n').map_or(0, |at| at + 1);
    let content = source.trim_end().len();
    let end = if content == 0 {
        start
    } else {
        source[content..]
            .find('\n')
            .map_or(source.len(), |at| content + at)
    };
    span.start + start..span.start + end
}
