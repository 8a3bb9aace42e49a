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

const SKILL: &str = include_str!("../../skills/jevgrep/SKILL.md");
const SKILL_PATH: &str = "skills/jevgrep/SKILL.md";

pub(super) fn run(args: &SkillArgs) -> Result<()> {
    if args.print {
        return print(SKILL);
    }
    let is_wanted = |agent: &&Agent| match &args.agents[..] {
        [] => {
            (agent.global)().is_some_and(|folder| folder.is_dir())
                || !args.global && Path::new(agent.project).is_dir()
        }
        names => names.iter().any(|name| name == agent.name),
    };
    let mut agents: Vec<_> = AGENTS.iter().filter(is_wanted).collect();
    if agents.is_empty() {
        ensure!(
            !args.global,
            "no agent is set up here; name one with --agent"
        );
        agents = AGENTS.iter().collect();
    }
    let folder = |agent: &Agent| {
        if args.global {
            (agent.global)()
        } else {
            Some(agent.project.into())
        }
    };
    let folders: Option<BTreeSet<PathBuf>> = agents.into_iter().map(folder).collect();
    folders
        .context("there is no home directory")?
        .iter()
        .try_for_each(|folder| install(&folder.join(SKILL_PATH), args.yes))
}

fn install(path: &Path, may_replace: bool) -> Result<()> {
    let shown = path.display();
    match fs::read(path) {
        Ok(present) if present == SKILL.as_bytes() => {
            return print(format!("{shown} is up to date.\n"));
        }
        Ok(_) if !may_replace => {
            let difference = format!("{shown} was edited, or is from another version");
            ensure!(
                io::stdin().is_terminal() && io::stderr().is_terminal(),
                "{difference}; pass --yes to replace it"
            );
            if !Confirm::new()
                .with_prompt(format!("{difference}. Replace it?"))
                .default(false)
                .interact()?
            {
                return print(format!("Kept {shown}.\n"));
            }
        }
        _ => {}
    }
    let written =
        fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, SKILL));
    written.with_context(|| format!("cannot write {shown}"))?;
    print(format!("Installed {shown}.\n"))
}
