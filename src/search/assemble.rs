//! Turns a listing into a report, after a last check that its files are still as they were read.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use rayon::prelude::*;

use super::exact::Exact;
use super::listing::{ListedFile, ListedUnit, Listing};
use super::ranked::Ranked;
use super::{notices, skipped, wording};
use crate::code::Audience;
use crate::code::excerpt::{self, Excerpt, SourceLine};
use crate::code::references::Relation;
use crate::jev::Client;
use crate::judge::{Shortfall, Verdicts};
use crate::lines::Span;
use crate::rank::{MatchedFile, STRONG};
use crate::report::{
    Declaration, FileReport, JudgeName, Omitted, Pointer, Report, Role, Schema, Score, ShownPath,
    Stats, Status, Strength,
};
use crate::syntax::{Kind, Unit};
use crate::workspace::{FileId, Recheck};

/// Instruction files are sought above this many of the best files.
const INSTRUCTED_FILES: usize = 20;
/// Each recheck reads the ignore files anew, so a short list is not worth splitting.
const FILES_PER_RECHECK: usize = 64;

/// All that a search has learned.
pub(super) struct Findings<'a> {
    pub ranked: &'a Ranked,
    pub verdicts: &'a Verdicts,
    pub exact: &'a Exact,
    /// `None` for a local search.
    pub client: Option<&'a Client>,
    pub started: Instant,
}

