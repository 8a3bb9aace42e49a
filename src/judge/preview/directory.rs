//! Previews of a directory: by the names in it, and by samples of its files.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::budget::{ByteBudget, fit, json_bytes};
use super::item::{GAP, item, sendable};
use crate::code::SourceFile;
use crate::workspace::{Directory, Inventory, Listed, PAGE_ENTRIES};

pub const DIRECTORY_BYTES: usize = 4_000;
const MAX_NAMED_ENTRIES: usize = 64;
const SUMMARY_BYTES: usize = 120;
const MAX_EXTENSIONS: usize = 3;

/// The files of a directory share this much, but each gets a line or so.
const SAMPLED_BYTES: usize = 16_000;
const MIN_SAMPLE_BYTES: usize = 80;

pub struct DirectoryPreview {
    pub evidence: Value,
    /// The entries whose names are in it.
    pub named: Vec<Listed>,
}

/// Names, counts and extensions. A list that is not whole says that it is a sample.
pub fn directory(inventory: &Inventory, directory: Directory, budget: usize) -> DirectoryPreview {
    let page = inventory.page(directory, None);
    let summary_bytes = SUMMARY_BYTES.min(budget / 2);
    let mut left = ByteBudget(budget - summary_bytes);
    let mut named = Vec::new();
    let mut names = Vec::new();
    for &listed in page.entries.iter().take(MAX_NAMED_ENTRIES) {
        let name = entry_name(inventory, listed);
        if !left.take(json_bytes(&name) + ", ".len()) {
            break;
        }
        named.push(listed);
        names.push(name);
    }

    let is_sample = named.len() < page.entries.len() || page.next.is_some();
    let summary = format!(
        "{}{} files in all ({})",
        if is_sample {
            "entries are a sample; "
        } else {
            ""
        },
        directory.files().len(),
        commonest_extensions(inventory, directory).join(" ")
    );
    let path = inventory.path(Listed::Directory(directory));
    let fields = [
        ("entries", &*names.join(", ")),
        ("summary", fit(&summary, summary_bytes)),
    ];
    DirectoryPreview {
        evidence: item("directory", path, &fields),
        named,
    }
}

fn entry_name(inventory: &Inventory, listed: Listed) -> String {
    let name = inventory.path(listed).file_name().unwrap_or_default();
    match listed {
        Listed::File(_) => name.display().to_string(),
        Listed::Directory(_) => format!("{}/", name.display()),
    }
}

/// Among its first files, so that a huge directory costs no more than a small one.
fn commonest_extensions(inventory: &Inventory, directory: Directory) -> Vec<String> {
    let mut counts = BTreeMap::<_, usize>::new();
    for file in directory.files().take(PAGE_ENTRIES) {
        if let Some(extension) = inventory[file].path.extension() {
            *counts.entry(extension).or_default() += 1;
        }
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let commonest = counts.iter().take(MAX_EXTENSIONS);
    commonest
        .map(|(extension, _)| format!(".{}", extension.display()))
        .collect()
}

/// The head, middle and tail of each of a directory's `files`. They shrink until all of them fit.
pub fn samples(directory: &Path, files: &[Arc<SourceFile>], budget: usize) -> Value {
    let mut bytes_each = (SAMPLED_BYTES / files.len().max(1)).max(MIN_SAMPLE_BYTES);
    loop {
        let samples = files.iter().map(|file| {
            let name = file.path.strip_prefix(directory).unwrap_or(&file.path);
            format!("== {}\n{}", name.display(), sample(file, bytes_each))
        });
        let joined = ByteBudget(budget).join(samples, "\n");
        if joined.is_whole || bytes_each == MIN_SAMPLE_BYTES {
            return item("directory", directory, &[("samples", &joined.text)]);
        }
        bytes_each = (bytes_each * 3 / 4).max(MIN_SAMPLE_BYTES);
    }
}

fn sample(file: &SourceFile, bytes: usize) -> String {
    let text = file.text.as_str();
    if text.len() <= bytes {
        return sendable(file, file.whole_span()).into_owned();
    }
    let third = bytes / 3;
    let starts = [0, (text.len() - third) / 2, text.len() - third];
    let parts = starts.map(|start| {
        let start = text.ceil_char_boundary(start);
        sendable(file, start..text.floor_char_boundary(start + third))
    });
    parts.join(GAP)
}
