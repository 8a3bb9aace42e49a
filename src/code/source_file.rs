//! A *source file* is a file's text at one moment. What is derived from it is worked out on first use.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::secrets::{Audience, FileSecrets, MASK, mask};
use crate::cancel::Cancel;
use crate::lines::{Span, Text, join_spans, line_around, overlapping};
use crate::syntax::shape::MAX_LINE_BYTES;
use crate::syntax::{Cancelled, Language, Name, Outline, RegionKind, SymbolId, Unit};
use crate::workspace::{FileId, content_hash};

/// A file of this size is parsed whole in about the time that it takes to find what to leave out.
const SMALL_FILE_BYTES: usize = 2_000;

/// Names a unit by its bytes, and so needs no one outline. A rough unit's may differ from a parsed one's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnitId {
    pub file: FileId,
    pub start: usize,
    pub end: usize,
}

impl UnitId {
    pub fn new(file: FileId, unit: &Unit) -> Self {
        Self {
            file,
            start: unit.span.start,
            end: unit.span.end,
        }
    }

    /// The range that holds every unit of `file`, in the order of ids.
    pub fn all_of(file: FileId) -> RangeInclusive<Self> {
        let at = |offset| Self {
            file,
            start: offset,
            end: offset,
        };
        at(0)..=at(usize::MAX)
    }

    pub fn span(self) -> Span {
        self.start..self.end
    }
}

#[derive(Debug)]
pub struct SourceFile {
    pub id: FileId,
    /// As in the inventory.
    pub path: PathBuf,
    pub language: &'static Language,
    /// With its secrets still in it. Whatever leaves the process goes through [`Self::masked`].
    pub text: Text,
    masks_secrets: bool,
    hash: OnceLock<blake3::Hash>,
    secrets: OnceLock<FileSecrets>,
    withheld: OnceLock<Vec<Span>>,
    rough_outline: OnceLock<Arc<Outline>>,
    outline: OnceLock<Arc<Outline>>,
    partial_outline: Mutex<Option<Arc<Outline>>>,
}

impl SourceFile {
    pub fn new(id: FileId, path: PathBuf, text: String, masks_secrets: bool) -> Self {
        Self {
            id,
            language: Language::of(&path, &text),
            path,
            text: Text::new(text),
            masks_secrets,
            hash: OnceLock::new(),
            secrets: OnceLock::new(),
            withheld: OnceLock::new(),
            rough_outline: OnceLock::new(),
            outline: OnceLock::new(),
            partial_outline: Mutex::new(None),
        }
    }

    pub fn whole_span(&self) -> Span {
        0..self.text.as_str().len()
    }

    pub fn hash(&self) -> blake3::Hash {
        *self.hash.get_or_init(|| content_hash(self.text.as_str()))
    }

    /// The comments and docstrings in `span` that have their lines to themselves, with their indentation.
    pub fn comments_in(&self, span: &Span) -> Vec<Span> {
        let source = &self.text[span.clone()];
        let mut comments = Vec::new();
        for region in self.language.lexicon.regions(source) {
            let is_docstring = source[region.span.clone()].starts_with("\"\"\"");
            let before = source[..region.span.start].trim_end_matches([' ', '\t']);
            let opens_line = before.is_empty() || before.ends_with('\n');
            if opens_line && (region.kind == RegionKind::Comment || is_docstring) {
                comments.push(span.start + before.len()..span.start + region.span.end);
            }
        }
        comments
    }

