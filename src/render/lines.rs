//! The formats for other programs: one path or one place a line, and nothing else.

use super::entries::entries;
use super::options::{Format, Options};
use super::style::{Page, Palette};
use crate::escape::escape;
use crate::report::{FileReport, Pointer, ShownPath};

pub(super) fn paths<'a>(paths: impl Iterator<Item = &'a ShownPath>, options: Options) -> Vec<u8> {
    let mut out = Vec::new();
    for path in paths {
        if options.format == Format::NulPaths {
            out.extend(path.0.as_os_str().as_encoded_bytes());
            out.push(0);
        } else {
            out.extend(Palette::of(options).path(path).bytes());
            out.push(b'\n');
        }
    }
    out
}

/// A line for each declaration, best first, which points at its name.
pub(super) fn vimgrep(files: &[FileReport], options: Options) -> String {
    let palette = Palette::of(options);
    let mut page = Page::default();
    for entry in entries(files) {
        let path = palette.path(&files[entry.file].path);
        page.line(match entry.declaration(files) {
            Some(declaration) => vimgrep_line(&path, &declaration.pointer, palette),
            None => format!("{path}:{}:1:", palette.number(1)),
        });
    }
    page.0
}

/// `path:line:column:text`
pub(super) fn vimgrep_line(
    path: &str,
    Pointer { line, column }: &Pointer,
    palette: Palette,
) -> String {
    format!(
        "{path}:{}:{column}:{}",
        palette.number(line.number),
        escape(&line.text)
    )
}
