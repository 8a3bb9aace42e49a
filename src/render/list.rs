//! The list of a text report: a line for each entry, and one for the calls around the best.

use std::collections::BTreeSet;

use super::entries::entries;
use super::options::Options;
use super::source;
use super::style::{Page, Palette};
use crate::code::Class;
use crate::code::references::Relation;
use crate::escape::escape;
use crate::report::{Declaration, FileReport, JudgeName, Report, Role};

pub(super) fn write(page: &mut Page, report: &Report, options: Options) {
    let mut files_seen = BTreeSet::new();
    // The pieces of one long line would read alike.
    let mut places_seen = BTreeSet::new();
    for entry in entries(&report.files) {
        let declaration = entry.declaration(&report.files);
        let place = (entry.file, declaration.map(|it| (it.lines, &it.name)));
        if declaration.is_none_or(|it| it.is_entry) && places_seen.insert(place) {
            let line = Line {
                file: &report.files[entry.file],
                declaration,
                is_first_of_file: files_seen.insert(entry.file),
            };
            page.line(line.text(report.judge, options));
        }
    }
}

/// `Calls: a, b. Called by: c.`, of the best declaration. `None` if nothing is known of either.
pub(super) fn calls(report: &Report) -> Option<String> {
    let declarations = report.files.iter().flat_map(|file| &file.declarations);
    let named = declarations.filter(|it| it.is_named_with_best && !it.name.is_empty());
    let (callers, callees) = named.partition(|it| it.relation == Some(Relation::Caller));
    let sentence = |opening: &str, declarations: Vec<&Declaration>| {
        let mut names: Vec<_> = declarations.iter().map(|it| escape(&it.name)).collect();
        names.dedup();
        (!names.is_empty()).then(|| format!("{opening}: {}.", names.join(", ")))
    };
    let sentences = [sentence("Calls", callees), sentence("Called by", callers)];
    let line = Vec::from_iter(sentences.into_iter().flatten()).join(" ");
    (!line.is_empty()).then_some(line)
}

struct Line<'a> {
    file: &'a FileReport,
    /// `None` for a file that is listed with no declaration.
    declaration: Option<&'a Declaration>,
    is_first_of_file: bool,
}

impl Line<'_> {
    /// `path:lines name (notes) | number: telling line`
    fn text(&self, judge: JudgeName, options: Options) -> String {
        let palette = Palette::of(options);
        let mut line = palette.path(&self.file.path);
        if let Some(declaration) = self.declaration {
            line += &format!(":{}", palette.number(declaration.lines));
            if !declaration.name.is_empty() {
                line += &format!(" {}", escape(&declaration.name));
            }
        }
        let notes = self.notes(judge, options);
        if !notes.is_empty() {
            line += &format!(" {}", palette.faint(format!("({})", notes.join(", "))));
        }
        let lead = self.declaration.filter(|it| it.source.is_empty());
        if let Some(telling) = lead.and_then(|it| it.telling_line.as_ref()) {
            let text = source::trimmed_line_text(telling, options);
            line += &format!(" | {}: {text}", palette.number(telling.number));
        }
        line
    }

    fn notes(&self, judge: JudgeName, options: Options) -> Vec<String> {
        let not_named_below = self.declaration.filter(|it| !it.is_named_with_best);
        let relation = not_named_below.and_then(|it| it.relation);
        let is_judged = self.declaration.map_or(self.file.judged, |it| it.judged);
        let role = relation.map(relation_note).or(role_note(self.file));
        let mut notes = Vec::from_iter(role.map(String::from));
        if judge != JudgeName::Local && !is_judged && relation.is_none() {
            notes.push("unjudged".into());
        }
        if self.declaration.is_some_and(|it| it.turned_down) {
            notes.push("turned down".into());
        }
        if self.file.has_changed {
            notes.push("changed, source omitted".into());
        }
        if self.is_first_of_file && !self.file.copies.is_empty() {
            notes.push(format!("+{} like it", self.file.copies.len()));
        }
        if options.stats {
            let score = self.declaration.map_or(self.file.score, |it| it.score);
            notes.push(format!("{:.2}", score.0));
        }
        notes
    }
}

fn relation_note(relation: Relation) -> &'static str {
    match relation {
        Relation::Callee => "possible callee",
        Relation::Inherited => "possibly inherited",
        Relation::Caller => "possible caller",
    }
}

/// What a file is, unless it is the implementation.
fn role_note(file: &FileReport) -> Option<&'static str> {
    match file.class {
        _ if file.roles.contains(&Role::Implementation) => None,
        Class::Documentation | Class::Configuration | Class::Example | Class::Data => {
            file.class.note()
        }
        _ => file.roles.first().map(|role| role.name()),
    }
}
