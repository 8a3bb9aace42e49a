//! Finds the sections of a Markdown or reStructuredText document.

use super::symbol::{Declaration, Kind, Name};
use crate::lines::{Text, clip};

const MAX_TITLE_BYTES: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Markup {
    /// `# Title`, or a title underlined with `=` or `-`. Neither counts in a code fence.
    Markdown,
    /// A title underlined with any punctuation, and perhaps overlined.
    Underlined,
}

struct Heading<'a> {
    title: &'a str,
    /// The line of the title.
    line: usize,
    is_overlined: bool,
    /// Lower for a heading further out.
    level: usize,
}

/// Each section runs from its heading to the next one that is as far out.
pub(super) fn sections(markup: Markup, text: &Text) -> Vec<Declaration> {
    let headings = match markup {
        Markup::Markdown => markdown_headings(text),
        Markup::Underlined => underlined_headings(text),
    };
    let mut sections: Vec<Declaration> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    for heading in &headings {
        let first_line = heading.line - usize::from(heading.is_overlined);
        let start = text.line_span(first_line).start;
        while let Some(ended) = open.pop_if(|&mut at| headings[at].level >= heading.level) {
            sections[ended].span.end = text[0..start].trim_end().len();
        }
        open.push(sections.len());
        let title = clip(heading.title, MAX_TITLE_BYTES);
        sections.push(Declaration {
            name: Name::plain(title, text.line_span(heading.line)),
            kind: Kind::Section,
            span: start..text.as_str().len(),
            bases: Vec::new(),
        });
    }
    for unended in open {
        sections[unended].span.end = text.as_str().trim_end().len();
    }
    sections
}

fn markdown_headings(text: &Text) -> Vec<Heading<'_>> {
    let mut headings = Vec::new();
    let mut open_fence: Option<&str> = None;
    for number in 1..=text.line_count() {
        match (open_fence, fence(text.line(number))) {
            (None, None) => headings.extend(markdown_heading(text, number)),
            (None, Some(fence)) => open_fence = Some(fence),
            (Some(open), Some(fence)) if fence.starts_with(open) => open_fence = None,
            (Some(_), _) => {}
        }
    }
    headings
}

/// The run of three or more backticks or tildes that a line starts with.
fn fence(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let mark = line.chars().next().filter(|c| "`~".contains(*c))?;
    let length = line.len() - line.trim_start_matches(mark).len();
    (length >= 3).then(|| &line[..length])
}

fn markdown_heading(text: &Text, number: usize) -> Option<Heading<'_>> {
    let line = text.line(number);
    let after_hashes = line.trim_start_matches('#');
    let (title, level) = if after_hashes.len() < line.len() && after_hashes.starts_with(' ') {
        let title = after_hashes.trim_end().trim_end_matches('#');
        (title, line.len() - after_hashes.len())
    } else if !line_or_blank(text, number - 1).trim().is_empty() || rule(line).is_some() {
        return None;
    } else {
        match rule(line_or_blank(text, number + 1))? {
            '=' => (line, 1),
            '-' => (line, 2),
            _ => return None,
        }
    };
    (!title.trim().is_empty()).then_some(Heading {
        title: title.trim(),
        line: number,
        is_overlined: false,
        level,
    })
}

/// A style of underline gets its level from the order in which the styles first appear.
fn underlined_headings(text: &Text) -> Vec<Heading<'_>> {
    let mut headings = Vec::new();
    let mut styles = Vec::new();
    for number in 1..text.line_count() {
        let title = text.line(number);
        let above = line_or_blank(text, number - 1);
        let below = text.line(number + 1);
        let Some(mark) = rule(below) else { continue };
        let is_overlined = above == below;
        let stands_alone = is_overlined || above.trim().is_empty();
        if !stands_alone || title.trim().is_empty() || rule(title).is_some() {
            continue;
        }
        let style = (mark, is_overlined);
        if !styles.contains(&style) {
            styles.push(style);
        }
        headings.push(Heading {
            title: title.trim(),
            line: number,
            is_overlined,
            level: styles.iter().take_while(|known| **known != style).count(),
        });
    }
    headings
}

/// The mark that a line such as `-----` consists of.
fn rule(line: &str) -> Option<char> {
    let line = line.trim_end();
    let mark = line.chars().next()?;
    let is_rule = line.len() >= 3 && "=-~^\"'`#*+:._".contains(mark);
    (is_rule && line.chars().all(|c| c == mark)).then_some(mark)
}

fn line_or_blank(text: &Text, number: usize) -> &str {
    if (1..=text.line_count()).contains(&number) {
        text.line(number)
    } else {
        ""
    }
}
