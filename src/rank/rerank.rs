//! The *rerank* reads the files that the first pass put on top, for the signals that need their text.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::candidate::Candidate;
use super::hits::{Hit, best_window, hits_in, word_share};
use super::matcher::Finder;
use super::query::{Mention, Query};
use super::quote::Message;
use super::scan::terms_of;
use super::signals::{RerankSignals, ScanSignals, Signals, make_relative, softmax};
use super::term_weights::TermWeights;
use super::terms::TERM_IDS;
use super::weights;
use crate::code::{Corpus, SourceFile};
use crate::lines::line_around;
use crate::syntax::{self, Kind, MAX_PARSED_BYTES, shape};
use crate::words::{identifiers, is_identifier_char, leading_identifier};

/// A few lines.
const NEAR_BYTES: u32 = 200;
/// About forty lines.
const WINDOW_BYTES: u32 = 1_600;

/// In a tree of huge files the rerank would cost more than the scan, so past this many bytes it
/// reads only small files.
const MAX_READ_BYTES: u64 = 24 << 20;
const SMALL_FILE_BYTES: u64 = MAX_PARSED_BYTES as u64 / 4;

pub(super) struct Reranker<'a> {
    pub corpus: &'a Corpus,
    pub query: &'a Query,
    pub term_weights: &'a TermWeights,
    pub message: &'a Message,
}

/// What one file's text showed.
struct FileText<'a> {
    signals: RerankSignals,
    coverage: f32,
    /// How often it has each name that the query writes as code.
    exact_names: FxHashMap<&'a str, f32>,
    /// The names of the other candidates that it imports.
    imports: FxHashSet<&'a str>,
}

impl<'a> Reranker<'a> {
    /// Scores `files` anew. They come best first by the first pass, and leave best first.
    pub fn rerank(&self, files: &mut [Candidate]) {
        let readings = self.read_all(files);
        self.set_signals(files, &readings);
        make_relative(files, |file| &mut file.rerank.nearness);
        make_relative(files, |file| &mut file.rerank.exact_names);
        make_relative(files, |file| &mut file.rerank.best_definition);
        take_unread_as_average(files, &readings);

        let scan_weights = ScanSignals::weights(weights::FILE, self.query.wordiness());
        let rerank_weights = RerankSignals::weights(weights::FILE, self.query.wordiness());
        for file in files.iter_mut() {
            file.score = file.scan.score(&scan_weights) + file.rerank.score(&rerank_weights);
        }
        files.sort_by(Candidate::best_first);
    }

