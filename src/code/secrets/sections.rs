//! Finds a file's secrets one *section* at a time, so that printing a line of a large file does not
//! cost a search of all of it.
//!
//! A section ends at a blank line that is in no string or comment. No name reaches its value across
//! one, so the sections have the same secrets as the whole. A private key may hold blank lines, and
//! is sought in the whole text.

use std::sync::OnceLock;

use memchr::memmem;

use super::assignments;
use super::masking::{Audience, Secrets};
use crate::lines::{Span, Text, join_spans};
use crate::syntax::Language;

/// A section is at least this long, unless it is the last. It is about what a report prints of one file.
const SECTION_BYTES: usize = 4 << 10;

#[derive(Debug)]
pub struct FileSecrets {
    language: &'static Language,
    /// In order, and together the whole text.
    sections: Vec<Section>,
    across_sections: Secrets,
}

#[derive(Debug)]
struct Section {
    span: Span,
    /// Their offsets count from the start of the section.
    secrets: OnceLock<Secrets>,
}

impl FileSecrets {
    pub fn new(text: &str, language: &'static Language) -> Self {
        let sections = cut(text, language).into_iter();
        Self {
            language,
            sections: Vec::from_iter(sections.map(|span| Section {
                span,
                secrets: OnceLock::new(),
            })),
            across_sections: Secrets::private_keys(text),
        }
    }

    /// The secrets that `audience` may not see and that `span` holds any part of, in order and apart.
    pub fn within(&self, text: &Text, span: &Span, audience: Audience) -> Vec<Span> {
        let mut found = self.across_sections.within(span, audience).to_vec();
        let first = (self.sections).partition_point(|it| it.span.end <= span.start);
        let sections = self.sections[first..].iter();
        for section in sections.take_while(|it| it.span.start < span.end) {
            let start = section.span.start;
            let find = || Secrets::on_lines(&text[section.span.clone()], self.language);
            let in_section = span.start.saturating_sub(start)..span.end - start;
            let secrets = section.secrets.get_or_init(find);
            let secrets = secrets.within(&in_section, audience).iter();
            found.extend(secrets.map(|it| start + it.start..start + it.end));
        }
        join_spans(found, 0)
    }
}

fn cut(text: &str, language: &Language) -> Vec<Span> {
    let mut regions = assignments::regions(text, language).peekable();
    let blank_line = memmem::Finder::new("\n\n");
    let mut sections = Vec::new();
    let mut start = 0;
    let mut from = SECTION_BYTES;
    while let Some(rest) = text.as_bytes().get(from..)
        && let Some(offset) = blank_line.find(rest)
    {
        let end = from + offset + "\n\n".len();
        while regions.next_if(|it| it.span.end < end).is_some() {}
        if let Some(around) = regions.peek().filter(|it| it.span.start < end) {
            from = around.span.end;
        } else {
            sections.push(start..end);
            start = end;
            from = end + SECTION_BYTES;
        }
    }
    sections.push(start..text.len());
    sections
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sections_have_the_same_secrets_as_the_whole() {
        #[rustfmt::skip]
        const PIECES: &[&str] = &[
            "\n", "\n\n", "\n\n", " ", "\"", "\"\"\"", "/*", "*/", "# ", "\\\n", "(", ",", "password", "api_key",
            " = ", ": ", "- name: DB_PASSWORD\n", "  value: ", "curl -u me:", " { get;", "}",
            "§", "\"§\"",
            "-----BEGIN PRIVATE KEY-----\n", "§§\n", "some filler that makes the sections long\n",
        ];
        let mut random = fastrand::Rng::with_seed(3);
        let value: String = (0..28).map(|_| random.alphanumeric()).collect();
        for name in ["a.py", "a.js", "a.yml", "a.md"] {
            let language = Language::by_name(name.as_ref());
            let pieces = (0..30_000).map(|_| PIECES[random.usize(..PIECES.len())]);
            let text = Text::new(String::from_iter(pieces).replace('§', &value));
            let everything = 0..text.as_str().len();
            let whole = Secrets::find(text.as_str(), language);
            let in_sections = FileSecrets::new(text.as_str(), language);
            assert!(in_sections.sections.len() > 20, "{name}");
            for audience in [Audience::Caller, Audience::Judge] {
                let expected = whole.within(&everything, audience);
                assert!(expected.len() > 20, "{name}");
                assert_eq!(in_sections.within(&text, &everything, audience), expected);
            }
        }
    }
}
