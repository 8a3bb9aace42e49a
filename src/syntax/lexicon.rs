//! A language's *lexicon* is how it writes comments and strings. That is enough to find them
//! without a parser, and is the one rule for what a comment is.

use memchr::{memchr, memchr3, memchr3_iter, memmem};

use crate::lines::Span;
use crate::words::is_identifier_byte;

/// No character literal that could hold a quote is longer: `'\''`, `'é'`.
const MAX_CHARACTER_BYTES: usize = 6;

#[derive(Clone, Copy, Debug)]
pub struct Lexicon {
    pub(super) line_comments: &'static [&'static str],
    /// What opens one, and what closes it.
    pub(super) block_comment: Option<(&'static str, &'static str)>,
    /// Tried in order, so `"""` stands before `"`.
    pub(super) quotes: &'static [Quote],
    /// `<<END` opens a string that runs to the line `END`.
    pub(super) has_heredocs: bool,
}

/// One way to write a string.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quote {
    /// What must stand before it: the `r` of `r"…"`.
    prefix: &'static str,
    open: &'static str,
    close: &'static str,
    escapes: Escapes,
    extent: Extent,
}

/// What a backslash escapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Escapes {
    Anything,
    Nothing,
    /// Only a quote that the string plainly goes on after. MySQL writes `'O\'Brien'`, and others `'C:\'`.
    InnerQuote,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Extent {
    /// If it does not close at once it is no literal, but a lifetime or the like.
    Character,
    Line,
    Lines,
}

impl Quote {
    pub const CHARACTER: Self = Self::new("'", Extent::Character);
    pub const SINGLE: Self = Self::new("'", Extent::Line);
    pub const DOUBLE: Self = Self::new("\"", Extent::Line);
    pub const SQL: Self = Self {
        escapes: Escapes::InnerQuote,
        ..Self::long("'")
    };

    const fn new(mark: &'static str, extent: Extent) -> Self {
        Self {
            prefix: "",
            open: mark,
            close: mark,
            escapes: Escapes::Anything,
            extent,
        }
    }

    /// A string that may run over several lines.
    pub const fn long(mark: &'static str) -> Self {
        Self::new(mark, Extent::Lines)
    }

    /// A long string in which a backslash is only a backslash.
    pub const fn raw(prefix: &'static str, open: &'static str, close: &'static str) -> Self {
        Self {
            prefix,
            open,
            close,
            escapes: Escapes::Nothing,
            extent: Extent::Lines,
        }
    }

    fn opens_at(&self, text: &[u8], at: usize) -> bool {
        text[at..].starts_with(self.open.as_bytes()) && text[..at].ends_with(self.prefix.as_bytes())
    }

    /// Whether a backslash escapes the first byte of `rest`.
    fn is_escape(&self, rest: &[u8]) -> bool {
        match (self.escapes, rest) {
            (Escapes::Anything, _) => true,
            (Escapes::InnerQuote, [b'\'', next, ..]) => {
                next.is_ascii_alphanumeric() || *next == b'\''
            }
            _ => false,
        }
    }

    /// Where a string whose content starts at `from` ends. One that is never closed runs as far
    /// as it may, so that no text is searched twice.
    fn end(&self, text: &[u8], from: usize) -> Option<usize> {
        let limit = match self.extent {
            Extent::Character => text.len().min(from + MAX_CHARACTER_BYTES),
            Extent::Line | Extent::Lines => text.len(),
        };
        let close = self.close.as_bytes();
        let mut at = from;
        while at < limit
            && let Some(offset) = memchr3(close[0], b'\\', b'\n', &text[at..limit])
        {
            at += offset;
            match text[at] {
                b'\\' if self.is_escape(&text[at + 1..]) => at += 1,
                b'\n' if self.extent == Extent::Line => return Some(at),
                _ if text[at..].starts_with(close) => return Some(at + close.len()),
                _ => {}
            }
            at += 1;
        }
        (self.extent != Extent::Character).then_some(text.len())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegionKind {
    Comment,
    String,
}

/// A comment or a string, with the marks around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub kind: RegionKind,
    pub span: Span,
}

impl Lexicon {
    /// `text` with spaces for its comments, and for what is between the ends of its strings. Every
    /// other byte stays in its place.
    pub(super) fn blank_out(self, text: &str) -> String {
        let mut code = String::with_capacity(text.len());
        for Region { kind, span } in self.regions(text) {
            code.push_str(&text[code.len()..span.start]);
            let last = span.len() - 1;
            code.extend(text[span].bytes().enumerate().map(|(at, byte)| match byte {
                b'\n' => '\n',
                _ if kind == RegionKind::String && (at == 0 || at == last) => '"',
                _ => ' ',
            }));
        }
        code.push_str(&text[code.len()..]);
        code
    }

    /// The strings of `text`, and each of `marks` that is in no string or comment, in order.
    pub(super) fn tokens(self, text: &str, marks: &'static [u8]) -> impl Iterator<Item = Span> {
        let end = Region {
            kind: RegionKind::Comment,
            span: text.len()..text.len(),
        };
        let mut done = 0;
        self.regions(text)
            .chain([end])
            .flat_map(move |Region { kind, span }| {
                let before = std::mem::replace(&mut done, span.end)..span.start;
                let marked = before.filter(|&at| marks.contains(&text.as_bytes()[at]));
                marked
                    .map(|at| at..at + 1)
                    .chain((kind == RegionKind::String).then_some(span))
            })
    }

