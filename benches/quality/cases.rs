//! A *case* is a question about a corpus, labelled with the files and declarations that answer it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jg::lines::LineRange;
use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Case {
    pub id: String,
    /// A folder of the corpora, named `PROJECT-VERSION`.
    pub corpus: String,
    /// The folder to search, within the corpus. Labelled paths are relative to it.
    #[serde(default)]
    pub root: PathBuf,
    pub query: String,
    pub files: Vec<PathBuf>,
    /// Files that help, but are not required.
    #[serde(default)]
    pub also: Vec<PathBuf>,
    #[serde(default)]
    pub declarations: Vec<Label>,
    /// How much of the fix was found in this corpus. Declarations count only if all of it was.
    pub located: Option<String>,
    /// The set that it is reported in: its file's name, unless it was derived.
    #[serde(skip)]
    pub set: String,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Label {
    pub file: PathBuf,
    pub name: String,
    pub start: usize,
    pub end: usize,
}

impl Label {
    pub fn lines(&self) -> LineRange {
        LineRange {
            start: self.start,
            end: self.end,
        }
    }

    /// Whether a unit is mostly inside it, or is its namesake with long leading comments.
    pub fn is(&self, name: &str, lines: LineRange) -> bool {
        let shared = self.lines().overlap(lines);
        2 * shared >= lines.count() || shared > 0 && name == self.name
    }
}

impl Case {
    /// The same case, asked by its first line alone.
    pub fn title(self) -> Self {
        Self {
            query: self.query.trim().lines().next().unwrap_or_default().into(),
            set: "titles".into(),
            ..self
        }
    }

    /// Versions of one project, and crates of one family, are held out together.
    pub fn project(&self) -> &str {
        self.corpus.split(['-', '_']).next().unwrap_or_default()
    }
}

/// Reads cases, and makes each one's `root` a path that opens.
pub fn load(files: &[PathBuf], corpora: &Path) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for file in files {
        let text =
            fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
        for case in serde_json::Deserializer::from_str(&text).into_iter() {
            let mut case: Case = case.with_context(|| format!("bad case in {}", file.display()))?;
            case.set = file
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into();
            case.root = corpora.join(&case.corpus).join(&case.root);
            ensure!(
                case.root.is_dir(),
                "case {} needs {}",
                case.id,
                case.root.display()
            );
            if !matches!(case.located.as_deref(), None | Some("exact" | "all")) {
                case.declarations.clear();
            }
            cases.push(case);
        }
    }
    ensure!(!cases.is_empty(), "there are no cases");
    Ok(cases)
}
