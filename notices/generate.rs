//! Prints the licence texts of everything linked into `jg` on the platforms that it is released for.
//!
//! It reads every licence file in each crate, because the C code in a crate can have a licence of its
//! own deep inside it. A crate with none needs `overrides/NAME-VERSION.txt`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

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

/// A crate that is linked into `jg`.
#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    license: Option<String>,
    manifest_path: PathBuf,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

struct LicenceFile {
    /// From the top of its crate.
    path: String,
    text: String,
}

fn main() -> Result<()> {
    let overrides = Path::new(env!("CARGO_MANIFEST_DIR")).join("notices/overrides");
    let mut unused: BTreeSet<_> = fs::read_dir(&overrides)?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<_>>()?;
    let mut users_by_text = BTreeMap::<String, BTreeSet<String>>::new();
    let mut missing = Vec::new();
    for package in linked_packages()? {
        let Package { name, version, .. } = &package;
        let mut files = licence_files(&package.manifest_path.with_file_name(""))?;
        let kept = overrides.join(format!("{name}-{version}.txt"));
        if unused.remove(&kept) {
            files.push(LicenceFile {
                path: "kept with jg".into(),
                text: fs::read_to_string(kept)?,
            });
        }
        // A licence deep inside a crate covers only that part of it.
        if files.iter().all(|file| file.path.contains('/')) {
            missing.push(format!("{name}-{version}"));
        }
        let licence = package.license.as_deref().unwrap_or("see its text");
        for LicenceFile { path, text } in files {
            let users = users_by_text
                .entry(without_trailing_space(&text))
                .or_default();
            users.insert(format!("{name} {version} ({licence}), {path}"));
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
    print(users_by_text);
    Ok(())
}

fn linked_packages() -> Result<Vec<Package>> {
    let options = [
        "tree",
        "--edges",
        "normal,no-proc-macro",
        "--prefix",
        "none",
    ];
    let targets = TARGETS.into_iter().flat_map(|target| ["--target", target]);
    let tree = cargo(options.into_iter().chain(targets))?;
    // A line is `name v1.2.3`, and then any remarks, such as where the crate is from.
    let mut linked = BTreeSet::new();
    for line in tree.lines().filter(|line| !line.is_empty()) {
        let (name, rest) = line.split_once(" v").context("cargo's tree has changed")?;
        linked.insert((name, rest.split(' ').next().unwrap_or(rest)));
    }
    linked.retain(|(name, _)| *name != env!("CARGO_PKG_NAME"));
    let Metadata { mut packages } =
        serde_json::from_str(&cargo(["metadata", "--format-version", "1"])?)?;
    packages.retain(|it| linked.contains(&(&it.name, &it.version)));
    ensure!(
        packages.len() == linked.len(),
        "cargo does not describe every linked crate"
    );
    Ok(packages)
}

fn without_trailing_space(text: &str) -> String {
    let lines = Vec::from_iter(text.lines().map(str::trim_end));
    lines.join("\n").trim_matches('\n').into()
}

fn print(users_by_text: BTreeMap<String, BTreeSet<String>>) {
    println!("Third-party software linked into jg, with its licences. Written by `make notices`.");
    let by_users = users_by_text
        .into_iter()
        .map(|(text, users)| (Vec::from_iter(users), text));
    for (users, text) in BTreeSet::from_iter(by_users) {
        println!(
            "\n{}\n{}\n{}\n\n{text}",
            "=".repeat(80),
            users.join("\n"),
            "-".repeat(80)
        );
    }
}

fn licence_files(folder: &Path) -> Result<Vec<LicenceFile>> {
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
            found.push(LicenceFile {
                path: path.strip_prefix(folder)?.display().to_string(),
                text: String::from_utf8_lossy(&fs::read(&path)?).into(),
            });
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
