//! What `jg show` prints. Where a limit cuts a passage, it gives the command for the rest.

use super::limit::{most_that_fit, within_limit};
use super::options::{Format, Options};
use super::reading::{self, Detail, class_note, member_line, within_file_limit};
use super::source;
use super::style::{Page, Palette, count, json_line};
use crate::code::excerpt::Excerpt;
use crate::escape::{escape, path_as_argument};
use crate::report::{Passage, Reading};

/// Less of a passage than this is not worth its heading.
const MIN_PART_BYTES: usize = 400;
/// Up to one part in this many of the room is kept for naming the later passages.
const HEADINGS_SHARE: usize = 4;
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
        let count = rows.min(passage.lines.len());
        Self {
            passage: passage.cut_to(count),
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
        if let Some(command) = reading::command_for_missing(&self.passage) {
            page.line(command);
        }
        if self.passage.is_clipped {
            page.line("Left out: the rest of a long line. --max-output-bytes 0 prints all.");
        }
        let path = path_as_argument(&self.passage.path.0);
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

/// What the passages after the current one would take.
#[derive(Clone, Copy)]
struct LaterBytes {
    whole: usize,
    /// With only their headings.
    bare: usize,
}

/// How much of `room` a passage of `size` may take: all that it needs if that fits, and else what
/// the later ones can spare, but at least half.
fn allowance(size: usize, later: LaterBytes, room: usize, options: Options) -> usize {
    // `Left out:` can make a short passage's heading longer than the passage.
    let for_headings = later.bare.min(later.whole).min(room / HEADINGS_SHARE);
    let free = room - for_headings;
    if size <= free {
        return free;
    }
    let part = room.saturating_sub(later.whole).max(free / 2);
    let least = MIN_PART_BYTES.min(options.max_output_bytes / HEADINGS_SHARE);
    if part < least { 0 } else { part }
}

/// Takes the passages in order, each whole if it fits.
fn fit(reading: &Reading, options: Options) -> Vec<Part> {
    let passages = within_file_limit(&reading.passages, options.max_files);
    let rows_of = |passage: &Passage| passage.lines.len() + passage.members.len();
    let size = |part: &Part| part.write(options).len();
    let whole_sizes: Vec<usize> = passages
        .iter()
        .map(|it| size(&Part::first(it, rows_of(it))))
        .collect();
    let bare_sizes: Vec<usize> = passages.iter().map(|it| size(&Part::bare(it))).collect();
    let mut later = LaterBytes {
        whole: whole_sizes.iter().sum(),
        bare: bare_sizes.iter().sum(),
    };

    let mut notices = Page::default();
    reading::write_notices(&mut notices, reading, options);
    let mut room = options.max_output_bytes.saturating_sub(notices.0.len());
    if later.whole > room {
        room = room.saturating_sub(FOOTER_BYTES);
    }
    let mut source_room = options.max_source_bytes;
    let mut parts = Vec::new();
    for (place, passage) in passages.into_iter().enumerate() {
        later.whole -= whole_sizes[place];
        later.bare -= bare_sizes[place];
        let allowance = allowance(whole_sizes[place], later, room, options);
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
