//! `jg QUESTION [PATH]...`

use std::ffi::OsStr;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Error, Result, anyhow, ensure};

use super::args::SearchArgs;
use super::console::{print, read_stdin, warn};
use super::exit::Exit;
use super::progress::progress_line;
use super::searcher::Searcher;
use super::{output, scope, watch};
use crate::cancel::{Cancel, Stop};
use crate::jev::Trace;
use crate::rank::{MAX_QUERY_BYTES, QueryError};
use crate::render::{self, Format, Options};
use crate::report::Strength;
use crate::search;
use crate::workspace::RootError;

pub(super) fn run(args: SearchArgs) -> Result<Exit> {
    let options = Options {
        is_brief: args.brief,
        ..output::options(&args.output)?
    };
    let mut searcher = Searcher::new(&args.scope, &args.judge)?;
    if !args.dry_run {
        searcher.check_judge_options(&args.judge, args.trace.is_some())?;
    }
    // A trace inside the tree must not be searched, least of all by the search that writes it.
    searcher
        .policy
        .internal
        .extend(args.trace.as_deref().and_then(future_path));
    let question = args.question.unwrap_or_default();
    ensure!(
        question != "-" || !args.paths.reads_stdin(),
        "stdin can hold the question or the paths, and not both"
    );
    let query = searcher.query(&read_question(&question)?)?;
    let workspace = (searcher.workspace(&args.paths.all()?))
        .map_err(|error| with_hint_to_quote(error, &query.text, &args.paths.typed))?;
    scope::join_pool()?;

    if args.dry_run {
        let forecast =
            search::forecast(workspace, query, searcher.plan, searcher.endpoint.as_ref());
        print(match options.format {
            Format::Json => render::json_line(&forecast),
            _ => render::forecast::text(&forecast),
        })?;
        return Ok(Exit::Complete);
    }

    let cancel = Cancel::default();
    let trace = args.trace.as_deref().map(create_trace).transpose()?;
    let judge = searcher.judge(trace, &cancel);
    watch::signals(&cancel).context("cannot watch for signals")?;
    if judge.is_some() {
        // The spending stops as soon as nobody is left to read the report.
        let cancel = cancel.clone();
        watch::stdout(move || cancel.raise(Stop::Interrupted)).context("cannot start a thread")?;
    }
    let report = {
        let _deadline = searcher.start_clock(&cancel)?;
        let _progress = progress_line(judge.as_ref().map(|judge| Arc::clone(&judge.client)));
        let wanted_files = args.output.limit.map(Into::into);
        search::search(workspace, query, judge.as_ref(), wanted_files, &cancel)
    };

    print(render::render(&report, options))?;
    for note in render::side_notes(&report, options) {
        warn(&note);
    }
    let fails = args.fail_if_empty && report.files.is_empty()
        || args.fail_if_weak && report.strength != Strength::Strong;
    Ok(Exit::new(report.status, fails))
}

fn read_question(argument: &OsStr) -> Result<String> {
    if argument != "-" {
        return Ok(argument.to_string_lossy().into_owned());
    }
    // UTF-16 takes twice the bytes for the same question, and two more for its BOM.
    let question =
        read_stdin(2 * MAX_QUERY_BYTES + 2).context("cannot read the question from stdin")?;
    Ok(question.ok_or(QueryError::TooLong)?)
}

/// `jg how is it done` fails on the path `is`.
fn with_hint_to_quote(error: Error, question: &str, paths: &[PathBuf]) -> Error {
    let is_word = |text: &str| !text.contains([' ', '/', '\\', '\n']);
    let failed = error
        .downcast_ref::<RootError>()
        .and_then(|it| it.path.to_str());
    if !is_word(question) || !failed.is_some_and(|path| is_word(path) && !path.contains('.')) {
        return error;
    }
    let words: Vec<_> = paths.iter().map(|word| word.to_string_lossy()).collect();
    anyhow!(
        "{error:#}. A question of several words needs quotes: jg \"{question} {}\"",
        words.join(" ")
    )
}

/// The canonical path that a file will have once it is created.
fn future_path(path: &Path) -> Option<PathBuf> {
    let folder = path::absolute(path).ok()?.parent()?.canonicalize().ok()?;
    Some(folder.join(path.file_name()?))
}

fn create_trace(path: &Path) -> Result<Trace> {
    Trace::create(path).with_context(|| format!("cannot write the trace {path:?}"))
}
