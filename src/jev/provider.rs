//! A *provider* sells access to Jev. An *endpoint* is a provider with its URL, model and key, checked.

use std::fmt;
use std::net::IpAddr;

use ureq::Proxy;
use ureq::http::Uri;

use super::dialect::Dialect;
use crate::tokens::Tokens;

/// Leaves a quarter of Jev's 32,768-token state limit spare even for dense text.
const REQUEST_BYTES: usize = 38_000;
/// Ollama and laya refuse more.
const LOCAL_QUESTIONS: usize = 64;
/// Latency is flat up to about here.
const HOSTED_QUESTIONS: usize = 128;

#[derive(Debug, PartialEq, Eq)]
pub struct Provider {
    pub name: &'static str,
    pub title: &'static str,
    /// `None` where the user must give it.
    pub base_url: Option<&'static str>,
    pub model: Option<&'static str>,
    /// Where its users usually keep their key. Read only once this provider has been chosen.
    pub key_variables: &'static [&'static str],
    limits: Limits,
    pub(super) dialect: Dialect,
}

/// The most that one request may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub bytes: usize,
    pub questions: usize,
}

impl Limits {
    pub const HOSTED: Self = Self {
        bytes: REQUEST_BYTES,
        questions: HOSTED_QUESTIONS,
    };
}

pub static PROVIDERS: [Provider; 6] = [
    Provider {
        name: "typesafe",
        title: "TypeSafe",
        base_url: Some("https://api.typesafe.ai/v1"),
        model: Some("jev-latest"),
        key_variables: &["TYPESAFE_API_KEY", "TYPESAFE_AI_API_KEY"],
        limits: Limits::HOSTED,
        dialect: Dialect::SystemOne,
    },
    Provider {
        name: "vercel",
        title: "Vercel AI Gateway",
        base_url: Some("https://ai-gateway.vercel.sh/typesafe/v1"),
        model: Some("typesafe-ai/jev"),
        key_variables: &["AI_GATEWAY_API_KEY", "VERCEL_OIDC_TOKEN"],
        limits: Limits::HOSTED,
        dialect: Dialect::SystemOne,
    },
    Provider {
        name: "openrouter",
        title: "OpenRouter",
        base_url: Some("https://openrouter.ai/api/v1"),
        model: Some("~typesafe/jev-latest"),
        key_variables: &["OPENROUTER_API_KEY"],
        // Past this, OpenRouter switches to a slower and less accurate long context.
        limits: Limits {
            bytes: 32_000,
            questions: HOSTED_QUESTIONS,
        },
        dialect: Dialect::SystemOne,
    },
    Provider {
        name: "opencode",
        title: "OpenCode Zen",
        base_url: Some("https://opencode.ai/inference/systemone/v1"),
        model: Some("jev-1.14"),
        key_variables: &["OPENCODE_API_KEY"],
        limits: Limits::HOSTED,
        dialect: Dialect::SystemOne,
    },
    Provider {
        name: "cloudflare",
        title: "Cloudflare AI Gateway",
        base_url: None,
        model: Some("typesafe/jev"),
        key_variables: &["CF_AIG_TOKEN"],
        limits: Limits::HOSTED,
        dialect: Dialect::WorkersAi,
    },
    Provider {
        name: "custom",
        title: "The custom provider",
        base_url: None,
        model: None,
        key_variables: &[],
        limits: Limits {
            bytes: REQUEST_BYTES,
            questions: LOCAL_QUESTIONS,
        },
        dialect: Dialect::SystemOne,
    },
];

impl Provider {
    pub fn named(name: &str) -> Result<&'static Self, EndpointError> {
        PROVIDERS
            .iter()
            .find(|provider| provider.name == name)
            .ok_or_else(|| EndpointError::Provider(name.into()))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum EndpointError {
    #[error(
        "unknown provider {0:?}; choose typesafe, vercel, openrouter, opencode, cloudflare or custom"
    )]
    Provider(String),
    #[error("the {provider} provider needs {option}")]
    Incomplete {
        provider: &'static str,
        option: &'static str,
    },
    #[error("bad base URL {url:?}: {problem}")]
    Url { url: String, problem: &'static str },
    #[error("the API key must be printable ASCII, without spaces, and not empty")]
    Key,
    #[error("the model id must be 1 to 200 bytes long")]
    Model,
    #[error("the model id must be names of letters, digits and @._- with / between them")]
    ModelInPath,
}

