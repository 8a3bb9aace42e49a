//! Finding the secrets in a text, so that they are neither sent nor printed.
//!
//! There is one idea: a secret-like *name*, then a literal *value*, with whatever syntax lies
//! between them. `names` finds the first, `values` grades the second, `trail` leads from one
//! to the other, and `certainty` decides. `shapes` and `logins` add the secrets that need no name.
//!
//! Every step takes time in proportion to the text.

mod assignments;
mod certainty;
mod literals;
mod logins;
mod masking;
mod names;
mod sections;
mod shapes;
mod trail;
mod values;

#[cfg(test)]
mod tests;

pub use masking::{Audience, MASK, Secrets, mask, mask_prose};
pub use sections::FileSecrets;
