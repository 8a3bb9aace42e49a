//! Compares the string literals near a query's terms with the key or the route that the query is.

use super::form::Form;
use super::hits::{Hit, lines_with_hits};
use crate::syntax::{Lexicon, RegionKind};

#[derive(Default)]
pub(super) struct StringFit<'a> {
    /// One string is the key.
    pub has_key: bool,
    /// The lines with a string that agrees with the route.
    pub routes: Vec<RouteLine<'a>>,
}

pub(super) struct RouteLine<'a> {
    pub text: &'a str,
    pub agreement: f32,
}

impl<'a> StringFit<'a> {
    pub fn new(form: &Form, text: &'a str, hits: &[Hit], lexicon: Lexicon) -> Self {
        let mut fit = Self::default();
        if form.key.is_none() && form.route.is_none() {
            return fit;
        }
        for line in lines_with_hits(text, hits) {
            let line = &text[line];
            for string in strings(line, lexicon) {
                fit.has_key |= form.key.as_deref() == Some(string.trim_start_matches('-'));
                let agreement = form.route.as_ref().map_or(0.0, |it| it.agreement(string));
                if agreement > 0.0 {
                    fit.routes.push(RouteLine {
                        text: line,
                        agreement,
                    });
                }
            }
        }
        fit
    }

    pub fn best_route(&self) -> f32 {
        self.routes
            .iter()
            .map(|it| it.agreement)
            .fold(0.0, f32::max)
    }
}

/// What stands between the quotes of each string of `line`.
fn strings(line: &str, lexicon: Lexicon) -> impl Iterator<Item = &str> {
    let regions = lexicon.regions(line);
    regions
        .filter(|region| region.kind == RegionKind::String)
        .map(|region| line[region.span].trim_matches(['"', '\'', '`']))
}
