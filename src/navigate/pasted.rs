//! Reads places out of any text: a stack trace, a compiler's errors, `rg -n`, or a unified diff.

use std::path::PathBuf;
use std::sync::LazyLock;

use regex::{Captures, Regex};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Place {
    /// As it was written, which may be on another machine.
    pub path: PathBuf,
    pub line: usize,
}

/// Each way of writing a place has a group for its path and then one for its line.
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    let ways = [
        // Python: File "a.py", line 12
        r#"File "([^"]+)", line ([0-9]+)"#,
        // The JVM: at com.acme.Pool.open(Pool.java:12)
        r"at ([^ (]+\([^ :()]+):([0-9]+)\)",
        // a.c:12, a.ts(12,5), a.cs:line 12, a.php on line 12
        r#"([^ \t:"'`()\[\]<>,=]*[A-Za-z][^ \t:"'`()\[\]<>,=]*)(?::line |:|\(| on line | line )([0-9]+)"#,
    ];
    Regex::new(&ways.join("|")).expect("the patterns are constants")
});

/// The places in `text`, the likeliest to matter first.
pub(super) fn places(text: &str) -> Vec<Place> {
    let is_diff = text.contains("\n+++ ") && text.contains("\n@@ ");
    if is_diff {
        return changed_lines(text);
    }
    let mut places: Vec<Place> = text.lines().flat_map(places_in_line).collect();
    // Python alone prints the innermost frame last.
    if text.contains("most recent call last") {
        places.reverse();
    }
    places
}

fn places_in_line(line: &str) -> Vec<Place> {
    match grep_line(line) {
        Some(place) => vec![place],
        None => PLACE.captures_iter(line).filter_map(place).collect(),
    }
}

/// `path:12:text`, whose path may hold spaces, and whose text holds no places.
fn grep_line(line: &str) -> Option<Place> {
    let (path, rest) = line.split_once(':')?;
    let place = Place {
        line: rest.split_once(':')?.0.parse().ok()?,
        path: path.into(),
    };
    place.path.is_file().then_some(place)
}

fn place(found: Captures) -> Option<Place> {
    let (_, [path, line]) = found.extract();
    Some(Place {
        path: match path.split_once('(') {
            Some((method, file)) if !found[0].starts_with("File") => jvm_path(method, file),
            _ => path.into(),
        },
        line: line.parse().ok()?,
    })
}

/// `com/acme/Pool.java`, from `app//com.acme.Pool.open` and `Pool.java`.
fn jvm_path(method: &str, file: &str) -> PathBuf {
    let without_module = method.rsplit('/').next().unwrap_or(method);
    let package = without_module.rsplitn(3, '.').nth(2).unwrap_or_default();
    package.split('.').chain([file]).collect()
}

/// The lines that a diff adds, and those that follow what it removes, as the files are after it.
fn changed_lines(diff: &str) -> Vec<Place> {
    let mut places = Vec::new();
    let mut path = PathBuf::new();
    let mut hunk = Hunk::default();
    for text in diff.lines() {
        if !hunk.is_over() {
            let changed = hunk.read(text).filter(|_| path != *"/dev/null");
            let path = path.clone();
            places.extend(changed.map(|line| Place { path, line }));
        } else if let Some(header) = text.strip_prefix("+++ ") {
            let written = header
                .split('\t')
                .next()
                .unwrap_or(header)
                .trim_matches('"');
            path = written.strip_prefix("b/").unwrap_or(written).into();
        } else if let Some(next) = Hunk::open(text) {
            hunk = next;
        }
    }
    places.dedup();
    places
}

#[derive(Default)]
struct Hunk {
    /// In the new file.
    next_line: usize,
    old_lines_left: usize,
    new_lines_left: usize,
}

impl Hunk {
    /// From `@@ -3,4 +5,6 @@`.
    fn open(header: &str) -> Option<Self> {
        let (old, rest) = header.strip_prefix("@@ -")?.split_once(" +")?;
        let new = rest.split(' ').next()?;
        let (start, count) = new.split_once(',').unwrap_or((new, "1"));
        Some(Self {
            next_line: start.parse().ok()?,
            old_lines_left: old.split_once(',').map_or("1", |it| it.1).parse().ok()?,
            new_lines_left: count.parse().ok()?,
        })
    }

    fn is_over(&self) -> bool {
        self.old_lines_left == 0 && self.new_lines_left == 0
    }

    /// Takes the hunk's next line, and returns where it changes the new file, if it does.
    fn read(&mut self, text: &str) -> Option<usize> {
        let line = self.next_line.max(1);
        let (is_old, is_new) = match text.bytes().next() {
            Some(b'+') => (false, true),
            Some(b'-') => (true, false),
            Some(b'\\') => return None,
            _ => (true, true),
        };
        self.old_lines_left = self.old_lines_left.saturating_sub(is_old.into());
        self.new_lines_left = self.new_lines_left.saturating_sub(is_new.into());
        self.next_line = self.next_line.saturating_add(is_new.into());
        // A blank line between two declarations is a change to neither.
        let is_blank = text.get(1..).is_none_or(|rest| rest.trim().is_empty());
        (is_old != is_new && !is_blank).then_some(line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        let places = places(text).into_iter();
        let written = places.map(|it| format!("{}:{}", it.path.display(), it.line));
        written.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn traces_and_errors_of_many_tools_give_their_places() {
        for (text, expected) in [
            ("    at send (/app/src/net.js:12:5)", "/app/src/net.js:12"),
            (
                "\tat app//com.acme.Pool.open(Pool.java:7)",
                "com/acme/Pool.java:7",
            ),
            ("  --> src/lib.rs:3:9", "src/lib.rs:3"),
            ("src/a.ts(4,2): error TS2304", "src/a.ts:4"),
            ("   at A.B() in /src/A.cs:line 8", "/src/A.cs:8"),
            ("Error in /www/a.php on line 9 at 12:30", "/www/a.php:9"),
            ("\t/go/src/a.go:5 +0x1d", "/go/src/a.go:5"),
        ] {
            assert_eq!(read(text), expected);
        }
    }

    #[test]
    fn pythons_innermost_frame_comes_first() {
        let trace = "Traceback (most recent call last):\n  File \"a b.py\", line 1, in f\n  \
            File \"c.py\", line 2, in g\n";
        assert_eq!(read(trace), "c.py:2 a b.py:1");
    }

    #[test]
    fn a_diff_gives_the_changed_lines_of_the_new_files() {
        let diff = "--- a/a.c\n+++ b/a.c\n@@ -3,3 +3,3 @@\n one\n-two\n+++ three\n four\n\
            --- a/b.c\n+++ /dev/null\n@@ -1 +0,0 @@\n-gone\n";
        assert_eq!(read(diff), "a.c:4");
    }
}
