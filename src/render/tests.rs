//! Rendering, from reports that are built by hand.

use serde_json::{Value, json};

use super::options::{Format, Options};
use super::search::render;
use crate::code::excerpt::{Excerpt, SourceLine};
use crate::lines::LineRange;
use crate::report::{Declaration, FileReport, Pointer, Report, Role, Score, ShownPath, Strength};
use crate::syntax::Kind;

/// Every line starts at a multiple of this, and so no two are near enough to be joined by a gap.
const LINE_BYTES: usize = 100;

fn line(number: usize, text: &str) -> SourceLine {
    SourceLine {
        number,
        column: 1,
        text: text.into(),
        span: number * LINE_BYTES..number * LINE_BYTES + text.len(),
        is_cut_short: false,
        is_masked: text.contains("__MASKED__"),
        highlights: Vec::new(),
    }
}

/// A file whose declarations are each one line, given by name, score and text, and are all shown.
fn file(path: &str, declarations: &[(&str, f32, &str)]) -> FileReport {
    let mut file = FileReport {
        path: ShownPath(path.into()),
        roles: vec![Role::Implementation],
        ..FileReport::default()
    };
    for (number, &(name, score, text)) in (1..).step_by(2).zip(declarations) {
        let line = line(number, text);
        file.declarations.push(Declaration {
            name: name.into(),
            kind: Kind::Function,
            lines: LineRange::single(number),
            whole: LineRange::single(number),
            score: Score(score),
            judged: false,
            selected: true,
            turned_down: false,
            relation: None,
            pointer: Pointer::new(line.clone(), line.span.start + 4),
            telling_line: Some(line.clone()),
            is_entry: true,
            is_named_with_best: false,
            source: vec![Excerpt { lines: vec![line] }],
        });
    }
    file
}

fn report() -> Report {
    Report {
        strength: Strength::Strong,
        files: vec![
            file(
                "a.py",
                &[
                    ("best", 0.9, "def best(): pass"),
                    ("worst", 0.1, "def worst(): pass"),
                ],
            ),
            file(
                "b.py",
                &[("login", 0.5, "def login(password='__MASKED__'): pass")],
            ),
        ],
        ..Report::default()
    }
}

fn rendered(options: Options) -> String {
    String::from_utf8(render(&report(), options)).unwrap()
}

#[test]
fn the_text_lists_everything_best_first_before_any_source_and_says_which_lines_are_masked() {
    insta::assert_snapshot!(rendered(Options::default()), @r"
    jg: complete, strong match (local). Ranked, not exhaustive.
    a.py:1 best
    b.py:1 login
    a.py:3 worst

    a.py:1
    ```
    1:def best(): pass
    ```

    b.py:1
    ```
    1:def login(password='__MASKED__'): pass
    ```
    Not verbatim: a secret is masked on line 1.

    a.py:3
    ```
    3:def worst(): pass
    ```
    End context.
    ");
}

#[test]
fn the_weakest_source_gives_way_first_in_text_and_json_alike() {
    let options = Options {
        max_source_bytes: 60,
        ..Options::default()
    };
    let text = rendered(options);
    assert!(text.contains("\n1:def login") && !text.contains("\n3:def worst"));
    let json = rendered(Options {
        format: Format::Json,
        ..options
    });
    let json: Value = serde_json::from_str(&json).unwrap();
    assert_eq!(json["omitted"]["excerpts"], 1);
    assert_eq!(json["files"][0]["source_omitted"], true);
    assert_eq!(json["files"][1]["excerpts"][0]["masked_lines"], json!([1]));
}

#[test]
fn no_cap_is_ever_passed() {
    for max_output_bytes in 1..400 {
        let text = rendered(Options {
            max_output_bytes,
            ..Options::default()
        });
        assert!(!text.is_empty() && text.len() <= max_output_bytes, "{text}");
    }
}

#[test]
fn vimgrep_points_at_each_name() {
    let options = Options {
        format: Format::Vimgrep,
        max_files: 1,
        ..Options::default()
    };
    assert_eq!(
        rendered(options),
        "a.py:1:5:def best(): pass\na.py:3:5:def worst(): pass\n"
    );
}
