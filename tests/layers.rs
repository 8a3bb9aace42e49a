//! The shape of the source: which folder may import which, and that no files import each other.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;

/// A folder imports only from those after it. The files directly in `src` come last of all.
const LAYERS: [&str; 11] = [
    "cli",
    "render",
    "search",
    "navigate",
    "judge",
    "rank",
    "report",
    "code",
    "syntax",
    "jev",
    "workspace",
];
const NEED_NO_QUESTION: [&str; 2] = ["render", "navigate"];
const NEED_A_QUESTION: [&str; 3] = ["search", "judge", "rank"];

/// A module's path below the crate, such as `["judge", "preview", "file"]`.
type Module = Vec<String>;
type Imports = BTreeMap<Module, BTreeSet<Module>>;

/// Each module's source, less its comments and unit tests.
fn read_modules(folder: &Path, parent: &Module, found: &mut BTreeMap<Module, String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut module = parent.clone();
        if name != "mod" {
            module.push(name.into());
        }
        if path.is_dir() {
            read_modules(&path, &module, found);
        } else if !["lib", "main", "tests"].contains(&name) {
            let source = fs::read_to_string(&path).unwrap();
            let source = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let code = source.lines().filter(|it| !it.trim().starts_with("//"));
            found.insert(
                module,
                code.collect::<Vec<_>>()
                    .join("\n")
                    .replace("pub(in crate::", "pub(in "),
            );
        }
    }
}

/// The paths that a module writes from `crate` or `super`, each made absolute.
fn written_paths(module: &Module, source: &str) -> Vec<Module> {
    let pattern = Regex::new(r"\b((?:crate::|super::)+(?:\w+::)*)(\w+|\{[^}]*\})").unwrap();
    let mut paths = Vec::new();
    for found in pattern.captures_iter(source) {
        for last in found[2].trim_matches(['{', '}']).split(',') {
            let mut path = module.clone();
            for part in format!("{}{}", &found[1], last.trim()).split("::") {
                match part {
                    "crate" => path.clear(),
                    "super" => drop(path.pop()),
                    _ => path.push(part.into()),
                }
            }
            if !last.trim().is_empty() {
                paths.push(path);
            }
        }
    }
    paths
}

/// For each file, the files that it imports. A `mod.rs` counts as importing all that it declares.
fn imports() -> Imports {
    let mut sources = BTreeMap::new();
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    read_modules(&top, &Module::new(), &mut sources);
    let mut imports = Imports::new();
    for (module, source) in &sources {
        let children = sources.keys().filter(|it| it[..it.len() - 1] == module[..]);
        let mut imported: BTreeSet<Module> = children.cloned().collect();
        for mut path in written_paths(module, source) {
            while !sources.contains_key(&path) {
                assert!(path.pop().is_some(), "{module:?} imports from lib.rs");
            }
            imported.insert(path);
        }
        imported.remove(module);
        imports.insert(module.clone(), imported);
    }
    imports
}

fn depth(module: &Module) -> usize {
    let layer = LAYERS.iter().position(|name| *name == module[0]);
    layer.unwrap_or(LAYERS.len())
}

#[test]
fn imports_point_only_down_the_layers() {
    let imports = imports();
    for (module, imported) in &imports {
        assert!(
            module.len() == 1 || depth(module) < LAYERS.len(),
            "{module:?}"
        );
        for other in imported {
            let needs_question =
                NEED_NO_QUESTION.contains(&&*module[0]) && NEED_A_QUESTION.contains(&&*other[0]);
            assert!(
                depth(other) >= depth(module) && !needs_question,
                "{module:?} imports {other:?}"
            );
        }
    }
    let search = &imports[&vec!["search".to_owned()]];
    assert!(search.contains(&vec!["judge".to_owned()]), "{search:?}");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut left = imports();
    // What imports nothing that is left is in no circle. Only circles, and what leads to them, stay.
    while let Some(leaf) = left
        .iter()
        .find(|(_, imported)| !imported.iter().any(|it| left.contains_key(it)))
        .map(|(module, _)| module.clone())
    {
        left.remove(&leaf);
    }
    assert!(left.is_empty(), "{:?}", left.keys());
}
