//! A *study* is a design frozen by hash, in a folder that also keeps its attempts.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::Arm;

/// What the person who runs a study writes. Its paths start at its own folder.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Design {
    jg: PathBuf,
    skill: PathBuf,
    conditions: Conditions,
}

/// What both arms share.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Conditions {
    pub tasks: Vec<Task>,
    /// `{task}` stands for the task's text.
    pub prompt: String,
    /// Gets the prompt on stdin, and prints JSON events.
    pub agent: Vec<String>,
    /// Exits 0 if the task is solved. `{id}` stands for the task's id.
    pub grade: Vec<String>,
    /// The variables that the agent inherits, besides `PATH`.
    #[serde(default)]
    pub variables: Vec<String>,
    /// Dollars for a million tokens of input, cached input and output.
    pub prices: Option<[f64; 3]>,
    #[serde(default)]
    pub time: TimePolicy,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    pub id: String,
    pub text: String,
    /// The folder that each attempt gets a copy of.
    pub source: PathBuf,
}

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TimePolicy {
    pub work_seconds: f64,
    pub total_seconds: f64,
}

impl Default for TimePolicy {
    fn default() -> Self {
        Self {
            work_seconds: 15.0 * 60.0,
            total_seconds: 24.0 * 60.0 * 60.0,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Study {
    #[serde(skip)]
    pub folder: PathBuf,
    pub conditions: Conditions,
    /// Another study's folder, if the baseline is only read from there.
    pub baseline: Option<PathBuf>,
    hashes: BTreeMap<String, String>,
}

const MANIFEST: &str = "study.json";
/// The study's own copies, which only its `jg` arm depends on.
pub const BINARY: &str = "bin/jg";
pub const SKILL: &str = "SKILL.md";

impl Conditions {
    /// Makes its paths absolute. They start at the design's `folder`.
    fn resolve_paths(&mut self, folder: &Path) {
        for task in &mut self.tasks {
            task.source = folder.join(&task.source);
        }
        for word in self.agent.iter_mut().chain(&mut self.grade) {
            let path = folder.join(&word);
            if path.is_file() {
                *word = path.display().to_string();
            }
        }
    }

    fn check_task_ids(&self) -> Result<()> {
        let ids: BTreeSet<_> = self.tasks.iter().map(|task| &task.id).collect();
        let is_name = |id: &&String| id.starts_with(char::is_alphanumeric) && !id.contains('/');
        ensure!(
            ids.len() == self.tasks.len() && ids.iter().all(is_name),
            "task ids must be distinct file names"
        );
        Ok(())
    }

    /// The programs and files that its commands name, by the words that name them.
    ///
    /// A program that cannot be found is an error, since it would use up each task's one attempt.
    fn named_files(&self) -> Result<Vec<(String, PathBuf)>> {
        let mut files = Vec::new();
        for command in [&self.agent, &self.grade] {
            let (program, arguments) = command
                .split_first()
                .context("the agent and grade commands must not be empty")?;
            let path = on_path(program).with_context(|| format!("cannot find {program}"))?;
            files.push((program.clone(), path));
            for word in arguments {
                let path = PathBuf::from(word);
                if path.is_absolute() && path.is_file() {
                    files.push((word.clone(), path));
                }
            }
        }
        Ok(files)
    }
}

impl Study {
    pub fn prepare(design: &Path, folder: &Path, baseline: Option<&Path>) -> Result<()> {
        let beside = design
            .canonicalize()
            .with_context(|| format!("cannot read {}", design.display()))?
            .with_file_name("");
        let Design {
            jg,
            skill,
            mut conditions,
        } = serde_json::from_slice(&fs::read(design)?).context("bad design")?;
        conditions.check_task_ids()?;
        conditions.resolve_paths(&beside);

        // Built aside and renamed, so that a study is whole or absent.
        ensure!(
            !folder.exists(),
            "{} exists, and a study is never replaced",
            folder.display()
        );
        let draft = tempfile::tempdir_in(std::path::absolute(folder)?.with_file_name(""))?;
        fs::create_dir(draft.path().join("bin"))?;
        for (from, to) in [(jg, BINARY), (skill, SKILL)] {
            fs::copy(beside.join(&from), draft.path().join(to))
                .with_context(|| format!("cannot copy {}", from.display()))?;
        }
        let baseline = baseline.map(Self::open).transpose()?;
        let mut study = Self {
            folder: draft.path().into(),
            conditions,
            baseline: None,
            hashes: BTreeMap::new(),
        };
        study.hashes = study.measure()?;
        if let Some(other) = baseline {
            ensure!(
                other.id(Arm::Baseline) == study.id(Arm::Baseline),
                "that baseline was recorded under other conditions"
            );
            study.baseline = Some(other.baseline.unwrap_or(other.folder));
        }
        fs::write(
            draft.path().join(MANIFEST),
            serde_json::to_vec_pretty(&study)?,
        )?;
        fs::rename(draft.keep(), folder)?;
        println!("Froze study {}.", study.id(Arm::Jg));
        Ok(())
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let manifest = fs::read(folder.join(MANIFEST))
            .with_context(|| format!("{} is not a study", folder.display()))?;
        Ok(Self {
            folder: folder.canonicalize()?,
            ..serde_json::from_slice(&manifest)?
        })
    }

    /// The hash of all that an arm depends on. Every attempt carries it.
    pub fn id(&self, arm: Arm) -> String {
        let mut hasher = blake3::Hasher::new();
        for (name, hash) in &self.hashes {
            if arm == Arm::Jg || ![BINARY, SKILL].contains(&name.as_str()) {
                hasher.update(format!("{name}\0{hash}").as_bytes());
            }
        }
        hasher.finalize().to_string()
    }

    pub fn attempt_folder(&self, arm: Arm, task: &Task) -> PathBuf {
        let study = match (&self.baseline, arm) {
            (Some(other), Arm::Baseline) => other,
            _ => &self.folder,
        };
        study.join(arm.name()).join(&task.id)
    }

    pub fn refuse_drift(&self) -> Result<()> {
        let now = self.measure()?;
        let drifted: BTreeSet<_> = self
            .hashes
            .keys()
            .chain(now.keys())
            .filter(|&name| now.get(name) != self.hashes.get(name))
            .collect();
        ensure!(
            drifted.is_empty(),
            "changed since the study was frozen: {drifted:?}"
        );
        Ok(())
    }

    fn measure(&self) -> Result<BTreeMap<String, String>> {
        let mut paths = self.conditions.named_files()?;
        for name in [BINARY, SKILL] {
            paths.push((name.to_owned(), self.folder.join(name)));
        }
        for task in &self.conditions.tasks {
            paths.push((format!("task {}", task.id), task.source.clone()));
        }
        let conditions = blake3::hash(&serde_json::to_vec(&self.conditions)?);
        let mut hashes = BTreeMap::from([("conditions".into(), conditions.to_string())]);
        for (name, path) in paths {
            let hash =
                hash_tree(&path).with_context(|| format!("cannot read {}", path.display()))?;
            hashes.insert(name, hash);
        }
        Ok(hashes)
    }
}

pub fn on_path(program: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(program))
        .find(|path| path.is_file())
}

fn hash_tree(root: &Path) -> Result<String> {
    let root = root.canonicalize()?;
    let mut hasher = blake3::Hasher::new();
    for entry in ignore::WalkBuilder::new(&root)
        .standard_filters(false)
        .sort_by_file_name(Ord::cmp)
        .build()
    {
        let path = entry?.into_path();
        let content = match fs::read_link(&path) {
            Ok(target) => target.into_os_string().into_encoded_bytes(),
            Err(_) if path.is_file() => fs::read(&path)?,
            Err(_) => Vec::new(),
        };
        hasher
            .update(path.strip_prefix(&root)?.as_os_str().as_encoded_bytes())
            .update(blake3::hash(&content).as_bytes());
    }
    Ok(hasher.finalize().to_string())
}
