//! The second look: the costlier signals, for the few files that the first look put on top.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Candidate;
use super::mass::{Masses, NameMatch, hits_in};
use super::matcher::{Finder, Matcher};
use super::question::Question;
use super::signals::{LookSignals, make_relative};
use crate::lines::line_around;
use crate::syntax::{Kind, shape};

/// What one file's text showed.
#[derive(Default)]
struct Look<'a> {
    signals: LookSignals,
    /// The names in the question that it defines, and whether as more than a variable.
    defines: FxHashMap<&'a str, bool>,
}

/// Fills in each candidate's [`LookSignals`]. `read` gives its text.
pub(super) fn look(
    question: &Question,
    masses: &Masses,
    matcher: &Matcher,
    candidates: &mut [Candidate],
    read: impl Fn(&Candidate) -> Option<String> + Sync,
) {
    let look = |finder: &mut Finder, file: &Candidate| {
        read(file).map(|text| look_at(question, masses, finder, &text))
    };
    let looks: Vec<_> = candidates
        .par_iter()
        .with_min_len(4)
        .map_init(|| matcher.finder(), look)
        .map(Option::unwrap_or_default)
        .collect();

    let mut definers = FxHashMap::<&str, f32>::default();
    looks
        .iter()
        .flat_map(|look| look.defines.keys())
        .for_each(|name| *definers.entry(name).or_default() += 1.0);
    for (file, look) in candidates.iter_mut().zip(&looks) {
        let (mut code, mut headline) = (0.0, 0.0);
        for (name, &is_declaration) in &look.defines {
            let (mention, rarity) = (question.mentions[*name], definers[name].recip());
            code += if mention.is_code { rarity } else { 0.0 };
            headline += if mention.in_headline { rarity } else { 0.0 };
            if question.symbol() == Some(name) {
                file.look.defines_symbol = if is_declaration { 1.0 } else { 0.5 };
            }
        }
        file.look = LookSignals {
            defines_code: f32::ln_1p(code),
            defines_headline: f32::ln_1p(headline),
            defines_symbol: file.look.defines_symbol,
            ..look.signals
        };
    }
    make_relative(candidates, |file| &mut file.look.window);
    make_relative(candidates, |file| &mut file.look.phrase);
    make_relative(candidates, |file| &mut file.look.defined_terms);
    make_relative(candidates, |file| &mut file.look.best_definition);
}

fn look_at<'a>(question: &'a Question, masses: &Masses, finder: &mut Finder, text: &str) -> Look<'a> {
    let hits = finder.hits(text);
    let ((window, headline_window), phrase) = (masses.best_window(&hits), masses.best_phrase(text, &hits));
    let signals = LookSignals {
        window,
        headline_window,
        phrase: phrase.mass,
        quote: phrase.quoted,
        ..LookSignals::default()
    };
    let mut look = Look { signals, defines: FxHashMap::default() };

    let (mut is_defined, mut seen) = ([false; 256], 0);
    for hit in &hits {
        if (hit.at as usize) < seen {
            continue;
        }
        let line = line_around(text, hit.at as usize, shape::MAX_LINE_BYTES);
        seen = line.end;
        let Some((kind, name)) = shape::definition(&text[line.clone()]) else { continue };
        let span = line.start + name.start..line.start + name.end;
        let (name, in_name) = (&text[span.clone()], hits_in(&hits, &span));
        if let Some((name, _)) = question.mentions.get_key_value(name) {
            *look.defines.entry(name).or_default() |= kind != Kind::Value;
        }
        let matched = NameMatch::new(masses, name, in_name);
        look.signals.best_definition =
            look.signals.best_definition.max(matched.headline_share * matched.word_share.sqrt());
        for hit in in_name {
            if !std::mem::replace(&mut is_defined[usize::from(hit.term)], true) {
                look.signals.defined_terms += masses.of(hit.term);
            }
        }
    }
    look
}
