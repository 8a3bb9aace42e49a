//! A *view* is the part of a report that fits the limits. Text and JSON both show the same one.
//!
//! Source gives way first, then the weakest leads.

use super::{Options, excerpts, text};
use crate::lines::Span;
use crate::search::{Declaration, Finding, Report};

pub(super) struct View<'a> {
    pub report: &'a Report,
    pub files: Vec<FileView<'a>>,
    pub omitted: Omitted,
}

pub(super) struct FileView<'a> {
    pub finding: &'a Finding,
    pub declarations: &'a [Declaration],
    pub excerpts: Vec<Span>,
    /// It has source to show that is not shown.
    pub source_omitted: bool,
}

#[derive(Clone, Copy, Default, serde::Serialize)]
pub(super) struct Omitted {
    pub files: usize,
    pub declarations: usize,
    pub excerpts: usize,
}

impl<'a> View<'a> {
    pub fn fit(report: &'a Report, options: Options) -> Self {
        // What fits does not depend on colour, so that a terminal shows what a pipe gets.
        let options = Options {
            colour: false,
            ..options
        };
        let files = &report.files[..report.files.len().min(options.most_files)];

        // Every line of the list, as its file's place: each file's first, then the others by score.
        let mut further: Vec<_> = files
            .iter()
            .enumerate()
            .flat_map(|(at, file)| file.declarations.iter().skip(1).map(move |d| (at, d.score)))
            .collect();
        further.sort_by(|a, b| b.1.total_cmp(&a.1));
        let lines: Vec<_> = (0..files.len())
            .chain(further.into_iter().map(|(at, _)| at))
            .collect();
        // No line is shorter than this, so a huge list is never written out just to be measured.
        let counts: Vec<_> =
            (0..=lines.len().min(options.most_output_bytes / "a:1\n".len())).collect();
        let fits = |&count: &usize| {
            text::untrimmed(&Self::listing(report, &lines[..count]), options).len()
                <= options.most_output_bytes
        };
        let kept = if counts.len() > lines.len() && fits(&lines.len()) {
            lines.len()
        } else {
            counts.partition_point(fits).saturating_sub(1)
        };

        let mut view = Self::listing(report, &lines[..kept]);
        if kept == lines.len() {
            view.add_source(options);
        }
        view
    }

    /// The view that has the given lines of the list and no source.
    fn listing(report: &'a Report, lines: &[usize]) -> Self {
        let mut counts = vec![0; lines.iter().max().map_or(0, |last| last + 1)];
        lines.iter().for_each(|&file| counts[file] += 1);
        let view = |(finding, count): (&'a Finding, usize)| FileView {
            finding,
            declarations: &finding.declarations[..count.min(finding.declarations.len())],
            excerpts: Vec::new(),
            source_omitted: finding.document.is_none()
                || finding.declarations.iter().any(has_source),
        };
        let files: Vec<_> = report.files.iter().zip(counts).map(view).collect();
        let omitted = Omitted {
            files: report.files.len() - files.len(),
            declarations: files
                .iter()
                .map(|file| file.finding.declarations.len() - file.declarations.len())
                .sum(),
            excerpts: files
                .iter()
                .flat_map(|file| &file.finding.declarations)
                .filter(|d| has_source(d))
                .count(),
        };
        Self {
            report,
            files,
            omitted,
        }
    }

    /// Adds each declaration's source that still fits, best first.
    fn add_source(&mut self, options: Options) {
        let mut wanted: Vec<_> = self
            .files
            .iter()
            .enumerate()
            .flat_map(|(at, file)| file.declarations.iter().map(move |d| (at, d)))
            .collect();
        wanted.retain(|(_, declaration)| has_source(declaration));
        wanted.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));

        let (mut output, mut source) = (text::untrimmed(self, options).len(), 0);
        let mut sizes = vec![(0, 0); self.files.len()];
        self.files
            .iter_mut()
            .for_each(|file| file.source_omitted = file.finding.document.is_none());
        for (at, declaration) in wanted {
            let file = &mut self.files[at];
            let Some(document) = &file.finding.document else {
                continue;
            };
            let merged = excerpts::merge(document.text(), &file.excerpts, &declaration.shown);
            let mut written = String::new();
            if options.most_output_bytes < usize::MAX {
                excerpts::write(&mut written, file.finding, &merged, options);
            }
            let size = (
                written.len(),
                merged.iter().map(|span| span.len()).sum::<usize>(),
            );
            let totals = (output - sizes[at].0 + size.0, source - sizes[at].1 + size.1);
            if totals.0 <= options.most_output_bytes && totals.1 <= options.most_source_bytes {
                ((output, source), sizes[at], file.excerpts) = (totals, size, merged);
                self.omitted.excerpts -= 1;
            } else {
                file.source_omitted = true;
            }
        }
    }
}

fn has_source(declaration: &Declaration) -> bool {
    !declaration.shown.is_empty()
}
