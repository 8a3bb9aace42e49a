//! `jg mcp`: a Model Context Protocol server on stdin and stdout, one JSON-RPC message a line.
//!
//! This thread reads messages. Each call runs on a thread of its own, so that it can be cancelled.

mod catalogue;
mod protocol;
mod server;
mod tools;

use std::io::{self, BufRead, Read};
use std::{process, thread};

use anyhow::{Context, Result};
use server::Server;
use tools::Tools;

use super::args::McpArgs;
use super::exit::Exit;
use super::watch;

/// Holds the longest question, however it is escaped.
const MAX_MESSAGE_BYTES: u64 = 1 << 20;

pub(super) fn run(args: McpArgs) -> Result<()> {
    let server = Server::new(Tools::new(args)?);
    // With nobody left to read a reply, nothing more is worth doing or paying for.
    watch::stdout(|| process::exit(Exit::Complete as i32)).context("cannot start a thread")?;
    thread::scope(|scope| {
        let mut stdin = io::stdin().lock();
        let outcome = loop {
            match read_line(&mut stdin) {
                Ok(Line::Message(line)) => server.receive(scope, &line),
                Ok(Line::TooLong) => server.refuse("the message is longer than 1 MiB"),
                Ok(Line::End) => break Ok(()),
                Err(error) => break Err(error).context("cannot read stdin"),
            }
        };
        server.stop_spending();
        outcome
    })
}

enum Line {
    Message(Vec<u8>),
    TooLong,
    End,
}

fn read_line(input: &mut impl BufRead) -> io::Result<Line> {
    let mut line = Vec::new();
    let length = input.take(MAX_MESSAGE_BYTES).read_until(b'\n', &mut line)?;
    if length == 0 {
        Ok(Line::End)
    } else if length as u64 == MAX_MESSAGE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        Ok(Line::TooLong)
    } else {
        Ok(Line::Message(line))
    }
}