    /// Whether `text` opens more brackets than it closes, outside its strings and comments.
    pub(super) fn leaves_brackets_open(self, text: &str) -> bool {
        let count = |[a, b, c]: [u8; 3]| memchr3_iter(a, b, c, text.as_bytes()).count();
        if count(*b"([{") == count(*b")]}") {
            return false;
        }
        let step = |token: Span| match text.as_bytes()[token.start] {
            b'(' | b'[' | b'{' => 1,
            b')' | b']' | b'}' => -1,
            _ => 0,
        };
        self.tokens(text, b"()[]{}").map(step).sum::<isize>() > 0
    }

    /// The comments and strings of `text`, in order. It takes time in proportion to the text.
    pub fn regions(self, text: &str) -> impl Iterator<Item = Region> {
        let text = text.as_bytes();
        let may_open = self.opening_bytes();
        let mut at = 0;
        std::iter::from_fn(move || {
            loop {
                let mut rest = text[at..].iter();
                at += rest.position(|&byte| may_open[usize::from(byte)])?;
                if let Some(region) = self.region_at(text, at) {
                    at = region.span.end;
                    return Some(region);
                }
                at += 1;
            }
        })
    }

    /// Whether a line is a comment, as far as that line alone can show.
    pub fn is_comment_line(&self, line: &str) -> bool {
        let line = line.trim_ascii().as_bytes();
        let continues_block = self.block_comment.is_some_and(|(open, close)| {
            line.starts_with(open.as_bytes())
                || line.starts_with(close.as_bytes())
                || line.starts_with(b"* ")
                || line == b"*"
        });
        continues_block || self.opens_line_comment(line, 0)
    }

    fn opening_bytes(&self) -> [bool; 256] {
        let marks = (self.line_comments.iter().copied())
            .chain(self.block_comment.map(|(open, _)| open))
            .chain(self.quotes.iter().map(|quote| quote.open))
            .chain(self.has_heredocs.then_some("<<"));
        let mut may_open = [false; 256];
        for mark in marks {
            may_open[usize::from(mark.as_bytes()[0])] = true;
        }
        may_open
    }

    fn region_at(&self, text: &[u8], at: usize) -> Option<Region> {
        let (kind, end) = match self.end_of_comment(text, at) {
            Some(end) => (RegionKind::Comment, end),
            None => (RegionKind::String, self.end_of_string(text, at)?),
        };
        Some(Region {
            kind,
            span: at..end,
        })
    }

    fn end_of_comment(&self, text: &[u8], at: usize) -> Option<usize> {
        if let Some((open, close)) = self.block_comment
            && text[at..].starts_with(open.as_bytes())
        {
            let inside = at + open.len();
            let length = memmem::find(&text[inside..], close.as_bytes());
            return Some(length.map_or(text.len(), |length| inside + length + close.len()));
        }
        self.opens_line_comment(text, at)
            .then(|| end_of_line(text, at))
    }

    fn opens_line_comment(&self, text: &[u8], at: usize) -> bool {
        let rest = &text[at..];
        // A `#` is something else in `$#`, `a#b` and PHP's `#[Attribute]`.
        if rest.starts_with(b"#")
            && (rest.starts_with(b"#[") || at > 0 && !text[at - 1].is_ascii_whitespace())
        {
            return false;
        }
        let mut marks = self.line_comments.iter();
        marks.any(|mark| rest.starts_with(mark.as_bytes()))
    }

    fn end_of_string(&self, text: &[u8], at: usize) -> Option<usize> {
        match self.quotes.iter().find(|quote| quote.opens_at(text, at)) {
            Some(quote) => quote.end(text, at + quote.open.len()),
            None if self.has_heredocs => end_of_heredoc(text, at),
            None => None,
        }
    }
}

fn end_of_line(text: &[u8], from: usize) -> usize {
    memchr(b'\n', &text[from..]).map_or(text.len(), |length| from + length)
}

/// For `<<END`, `<<~'END'` and `<<<END`. A name in lower case, or after a number, is a shift's.
fn end_of_heredoc(text: &[u8], at: usize) -> Option<usize> {
    let mut rest = text[at..].strip_prefix(b"<<")?;
    for optional in [b"<~-".as_slice(), b"'\""] {
        if rest.first().is_some_and(|byte| optional.contains(byte)) {
            rest = &rest[1..];
        }
    }
    let in_name = rest.iter().take_while(|byte| is_identifier_byte(byte));
    let name = &rest[..in_name.count()];
    let is_in_capitals =
        name.len() > 1 && name[0].is_ascii_uppercase() && !name.iter().any(u8::is_ascii_lowercase);
    if !is_in_capitals || text[..at].last().is_some_and(u8::is_ascii_digit) {
        return None;
    }
    let mut end = end_of_line(text, at);
    while end < text.len() {
        let start = end + 1;
        end = end_of_line(text, start);
        let after_name = text[start..end].trim_ascii_start().strip_prefix(name);
        if after_name.is_some_and(|rest| !rest.first().is_some_and(is_identifier_byte)) {
            break;
        }
    }
    Some(end)
}
