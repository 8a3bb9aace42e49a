//! Trims a report to the output limits. Text and JSON both show the same trimmed report.
//!
//! The best declaration's source has its room first, then the list, and then the rest of the source.

use super::entries::{Entry, entries};
use super::limit::most_that_fit;
use super::options::Options;
use super::{source, text};
use crate::report::{Declaration, FileReport, Omitted, Report, Strength};

/// No entry of the list is shorter, so a huge list is never written out just to be measured.
const MIN_ENTRY_BYTES: usize = "a:1\n".len();

pub(super) fn fit(report: &Report, options: Options) -> Report {
    let options = options.without_colour();
    let mut entries = entries(&report.files[..report.files.len().min(options.max_files)]);
    if options.is_brief && report.strength == Strength::Strong {
        entries.retain(|entry| entry.declaration.is_some());
    }
    let fitter = Fitter {
        entries,
        report,
        options,
    };
    let best_is_shown = fitter.has_source(0) && fitter.fits(1, &[0]);
    let mut shown = Vec::from_iter(best_is_shown.then_some(0));
    let most = (fitter.entries.len()).min(options.max_output_bytes / MIN_ENTRY_BYTES);
    let listed = most_that_fit(most, |listed| fitter.fits(listed, &shown));
    if listed == fitter.entries.len() {
        fitter.show_more(&mut shown);
    }
    fitter.trimmed(listed, &shown)
}

struct Fitter<'a> {
    report: &'a Report,
    entries: Vec<Entry>,
    options: Options,
}

impl Fitter<'_> {
    /// Whether the entry at `place` has source that is wanted.
    fn has_source(&self, place: usize) -> bool {
        let entry = self.entries.get(place);
        let declaration = entry.and_then(|entry| entry.declaration(&self.report.files));
        !self.options.is_brief && declaration.is_some_and(|it| !it.source.is_empty())
    }

    fn fits(&self, listed: usize, shown: &[usize]) -> bool {
        let trimmed = self.trimmed(listed, shown);
        text::write(&trimmed, self.options).len() <= self.options.max_output_bytes
            && source_bytes(&trimmed) <= self.options.max_source_bytes
    }

    /// Adds to `shown` each further entry whose source still fits, best first.
    fn show_more(&self, shown: &mut Vec<usize>) {
        let so_far = self.trimmed(self.entries.len(), shown);
        let written = text::write(&so_far, self.options).len();
        let mut output_left = self.options.max_output_bytes.saturating_sub(written);
        let mut source_left = self.options.max_source_bytes - source_bytes(&so_far);
        for (place, entry) in self.entries.iter().enumerate().skip(1) {
            let declaration = entry.declaration(&self.report.files);
            let Some(declaration) = declaration.filter(|_| self.has_source(place)) else {
                continue;
            };
            let block = source::block(&self.report.files[entry.file], declaration, self.options);
            if block.len() <= output_left && declaration.source_bytes() <= source_left {
                output_left -= block.len();
                source_left -= declaration.source_bytes();
                shown.push(place);
            }
        }
    }

    /// The report with its first `listed` entries, and the source of those at the places `shown`,
    /// which are in order.
    fn trimmed(&self, listed: usize, shown: &[usize]) -> Report {
        let whole = &self.report.files;
        let mut files: Vec<Option<FileReport>> = vec![None; whole.len()];
        let mut omitted = Omitted::default();
        for (place, entry) in self.entries[..listed].iter().enumerate() {
            let file =
                files[entry.file].get_or_insert_with(|| whole[entry.file].without_contents());
            let Some(declaration) = entry.declaration(whole) else {
                continue;
            };
            if shown.binary_search(&place).is_ok() {
                file.declarations.push(declaration.clone());
            } else {
                file.declarations.push(declaration.without_source());
                file.source_omitted |= self.has_source(place);
                omitted.excerpts += usize::from(self.has_source(place));
            }
        }
        let unlisted = self.entries[listed..].iter();
        omitted.declarations = unlisted.filter(|it| files[it.file].is_some()).count();
        let mut files: Vec<FileReport> = files.into_iter().flatten().collect();
        files.iter_mut().for_each(FileReport::gather_excerpts);
        omitted.files = whole.len() - files.len();
        Report {
            files,
            omitted,
            ..self.report.without_files()
        }
    }
}

fn source_bytes(report: &Report) -> usize {
    let declarations = report.files.iter().flat_map(|file| &file.declarations);
    declarations.map(Declaration::source_bytes).sum()
}
