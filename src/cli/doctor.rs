//! `jg doctor`: which provider is in use and why, whether it answers, and the state of the cache.

use std::time::Instant;

use anyhow::Result;

use super::args::ProviderArgs;
use super::console::print;
use super::exit::Exit;
use super::folders;
use super::provider::{self, Choice};
use crate::cancel::Cancel;
use crate::escape::escape;
use crate::jev::{Client, ClientSettings, Endpoint, Fault, MIN_CAPACITY};

/// Enough to step down from a full request to the smallest.
const MAX_PROBES: usize = 12;
/// About what a probe is without its padding.
const PROBE_BYTES: usize = 500;

pub(super) fn run(flags: &ProviderArgs) -> Result<Exit> {
    say("Version", env!("CARGO_PKG_VERSION"))?;
    let exit = match provider::choose(flags) {
        Ok(Some(choice)) => {
            describe(&choice)?;
            check(choice.endpoint)?
        }
        Ok(None) => {
            let advice = "To have Jev judge results, run `jg auth`.";
            say(
                "Provider",
                &format!("none. Local search works, and sends nothing. {advice}"),
            )?;
            return Ok(Exit::Complete);
        }
        Err(error) => {
            say("Provider", &format!("FAILED: {error:#}"))?;
            Exit::Usage
        }
    };
    say("Cache", &state_of_cache())?;
    Ok(exit)
}

fn describe(choice: &Choice) -> Result<()> {
    let Endpoint {
        provider,
        base_url,
        model,
        ..
    } = &choice.endpoint;
    say(
        "Provider",
        &format!(
            "{} at {base_url}, chosen by {}",
            provider.name, choice.chosen_by
        ),
    )?;
    say("Model", model)?;
    match choice.key_from {
        Some(source) => say("Key", &format!("from {source}")),
        None => say("Key", "none, which a server on this machine may not need"),
    }
}

fn check(endpoint: Endpoint) -> Result<Exit> {
    // The hosted providers' limits are known, and a full request to them costs money.
    let is_size_known = endpoint.provider.model.is_some() && !endpoint.is_loopback;
    let settings = ClientSettings {
        endpoint,
        cache: None,
        trace: None,
        max_requests: MAX_PROBES,
        connections: 1,
        deadline: None,
    };
    let client = Client::new(settings, Cancel::default());
    let started = Instant::now();
    let answer = match client.probe(0) {
        Ok(answer) => answer.get(),
        Err(failure) => return fail("Check", &failure.message),
    };
    let time = started.elapsed().as_millis();
    say(
        "Check",
        &format!("a made-up question was answered in {time} ms ({answer:.2})"),
    )?;
    if is_size_known {
        return Ok(Exit::Complete);
    }
    check_size(&client)
}

/// Sends smaller and smaller requests until one fits.
fn check_size(client: &Client) -> Result<Exit> {
    let full = client.limits().bytes;
    let mut bytes = full;
    while let Err(failure) = client.probe(bytes - PROBE_BYTES) {
        if failure.fault != Fault::TooLarge || bytes == MIN_CAPACITY {
            return fail("Size", &failure.message);
        }
        bytes = client.limits().bytes.min(bytes * 3 / 4).max(MIN_CAPACITY);
    }
    if bytes == full {
        say("Size", &format!("it takes a full request of {full} bytes"))?;
    } else {
        let advice = "Searches keep to that, and see less. A longer context would help.";
        say(
            "Size",
            &format!("it takes about {bytes} bytes of a full {full}. {advice}"),
        )?;
    }
    Ok(Exit::Complete)
}

fn fail(label: &str, message: &str) -> Result<Exit> {
    say(label, &format!("FAILED: {message}"))?;
    Ok(Exit::Usage)
}

fn state_of_cache() -> String {
    let Some(cache) = folders::cache() else {
        return "none. Set HOME or XDG_CACHE_HOME to have one.".into();
    };
    let folder = cache.folder.display();
    match cache.state() {
        Ok(state) => format!(
            "{} answers, {} KiB, in {folder}",
            state.entries,
            state.bytes >> 10
        ),
        Err(error) => {
            format!("cannot write {folder}: {error}. Fix its permissions, or set XDG_CACHE_HOME.")
        }
    }
}

fn say(label: &str, text: &str) -> Result<()> {
    print(format!("{:<10}{}\n", format!("{label}:"), escape(text)))
}
