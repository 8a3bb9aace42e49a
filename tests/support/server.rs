//! A loopback Jev for tests and benchmarks. It is strict about the wire format and its limits, answers
//! from a script, records every request, and can delay or fail any of them.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

const STATE_TOKENS: usize = 32_768;
const REQUEST_TOKENS: usize = 65_536;
/// What local servers allow, and this is one.
const MAX_QUESTIONS: usize = 64;
/// No test waits longer for anything.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Debug)]
pub struct Request {
    /// From 0, in order of arrival.
    pub number: usize,
    pub at: Instant,
    pub target: String,
    pub headers: HashMap<String, String>,
    pub raw: String,
    pub body: Value,
}

impl Request {
    pub fn questions(&self) -> impl Iterator<Item = Asked<'_>> {
        self.body["questions"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(id, question)| {
                let key = question["instructions"]
                    .as_str()
                    .and_then(|text| text.split("`items.").nth(1)?.split('`').next());
                let criterion = id
                    .rsplit_once('_')
                    .map_or(id.as_str(), |(criterion, _)| criterion);
                Asked {
                    id,
                    criterion,
                    item: &self.body["state"]["items"][key.unwrap_or_default()],
                    state: &self.body["state"],
                }
            })
    }

    /// Jev's reply, without its bill.
    pub fn answered_by(&self, script: impl Fn(Asked) -> f64) -> Value {
        let noul = |asked: Asked| {
            let answer = (script(asked) * 100.0).round() / 100.0;
            (asked.id.to_owned(), json!({"type": "noul", "noul": answer}))
        };
        json!({"model": "loopback", "answers": self.questions().map(noul).collect::<Value>()})
    }

    pub fn asks(&self, criterion: &str) -> bool {
        self.questions().any(|asked| asked.criterion == criterion)
    }
}

/// One question, with the item that it names.
#[derive(Clone, Copy)]
pub struct Asked<'a> {
    id: &'a str,
    pub criterion: &'a str,
    pub item: &'a Value,
    pub state: &'a Value,
}

impl Asked<'_> {
    pub fn field(&self, name: &str) -> &str {
        self.item[name].as_str().unwrap_or_default()
    }

    /// Whether the item holds `text` anywhere.
    pub fn has(&self, text: &str) -> bool {
        self.item.to_string().contains(text)
    }
}

/// What the server does with a request.
pub enum Act {
    Answer,
    Delay(Duration),
    Reply(u16, Vec<(&'static str, String)>, String),
    /// Never answers.
    Stall,
    /// Closes the connection without a word.
    Drop,
    /// Starts a reply that never ends.
    Flood,
}

impl Act {
    pub fn status(status: u16, body: impl ToString) -> Self {
        Self::Reply(status, Vec::new(), body.to_string())
    }

    /// In Jev's own envelope.
    pub fn error(status: u16, kind: &str, message: &str) -> Self {
        Self::status(
            status,
            json!({"detail": {"error_type": kind, "message": message}}),
        )
    }
}

type Script = Box<dyn Fn(Asked) -> f64 + Send + Sync>;
type Faults = Box<dyn Fn(&Request) -> Act + Send + Sync>;

struct Shared {
    script: Script,
    faults: Faults,
    requests: Mutex<Vec<Request>>,
    arrived: Condvar,
    connections: AtomicUsize,
    tokens: AtomicUsize,
    is_stopped: AtomicBool,
}

pub struct Server {
    /// With its `/v1`.
    pub url: String,
    address: std::net::SocketAddr,
    shared: Arc<Shared>,
}

impl Server {
    pub fn start(script: impl Fn(Asked) -> f64 + Send + Sync + 'static) -> Self {
        Self::faulty(script, |_| Act::Answer)
    }

    pub fn faulty(
        script: impl Fn(Asked) -> f64 + Send + Sync + 'static,
        faults: impl Fn(&Request) -> Act + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let shared = Arc::new(Shared {
            script: Box::new(script),
            faults: Box::new(faults),
            requests: Mutex::default(),
            arrived: Condvar::new(),
            connections: AtomicUsize::new(0),
            tokens: AtomicUsize::new(0),
            is_stopped: AtomicBool::new(false),
        });
        let own = Arc::clone(&shared);
        thread::spawn(move || {
            for stream in listener
                .incoming()
                .flatten()
                .take_while(|_| !own.is_stopped.load(Ordering::SeqCst))
            {
                own.connections.fetch_add(1, Ordering::SeqCst);
                let shared = Arc::clone(&own);
                thread::spawn(move || shared.serve(stream));
            }
        });
        Self {
            url: format!("http://{address}/v1"),
            address,
            shared,
        }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.shared.requests.lock().unwrap().clone()
    }

    /// Returns the requests so far, and forgets them.
    pub fn take_requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.shared.requests.lock().unwrap())
    }

