//! Threads that watch for the caller to give up: by a signal, or by closing the pipe.

use std::time::Duration;
use std::{io, process, thread};

use signal_hook::consts::{SIGINT, SIGTERM};

use super::exit::Exit;
use crate::cancel::{Cancel, Stop};

/// The report takes a fraction of this. Only a reader that has stopped reading holds it up for longer.
const GRACE: Duration = Duration::from_secs(2);

pub(super) fn signals(cancel: &Cancel) -> io::Result<()> {
    let (wait_for_signal, cancel) = (catch_signals()?, cancel.clone());
    spawn("signals", move || {
        wait_for_signal();
        cancel.raise(Stop::Interrupted);
        thread::sleep(GRACE);
        process::exit(Exit::Interrupted as i32);
    })
}

/// Returns a function that waits for the first.
#[cfg(unix)]
fn catch_signals() -> io::Result<impl FnOnce()> {
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    Ok(move || {
        signals.forever().next();
    })
}

/// On Windows a signal can only set a flag.
#[cfg(windows)]
fn catch_signals() -> io::Result<impl FnOnce()> {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};

    const INTERVAL: Duration = Duration::from_millis(20);
    let has_come = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&has_come))?;
    }
    Ok(move || {
        while !has_come.load(Ordering::Relaxed) {
            thread::sleep(INTERVAL);
        }
    })
}

/// Calls `on_close` if the other end of stdout is closed.
#[cfg(unix)]
pub(super) fn stdout(on_close: impl FnOnce() + Send + 'static) -> io::Result<()> {
    use rustix::event::{PollFd, PollFlags, poll};

    spawn("stdout", move || {
        let stdout = io::stdout();
        let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
        let closed = PollFlags::ERR | PollFlags::HUP;
        if poll(&mut watched, None).is_ok() && watched[0].revents().intersects(closed) {
            on_close();
        }
    })
}

/// Windows tells of a closed pipe only at the next write.
#[cfg(windows)]
pub(super) fn stdout(_on_close: impl FnOnce()) -> io::Result<()> {
    Ok(())
}

fn spawn(name: &str, watch: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new()
        .name(name.into())
        .spawn(watch)
        .map(drop)
}
