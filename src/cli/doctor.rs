//! `jg doctor`: which provider is in use and why, whether it answers, and the state of the cache.

use std::time::Instant;

use anyhow::Result;

use super::args::ProviderArgs;
use super::exit::Exit;
use super::provider::{self, Choice};
use super::{folders, print};
use crate::cancel::Cancel;
use crate::jev::Judge;
use crate::render::escape;

pub(super) fn run(flags: &ProviderArgs) -> Result<Exit> {
    say("Version", env!("CARGO_PKG_VERSION"))?;
    let is_sound = match provider::choose(flags) {
        Ok(Some(choice)) => check_provider(choice)?,
        Ok(None) => {
            say(
                "Provider",
                "none. Local search works, and sends nothing. To have Jev judge results, run `jg auth`.",
            )?;
            return Ok(Exit::Complete);
        }
        Err(error) => say("Provider", &format!("FAILED: {error:#}")).map(|()| false)?,
    };
    let cache = folders::cache().map(|cache| match cache.state() {
        Ok(state) => {
            format!(
                "{} answers, {} KiB, in {}",
                state.entries,
                state.bytes >> 10,
                cache.folder.display()
            )
        }
        Err(error) => format!(
            "cannot write {}: {error}. Fix its permissions, or set XDG_CACHE_HOME.",
            cache.folder.display()
        ),
    });
    say(
        "Cache",
        cache
            .as_deref()
            .unwrap_or("none. Set HOME or XDG_CACHE_HOME to have one."),
    )?;
    Ok(if is_sound {
        Exit::Complete
    } else {
        Exit::Usage
    })
}

fn check_provider(
    Choice {
        endpoint,
        chosen_by,
        key_from,
    }: Choice,
) -> Result<bool> {
    say(
        "Provider",
        &format!(
            "{} at {}, chosen by {chosen_by}",
            endpoint.provider.name, endpoint.base_url
        ),
    )?;
    say("Model", &endpoint.model)?;
    say(
        "Key",
        &key_from.map_or(
            "none, which a server on this machine may not need".into(),
            |from| format!("from {from}"),
        ),
    )?;
    let started = Instant::now();
    let answer = Judge::new(endpoint, None, None, (1, 1), Cancel::default()).probe();
    let outcome = match &answer {
        Ok(yes) => format!(
            "a made-up question was answered in {} ms ({:.2})",
            started.elapsed().as_millis(),
            yes.get()
        ),
        Err(failure) => format!("FAILED: {}", failure.message),
    };
    say("Check", &outcome).map(|()| answer.is_ok())
}

fn say(label: &str, text: &str) -> Result<()> {
    print(format!("{:<10}{}\n", format!("{label}:"), escape(text)))
}
