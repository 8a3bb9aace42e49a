//! A *case* is a question about a corpus, labelled with the files and declarations that answer it.

use std::fs;
use std::path::{Path, PathBuf};
use std::slice;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use jg::cancel::Cancel;
use jg::code::{Corpus, SourceFile, default_policy};
use jg::lines::LineRange;
use jg::workspace::Workspace;
use serde::Deserialize;

const SHORT_LINES: usize = 60;

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Case {
    pub id: String,
    /// A folder of the corpora, named `PROJECT-VERSION`.
    pub corpus: String,
    /// Where the corpus comes from, if from git: `OWNER/NAME`, and a commit.
    pub repo: Option<String>,
    pub commit: Option<String>,
    /// The folder to search, within the corpus. Labelled paths are relative to it.
    #[serde(default)]
    pub root: PathBuf,
    pub query: String,
    /// None if the corpus has no answer.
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
    /// The kind of question, by which a set's figures are also given.
    pub category: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Label {
    pub file: PathBuf,
    pub name: String,
    pub start: usize,
    pub end: usize,
}

impl Label {
    pub fn new(file: &SourceFile, name: &str, lines: LineRange) -> Self {
        Self {
            file: file.path.clone(),
            name: name.into(),
            start: lines.start,
            end: lines.end,
        }
    }

    pub fn lines(&self) -> LineRange {
        LineRange {
            start: self.start,
            end: self.end,
        }
    }

    /// Whether a unit is mostly inside it, is its namesake with long leading comments, or is a short
    /// declaration around it.
    pub fn is_pointed_at_by(&self, name: &str, lines: LineRange) -> bool {
        let shared = self.lines().overlap(lines);
        let is_around = shared == self.lines().count() && lines.count() <= SHORT_LINES;
        2 * shared >= lines.count() || shared > 0 && name == self.name || is_around
    }
}

impl Case {
    /// Another question about the same corpus, with no labels yet.
    pub fn asked(&self, set: &str, query: &str) -> Self {
        Self {
            id: query.into(),
            corpus: self.corpus.clone(),
            root: self.root.clone(),
            query: query.into(),
            set: set.into(),
            ..Self::default()
        }
    }

    pub fn open_workspace(&self) -> Result<Arc<Workspace>> {
        Ok(Arc::new(Workspace::open(
            slice::from_ref(&self.root),
            default_policy(),
        )?))
    }

    pub fn open_corpus(&self) -> Result<Corpus> {
        let workspace = self.open_workspace()?;
        let (inventory, _) = workspace.walk(|| (), &Cancel::default());
        Ok(Corpus::new(workspace, inventory))
    }

    /// The same case, asked by its first line alone.
    pub fn title(self) -> Self {
        Self {
            query: self.query.trim().lines().next().unwrap_or_default().into(),
            ..self
        }
    }

    /// The groups whose figures it counts in.
    pub fn groups(&self) -> impl Iterator<Item = String> {
        let of_category = self
            .category
            .as_ref()
            .map(|it| format!("{}/{it}", self.set));
        [self.set.clone()].into_iter().chain(of_category)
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