    /// `None` for a file that is too large to read again, or is lost.
    fn read_all(&self, files: &[Candidate]) -> Vec<Option<FileText<'a>>> {
        let names: FxHashSet<&str> = files.iter().map(|file| self.name_of(file)).collect();
        let mut bytes_so_far = 0;
        let mut affordable = Vec::new();
        for file in files {
            let bytes = self.corpus.inventory[file.id].bytes;
            let is_affordable = bytes_so_far < MAX_READ_BYTES || bytes <= SMALL_FILE_BYTES;
            affordable.push(is_affordable.then_some(file.id));
            bytes_so_far += bytes;
        }
        affordable
            .into_par_iter()
            .with_min_len(4)
            .map_init(
                || self.query.matcher.finder(),
                |finder, id| Some(self.read(&*self.corpus.open(id?)?, finder, &names)),
            )
            .collect()
    }

    fn read(
        &self,
        file: &SourceFile,
        finder: &mut Finder,
        names: &FxHashSet<&'a str>,
    ) -> FileText<'a> {
        let weights = self.term_weights;
        let text = file.text.as_str();
        let path_hits = finder.find(file.path.as_os_str().as_encoded_bytes());
        let path_coverage = best_window(path_hits, u32::MAX, |term| weights.headline_share(term));
        let is_in_path = terms_of(path_hits);

        let hits = finder.find(text.as_bytes());
        let text_coverage = best_window(hits, WINDOW_BYTES, |term| {
            if is_in_path[usize::from(term)] {
                0.0
            } else {
                weights.headline_share(term)
            }
        });
        let mut imports = imported_names(text, names);
        imports.remove(syntax::module_name(&file.path));
        FileText {
            signals: RerankSignals {
                nearness: best_window(hits, NEAR_BYTES, |term| weights.of(term)),
                quote: self.message.best_quote(text, hits, file.language.lexicon),
                ..self.signals_of_definitions(text, hits)
            },
            coverage: path_coverage + text_coverage,
            exact_names: self.count_exact_names(text, hits),
            imports,
        }
    }

    /// Sets each file's own signals, and those that depend on what the other files have.
    fn set_signals(&self, files: &mut [Candidate], readings: &[Option<FileText>]) {
        let scores: Vec<f32> = files.iter().map(|file| file.score).collect();
        let mut files_with = FxHashMap::<&str, f32>::default();
        let mut imported = FxHashMap::<&str, f32>::default();
        for (reading, probability) in readings.iter().zip(softmax(&scores)) {
            let Some(reading) = reading else { continue };
            for name in reading.exact_names.keys() {
                *files_with.entry(name).or_default() += 1.0;
            }
            for name in &reading.imports {
                *imported.entry(name).or_default() += probability;
            }
        }
        for (file, reading) in files.iter_mut().zip(readings) {
            let Some(reading) = reading else { continue };
            file.coverage = reading.coverage;
            file.rerank = reading.signals;
            file.rerank.imported = imported.get(self.name_of(file)).copied().unwrap_or(0.0);
            for (name, count) in &reading.exact_names {
                let rarity = ((readings.len() + 1) as f32 / files_with[name]).ln();
                file.rerank.exact_names += rarity * count / (count + 1.0);
            }
        }
    }

    /// From the definitions whose lines have a term.
    fn signals_of_definitions(&self, text: &str, hits: &[Hit]) -> RerankSignals {
        let symbol = self.query.symbol();
        let mut signals = RerankSignals::default();
        let mut is_defined = [false; TERM_IDS];
        let mut last_line_end = 0;
        for hit in hits {
            if hit.offset() < last_line_end {
                continue;
            }
            let line = line_around(text, hit.offset(), shape::MAX_LINE_BYTES);
            last_line_end = line.end;
            let Some(definition) = shape::definition(&text[line.clone()]) else {
                continue;
            };
            let span = line.start + definition.name.start..line.start + definition.name.end;
            let name_hits = hits_in(hits, &span);
            let name = &text[span];
            if symbol == Some(name) {
                // An extension only adds to a type, and a variable may only borrow the name.
                let is_minor = matches!(definition.kind, Kind::Extension | Kind::Value);
                signals.defines_symbol =
                    signals.defines_symbol.max(if is_minor { 0.5 } else { 1.0 });
            }
            let fit = self.term_weights.of_all(name_hits) * word_share(name, name_hits);
            signals.best_definition = signals.best_definition.max(fit);
            for hit in name_hits {
                if !is_defined[usize::from(hit.term)] {
                    is_defined[usize::from(hit.term)] = true;
                    signals.defined_terms += self.term_weights.headline_share(hit.term);
                }
            }
        }
        signals
    }

    fn count_exact_names(&self, text: &str, hits: &[Hit]) -> FxHashMap<&'a str, f32> {
        let mut counts = FxHashMap::default();
        for at_one_place in hits.chunk_by(|a, b| a.at == b.at) {
            let (before, rest) = text.split_at(at_one_place[0].offset());
            if !before.ends_with(is_identifier_char)
                && let Some((name, Mention::AsCode)) =
                    self.query.mentions.get_key_value(leading_identifier(rest))
            {
                *counts.entry(name.as_str()).or_default() += 1.0;
            }
        }
        counts
    }

    fn name_of(&self, file: &Candidate) -> &'a str {
        syntax::module_name(self.corpus.path(file.id))
    }
}

/// A file that was not read is neither better nor worse for it.
fn take_unread_as_average(files: &mut [Candidate], readings: &[Option<FileText>]) {
    let read = readings.iter().flatten().count().max(1) as f32;
    let mut average = RerankSignals::default();
    for file in files.iter() {
        for (sum, value) in average.values_mut().zip(file.rerank.values()) {
            *sum += value / read;
        }
    }
    for (file, reading) in files.iter_mut().zip(readings) {
        if reading.is_none() {
            file.rerank = average;
        }
    }
}

/// Which of `names` the imports of `text` have.
fn imported_names<'a>(text: &str, names: &FxHashSet<&'a str>) -> FxHashSet<&'a str> {
    let mut imported = FxHashSet::default();
    for line in shape::import_lines(text.as_bytes()) {
        imported.extend(identifiers(line).filter_map(|name| names.get(&line[name])));
    }
    imported
}
