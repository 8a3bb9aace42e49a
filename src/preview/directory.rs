//! Previews of a directory: by the names in it, and by samples of its files.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use super::budget::{Bytes, fit, json_bytes};
use super::{GAP, item};
use crate::lines::clip;
use crate::workspace::{Directory, Inventory, Listed};

pub const DIRECTORY_BYTES: usize = 4_000;
const MAX_ENTRIES: usize = 64;
const SUMMARY_BYTES: usize = 120;
const MAX_EXTENSIONS: usize = 3;

/// The files of a directory share this much, but each gets a line or so.
const SAMPLED_BYTES: usize = 16_000;
const MIN_SAMPLE_BYTES: usize = 80;

/// Names, counts and extensions, and which entries were named. A partial list says that it is a sample.
pub fn directory(
    inventory: &Inventory,
    directory: Directory,
    budget: usize,
) -> (Value, Vec<Listed>) {
    let page = inventory.page(directory, None);
    let name = |&listed: &Listed| {
        let name = inventory
            .path(listed)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        if matches!(listed, Listed::Directory(_)) {
            name + "/"
        } else {
            name
        }
    };
    let summary_bytes = SUMMARY_BYTES.min(budget / 2);
    let mut left = Bytes(budget - summary_bytes);
    let fits = |listed: &Listed| left.take(json_bytes(&name(listed)) + ", ".len());
    let named: Vec<_> = page
        .entries
        .iter()
        .copied()
        .take(MAX_ENTRIES)
        .take_while(fits)
        .collect();

    let mut extensions = BTreeMap::<_, usize>::new();
    for extension in directory
        .files()
        .take(crate::workspace::PAGE_ENTRIES)
        .filter_map(|id| inventory[id].path.extension())
    {
        *extensions.entry(extension.to_string_lossy()).or_default() += 1;
    }
    let mut extensions: Vec<_> = extensions.into_iter().collect();
    extensions.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let extensions: Vec<_> = extensions
        .iter()
        .take(MAX_EXTENSIONS)
        .map(|(name, _)| format!(".{name}"))
        .collect();
    let sample = if named.len() < page.entries.len() || page.next.is_some() {
        "entries are a sample; "
    } else {
        ""
    };
    let summary = format!(
        "{sample}{} files in all ({})",
        directory.files().len(),
        extensions.join(" ")
    );

    let entries = named.iter().map(name).collect::<Vec<_>>().join(", ");
    let fields = [
        ("entries", entries.as_str()),
        ("summary", fit(&summary, summary_bytes)),
    ];
    (
        item(
            "directory",
            inventory.path(Listed::Directory(directory)),
            fields,
        ),
        named,
    )
}

/// The head, middle and tail of each of a directory's `files`, given by name and text.
pub fn samples(path: &Path, files: &[(&str, &str)], budget: usize) -> Value {
    let share = (SAMPLED_BYTES / files.len().max(1)).max(MIN_SAMPLE_BYTES);
    let sampled = |share: usize| {
        let samples = files
            .iter()
            .map(|(name, text)| format!("== {name}\n{}", sample(text, share)));
        Bytes(budget).join(samples, "\n")
    };
    let mut shares = std::iter::successors(Some(share), |share| {
        Some(share * 3 / 4).filter(|&less| less >= MIN_SAMPLE_BYTES)
    });
    let complete = shares.find_map(|share| Some(sampled(share)).filter(|(_, all)| *all));
    item(
        "directory",
        path,
        [(
            "samples",
            &complete.unwrap_or_else(|| sampled(MIN_SAMPLE_BYTES)).0,
        )],
    )
}

fn sample(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    let third = bytes / 3;
    let part = |start: usize| clip(&text[text.ceil_char_boundary(start)..], third);
    [
        part(0),
        part((text.len() - third) / 2),
        part(text.len() - third),
    ]
    .join(GAP)
}
