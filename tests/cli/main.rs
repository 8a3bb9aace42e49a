//! Tests through the real binary, real files and a real loopback server.

mod sandbox;
#[path = "../support/server.rs"]
mod server;

mod auth;
mod cache;
mod docs;
mod faults;
mod interop;
mod interrupts;
mod journey;
mod languages;
mod mcp;
mod odd_files;
mod output;
mod providers;
mod ranking;
mod scope;
mod secrets;
mod skill;
mod soak;
mod stages;
mod study;
mod usage;
