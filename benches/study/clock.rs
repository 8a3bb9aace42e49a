//! The *work clock* reads the agent's events. It stops only while plain `jg` searches are all that runs.

use std::collections::HashMap;
use std::time::Duration;

use serde_json::Value;

/// With any of these, `jg` does not search.
const COMMANDS: &[&str] = &[
    "files",
    "auth",
    "doctor",
    "cache",
    "skill",
    "mcp",
    "completions",
    "man",
    "help",
];
const OTHER_OPTIONS: &[&str] = &["-h", "--help", "-V", "--version", "--dry-run"];

#[derive(Default)]
pub struct Clock {
    /// For each running command, whether it is a plain search.
    running: HashMap<String, bool>,
    pub total: Duration,
    pub waiting: Duration,
}

impl Clock {
    /// Moves on to `now`, which counts from the agent's start.
    pub fn advance(&mut self, now: Duration) {
        if !self.running.is_empty() && self.running.values().all(|&is_search| is_search) {
            self.waiting += now.saturating_sub(self.total);
        }
        self.total = self.total.max(now);
    }

    pub fn work(&self) -> Duration {
        self.total - self.waiting
    }

    /// An `error` event ends nothing, since the agent may recover from it.
    pub fn observe(&mut self, event: &Value) {
        let (item, id) = (&event["item"], event["item"]["id"].to_string());
        match event["type"].as_str().unwrap_or_default() {
            "turn.completed" | "turn.failed" => self.running.clear(),
            _ if item["type"] != "command_execution" => {}
            kind if kind == "item.completed" || item["status"] == "cancelled" => {
                self.running.remove(&id);
            }
            "item.started" => {
                _ = self
                    .running
                    .insert(id, item["command"].as_str().is_some_and(is_plain_search))
            }
            _ => {}
        }
    }
}

fn is_plain_search(command: &str) -> bool {
    let Some(words) = shlex::split(command).filter(|_| is_simple(command)) else {
        return false;
    };
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    match (
        words.first().and_then(|program| program.rsplit('/').next()),
        words.get(1..).unwrap_or_default(),
    ) {
        (Some("bash" | "sh" | "zsh"), ["-c" | "-lc", script]) => is_plain_search(script),
        (Some("jg"), arguments @ [first, ..]) => {
            let mut options = arguments.iter().take_while(|word| **word != "--");
            !COMMANDS.contains(first) && !options.any(|word| OTHER_OPTIONS.contains(word))
        }
        _ => false,
    }
}

/// Whether a shell would run just one program for it, with no pipe, list, redirection or substitution.
fn is_simple(command: &str) -> bool {
    let (mut quote, mut chars) = (None, command.trim().chars());
    while let Some(c) = chars.next() {
        match (quote, c) {
            (Some(open), c) if c == open => quote = None,
            (Some('\''), _) => {}
            (_, '\\') => _ = chars.next(),
            (_, '$' | '`') | (None, ';' | '|' | '&' | '<' | '>' | '(' | ')' | '\n') => {
                return false;
            }
            (None, '\'' | '"') => quote = Some(c),
            _ => {}
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// The seconds credited as waiting, when the events come a second apart and the agent then exits.
    fn waiting(events: &[(&str, u8, &str)]) -> u64 {
        let mut clock = Clock::default();
        for (second, (kind, id, command)) in (1..).zip(events) {
            let status = if *kind == "item.updated" {
                "cancelled"
            } else {
                "in_progress"
            };
            clock.observe(&json!({"type": kind, "item": {"id": id, "type": "command_execution", "command": command, "status": status}}));
            clock.advance(Duration::from_secs(second));
        }
        clock.waiting.as_secs()
    }

    #[test]
    fn only_a_plain_search_is_waiting() {
        for command in [
            "jg 'a; b | c'",
            "/bin/bash -lc 'jg \"why?\" src'",
            "/opt/bin/jg -- auth",
            "jg --json q",
        ] {
            assert!(is_plain_search(command), "{command}");
        }
        for command in [
            "jg q | head",
            "jg q; make",
            "bash -lc 'cd a && jg q'",
            "jg \"$(make)\"",
            "jg q > f",
            "jg 'q",
            "X=1 jg q",
            "jg files",
            "jg q --help",
            "jg",
            "rg jg",
        ] {
            assert!(!is_plain_search(command), "{command}");
        }
    }

    #[test]
    fn overlapping_searches_count_once_and_any_other_command_is_work() {
        let (start, end) = ("item.started", "item.completed");
        assert_eq!(
            waiting(&[
                (start, 1, "jg a"),
                (start, 2, "jg b"),
                (end, 1, ""),
                (end, 2, "")
            ]),
            3
        );
        assert_eq!(
            waiting(&[
                (start, 1, "jg a"),
                (start, 2, "make"),
                (end, 2, ""),
                (end, 1, "")
            ]),
            2
        );
    }

    #[test]
    fn a_command_ends_with_its_turn_or_its_cancellation_and_not_on_an_error() {
        for (event, seconds) in [
            ("turn.completed", 1),
            ("turn.failed", 1),
            ("item.updated", 1),
            ("error", 3),
        ] {
            assert_eq!(
                waiting(&[
                    ("item.started", 1, "jg a"),
                    (event, 1, ""),
                    ("other", 9, "")
                ]),
                seconds,
                "{event}"
            );
        }
    }
}
