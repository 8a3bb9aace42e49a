//! A client for Jev, the classifier that answers yes/no questions about items with a probability.
//!
//! It knows providers, the wire format, retries, pacing and the answer cache, and nothing of code search.

mod cache;
mod client;
mod failure;
mod pace;
mod provider;
mod trace;
mod transport;
mod wire;

pub use cache::{Cache, CacheState, CacheTrouble};
pub use client::{Client, ClientSettings, Outcome, Usage};
pub use failure::{Failure, Fault};
pub use provider::{Endpoint, EndpointError, Key, Limits, PROVIDERS, Provider};
pub use trace::Trace;
pub use wire::{Answers, Batch, Criterion, Item, Probability};
