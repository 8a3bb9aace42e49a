//! What `jg outline` prints: a tree of declarations for each file, and a map for each directory.

use super::limit::{most_that_fit, within_limit};
use super::options::{Format, Options};
use super::reading::{self, Detail, class_note, member_line, within_file_limit};
use super::style::{Page, Palette, count, json_line};
use crate::escape::escape;
use crate::report::{DirectoryMap, Folder, MainFile, OutlineReport, Passage, ShownPath};

const MAX_TOP_FILES: usize = 16;
/// Fewer say too little of a file to be worth listing more files.
const MIN_SYMBOLS_OF_EACH_FILE: usize = 8;

pub fn render(report: &OutlineReport, options: Options) -> Vec<u8> {
    let text = match options.format {
        Format::Text => {
            let layout = fit(report, options.without_colour());
            within_limit(|options| write(report, layout, options), options)
        }
        Format::Json => {
            let passages = within_file_limit(&report.reading.passages, options.max_files);
            json_line(&OutlineReport {
                reading: report
                    .reading
                    .with_passages(passages.into_iter().cloned().collect()),
                directories: report.directories.clone(),
            })
        }
        _ => return reading::line_format(&report.reading, options),
    };
    text.into_bytes()
}

/// How much is said.
#[derive(Clone, Copy)]
struct Layout {
    detail: Detail,
    /// For each file. The deepest symbols give way first, and then the last.
    max_symbols: usize,
    /// How many files and maps are printed, files first.
    max_blocks: usize,
}

/// Signatures give way to names, then symbols do, and last whole files.
fn fit(report: &OutlineReport, options: Options) -> Layout {
    let fits = |layout| write(report, layout, options).len() <= options.max_output_bytes;
    let files = report.named_files();
    let most = files.iter().map(|it| it.members.len()).max().unwrap_or(0);
    let mut layout = Layout {
        detail: Detail::Signatures,
        max_symbols: most,
        max_blocks: files.len() + report.directories.len(),
    };
    if fits(layout) {
        return layout;
    }
    layout.detail = Detail::Names;
    layout.max_symbols = most_that_fit(most, |max_symbols| {
        fits(Layout {
            max_symbols,
            ..layout
        })
    });
    if files.len() > 1 {
        layout.max_symbols = layout.max_symbols.max(MIN_SYMBOLS_OF_EACH_FILE);
    }
    layout.max_blocks = most_that_fit(layout.max_blocks, |max_blocks| {
        fits(Layout {
            max_blocks,
            ..layout
        })
    });
    layout
}

fn write(report: &OutlineReport, layout: Layout, options: Options) -> String {
    let mut page = Page::default();
    reading::write_notices(&mut page, &report.reading, options);
    let files = report.named_files();
    let file_count = files.len().min(options.max_files).min(layout.max_blocks);
    for file in &files[..file_count] {
        write_file(&mut page, file, layout, options);
    }
    let maps = &report.directories;
    let map_count = maps
        .len()
        .min(layout.max_blocks.saturating_sub(files.len()));
    for map in &maps[..map_count] {
        write_map(&mut page, map, options);
    }
    for (left_out, what) in [
        (files.len() - file_count, "more file"),
        (maps.len() - map_count, "map"),
    ] {
        if left_out > 0 {
            page.line(format!("Left out: {}.", count(left_out, what)));
        }
    }
    page.0
}

fn write_file(page: &mut Page, file: &Passage, layout: Layout, options: Options) {
    let path = Palette::of(options).path(&file.path);
    let length = count(file.range.end, "line");
    let remark = if file.members.is_empty() {
        ", no declarations"
    } else {
        ""
    };
    page.line(format!(
        "{path}{}: {length}{remark}",
        class_note(file, options)
    ));

    let mut listed: Vec<usize> = (0..file.members.len()).collect();
    listed.sort_by_key(|&place| file.members[place].depth);
    listed.truncate(layout.max_symbols);
    listed.sort_unstable();
    for &place in &listed {
        page.line(member_line(&file.members[place], 0, layout.detail, options));
    }
    let left_out = file.members.len() - listed.len();
    if left_out > 0 {
        let declarations = count(left_out, "declaration");
        page.line(format!(
            "Left out: {declarations}. --max-output-bytes 0 lists all."
        ));
    }
}

fn write_map(page: &mut Page, map: &DirectoryMap, options: Options) {
    let palette = Palette::of(options);
    let list = |paths: &[ShownPath]| {
        let paths: Vec<String> = paths.iter().map(|path| palette.path(path)).collect();
        paths.join(", ")
    };
    page.line(folder_line(&map.total, palette));
    for folder in &map.folders {
        page.line(format!(" {}", folder_line(folder, palette)));
    }
    if map.other_folders > 0 {
        page.line(format!(
            " and {}",
            count(map.other_folders, "smaller folder")
        ));
    }
    let (named, others) = map
        .top_files
        .split_at(map.top_files.len().min(MAX_TOP_FILES));
    if !named.is_empty() {
        page.line(format!("Files: {}{}", list(named), and_more(others.len())));
    }
    if !map.entry_points.is_empty() {
        page.line(format!("Entry points: {}", list(&map.entry_points)));
    }
    if !map.main_files.is_empty() {
        page.line("Main files:");
    }
    for file in map.main_files.iter().take(options.max_files) {
        page.line(main_file_line(file, palette));
    }
}

fn folder_line(folder: &Folder, palette: Palette) -> String {
    let size = match folder.bytes {
        0..1_000_000 => format!("{} KB", folder.bytes.div_ceil(1000)),
        _ => format!("{:.1} MB", folder.bytes as f64 / 1e6),
    };
    format!(
        "{} {}, {size}",
        palette.path(&folder.path),
        count(folder.files, "file")
    )
}

fn main_file_line(file: &MainFile, palette: Palette) -> String {
    let mut line = format!(
        " {}, {}",
        palette.path(&file.path),
        count(file.lines, "line")
    );
    if !file.names.is_empty() {
        line += &format!(
            ": {}{}",
            escape(&file.names.join(", ")),
            and_more(file.other_names)
        );
    }
    line
}

fn and_more(number: usize) -> String {
    match number {
        0 => String::new(),
        _ => format!(" and {number} more"),
    }
}
