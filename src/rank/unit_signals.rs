//! Measures what speaks for each unit of a file.

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::clues::Sought;
use super::hits::{Hit, TermSet, best_window, count_terms, hits_in, word_share};
use super::matched_file::MatchedFile;
use super::matcher::Finder;
use super::path_signals::ASKED_FOR;
use super::signals::{UnitSignals, make_relative};
use super::strings::StringFit;
use crate::code::Class;
use crate::lines::Span;
use crate::syntax::{Kind, Symbol, Unit, shape};

/// BM25's usual constants: how soon repeats stop counting, and how much length dilutes them.
const SATURATION: f32 = 1.2;
const LENGTH_EFFECT: f32 = 0.75;
const TYPICAL_UNIT_BYTES: f32 = 1_000.0;

/// About ten lines.
const NEAR_BYTES: u32 = 300;

/// A line of the query that is this long is not found in source by chance.
const MIN_PASTED_LINE_BYTES: usize = 20;
const MAX_PASTED_LINES: usize = 100;

const CONSTRUCTORS: &[&str] = &[
    "__init__",
    "constructor",
    "new",
    "init",
    "initialize",
    "__construct",
];

/// What all units of a file have in common.
#[derive(Clone, Copy)]
pub(super) struct FileStanding<'a> {
    pub probability: f32,
    pub class: Class,
    /// The names that lines of any file put beside the query's route, and how well those agree.
    pub handlers: &'a [(String, f32)],
}

pub(super) struct UnitMeasurer<'a> {
    file: &'a MatchedFile,
    standing: FileStanding<'a>,
    sought: Sought<'a>,
    finder: Finder<'a>,
    in_path: TermSet,
}

impl<'a> UnitMeasurer<'a> {
    pub fn new(file: &'a MatchedFile, standing: FileStanding<'a>, sought: Sought<'a>) -> Self {
        let mut finder = sought.query.matcher.finder();
        Self {
            in_path: TermSet::of(finder.find(file.source.path.as_os_str().as_encoded_bytes())),
            file,
            standing,
            sought,
            finder,
        }
    }

    /// The signals of each of `units`, which must include all that have a term.
    pub fn measure(mut self, units: &[&Unit]) -> Vec<UnitSignals> {
        let pasted_lines = self.count_pasted_lines();
        let mut all = Vec::with_capacity(units.len());
        for unit in units {
            let pasted = pasted_lines.get(&unit.span.start).copied().unwrap_or(0.0);
            let mut signals = UnitSignals {
                file: self.standing.probability.max(f32::MIN_POSITIVE).ln(),
                file_size: (self.file.source.whole_span().len() as f32).ln_1p() / 4.0,
                is_aside: self.sought.query.is_aside(self.standing.class).into(),
                pasted_lines: pasted.ln_1p(),
                ..UnitSignals::default()
            };
            let hits = hits_in(&self.file.hits, &unit.span);
            self.measure_terms(unit, hits, &mut signals);
            self.measure_wording(hits, &mut signals);
            self.measure_body(unit, hits, &mut signals);
            self.measure_names(unit, hits, &mut signals);
            if let Some(symbol) = self.file.outline.symbol_of(unit) {
                self.measure_kind(symbol, &mut signals);
            }
            signals.is_text = self.file.outline.is_loose_text(unit).into();
            all.push(signals);
        }
        make_relative(&mut all, |unit| &mut unit.local_text);
        make_relative(&mut all, |unit| &mut unit.local_headline);
        make_relative(&mut all, |unit| &mut unit.pairs);
        all
    }

    /// How often it has which terms, and how close together.
    fn measure_terms(&self, unit: &Unit, hits: &[Hit], signals: &mut UnitSignals) {
        let weights = self.sought.weights;
        let relative_length = unit.span.len() as f32 / TYPICAL_UNIT_BYTES;
        let dilution = SATURATION * (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * relative_length);
        for found in count_terms(hits) {
            let frequency = found.count as f32 / (found.count as f32 + dilution);
            let local = frequency * self.file.local_rarity(found.term);
            signals.text += weights.share(found.term) * frequency;
            signals.local_text += weights.share(found.term) * local;
            signals.local_headline += weights.headline_share(found.term) * local;
            signals.coverage += weights.headline_share(found.term);
        }
        signals.nearness = best_window(hits, NEAR_BYTES, |term| weights.headline_share(term));
        signals.pairs = (self.sought.query.pairs.count_in(hits) as f32).ln_1p();
    }

    /// What it has letter for letter as the query does.
    fn measure_wording(&self, hits: &[Hit], signals: &mut UnitSignals) {
        let Sought { query, message, .. } = self.sought;
        let text = self.file.source.text.as_str();
        let lexicon = self.file.source.language.lexicon;
        signals.quoted = message.best_quotation(text, hits, lexicon).of_literal;
        let strings = StringFit::new(&query.form, text, hits, lexicon);
        signals.quotes_key = strings.has_key.into();
        signals.route = strings.best_route();
    }