impl Findings<'_> {
    pub fn report(&self, listing: Listing) -> Report {
        let Ranked {
            corpus,
            ranking,
            cancel,
            ..
        } = self.ranked;
        let instructions = self.instructions(&listing.files);
        let mut files = self.file_reports(&listing);
        let changed = self.changed_files(&listing.files);
        for (file, listed) in files.iter_mut().zip(&listing.files) {
            if changed.contains(&listed.id) {
                file.mark_as_changed();
            }
        }

        let stop = cancel.reason().copied();
        let issues = notices::issues(corpus, self.verdicts, &changed, stop);
        let stats = self.stats();
        let confidence = (!files.is_empty()).then_some(listing.confidence);
        let strength = strength(confidence);
        let mut warnings = Vec::from_iter(self.exact.warning());
        warnings.extend(wording::warnings(self.ranked));
        warnings.extend(skipped::warnings(self.ranked, strength));
        warnings.extend(self.client.into_iter().flat_map(notices::client_warnings));

        Report {
            schema: Schema,
            query: ranking.query.text.clone(),
            status: Status::new(stop, &issues),
            judge: self.client.map_or(JudgeName::Local, |it| {
                JudgeName::Provider(it.endpoint.provider.name)
            }),
            strength,
            confidence: Score(confidence.unwrap_or(0.0)),
            terms: ranking.query.stems(),
            missing_words: Vec::from_iter(self.ranked.missing_words().into_iter().map(Into::into)),
            nearest_words: match strength {
                Strength::Strong => BTreeMap::new(),
                Strength::Weak | Strength::None => wording::nearest_words(self.ranked),
            },
            files,
            instructions,
            omitted: Omitted::default(),
            issues,
            warnings,
            stats,
        }
    }

    fn instructions(&self, files: &[ListedFile]) -> Vec<ShownPath> {
        let corpus = &self.ranked.corpus;
        let mut found = Vec::new();
        for file in files.iter().take(INSTRUCTED_FILES) {
            for path in corpus.workspace.instructions_for(corpus.path(file.id)) {
                let path = ShownPath(path);
                if !found.contains(&path) {
                    found.push(path);
                }
            }
        }
        found
    }

    fn changed_files(&self, listed: &[ListedFile]) -> BTreeSet<FileId> {
        let corpus = &self.ranked.corpus;
        // A local search is over in moments, and all that it prints of a file is from one reading.
        if self.client.is_none() {
            return corpus.lost();
        }
        let mut doubted = Vec::from_iter(listed.iter().map(|file| file.id));
        doubted.extend(&self.verdicts.stale_files);
        let mut changed: BTreeSet<FileId> = doubted
            .par_chunks(FILES_PER_RECHECK)
            .flat_map_iter(|files| {
                let mut recheck = Recheck::new(&corpus.workspace);
                let files = files.iter().copied();
                files.filter(move |&file| !recheck.holds(corpus.path(file), corpus.hash(file)))
            })
            .collect();
        changed.extend(corpus.lost());
        changed
    }

    fn file_reports(&self, listing: &Listing) -> Vec<FileReport> {
        let mut units: Vec<&ListedUnit> = listing.units.iter().collect();
        units.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.id.cmp(&b.id)));
        let mut by_file = BTreeMap::<FileId, Vec<&ListedUnit>>::new();
        for unit in units {
            by_file.entry(unit.id.file).or_default().push(unit);
        }
        (listing.files.par_iter().with_max_len(1))
            .map(|file| self.file_report(file, by_file.get(&file.id).map_or(&[], Vec::as_slice)))
            .collect()
    }

    fn file_report(&self, listed: &ListedFile, units: &[&ListedUnit]) -> FileReport {
        let corpus = &self.ranked.corpus;
        let mut report = FileReport {
            path: ShownPath(corpus.display(listed.id)),
            score: Score(listed.score),
            judged: listed.is_judged,
            roles: self.roles(listed),
            class: corpus.class(listed.id),
            copies: listed
                .folded
                .iter()
                .map(|&it| ShownPath(corpus.display(it)))
                .collect(),
            ..FileReport::default()
        };
        if units.is_empty() {
            return report;
        }
        let spans: Vec<Span> = units.iter().map(|unit| unit.id.span()).collect();
        let Some(file) = self.ranked.scorer().match_around(listed.id, &spans) else {
            return report;
        };
        report.declarations = units
            .iter()
            .filter_map(|unit| self.declaration(&file, unit))
            .collect();
        report
    }

    fn declaration(&self, file: &MatchedFile, listed: &ListedUnit) -> Option<Declaration> {
        let MatchedFile {
            source, outline, ..
        } = file;
        let unit = &outline.unit_of(&listed.id.span())?;
        let label = unit
            .symbol
            .map(|id| source.masked_label(outline, id, Audience::Caller));
        let landmark = file.landmark(unit);
        Some(Declaration {
            name: label.unwrap_or_default().to_owned(),
            kind: outline.symbol_of(unit).map_or(Kind::Text, |it| it.kind),
            lines: unit.lines,
            whole: outline.symbol_of(unit).map_or(unit.lines, |it| it.lines),
            score: Score(listed.score),
            judged: self.verdicts.unit(listed.id).body.is_answered(),
            selected: listed.is_selected,
            turned_down: listed.is_turned_down,
            relation: listed.relation,
            pointer: Pointer::new(SourceLine::around(source, landmark, &[]), landmark),
            telling_line: file
                .telling_line(unit)
                .map(|span| SourceLine::new(source, span.clone(), &file.term_spans(&span))),
            is_entry: listed.is_entry,
            is_named_with_best: listed.is_named_with_best,
            source: if listed.is_shown {
                source_of(file, unit)
            } else {
                Vec::new()
            },
        })
    }

    /// The judge's word if it gave one, and otherwise what the path and the relation suggest.
    fn roles(&self, file: &ListedFile) -> Vec<Role> {
        if let Some(judged) = self.verdicts.files.get(&file.id)
            && !judged.roles.is_empty()
        {
            return judged.roles.clone();
        }
        let of_source = match file.relation {
            Some(Relation::Caller) => Role::Caller,
            Some(Relation::Callee | Relation::Inherited) => Role::Helper,
            None => Role::Implementation,
        };
        Role::suggested_by(self.ranked.corpus.class(file.id), of_source)
    }

    fn stats(&self) -> Stats {
        let files = self.verdicts.files.values();
        let units = files.clone().flat_map(|file| file.units.values());
        let usage = self.client.map(|it| it.usage().clone()).unwrap_or_default();
        let mut stats = Stats {
            files_judged: files.filter(|it| it.is_judged()).count(),
            declarations_judged: units.filter(|unit| unit.body.is_answered()).count(),

            requests: usage.requests,
            cache_hits: usage.cache_hits,
            input_tokens: usage.input_tokens,
            // Rounded, since a sum of floats depends on the order in which replies came.
            cost_usd: (usage.cost_usd * 1e8).round() / 1e8,
            budget_spent: self.verdicts.shortfall == Some(Shortfall::Budget),
            elapsed_ms: self.started.elapsed().as_millis(),
            ..Stats::default()
        };
        stats.add_walk(&self.ranked.corpus.inventory);
        stats
    }
}

/// `confidence` is `None` if nothing was found.
fn strength(confidence: Option<f32>) -> Strength {
    match confidence {
        None => Strength::None,
        Some(STRONG..) => Strength::Strong,
        Some(_) => Strength::Weak,
    }
}

fn source_of(file: &MatchedFile, unit: &Unit) -> Vec<Excerpt> {
    let spans = excerpt::spans_to_show(&file.source, &file.outline, unit, &|it| file.relevance(it));
    excerpt::excerpts(&file.source, &spans, &file.term_spans(&unit.span))
}
