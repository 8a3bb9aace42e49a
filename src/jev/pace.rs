//! The *pace* is shared by all workers: a rate limit pauses and spaces them all, and success undoes that.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// After a first rate limit, requests start this far apart. Each later one doubles the spacing.
const FIRST_SPACING: Duration = Duration::from_millis(40);
const MAX_SPACING: Duration = Duration::from_secs(1);

pub(super) struct Pace(Mutex<State>);

struct State {
    /// No request starts before this.
    next_start: Instant,
    paused_until: Instant,
    spacing: Duration,
}

impl Pace {
    pub fn new() -> Self {
        let now = Instant::now();
        Self(Mutex::new(State {
            next_start: now,
            paused_until: now,
            spacing: Duration::ZERO,
        }))
    }

    /// Takes the turn to start a request, or says how long to wait before asking again.
    pub fn take_turn(&self, now: Instant) -> Result<(), Duration> {
        let mut state = self.lock();
        if now < state.next_start {
            return Err(state.next_start - now);
        }
        state.next_start = now + state.spacing;
        Ok(())
    }

    pub fn slow_down(&self, now: Instant, pause: Duration) {
        let mut state = self.lock();
        // Requests that were in flight together are refused together, which is one signal and not many.
        if now >= state.paused_until {
            state.spacing = (state.spacing * 2).clamp(FIRST_SPACING, MAX_SPACING);
        }
        state.paused_until = state.paused_until.max(now + pause);
        state.next_start = state.next_start.max(state.paused_until);
    }

    pub fn speed_up(&self) {
        let mut state = self.lock();
        state.spacing = (state.spacing * 7 / 8).saturating_sub(Duration::from_millis(1));
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_limit_pauses_then_spaces_requests_and_success_ends_that() {
        let (pace, second) = (Pace::new(), Duration::from_secs(1));
        let now = Instant::now();
        pace.slow_down(now, second);
        assert_eq!(pace.take_turn(now), Err(second));
        assert_eq!(pace.take_turn(now + second), Ok(()));
        assert_eq!(pace.take_turn(now + second), Err(FIRST_SPACING));

        (0..20).for_each(|_| pace.speed_up());
        assert_eq!(pace.take_turn(now + 2 * second), Ok(()));
        assert_eq!(pace.take_turn(now + 2 * second), Ok(()));
    }
}
