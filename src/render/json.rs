//! The JSON report: one object, with the same files and excerpts as the text.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::excerpts;
use super::view::{FileView, View};
use crate::lines::Span;
use crate::rank::Document;
use crate::search::Declaration;

/// Rises only when a field changes its meaning or goes away.
pub(super) const SCHEMA: u32 = 1;

pub(super) fn write(view: &View) -> String {
    let report = view.report;
    let object = json!({
        "schema": SCHEMA,
        "query": report.query,
        "status": report.status.name(),
        "judge": report.judge.unwrap_or("local"),
        "match": report.strength,
        "terms": report.terms,
        "missing_words": report.missing_words,
        "files": view.files.iter().map(file).collect::<Value>(),
        "instructions": paths(&report.instructions),
        "omitted": view.omitted,
        "issues": report.issues,
        "warnings": report.warnings,
        "stats": report.stats,
    });
    format!("{object}\n")
}

fn file(view: &FileView) -> Value {
    let finding = view.finding;
    let excerpts = finding
        .document
        .iter()
        .flat_map(|document| view.excerpts.iter().map(|span| excerpt(document, span)));
    json!({
        "path": finding.path.to_string_lossy(),
        "score": rounded(finding.score),
        "judged": finding.judged,
        "roles": finding.roles.iter().map(|role| role.name()).collect::<Value>(),
        "class": finding.class.map_or("source".into(), |class| json!(class)),
        "copies": paths(&finding.copies),
        "source_omitted": view.source_omitted,
        "declarations": view.declarations.iter().map(declaration).collect::<Value>(),
        "excerpts": excerpts.collect::<Value>(),
    })
}

fn declaration(
    Declaration {
        name,
        lines,
        score,
        judged,
        selected,
        relation,
        ..
    }: &Declaration,
) -> Value {
    let mut object = json!({"name": name, "start": lines.start, "end": lines.end, "score": rounded(*score), "judged": judged, "selected": selected});
    if let Some(relation) = relation {
        object["relation"] = json!(relation);
    }
    object
}

fn excerpt(document: &Document, span: &Span) -> Value {
    let (text, lines) = (document.text(), document.text().lines_of(span));
    let mut object = json!({"start": lines.start, "end": lines.end, "text": text[span.clone()]});
    if excerpts::cuts(text, span) != (false, false) {
        object["partial"] = true.into();
        object["column"] = (span.start - text.line_span(lines.start).start + 1).into();
    }
    if document.snapshot.is_masked(span) {
        object["masked"] = true.into();
    }
    object
}

fn paths(paths: &[PathBuf]) -> Value {
    paths.iter().map(|path| path.to_string_lossy()).collect()
}

fn rounded(score: f32) -> f64 {
    (f64::from(score) * 1e4).round() / 1e4
}
