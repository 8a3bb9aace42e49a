//! Seeded properties of the pure parts: byte budgets, paging and outlines.

use std::path::{Path, PathBuf};

use fastrand::Rng;
use jg::cancel::Cancel;
use jg::jev::{Batch, Criterion, Item, Limits};
use jg::lines::Text;
use jg::preview::{self, json_bytes};
use jg::rank::{Care, Question, Ranking};
use jg::syntax;
use jg::workspace::{Directory, Entry, Inventory, Listed, PAGE_ENTRIES, Policy, Workspace};
use serde_json::{Value, json};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "def retry():\n", "class A:\n", "    ", "function d(){", "fn e() {", "impl X {", "m! {", "}", "\n", "\n", "\r", "é",
    "重", "🦀", "retry ", "delay", "/* c */", "# h\n", "\"", "\\", "\x01", "\t", "x = (", ")", "@d\n", "#define q\n",
];

fn text(random: &mut Rng, pieces: usize) -> String {
    let piece = |random: &mut Rng| {
        random
            .choice(PIECES)
            .unwrap()
            .repeat(if random.u8(..60) == 0 { 700 } else { 1 })
    };
    (0..random.usize(..=pieces))
        .map(|_| piece(random))
        .collect()
}

/// What a preview's evidence takes, as JSON.
fn evidence_bytes(item: &Value) -> usize {
    let fields = item
        .as_object()
        .unwrap()
        .iter()
        .filter(|(name, _)| !["kind", "path", "name"].contains(&name.as_str()));
    fields.map(|(_, text)| text.to_string().len() - 2).sum()
}

#[test]
fn fit_gives_the_longest_start_within_the_budget() {
    let mut random = Rng::with_seed(1);
    for _ in 0..2_000 {
        let (text, budget) = (text(&mut random, 20), random.usize(..80));
        let fitted = preview::fit(&text, budget);
        assert_eq!(json_bytes(fitted), json!(fitted).to_string().len() - 2);
        assert!(json_bytes(fitted) <= budget && text.starts_with(fitted));
        assert!(
            fitted == text
                || json_bytes(&text[..text.ceil_char_boundary(fitted.len() + 1)]) > budget
        );
    }
}

#[test]
fn no_preview_passes_its_budget() {
    let (mut random, tree) = (Rng::with_seed(2), tempfile::tempdir().unwrap());
    for n in 0..40 {
        std::fs::write(
            tree.path()
                .join(format!("{n}é\".{}", ["py", "js", "rs", "md"][n % 4])),
            text(&mut random, 400),
        )
        .unwrap();
    }
    let workspace =
        Workspace::open(&[tree.path().into()], Policy::new(jg::syntax::is_known)).unwrap();
    let (question, cancel) = (Question::new("retry delay 重").unwrap(), Cancel::default());
    let ranking = Ranking::new(&workspace, &question, &cancel);
    for file in ranking.inventory.top().files() {
        let (document, budget) = (
            ranking.document(file, ranking.snapshot(file).unwrap(), Care::Parsed),
            random.usize(8..2_000),
        );
        let mut previews = vec![
            preview::brief_file(&document, budget),
            preview::directory(&ranking.inventory, ranking.inventory.top(), budget).0,
        ];
        previews.push(preview::samples(
            Path::new("d"),
            &vec![("f", document.text().as_str()); random.usize(1..9)],
            budget,
        ));
        previews.extend((0..document.units.len()).flat_map(|unit| {
            [
                preview::body(&document, unit, budget),
                preview::sketch(&document, unit, budget),
            ]
        }));
        for item in previews {
            assert!(
                evidence_bytes(&item) <= budget && !item.to_string().contains('\u{fffd}'),
                "{budget}: {item}"
            );
        }
        assert!(preview::full_file(&document).all(|item| evidence_bytes(&item) <= 26_000));
    }
}

