//! What `jg show` prints. Where a limit cuts a passage, it gives the command for the rest.

use super::limit::{most_that_fit, within_limit};
use super::options::{Format, Options};
use super::reading::{self, Detail, class_note, member_line, within_file_limit};
use super::source;
use super::style::{Page, Palette, count, json_line};
use crate::code::excerpt::Excerpt;
use crate::escape::{escape, escape_path};
use crate::report::{Passage, Reading};

/// Less of a passage than this is not worth its heading.
const MIN_PART_BYTES: usize = 400;
/// Holds the line that counts the passages left out.
const FOOTER_BYTES: usize = 40;
const MAX_NAMED_LINES: usize = 8;

pub fn render(reading: &Reading, options: Options) -> Vec<u8> {
    let text = match options.format {
        Format::Text => {
            let fitted = fit(reading, options.without_colour());
            within_limit(|options| write(reading, &fitted, options), options)
        }
        Format::Json => {
            let mut fitted = fit(reading, options.without_colour()).into_iter();
            let passages = within_file_limit(&reading.passages, options.max_files).into_iter();
            let passages = passages.map(|it| fitted.next().unwrap_or_else(|| Part::bare(it)));
            json_line(&reading.with_passages(passages.map(|part| part.passage).collect()))
        }
        _ => return reading::line_format(reading, options),
    };
    text.into_bytes()
}

/// As much of a passage as is printed.
struct Part {
    passage: Passage,
    /// How many of its members are listed.
    members: usize,
}

impl Part {
    fn bare(passage: &Passage) -> Self {
        Self::first(passage, 0)
    }

    /// `rows` of its lines, around the first that is marked, and then of its members.
    fn first(passage: &Passage, rows: usize) -> Self {
        let lines = &passage.lines;
        let count = rows.min(lines.len());
        let focus = lines
            .iter()
            .position(|it| passage.marked.contains(&it.number));
        let start = focus
            .unwrap_or(0)
            .saturating_sub(count / 2)
            .min(lines.len() - count);
        Self {
            passage: passage.with_lines(lines[start..start + count].to_vec()),
            members: rows - count,
        }
    }

    fn source_bytes(&self) -> usize {
        reading::source_bytes(&self.passage.lines)
    }

    fn write(&self, options: Options) -> String {
        let Self { passage, members } = self;
        let mut page = Page::default();
        match passage.wanted {
            None => page.line(format!("Also: {}", heading(passage, options))),
            Some(_) if passage.lines.is_empty() => {
                page.line(format!("Left out: {}", heading(passage, options)));
            }
            Some(_) => {
                page.line(heading(passage, options));
                let goes_on = passage
                    .lines
                    .last()
                    .is_some_and(|it| it.number < passage.range.end);
                source::write_fenced(&mut page, &Excerpt::runs(&passage.lines), goes_on, options);
                let top = passage.symbol.as_ref().map_or(0, |it| it.depth + 1);
                for member in &passage.members[..*members] {
                    page.line(member_line(member, top, Detail::Signatures, options));
                }
                self.write_what_is_missing(&mut page);
            }
        }
        page.0
    }

    fn write_what_is_missing(&self, page: &mut Page) {
        let path = escape_path(&self.passage.path.0);
        let ranges: Vec<String> = (self.passage.missing().iter())
            .map(|range| format!("{}-{}", range.start, range.end))
            .collect();
        if !ranges.is_empty() {
            page.line(format!("Left out: jg show {path}:{}", ranges.join(",")));
        }
        let hidden = self.passage.members.len() - self.members;
        if hidden > 0 {
            page.line(format!(
                "Left out: {}; jg outline {path}",
                count(hidden, "member")
            ));
        }
    }
}

/// `path:lines name (test), at line 12`
fn heading(passage: &Passage, options: Options) -> String {
    let palette = Palette::of(options);
    let mut line = format!(
        "{}:{}",
        palette.path(&passage.path),
        palette.number(passage.range)
    );
    if let Some(symbol) = &passage.symbol {
        line += &format!(" {}", escape(&symbol.name));
    }
    line += &class_note(passage, options);
    let marked: Vec<String> = passage.marked.iter().map(usize::to_string).collect();
    match marked.len() {
        0 => {}
        1 => line += &format!(", at line {}", marked[0]),
        2..=MAX_NAMED_LINES => line += &format!(", at lines {}", marked.join(", ")),
        many => {
            line += &format!(
                ", at {many} lines from {} to {}",
                marked[0],
                marked[many - 1]
            )
        }
    }
    line
}

fn write(reading: &Reading, parts: &[Part], options: Options) -> String {
    let mut page = Page::default();
    reading::write_notices(&mut page, reading, options);
    for part in parts {
        page.0 += &part.write(options);
    }
    let left_out = reading.passages.len() - parts.len();
    if left_out > 0 {
        page.line(format!("Left out: {}.", count(left_out, "more place")));
    }
    page.0
}

/// Takes the passages in order, each whole if it fits. One that does not takes what the later ones
/// can spare, and at least half of what is left.
fn fit(reading: &Reading, options: Options) -> Vec<Part> {
    let passages = within_file_limit(&reading.passages, options.max_files);
    let rows_of = |passage: &Passage| passage.lines.len() + passage.members.len();
    let size = |part: &Part| part.write(options).len();
    let whole_sizes: Vec<usize> = passages
        .iter()
        .map(|it| size(&Part::first(it, rows_of(it))))
        .collect();
    let bare_sizes: Vec<usize> = passages.iter().map(|it| size(&Part::bare(it))).collect();
    let mut later_whole: usize = whole_sizes.iter().sum();
    let mut later_bare: usize = bare_sizes.iter().sum();

    let mut notices = Page::default();
    reading::write_notices(&mut notices, reading, options);
    let mut room = options.max_output_bytes.saturating_sub(notices.0.len());
    if later_whole > room {
        room = room.saturating_sub(FOOTER_BYTES);
    }
    let mut source_room = options.max_source_bytes;
    let mut parts = Vec::new();
    for (place, passage) in passages.into_iter().enumerate() {
        later_whole -= whole_sizes[place];
        later_bare -= bare_sizes[place];
        let free = room - later_bare.min(later_whole).min(room / 4);
        let allowance = match room.saturating_sub(later_whole).max(free / 2) {
            _ if whole_sizes[place] <= free => free,
            part if part < MIN_PART_BYTES.min(options.max_output_bytes / 4) => 0,
            part => part,
        };
        let rows = most_that_fit(rows_of(passage), |rows| {
            let part = Part::first(passage, rows);
            size(&part) <= allowance && part.source_bytes() <= source_room
        });
        let part = Part::first(passage, rows);
        let Some(left) = room.checked_sub(size(&part)) else {
            break;
        };
        room = left;
        source_room -= part.source_bytes();
        parts.push(part);
    }
    parts
}
