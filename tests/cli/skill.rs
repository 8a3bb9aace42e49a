//! `jg skill`.

use crate::sandbox::Sandbox;

const SKILL: &str = include_str!("../../skills/jevgrep/SKILL.md");

#[test]
fn the_skill_goes_where_each_agent_looks() {
    let project = Sandbox::new(&[]);
    assert_eq!(project.jg(&["skill", "--print"]).exits(0).stdout, SKILL);
    for (agent, local, global) in [
        ("claude-code", ".claude", ".claude"),
        ("codex", ".agents", ".agents"),
        ("gemini-cli", ".agents", ".agents"),
    ] {
        project.jg(&["skill", "--agent", agent]).exits(0);
        project
            .jg(&["skill", "--agent", agent, "--global"])
            .exits(0);
        assert_eq!(
            project.read(format!("{local}/skills/jevgrep/SKILL.md")),
            SKILL
        );
        assert_eq!(
            project.read(format!("../home/{global}/skills/jevgrep/SKILL.md")),
            SKILL
        );
    }
    project
        .jg(&["skill", "--agent", "hal"])
        .refuses("claude-code");
}

#[test]
fn with_no_agent_named_it_serves_those_that_are_set_up() {
    let project = Sandbox::new(&[("../home/.claude/settings.json", "{}")]);
    assert_eq!(
        project.jg(&["skill"]).exits(0).stdout,
        "Installed .claude/skills/jevgrep/SKILL.md.\n"
    );
}

#[test]
fn an_edited_copy_is_replaced_only_on_request() {
    let path = ".claude/skills/jevgrep/SKILL.md";
    let project = Sandbox::new(&[(path, "my edits")]);
    project
        .jg(&["skill", "--agent=claude-code"])
        .refuses("--yes");
    assert_eq!(project.read(path), "my edits");
    project
        .jg(&["skill", "--agent=claude-code", "--yes"])
        .exits(0);
    assert_eq!(project.read(path), SKILL);
}

#[test]
fn a_global_install_leaves_no_old_copy_to_shadow_it() {
    let copies = ["agents", "gemini"].map(|it| format!("../home/.{it}/skills/jevgrep/SKILL.md"));
    let project = Sandbox::new(&[(&copies[0], "old"), (&copies[1], "old")]);
    project.jg(&["skill", "--global", "--yes"]).exits(0);
    assert_eq!(copies.map(|path| project.read(path)), [SKILL, SKILL]);
}

#[test]
fn the_skill_is_under_two_kilobytes() {
    assert!(SKILL.len() < 2000, "{}", SKILL.len());
}
