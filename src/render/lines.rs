//! The formats for other programs: one path or one declaration a line, and nothing else.

use std::fmt::Write;

use super::Options;
use super::escape::{escape, escape_path};
use super::text::Palette;
use crate::lines::line_around;
use crate::search::Report;

const VIMGREP_REACH_BYTES: usize = 160;

pub(super) fn paths(report: &Report, options: Options) -> Vec<u8> {
    let style = Palette::new(options.colour).path;
    let line = |path: &std::path::Path| match options.format {
        super::Format::NulPaths => [path.as_os_str().as_encoded_bytes(), b"\0"].concat(),
        _ => format!("{style}{}{style:#}\n", escape_path(path)).into_bytes(),
    };
    report
        .files
        .iter()
        .take(options.most_files)
        .flat_map(|file| line(&file.path))
        .collect()
}

/// `path:line:column:text`, pointing at each declaration's name.
pub(super) fn vimgrep(report: &Report, options: Options) -> String {
    let (Palette { path, number, .. }, mut out) = (Palette::new(options.colour), String::new());
    for file in report.files.iter().take(options.most_files) {
        let mut write = |line: usize, column: usize, source: &str| {
            let _ = writeln!(
                out,
                "{path}{}{path:#}:{number}{line}{number:#}:{column}:{}",
                escape_path(&file.path),
                escape(source)
            );
        };
        let Some(text) = file
            .document
            .as_ref()
            .map(|document| document.text())
            .filter(|_| !file.declarations.is_empty())
        else {
            write(1, 1, "");
            continue;
        };
        for declaration in &file.declarations {
            let (line, near) = (
                text.line_at(declaration.anchor),
                line_around(text.as_str(), declaration.anchor, VIMGREP_REACH_BYTES),
            );
            write(
                line,
                declaration.anchor - text.line_span(line).start + 1,
                &text[near],
            );
        }
    }
    out
}
