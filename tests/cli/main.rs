//! Tests through the real binary, real files and a real loopback server.

mod sandbox;
#[path = "../support/server.rs"]
mod server;

// Built as a test, an example is not also built as a program, and the study's tests need that program.
#[path = "../../benches/study/clock.rs"]
#[expect(dead_code, reason = "only its unit tests run here")]
mod study_clock;

mod auth;
mod bounds;
mod cache;
mod docs;
mod evidence;
mod exact;
mod faults;
mod forms;
mod git;
mod grep;
mod interop;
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
mod snapshots;
mod soak;
mod spending;
mod stages;
mod study;
mod usage;
