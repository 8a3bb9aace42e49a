//! The progress line: on stderr, only on a terminal, and only for a search that is slow.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};

use crate::jev::Client;

const QUIET: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);
const ERASE_LINE: &str = "\r\x1b[K";

/// Dropping it erases the line.
pub(super) struct Progress {
    stop: Sender<()>,
    painter: Option<JoinHandle<()>>,
}

impl Progress {
    pub fn start(client: Option<Arc<Client>>) -> Self {
        let (stop, stopped) = bounded(1);
        let mut painter = None;
        if io::stderr().is_terminal() {
            let spawned = thread::Builder::new().spawn(move || paint(client.as_deref(), &stopped));
            painter = spawned.ok();
        }
        Self { stop, painter }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        if let Some(painter) = self.painter.take() {
            let _ = painter.join();
        }
    }
}

fn paint(client: Option<&Client>, stopped: &Receiver<()>) {
    let started = Instant::now();
    let mut wait = QUIET;
    while stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
        let seconds = started.elapsed().as_secs_f32();
        let _ = write!(
            io::stderr(),
            "{ERASE_LINE}jg: {}, {seconds:.1} s",
            activity(client)
        );
        wait = REFRESH;
    }
    if wait == REFRESH {
        let _ = write!(io::stderr(), "{ERASE_LINE}");
    }
}

/// What a search is doing.
pub(super) fn activity(client: Option<&Client>) -> String {
    match client.map(Client::usage) {
        Some(usage) if usage.requests > 0 => format!(
            "judging: request {}, {}",
            usage.requests, usage.input_tokens
        ),
        _ => "scanning".into(),
    }
}
