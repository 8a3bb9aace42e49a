//! Answers each message, and keeps track of the calls that are under way.

use std::collections::HashMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope};

use serde_json::{Value, json};

use super::catalogue::{self, Tool};
use super::protocol::{self, Code, Era, Refusal, Replies};
use super::tools::Tools;
use crate::cancel::{Cancel, Stop};

const MAX_CALLS: usize = 64;

pub(super) struct Server {
    tools: Tools,
    /// By their ids as JSON.
    calls: Mutex<HashMap<String, Call>>,
}

struct Call {
    cancel: Cancel,
    may_spend: bool,
}

/// A message that is to be answered.
struct Request {
    id: Value,
    parameters: Value,
    replies: Arc<Replies>,
}

impl Server {
    pub fn new(tools: Tools) -> Self {
        Self {
            tools,
            calls: Mutex::default(),
        }
    }

    pub fn receive<'s>(&'s self, scope: &'s Scope<'s, '_>, line: &[u8]) {
        match serde_json::from_slice::<Value>(line) {
            Ok(Value::Array(batch)) if !batch.is_empty() => {
                let replies = Arc::new(Replies::Batch(Mutex::default()));
                for message in &batch {
                    self.handle(scope, message, Arc::clone(&replies));
                }
            }
            Ok(message) => self.handle(scope, &message, Arc::new(Replies::Direct)),
            Err(_) if line.trim_ascii().is_empty() => {}
            Err(_) => {
                let refusal = Refusal::new(Code::Parse, "the message is not JSON");
                Replies::Direct.send(&Value::Null, Err(refusal));
            }
        }
    }

    pub fn refuse(&self, why: &'static str) {
        Replies::Direct.send(&Value::Null, Err(Refusal::new(Code::Request, why)));
    }

    /// The client has closed stdin, which is how it says that it has gone. Calls that cost nothing
    /// may still finish, for a script that pipes in its requests.
    pub fn stop_spending(&self) {
        for call in self.calls().values().filter(|call| call.may_spend) {
            call.cancel.raise(Stop::Interrupted);
        }
    }

    fn handle<'s>(&'s self, scope: &'s Scope<'s, '_>, message: &Value, replies: Arc<Replies>) {
        let parameters = &message["params"];
        let is_reply = message.get("result").or(message.get("error")).is_some();
        match (message["method"].as_str(), message.get("id")) {
            (Some("notifications/cancelled"), None) => self.cancel(&parameters["requestId"]),
            (Some(_), None) => {}
            (Some("tools/call"), Some(id)) => {
                let request = Request {
                    id: id.clone(),
                    parameters: parameters.clone(),
                    replies: Arc::clone(&replies),
                };
                if let Err(refusal) = self.start_call(scope, request) {
                    replies.send(id, Err(refusal));
                }
            }
            (Some(method), Some(id)) => replies.send(id, answer_at_once(method, parameters)),
            (None, _) if is_reply => {}
            (None, _) => {
                let refusal = Refusal::new(Code::Request, "the message is not a request");
                replies.send(&message["id"], Err(refusal));
            }
        }
    }

    fn cancel(&self, id: &Value) {
        if let Some(call) = self.calls().remove(&id.to_string()) {
            call.cancel.raise(Stop::Interrupted);
        }
    }

    fn start_call<'s>(&'s self, scope: &'s Scope<'s, '_>, request: Request) -> Result<(), Refusal> {
        let era = Era::of(&request.parameters)?;
        let tool = Tool::named(&request.parameters["name"]);
        let tool = tool.ok_or(Refusal::new(Code::Parameters, "no such tool"))?;
        let key = request.id.to_string();
        let mut calls = self.calls();
        if calls.len() >= MAX_CALLS || calls.contains_key(&key) {
            let why = "too many calls are under way, or one has this id";
            return Err(Refusal::new(Code::Busy, why));
        }
        let call = Call {
            cancel: Cancel::default(),
            may_spend: self.tools.may_spend(tool),
        };
        let cancel = call.cancel.clone();
        thread::Builder::new()
            .spawn_scoped(scope, move || {
                self.finish_call(tool, era, &request, &cancel)
            })
            .map_err(|_| Refusal::new(Code::Busy, "cannot start a thread"))?;
        calls.insert(key, call);
        Ok(())
    }

    fn finish_call(&self, tool: Tool, era: Era, request: &Request, cancel: &Cancel) {
        let outcome = guarded(|| {
            let (text, is_error) = match self.tools.call(tool, &request.parameters, cancel) {
                Ok(text) => (text, false),
                Err(error) => (format!("jg: {error:#}"), true),
            };
            era.result(json!({"content": [{"type": "text", "text": text}], "isError": is_error}))
        });
        // A call that was cancelled is no longer listed, and gets no reply.
        if self.calls().remove(&request.id.to_string()).is_some() {
            request.replies.send(&request.id, outcome);
        }
    }

    fn calls(&self) -> MutexGuard<'_, HashMap<String, Call>> {
        self.calls.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn answer_at_once(method: &str, parameters: &Value) -> Result<Value, Refusal> {
    if method == "initialize" {
        return Ok(protocol::initialize(parameters));
    }
    let era = Era::of(parameters)?;
    match method {
        "server/discover" => Ok(protocol::discover()),
        "ping" => Ok(era.result(json!({}))),
        "tools/list" => Ok(era.lasting_result(json!({"tools": catalogue::descriptions()}))),
        _ => Err(Refusal::new(Code::Method, "no such method")),
    }
}

/// A client would wait forever for a call that panicked.
fn guarded(work: impl FnOnce() -> Value) -> Result<Value, Refusal> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    outcome.map_err(|_| Refusal::new(Code::Internal, "jg has a bug; the cause is on its stderr"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_on_a_pool_thread_becomes_a_reply() {
        let outcome = guarded(|| rayon::join(|| json!(1), || panic!("on purpose")).0);
        assert_eq!(outcome.unwrap_err().code, Code::Internal);
    }
}
