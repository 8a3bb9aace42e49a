//! A *unit* is a piece of a file that is ranked, judged and quoted as one: a function, a type
//! without its methods, or a block of the text between symbols.
//!
//! Every word of a file is in exactly one unit, so a syntax error costs precision, never text.

use super::symbol::{Kind, Symbol, SymbolId};
use crate::lines::{LineRange, Span, Text};

/// A larger unit would not fit a request, so it is cut into blocks of [`BLOCK_LINES`].
pub const MAX_UNIT_BYTES: usize = 24_000;
const BLOCK_LINES: usize = 16;
const BLOCK_BYTES: usize = 3_000;
/// A row ends between characters, so it may pass its width by all but one byte of a character.
const ROW_BYTES: usize = BLOCK_BYTES - 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unit {
    pub span: Span,
    pub lines: LineRange,
    /// The symbol that it is all or part of. Text between symbols has none.
    pub symbol: Option<SymbolId>,
    /// False for the later parts of a symbol: fields after a method, blocks after the first.
    pub holds_name: bool,
}

pub(super) fn units(symbols: &[Symbol], text: &Text) -> Vec<Unit> {
    let mut cutter = Cutter {
        text,
        symbols,
        open: Vec::new(),
        done: 0,
        units: Vec::new(),
    };
    // What stands directly in a module is imports and the like, as it is at the top of a file.
    for (at, symbol) in symbols.iter().enumerate() {
        if symbol.kind != Kind::Module && !symbol.kind.is_minor() {
            cutter.close_until(symbol.span.start);
            if !cutter.has_only_opened_keys(symbol.span.start) {
                cutter.give_to_innermost(symbol.span.start);
            }
            cutter.open.push(SymbolId(at));
        }
    }
    cutter.close_until(text.as_str().len());
    cutter.give_to_innermost(text.as_str().len());
    cutter.units
}

struct Cutter<'a> {
    text: &'a Text,
    symbols: &'a [Symbol],
    /// The symbols around `done`, outermost first.
    open: Vec<SymbolId>,
    /// The text before this is in units.
    done: usize,
    units: Vec<Unit>,
}

impl Cutter<'_> {
    fn close_until(&mut self, offset: usize) {
        while let Some(end) = self.open.last().map(|id| self.symbols[id.0].span.end)
            && end <= offset
        {
            self.give_to_innermost(end);
            self.open.pop();
        }
    }

    /// Whether the text up to `offset` only opens a key, as `jobs:` does. That says nothing by
    /// itself, and goes with the first key inside.
    fn has_only_opened_keys(&self, offset: usize) -> bool {
        self.open.last().is_some_and(|id| {
            let Symbol { kind, name, .. } = &self.symbols[id.0];
            *kind == Kind::Key && name.span.start >= self.done && offset - self.done < BLOCK_BYTES
        })
    }

    /// Makes units of the text up to `end`, for the innermost open symbol.
    fn give_to_innermost(&mut self, end: usize) {
        if end <= self.done {
            return;
        }
        let span = self.text.without_blank_lines(self.done..end);
        self.done = end;
        if self.text[span.clone()].lines().all(only_closes_a_block) {
            return;
        }
        if self.open.is_empty() {
            self.push_paragraphs(span);
        } else if span.len() > MAX_UNIT_BYTES {
            self.push_blocks(span);
        } else {
            self.push(span);
        }
    }

    /// Cuts loose text into blocks that end at a blank line, if their second half has one.
    fn push_paragraphs(&mut self, span: Span) {
        let mut start = span.start;
        let mut blank_line = None;
        for row in self.text.rows(span.clone(), ROW_BYTES) {
            while row.end - start > BLOCK_BYTES {
                let end = blank_line.take().unwrap_or(row.start);
                self.push(start..end);
                start = end;
            }
            if row.is_empty() && row.start - start > BLOCK_BYTES / 2 {
                blank_line = Some(row.start);
            }
        }
        self.push(start..span.end);
    }

    /// Cuts a very long declaration into blocks of a few lines.
    fn push_blocks(&mut self, span: Span) {
        let mut start = span.start;
        let mut rows = 0;
        for row in self.text.rows(span.clone(), ROW_BYTES) {
            if row.end - start > BLOCK_BYTES || rows == BLOCK_LINES {
                self.push(start..row.start);
                start = row.start;
                rows = 0;
            }
            rows += 1;
        }
        self.push(start..span.end);
    }

    fn push(&mut self, span: Span) {
        let span = self.text.without_blank_lines(span);
        if span.is_empty() {
            return;
        }
        let symbol = self.open.last().copied();
        let name_start = symbol.map(|id| self.symbols[id.0].name.span.start);
        self.units.push(Unit {
            lines: self.text.lines_of(&span),
            holds_name: name_start.is_some_and(|start| span.contains(&start)),
            symbol,
            span,
        });
    }
}

fn only_closes_a_block(line: &str) -> bool {
    line.trim() == "end" || !line.contains(char::is_alphanumeric)
}
