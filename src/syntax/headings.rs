//! Finds the sections of a Markdown or reStructuredText document.

use super::{Declaration, Kind};
use crate::lines::{Text, clip};

const MAX_TITLE_BYTES: usize = 120;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Markup {
    /// `# Title`, or a title underlined with `=` or `-`; neither counts in a code fence.
    Markdown,
    /// A title underlined with any punctuation, and perhaps overlined.
    Underlined,
}

/// Each section runs from its heading to the next heading of any level.
pub(super) fn sections(markup: Markup, text: &Text) -> Vec<Declaration> {
    let is_rule = |line: &str| {
        let marks = if markup == Markup::Markdown {
            "=-"
        } else {
            "=-~^\"'`#*+:._"
        };
        line.trim_end().len() >= 3
            && marks
                .chars()
                .any(|mark| line.trim_end().chars().all(|c| c == mark))
    };
    let line_or_blank = |n: usize| {
        if (1..=text.line_count()).contains(&n) {
            text.line(n)
        } else {
            ""
        }
    };
    let mut sections: Vec<Declaration> = Vec::new();
    let mut fence: Option<&str> = None;
    for n in 1..=text.line_count() {
        let line = text.line(n);
        if markup == Markup::Markdown {
            match (
                fence,
                ["```", "~~~"]
                    .into_iter()
                    .find(|mark| line.trim_start().starts_with(mark)),
            ) {
                (None, mark @ Some(_)) => fence = mark,
                (open @ Some(_), mark) if open == mark => fence = None,
                _ => {}
            }
        }
        let overlined = markup == Markup::Underlined
            && is_rule(line_or_blank(n - 1))
            && line_or_blank(n - 1) == line_or_blank(n + 1);
        let stands_alone = overlined || line_or_blank(n - 1).trim().is_empty();
        let hashed = line
            .strip_prefix('#')
            .and_then(|rest| rest.trim_start_matches('#').strip_prefix(' '));
        let title = match hashed {
            Some(title) if markup == Markup::Markdown => title.trim_end().trim_end_matches('#'),
            _ if stands_alone && !is_rule(line) && is_rule(line_or_blank(n + 1)) => line,
            _ => continue,
        };
        if fence.is_some() || title.trim().is_empty() {
            continue;
        }
        let start = text.line_span(n - usize::from(overlined)).start;
        if let Some(previous) = sections.last_mut() {
            previous.span.end = start;
        }
        let (name, span) = (
            clip(title.trim(), MAX_TITLE_BYTES).into(),
            start..text.as_str().len(),
        );
        sections.push(Declaration {
            name,
            kind: Kind::Value,
            span,
            anchor: text.line_span(n).start,
            bases: Vec::new(),
        });
    }
    sections
}
