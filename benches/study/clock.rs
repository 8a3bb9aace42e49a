//! The *work clock* reads the agent's events. It stops only while plain `jg` searches are all that runs.

use std::collections::HashMap;
use std::time::Duration;

use serde_json::Value;

use crate::shell::is_plain_search;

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
        let item = &event["item"];
        let id = item["id"].to_string();
        match event["type"].as_str().unwrap_or_default() {
            "turn.completed" | "turn.failed" => self.running.clear(),
            _ if item["type"] != "command_execution" => {}
            kind if kind == "item.completed" || item["status"] == "cancelled" => {
                self.running.remove(&id);
            }
            "item.started" => {
                let is_search = item["command"].as_str().is_some_and(is_plain_search);
                self.running.insert(id, is_search);
            }
            _ => {}
        }
    }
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
