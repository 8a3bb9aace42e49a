//! Choosing a provider: flags, then `JG_*` variables, then the credentials file.
//!
//! A key never chooses a provider, and never goes to one that it was not meant for.

use std::env;

use anyhow::{Context, Result, bail, ensure};

use super::args::ProviderArgs;
use super::credentials;
use crate::jev::{Endpoint, Provider};

pub(super) struct Choice {
    pub endpoint: Endpoint,
    /// What chose the provider, and where its key came from.
    pub chosen_by: &'static str,
    pub key_from: Option<&'static str>,
}

const SAVED: &str = "the credentials file";

/// `None` if nothing chooses a provider, and so a search stays local.
pub(super) fn choose(flags: &ProviderArgs) -> Result<Option<Choice>> {
    // The variables describe one provider together. A flag that names another sets them all aside.
    let is_overruled = flags
        .provider
        .as_ref()
        .zip(variable("JG_PROVIDER"))
        .is_some_and(|(flag, set)| *flag != set);
    let setting = |flag: &Option<String>, flag_name, name| {
        flag.clone()
            .map(|value| (value, flag_name))
            .or_else(|| Some((variable(name).filter(|_| !is_overruled)?, name)))
    };
    let name = setting(&flags.provider, "--provider", "JG_PROVIDER");
    let url = setting(&flags.base_url, "--base-url", "JG_BASE_URL");
    let model = setting(&flags.model, "--model", "JG_MODEL").map(|(model, _)| model);
    let key = setting(&None, "", "JG_API_KEY");

    let named = name
        .as_ref()
        .map(|(name, by)| Provider::named(name).map(|provider| (provider, *by)))
        .transpose()?;
    let is_settled = key.is_some()
        && named.is_some_and(|(provider, _)| {
            provider.base_url.is_some() || url.is_some() && model.is_some()
        });
    let saved = if is_settled {
        None
    } else {
        credentials::load()?
    };
    let (provider, chosen_by) = match (named, &saved, &url) {
        (Some(named), ..) => named,
        (None, Some(saved), _) => (saved.provider, SAVED),
        (None, None, Some((_, by))) => (Provider::named("custom")?, *by),
        (None, None, None) => {
            ensure!(
                flags.model.is_none(),
                "--model needs a provider; run `jg auth`, or name one with --provider"
            );
            return Ok(None);
        }
    };

    let saved = saved.filter(|saved| saved.provider == provider);
    let base_url = url
        .as_ref()
        .map(|(url, _)| url)
        .or(saved.as_ref().map(|saved| &saved.base_url));
    let model = model.as_ref().or(saved.as_ref().map(|saved| &saved.model));
    let mut endpoint = Endpoint::new(
        provider,
        base_url.map(String::as_str),
        model.map(String::as_str),
    )?;

    let saved_key = saved
        .filter(|saved| saved.base_url == endpoint.base_url)
        .and_then(|saved| saved.key);
    let usual = provider
        .key_variables
        .iter()
        .filter(|_| named.is_some() || url.is_none());
    let mut usual = usual.filter_map(|&name| Some((variable(name)?, name)));
    let key = key
        .or(saved_key.map(|key| (key.reveal().into(), SAVED)))
        .or_else(|| usual.next());
    match &key {
        Some((key, from)) => endpoint
            .set_key(key)
            .with_context(|| format!("bad key in {from}"))?,
        None if endpoint.is_loopback => {}
        None => {
            let variables = ["JG_API_KEY"]
                .iter()
                .chain(provider.key_variables.first())
                .copied()
                .collect::<Vec<_>>()
                .join(" or ");
            bail!(
                "no key for {} at {}; run `jg auth`, set {variables}, or use --local",
                provider.name,
                endpoint.base_url
            );
        }
    }
    Ok(Some(Choice {
        endpoint,
        chosen_by,
        key_from: key.map(|(_, from)| from),
    }))
}

/// An empty variable is not set.
fn variable(name: &str) -> Option<String> {
    env::var_os(name)
        .map(|value| value.to_string_lossy().into_owned())
        .filter(|value| !value.trim().is_empty())
}
