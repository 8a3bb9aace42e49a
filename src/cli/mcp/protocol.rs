//! The messages of the protocol, in its two eras.
//!
//! Up to 2025, a client opens with `initialize`. Since 2026 there is no handshake: each request
//! names its revision, and each result says what it is.

use std::sync::{Mutex, PoisonError};

use serde_json::{Value, json};

use crate::cli::console::print;

/// Newest first. The little that this server uses is the same in all of them.
const HANDSHAKE_REVISIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
const STATELESS_REVISION: &str = "2026-07-28";
const REVISION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
const SERVER_KEY: &str = "io.modelcontextprotocol/serverInfo";
/// The tools change only with the program.
const CACHE_MILLISECONDS: u64 = 3_600_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Code {
    Parse = -32700,
    Request = -32600,
    Method = -32601,
    Parameters = -32602,
    Internal = -32603,
    Busy = -32000,
    Revision = -32022,
}

#[derive(Debug)]
pub(super) struct Refusal {
    pub code: Code,
    message: &'static str,
    data: Option<Value>,
}

impl Refusal {
    pub fn new(code: Code, message: &'static str) -> Self {
        Self {
            code,
            message,
            data: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Era {
    Handshake,
    Stateless,
}

impl Era {
    pub fn of(parameters: &Value) -> Result<Self, Refusal> {
        match &parameters["_meta"][REVISION_KEY] {
            Value::Null => Ok(Self::Handshake),
            revision if revision == STATELESS_REVISION => Ok(Self::Stateless),
            revision => Err(Refusal {
                data: Some(json!({"supported": [STATELESS_REVISION], "requested": revision})),
                ..Refusal::new(Code::Revision, "Unsupported protocol version")
            }),
        }
    }

    pub fn result(self, mut result: Value) -> Value {
        if self == Self::Stateless {
            result["resultType"] = "complete".into();
            result["_meta"] = json!({SERVER_KEY: server_info()});
        }
        result
    }

    /// A result that is the same each time.
    pub fn lasting_result(self, mut result: Value) -> Value {
        if self == Self::Stateless {
            result["ttlMs"] = CACHE_MILLISECONDS.into();
            result["cacheScope"] = "private".into();
        }
        self.result(result)
    }
}

fn server_info() -> Value {
    json!({"name": "jg", "version": env!("CARGO_PKG_VERSION")})
}

pub(super) fn initialize(parameters: &Value) -> Value {
    let mut known = HANDSHAKE_REVISIONS.into_iter();
    let asked = known.find(|revision| parameters["protocolVersion"] == *revision);
    json!({
        "protocolVersion": asked.unwrap_or(HANDSHAKE_REVISIONS[0]),
        "capabilities": {"tools": {}},
        "serverInfo": server_info(),
    })
}

pub(super) fn discover() -> Value {
    Era::Stateless.lasting_result(json!({
        "supportedVersions": [STATELESS_REVISION],
        "capabilities": {"tools": {}},
    }))
}

pub(super) fn send_progress(token: &Value, step: usize, message: &str) {
    let parameters = json!({"progressToken": token, "progress": step, "message": message});
    send(&json!({"jsonrpc": "2.0", "method": "notifications/progress", "params": parameters}));
}

/// Where the replies to one line go.
pub(super) enum Replies {
    Direct,
    /// They go out together when the last call of the batch lets go of this.
    Batch(Mutex<Vec<Value>>),
}

impl Replies {
    pub fn send(&self, id: &Value, outcome: Result<Value, Refusal>) {
        let mut reply = json!({"jsonrpc": "2.0", "id": id});
        match outcome {
            Ok(result) => reply["result"] = result,
            Err(refusal) => {
                reply["error"] = json!({"code": refusal.code as i32, "message": refusal.message});
                if let Some(data) = refusal.data {
                    reply["error"]["data"] = data;
                }
            }
        }
        match self {
            Self::Direct => send(&reply),
            Self::Batch(all) => all
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(reply),
        }
    }
}

impl Drop for Replies {
    fn drop(&mut self) {
        if let Self::Batch(all) = self {
            let all = std::mem::take(all.get_mut().unwrap_or_else(PoisonError::into_inner));
            if !all.is_empty() {
                send(&all.into());
            }
        }
    }
}

/// If stdout has closed, the thread that watches it ends the process.
fn send(message: &Value) {
    let _ = print(format!("{message}\n"));
}
