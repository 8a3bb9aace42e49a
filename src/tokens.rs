//! A *token* is the unit in which a judge bills its input.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign};

use serde::Serialize;

/// Source code measures 3.1 to 4.6 bytes a token, so this errs towards spending less than planned.
const BYTES_PER_TOKEN: usize = 3;

/// Jev's list price. Output is free.
const USD_PER_TOKEN: f64 = 0.042 / 1e6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Tokens(pub u64);

impl Tokens {
    pub fn estimate(bytes: usize) -> Self {
        Self(bytes.div_ceil(BYTES_PER_TOKEN) as u64)
    }

    pub fn percent(self, share: u64) -> Self {
        Self(self.0.saturating_mul(share) / 100)
    }

    pub fn saturating_sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    pub fn list_price_usd(self) -> f64 {
        self.0 as f64 * USD_PER_TOKEN
    }
}

impl Add for Tokens {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Tokens {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Tokens {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self(0), Add::add)
    }
}

impl fmt::Display for Tokens {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} tokens", self.0)
    }
}
