//! What the rerank reads out of one file's text, before it is compared with the others.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::clues::Sought;
use super::hits::{Hit, TermSet, best_window, hits_in, lines_with_hits, word_share};
use super::matcher::Finder;
use super::signals::RerankSignals;
use super::strings::StringFit;
use crate::code::SourceFile;
use crate::syntax::{self, Kind, shape};
use crate::words::identifiers;

/// A few lines.
const NEAR_BYTES: u32 = 200;
/// About forty lines.
const WINDOW_BYTES: u32 = 1_600;

#[derive(Default)]
pub(super) struct FileText<'a> {
    pub signals: RerankSignals,
    pub hits: Arc<[Hit]>,
    /// How often it has each name that the query writes as code.
    pub exact_names: FxHashMap<&'a str, f32>,
    /// The names of the other candidates that it imports.
    pub imports: FxHashSet<&'a str>,
    /// The hashes of the lines that define something and have a term.
    pub definitions: FxHashSet<u64>,
    /// The identifiers on the lines that agree with the query's route, and how well those agree.
    pub handlers: Vec<(String, f32)>,
}

impl<'a> FileText<'a> {
    /// `modules` are the names of all the files that are reranked.
    pub fn read(
        file: &SourceFile,
        sought: Sought<'a>,
        finder: &mut Finder,
        modules: &FxHashSet<&'a str>,
    ) -> Self {
        let Sought { query, weights, .. } = sought;
        let text = file.text.as_str();
        let in_path = TermSet::of(finder.find(file.path.as_os_str().as_encoded_bytes()));
        let hits = finder.find(text.as_bytes());
        let beyond_path = best_window(hits, WINDOW_BYTES, |term| {
            weights.headline_share(term) * f32::from(!in_path.has(term))
        });
        let strings = StringFit::new(&query.form, text, hits, file.language.lexicon);
        let quotation = sought
            .message
            .best_quotation(text, hits, file.language.lexicon);
        let route_of_path = query
            .form
            .route
            .as_ref()
            .map_or(0.0, |it| it.agreement_with_file(&file.path));
        let mut found = Self {
            signals: RerankSignals {
                nearness: best_window(hits, NEAR_BYTES, |term| weights.share(term)),
                window_coverage: weights.coverage(in_path) + beyond_path,
                quote: quotation.of_message,
                quoted: quotation.of_literal,
                quotes_key: strings.has_key.into(),
                route: strings.best_route().max(route_of_path),
                generated: shape::is_generated(text.as_bytes()).into(),
                ..RerankSignals::default()
            },
            hits: hits.into(),
            ..Self::default()
        };
        for name in query.exact_names(text, hits) {
            *found.exact_names.entry(name).or_default() += 1.0;
        }
        for line in strings.routes {
            let passed =
                identifiers(line.text).filter(|name| !line.text[name.end..].starts_with('('));
            let names = passed.map(|name| line.text[name].to_owned());
            found
                .handlers
                .extend(names.map(|name| (name, line.agreement)));
        }
        for line in shape::import_lines(text.as_bytes()) {
            found
                .imports
                .extend(identifiers(line).filter_map(|name| modules.get(&line[name])));
        }
        found.imports.remove(syntax::module_name(&file.path));
        found.read_definitions(text, hits, sought);
        found
    }

    /// Reads the definitions whose lines have a term.
    fn read_definitions(&mut self, text: &str, hits: &[Hit], sought: Sought) {
        let symbol = sought.query.symbol();
        let signals = &mut self.signals;
        let mut defined = TermSet::default();
        for line in lines_with_hits(text, hits) {
            let Some(definition) = shape::definition(&text[line.clone()]) else {
                continue;
            };
            let span = line.start + definition.name.start..line.start + definition.name.end;
            let name_hits = hits_in(hits, &span);
            let name = &text[span];
            if symbol == Some(name) {
                // An extension only adds to a type, and a variable may only borrow the name.
                let is_minor = matches!(definition.kind, Kind::Extension | Kind::Value);
                let worth = if is_minor { 0.5 } else { 1.0 };
                signals.defines_symbol = signals.defines_symbol.max(worth);
            }
            let in_name = TermSet::of(name_hits);
            let fit = sought.weights.whole_coverage(in_name) * word_share(name, name_hits);
            signals.best_definition = signals.best_definition.max(fit);
            defined = defined | in_name;
            self.definitions
                .insert(FxBuildHasher.hash_one(text[line].trim()));
        }
        signals.defined_terms = sought.weights.coverage(defined);
    }
}
