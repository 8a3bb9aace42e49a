//! A *cancel* is a flag that is raised once, with a reason, and wakes everyone who sleeps on it.

use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;
use std::{io, thread};

use crossbeam_channel::{Receiver, Sender, bounded, select};

/// Why a search was told to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Interrupted,
    TimedOut(Duration),
}

/// Clones share one flag.
#[derive(Clone, Debug)]
pub struct Cancel<Reason = Stop>(Arc<Shared<Reason>>);

#[derive(Debug)]
struct Shared<Reason> {
    raised: AtomicBool,
    reason: OnceLock<Reason>,
    /// Nothing is ever sent. Dropping the sender is what wakes the receivers.
    sender: Mutex<Option<Sender<Infallible>>>,
    receiver: Receiver<Infallible>,
}

impl<Reason> Default for Cancel<Reason> {
    fn default() -> Self {
        let (sender, receiver) = bounded(0);
        let sender = Mutex::new(Some(sender));
        Self(Arc::new(Shared {
            raised: AtomicBool::new(false),
            reason: OnceLock::new(),
            sender,
            receiver,
        }))
    }
}

impl<Reason> Cancel<Reason> {
    /// Raises the flag. The first reason given stands.
    pub fn raise(&self, reason: Reason) {
        self.0.reason.get_or_init(|| reason);
        self.0.raised.store(true, Ordering::Release);
        self.0
            .sender
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
    }

    pub fn is_raised(&self) -> bool {
        self.0.raised.load(Ordering::Acquire)
    }

    pub fn reason(&self) -> Option<&Reason> {
        self.0.reason.get()
    }

    /// A channel that closes when the flag is raised, for use in `select!`.
    pub fn raised(&self) -> &Receiver<Infallible> {
        &self.0.receiver
    }
}

/// Raises [`Stop::TimedOut`] when its time is up, unless it is dropped first.
pub struct Deadline {
    _disarm: Sender<Infallible>,
}

impl Deadline {
    pub fn start(cancel: &Cancel, limit: Duration) -> io::Result<Self> {
        let (disarm, disarmed) = bounded(0);
        let cancel = cancel.clone();
        thread::Builder::new()
            .name("deadline".into())
            .spawn(move || {
                select! {
                    recv(disarmed) -> _ => {}
                    default(limit) => cancel.raise(Stop::TimedOut(limit)),
                }
            })?;
        Ok(Self { _disarm: disarm })
    }
}
