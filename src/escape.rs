//! Escaping keeps a user's text from acting as anything else: a new line of the report, or a command
//! to the terminal.

use std::borrow::Cow;

use std::path::Path;

/// Controls other than tab, and the marks that reorder text on screen.
fn is_active(c: char) -> bool {
    c.is_control() && c != '\t' || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn escape(text: &str) -> Cow<'_, str> {
    if !text.contains(is_active) {
        return text.into();
    }
    let mut escaped = String::new();
    for c in text.chars() {
        if is_active(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped.into()
}

/// Also spells out tabs and bytes that are not UTF-8.
pub fn escape_path(path: &Path) -> String {
    let mut escaped = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        escaped += &escape(chunk.valid()).replace('\t', "\\t");
        escaped += &chunk.invalid().escape_ascii().to_string();
    }
    escaped
}

/// A path in a command that is to be pasted into a shell.
pub fn path_as_argument(path: &Path) -> String {
    let path = escape_path(path);
    // Only a NUL cannot be quoted, and that has been spelled out.
    shlex::try_quote(&path).unwrap_or_default().into_owned()
}

/// A fence that nothing in `lines` can close.
pub fn fence<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let runs = lines.flat_map(|line| line.split(|c| c != '`'));
    let longest_run = runs.map(str::len).max().unwrap_or(0);
    "`".repeat((longest_run + 1).max(3))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(unix)]
    fn a_path_cannot_start_a_line_or_move_the_cursor() {
        assert_eq!(
            escape_path(crate::paths::from_bytes(b"a\n\x1b[2J\xff\xc3\xa9")),
            r"a\n\u{1b}[2J\xffé"
        );
    }

    #[test]
    fn a_fence_is_longer_than_any_run_inside_it() {
        assert_eq!(fence(["a `b`"].into_iter()), "```");
        assert_eq!(fence(["`", "````"].into_iter()), "`````");
    }
}
