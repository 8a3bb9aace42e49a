//! The wording that an issue's *template* puts into every report, which says nothing of the code.

use crate::lines::Span;

/// The headings, checklists and hidden comments of a Markdown report, after its first line.
pub(super) fn wording(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut is_in_code = false;
    let mut is_in_comment = false;
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let trimmed = line.trim();
        is_in_code ^= trimmed.starts_with("```");
        is_in_comment |= !is_in_code && trimmed.starts_with("<!--");
        if start > 0 && !is_in_code && (is_in_comment || is_prompt(trimmed)) {
            spans.push(start..start + line.len());
        }
        is_in_comment &= !trimmed.ends_with("-->");
        start += line.len();
    }
    spans
}

fn is_prompt(line: &str) -> bool {
    let is_heading = line.starts_with("##");
    let is_all_bold = ["**", "__"]
        .iter()
        .any(|it| line.starts_with(it) && line.ends_with(it));
    let is_checkbox = ["- [ ]", "- [x]", "- [X]"]
        .iter()
        .any(|it| line.starts_with(it));
    is_heading || is_all_bold || is_checkbox
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_the_reporter_wrote_is_left() {
        let report = "## Title\n**Describe it**\nIt hangs.\n<!-- Say\nmore -->\n- [x] I searched\n\
            ```\n## code\n```\n";
        let spans = super::wording(report).into_iter();
        let wording: String = spans.map(|span| &report[span]).collect();
        assert_eq!(
            wording,
            "**Describe it**\n<!-- Say\nmore -->\n- [x] I searched\n"
        );
    }
}
