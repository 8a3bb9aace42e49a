//! Trims a report to the output limits. Text and JSON both show the same trimmed report.
//!
//! Source gives way first, and then the weakest leads.

use super::limit::most_that_fit;
use super::options::Options;
use super::{source, text};
use crate::code::excerpt::{Excerpt, JOINED_GAP_BYTES};
use crate::lines::{Span, join_spans, overlaps_any};
use crate::report::{Declaration, FileReport, Omitted, Report};

/// No entry of the list is shorter, so a huge list is never written out just to be measured.
const MIN_ENTRY_BYTES: usize = "a:1\n".len();

pub(super) fn fit(report: &Report, options: Options) -> Report {
    let options = options.without_colour();
    let entries = entries_by_priority(&report.files[..report.files.len().min(options.max_files)]);
    let kept = most_entries_that_fit(report, &entries, options);
    let mut fitted = list_only(report, &entries_per_file(&entries[..kept]));
    if kept == entries.len() {
        add_source(&mut fitted, report, options);
    }
    fitted
}

/// Each entry of the list, as the place of its file: every file's first, and then the rest by score.
fn entries_by_priority(files: &[FileReport]) -> Vec<usize> {
    let mut further = Vec::new();
    for (place, file) in files.iter().enumerate() {
        further.extend(
            file.declarations
                .iter()
                .skip(1)
                .map(|it| (place, it.score.0)),
        );
    }
    further.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    let further = further.into_iter().map(|(place, _)| place);
    (0..files.len()).chain(further).collect()
}

fn most_entries_that_fit(report: &Report, entries: &[usize], options: Options) -> usize {
    let fits = |count: usize| {
        let list = list_only(report, &entries_per_file(&entries[..count]));
        text::write(&list, options).len() <= options.max_output_bytes
    };
    let most = entries
        .len()
        .min(options.max_output_bytes / MIN_ENTRY_BYTES);
    most_that_fit(most, fits)
}

fn entries_per_file(entries: &[usize]) -> Vec<usize> {
    let mut counts = vec![0; entries.iter().max().map_or(0, |last| last + 1)];
    for &file in entries {
        counts[file] += 1;
    }
    counts
}

/// The report with only so many entries of each file. All its source counts as left out.
fn list_only(report: &Report, counts: &[usize]) -> Report {
    let mut omitted = Omitted {
        files: report.files.len() - counts.len(),
        ..Omitted::default()
    };
    let mut files = Vec::new();
    for (file, &count) in report.files.iter().zip(counts) {
        let declarations = &file.declarations[..count.min(file.declarations.len())];
        let with_source = file
            .declarations
            .iter()
            .filter(|it| !it.shown.is_empty())
            .count();
        omitted.declarations += file.declarations.len() - declarations.len();
        omitted.excerpts += with_source;
        files.push(FileReport {
            source_omitted: file.has_changed || with_source > 0,
            declarations: declarations.to_vec(),
            ..file.without_contents()
        });
    }
    Report {
        files,
        omitted,
        ..report.without_files()
    }
}

/// What one file's source takes, or all files'.
#[derive(Clone, Copy, Default)]
struct Size {
    output: usize,
    source: usize,
}

/// Adds each declaration's source that still fits, best first, and takes it off what is left out.
fn add_source(fitted: &mut Report, whole: &Report, options: Options) {
    let mut wanted: Vec<(usize, &Declaration)> = Vec::new();
    for (place, (file, whole)) in fitted.files.iter_mut().zip(&whole.files).enumerate() {
        file.source_omitted = file.has_changed;
        let with_source = whole.declarations.iter().filter(|it| !it.shown.is_empty());
        wanted.extend(with_source.map(|declaration| (place, declaration)));
    }
    wanted.sort_by(|(_, a), (_, b)| b.score.0.total_cmp(&a.score.0));

    let mut total = Size {
        output: text::write(fitted, options).len(),
        source: 0,
    };
    let mut sizes = vec![Size::default(); fitted.files.len()];
    let mut shown = vec![Vec::new(); fitted.files.len()];
    for (place, declaration) in wanted {
        let file = &mut fitted.files[place];
        let spans = join_spans([&shown[place], &declaration.shown[..]].concat(), 0);
        let excerpts = excerpts_within(&whole.files[place].excerpts, &spans);
        let size = Size {
            output: source::block(&whole.files[place], &excerpts, options).len(),
            source: excerpts.iter().map(Excerpt::bytes).sum(),
        };
        let grown = Size {
            output: total.output - sizes[place].output + size.output,
            source: total.source - sizes[place].source + size.source,
        };
        if grown.output > options.max_output_bytes || grown.source > options.max_source_bytes {
            file.source_omitted = true;
            continue;
        }
        total = grown;
        sizes[place] = size;
        shown[place] = spans;
        file.excerpts = excerpts;
        fitted.omitted.excerpts -= 1;
    }
}

/// The lines of `excerpts` that `spans` touch, and the short gaps between those.
fn excerpts_within(excerpts: &[Excerpt], spans: &[Span]) -> Vec<Excerpt> {
    let mut kept = Vec::new();
    for Excerpt { lines } in excerpts {
        let touched: Vec<usize> = (0..lines.len())
            .filter(|&at| overlaps_any(spans, &(lines[at].span.start..lines[at].span.end + 1)))
            .collect();
        for run in
            touched.chunk_by(|&a, &b| lines[b].span.start <= lines[a].span.end + JOINED_GAP_BYTES)
        {
            kept.push(Excerpt {
                lines: lines[run[0]..=run[run.len() - 1]].to_vec(),
            });
        }
    }
    kept
}
