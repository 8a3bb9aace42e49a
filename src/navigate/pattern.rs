//! A *pattern* is a regular expression as ripgrep reads it, matched a line at a time.

use std::path::Path;

use grep_matcher::{LineMatchKind, Matcher};
use grep_regex::{RegexMatcher, RegexMatcherBuilder};

use crate::code::excerpt::ROW_BYTES;
use crate::lines::Span;
use crate::syntax::shape;
use crate::workspace::{Skim, text_of};

#[derive(Debug, thiserror::Error)]
#[error("bad pattern: {cause}. -F takes it as plain text")]
pub struct PatternError {
    cause: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Case {
    #[default]
    Sensitive,
    Ignored,
    /// Ignored unless the pattern has a capital.
    Smart,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct PatternOptions {
    pub case: Case,
    pub whole_words: bool,
    pub is_plain_text: bool,
}

#[derive(Clone, Debug)]
pub struct Pattern(RegexMatcher);

impl Pattern {
    /// It matches where any of `alternatives` does.
    pub fn new(alternatives: &[String], options: PatternOptions) -> Result<Self, PatternError> {
        let built = RegexMatcherBuilder::new()
            .case_insensitive(options.case == Case::Ignored)
            .case_smart(options.case == Case::Smart)
            .word(options.whole_words)
            .fixed_strings(options.is_plain_text)
            .multi_line(true)
            .line_terminator(Some(b'\n'))
            .build_many(alternatives);
        built.map(Self).map_err(|error| {
            // The lines before the last draw the pattern, with a mark under the fault.
            let message = error.to_string();
            let cause = message.lines().last().unwrap_or_default();
            let cause = cause.trim_start_matches("error: ").to_owned();
            PatternError { cause }
        })
    }

    /// The lines of `text` that match, without their LFs.
    pub(super) fn lines<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = Span> {
        let mut from = 0;
        std::iter::from_fn(move || {
            while from < text.len() {
                let candidate = self.0.find_candidate_line(&text[from..]).ok()??;
                let (LineMatchKind::Confirmed(at) | LineMatchKind::Candidate(at)) = candidate;
                let start =
                    memchr::memrchr(b'\n', &text[from..from + at]).map_or(from, |it| from + it + 1);
                let end = memchr::memchr(b'\n', &text[from + at..])
                    .map_or(text.len(), |it| from + at + it);
                from = end + 1;
                let is_sure = matches!(candidate, LineMatchKind::Confirmed(_));
                // An empty pattern also matches after the last LF, where there is no line.
                if start < text.len() && (is_sure || self.0.is_match(&text[start..end]) == Ok(true))
                {
                    return Some(start..end);
                }
            }
            None
        })
    }

    /// The matches within one `line` of `text`.
    pub(super) fn matches(&self, text: &[u8], line: &Span) -> Vec<Span> {
        let mut matches = Vec::new();
        let Ok(()) = self.0.find_iter(&text[line.clone()], |found| {
            matches.push(line.start + found.start()..line.start + found.end());
            true
        }) else {
            unreachable!("a regular expression cannot fail once it is built");
        };
        matches
    }
}

/// What a scan keeps of a file.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Count {
    pub lines: usize,
    /// About what those lines take when they are printed.
    pub bytes: usize,
    /// A match is in a name, on a line with the shape of its definition.
    pub has_definition: bool,
}

pub(super) struct PatternScan {
    /// Each thread has a copy, and with it its own working memory.
    pattern: Pattern,
    /// The start of a line that is longer than a piece, or that ends its file with no LF.
    unfinished: Vec<u8>,
    count: Count,
}

impl PatternScan {
    pub fn new(pattern: &Pattern) -> Self {
        Self {
            pattern: pattern.clone(),
            unfinished: Vec::new(),
            count: Count::default(),
        }
    }

    fn count_lines(&mut self, text: &[u8]) {
        // A pattern must find here what it finds in the text that is printed.
        let text = text_of(text);
        let text = text.as_bytes();
        for line in self.pattern.lines(text) {
            self.count.lines += 1;
            self.count.bytes += text[line.clone()].trim_ascii().len().min(ROW_BYTES);
            if !self.count.has_definition && shape::name_defined_at(text, &line).is_some() {
                let mut matches = self.pattern.matches(text, &line).into_iter();
                self.count.has_definition = matches.any(|it| shape::is_definition_at(text, &it));
            }
        }
    }
}

impl Skim for PatternScan {
    type Summary = Count;

    fn feed(&mut self, text: &[u8]) {
        let (whole_lines, rest) =
            text.split_at(memchr::memrchr(b'\n', text).map_or(0, |at| at + 1));
        if self.unfinished.is_empty() {
            self.count_lines(whole_lines);
        } else if !whole_lines.is_empty() {
            let mut joined = std::mem::take(&mut self.unfinished);
            joined.extend(whole_lines);
            self.count_lines(&joined);
        }
        self.unfinished.extend(rest);
    }

    fn finish(&mut self, _: &Path) -> Count {
        let last_line = std::mem::take(&mut self.unfinished);
        self.count_lines(&last_line);
        std::mem::take(&mut self.count)
    }
}
