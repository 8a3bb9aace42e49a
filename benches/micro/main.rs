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
use jg::jev::{Batch, Cache, Endpoint, Item, Judge, Limits, Probability, Provider};
use jg::lines::Text;
use jg::rank::{Care, Matcher, Question, Ranking, Scan};
use jg::render::{self, Format, Options};
use jg::search::{self, Budget, DEFAULT_BUDGET, Plan};
use jg::workspace::{Entry, Inventory, Skim, secrets};
use jg::{preview, syntax};
use server::Server;
use source::{QUESTION, Tree};

const TEXT_BYTES: [usize; 2] = [16 << 10, 512 << 10];
const TREE_FILES: [usize; 2] = [20, 1_000];

/// Times `work` as `group/name/size`.
fn time<T>(
    c: &mut Criterion,
    (group, name): (&str, &str),
    size: Throughput,
    mut work: impl FnMut() -> T,
) {
    let (Throughput::Bytes(number) | Throughput::Elements(number)) = size else {
        unreachable!("sizes are bytes or elements")
    };
    c.benchmark_group(group)
        .throughput(size)
        .bench_function(BenchmarkId::new(name, number), |b| b.iter(&mut work));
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
        let (tree, question, cancel) = (
            Tree::new(1, size),
            Question::new(QUESTION).unwrap(),
            Cancel::default(),
        );
        let ranking = Ranking::new(&tree.workspace, &question, &cancel);
        let file = ranking.best[0].id;
        let document = ranking.document(file, ranking.snapshot(file).unwrap(), Care::Parsed);
        time(c, ("budget", "fit"), bytes(size), || {
            preview::fit(black_box(document.text().as_str()), size)
        });
        time(c, ("budget", "brief_file"), bytes(size), || {
            preview::brief_file(&document, 800)
        });
        time(c, ("budget", "pack_requests"), bytes(size), || {
            let mut batches = vec![Batch::new(Default::default())];
            for item in (0..document.units.len()).map(|unit| {
                Item::new(
                    preview::body(&document, unit, preview::BODY_BYTES),
                    &CRITERIA,
                )
            }) {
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
        time(c, ("paging", "every_page"), elements(size), || {
            inventory.list(black_box(inventory.top())).count()
        });
        time(c, ("paging", "directory_preview"), elements(size), || {
            preview::directory(&inventory, inventory.top(), preview::DIRECTORY_BYTES)
        });
    }
}

fn text(c: &mut Criterion) {
    for size in TEXT_BYTES {
        let text = Text::new(source::python(0, size));
        for (name, question) in [
            ("short_question", QUESTION.into()),
            ("long_question", source::python(1, 16 << 10)),
            ("chinese_question", "重试次数".into()),
        ] {
            let question = Question::new(&question).unwrap();
            let matcher = Matcher::new(&question);
            let mut scan = Scan::new(&question, &matcher);
            time(c, ("scan", name), bytes(size), || {
                scan.feed(black_box(text.as_str().as_bytes()));
                scan.finish(Path::new("src/pool.py"))
            });
        }
        time(c, ("parsing", "tree_sitter"), bytes(size), || {
            syntax::outline(Path::new("a.py"), &text, &Cancel::default())
        });
        time(c, ("parsing", "line_shape"), bytes(size), || {
            syntax::rough_outline(Path::new("a.py"), &text)
        });
        time(c, ("masking", "source"), bytes(size), || {
            secrets::mask(text.as_str().to_owned())
        });
    }
}

fn cache(c: &mut Criterion) {
    for held in [10, 10_000] {
        let folder = tempfile::tempdir().unwrap();
        let (cache, request) = (
            Cache {
                folder: folder.path().into(),
            },
            source::python(0, 20_000),
        );
        let answers = || vec![vec![Probability::try_from(0.5).unwrap()]; 32];
        (0..held).for_each(|n| {
            cache
                .put(&cache.locate("url", &n.to_string()), answers())
                .unwrap()
        });
        time(c, ("cache", "write"), elements(held), || {
            cache
                .put(&cache.locate("url", &request), answers())
                .unwrap()
        });
        cache
            .put(&cache.locate("url", &request), answers())
            .unwrap();
        time(c, ("cache", "hit"), elements(held), || {
            cache
                .get(&cache.locate("url", &request), [1; 32].into_iter())
                .unwrap()
                .unwrap()
        });
    }
}

fn whole_search(c: &mut Criterion) {
    let server = Server::start(|asked| {
        if asked.field("name").contains("retry") || asked.field("kind") == "file" {
            0.8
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
    let (question, cancel) = (Question::new(QUESTION).unwrap(), Cancel::default());
    let plan = Plan::new(Budget::Tokens(DEFAULT_BUDGET), endpoint.limits());
    for files in TREE_FILES {
        let tree = Tree::new(files, 8 << 10);
        let judged = || {
            let judge = Arc::new(Judge::new(
                endpoint.clone(),
                None,
                None,
                (plan.max_requests, plan.concurrency),
                cancel.clone(),
            ));
            let report = search::search(&tree.workspace, &question, Some((&judge, plan)), &cancel);
            assert!(report.issues.is_empty() && !server.take_requests().is_empty());
            report
        };
        time(c, ("search", "local"), elements(files), || {
            search::search(&tree.workspace, &question, None, &cancel)
        });
        time(c, ("search", "loopback"), elements(files), judged);
        let report = judged();
        for (name, format) in [
            ("text", Format::Text),
            ("json", Format::Json),
            ("vimgrep", Format::Vimgrep),
        ] {
            time(c, ("rendering", name), elements(files), || {
                render::render(
                    &report,
                    Options {
                        format,
                        ..Options::default()
                    },
                )
            });
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    targets = budget, paging, text, cache, whole_search
}
criterion_main!(benches);
