//! The targets and variables of a Makefile, and the stages of a Dockerfile.

use super::blocks::with_comments_above;
use crate::lines::{Span, Text, clip};
use crate::syntax::lexicon::Lexicon;
use crate::syntax::naming::MAX_NAME_BYTES;
use crate::syntax::symbol::{Declaration, Kind, Name};

pub(in crate::syntax) fn makefile(text: &Text, lexicon: Lexicon) -> Vec<Declaration> {
    let mut found: Vec<Declaration> = Vec::new();
    let mut is_open = false;
    let mut is_in_define = false;
    let mut previous = "";
    for number in 1..=text.line_count() {
        let line = text.line_span(number);
        let code = &text[line.clone()];
        let continues = is_in_define || previous.ends_with('\\') || code.starts_with('\t');
        let is_between = code.trim().is_empty()
            || ["#", "if", "else", "endif"]
                .iter()
                .any(|it| code.starts_with(it))
                && rule_or_variable(code).is_none();
        if continues {
            if let Some(last) = found
                .last_mut()
                .filter(|_| is_open && !code.trim().is_empty())
            {
                last.span.end = line.end;
            }
        } else if !is_between {
            let head = rule_or_variable(code);
            is_open = head.is_some();
            found.extend(head.map(|(kind, name)| {
                let span = with_comments_above(text, line.start, lexicon)..line.end;
                Declaration::new(
                    kind,
                    name_in(text, line.start + name.start..line.start + name.end),
                    span,
                )
            }));
        }
        is_in_define = code.starts_with("define ") || is_in_define && !code.starts_with("endef");
        previous = code;
    }
    found
}

/// What a line of a Makefile declares, and where the name stands in it.
fn rule_or_variable(line: &str) -> Option<(Kind, Span)> {
    if let Some(name) = line.strip_prefix("define ") {
        let start = "define ".len();
        return Some((Kind::Function, start..start + name.split(' ').next()?.len()));
    }
    let mark = line.find([':', '=', '#', ';'])?;
    let head = line[..mark].trim_end_matches([' ', '\t', '?', '+', '!']);
    let is_special = head.starts_with('.') && head[1..].starts_with(char::is_uppercase);
    let is_directive = head.starts_with("ifeq")
        || head.starts_with("ifneq")
        || head.starts_with("$(") && !head.contains(')');
    if head.is_empty() || is_special || is_directive || line[mark..].starts_with(['#', ';']) {
        None
    } else if line[mark..].trim_start_matches(':').starts_with('=') {
        let name = head.rsplit(' ').next()?;
        Some((Kind::Variable, head.len() - name.len()..head.len()))
    } else {
        Some((
            Kind::Function,
            head.len() - head.trim_start().len()..head.len(),
        ))
    }
}

/// A stage goes by its own name, or else by its image.
pub(in crate::syntax) fn dockerfile(text: &Text, lexicon: Lexicon) -> Vec<Declaration> {
    let mut stages: Vec<Declaration> = Vec::new();
    let end = text.as_str().trim_end().len();
    for number in 1..=text.line_count() {
        let line = text.line_span(number);
        let code = text[line.clone()].trim_end();
        let is_from = code
            .get(.."FROM ".len())
            .is_some_and(|it| it.eq_ignore_ascii_case("FROM "));
        if !is_from || code.contains(" import ") {
            continue;
        }
        let start = with_comments_above(text, line.start, lexicon);
        if let Some(before) = stages.last_mut() {
            before.span.end = text[0..start].trim_end().len();
        }
        let last_word = code.rfind(' ').map_or(0, |space| space + 1);
        let name = name_in(text, line.start + last_word..line.start + code.len());
        stages.push(Declaration::new(Kind::Section, name, start..end));
    }
    stages
}

fn name_in(text: &Text, span: Span) -> Name {
    Name::plain(clip(&text[span.clone()], MAX_NAME_BYTES), span)
}
