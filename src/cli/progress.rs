//! Saying what a slow search is doing.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::{RecvTimeoutError, Sender, bounded};

use super::console;
use crate::jev::Client;

const QUIET: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);
const ERASE_LINE: &str = "\r\x1b[K";

/// Calls a function again and again on a thread of its own. Once it is dropped, no more calls come.
pub(super) struct Ticker {
    stop: Sender<()>,
    /// `None` if no thread could be started. Progress is then not worth an error.
    thread: Option<JoinHandle<()>>,
}

impl Ticker {
    pub fn start(
        first: Duration,
        every: Duration,
        mut tick: impl FnMut() + Send + 'static,
    ) -> Self {
        let (stop, stopped) = bounded(1);
        let spawned = thread::Builder::new().spawn(move || {
            let mut wait = first;
            while stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                tick();
                wait = every;
            }
        });
        Self {
            stop,
            thread: spawned.ok(),
        }
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

/// A line on stderr, if that is a terminal. Dropping the ticker erases it.
pub(super) fn progress_line(client: Option<Arc<Client>>) -> Option<Ticker> {
    let started = Instant::now();
    let mut line = Line { is_drawn: false };
    let draw = move || {
        let seconds = started.elapsed().as_secs_f32();
        line.draw(&format!(
            "jg: {}, {seconds:.1} s",
            activity(client.as_deref())
        ));
    };
    let is_watched = io::stderr().is_terminal() && console::takes_escape_codes();
    is_watched.then(|| Ticker::start(QUIET, REFRESH, draw))
}

struct Line {
    is_drawn: bool,
}

impl Line {
    fn draw(&mut self, text: &str) {
        self.is_drawn = true;
        let _ = write!(io::stderr(), "{ERASE_LINE}{text}");
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        if self.is_drawn {
            self.draw("");
        }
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
