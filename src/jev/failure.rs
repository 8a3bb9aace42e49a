//! A *failure* is why a question went unanswered. It is never a "no", and never holds a key or source.

use std::time::Duration;

use serde_json::Value;

use super::capacity;
use super::provider::Endpoint;
use super::transport::Reply;
use crate::lines::clip;

const MAX_REASON_BYTES: usize = 200;
/// A reason that shares a run of this many letters and digits with the request is quoting it.
const ECHO_CHARS: usize = 16;

/// Jev's own, which gateways nest inside strings; Ollama's; llama.cpp's; and those of other servers.
const WORDS_FOR_TOO_LARGE: &[&str] = &[
    "max_tokens_exceeded",
    "input is never truncated",
    "context tokens for scoring",
    "exceed_context_size_error",
    "too large",
    "context length",
    "context window",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    KeyRefused,
    NoCredit,
    /// The provider will not take this kind of request: a wrong model, URL or region.
    Rejected,
    RateLimited,
    Unavailable,
    Unreachable,
    Stalled,
    BadAnswer,
    TooLarge,
    Firewall,
    RequestLimit,
}

impl Fault {
    pub fn name(self) -> &'static str {
        match self {
            Self::KeyRefused => "key_refused",
            Self::NoCredit => "no_credit",
            Self::Rejected => "request_rejected",
            Self::RateLimited => "rate_limited",
            Self::Unavailable => "provider_unavailable",
            Self::Unreachable => "provider_unreachable",
            Self::Stalled => "provider_stalled",
            Self::BadAnswer => "bad_answer",
            Self::TooLarge => "request_too_large",
            Self::Firewall => "content_blocked",
            Self::RequestLimit => "request_limit",
        }
    }

    /// What happened, to follow the provider's name, and what to do about it.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::KeyRefused => ("refused the key", "Run `jg auth`."),
            Self::NoCredit => (
                "has no credit left for this key",
                "Add credit, or use --local.",
            ),
            Self::Rejected => (
                "rejected the request",
                "Check the base URL and model with `jg doctor`.",
            ),
            Self::RateLimited => (
                "is limiting the rate",
                "Try again later, or lower --concurrency.",
            ),
            Self::Unavailable => ("is unavailable", "Try again later, or use --local."),
            Self::Unreachable => (
                "could not be reached",
                "Check the network, proxy and base URL, or use --local.",
            ),
            Self::Stalled => (
                "did not answer in time",
                "Try again later, or lower --concurrency.",
            ),
            Self::BadAnswer => (
                "sent an unusable answer",
                "Check the base URL and model with `jg doctor`.",
            ),
            Self::TooLarge => (
                "found the request too large",
                "Choose a model with a longer context.",
            ),
            Self::Firewall => (
                "has a firewall that blocked the content",
                "Read what is marked unjudged yourself.",
            ),
            Self::RequestLimit => (
                "was sent as many requests as allowed",
                "Raise --max-requests, or narrow the search.",
            ),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub fault: Fault,
    /// The cause and the next step: "OpenRouter refused the key (401). Run `jg auth`."
    pub message: String,
    /// How long the provider asked to be left alone.
    pub(super) retry_after: Option<Duration>,
    /// Of a request that was too large, if the provider said.
    pub(super) share_that_fits: Option<f32>,
}

impl Failure {
    pub fn new(fault: Fault, endpoint: &Endpoint, cause: &str) -> Self {
        let (what, next) = fault.words();
        let cause = endpoint
            .key
            .as_ref()
            .map_or(cause.into(), |key| cause.replace(key.reveal(), "***"));
        let cause = clip(&cause, MAX_REASON_BYTES).replace(char::is_control, " ");
        let cause = if cause.is_empty() {
            cause
        } else {
            format!(" ({})", cause.trim_end_matches('.'))
        };
        Self {
            fault,
            message: format!("{} {what}{cause}. {next}", endpoint.provider.title),
            retry_after: None,
            share_that_fits: None,
        }
    }

