//! `jg files`: what a search may read. It needs no key and no network.

use anyhow::Result;

use super::args::FilesArgs;
use super::console::{print, warn};
use super::exit::Exit;
use super::scope;
use crate::cancel::Cancel;
use crate::navigate::{PathsToName, inventory_report};
use crate::render;
use crate::workspace::{MAX_ENTRIES, Workspace};

pub(super) fn run(args: FilesArgs) -> Result<Exit> {
    let workspace = Workspace::open(&args.paths.all()?, scope::policy(&args.scope)?)?;
    scope::join_pool()?;
    let (inventory, _) = workspace.walk(|| (), &Cancel::default());
    let names = PathsToName {
        eligible: args.list,
        skipped: args.skipped,
    };
    let report = inventory_report(&workspace, &inventory, names);
    print(if args.json {
        render::json_line(&report)
    } else {
        render::inventory::text(&report)
    })?;
    if inventory.overflowed {
        warn(&format!(
            "stopped at {MAX_ENTRIES} entries; name a smaller path"
        ));
        return Ok(Exit::Incomplete);
    }
    Ok(Exit::Complete)
}
