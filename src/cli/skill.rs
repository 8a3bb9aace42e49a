//! `jg skill`: writes the embedded skill where coding agents look for it.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use dialoguer::Confirm;

use super::agents::{AGENTS, Agent};
use super::args::SkillArgs;
use super::console::print;
use crate::paths::with_slashes;

const SKILL: &str = include_str!("../../skills/jevgrep/SKILL.md");
const SKILL_PATH: &str = "skills/jevgrep/SKILL.md";

pub(super) fn run(args: &SkillArgs) -> Result<()> {
    if args.print {
        return print(SKILL);
    }
    let mut paths = BTreeSet::new();
    for agent in chosen_agents(args)? {
        if args.global {
            paths.extend(global_paths(agent)?);
        } else {
            paths.insert(with_slashes(Path::new(agent.project).join(SKILL_PATH)));
        }
    }
    paths.iter().try_for_each(|path| install(path, args.yes))
}

/// Those that are named, or else those that are set up, or else, for a project, all.
fn chosen_agents(args: &SkillArgs) -> Result<Vec<&'static Agent>> {
    let is_set_up = |agent: &Agent| {
        let has_settings = (agent.settings)().is_some_and(|folder| folder.is_dir());
        has_settings || (!args.global && Path::new(agent.project).is_dir())
    };
    let is_chosen = |agent: &&Agent| match &args.agents[..] {
        [] => is_set_up(agent),
        names => names.iter().any(|name| name == agent.name),
    };
    let chosen: Vec<&Agent> = AGENTS.iter().filter(is_chosen).collect();
    if !chosen.is_empty() {
        return Ok(chosen);
    }
    ensure!(
        !args.global,
        "no agent is set up here; name one with --agent"
    );
    Ok(AGENTS.iter().collect())
}

/// A copy among an agent's own settings can shadow the shared one, so it is kept up to date too.
fn global_paths(agent: &Agent) -> Result<Vec<PathBuf>> {
    let shared = agent.global().context("there is no home directory")?;
    let own = (agent.settings)().map(|folder| folder.join(SKILL_PATH));
    let mut paths = vec![shared.join(SKILL_PATH)];
    paths.extend(own.filter(|path| path.exists()));
    Ok(paths)
}

fn install(path: &Path, may_replace: bool) -> Result<()> {
    let shown = path.display();
    if let Ok(present) = fs::read(path) {
        if present == SKILL.as_bytes() {
            return print(format!("{shown} is up to date.\n"));
        } else if !may_replace && !agrees_to_replace(path)? {
            return print(format!("Kept {shown}.\n"));
        }
    }
    let folder = path.parent().unwrap_or(path);
    let written = fs::create_dir_all(folder).and_then(|()| fs::write(path, SKILL));
    written.with_context(|| format!("cannot write {shown}"))?;
    print(format!("Installed {shown}.\n"))
}

fn agrees_to_replace(path: &Path) -> Result<bool> {
    let difference = format!("{} was edited, or is from another version", path.display());
    let can_ask = io::stdin().is_terminal() && io::stderr().is_terminal();
    ensure!(can_ask, "{difference}; pass --yes to replace it");
    let question = Confirm::new().with_prompt(format!("{difference}. Replace it?"));
    Ok(question.default(false).interact()?)
}
