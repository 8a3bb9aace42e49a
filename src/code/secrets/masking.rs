//! The secrets of one text, and that text as each audience may see it.

use std::borrow::Cow;

use super::certainty::{Certainty, Secret};
use super::{assignments, logins, shapes};
use crate::lines::{Span, join_spans, overlapping};
use crate::syntax::Language;

/// What stands in a secret's place. It is valid as an identifier and inside a string.
pub const MASK: &str = "__MASKED__";

/// Who is to see a text, which decides how much is hidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Only sure secrets are hidden, since an agent pastes what is printed into its edits.
    Caller,
    /// Every plausible secret is hidden, since a false alarm costs the judge next to nothing.
    Judge,
}

/// Each list is in order and apart.
#[derive(Debug, Default)]
pub struct Secrets {
    sure: Vec<Span>,
    /// The sure ones too.
    plausible: Vec<Span>,
}

impl Secrets {
    pub fn find(text: &str, language: &Language) -> Self {
        let mut found = found_on_lines(text, language);
        found.extend(shapes::private_keys(text));
        Self::new(&found)
    }

    /// All but the private keys.
    pub(super) fn on_lines(text: &str, language: &Language) -> Self {
        Self::new(&found_on_lines(text, language))
    }

    pub(super) fn private_keys(text: &str) -> Self {
        Self::new(&shapes::private_keys(text))
    }

    fn new(found: &[Secret]) -> Self {
        Self {
            sure: spans_of(found, Certainty::Sure),
            plausible: spans_of(found, Certainty::Plausible),
        }
    }

    /// Those that `audience` may not see and that `span` holds any part of.
    pub(super) fn within(&self, span: &Span, audience: Audience) -> &[Span] {
        match audience {
            Audience::Caller => overlapping(&self.sure, span),
            Audience::Judge => overlapping(&self.plausible, span),
        }
    }
}

/// `text[span]` with a mask for each of `secrets`, even one that `span` cuts through.
pub fn mask<'a>(text: &'a str, span: Span, secrets: &[Span]) -> Cow<'a, str> {
    if secrets.is_empty() {
        return Cow::Borrowed(&text[span]);
    }
    let mut masked = String::with_capacity(span.len());
    let mut copied = span.start;
    for secret in secrets {
        masked.extend([&text[copied..secret.start.max(copied)], MASK]);
        copied = secret.end.min(span.end);
    }
    masked.push_str(&text[copied..span.end]);
    Cow::Owned(masked)
}

/// Masks a text that comes from no file, such as the question.
pub fn mask_prose(text: &str, audience: Audience) -> Cow<'_, str> {
    mask_whole(text, Language::by_name("a.txt".as_ref()), audience)
}

pub(super) fn mask_whole<'a>(
    text: &'a str,
    language: &Language,
    audience: Audience,
) -> Cow<'a, str> {
    let secrets = Secrets::find(text, language);
    let hidden = secrets.within(&(0..text.len()), audience);
    mask(text, 0..text.len(), hidden)
}

fn found_on_lines(text: &str, language: &Language) -> Vec<Secret> {
    let mut found = assignments::find(text, language);
    found.extend(shapes::tokens(text));
    found.extend(logins::find(text));
    found
}

fn spans_of(secrets: &[Secret], least: Certainty) -> Vec<Span> {
    let wanted = secrets.iter().filter(|secret| secret.certainty >= least);
    join_spans(wanted.map(|secret| secret.span.clone()).collect(), 0)
}
