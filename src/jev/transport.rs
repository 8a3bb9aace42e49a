//! One blocking HTTP exchange, on a reused connection, with every phase and the reply's size bounded.

use std::time::{Duration, SystemTime};

use ureq::Agent;
use ureq::http::HeaderMap;
use ureq::tls::{RootCerts, TlsConfig};

use super::provider::Endpoint;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(4);
/// For a whole exchange. Jev takes well under a second; its slowest reported tail is 22 s.
const EXCHANGE_TIMEOUT: Duration = Duration::from_secs(25);
/// A server on this machine may have to load its model first, and then has a queue.
const LOCAL_EXCHANGE_TIMEOUT: Duration = Duration::from_secs(180);
/// A hundred times the answers to the largest request.
const MAX_REPLY_BYTES: u64 = 1 << 20;

pub(super) struct Reply {
    pub status: u16,
    pub retry_after: Option<Duration>,
    pub body: Vec<u8>,
}

pub(super) struct Transport(Agent);

impl Transport {
    pub fn new(endpoint: &Endpoint, connections: usize) -> Self {
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        let exchange_timeout = if endpoint.is_loopback {
            LOCAL_EXCHANGE_TIMEOUT
        } else {
            EXCHANGE_TIMEOUT
        };
        let config = Agent::config_builder()
            .user_agent(concat!("jg/", env!("CARGO_PKG_VERSION")))
            .accept("application/json")
            .tls_config(tls.build())
            .http_status_as_error(false)
            .max_redirects(0)
            .max_idle_connections(connections)
            .max_idle_connections_per_host(connections)
            .timeout_resolve(Some(CONNECT_TIMEOUT))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_global(Some(exchange_timeout))
            .proxy(endpoint.proxy.clone());
        Self(config.build().new_agent())
    }

    pub fn post(&self, endpoint: &Endpoint, body: &str) -> Result<Reply, ureq::Error> {
        let mut request = self.0.post(endpoint.url()).content_type("application/json");
        if let Some(key) = &endpoint.key {
            request = request.header(
                endpoint.provider.dialect.key_header(),
                format!("Bearer {}", key.reveal()),
            );
        }
        let mut response = request.send(body)?;
        let body = match response
            .body_mut()
            .with_config()
            .limit(MAX_REPLY_BYTES)
            .read_to_vec()
        {
            // An error's status says enough without its body.
            Err(_) if !response.status().is_success() => Vec::new(),
            body => body?,
        };
        Ok(Reply {
            status: response.status().as_u16(),
            retry_after: retry_after(response.headers()),
            body,
        })
    }
}

/// `retry-after-ms`, else `Retry-After` as seconds or as a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = |name: &str| Some(headers.get(name)?.to_str().ok()?.trim());
    let seconds = |name, scale: f64| {
        Duration::try_from_secs_f64(text(name)?.parse::<f64>().ok()? * scale).ok()
    };
    let until_date = || {
        httpdate::parse_http_date(text("retry-after")?)
            .ok()?
            .duration_since(SystemTime::now())
            .ok()
    };
    seconds("retry-after-ms", 1e-3)
        .or_else(|| seconds("retry-after", 1.0))
        .or_else(until_date)
}
