//! `jg show`, `jg grep` and `jg outline`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::args::{OutputArgs, ScopeArgs};
use super::console::{print, read_stdin, warn};
use super::exit::Exit;
use super::reading_args::{GrepArgs, OutlineArgs, ShowArgs};
use super::{output, scope};
use crate::cancel::Cancel;
use crate::navigate::{
    self, Access, Case, Matches, Pattern, PatternOptions, Request, Surroundings,
};
use crate::render::{self, Format, Options};
use crate::report::{GrepReport, Reading};

const MAX_PASTED_BYTES: usize = 16 << 20;

pub(super) fn show(args: ShowArgs) -> Result<Exit> {
    let (access, options) = prepare(&args.scope, &args.output)?;
    let mut requests = Vec::new();
    for target in args.targets {
        requests.push(if target == "-" {
            let text = read_stdin(MAX_PASTED_BYTES).context("cannot read stdin")?;
            Request::Pasted(text.context("the text on stdin is longer than 16 MiB")?)
        } else {
            Request::Target(target)
        });
    }
    let max_bytes = match options.format {
        Format::Vimgrep => usize::MAX,
        _ => options.max_output_bytes,
    };
    let reading = navigate::show(&access, &requests, max_bytes, &Cancel::default());
    print(render::show::render(&reading, options))?;
    Ok(finish(&reading, !reading.passages.is_empty(), options))
}

pub(super) fn outline(args: OutlineArgs) -> Result<Exit> {
    let (access, options) = prepare(&args.scope, &args.output)?;
    let report = navigate::outline(&access, &args.paths.all()?, &Cancel::default());
    print(render::outline::render(&report, options))?;
    let has_declarations = report
        .reading
        .passages
        .iter()
        .any(|it| !it.members.is_empty());
    let has_found = has_declarations || !report.directories.is_empty();
    Ok(finish(&report.reading, has_found, options))
}

pub(super) fn grep(args: GrepArgs) -> Result<Exit> {
    let (patterns, paths) = patterns_and_paths(&args)?;
    let pattern = Pattern::new(&patterns, pattern_options(&args))?;
    let (access, mut options) = prepare(&args.scope, &args.output)?;
    if args.count {
        options.format = Format::Counts;
    }
    let cancel = Cancel::default();
    let matches = navigate::grep(&access, &pattern, &paths, &cancel);
    let report = match options.format {
        Format::Vimgrep => stream(matches, options).context("cannot write the output")?,
        Format::Paths | Format::NulPaths | Format::Counts => matches.counts(),
        Format::Text | Format::Json => matches.report(
            surroundings(&args),
            options.max_files,
            options.max_output_bytes,
        ),
    };
    if options.format != Format::Vimgrep {
        print(render::grep::render(&report, options))?;
    }
    Ok(finish(&report.reading, !report.counts.is_empty(), options))
}

fn stream(matches: Matches, options: Options) -> io::Result<GrepReport> {
    let mut stdout = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    let report = matches.stream(options.max_files, |path, pointer| {
        stdout.write_all(render::reading::vimgrep_line(path, pointer, options).as_bytes())
    })?;
    stdout.flush()?;
    Ok(report)
}

/// With `-e`, the first word is a path like the others.
fn patterns_and_paths(args: &GrepArgs) -> Result<(Vec<String>, Vec<PathBuf>)> {
    let mut words = args
        .pattern
        .iter()
        .map(PathBuf::from)
        .chain(args.paths.all()?);
    let mut patterns = args.patterns.clone();
    if patterns.is_empty() {
        let first = words.next().unwrap_or_default();
        patterns.push(
            first
                .to_str()
                .context("the pattern is not UTF-8")?
                .to_owned(),
        );
    }
    let paths: Vec<PathBuf> = words.collect();
    ensure!(
        paths.iter().all(|path| path != "-"),
        "jg grep reads files, and not stdin"
    );
    Ok((patterns, paths))
}

fn pattern_options(args: &GrepArgs) -> PatternOptions {
    let case = if args.ignore_case {
        Case::Ignored
    } else if args.smart_case {
        Case::Smart
    } else {
        Case::Sensitive
    };
    PatternOptions {
        case,
        whole_words: args.word_regexp,
        is_plain_text: args.fixed_strings,
    }
}

fn surroundings(args: &GrepArgs) -> Surroundings {
    Surroundings {
        lines_before: args.before_context.or(args.context).unwrap_or(0),
        lines_after: args.after_context.or(args.context).unwrap_or(0),
        whole_declaration: args.function_context,
    }
}

fn prepare(scope: &ScopeArgs, output: &OutputArgs) -> Result<(Access, Options)> {
    let access = Access {
        roots: Vec::new(),
        confines: None,
        policy: scope::policy(scope)?,
    };
    let options = output::options(output)?;
    scope::join_pool()?;
    Ok((access, options))
}

fn finish(reading: &Reading, has_found: bool, options: Options) -> Exit {
    for note in render::reading::side_notes(reading, options) {
        warn(&note);
    }
    if !has_found
        && reading
            .issues
            .iter()
            .all(|issue| issue.kind.is_about_a_target())
    {
        Exit::Empty
    } else {
        Exit::new(reading.status, false)
    }
}
