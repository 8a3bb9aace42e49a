//! Finds the secrets that are given to names. It tells whether each name stands in code, a string or
//! a comment, and follows its trail from there.

use super::certainty::{Certainty, Secret};
use super::literals::LongWords;
use super::names;
use super::trail::Trail;
use crate::syntax::{Language, Purpose, Region, RegionKind};

pub(super) fn find(text: &str, language: &Language) -> Vec<Secret> {
    let is_code = language.purpose == Purpose::Code;
    let mut regions = regions(text, language).peekable();
    let long_words = LongWords::default();
    let mut names = names::find(text, !is_code).peekable();
    let mut secrets: Vec<Secret> = Vec::new();
    while let Some(name) = names.next() {
        let is_part_of_secret = secrets.last().is_some_and(|last| {
            last.certainty == Certainty::Sure && last.span.contains(&name.span.start)
        });
        if is_part_of_secret {
            continue;
        }
        while regions
            .next_if(|it| it.span.end <= name.span.start)
            .is_some()
        {}
        let region =
            (regions.peek()).filter(|it| it.span.start <= name.span.start && !is_misread(text, it));
        let next_name = names.peek().map(|next| next.span.clone());
        let trail = Trail::new(
            text,
            &name,
            next_name,
            language.purpose,
            region,
            &long_words,
        );
        secrets.extend(trail.follow());
    }
    secrets
}

/// The strings and comments that change how a name in them is read. Only code has any.
pub(super) fn regions(text: &str, language: &Language) -> impl Iterator<Item = Region> {
    let is_code = language.purpose == Purpose::Code;
    language.lexicon.regions(if is_code { text } else { "" })
}

/// A quote in a regular expression, say, makes code look like a string that ends where a real one
/// starts. Then text follows its end directly, as it never does in code.
fn is_misread(text: &str, region: &Region) -> bool {
    let starts_text = |c: char| c.is_alphanumeric() || "!#$@_~^".contains(c);
    region.kind == RegionKind::String && text[region.span.end..].starts_with(starts_text)
}
