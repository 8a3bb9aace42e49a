//! What `jg files` prints: totals by top-level directory and by skip reason, or the paths themselves.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::escape::escape_path;
use super::json::SCHEMA;
use super::text::count;
use crate::workspace::{Inventory, Listed, Skipped, Workspace};

/// Which paths to name.
#[derive(Clone, Copy, Debug)]
pub struct Naming {
    pub eligible: bool,
    pub skipped: bool,
}

struct Total {
    path: PathBuf,
    files: usize,
    bytes: u64,
}

pub fn text(workspace: &Workspace, inventory: &Inventory, naming: Naming) -> String {
    let mut out = String::new();
    for entry in inventory.entries().iter().filter(|_| naming.eligible) {
        let _ = writeln!(out, "{}", escape_path(&workspace.display(&entry.path)));
    }
    for skipped in inventory.skipped.iter().filter(|_| naming.skipped) {
        let _ = writeln!(
            out,
            "{}\t{}",
            escape_path(&skipped_path(workspace, skipped)),
            skipped.reason.name()
        );
    }
    if naming.eligible || naming.skipped {
        return out;
    }
    let _ = writeln!(
        out,
        "{}, {} bytes.",
        count(inventory.entries().len(), "eligible file"),
        bytes(inventory)
    );
    for Total { path, files, bytes } in totals(workspace, inventory) {
        let _ = writeln!(out, "{files:>9} {bytes:>12}  {}", escape_path(&path));
    }
    let _ = writeln!(
        out,
        "{} (a directory counts once).",
        count(inventory.skipped.len(), "skipped path")
    );
    for (reason, number) in inventory.skip_counts() {
        let option = reason
            .lifted_by()
            .map(|option| format!(" (see {option})"))
            .unwrap_or_default();
        let _ = writeln!(out, "{number:>9}  {}{option}", reason.name());
    }
    out
}

pub fn json(workspace: &Workspace, inventory: &Inventory, naming: Naming) -> String {
    let total = |total: Total| json!({"path": total.path.to_string_lossy(), "files": total.files, "bytes": total.bytes});
    let mut object = json!({
        "schema": SCHEMA,
        "files": inventory.entries().len(),
        "bytes": bytes(inventory),
        "directories": totals(workspace, inventory).into_iter().map(total).collect::<Value>(),
        "skipped": inventory.skip_counts().into_iter().map(|(reason, number)| (reason.name(), number)).collect::<Value>(),
    });
    if naming.eligible {
        let entries = inventory.entries().iter();
        object["list"] = entries.map(|entry| json!({"path": workspace.display(&entry.path).to_string_lossy(), "bytes": entry.bytes})).collect();
    }
    if naming.skipped {
        let named = |skipped: &Skipped| json!({"path": skipped_path(workspace, skipped).to_string_lossy(), "reason": skipped.reason.name()});
        object["skipped_list"] = inventory.skipped.iter().map(named).collect();
    }
    format!("{object}\n")
}

fn bytes(inventory: &Inventory) -> u64 {
    inventory.entries().iter().map(|entry| entry.bytes).sum()
}

/// One for each top-level directory and one for the files beside them, largest first.
fn totals(workspace: &Workspace, inventory: &Inventory) -> Vec<Total> {
    let mut totals = vec![Total {
        path: directory(workspace, Path::new("")),
        files: 0,
        bytes: 0,
    }];
    for listed in inventory.list(inventory.top()) {
        match listed {
            Listed::File(file) => {
                (totals[0].files, totals[0].bytes) =
                    (totals[0].files + 1, totals[0].bytes + inventory[file].bytes)
            }
            Listed::Directory(below) => totals.push(Total {
                path: directory(workspace, inventory.path(listed)),
                files: below.files().len(),
                bytes: below.files().map(|file| inventory[file].bytes).sum(),
            }),
        }
    }
    totals.retain(|total| total.files > 0);
    totals.sort_by_key(|total| std::cmp::Reverse(total.bytes));
    totals
}

fn directory(workspace: &Workspace, path: &Path) -> PathBuf {
    let shown = workspace.display(path);
    if shown.as_os_str().is_empty() {
        "./".into()
    } else {
        shown.join("")
    }
}

fn skipped_path(workspace: &Workspace, skipped: &Skipped) -> PathBuf {
    if skipped.is_directory {
        directory(workspace, &skipped.path)
    } else {
        workspace.display(&skipped.path)
    }
}
