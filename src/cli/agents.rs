//! The coding agents that `jg skill` knows, and where each looks for skills.

use std::path::PathBuf;

use super::folders;

/// The folder that all of them but Claude Code read, in a project and in the home directory.
const SHARED: &str = ".agents";

pub(super) struct Agent {
    pub name: &'static str,
    /// Where it keeps its settings. If that exists, it is set up here.
    pub settings: fn() -> Option<PathBuf>,
    /// Its folder in a project.
    pub project: &'static str,
}

pub(super) const AGENTS: &[Agent] = &[
    Agent {
        name: "claude-code",
        settings: || folders::from_variable("CLAUDE_CONFIG_DIR").or(in_home(".claude")),
        project: ".claude",
    },
    Agent::sharing("codex", || {
        folders::from_variable("CODEX_HOME").or(in_home(".codex"))
    }),
    Agent::sharing("opencode", || {
        Some(folders::config_home()?.join("opencode"))
    }),
    Agent::sharing("cursor", || in_home(".cursor")),
    Agent::sharing("gemini-cli", || in_home(".gemini")),
    Agent::sharing("github-copilot", || in_home(".copilot")),
];

impl Agent {
    const fn sharing(name: &'static str, settings: fn() -> Option<PathBuf>) -> Self {
        Self {
            name,
            settings,
            project: SHARED,
        }
    }

    /// Its folder for every project.
    pub fn global(&self) -> Option<PathBuf> {
        if self.project == SHARED {
            in_home(SHARED)
        } else {
            (self.settings)()
        }
    }
}

fn in_home(folder: &str) -> Option<PathBuf> {
    Some(folders::home()?.join(folder))
}
