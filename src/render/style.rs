//! What all formats write alike: colours, counts, paths and JSON.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use super::options::Options;
use crate::escape::escape_path;
use crate::report::ShownPath;

/// ripgrep's colours, or none.
#[derive(Clone, Copy)]
pub(super) struct Palette {
    has_colour: bool,
}

impl Palette {
    pub fn of(options: Options) -> Self {
        Self {
            has_colour: options.colour,
        }
    }

    pub fn path(self, path: &ShownPath) -> String {
        self.paint(AnsiColor::Magenta.on_default(), escape_path(&path.0))
    }

    pub fn number(self, number: impl Display) -> String {
        self.paint(AnsiColor::Green.on_default(), number)
    }

    pub fn sought(self, text: impl Display) -> String {
        self.paint(AnsiColor::Red.on_default().bold(), text)
    }

    pub fn strong(self, text: impl Display) -> String {
        self.paint(Style::new().bold(), text)
    }

    pub fn faint(self, text: impl Display) -> String {
        self.paint(Style::new().dimmed(), text)
    }

    pub fn alert(self, text: impl Display) -> String {
        self.paint(AnsiColor::Yellow.on_default(), text)
    }

    fn paint(self, style: Style, text: impl Display) -> String {
        if self.has_colour {
            format!("{style}{text}{style:#}")
        } else {
            text.to_string()
        }
    }
}

/// Text that is built a line at a time.
#[derive(Default)]
pub(super) struct Page(pub String);

impl Page {
    pub fn line(&mut self, line: impl AsRef<str>) {
        self.0.push_str(line.as_ref());
        self.0.push('\n');
    }
}

/// "1 file", "2 files"
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn json_line(report: &impl Serialize) -> String {
    let json = serde_json::to_string(report);
    json.expect("a report has only strings for keys") + "\n"
}
