//! Makes cases of kinds that the labelled sets have too few of. From the corpora: a pasted message, a
//! bare symbol, a setting and a request. From the cases: a report's title alone, a question asked of
//! the wrong project, where it has no answer, and one asked of a single folder, which may have none.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use jg::cancel::Cancel;
use jg::code::Class;
use jg::syntax::Symbol;
use rayon::prelude::*;
use regex::Regex;

use crate::cases::{Case, Label};

const MESSAGES: &str = "messages";
const SYMBOLS: &str = "symbols";
const SETTINGS: &str = "settings";
const ROUTES: &str = "routes";
/// Nobody asked these, and each is settled by a signal of its own.
pub const MADE_FROM_SOURCE: [&str; 4] = [MESSAGES, SYMBOLS, SETTINGS, ROUTES];
pub const TITLES: &str = "titles";
pub const ELSEWHERE: &str = "elsewhere";
pub const NARROWED: &str = "narrowed";

/// For each project.
const CASES_PER_SET: usize = 4;

static MESSAGE: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"(?i)(?:err|raise|throw|fail|panic|warn)\w*[^"\n]*\n?\s*"([A-Za-z][^"\\\n]{24,100})""#)
});
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| regex(r"%\(\w+\)\w|%\w+|\$?\{[^}]*\}"));
/// A flag, an environment variable or a dotted key, in quotes.
static KEY: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"["'](--[a-z][a-z-]{4,}|[A-Z]{2,}(?:_[A-Z]+)+|[a-z]{3,}[.-][a-z][A-Za-z_-]{4,})["']"#)
});
static ROUTE: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"["'`]((?:/(?:[a-z_-]{3,}|:\w+|\$?\{\w+\}|<[\w:]+>)){2,}/?)["'`]"#));
static ROUTE_VALUE: LazyLock<Regex> = LazyLock::new(|| regex(r"<[\w:]+>|:\w+|\$?\{\w+\}"));

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is a constant")
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Question {
    set: &'static str,
    text: String,
}

/// The same in every run.
pub fn cases(labelled: &[Case]) -> Result<Vec<Case>> {
    let projects: BTreeMap<_, _> = labelled.iter().map(|it| (it.project(), it)).collect();
    let of_project = |(seed, model): (usize, &&Case)| {
        let mut random = fastrand::Rng::with_seed(seed as u64);
        let mut cases = from_source(model, &mut random)?;
        cases.extend(from_elsewhere(model, labelled, &mut random));
        cases.extend(narrowed(model, labelled, &mut random));
        Ok(cases)
    };
    let models: Vec<&Case> = projects.into_values().collect();
    let derived: Result<Vec<Vec<Case>>> = models.par_iter().enumerate().map(of_project).collect();
    let reports = labelled
        .iter()
        .filter(|case| case.query.trim().contains('\n'));
    let titles = reports.step_by(2).cloned().map(|case| Case {
        set: TITLES.into(),
        category: None,
        ..case.title()
    });
    Ok(derived?.into_iter().flatten().chain(titles).collect())
}

fn from_elsewhere(model: &Case, labelled: &[Case], random: &mut fastrand::Rng) -> Vec<Case> {
    let foreign = labelled
        .iter()
        .filter(|it| it.project() != model.project() && !it.declarations.is_empty());
    let chosen = random.choose_multiple(foreign, CASES_PER_SET).into_iter();
    chosen
        .map(|case| model.asked(ELSEWHERE, &case.query))
        .collect()
}

/// Each title is asked of the folder with its answer, and of the folder with another case's.
fn narrowed(model: &Case, labelled: &[Case], random: &mut fastrand::Rng) -> Vec<Case> {
    let own = labelled
        .iter()
        .filter(|it| it.project() == model.project() && !it.declarations.is_empty());
    let chosen = random.choose_multiple(own, 2 * CASES_PER_SET);
    let mut cases = Vec::new();
    for (case, other) in chosen.iter().zip(chosen.iter().cycle().skip(1)) {
        let folders = [case, other].map(|it| it.declarations[0].file.parent());
        let present = folders
            .into_iter()
            .flatten()
            .filter(|it| case.root.join(it).is_dir());
        cases.extend(present.map(|folder| asked_of_folder(case, folder)));
    }
    cases
}

fn asked_of_folder(case: &Case, folder: &Path) -> Case {
    let within = |file: &PathBuf| Some(file.strip_prefix(folder).ok()?.to_owned());
    let relabel = |label: &Label| {
        Some(Label {
            file: within(&label.file)?,
            ..label.clone()
        })
    };
    Case {
        root: case.root.join(folder),
        files: case.files.iter().filter_map(within).collect(),
        declarations: case.declarations.iter().filter_map(relabel).collect(),
        ..case.asked(NARROWED, &case.query).title()
    }
}

fn from_source(model: &Case, random: &mut fastrand::Rng) -> Result<Vec<Case>> {
    let answers = answers_by_question(model)?;
    let mut cases = Vec::new();
    for set in MADE_FROM_SOURCE {
        let with_one_answer = answers
            .iter()
            .filter(|(question, labels)| question.set == set && labels.len() == 1);
        for (question, labels) in random.choose_multiple(with_one_answer, CASES_PER_SET) {
            cases.push(Case {
                files: vec![labels[0].file.clone()],
                declarations: labels.clone(),
                ..model.asked(set, &question.text)
            });
        }
    }
    Ok(cases)
}

/// Every question that can be made from the source of `model`'s corpus, with the units that answer it.
fn answers_by_question(model: &Case) -> Result<BTreeMap<Question, Vec<Label>>> {
    let cancel = Cancel::default();
    let corpus = model.open_corpus()?;
    let source = corpus
        .inventory
        .top()
        .files()
        .filter(|&it| corpus.class(it) == Class::Source);

    let mut answers = BTreeMap::<Question, Vec<Label>>::new();
    for file in source.filter_map(|file| corpus.peek(file)) {
        let outline = file.outline(&cancel)?;
        for unit in outline.units() {
            let Some(symbol) = outline.symbol_named_in(unit) else {
                continue;
            };
            for question in questions_about(symbol, &file.text[unit.span.clone()]) {
                answers.entry(question).or_default().push(Label::new(
                    &file,
                    &symbol.label,
                    unit.lines,
                ));
            }
        }
    }
    Ok(answers)
}

fn questions_about(symbol: &Symbol, source: &str) -> Vec<Question> {
    let mut questions = Vec::new();
    let mut ask = |set, text| questions.push(Question { set, text });
    if symbol.kind.is_function() {
        for groups in MESSAGE.captures_iter(source) {
            if groups[1].split(' ').count() >= 5 {
                ask(
                    MESSAGES,
                    PLACEHOLDER.replace_all(&groups[1], "qux42").into_owned(),
                );
            }
        }
    }
    for groups in KEY.captures_iter(source) {
        ask(SETTINGS, format!("{}=20", &groups[1]));
    }
    for groups in ROUTE
        .captures_iter(source)
        .filter(|it| ROUTE_VALUE.is_match(&it[1]))
    {
        ask(
            ROUTES,
            format!("GET {}", ROUTE_VALUE.replace_all(&groups[1], "417")),
        );
    }
    let name = &symbol.name.own;
    if (symbol.kind.is_function() || symbol.kind.is_type()) && name.len() > 5 {
        ask(SYMBOLS, name.clone());
    }
    questions
}
