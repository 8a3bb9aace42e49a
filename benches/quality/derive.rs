//! Makes cases of kinds that the labelled sets lack, from the corpora themselves: a pasted error
//! message, a bare symbol, and a phrase with some of the words of a name. Without them no weight could learn to serve those questions.

use std::collections::BTreeMap;
use std::slice;

use anyhow::Result;
use jg::cancel::Cancel;
use jg::rank::Class;
use jg::syntax::{self, Kind};
use jg::words::words;
use jg::workspace::{Policy, Workspace};
use regex::Regex;

use crate::cases::{Case, Label};

/// These teach only which unit of a file is meant. For files, people's own questions do better.
pub const PHRASES: &str = "phrases";

const CASES_PER_KIND: usize = 6;

/// A few cases of each kind for every project, the same in every run.
pub fn cases(labelled: &[Case]) -> Result<Vec<Case>> {
    let projects: BTreeMap<_, _> = labelled.iter().map(|case| (case.project(), case)).collect();
    let message = Regex::new(
        r#"(?i)(?:err|raise|throw|fail|panic|warn)\w*[^"\n]*\n?\s*"([A-Za-z][^"\\\n]{24,100})""#,
    )?;
    let placeholder = Regex::new(r"%\(\w+\)\w|%\w+|\$?\{[^}]*\}")?;
    let mut random = fastrand::Rng::with_seed(0);
    let mut cases = Vec::new();
    for model in projects.into_values() {
        let workspace = Workspace::open(
            slice::from_ref(&model.root),
            Policy::new(jg::syntax::is_known),
        )?;
        let (inventory, _) = workspace.walk(|| (), &Cancel::default());
        let mut found = BTreeMap::<(&str, String), Vec<Label>>::new();
        for path in inventory
            .entries()
            .iter()
            .map(|entry| &entry.path)
            .filter(|path| Class::of(path).is_none())
        {
            let Ok(snapshot) = workspace.snapshot(path) else {
                continue;
            };
            for unit in syntax::outline(path, &snapshot.text, &Cancel::default())
                .iter()
                .filter(|unit| unit.opens)
            {
                let label = Label {
                    file: path.to_path_buf(),
                    name: unit.name.clone(),
                    start: unit.lines.start,
                    end: unit.lines.end,
                };
                let literals = message
                    .captures_iter(&snapshot.text[unit.span.clone()])
                    .map(|groups| groups[1].to_owned());
                let messages = literals
                    .filter(|text| text.split(' ').count() >= 5 && unit.kind == Kind::Function);
                let messages = messages.map(|text| {
                    (
                        "messages",
                        placeholder.replace_all(&text, "qux42").into_owned(),
                    )
                });
                let symbol = (unit.kind != Kind::Value && unit.own_name().len() > 5)
                    .then(|| ("symbols", unit.own_name().into()));
                let name: Vec<_> = words(unit.own_name()).map(str::to_lowercase).collect();
                let phrase = (name.len() > 2)
                    .then(|| (PHRASES, format!("where is {} handled", name[1..].join(" "))));
                messages
                    .chain(symbol)
                    .chain(phrase)
                    .for_each(|key| found.entry(key).or_default().push(label.clone()));
            }
        }
        for set in ["messages", "symbols", PHRASES] {
            let unique = found
                .iter()
                .filter(|((kind, _), labels)| *kind == set && labels.len() == 1);
            cases.extend(
                random
                    .choose_multiple(unique, CASES_PER_KIND)
                    .into_iter()
                    .map(|((_, query), labels)| Case {
                        id: query.clone(),
                        corpus: model.corpus.clone(),
                        root: model.root.clone(),
                        query: query.clone(),
                        files: vec![labels[0].file.clone()],
                        declarations: labels.clone(),
                        set: set.into(),
                        ..Case::default()
                    }),
            );
        }
    }
    Ok(cases)
}
