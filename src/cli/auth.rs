//! `jg auth`: saves a provider and its key. It makes no network call, and never prints the key.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use dialoguer::{Input, Password, Select};

use super::args::{AuthArgs, ProviderArgs};
use super::console::{print, read_stdin};
use super::credentials;
use crate::jev::{Endpoint, PROVIDERS, Provider};

/// Far more than the longest signed token.
const MAX_KEY_BYTES: usize = 16 << 10;

pub(super) fn run(args: AuthArgs) -> Result<()> {
    let path = credentials::path()
        .context("there is nowhere to keep a key, as neither HOME nor XDG_CONFIG_HOME is set")?;
    if args.remove {
        return remove(&path);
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
    let provider = match provider {
        Some(name) => Provider::named(&name)?,
        None => ask_for_provider()?,
    };
    if provider.base_url.is_none() && !args.stdin {
        ask_if_missing(&mut base_url, "Base URL, with its /v1")?;
    }
    if provider.model.is_none() && !args.stdin {
        ask_if_missing(&mut model, "Model")?;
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
    print(format!(
        "Saved the {} provider in {}.\n",
        provider.name,
        path.display()
    ))?;
    print("Searches now send source to it, unless you pass --local. `jg doctor` checks the key.\n")
}

fn remove(path: &Path) -> Result<()> {
    match std::fs::remove_file(path) {
        Ok(()) => print(format!("Removed {}.\n", path.display())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => print("No key was saved.\n"),
        Err(error) => Err(error).with_context(|| format!("cannot remove {}", path.display())),
    }
}

fn ask_if_missing(value: &mut Option<String>, prompt: &str) -> Result<()> {
    if value.is_none() {
        *value = Some(Input::new().with_prompt(prompt).interact_text()?);
    }
    Ok(())
}

fn ask_for_provider() -> Result<&'static Provider> {
    let labels = PROVIDERS.iter().map(|provider| {
        format!(
            "{:<11} {}",
            provider.name,
            provider.base_url.unwrap_or("a URL that you give")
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
    read_stdin(MAX_KEY_BYTES)
        .context("cannot read the key from stdin")?
        .with_context(|| format!("the key on stdin is longer than {MAX_KEY_BYTES} bytes"))
}