/// An API key. It prints as stars.
#[derive(Clone)]
pub struct Key(String);

impl Key {
    fn new(text: &str) -> Result<Self, EndpointError> {
        let key = text.trim();
        let is_sound = !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_graphic());
        is_sound
            .then(|| Self(key.to_owned()))
            .ok_or(EndpointError::Key)
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("***")
    }
}

#[derive(Clone, Debug)]
pub struct Endpoint {
    pub provider: &'static Provider,
    /// With its `/v1`, and no final slash.
    pub base_url: String,
    /// The base URL's, without the brackets of an IPv6 address.
    pub host: String,
    pub model: String,
    pub key: Option<Key>,
    pub is_loopback: bool,
    pub proxy: Option<Proxy>,
}

impl Endpoint {
    /// An endpoint that has no key or proxy yet.
    pub fn new(
        provider: &'static Provider,
        base_url: Option<&str>,
        model: Option<&str>,
    ) -> Result<Self, EndpointError> {
        let needs = |option| EndpointError::Incomplete {
            provider: provider.name,
            option,
        };
        let url = base_url.or(provider.base_url).ok_or(needs("--base-url"))?;
        let host = checked_host(url)?;
        let model = model.or(provider.model).ok_or(needs("--model"))?;
        if !(1..=200).contains(&model.len()) {
            return Err(EndpointError::Model);
        }
        if !provider.dialect.can_name(model) {
            return Err(EndpointError::ModelInPath);
        }
        Ok(Self {
            provider,
            base_url: url.trim_end_matches('/').into(),
            model: model.into(),
            key: None,
            is_loopback: is_loopback(&host),
            host,
            proxy: None,
        })
    }

    /// Only a server on this machine may go without a key.
    pub fn set_key(&mut self, text: &str) -> Result<(), EndpointError> {
        self.key = if self.is_loopback && text.trim().is_empty() {
            None
        } else {
            Some(Key::new(text)?)
        };
        Ok(())
    }

    pub fn limits(&self) -> Limits {
        let own = self.provider.limits;
        if self.is_loopback {
            Limits {
                questions: LOCAL_QUESTIONS,
                ..own
            }
        } else {
            own
        }
    }

    pub(super) fn url(&self) -> String {
        self.provider.dialect.url(&self.base_url, &self.model)
    }

    /// `None` where the URL names the model.
    pub fn model_in_body(&self) -> Option<&str> {
        self.provider
            .dialect
            .names_model_in_body()
            .then_some(&self.model)
    }

    /// Where the provider names no price. A server on this machine runs a model of its own, for nothing.
    pub fn price_usd(&self, tokens: Tokens) -> f64 {
        if self.is_loopback {
            0.0
        } else {
            tokens.list_price_usd()
        }
    }
}

fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host
            .parse()
            .is_ok_and(|address: IpAddr| address.is_loopback())
}

/// The host of a URL that is fit to be a base URL.
fn checked_host(url: &str) -> Result<String, EndpointError> {
    // What stands before an `@` or after a `?` may be a secret, so the error leaves it out.
    let shown = url
        .rsplit('@')
        .next()
        .and_then(|rest| rest.split('?').next())
        .unwrap_or_default();
    let bad = |problem| EndpointError::Url {
        url: shown.into(),
        problem,
    };
    if url.contains(['@', '?', '#']) {
        return Err(bad("it must hold no user, password, query or fragment"));
    }
    let uri: Uri = url.parse().map_err(|_| bad("it is not a URL"))?;
    let host = uri
        .host()
        .filter(|host| !host.is_empty())
        .ok_or(bad("it has no host"))?;
    if uri
        .authority()
        .is_some_and(|authority| authority.as_str() != host && authority.port().is_none())
    {
        return Err(bad("its port is not a port number"));
    }
    let host = host.trim_matches(['[', ']']);
    match uri.scheme_str() {
        Some("https") => Ok(host.into()),
        Some("http") if is_loopback(host) => Ok(host.into()),
        Some("http") => Err(bad("http:// is only for this machine; use https://")),
        _ => Err(bad("it must start with https://")),
    }
}
