//! A client for Jev, the classifier that answers yes/no questions about items with a probability.
//!
//! It knows providers, the wire format, retries, pacing and the answer cache, and nothing of code search.

mod cache;
mod capacity;
mod client;
mod dialect;
mod failure;
mod pace;
mod pending;
mod provider;
mod trace;
mod transport;
mod version;
mod wire;

pub use cache::{Cache, CacheState, CacheTrouble, Remembered};
pub use capacity::MIN_CAPACITY;
pub use client::{Client, ClientSettings, Usage};
pub use failure::{Failure, Fault};
pub use pending::{Answered, Outcome};
pub use provider::{Endpoint, EndpointError, Key, Limits, PROVIDERS, Provider};
pub use trace::Trace;
pub use wire::{Answers, Batch, Criterion, Item, Probability};