    pub(super) fn of_transport(error: &ureq::Error, endpoint: &Endpoint) -> Self {
        use std::io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
        use ureq::{Error, Timeout};
        let fault = match error {
            Error::Timeout(Timeout::Connect | Timeout::Resolve) => Fault::Unreachable,
            Error::Timeout(_) => Fault::Stalled,
            Error::BodyExceedsLimit(_) | Error::Protocol(_) | Error::LargeResponseHeader(..) => {
                Fault::BadAnswer
            }
            Error::Io(io)
                if matches!(
                    io.kind(),
                    BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof
                ) =>
            {
                Fault::Unavailable
            }
            _ => Fault::Unreachable,
        };
        Self::new(fault, endpoint, &error.to_string())
    }

    /// For a reply that is not a success. `state` is what was sent, which the reason must not quote.
    pub(super) fn of_reply(reply: &Reply, endpoint: &Endpoint, state: &Value) -> Self {
        let body: Option<Value> = serde_json::from_slice(&reply.body).ok();
        let fault = fault_of(reply, body.as_ref());
        let mut cause = match body
            .as_ref()
            .and_then(reason)
            .filter(|reason| !echoes(reason, state))
        {
            Some(reason) => format!("{}: {reason}", reply.status),
            None if (300..400).contains(&reply.status) => {
                format!("{}: a redirect, which jg never follows", reply.status)
            }
            None => reply.status.to_string(),
        };
        if let Some(wait) = reply.retry_after {
            cause = format!("asked to wait {:.0} s; {cause}", wait.as_secs_f32().ceil());
        }
        Self {
            retry_after: reply.retry_after,
            share_that_fits: capacity::share_that_fits(&reply.body),
            ..Self::new(fault, endpoint, &cause)
        }
    }
}

/// `body` is the reply's, if that is JSON.
fn fault_of(reply: &Reply, body: Option<&Value>) -> Fault {
    let says = |words: &&str| match body {
        Some(body) => has_words(body, words),
        None => memchr::memmem::find(&reply.body, words.as_bytes()).is_some(),
    };
    let error_type = body.and_then(|body| body["error"]["type"].as_str());
    match (reply.status, error_type) {
        // OpenCode answers 401 to these too.
        (401, Some("CreditsError" | "MonthlyLimitError" | "UserLimitError")) | (402, _) => {
            Fault::NoCredit
        }
        (401, Some("ModelError")) => Fault::Rejected,
        (403, _) if body.is_none() => Fault::Firewall,
        (401 | 403, _) => Fault::KeyRefused,
        (429 | 529, _) => Fault::RateLimited,
        (413, _) => Fault::TooLarge,
        (400 | 500 | 502, _) if WORDS_FOR_TOO_LARGE.iter().any(says) => Fault::TooLarge,
        (408 | 500 | 502.., _) => Fault::Unavailable,
        _ => Fault::Rejected,
    }
}

/// Whether an error has `words` in any field but `input`, which repeats the request.
fn has_words(error: &Value, words: &str) -> bool {
    match error {
        Value::String(text) => text.contains(words),
        Value::Array(members) => members.iter().any(|member| has_words(member, words)),
        Value::Object(fields) => {
            let mut own = fields.iter().filter(|(name, _)| *name != "input");
            own.any(|(_, value)| has_words(value, words))
        }
        _ => false,
    }
}

/// The reason in any provider's error envelope. It leaves out `input`, which repeats the request.
fn reason(body: &Value) -> Option<&str> {
    #[rustfmt::skip]
    const PLACES: &[&str] = &[
        "/error", "/error/message", "/message", "/detail", "/detail/message", "/detail/0/msg", "/detail/error_type",
        "/error_type", "/title", "/errors/0/message", "/error/0/message",
    ];
    PLACES
        .iter()
        .find_map(|place| body.pointer(place)?.as_str())
        .map(|reason| clip(reason, 16 * MAX_REASON_BYTES))
}

fn echoes(reason: &str, state: &Value) -> bool {
    let letters = |text: &str| -> Vec<u8> {
        text.replace("\\n", "")
            .replace("\\t", "")
            .bytes()
            .filter(|b| b.is_ascii_alphanumeric() || !b.is_ascii())
            .collect()
    };
    let sent = letters(&state.to_string());
    letters(reason)
        .windows(ECHO_CHARS)
        .any(|run| memchr::memmem::find(&sent, run).is_some())
}
