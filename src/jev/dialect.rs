//! A *dialect* is how a provider wraps Jev's requests and answers.

use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    /// Jev's own.
    SystemOne,
    /// Cloudflare's gateway has the model in the path, and the answers inside a result.
    WorkersAi,
}

impl Dialect {
    pub fn url(self, base_url: &str, model: &str) -> String {
        match self {
            Self::SystemOne => format!("{base_url}/systemone"),
            Self::WorkersAi => format!("{base_url}/workers-ai/run/{model}"),
        }
    }

    /// Whether `model` stays a name where it is put, and cannot lead to another path.
    pub fn can_name(self, model: &str) -> bool {
        let is_plain = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '@')
                && part
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "@._-".contains(c))
        };
        self == Self::SystemOne || model.split('/').all(is_plain)
    }

    /// The gateway would pass an `Authorization` header on to whoever runs the model.
    pub fn key_header(self) -> &'static str {
        match self {
            Self::SystemOne => "Authorization",
            Self::WorkersAi => "cf-aig-authorization",
        }
    }

    pub fn names_model_in_body(self) -> bool {
        self == Self::SystemOne
    }

    /// Jev's own reply. Null if the gateway has none yet.
    pub fn inner_reply(self, mut reply: Value) -> Value {
        match self {
            Self::SystemOne => reply,
            Self::WorkersAi if reply["state"] == "Completed" => reply["result"].take(),
            Self::WorkersAi => Value::Null,
        }
    }
}
