//! What a pasted text points at, be it a stack trace, a compiler's errors or a unified diff.

use std::path::Path;

use super::diff;
use crate::code::places::{self, Pasted};

/// `is_there` tells whether a path opens.
pub(super) fn read(text: &str, is_there: &dyn Fn(&Path) -> bool) -> Pasted {
    let text = places::without_noise(text);
    if text.contains("\n+++ ") && text.contains("\n@@ ") {
        return diff::read(&text);
    }
    Pasted {
        places: places::read(&text, is_there),
        ..Pasted::default()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_diff_gives_the_changed_lines_of_the_new_files() {
        let diff = "--- a/a.c\n+++ b/a.c\n@@ -3,3 +3,3 @@\n one\n-two\n+++ three\n four\n\
            --- a/b.c\n+++ /dev/null\n@@ -1 +0,0 @@\n-gone\n";
        let places = super::read(diff, &|_| false).places;
        let written = places.iter().map(|it| (it.path.to_str(), it.line));
        assert_eq!(Vec::from_iter(written), [(Some("a.c"), 4)]);
    }
}
