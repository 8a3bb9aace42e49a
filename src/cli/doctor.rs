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
use crate::jev::{Client, ClientSettings, Endpoint};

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
    let settings = ClientSettings {
        endpoint,
        cache: None,
        trace: None,
        max_requests: 1,
        connections: 1,
    };
    let started = Instant::now();
    match Client::new(settings, Cancel::default()).probe() {
        Ok(answer) => {
            let time = started.elapsed().as_millis();
            say(
                "Check",
                &format!(
                    "a made-up question was answered in {time} ms ({:.2})",
                    answer.get()
                ),
            )?;
            Ok(Exit::Complete)
        }
        Err(failure) => {
            say("Check", &format!("FAILED: {}", failure.message))?;
            Ok(Exit::Usage)
        }
    }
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
