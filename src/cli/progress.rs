//! The progress line: on stderr, only on a terminal, and only for a search that is slow.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::{RecvTimeoutError, Sender, bounded};

use crate::jev::Judge;

const QUIET: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);
const ERASE_LINE: &str = "\r\x1b[K";

/// Dropping it erases the line.
pub(super) struct Progress {
    stop: Sender<()>,
    painter: Option<JoinHandle<()>>,
}

impl Progress {
    pub fn start(judge: Option<Arc<Judge>>) -> Self {
        let ((stop, stopped), started) = (bounded(1), Instant::now());
        let paint = move || {
            let mut wait = QUIET;
            while stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let usage = judge
                    .as_ref()
                    .map(|judge| judge.usage().clone())
                    .filter(|usage| usage.requests > 0);
                let doing = usage.map_or("scanning".into(), |usage| {
                    format!(
                        "judging: request {}, {}",
                        usage.requests, usage.input_tokens
                    )
                });
                let _ = write!(
                    io::stderr(),
                    "{ERASE_LINE}jg: {doing}, {:.1} s",
                    started.elapsed().as_secs_f32()
                );
                wait = REFRESH;
            }
            if wait == REFRESH {
                let _ = write!(io::stderr(), "{ERASE_LINE}");
            }
        };
        Self {
            stop,
            painter: io::stderr()
                .is_terminal()
                .then(|| thread::Builder::new().spawn(paint).ok())
                .flatten(),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        self.painter.take().map(JoinHandle::join);
    }
}
