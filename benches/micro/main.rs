//! `cargo bench`: each hot path at two sizes, with throughput. It needs no set-up.

#[path = "../../tests/support/server.rs"]
#[expect(dead_code, reason = "the benchmarks need none of its faults")]
mod server;
mod source;

use std::hint::black_box;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use jg::cancel::Cancel;
use jg::code::{Audience, FileSecrets, Secrets, default_policy};
use jg::jev::{
    Answered, Batch, Cache, Client, ClientSettings, Endpoint, Item, Limits, Probability, Provider,
    Remembered,
};
use jg::judge::{Budget, DEFAULT_BUDGET, Judge, Plan, preview};
use jg::lines::Text;
use jg::navigate::{self, Access, Pattern, PatternOptions, Request, Surroundings};
use jg::rank::{MAX_LEADS, Query, Scan};
use jg::render::{self, DEFAULT_OUTPUT_BYTES, Format, Options};
use jg::report::Report;
use jg::search::{self, Ranked};
use jg::syntax::{Language, Outline};
use jg::workspace::{Entry, Inventory, Skim};
use server::Server;
use source::{QUESTION, Tree};

const TEXT_BYTES: [usize; 2] = [16 << 10, 512 << 10];
const TREE_FILES: [usize; 2] = [20, 1_000];

/// Times `work` as `group/name/size`, where `id` is `group/name`.
fn time<T>(c: &mut Criterion, id: &str, size: Throughput, mut work: impl FnMut() -> T) {
    let (group, name) = id.split_once('/').unwrap();
    let (Throughput::Bytes(number) | Throughput::Elements(number)) = size else {
        unreachable!("sizes are bytes or elements")
    };
    c.benchmark_group(group)
        .throughput(size)
        .bench_function(BenchmarkId::new(name, number), |b| b.iter(&mut work));
}

/// The same for one operation, whose `setting` names the case and is no amount of work.
fn time_once<T>(c: &mut Criterion, id: &str, setting: usize, mut work: impl FnMut() -> T) {
    let (group, name) = id.split_once('/').unwrap();
    c.benchmark_group(group)
        .bench_function(BenchmarkId::new(name, setting), |b| b.iter(&mut work));
}

fn query() -> Query {
    Query::new(QUESTION).unwrap()
}

fn bytes(count: usize) -> Throughput {
    Throughput::Bytes(count as u64)
}

fn elements(count: usize) -> Throughput {
    Throughput::Elements(count as u64)
}

fn budget(c: &mut Criterion) {
    static CRITERIA: [jg::jev::Criterion; 1] = [jg::jev::Criterion {
        name: "relevant",
        wording: "Is {item} relevant?",
    }];
    for size in TEXT_BYTES {
        let tree = Tree::new(1, size);
        let ranked = Ranked::scan(Arc::clone(&tree.workspace), query(), &Cancel::default());
        let file = ranked
            .scorer()
            .match_parsed(ranked.ranking.best[0].id)
            .unwrap();
        let probabilities = ranked.scorer().probabilities(&file);
        time(c, "budget/fit", bytes(size), || {
            preview::fit(black_box(file.source.text.as_str()), size)
        });
        time(c, "budget/brief_file", bytes(size), || {
            preview::brief_file(&file, &probabilities, 800)
        });
        time(c, "budget/pack_requests", bytes(size), || {
            let mut batches = vec![Batch::new(Default::default())];
            for unit in file.outline.units() {
                let item = Item::new(preview::body(&file, unit, preview::BODY_BYTES), &CRITERIA);
                if !batches.last().unwrap().has_room_for(&item, Limits::HOSTED) {
                    batches.push(Batch::new(Default::default()));
                }
                batches.last_mut().unwrap().push(item);
            }
            batches
        });
    }
}

fn paging(c: &mut Criterion) {
    for size in [1_000, 100_000] {
        let path = |n: usize| {
            if n.is_multiple_of(4) {
                format!("d{}/f{n}.py", n % 100)
            } else {
                format!("f{n}.py")
            }
        };
        let inventory = Inventory::new(
            (0..size)
                .map(|n| Entry {
                    path: Path::new(&path(n)).into(),
                    bytes: 1,
                })
                .collect(),
        );
        time(c, "paging/every_page", elements(size), || {
            inventory.list(black_box(inventory.top())).count()
        });
        time_once(c, "paging/directory_preview", size, || {
            preview::directory(&inventory, inventory.top(), preview::DIRECTORY_BYTES)
        });
    }
}

fn text(c: &mut Criterion) {
    for size in TEXT_BYTES {
        let text = Text::new(source::python(0, size));
        for (id, question) in [
            ("scan/short_question", QUESTION.into()),
            ("scan/long_question", source::python(1, 16 << 10)),
            ("scan/literal_question", "--retry-max-time=30".into()),
            ("scan/chinese_question", "重试次数".into()),
        ] {
            let query = Query::new(&question).unwrap();
            let mut scan = Scan::new(&query);
            time(c, id, bytes(size), || {
                scan.feed(black_box(text.as_str().as_bytes()));
                scan.finish(Path::new("src/pool.py"))
            });
        }
        let python = Language::by_name(Path::new("a.py"));
        let rough = Outline::rough(python, &text);
        let middle = [text.line_span(text.line_count() / 2)];
        time(c, "parsing/whole", bytes(size), || {
            Outline::parse(python, &text, &Cancel::default())
        });
        time(c, "parsing/line_shape", bytes(size), || {
            Outline::rough(python, &text)
        });
        time(c, "parsing/around_one_line", bytes(size), || {
            rough.parse_around(&middle, python, &text).unwrap()
        });

        time(c, "masking/source", bytes(size), || {
            Secrets::find(text.as_str(), python)
        });
        time(c, "masking/one_printed_line", bytes(size), || {
            FileSecrets::new(text.as_str(), python).within(&text, &middle[0], Audience::Caller)
        });
        let one_line = "key=1&token=a1&".repeat(size / 15);
        let unknown = Language::by_name(Path::new("a"));
        time(c, "masking/names_on_one_line", bytes(size), || {
            Secrets::find(&one_line, unknown)
        });
    }
}

