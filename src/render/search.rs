//! A search's report, in the format that was asked for.

use super::limit::within_limit;
use super::options::{Format, Options};
use super::style::json_line;
use super::{fit, lines, text};
use crate::report::{Report, Strength};

pub fn render(report: &Report, options: Options) -> Vec<u8> {
    let files = &report.files[..report.files.len().min(options.max_files)];
    match options.format {
        Format::Text => {
            let fitted = fit::fit(report, options);
            within_limit(|options| text::write(&fitted, options), options).into_bytes()
        }
        Format::Json => json_line(&fit::fit(report, options)).into_bytes(),
        Format::Paths | Format::NulPaths | Format::Counts => {
            lines::paths(files.iter().map(|it| &it.path), options)
        }
        Format::Vimgrep => lines::vimgrep(files, options).into_bytes(),
    }
}

/// What the format has no place for, to be said on stderr.
pub fn side_notes(report: &Report, options: Options) -> Vec<String> {
    let mut notes = Vec::new();
    if !matches!(options.format, Format::Text | Format::Json) {
        if report.strength == Strength::Weak {
            notes.push(format!("Weak match.{}", text::found_nowhere(report)));
        }
        notes.extend(text::notices(&report.issues, &report.warnings));
    }
    if options.stats && options.format != Format::Text {
        notes.extend(text::figures(report, true));
    }
    notes
}
