//! Tests through the real binary, real files and a real loopback server.
//!
//! Those that need a shell, links, modes, signals or a terminal run only on Unix.

#![cfg_attr(windows, allow(dead_code, unused_imports))]

mod sandbox;
#[path = "../support/server.rs"]
mod server;

// Built as a test, an example is not also built as a program, and the study's tests need that program.
#[cfg(unix)]
#[path = "../../benches/study/shell.rs"]
mod shell;
#[cfg(unix)]
#[path = "../../benches/study/clock.rs"]
#[expect(dead_code, reason = "only its unit tests run here")]
mod study_clock;

#[cfg(unix)]
mod auth;
mod bounds;
mod cache;
#[cfg(unix)]
mod docs;
mod evidence;
mod exact;
mod faults;
mod forms;
#[cfg(unix)]
mod git;
mod grep;
#[cfg(unix)]
mod interop;
#[cfg(unix)]
mod interrupts;
mod journey;
mod languages;
mod mcp;
mod names;
mod odd_files;
mod outline;
mod output;
mod own_source;
mod providers;
mod proxies;
mod quirks;
mod ranking;
mod scope;
mod secrets;
mod show;
mod skill;
mod skips;
#[cfg(unix)]
mod snapshots;
mod soak;
mod spending;
mod stages;
#[cfg(unix)]
mod study;
mod usage;
