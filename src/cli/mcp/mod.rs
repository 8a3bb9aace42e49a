//! `jg mcp`: a Model Context Protocol server on stdin and stdout, one JSON-RPC message a line.
//!
//! This thread reads messages. Each call runs on a thread of its own, so that it can be cancelled.

mod tool;

use std::collections::HashMap;
use std::io::{self, BufRead, Read};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tool::Tool;

use super::args::McpArgs;
use super::console::print;
use crate::cancel::{Cancel, Stop};

/// Newest first. The little that this server uses is the same in all of them.
const VERSIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

/// Holds the longest question, however it is escaped.
const MAX_MESSAGE_BYTES: u64 = 1 << 20;
const MAX_CALLS: usize = 64;

/// JSON-RPC's error codes.
#[derive(Clone, Copy)]
enum Code {
    Parse = -32700,
    Request = -32600,
    Method = -32601,
    Parameters = -32602,
    Busy = -32000,
}

struct Server {
    tool: Tool,
    /// The calls under way, by their ids as JSON.
    calls: Mutex<HashMap<String, Cancel>>,
}

pub(super) fn run(args: McpArgs) -> Result<()> {
    let server = Server {
        tool: Tool::new(args)?,
        calls: Mutex::default(),
    };
    let (mut stdin, mut line) = (io::stdin().lock(), Vec::new());
    // Calls that are under way when stdin ends are still answered.
    thread::scope(|scope| {
        loop {
            line.clear();
            let length = stdin
                .by_ref()
                .take(MAX_MESSAGE_BYTES)
                .read_until(b'\n', &mut line)
                .context("cannot read stdin")?;
            if length == 0 {
                return Ok(());
            } else if length as u64 == MAX_MESSAGE_BYTES && !line.ends_with(b"\n") {
                stdin.skip_until(b'\n')?;
                fail(
                    &Value::Null,
                    Code::Request,
                    "the message is longer than 1 MiB",
                )?;
            } else if !line.trim_ascii().is_empty() {
                server.handle(scope, &line).inspect_err(|_| {
                    server
                        .calls()
                        .values()
                        .for_each(|call| call.raise(Stop::Interrupted))
                })?;
            }
        }
    })
}

impl Server {
    fn handle<'s>(&'s self, scope: &'s Scope<'s, '_>, line: &[u8]) -> Result<()> {
        let Ok(message) = serde_json::from_slice::<Value>(line) else {
            return fail(&Value::Null, Code::Parse, "the message is not JSON");
        };
        let (id, parameters) = (message.get("id"), &message["params"]);
        match (message["method"].as_str(), id) {
            (Some("notifications/cancelled"), None) => {
                self.calls()
                    .remove(&parameters["requestId"].to_string())
                    .inspect(|call| call.raise(Stop::Interrupted));
                Ok(())
            }
            (Some(_), None) => Ok(()),
            (Some("initialize"), Some(id)) => {
                let version = VERSIONS
                    .into_iter()
                    .find(|version| parameters["protocolVersion"] == *version)
                    .unwrap_or(VERSIONS[0]);
                let server = json!({"name": "jg", "version": env!("CARGO_PKG_VERSION")});
                answer(
                    id,
                    json!({"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": server}),
                )
            }
            (Some("ping"), Some(id)) => answer(id, json!({})),
            (Some("tools/list"), Some(id)) => answer(id, json!({"tools": [tool::description()]})),
            (Some("tools/call"), Some(id)) if parameters["name"] == tool::NAME => {
                self.call(scope, id.clone(), parameters["arguments"].clone())
            }
            (Some("tools/call"), Some(id)) => {
                fail(id, Code::Parameters, "the only tool is `search`")
            }
            (Some(_), Some(id)) => fail(id, Code::Method, "no such method"),
            (None, _) if message.get("result").or(message.get("error")).is_some() => Ok(()),
            (None, id) => fail(
                id.unwrap_or(&Value::Null),
                Code::Request,
                "the message is not a request",
            ),
        }
    }

    fn call<'s>(&'s self, scope: &'s Scope<'s, '_>, id: Value, arguments: Value) -> Result<()> {
        let (cancel, mut calls) = (Cancel::default(), self.calls());
        if calls.len() >= MAX_CALLS || calls.contains_key(&id.to_string()) {
            return fail(
                &id,
                Code::Busy,
                "too many searches are under way, or one has this id",
            );
        }
        calls.insert(id.to_string(), cancel.clone());
        let search = move || {
            let (text, is_error) = match self.tool.search(arguments, &cancel) {
                Ok(report) => (report, false),
                Err(error) => (format!("jg: {error:#}"), true),
            };
            // A cancelled call gets no reply. If stdout has closed, the reading thread learns so too.
            if self.calls().remove(&id.to_string()).is_some() {
                let _ = answer(
                    &id,
                    json!({"content": [{"type": "text", "text": text}], "isError": is_error}),
                );
            }
        };
        thread::Builder::new()
            .spawn_scoped(scope, search)
            .map(drop)
            .context("cannot start a thread")
    }

    fn calls(&self) -> MutexGuard<'_, HashMap<String, Cancel>> {
        self.calls.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn answer(id: &Value, result: Value) -> Result<()> {
    print(format!(
        "{}\n",
        json!({"jsonrpc": "2.0", "id": id, "result": result})
    ))
}

fn fail(id: &Value, code: Code, message: &str) -> Result<()> {
    print(format!(
        "{}\n",
        json!({"jsonrpc": "2.0", "id": id, "error": {"code": code as i32, "message": message}})
    ))
}