    /// How much it does.
    fn measure_body(&self, unit: &Unit, hits: &[Hit], signals: &mut UnitSignals) {
        let source = &self.file.source;
        let body = &source.text[unit.span.clone()];
        signals.size = (unit.lines.count() as f32).ln() / 4.0;
        signals.size_squared = signals.size * signals.size;
        signals.frame_line =
            (self.sought.frames).weight_in(source.id, |line| unit.lines.contains(line));
        if hits.is_empty() {
            return;
        }
        let branches = body.lines().filter(|line| shape::is_branch(line));
        signals.branches = (branches.count() as f32).ln_1p() / 2.0;
        signals.calls = (memchr::memchr_iter(b'(', body.as_bytes()).count() as f32).ln_1p() / 2.0;
        let comment_bytes: usize = source.comments_in(&unit.span).iter().map(Span::len).sum();
        signals.comments = comment_bytes as f32 / body.len() as f32;
    }

    /// What its own name, its owner's and its file's have of the query.
    fn measure_names(&mut self, unit: &Unit, hits: &[Hit], signals: &mut UnitSignals) {
        let Sought { query, weights, .. } = self.sought;
        let outline = &self.file.outline;
        let mut in_title = self.in_path;
        if let Some(owner) = outline
            .symbol_of(unit)
            .and_then(|it| outline.owner_name(it))
        {
            in_title = in_title | TermSet::of(self.finder.find(owner.as_bytes()));
            signals.owner_mentioned = query.mentions.contains_key(owner).into();
        }
        if let Some(symbol) = outline.symbol_named_in(unit) {
            let own = symbol.name.own.as_str();
            let own_hits = self.finder.find(own.as_bytes());
            in_title = in_title | TermSet::of(own_hits);
            signals.name_share = word_share(own, own_hits);
            signals.mentioned = query.mentions_as_code(own).into();
            signals.is_symbol = query.is_only_about(own).into();
            let has_terms = !own_hits.is_empty();
            signals.route = signals.route.max(self.agreement_as_handler(own, has_terms));
        }
        let in_context = in_title | TermSet::of(hits);
        signals.title_coverage = weights.coverage(in_title);
        signals.coverage_in_context = weights.coverage(in_context);
        signals.whole_coverage = weights.whole_coverage(in_context);
    }

    /// How well the route agrees with one that leads to the function `name`: by a line that names it,
    /// or by its file's path if it is named for the method.
    fn agreement_as_handler(&self, name: &str, has_terms: bool) -> f32 {
        match &self.sought.query.form.route {
            Some(route) if route.method == Some(name) => {
                route.agreement_with_file(&self.file.source.path)
            }
            Some(_) if has_terms => {
                let named = self
                    .standing
                    .handlers
                    .iter()
                    .filter(|(handler, _)| handler == name);
                named.map(|&(_, agreement)| agreement).fold(0.0, f32::max)
            }
            _ => 0.0,
        }
    }

    fn measure_kind(&self, symbol: &Symbol, signals: &mut UnitSignals) {
        let own = symbol.name.own.as_str();
        let is_named_as_owner = self.file.outline.owner_name(symbol) == Some(own);
        signals.is_constructor = (is_named_as_owner || CONSTRUCTORS.contains(&own)).into();
        signals.is_private = own.starts_with('_').into();
        match symbol.kind {
            Kind::Type | Kind::Extension => signals.is_type = 1.0,
            Kind::Value | Kind::Suite | Kind::Section | Kind::Key => signals.is_value = 1.0,
            Kind::Test if self.standing.class == Class::Source => {
                let is_asked_for = self.sought.query.asks_for == Some(Class::Test);
                signals.is_test = if is_asked_for { ASKED_FOR } else { 1.0 };
            }
            _ => {}
        }
    }

    /// How many of the query's lines a unit has, letter for letter, by where that unit starts.
    fn count_pasted_lines(&self) -> FxHashMap<usize, f32> {
        let outline = &self.file.outline;
        let text = self.file.source.text.as_str().as_bytes();
        let lines = self.sought.query.text.lines().map(str::trim);
        let telling = lines.filter(|it| it.len() >= MIN_PASTED_LINE_BYTES && !shape::is_import(it));
        let mut counts = FxHashMap::default();
        for line in telling.take(MAX_PASTED_LINES) {
            let places = memmem::find_iter(text, line);
            let units = places.filter_map(|at| outline.unit_at(at));
            let mut starts = Vec::from_iter(units.map(|unit| unit.span.start));
            starts.dedup();
            for start in starts {
                *counts.entry(start).or_default() += 1.0;
            }
        }
        counts
    }
}
