//! Languages that are only named blocks in braces: Terraform, and schemas such as protobuf's.

use super::blocks::with_comments_above;
use crate::lines::{Span, Text, clip};
use crate::syntax::lexicon::Lexicon;
use crate::syntax::shape::MAX_LINE_BYTES;
use crate::syntax::symbol::{Declaration, Kind, Name};
use crate::words::{identifiers, is_identifier_char};

#[rustfmt::skip]
const TYPE_KEYWORDS: &[&str] = &[
    "message", "enum", "service", "struct", "exception", "union", "type", "input", "interface",
    "model",
];

/// What a line declares, given how many braces are open before it.
type Head = fn(text: &Text, code: Span, depth: usize) -> Option<(Kind, Name)>;

pub(in crate::syntax) fn terraform(text: &Text, lexicon: Lexicon) -> Vec<Declaration> {
    read(text, lexicon, terraform_head)
}

pub(in crate::syntax) fn schema(text: &Text, lexicon: Lexicon) -> Vec<Declaration> {
    read(text, lexicon, schema_head)
}

/// A declaration ends with the first line after which no more brackets are open than before it.
fn read(text: &Text, lexicon: Lexicon, head: Head) -> Vec<Declaration> {
    let code = lexicon.blank_out(text.as_str());
    let mut found: Vec<Declaration> = Vec::new();
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut depth = 0usize;
    for line in text.line_spans() {
        let written = &code[line.clone()];
        let start = (text.as_str()).floor_char_boundary(line.end - written.trim_start().len());
        let first_part = start..start + clip(&text[start..line.end], MAX_LINE_BYTES).len();
        if let Some((kind, name)) = head(text, first_part, depth) {
            open.push((found.len(), depth));
            let span = with_comments_above(text, start, lexicon)..code.len();
            found.push(Declaration::new(kind, name, span));
        }
        depth += written.matches(['{', '[', '(']).count();
        depth = depth.saturating_sub(written.matches(['}', ']', ')']).count());
        let opens_below = code[line.end..].starts_with("\n{");
        while let Some((place, _)) = open.pop_if(|&mut (_, before)| depth <= before && !opens_below)
        {
            found[place].span.end = line.end;
        }
    }
    found
}

/// `resource "aws_vpc" "main" {` is `aws_vpc.main`, and `variable "zone" {` is `variable.zone`.
fn terraform_head(text: &Text, code: Span, depth: usize) -> Option<(Kind, Name)> {
    let head = text[code.clone()].split(['{', '=']).next()?.trim_end();
    let is_label = |c: char| is_identifier_char(c) || c == '-';
    let mut labels: Vec<&str> = head
        .split(|c| !is_label(c))
        .filter(|it| !it.is_empty())
        .collect();
    let own = labels.pop()?;
    let start = code.start + head.rfind(own)?;
    let qualifiers = labels.into_iter().filter(|label| *label != "resource");
    let name = Name {
        qualifiers: qualifiers.map(Into::into).collect(),
        ..Name::plain(own, start..start + own.len())
    };
    let is_setting = text[code.start + head.len()..code.end]
        .trim_start()
        .starts_with('=');
    match depth {
        0 => Some((Kind::Key, name)),
        1 if is_setting => Some((Kind::Field, name)),
        _ => None,
    }
}

fn schema_head(text: &Text, code: Span, depth: usize) -> Option<(Kind, Name)> {
    let line = &text[code.clone()];
    let name_at = |span: Span| {
        Name::plain(
            &line[span.clone()],
            code.start + span.start..code.start + span.end,
        )
    };
    let mut words = identifiers(line);
    let keyword = words.next().filter(|first| first.start == 0)?;
    let second = words
        .next()
        .filter(|it| line[keyword.end..it.start].trim().is_empty());
    let sets_number = line.contains('=') && !line.contains('{');
    match &line[keyword] {
        "rpc" => Some((Kind::Function, name_at(second?))),
        "option" => None,
        keyword if TYPE_KEYWORDS.contains(&keyword) && !sets_number => {
            Some((Kind::Type, name_at(second?)))
        }
        _ if depth > 0 && sets_number => {
            let name = identifiers(line.split('=').next()?).last()?;
            Some((Kind::Field, name_at(name)))
        }
        _ => None,
    }
}
