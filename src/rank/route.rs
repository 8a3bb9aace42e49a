//! A *route* is a request as a log shows it: `GET /users/42/avatar`. Source has it as a pattern, in
//! a string or as a file's path, with placeholders for the values.

use std::path::Path;

use crate::lines::Span;
use crate::words::is_identifier_char;

const METHODS: &[&str] = &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
/// What opens a placeholder in one framework or another: `:id`, `{id}`, `<id>`, `[id]`, `%d`, `(\d+)`.
const PLACEHOLDER_MARKS: [char; 8] = [':', '{', '<', '[', '%', '(', '$', '*'];
/// A placeholder agrees with anything, and so says less than a fixed segment does.
const PLACEHOLDER_WORTH: f32 = 0.5;

#[derive(Debug)]
pub(super) struct Route {
    pub method: Option<&'static str>,
    segments: Vec<String>,
    /// Where its values stand in the headline.
    pub values: Vec<Span>,
}

impl Route {
    /// The first path that follows a method, or else that is all of the headline and names no file.
    pub fn find(headline: &str) -> Option<Self> {
        let after_method = METHODS.iter().find_map(|&method| {
            let start = headline.find(&format!("{method} /"))? + method.len() + 1;
            Some((Some(method), start))
        });
        let is_only_a_path = headline.starts_with('/') && !headline.contains([' ', '.']);
        let (method, start) = after_method.or(is_only_a_path.then_some((None, 0)))?;
        let url = headline[start..].split(' ').next()?;
        let path = url.split(['?', '#']).next()?;

        let mut values = Vec::new();
        let mut segments = Vec::new();
        let mut at = start;
        for segment in path.split('/') {
            if is_value(segment) {
                values.push(at..at + segment.len());
            }
            segments.extend((!segment.is_empty()).then(|| segment.to_owned()));
            at += segment.len() + 1;
        }
        values.push(start + path.len()..start + url.len());
        (!segments.is_empty()).then_some(Self {
            method,
            segments,
            values,
        })
    }

    /// From 0 to 1: how much of the route's end `pattern` accounts for. A pattern may leave out the
    /// start, where its router is mounted.
    pub fn agreement(&self, pattern: &str) -> f32 {
        let pattern = pattern.trim_start_matches('^').trim_end_matches('$');
        let parts = pattern.rsplit('/').filter(|part| !part.is_empty());
        let mut fixed = 0.0;
        let mut placeholders = 0.0;
        for (part, segment) in parts.zip(self.segments.iter().rev()) {
            if part == segment {
                fixed += 1.0;
            } else if part.contains(PLACEHOLDER_MARKS) {
                placeholders += PLACEHOLDER_WORTH;
            } else {
                break;
            }
        }
        if fixed == 0.0 {
            return 0.0;
        }
        (fixed + placeholders) / self.segments.len() as f32
    }

    /// The same for a file, where routes are directories: `users/[id].ts` or `users/[id]/route.ts`.
    pub fn agreement_with_file(&self, path: &Path) -> f32 {
        let patterns = [&path.with_extension(""), path.parent().unwrap_or(path)];
        let with_placeholder = patterns
            .iter()
            .filter_map(|it| it.to_str())
            .filter(|it| it.contains('['));
        with_placeholder
            .map(|it| self.agreement(it))
            .fold(0.0, f32::max)
    }
}

/// `42` and `5f80ec` are values. `v2` and `oauth2` are not.
fn is_value(segment: &str) -> bool {
    let digits = segment.chars().filter(char::is_ascii_digit).count();
    let opens_with_letter = segment.starts_with(|c: char| is_identifier_char(c) && !c.is_numeric());
    digits > 2 || digits > 0 && !opens_with_letter
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_route_agrees_with_its_pattern_in_any_framework() {
        let route = Route::find("why is GET /api/users/42/avatar?size=9 slow").unwrap();
        for pattern in [
            "/users/:id/avatar",
            "users/{id}/avatar/",
            "app/users/[id]/avatar",
            r"^users/(\d+)/avatar$",
        ] {
            assert_eq!(route.agreement(pattern), 2.5 / 4.0, "{pattern}");
        }
        assert_eq!(route.agreement("/users/:id"), 0.0);
        assert_eq!(route.agreement("/users/:id/posts"), 0.0);
    }
}
