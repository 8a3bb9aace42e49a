//! Cuts any text where its indentation and blank lines say, and names each block by its first line.

use crate::lines::{LineRange, Span, Text, clip};
use crate::syntax::lexicon::Lexicon;
use crate::syntax::shape;
use crate::syntax::symbol::{Declaration, Kind, Name};
use crate::words::leading_identifier;

const MAX_TITLE_BYTES: usize = 60;
/// Paragraphs are joined until they have this much, so that no unit is a scrap.
const MIN_BYTES: usize = 400;
/// A longer block is cut again, at the next indentation inside it.
const MAX_WHOLE_LINES: usize = 80;
const MAX_DEPTH: usize = 6;
/// Text with no blank lines and no indentation is cut at this size.
const MAX_FLAT_BYTES: usize = 3_000;
const MAX_COMMENT_LINES: usize = 40;

pub(in crate::syntax) fn blocks(text: &Text, lexicon: Lexicon) -> Vec<Declaration> {
    Cutter::cut(text, lexicon, false)
}

/// In code, a block whose first line has the shape of a definition goes by the name in that.
pub(in crate::syntax) fn code_blocks(text: &Text, lexicon: Lexicon) -> Vec<Declaration> {
    Cutter::cut(text, lexicon, true)
}

/// The start of the first line of `span`, as a name.
pub(super) fn first_line_name(text: &Text, span: Span) -> Name {
    let line = clip(&text[span.clone()], 2 * MAX_TITLE_BYTES)
        .lines()
        .next()
        .unwrap_or_default();
    let mut title = clip(line.trim(), MAX_TITLE_BYTES);
    if title.len() < line.trim().len() {
        title = title
            .rsplit_once(' ')
            .map_or(title, |(whole_words, _)| whole_words);
    }
    let start = span.start + line.len() - line.trim_start().len();
    let title = title.trim_end_matches([' ', '{', '(', ',', ';', ':']);
    Name::plain(title, start..start + title.len())
}

/// Where the comments start that stand directly above the line at `offset`, if that opens its line.
pub(super) fn with_comments_above(text: &Text, offset: usize, lexicon: Lexicon) -> usize {
    let line = text.line_at(offset);
    let above = (1..line).rev().take(MAX_COMMENT_LINES);
    let comments = above.take_while(|&number| lexicon.is_comment_line(text.line(number)));
    comments
        .last()
        .map_or(offset, |first| text.line_span(first).start)
}

struct Cutter<'a> {
    text: &'a Text,
    lexicon: Lexicon,
    is_code: bool,
    found: Vec<Declaration>,
}

/// A line at the margin, with what is indented under it and what closes it, or else a paragraph.
struct Block {
    lines: LineRange,
    has_body: bool,
}

impl<'a> Cutter<'a> {
    fn cut(text: &'a Text, lexicon: Lexicon, is_code: bool) -> Vec<Declaration> {
        let mut cutter = Self {
            text,
            lexicon,
            is_code,
            found: Vec::new(),
        };
        let all = LineRange {
            start: 1,
            end: text.line_count(),
        };
        cutter.cut_lines(all, 0);
        cutter.found
    }

    fn cut_lines(&mut self, lines: LineRange, depth: usize) {
        let mut blocks = self.blocks_in(lines);
        blocks.dedup_by(|next, first| {
            let are_scraps = self.is_scrap(first) && !(self.is_code && next.has_body);
            if are_scraps {
                first.lines.end = next.lines.end;
                first.has_body = next.has_body;
            }
            are_scraps
        });
        for block in blocks {
            let Some(head) = self.declare(&block) else {
                continue;
            };
            if block.has_body && block.lines.count() > MAX_WHOLE_LINES && depth < MAX_DEPTH {
                self.cut_body(head, block.lines.end, depth);
            }
        }
    }

    /// Cuts the lines that are indented under `head`.
    fn cut_body(&mut self, head: usize, last: usize, depth: usize) {
        let is_inside = |line: &usize| self.indent(*line) > self.indent(head);
        let start = (head..=last).find(is_inside);
        if let Some((start, end)) = start.zip((head..=last).rfind(is_inside)) {
            self.cut_lines(LineRange { start, end }, depth + 1);
        }
    }

    fn is_scrap(&self, block: &Block) -> bool {
        !(self.is_code && block.has_body) && self.text.span_of(block.lines).len() < MIN_BYTES
    }

    fn blocks_in(&self, lines: LineRange) -> Vec<Block> {
        let numbers = lines.start..=lines.end;
        let margin = numbers.clone().filter_map(|line| self.indent(line)).min();
        let mut blocks: Vec<Block> = Vec::new();
        for line in numbers.filter(|&line| self.indent(line).is_some()) {
            let is_inside = self.indent(line) > margin;
            match blocks.last_mut() {
                Some(open) if is_inside || self.continues(open, line) => {
                    open.lines.end = line;
                    open.has_body |= is_inside;
                }
                _ => blocks.push(Block {
                    lines: LineRange::single(line),
                    has_body: false,
                }),
            }
        }
        blocks
    }

    /// Whether a line at the margin belongs to the block before it.
    fn continues(&self, block: &Block, line: usize) -> bool {
        let code = self.text.line(line).trim();
        let closes = code.starts_with(['{', '}', ')', ']'])
            || code.starts_with("</")
            || ["end", "else", "begin", "fi", "done"].iter().any(|word| {
                let first = leading_identifier(code);
                first.eq_ignore_ascii_case(word) || *word == "end" && first.starts_with("end")
            });
        let is_same_paragraph = !block.has_body
            && block.lines.end + 1 == line
            && self.text.span_of(block.lines).len() < MAX_FLAT_BYTES;
        closes && (block.has_body || block.lines.end + 1 == line) || is_same_paragraph
    }

    /// `None` for a blank line.
    fn indent(&self, line: usize) -> Option<usize> {
        self.text
            .line(line)
            .bytes()
            .position(|byte| !byte.is_ascii_whitespace())
    }

    /// Returns the line that names the block, if it has any words.
    fn declare(&mut self, block: &Block) -> Option<usize> {
        let lines = block.lines.start..=block.lines.end;
        let has_words = |line: &usize| {
            clip(self.text.line(*line).trim(), MAX_TITLE_BYTES).contains(char::is_alphanumeric)
        };
        let mut with_words = lines.filter(has_words);
        let first = with_words.clone().next()?;
        let is_comment = |line: &usize| self.lexicon.is_comment_line(self.text.line(*line));
        let head = with_words.find(|line| !is_comment(line)).unwrap_or(first);
        let line = self.text.line_span(head);
        let definition =
            shape::definition(&self.text[line.clone()]).filter(|_| self.is_code && block.has_body);
        let (kind, name) = match definition {
            Some(found) => {
                let span = line.start + found.name.start..line.start + found.name.end;
                (found.kind, Name::plain(&self.text[span.clone()], span))
            }
            None => (
                Kind::Text,
                first_line_name(self.text, line.start + self.indent(head)?..line.end),
            ),
        };
        self.found
            .push(Declaration::new(kind, name, self.text.span_of(block.lines)));
        Some(head)
    }
}