    /// Whether any request held `text`.
    pub fn received(&self, text: &str) -> bool {
        self.requests()
            .iter()
            .any(|request| request.raw.contains(text))
    }

    pub fn wait_for(&self, is_awaited: impl Fn(&Request) -> bool) {
        let requests = self.shared.requests.lock().unwrap();
        let waited = self
            .shared
            .arrived
            .wait_timeout_while(requests, PATIENCE, |all| !all.iter().any(&is_awaited));
        assert!(
            !waited.unwrap().1.timed_out(),
            "the awaited request never came"
        );
    }

    pub fn connections(&self) -> usize {
        self.shared.connections.load(Ordering::SeqCst)
    }

    /// What it has billed.
    pub fn tokens(&self) -> usize {
        self.shared.tokens.load(Ordering::SeqCst)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.shared.is_stopped.store(true, Ordering::SeqCst);
        let _ = TcpStream::connect(self.address);
    }
}

impl Shared {
    fn serve(&self, mut stream: TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(2 * PATIENCE))?;
        let mut reader = BufReader::new(stream.try_clone()?);
        while let Some(request) = self.receive(&mut reader)? {
            let (status, headers, body) = match (self.faults)(&request) {
                Act::Answer => self.answer(&request),
                Act::Delay(time) => {
                    thread::sleep(time);
                    self.answer(&request)
                }
                Act::Reply(status, headers, body) => (status, headers, body),
                Act::Stall => return reader.read(&mut [0]).map(drop),
                Act::Drop => return Ok(()),
                Act::Flood => {
                    stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
                    return io::copy(&mut io::repeat(b' ').take(1 << 32), &mut stream).map(drop);
                }
            };
            let headers: String = headers
                .iter()
                .map(|(name, value)| format!("{name}: {value}\r\n"))
                .collect();
            let length = body.len();
            let head = format!(
                "HTTP/1.1 {status} X\r\nContent-Type: application/json\r\nContent-Length: {length}\r\n{headers}\r\n"
            );
            stream.write_all((head + &body).as_bytes())?;
        }
        Ok(())
    }

    fn receive(&self, reader: &mut impl BufRead) -> io::Result<Option<Request>> {
        let mut head = Vec::new();
        while !head.ends_with(b"\r\n\r\n") {
            if reader.read_until(b'\n', &mut head)? == 0 {
                return Ok(None);
            }
        }
        let mut slots = [httparse::EMPTY_HEADER; 32];
        let mut parsed = httparse::Request::new(&mut slots);
        parsed.parse(&head).map_err(io::Error::other)?;
        let header = |header: &httparse::Header| {
            (
                header.name.to_lowercase(),
                String::from_utf8_lossy(header.value).into_owned(),
            )
        };
        let headers: HashMap<_, _> = parsed.headers.iter().map(header).collect();
        let mut raw = String::new();
        reader
            .take(
                headers
                    .get("content-length")
                    .map_or(0, |length| length.parse().unwrap()),
            )
            .read_to_string(&mut raw)?;

        let target = format!("{} {}", parsed.method.unwrap(), parsed.path.unwrap());
        let (body, mut requests) = (
            serde_json::from_str(&raw).unwrap_or_default(),
            self.requests.lock().unwrap(),
        );
        let request = Request {
            number: requests.len(),
            at: Instant::now(),
            target,
            headers,
            raw,
            body,
        };
        requests.push(request.clone());
        self.arrived.notify_all();
        Ok(Some(request))
    }

    fn answer(&self, request: &Request) -> (u16, Vec<(&'static str, String)>, String) {
        let (status, body) = match check(request) {
            Err((status, kind, message)) => (
                status,
                json!({"detail": {"error_type": kind, "message": message}}),
            ),
            Ok(tokens) => {
                self.tokens.fetch_add(tokens, Ordering::SeqCst);
                let mut reply = request.answered_by(&self.script);
                reply["usage"] = json!({"input_tokens": tokens, "output_tokens": 20});
                (200, reply)
            }
        };
        (
            status,
            vec![("x-typesafe-request-id", format!("req_{}", request.number))],
            body.to_string(),
        )
    }
}

