//! Seeded properties of the pure parts: byte budgets, paging and outlines.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fastrand::Rng;
use jg::cancel::Cancel;
use jg::code::default_policy;
use jg::jev::{Batch, Criterion, Item, Limits};
use jg::judge::preview::{self, json_bytes};
use jg::lines::Text;
use jg::rank::Query;
use jg::search::Ranked;
use jg::syntax::{Language, MAX_UNIT_BYTES, Outline};
use jg::workspace::{Directory, Entry, Inventory, Listed, PAGE_ENTRIES, Workspace};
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
    let workspace = Workspace::open(&[tree.path().into()], default_policy()).unwrap();
    let query = Query::new("retry delay 重").unwrap();
    let ranked = Ranked::scan(Arc::new(workspace), query, &Cancel::default());
    let inventory = &ranked.corpus.inventory;
    for id in inventory.top().files() {
        let file = ranked.scorer().match_parsed(id).unwrap();
        let probabilities = ranked.scorer().probabilities(&file);
        let budget = random.usize(8..2_000);
        let sampled = vec![Arc::clone(&file.source); random.usize(1..9)];
        let mut previews = vec![
            preview::brief_file(&file, &probabilities, budget),
            preview::directory(inventory, inventory.top(), budget).evidence,
            preview::samples(Path::new("d"), &sampled, budget),
        ];
        for unit in file.outline.units() {
            previews.push(preview::body(&file, unit, budget));
            previews.push(preview::sketch(&file, unit, budget));
        }
        for item in previews {
            assert!(
                evidence_bytes(&item) <= budget && !item.to_string().contains('\u{fffd}'),
                "{budget}: {item}"
            );
        }
        assert!(
            preview::full_file(&file, true, 38_000)
                .iter()
                .all(|item| evidence_bytes(item) <= 26_000)
        );
    }
}

#[test]
fn a_request_fills_up_to_its_limits_and_never_passes_them() {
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
        let request = batch.request(
            Some(&"m".repeat(200)),
            &Vec::from_iter(0..batch.items().len()),
        );
        let bytes = request.to_string().len();
        let questions = request["questions"].as_object().unwrap().len();
        assert!(bytes <= limits.bytes && questions <= limits.questions);
        assert!(
            bytes > limits.bytes * 3 / 4 || questions == limits.questions,
            "{bytes} bytes and {questions} questions under {limits:?}"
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
fn symbols_nest_and_units_are_in_order_bounded_and_hold_every_word() {
    let mut random = Rng::with_seed(5);
    for round in 0..300 {
        let text = Text::new(text(&mut random, 150));
        let path = PathBuf::from(format!(
            "f.{}",
            [
                "py", "ts", "rs", "cpp", "rb", "go", "md", "rst", "sh", "txt"
            ][round % 10]
        ));
        let language = Language::by_name(&path);
        let rough = Outline::rough(language, &text);
        let middle = text.line_span(text.line_count().div_ceil(2));
        let partial = rough.parse_around(&[middle], language, &text);
        let parsed = Outline::parse(language, &text, &Cancel::default()).unwrap();
        for outline in [rough, parsed].into_iter().chain(partial) {
            for (_, symbol) in outline.symbols() {
                let around = symbol
                    .parent
                    .map_or(0..usize::MAX, |it| outline[it].span.clone());
                assert!(
                    around.start <= symbol.span.start && symbol.span.end <= around.end,
                    "{round}: {symbol:?}"
                );
            }
            let mut done = 0;
            for unit in outline.units() {
                assert!(
                    done <= unit.span.start && unit.span.len() <= MAX_UNIT_BYTES,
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
