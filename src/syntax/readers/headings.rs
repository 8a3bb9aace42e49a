//! Finds the sections of a Markdown or reStructuredText document.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::lines::{Text, clip};
use crate::syntax::lexicon::Lexicon;
use crate::syntax::symbol::{Declaration, Kind, Name};

const MAX_TITLE_BYTES: usize = 120;

pub(in crate::syntax) fn markdown(text: &Text, _: Lexicon) -> Vec<Declaration> {
    sections(&markdown_headings(text), text)
}

/// A title is underlined with any punctuation, and perhaps overlined.
pub(in crate::syntax) fn underlined(text: &Text, _: Lexicon) -> Vec<Declaration> {
    sections(&underlined_headings(text), text)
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
fn sections(headings: &[Heading], text: &Text) -> Vec<Declaration> {
    let mut sections: Vec<Declaration> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    for heading in headings {
        let first_line = heading.line - usize::from(heading.is_overlined);
        let start = text.line_span(first_line).start;
        while let Some(ended) = open.pop_if(|&mut at| headings[at].level >= heading.level) {
            sections[ended].span.end = text[0..start].trim_end().len();
        }
        open.push(sections.len());
        let title = clip(heading.title, MAX_TITLE_BYTES);
        let name = Name::plain(title, text.line_span(heading.line));
        sections.push(Declaration::new(
            Kind::Section,
            name,
            start..text.as_str().len(),
        ));
    }
    for unended in open {
        sections[unended].span.end = text.as_str().trim_end().len();
    }
    sections
}

fn markdown_headings(text: &Text) -> Vec<Heading<'_>> {
    let parser = Parser::new_ext(text.as_str(), Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);
    let mut events = parser.into_offset_iter();
    let mut headings = Vec::new();
    while let Some((event, span)) = events.next() {
        let Event::Start(Tag::Heading { level, .. }) = event else {
            continue;
        };
        let inside = events
            .by_ref()
            .take_while(|(it, _)| !matches!(it, Event::End(TagEnd::Heading(_))));
        let written = inside
            .map(|(_, part)| part)
            .reduce(|a, b| a.start..a.end.max(b.end));
        if let Some(title) = written.and_then(|written| text[written].lines().next()) {
            headings.push(Heading {
                title: title.trim(),
                line: text.line_at(span.start),
                is_overlined: false,
                level: level as usize,
            });
        }
    }
    headings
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