#[test]
fn no_request_passes_its_limits() {
    static CRITERIA: [Criterion; 2] = [
        Criterion {
            name: "a",
            wording: "Is {item} \"so\"?",
        },
        Criterion {
            name: "b",
            wording: "{item}?",
        },
    ];
    let mut random = Rng::with_seed(3);
    for _ in 0..100 {
        let limits = Limits {
            bytes: random.usize(2_000..38_000),
            questions: random.usize(2..129),
        };
        let mut batch = Batch::new(
            [(
                "query".into(),
                preview::fit(&text(&mut random, 9), 900).into(),
            )]
            .into_iter()
            .collect(),
        );
        for _ in 0..200 {
            let item = Item::new(
                json!({"source": text(&mut random, 30)}),
                &CRITERIA[..random.usize(1..3)],
            );
            if batch.has_room_for(&item, limits) {
                batch.push(item);
            }
        }
        let request = batch.request(&"m".repeat(200), &Vec::from_iter(0..batch.items().len()));
        assert!(
            request.to_string().len() <= limits.bytes
                && request["questions"].as_object().unwrap().len() <= limits.questions
        );
    }
}

#[test]
fn paging_yields_every_entry_once() {
    fn gather(inventory: &Inventory, directory: Directory, found: &mut Vec<PathBuf>) {
        let mut cursor = None;
        loop {
            let page = inventory.page(directory, cursor);
            assert!(page.entries.len() == PAGE_ENTRIES || page.next.is_none());
            for listed in page.entries {
                assert_eq!(
                    inventory.path(listed).parent(),
                    Some(inventory.path(Listed::Directory(directory)))
                );
                match listed {
                    Listed::File(_) => found.push(inventory.path(listed).into()),
                    Listed::Directory(below) => gather(inventory, below, found),
                }
            }
            cursor = page.next;
            if cursor.is_none() {
                return;
            }
        }
    }
    let mut random = Rng::with_seed(4);
    for files in [
        0,
        1,
        PAGE_ENTRIES - 1,
        PAGE_ENTRIES,
        PAGE_ENTRIES + 1,
        3_000,
    ] {
        // `a-` and `a.` sort between `a` and what is inside it.
        let path = |n| {
            (0..random.usize(..3) * (files / 3_000))
                .map(|_| random.choice(["a/", "a-/", "a./", "é/"]).unwrap())
                .collect::<String>()
                + &format!("a{n}")
        };
        let mut paths: Vec<_> = (0..files).map(path).collect();
        let inventory = Inventory::new(
            paths
                .iter()
                .map(|path| Entry {
                    path: Path::new(path).into(),
                    bytes: 1,
                })
                .collect(),
        );
        let mut found = Vec::new();
        gather(&inventory, inventory.top(), &mut found);
        paths.sort();
        assert_eq!(found, paths.iter().map(PathBuf::from).collect::<Vec<_>>());
    }
}

#[test]
fn units_are_in_order_bounded_and_hold_every_word() {
    let mut random = Rng::with_seed(5);
    for round in 0..300 {
        let text = Text::new(text(&mut random, 150));
        let path = PathBuf::from(format!(
            "f.{}",
            [
                "py", "ts", "rs", "cpp", "rb", "go", "md", "rst", "sh", "txt"
            ][round % 10]
        ));
        for units in [
            syntax::outline(&path, &text, &Cancel::default()),
            syntax::rough_outline(&path, &text),
        ] {
            let mut done = 0;
            for unit in &units {
                assert!(
                    done <= unit.span.start
                        && unit.span.contains(&unit.anchor)
                        && unit.span.len() <= syntax::MAX_UNIT_BYTES,
                    "{round}: {unit:?}"
                );
                assert!(
                    !text[done..unit.span.start].contains(char::is_alphanumeric),
                    "{round}: {unit:?}"
                );
                done = unit.span.end;
            }
            assert!(
                !text.as_str()[done..].contains(char::is_alphanumeric),
                "{round}"
            );
        }
    }
}
