//! The coding agents that `jg skill` knows, and where each looks for skills.

use std::path::PathBuf;

use super::folders;

pub(super) struct Agent {
    pub name: &'static str,
    /// Its folder in a project.
    pub project: &'static str,
    /// Its folder for every project, which also shows that it is set up here.
    pub global: fn() -> Option<PathBuf>,
}

#[rustfmt::skip]
pub(super) const AGENTS: &[Agent] = &[
    Agent { name: "claude-code", project: ".claude", global: || folders::from_variable("CLAUDE_CONFIG_DIR").or(in_home(".claude")) },
    Agent { name: "codex", project: ".agents", global: || folders::from_variable("CODEX_HOME").or(in_home(".codex")) },
    Agent { name: "opencode", project: ".agents", global: || Some(folders::config_home()?.join("opencode")) },
    Agent { name: "cursor", project: ".agents", global: || in_home(".cursor") },
    Agent { name: "gemini-cli", project: ".agents", global: || in_home(".gemini") },
    Agent { name: "github-copilot", project: ".agents", global: || in_home(".copilot") },
];

fn in_home(folder: &str) -> Option<PathBuf> {
    Some(folders::home()?.join(folder))
}