    /// The text of `span`, as `audience` may see it.
    pub fn masked(&self, span: Span, audience: Audience) -> Cow<'_, str> {
        let hidden = self.hidden_in(&span, audience);
        mask(self.text.as_str(), span, &hidden)
    }

    /// A symbol's label, as `audience` may see it. A title or a heading can hold a secret.
    pub fn masked_label<'a>(
        &self,
        outline: &'a Outline,
        id: SymbolId,
        audience: Audience,
    ) -> &'a str {
        let upwards = std::iter::successors(Some(id), |&id| outline[id].parent);
        let mut names = upwards.map(|id| &outline[id].name);
        // Qualifiers may stand before the span of a name, as a Terraform resource's type does.
        let has_secret_qualifier = |name: &Name| {
            let line = line_around(self.text.as_str(), name.span.start, MAX_LINE_BYTES);
            let before = self.masked(line.start..name.span.start, audience);
            let written = &self.text[line.start..name.span.start];
            let mut qualifiers = name.qualifiers.iter();
            qualifiers.any(|it| written.contains(it) && !before.contains(it))
        };
        if names.any(|name| {
            !self.hidden_in(&name.span, audience).is_empty()
                || !name.qualifiers.is_empty() && has_secret_qualifier(name)
        }) {
            MASK
        } else {
            &outline[id].label
        }
    }

    /// The outline from the shape of the lines, which is for ranking and never for printing.
    pub fn rough_outline(&self) -> Arc<Outline> {
        let rough = || Arc::new(Outline::rough(self.language, &self.text));
        Arc::clone(self.rough_outline.get_or_init(rough))
    }

    /// The outline with all of it parsed. A parse that is cancelled is not kept.
    pub fn outline(&self, cancel: &Cancel) -> Result<Arc<Outline>, Cancelled> {
        if let Some(outline) = self.outline.get() {
            return Ok(Arc::clone(outline));
        }
        let parsed = Outline::parse(self.language, &self.text, cancel)?;
        Ok(Arc::clone(self.outline.get_or_init(|| Arc::new(parsed))))
    }

    /// An outline that is parsed at `spans`, and at those of earlier calls, and may be rough
    /// elsewhere. That is quick, so `cancel` stops it only if a large file must be parsed whole.
    pub fn outline_around(
        &self,
        spans: &[Span],
        cancel: &Cancel,
    ) -> Result<Arc<Outline>, Cancelled> {
        if self.outline.get().is_some() || self.whole_span().len() <= SMALL_FILE_BYTES {
            return self.outline(&Cancel::default());
        }
        let mut partial = self
            .partial_outline
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let rough = self.rough_outline();
        let known = partial.as_ref().unwrap_or(&rough);
        let unparsed = spans.iter().filter(|span| !known.is_parsed(span));
        let wanted = join_spans(unparsed.cloned().collect(), 0);
        if wanted.is_empty() {
            return Ok(Arc::clone(known));
        }
        let Some(mut outline) = rough.parse_around(&wanted, self.language, &self.text) else {
            return self.outline(cancel);
        };
        if let Some(earlier) = &*partial {
            outline = outline.filled_in_from(earlier, self.language, &self.text);
        }
        Ok(Arc::clone(partial.insert(Arc::new(outline))))
    }

    /// What `audience` may not see of `span`, in order and apart.
    fn hidden_in(&self, span: &Span, audience: Audience) -> Vec<Span> {
        let mut hidden = overlapping(self.withheld(), span).to_vec();
        if self.masks_secrets {
            let new = || FileSecrets::new(self.text.as_str(), self.language);
            let secrets = self.secrets.get_or_init(new);
            hidden.extend(secrets.within(&self.text, span, audience));
        }
        join_spans(hidden, 0)
    }

    /// The lines that are no source, such as a notebook's outputs.
    fn withheld(&self) -> &[Span] {
        self.withheld.get_or_init(|| {
            let parts = self.language.withheld(&self.text).into_iter();
            let lines = parts.flat_map(|span| self.text.rows(span, usize::MAX / 2));
            join_spans(lines.filter(|line| !line.is_empty()).collect(), 0)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cancel::Stop;

    #[test]
    fn a_cancelled_parse_is_not_kept() {
        let text = "def f():\n    return [1, 2, 3]\n".repeat(200);
        let file = SourceFile::new(FileId(0), "a.py".into(), text, true);
        let cancel = Cancel::default();
        cancel.raise(Stop::Interrupted);
        assert!(file.outline(&cancel).is_err());
        assert_eq!(file.outline(&Cancel::default()).unwrap().units().len(), 200);
    }
}
