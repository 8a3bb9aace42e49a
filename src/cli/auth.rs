//! `jg auth`: saves a provider and its key. It makes no network call, and never prints the key.

use std::io::{self, IsTerminal, Read};

use anyhow::{Context, Result, ensure};
use dialoguer::{Input, Password, Select};

use super::args::{AuthArgs, ProviderArgs};
use super::{credentials, print};
use crate::jev::{Endpoint, PROVIDERS, Provider};

/// Far more than the longest signed token.
const MAX_KEY_BYTES: usize = 16 << 10;

pub(super) fn run(args: AuthArgs) -> Result<()> {
    let path = credentials::path()
        .context("there is nowhere to keep a key, as neither HOME nor XDG_CONFIG_HOME is set")?;
    if args.remove {
        return match std::fs::remove_file(&path) {
            Ok(()) => print(format!("Removed {}.\n", path.display())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => print("No key was saved.\n"),
            Err(error) => Err(error).with_context(|| format!("cannot remove {}", path.display())),
        };
    }

    let is_interactive = io::stdin().is_terminal() && io::stderr().is_terminal();
    ensure!(
        args.stdin || is_interactive,
        "there is no terminal to ask on; pipe the key to `jg auth --provider NAME --stdin`"
    );
    let ProviderArgs {
        provider,
        mut base_url,
        mut model,
    } = args.choice;
    let provider = provider.map_or_else(ask_for_provider, |name| Ok(Provider::named(&name)?))?;
    if provider.base_url.is_none() && !args.stdin {
        base_url = Some(base_url.map_or_else(
            || {
                Input::new()
                    .with_prompt("Base URL, with its /v1")
                    .interact_text()
            },
            Ok,
        )?);
        model = Some(model.map_or_else(|| Input::new().with_prompt("Model").interact_text(), Ok)?);
    }
    let mut endpoint = Endpoint::new(provider, base_url.as_deref(), model.as_deref())?;
    let key = if is_interactive {
        Password::new()
            .with_prompt("API key (hidden)")
            .allow_empty_password(endpoint.is_loopback)
            .interact()?
    } else {
        read_key()?
    };
    endpoint.set_key(&key)?;
    credentials::save(&path, &endpoint, model)?;
    let (name, path) = (provider.name, path.display());
    print(format!(
        "Saved the {name} provider in {path}.\nSearches now send source to it, unless you pass --local. `jg doctor` checks the key.\n"
    ))
}

fn ask_for_provider() -> Result<&'static Provider> {
    let labels = PROVIDERS.iter().map(|provider| {
        format!(
            "{:<11} {}",
            provider.name,
            provider.base_url.unwrap_or("any other URL")
        )
    });
    let chosen = Select::new()
        .with_prompt("Provider")
        .items(labels)
        .default(0)
        .interact_opt()?;
    chosen
        .map(|at| &PROVIDERS[at])
        .context("no provider was chosen, and nothing was changed")
}

fn read_key() -> Result<String> {
    let mut bytes = Vec::new();
    io::stdin()
        .take(MAX_KEY_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .context("cannot read the key from stdin")?;
    ensure!(
        bytes.len() <= MAX_KEY_BYTES,
        "the key on stdin is longer than {MAX_KEY_BYTES} bytes"
    );
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
