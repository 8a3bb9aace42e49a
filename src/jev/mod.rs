//! A client for Jev, the classifier that answers yes/no questions about items with a probability.
//!
//! It knows providers, the wire format, retries, pacing and the answer cache, and nothing of code search.

mod cache;
mod failure;
mod judge;
mod pace;
mod provider;
mod trace;
mod transport;
mod wire;

pub use cache::{Cache, CacheState, CacheTrouble};
pub use failure::{Failure, Fault};
pub use judge::{Judge, Outcome, Usage};
pub use provider::{Endpoint, EndpointError, Key, Limits, PROVIDERS, Provider};
pub use trace::Trace;
pub use wire::{Batch, Criterion, Item, Probability};
