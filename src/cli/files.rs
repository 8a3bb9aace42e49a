//! `jg files`: what a search may read. It needs no key and no network.

use anyhow::Result;

use super::args::FilesArgs;
use super::exit::Exit;
use super::searcher::{policy, start_pool};
use super::{print, warn};
use crate::cancel::Cancel;
use crate::render::inventory::{self, Naming};
use crate::workspace::{MAX_ENTRIES, Workspace};

pub(super) fn run(args: FilesArgs) -> Result<Exit> {
    let workspace = Workspace::open(&args.paths, policy(&args.scope)?)?;
    start_pool()?;
    let (found, _) = workspace.walk(|| (), &Cancel::default());
    let write = if args.json {
        inventory::json
    } else {
        inventory::text
    };
    print(write(
        &workspace,
        &found,
        Naming {
            eligible: args.list,
            skipped: args.skipped,
        },
    ))?;
    if found.overflowed {
        warn(&format!(
            "stopped at {MAX_ENTRIES} entries; name a smaller path"
        ));
        return Ok(Exit::Incomplete);
    }
    Ok(Exit::Complete)
}
