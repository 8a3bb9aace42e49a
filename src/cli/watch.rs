//! Threads that watch for the caller to give up: by a signal, or by closing the pipe.

use std::time::Duration;
use std::{io, process, thread};

use rustix::event::{PollFd, PollFlags, poll};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::exit::Exit;
use crate::cancel::{Cancel, Stop};

/// The report takes a fraction of this. Only a reader that has stopped reading holds it up for longer.
const GRACE: Duration = Duration::from_secs(2);

pub(super) fn signals(cancel: &Cancel) -> io::Result<()> {
    let (mut signals, cancel) = (Signals::new([SIGINT, SIGTERM])?, cancel.clone());
    let watch = move || {
        signals.forever().next();
        cancel.raise(Stop::Interrupted);
        thread::sleep(GRACE);
        process::exit(Exit::Interrupted as i32);
    };
    thread::Builder::new()
        .name("signals".into())
        .spawn(watch)
        .map(drop)
}

/// Calls `on_close` if the other end of stdout is closed.
pub(super) fn stdout(on_close: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let watch = move || {
        let stdout = io::stdout();
        let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
        if poll(&mut watched, None).is_ok()
            && watched[0]
                .revents()
                .intersects(PollFlags::ERR | PollFlags::HUP)
        {
            on_close();
        }
    };
    thread::Builder::new()
        .name("stdout".into())
        .spawn(watch)
        .map(drop)
}
