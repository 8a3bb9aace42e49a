//! Turns the output options into what rendering needs.

use std::io::{self, IsTerminal};

use anyhow::{Result, ensure};
use clap::ColorChoice;

use super::args::{OutputArgs, byte_limit};
use super::{console, variables};
use crate::render::{DEFAULT_OUTPUT_BYTES, Format, Options};

pub(super) fn options(args: &OutputArgs) -> Result<Options> {
    let format = format(args);
    ensure!(
        args.color != ColorChoice::Always || !matches!(format, Format::Json | Format::NulPaths),
        "--color always cannot be used with --json or --null"
    );
    let is_terminal = io::stdout().is_terminal();
    Ok(Options {
        format,
        max_files: args.limit.map_or(usize::MAX, Into::into),
        max_output_bytes: args
            .max_output_bytes
            .map_or(DEFAULT_OUTPUT_BYTES, byte_limit),
        max_source_bytes: args.max_source_bytes.map_or(usize::MAX, byte_limit),
        is_brief: false,
        line_numbers: !args.no_line_number,
        stats: args.stats,
        colour: match args.color {
            ColorChoice::Always => true,
            ColorChoice::Auto => is_terminal && terminal_takes_colour(),
            ColorChoice::Never => false,
        },
        is_terminal,
    })
}

fn format(args: &OutputArgs) -> Format {
    if args.json {
        Format::Json
    } else if args.null {
        Format::NulPaths
    } else if args.files_with_matches {
        Format::Paths
    } else if args.vimgrep {
        Format::Vimgrep
    } else {
        Format::Text
    }
}

fn terminal_takes_colour() -> bool {
    variables::of_process("NO_COLOR").is_none() && console::takes_escape_codes()
}
