//! Reads the terms out of a question's text.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::form::Form;
use super::template;
use super::terms::{self, MAX_TERM_BYTES, MAX_TERMS, Term, TermId, TermKind};
use crate::lines::overlaps_any;
use crate::words::{identifiers, words};

/// A first line with more terms is a paragraph, and only its start is the headline.
const MAX_HEADLINE_TERMS: usize = 24;
/// An identifier of more words is not looked for as one word too.
const MAX_COMPOUND_WORDS: usize = 6;

/// All the terms of a text, however many.
#[derive(Default)]
pub(super) struct TermList {
    terms: Vec<Term>,
    /// Places in `terms`.
    by_stem: FxHashMap<String, usize>,
    sequence: Vec<usize>,
    is_in_headline: bool,
}

impl TermList {
    /// It leaves out the values of `form`, a template's wording, and the words for which `is_noise` holds in lower case.
    pub fn read(text: &str, form: &Form, is_noise: &dyn Fn(&str) -> bool) -> Self {
        let headline_end = text.find('\n').unwrap_or(text.len());
        let mut list = Self {
            is_in_headline: true,
            ..Self::default()
        };
        for literal in &form.literals {
            list.add(literal, literal.to_ascii_lowercase(), TermKind::Literal);
        }
        let ignored = [form.values.clone(), template::wording(text)].concat();
        for span in identifiers(text).filter(|span| !overlaps_any(&ignored, span)) {
            list.is_in_headline = span.start < headline_end;
            for run in runs_of_one_script(&text[span]) {
                if run.is_ascii() {
                    list.add_ascii(run, is_noise);
                } else {
                    list.add_foreign(run);
                }
            }
        }
        list
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// Adds an identifier's words, and then all of them as one.
    fn add_ascii(&mut self, identifier: &str, is_noise: &dyn Fn(&str) -> bool) {
        let parts: Vec<&str> = words(identifier).collect();
        // `OAuth` and `iOS` are words of their own, and not forms of `auth` and `os`.
        if let [initial, _] = parts[..]
            && initial.len() == 1
            && identifier.bytes().all(|it| it.is_ascii_alphabetic())
        {
            let stem = terms::stem(&identifier.to_ascii_lowercase());
            return self.add(identifier, stem, TermKind::Word);
        }
        for word in &parts {
            let lower = word.to_ascii_lowercase();
            if !is_noise(&lower) {
                self.add(word, terms::stem(&lower), TermKind::Word);
            }
        }
        if (2..=MAX_COMPOUND_WORDS).contains(&parts.len()) {
            let joined = parts.concat().to_ascii_lowercase();
            self.add(identifier, terms::stem(&joined), TermKind::Compound);
        }
    }

    fn add_foreign(&mut self, run: &str) {
        for part in run.split('_').filter(|part| !part.is_empty()) {
            for needle in terms::foreign_needles(part) {
                let word = if terms::has_unspaced(part) {
                    &needle
                } else {
                    part
                };
                self.add(word, needle.clone(), TermKind::Word);
            }
        }
    }

    fn add(&mut self, word: &str, stem: String, kind: TermKind) {
        if stem.len() > MAX_TERM_BYTES {
            return;
        }
        let place = *self.by_stem.entry(stem.clone()).or_insert(self.terms.len());
        if place == self.terms.len() {
            self.terms.push(Term {
                word: word.to_owned(),
                stem,
                count: 0,
                in_headline: self.is_in_headline && place < MAX_HEADLINE_TERMS,
                kind,
            });
        }
        self.terms[place].count += 1;
        if kind == TermKind::Word {
            self.sequence.push(place);
        }
    }

    /// The terms and their sequence. Of too many, it keeps the headline's, then the names in code,
    /// then the most repeated.
    pub fn most_telling(self) -> (Vec<Term>, Vec<TermId>) {
        let mut kept: Vec<usize> = (0..self.terms.len()).collect();
        kept.sort_by_key(|&place| {
            let term = &self.terms[place];
            let emphasis = term.count.min(3) + 2 * u32::from(term.kind == TermKind::Compound);
            Reverse((term.in_headline, emphasis))
        });
        kept.truncate(MAX_TERMS);
        kept.sort_unstable();
        let ids = self
            .sequence
            .iter()
            .filter_map(|it| kept.binary_search(it).ok());
        let sequence = ids.map(|id| id as TermId).collect();
        let terms = kept.iter().map(|&place| self.terms[place].clone());
        (terms.collect(), sequence)
    }
}

/// Splits `retry次数` in two, and leaves `größe` whole.
fn runs_of_one_script(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_unspaced = terms::is_unspaced(rest.chars().next()?);
        let end = rest.find(|c| terms::is_unspaced(c) != is_unspaced);
        let (run, after) = rest.split_at(end.unwrap_or(rest.len()));
        rest = after;
        Some(run)
    })
}