/// A sound request's tokens, or the refusal that Jev would give.
fn check(request: &Request) -> Result<usize, (u16, &'static str, &'static str)> {
    let require = |holds: bool, refusal| if holds { Ok(()) } else { Err(refusal) };
    let invalid = (400, "api_usage_error", "Invalid request.");
    let body = &request.body;
    require(
        request.target == "POST /v1/systemone",
        (404, "not_found", "No such route."),
    )?;
    require(
        request.headers.contains_key("user-agent"),
        (403, "firewall", "No user agent."),
    )?;
    require(
        request
            .headers
            .get("content-type")
            .is_some_and(|kind| kind.starts_with("application/json")),
        invalid,
    )?;
    require(
        !request.headers.contains_key("content-encoding"),
        (415, "api_usage_error", "Send it uncompressed."),
    )?;
    require(
        body.as_object().is_some_and(|keys| keys.len() == 3) && body["model"].is_string(),
        invalid,
    )?;
    let questions = body["questions"]
        .as_object()
        .filter(|questions| !questions.is_empty() && !body["state"].is_null());
    let questions = questions.ok_or((422, "missing", "Field required"))?;
    require(
        questions.len() <= MAX_QUESTIONS,
        (413, "api_usage_error", "Too many questions."),
    )?;
    require(
        questions
            .values()
            .all(|question| question["type"] == "noul" && !question["instructions"].is_null()),
        invalid,
    )?;
    let is_item = |asked: Asked| {
        ["directory", "file", "declaration"].contains(&asked.field("kind"))
            && !asked.field("path").starts_with(['/'])
    };
    require(
        request.questions().all(is_item),
        (
            400,
            "api_usage_error",
            "Each question must name an item with a relative path.",
        ),
    )?;

    let (state, costs) = (
        tokens(&body["state"]),
        questions
            .values()
            .map(|question| 5 + tokens(&question["instructions"])),
    );
    let total = state + costs.clone().sum::<usize>();
    require(
        state + costs.max().unwrap_or(0) <= STATE_TOKENS && total <= REQUEST_TOKENS,
        (400, "max_tokens_exceeded", ""),
    )?;
    Ok(259 + total)
}

/// The published formula, at 3.3 bytes a token.
fn tokens(value: &Value) -> usize {
    let text = |text: &str| (text.len() * 10).div_ceil(33);
    2 + match value {
        Value::Object(members) => members
            .iter()
            .map(|(key, value)| text(key) + 4 + tokens(value))
            .sum(),
        Value::Array(values) => values.iter().map(|value| 1 + tokens(value)).sum(),
        other => text(other.as_str().unwrap_or("0")),
    }
}
