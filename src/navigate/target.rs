//! A *target* is what `show` is asked for: a name, a path, or a path and a part of it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::lines::LineRange;
use crate::paths;
use crate::syntax::{Language, Purpose};

/// No system opens a longer path.
const MAX_PATH_BYTES: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// A file or directory that is there.
    Path(PathBuf, Part),
    /// Not a path as it stands, though perhaps the end of one, or one from another machine.
    Partial(PathBuf, Part),
    Name(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Whole,
    Line(usize),
    Ranges(Vec<LineRange>),
    Name(String),
}

impl Target {
    /// What a question stands for if it is one word, with no look at the disk.
    pub fn of_one_word(text: &str) -> Option<Self> {
        let is_one_word = !text.contains(char::is_whitespace);
        is_one_word.then(|| Self::parse(text.as_ref(), |_| None))
    }
    /// `locate` gives the path by which one opens, if it is there.
    pub fn parse(typed: &OsStr, locate: impl Fn(&Path) -> Option<PathBuf>) -> Self {
        let text = typed.to_string_lossy();
        // A path may hold a colon itself, so the longest that is there wins.
        for (path, part) in readings(typed.as_encoded_bytes()).rev() {
            let Some(path) = locate(path) else { continue };
            // `auth` and `auth::login` are names, even beside a directory called `auth`.
            let is_name = !text.contains(std::path::is_separator)
                && (part == Part::Whole || text.contains("::"));
            if !(is_name && path.is_dir()) {
                return Self::Path(path, part);
            }
        }
        match readings(typed.as_encoded_bytes()).next() {
            Some((path, part)) if is_like_a_path(path, &part) => Self::Partial(path.into(), part),
            _ => Self::Name(text.into_owned()),
        }
    }
}

/// Each way of cutting `typed` into a path and a part, the shortest path first.
fn readings(typed: &[u8]) -> impl DoubleEndedIterator<Item = (&Path, Part)> {
    let cuts = (1..=typed.len().min(MAX_PATH_BYTES))
        .filter(|&at| matches!(typed.get(at), None | Some(b':' | b'#')))
        // The colon of a drive, as in `C:\src`.
        .filter(|&at| at != 1 || !matches!(typed[at..], [b':', b'/' | b'\\', ..]));
    cuts.map(|at| {
        let part = Part::parse(&String::from_utf8_lossy(&typed[at..]));
        (paths::from_bytes(&typed[..at]), part)
    })
}

/// `Response.json` could be either. It is tried as a name too, if it is no file's.
fn is_like_a_path(path: &Path, part: &Part) -> bool {
    matches!(part, Part::Line(_) | Part::Ranges(_))
        || path.components().count() > 1
        || Language::by_name(path).purpose != Purpose::Unknown
}

impl Part {
    /// Takes `:12`, `:12:5: text`, `:3-9,20-25 name`, `#L3-L9`, `:name` and `::name`.
    fn parse(text: &str) -> Self {
        let text = text.trim_start_matches([':', '#']);
        let numbers = text.split([':', ' ']).next().unwrap_or_default();
        let ranges: Option<Vec<LineRange>> = numbers.split(',').map(parse_range).collect();
        match ranges {
            _ if text.is_empty() => Self::Whole,
            Some(ranges) if numbers.contains([',', '-']) => Self::Ranges(ranges),
            Some(ranges) => Self::Line(ranges[0].start),
            None => Self::Name(text.to_owned()),
        }
    }
}

fn parse_range(text: &str) -> Option<LineRange> {
    let number = |text: &str| text.strip_prefix('L').unwrap_or(text).parse::<usize>().ok();
    let (start, end) = text.split_once('-').unwrap_or((text, text));
    Some(LineRange {
        start: number(start)?,
        end: if end.is_empty() {
            usize::MAX
        } else {
            number(end)?
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(typed: &str) -> Target {
        let is_there = |path: &Path| path == "a.py" || path == "b:c.py";
        Target::parse(typed.as_ref(), |it| is_there(it).then(|| it.into()))
    }

    #[test]
    fn places_are_read_as_tools_print_them() {
        let lines = |start, end| Part::Ranges(vec![LineRange { start, end }]);
        for (typed, part) in [
            ("a.py", Part::Whole),
            ("a.py:12", Part::Line(12)),
            ("a.py:12:5:x = {1: 2}", Part::Line(12)),
            ("a.py:3-9 Pool.open", lines(3, 9)),
            ("a.py#L3-L9", lines(3, 9)),
            ("a.py:3-", lines(3, usize::MAX)),
            ("a.py::Pool::open", Part::Name("Pool::open".into())),
        ] {
            assert_eq!(parse(typed), Target::Path("a.py".into(), part), "{typed}");
        }
        assert_eq!(
            parse("b:c.py:1"),
            Target::Path("b:c.py".into(), Part::Line(1))
        );
    }

    #[test]
    fn what_is_no_file_is_a_name_unless_it_looks_like_one() {
        assert_eq!(parse("Pool::open"), Target::Name("Pool::open".into()));
        assert_eq!(parse("Pool#open"), Target::Name("Pool#open".into()));
        assert_eq!(
            parse("z.py:4"),
            Target::Partial("z.py".into(), Part::Line(4))
        );
    }
}
