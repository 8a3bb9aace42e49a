//! An alias such as `jev-latest` moves to a new *version* of the model while the old one's answers
//! are cached. The two are not on one scale, so a search keeps to one.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// The version that a search keeps to, as replies name it.
#[derive(Default)]
pub(super) struct Version(Mutex<State>);

#[derive(Default)]
struct State {
    name: Option<String>,
    has_moved: bool,
    has_left_old_answers: bool,
}

impl Version {
    /// Whether a cached answer by the version `name` may be used. The first one decides.
    pub fn takes_cached(&self, name: &str) -> bool {
        self.lock().name.get_or_insert_with(|| name.into()) == name
    }

    /// Whether a new answer may be. The search moves to another version once, and no more.
    pub fn takes_new(&self, name: &str) -> bool {
        let mut state = self.lock();
        if state.name.get_or_insert_with(|| name.into()) == name {
            return true;
        }
        if state.has_moved {
            return false;
        }
        *state = State {
            name: Some(name.into()),
            has_moved: true,
            has_left_old_answers: true,
        };
        true
    }

    /// True once after a move: whatever was answered before must be asked again.
    pub fn take_move(&self) -> bool {
        std::mem::take(&mut self.lock().has_left_old_answers)
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
