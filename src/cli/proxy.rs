//! Choosing the proxy for a provider from the environment, by curl's rules.

use std::net::IpAddr;

use anyhow::{Context, Result};
use ipnet::IpNet;
use ureq::Proxy;

use super::variables::Variables;
use crate::jev::Endpoint;

/// The first that is set decides. Only a server on this machine is reached by plain HTTP, and never
/// through a proxy, so `http_proxy` has no part.
const PROXY_VARIABLES: [&str; 4] = ["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"];
const EXCEPTION_VARIABLES: [&str; 2] = ["no_proxy", "NO_PROXY"];

/// A proxy that cannot be used is an error, since going around it may be just what it must prevent.
pub(super) fn choose(endpoint: &Endpoint, variables: Variables) -> Result<Option<Proxy>> {
    let exceptions = EXCEPTION_VARIABLES.into_iter().find_map(variables);
    if endpoint.is_loopback || exceptions.is_some_and(|list| is_excepted(&endpoint.host, &list)) {
        return Ok(None);
    }
    for name in PROXY_VARIABLES {
        if let Some(url) = variables(name) {
            // The URL may hold a password, so the error does not repeat it.
            let proxy = Proxy::new(url.trim()).ok().with_context(|| {
                format!("{name} is not the URL of an HTTP, HTTPS or SOCKS proxy")
            })?;
            return Ok(Some(proxy));
        }
    }
    Ok(None)
}

/// `list` is `*`, or names, addresses and networks with commas between them.
fn is_excepted(host: &str, list: &str) -> bool {
    let mut entries = list.split([',', ' ', '\t']);
    match host.parse::<IpAddr>() {
        _ if list.trim() == "*" => true,
        Ok(address) => entries.any(|entry| is_in_network(address, entry)),
        Err(_) => entries.any(|entry| is_in_domain(host, entry)),
    }
}

fn is_in_network(address: IpAddr, entry: &str) -> bool {
    entry.parse() == Ok(address)
        || entry
            .parse()
            .is_ok_and(|network: IpNet| network.contains(&address))
}

/// `example.com` and `.example.com` both stand for that host and all below it.
fn is_in_domain(host: &str, entry: &str) -> bool {
    let host = format!(".{}", host.trim_end_matches('.')).to_ascii_lowercase();
    let domain = format!(".{}", entry.trim_matches('.')).to_ascii_lowercase();
    host.ends_with(&domain)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::variables::of_pairs;
    use crate::jev::Provider;

    fn proxy_for(url: &str, pairs: &[(&str, &str)]) -> Option<String> {
        let custom = Provider::named("custom").unwrap();
        let endpoint = Endpoint::new(custom, Some(url), Some("m")).unwrap();
        let proxy = choose(&endpoint, &of_pairs(pairs)).unwrap()?;
        Some(proxy.host().to_owned())
    }

    #[test]
    fn the_variable_for_https_comes_before_the_one_for_all() {
        let pairs = [
            ("https_proxy", "http://first"),
            ("HTTPS_PROXY", "second:3128"),
            ("ALL_PROXY", "socks5://third"),
            ("http_proxy", "http://never"),
        ];
        let chosen = [0, 1, 2, 3].map(|from| proxy_for("https://jev.test/v1", &pairs[from..]));
        assert_eq!(
            chosen.each_ref().map(Option::as_deref),
            [Some("first"), Some("second"), Some("third"), None]
        );
    }

    #[test]
    fn no_proxy_takes_domains_addresses_and_networks() {
        let is_direct =
            |url, list| proxy_for(url, &[("ALL_PROXY", "p"), ("NO_PROXY", list)]).is_none();
        for list in ["*", "jev.test", "other, .JEV.test", "api.jev.test."] {
            assert!(is_direct("https://api.jev.test", list), "{list}");
        }
        for list in ["ev.test", "jev", ",", "x.api.jev.test"] {
            assert!(!is_direct("https://api.jev.test", list), "{list}");
        }
        assert!(is_direct("https://192.0.2.7:8443", "192.0.2.0/24"));
        assert!(!is_direct("https://192.0.2.7", "0.2.7"));
    }
}
