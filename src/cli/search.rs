//! `jg QUESTION [PATH]...`

use std::ffi::OsStr;
use std::io::{self, IsTerminal, Read};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::ColorChoice;

use super::args::{OutputArgs, SearchArgs, byte_limit};
use super::exit::Exit;
use super::progress::Progress;
use super::searcher::{Searcher, start_pool};
use super::{print, warn, watch};
use crate::cancel::Cancel;
use crate::jev::Trace;
use crate::rank::{MAX_QUESTION_BYTES, Question};
use crate::render::{self, Format, Options};
use crate::search;

pub(super) fn run(args: SearchArgs) -> Result<Exit> {
    let options = options(&args.output)?;
    let mut searcher = Searcher::new(&args.scope, &args.judge)?;
    if !args.dry_run {
        searcher.check_judge_options(&args.judge, args.trace.is_some())?;
    }
    let question = read_question(&args.question.unwrap_or_default())?;
    if let Some(path) = &args.trace {
        // A trace inside the tree must not be searched, least of all by the search that writes it.
        let absolute = std::path::absolute(path)?;
        let folder = absolute
            .parent()
            .and_then(|folder| fs::canonicalize(folder).ok());
        searcher.policy.internal.extend(
            folder
                .zip(path.file_name())
                .map(|(folder, name)| folder.join(name)),
        );
    }
    let (workspace, question) = searcher.prepare(question, &args.paths)?;
    start_pool()?;

    let cancel = Cancel::default();
    if args.dry_run {
        let forecast = search::forecast(&workspace, &question, searcher.plan, &cancel);
        let write = if args.output.json {
            render::forecast::json
        } else {
            render::forecast::text
        };
        print(write(&forecast, searcher.endpoint.as_ref()))?;
        return Ok(Exit::Complete);
    }

    let trace = args.trace.map(|path| {
        Trace::create(&path).with_context(|| format!("cannot write the trace {path:?}"))
    });
    let judge = searcher.judge(trace.transpose()?, &cancel);
    watch::signals(&cancel).context("cannot watch for signals")?;
    if judge.is_some() {
        watch::stdout(&cancel).context("cannot start a thread")?;
    }
    let progress = Progress::start(judge.clone());
    let report = searcher.search(&workspace, &question, judge.as_ref(), &cancel)?;
    drop(progress);

    print(render::render(&report, options))?;
    // What a format has no place for goes to stderr.
    if !matches!(options.format, Format::Text | Format::Json) {
        render::problems(&report).iter().for_each(|line| warn(line));
    }
    if options.stats && options.format != Format::Text {
        render::figures(&report, true)
            .iter()
            .for_each(|line| warn(line));
    }
    let exit = Exit::of(&report, args.output.fail_if_empty);
    // Freeing thousands of documents would only delay the exit.
    std::mem::forget(report);
    Ok(exit)
}

fn read_question(argument: &OsStr) -> Result<String> {
    if argument != "-" {
        return Ok(argument.to_string_lossy().into_owned());
    }
    // UTF-16 takes twice the bytes for the same question.
    let (mut bytes, most) = (Vec::new(), 2 * MAX_QUESTION_BYTES + 2);
    io::stdin()
        .take(most as u64 + 1)
        .read_to_end(&mut bytes)
        .context("cannot read the question from stdin")?;
    Question::check_length(bytes.len().saturating_sub(most - MAX_QUESTION_BYTES))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn options(args: &OutputArgs) -> Result<Options> {
    let formats = [
        (args.json, Format::Json),
        (args.null, Format::NulPaths),
        (args.files_with_matches, Format::Paths),
        (args.vimgrep, Format::Vimgrep),
    ];
    let format = formats
        .into_iter()
        .find(|(is_chosen, _)| *is_chosen)
        .map_or(Format::Text, |(_, format)| format);
    let takes_colour = !matches!(format, Format::Json | Format::NulPaths);
    ensure!(
        takes_colour || args.color != ColorChoice::Always,
        "--color always cannot be used with --json or --null"
    );
    let is_terminal = io::stdout().is_terminal();
    let is_unwanted = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || env::var_os("TERM").is_some_and(|term| term == "dumb");
    Ok(Options {
        format,
        most_files: args.limit.map_or(usize::MAX, Into::into),
        most_output_bytes: args
            .max_output_bytes
            .map_or(render::DEFAULT_OUTPUT_BYTES, byte_limit),
        most_source_bytes: args.max_source_bytes.map_or(usize::MAX, byte_limit),
        line_numbers: !args.no_line_number,
        stats: args.stats,
        colour: args.color == ColorChoice::Always
            || args.color == ColorChoice::Auto && is_terminal && !is_unwanted,
        is_terminal,
    })
}
