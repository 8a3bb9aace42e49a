//! Makes cases of kinds that the labelled sets lack, from the corpora themselves: a pasted error
//! message, a bare symbol, and a phrase with some of the words of a name. Without them no weight
//! could learn to serve those questions.

use std::collections::BTreeMap;
use std::slice;
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use jg::cancel::Cancel;
use jg::code::{Class, Corpus, default_policy};
use jg::syntax::Symbol;
use jg::words::words;
use jg::workspace::Workspace;
use regex::Regex;

use crate::cases::{Case, Label};

const MESSAGES: &str = "messages";
const SYMBOLS: &str = "symbols";
/// These teach only which unit of a file is meant. For files, people's own questions do better.
pub const PHRASES: &str = "phrases";

const CASES_PER_SET: usize = 6;

static MESSAGE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r#"(?i)(?:err|raise|throw|fail|panic|warn)\w*[^"\n]*\n?\s*"([A-Za-z][^"\\\n]{24,100})""#;
    Regex::new(pattern).expect("the pattern is a constant")
});
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"%\(\w+\)\w|%\w+|\$?\{[^}]*\}").expect("the pattern is a constant")
});

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Question {
    set: &'static str,
    text: String,
}

/// A few cases of each set for every project, the same in every run.
pub fn cases(labelled: &[Case]) -> Result<Vec<Case>> {
    let projects: BTreeMap<_, _> = labelled.iter().map(|it| (it.project(), it)).collect();
    let mut random = fastrand::Rng::with_seed(0);
    let mut cases = Vec::new();
    for model in projects.into_values() {
        let answers = answers_by_question(model)?;
        for set in [MESSAGES, SYMBOLS, PHRASES] {
            let with_one_answer = answers
                .iter()
                .filter(|(question, labels)| question.set == set && labels.len() == 1);
            for (question, labels) in random.choose_multiple(with_one_answer, CASES_PER_SET) {
                cases.push(Case {
                    id: question.text.clone(),
                    corpus: model.corpus.clone(),
                    root: model.root.clone(),
                    query: question.text.clone(),
                    files: vec![labels[0].file.clone()],
                    declarations: labels.clone(),
                    set: set.into(),
                    ..Case::default()
                });
            }
        }
    }
    Ok(cases)
}

/// Every question that can be made from the source of `model`'s corpus, with the units that answer it.
fn answers_by_question(model: &Case) -> Result<BTreeMap<Question, Vec<Label>>> {
    let cancel = Cancel::default();
    let workspace = Workspace::open(slice::from_ref(&model.root), default_policy())?;
    let (inventory, _) = workspace.walk(|| (), &cancel);
    let corpus = Corpus::new(Arc::new(workspace), inventory);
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
                answers.entry(question).or_default().push(Label {
                    file: file.path.clone(),
                    name: symbol.label.clone(),
                    start: unit.lines.start,
                    end: unit.lines.end,
                });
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
    let name = &symbol.name.own;
    if (symbol.kind.is_function() || symbol.kind.is_type()) && name.len() > 5 {
        ask(SYMBOLS, name.clone());
    }
    let words: Vec<String> = words(name).map(str::to_lowercase).collect();
    if words.len() > 2 {
        ask(
            PHRASES,
            format!("where is {} handled", words[1..].join(" ")),
        );
    }
    questions
}
