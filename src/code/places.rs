//! Reads places out of any text: a stack trace, a compiler's errors, `rg -n`, or a link to a line.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::{Captures, Regex};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// As it was written, which may be on another machine.
    pub path: PathBuf,
    pub line: usize,
    /// The function that a frame names. It is surer than the line, if the code has changed since.
    pub function: Option<String>,
}

/// What a pasted text points at.
#[derive(Debug, Default)]
pub struct Pasted {
    /// The likeliest to matter first.
    pub places: Vec<Place>,
    /// The files and declarations that a diff removes, which have no place any more.
    pub removed: Vec<String>,
    pub is_diff: bool,
}

/// Colour codes, and the `?t=123` that a development server adds to a path.
static NOISE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\x1b\[[0-9;]*m|\?[a-z]=[0-9A-Za-z]+").expect("the pattern is a constant")
});

/// `in send`, and `at Client.send (`.
static FRAME_FUNCTION: LazyLock<Regex> = LazyLock::new(|| {
    let ways = [
        r"line [0-9]+, in ([0-9A-Za-z_]+)$",
        r"^ *#[0-9]+ .* in (?:[^ (]*:)?([0-9A-Za-z_]+)[ (]",
        r"^[ \t]*at (?:async )?(?:[^ (]*\.)?([0-9A-Za-z_]+) ?\(",
    ];
    Regex::new(&ways.join("|")).expect("the patterns are constants")
});

/// Each way of writing a place has a group for its path and then one for its line.
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    let ways = [
        // Python: File "a.py", line 12
        r#"File "([^"]+)", line ([0-9]+)"#,
        // The JVM: at com.acme.Pool.open(Pool.java:12)
        r"at ([^ (]+\([^ :()]+):([0-9]+)\)",
        // a.c:12, a.ts(12,5), a.cs:line 12, a.php on line 12, a.go#L12
        r#"([^ \t:"'`()\[\]<>,=]*[A-Za-z][^ \t:"'`()\[\]<>,=]*)(?::line |:|\(| on line | line |#L)([0-9]+)"#,
    ];
    Regex::new(&ways.join("|")).expect("the patterns are constants")
});

pub fn without_noise(text: &str) -> Cow<'_, str> {
    NOISE.replace_all(text, "")
}

/// The places of `text`, a trace's innermost first. `is_there` tells whether a path opens.
pub fn read(text: &str, is_there: &dyn Fn(&Path) -> bool) -> Vec<Place> {
    let mut places: Vec<Place> = text
        .lines()
        .flat_map(|line| places_in_line(line, is_there))
        .collect();
    // Python alone prints the innermost frame last.
    if text.contains("most recent call last") {
        places.reverse();
    }
    places
}

fn places_in_line(line: &str, is_there: &dyn Fn(&Path) -> bool) -> Vec<Place> {
    match grep_line(line).filter(|place| is_there(&place.path)) {
        Some(place) => vec![place],
        None => {
            let function = FRAME_FUNCTION
                .captures(line)
                .map(|it| it.extract::<1>().1[0]);
            let places = PLACE.captures_iter(line);
            places.filter_map(|found| place(found, function)).collect()
        }
    }
}

/// `path:12:text`, whose path may hold spaces, and whose text holds no places.
fn grep_line(line: &str) -> Option<Place> {
    let (path, rest) = line.split_once(':')?;
    Some(Place {
        line: rest.split_once(':')?.0.parse().ok()?,
        path: path.into(),
        function: None,
    })
}

fn place(found: Captures, function: Option<&str>) -> Option<Place> {
    let (_, [path, line]) = found.extract();
    Some(Place {
        path: match path.split_once('(') {
            Some((method, file)) if !found[0].starts_with("File") => jvm_path(method, file),
            _ => path.into(),
        },
        line: line.parse().ok()?,
        function: function.map(Into::into),
    })
}

/// `com/acme/Pool.java`, from `app//com.acme.Pool.open` and `Pool.java`.
fn jvm_path(method: &str, file: &str) -> PathBuf {
    let without_module = method.rsplit('/').next().unwrap_or(method);
    let package = without_module.rsplitn(3, '.').nth(2).unwrap_or_default();
    package.split('.').chain([file]).collect()
}

#[cfg(test)]
mod tests {
    fn read(text: &str) -> String {
        let places = super::read(text, &|_| false).into_iter();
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
}
