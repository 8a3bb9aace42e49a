//! Prints the licence texts of everything linked into `jg` on the platforms that it is released for.
//!
//! It reads every licence file in each crate, because the C code in a crate can have a licence of its
//! own deep inside it. A crate with none needs `overrides/NAME-VERSION.txt`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

const TARGETS: [&str; 4] = [
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
];
const LICENCE_NAMES: [&str; 6] = [
    "licen",
    "copying",
    "copyright",
    "notice",
    "unlicense",
    "mit-licen",
];
/// What is under these is not compiled in.
const NOT_LINKED: [&str; 7] = [
    "node_modules",
    "tests",
    "test",
    "test_data",
    "testdata",
    "examples",
    "benches",
];

fn main() -> Result<()> {
    let overrides = Path::new(env!("CARGO_MANIFEST_DIR")).join("notices/overrides");
    let targets = TARGETS.into_iter().flat_map(|target| ["--target", target]);
    let tree = cargo(
        [
            "tree",
            "--edges",
            "normal,no-proc-macro",
            "--prefix",
            "none",
        ]
        .into_iter()
        .chain(targets),
    )?;
    let linked: BTreeSet<_> = tree
        .lines()
        .filter_map(|line| line.trim_end_matches(" (*)").split_once(" v"))
        .collect();
    let metadata: Value = serde_json::from_str(&cargo(["metadata", "--format-version", "1"])?)?;

    let (mut users, mut missing) = (BTreeMap::<String, BTreeSet<String>>::new(), Vec::new());
    let mut unused: BTreeSet<_> = fs::read_dir(&overrides)?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<_>>()?;
    for package in metadata["packages"]
        .as_array()
        .context("cargo listed no packages")?
    {
        let [name, version, licence, manifest] = ["name", "version", "license", "manifest_path"]
            .map(|key| package[key].as_str().unwrap_or("see its text"));
        if !linked.contains(&(name, version)) {
            continue;
        }
        let mut texts = licence_files(&Path::new(manifest).with_file_name(""))?;
        let kept = overrides.join(format!("{name}-{version}.txt"));
        if unused.remove(&kept) {
            texts.push(("kept with jg".into(), fs::read_to_string(kept)?));
        }
        // A licence deep inside a crate covers only that part of it.
        missing.extend(
            texts
                .iter()
                .all(|(file, _)| file.contains('/'))
                .then(|| format!("{name}-{version}")),
        );
        for (file, text) in texts {
            let text = text
                .lines()
                .map(str::trim_end)
                .collect::<Vec<_>>()
                .join("\n");
            users
                .entry(text.trim_matches('\n').into())
                .or_default()
                .insert(format!("{name} {version} ({licence}), {file}"));
        }
    }
    ensure!(
        missing.is_empty(),
        "no licence text; keep one in notices/overrides for each of {missing:?}"
    );
    ensure!(
        unused.is_empty(),
        "overrides for what is no longer linked: {unused:?}"
    );

    println!("Third-party software linked into jg, with its licences. Written by `make notices`.");
    for (crates, text) in users
        .into_iter()
        .map(|(text, crates)| (Vec::from_iter(crates), text))
        .collect::<BTreeSet<_>>()
    {
        println!(
            "\n{}\n{}\n{}\n\n{text}",
            "=".repeat(80),
            crates.join("\n"),
            "-".repeat(80)
        );
    }
    Ok(())
}

fn licence_files(folder: &Path) -> Result<Vec<(String, String)>> {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.standard_filters(false)
        .filter_entry(|entry| !NOT_LINKED.iter().any(|name| entry.file_name() == *name));
    let mut found = Vec::new();
    for entry in walk.build() {
        let path = entry?.into_path();
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        if path.is_file()
            && LICENCE_NAMES.iter().any(|known| name.starts_with(known))
            && !name.ends_with(".rs")
        {
            found.push((
                path.strip_prefix(folder)?.display().to_string(),
                String::from_utf8_lossy(&fs::read(&path)?).into(),
            ));
        }
    }
    Ok(found)
}

fn cargo<'a>(arguments: impl IntoIterator<Item = &'a str>) -> Result<String> {
    let output = Command::new(env!("CARGO"))
        .args(arguments)
        .arg("--locked")
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()?;
    ensure!(
        output.status.success(),
        "cargo failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}