fn cache(c: &mut Criterion) {
    for held in [10, 10_000] {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache {
            folder: folder.path().into(),
        };
        let request = source::python(0, 20_000);
        let answers = || Remembered {
            answered: Answered {
                answers: vec![vec![Probability::try_from(0.5).unwrap()]; 32],
                version: "jev-1.14.0".into(),
            },
            capacity: None,
        };
        let put = |request: &str| cache.put(&cache.locate("url", request), answers()).unwrap();
        for number in 0..held {
            put(&number.to_string());
        }
        put(&request);
        time_once(c, "cache/write", held, || put(&request));
        time_once(c, "cache/hit", held, || {
            let file = cache.locate("url", &request);
            cache.get(&file, [1; 32].into_iter()).unwrap().unwrap()
        });
    }
}

fn whole_search(c: &mut Criterion) {
    let server = Server::start(|asked| {
        if asked.field("name").contains("retry") {
            0.95
        } else {
            0.1
        }
    });
    let endpoint = Endpoint::new(
        Provider::named("custom").unwrap(),
        Some(&server.url),
        Some("bench"),
    )
    .unwrap();
    for files in TREE_FILES {
        let tree = Tree::new(files, 8 << 10);
        time(c, "search/local", elements(files), || {
            search::search(
                Arc::clone(&tree.workspace),
                query(),
                None,
                None,
                &Cancel::default(),
            )
        });
        time(c, "search/loopback", elements(files), || {
            let report = judged_search(&tree, &endpoint);
            assert!(report.issues.is_empty() && !server.take_requests().is_empty());
        });
        let report = judged_search(&tree, &endpoint);
        for (id, format) in [
            ("rendering/text", Format::Text),
            ("rendering/json", Format::Json),
            ("rendering/vimgrep", Format::Vimgrep),
        ] {
            let options = Options {
                format,
                ..Options::default()
            };
            time_once(c, id, files, || render::render(&report, options));
        }
    }
}

/// On so few files that the scan is a small part of it: a whole ranking, one that a slip makes scan
/// twice, and the units alone.
fn ranking(c: &mut Criterion) {
    let cancel = Cancel::default();
    for size in TEXT_BYTES {
        let tree = Tree::new(12, size);
        let rank = |question| {
            Ranked::scan(
                Arc::clone(&tree.workspace),
                Query::new(question).unwrap(),
                &cancel,
            )
        };
        time(c, "ranking/twelve_files", bytes(12 * size), || {
            rank(QUESTION)
        });
        time(c, "ranking/with_a_slip", bytes(12 * size), || {
            assert!(!rank("retry and retrun").ranking.query.respelled.is_empty());
        });
        let ranked = rank(QUESTION);
        let files: Vec<_> = ranked.ranking.best.iter().map(|file| file.id).collect();
        time(c, "ranking/units", bytes(12 * size), || {
            ranked.scorer().rank(&files, MAX_LEADS)
        });
    }
}

fn reading(c: &mut Criterion) {
    let cancel = Cancel::default();
    let pattern = Pattern::new(&["retry".into()], PatternOptions::default()).unwrap();
    for files in TREE_FILES {
        let tree = Tree::new(files, 8 << 10);
        let access = Access {
            roots: vec![tree.folder.path().into()],
            confines: None,
            policy: default_policy(),
        };
        let map = navigate::outline(&access, &[], &cancel);
        let name = [Request::Target(
            map.directories[0].main_files[0].names[0].clone().into(),
        )];
        time(c, "reading/show", elements(files), || {
            let reading = navigate::show(&access, &name, DEFAULT_OUTPUT_BYTES, &cancel);
            assert!(!reading.passages.is_empty());
        });
        time(c, "reading/grep", elements(files), || {
            let matches = navigate::grep(&access, &pattern, &[], &cancel);
            matches.report(Surroundings::default(), usize::MAX, DEFAULT_OUTPUT_BYTES)
        });
        time(c, "reading/outline", elements(files), || {
            navigate::outline(&access, &[], &cancel)
        });
    }
}

fn judged_search(tree: &Tree, endpoint: &Endpoint) -> Report {
    let cancel = Cancel::default();
    let plan = Plan::new(Budget::Tokens(DEFAULT_BUDGET), endpoint.limits());
    let settings = ClientSettings {
        endpoint: endpoint.clone(),
        cache: None,
        trace: None,
        max_requests: plan.max_requests,
        connections: plan.concurrency,
        deadline: None,
    };
    let client = Arc::new(Client::new(settings, cancel.clone()));
    search::search(
        Arc::clone(&tree.workspace),
        query(),
        Some(&Judge { client, plan }),
        None,
        &cancel,
    )
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    targets = budget, paging, text, cache, ranking, whole_search, reading
}
criterion_main!(benches);
