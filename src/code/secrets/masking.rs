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

/// Each list is in order and apart, and no span in it crosses a line.
#[derive(Debug, Default)]
pub struct Secrets {
    sure: Vec<Span>,
    /// The sure ones too.
    plausible: Vec<Span>,
}

impl Secrets {
    pub fn find(text: &str, language: &Language) -> Self {
        let mut found = assignments::find(text, language);
        found.extend(shapes::find(text));
        found.extend(logins::find(text));
        Self {
            sure: spans_of(&found, Certainty::Sure),
            plausible: spans_of(&found, Certainty::Plausible),
        }
    }

    /// Hides `spans` too, from everyone. None may cross a line.
    pub fn add(&mut self, spans: impl Iterator<Item = Span>) {
        let spans: Vec<Span> = spans.filter(|span| !span.is_empty()).collect();
        for known in [&mut self.sure, &mut self.plausible] {
            *known = join_spans([&known[..], &spans].concat(), 0);
        }
    }

    /// Whether `span` holds any part of a secret that `audience` may not see.
    pub fn are_in(&self, span: &Span, audience: Audience) -> bool {
        !self.within(span, audience).is_empty()
    }

    /// `text[span]` with a mask for each secret in it, even one that `span` cuts through.
    pub fn mask<'a>(&self, text: &'a str, span: Span, audience: Audience) -> Cow<'a, str> {
        let secrets = self.within(&span, audience);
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

    fn within(&self, span: &Span, audience: Audience) -> &[Span] {
        match audience {
            Audience::Caller => overlapping(&self.sure, span),
            Audience::Judge => overlapping(&self.plausible, span),
        }
    }
}

/// Masks a text that comes from no file, such as the question.
pub fn mask_prose(text: &str, audience: Audience) -> Cow<'_, str> {
    let prose = Language::by_name("a.txt".as_ref());
    Secrets::find(text, prose).mask(text, 0..text.len(), audience)
}

fn spans_of(secrets: &[Secret], least: Certainty) -> Vec<Span> {
    let wanted = secrets.iter().filter(|secret| secret.certainty >= least);
    join_spans(wanted.map(|secret| secret.span.clone()).collect(), 0)
}
