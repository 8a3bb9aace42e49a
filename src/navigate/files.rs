//! `jg files`: sums up an inventory.

use std::cmp::Reverse;
use std::path::Path;

use crate::report::{
    DirectoryTotal, EligibleFile, InventoryReport, Schema, ShownPath, SkippedPath,
};
use crate::workspace::{FileId, Inventory, Listed, Workspace};

#[derive(Clone, Copy, Debug)]
pub struct PathsToName {
    pub eligible: bool,
    pub skipped: bool,
}

pub fn inventory_report(
    workspace: &Workspace,
    inventory: &Inventory,
    names: PathsToName,
) -> InventoryReport {
    let eligible = inventory.entries().iter().map(|entry| EligibleFile {
        path: ShownPath(workspace.display(&entry.path)),
        bytes: entry.bytes,
    });
    let skipped = inventory.skipped.iter().map(|skipped| SkippedPath {
        path: ShownPath(workspace.display_skipped(skipped)),
        reason: skipped.reason,
    });
    InventoryReport {
        schema: Schema,
        files: inventory.entries().len(),
        bytes: inventory.entries().iter().map(|entry| entry.bytes).sum(),
        directories: totals(workspace, inventory),
        skipped: inventory.skip_counts(),
        list: names.eligible.then(|| eligible.collect()),
        skipped_list: names.skipped.then(|| skipped.collect()),
    }
}

fn totals(workspace: &Workspace, inventory: &Inventory) -> Vec<DirectoryTotal> {
    let total_of = |directory: &Path, files: Vec<FileId>| DirectoryTotal {
        path: ShownPath(workspace.display_directory(directory)),
        files: files.len(),
        bytes: files.iter().map(|&file| inventory[file].bytes).sum(),
    };
    let mut top_files = Vec::new();
    let mut totals = Vec::new();
    for listed in inventory.list(inventory.top()) {
        match listed {
            Listed::File(file) => top_files.push(file),
            Listed::Directory(below) => {
                totals.push(total_of(inventory.path(listed), below.files().collect()))
            }
        }
    }
    if !top_files.is_empty() {
        totals.insert(0, total_of(Path::new(""), top_files));
    }
    totals.sort_by_key(|total| Reverse(total.bytes));
    totals
}
