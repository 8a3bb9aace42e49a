//! The one harness: a temporary tree and home, and the real binary run in them with nothing inherited.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::server::{Asked, Server};

/// The variable that names the home directory.
pub const HOME: &str = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
pub const KEY: &str = "test-key-7f3a";
pub const QUESTION: &str = "where is the retry delay computed";
pub const RETRY: &str = "\
class Backoff:
    \"\"\"Waits longer each time.\"\"\"

    def retry_delay(self, attempt):
        return min(60, 2 ** attempt)  # NEEDLE

    def reset(self):
        self.attempt = 0
";

pub struct Sandbox {
    folder: TempDir,
    pub binary: PathBuf,
    variables: Vec<(String, String)>,
}

impl Sandbox {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let sandbox = Self {
            folder: TempDir::new().unwrap(),
            binary: env!("CARGO_BIN_EXE_jg").into(),
            variables: Vec::new(),
        };
        [sandbox.tree(), sandbox.home()]
            .iter()
            .for_each(|folder| fs::create_dir(folder).unwrap());
        files
            .iter()
            .for_each(|(path, text)| sandbox.write(path, text));
        sandbox
    }

    /// A small project in which `src/retry.py` answers [`QUESTION`].
    pub fn project() -> Self {
        Self::new(&[
            ("src/retry.py", RETRY),
            (
                "src/client.py",
                "def send(request):\n    # No retry here.\n    return transport(request)\n",
            ),
            (
                "src/parse.py",
                "def parse(text):\n    return text.split()\n",
            ),
        ])
    }

    /// Adds enough unrelated source that the tree is not judged whole.
    pub fn padded(self) -> Self {
        self.pad("pad/deep", 40, 60);
        self
    }

    /// Writes files of functions that share no word with any test's question, and no shape with each other.
    pub fn pad(&self, directory: &str, files: usize, functions: usize) {
        let mut random = fastrand::Rng::with_seed(files as u64);
        let mut word = move || -> String {
            (0..7)
                .map(|_| char::from(*random.choice(b"bcdfgkmqvxz").unwrap()))
                .collect()
        };
        for file in 0..files {
            let text: String = (0..functions)
                .map(|_| format!("def {}(x):\n    return x.{}() + 1\n\n", word(), word()))
                .collect();
            self.write(format!("{directory}/p{file}.py"), text);
        }
    }

    pub fn tree(&self) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join("tree")
    }

    pub fn home(&self) -> PathBuf {
        self.tree().with_file_name("home")
    }

    /// `path` is relative to the tree, or absolute.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.tree().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.tree().join(path)).unwrap()
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    pub fn judged_by(self, server: &Server) -> Self {
        self.env("JG_PROVIDER", "custom")
            .env("JG_BASE_URL", &server.url)
            .env("JG_MODEL", "jev-test")
            .env("JG_API_KEY", KEY)
    }

    /// Any program, with this sandbox's directory and environment.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        let inherited = std::env::var_os("PATH").unwrap();
        let own = self.binary.parent().map(Path::to_owned);
        let path =
            std::env::join_paths(own.into_iter().chain(std::env::split_paths(&inherited))).unwrap();
        // Without it, Windows opens no socket.
        let system_root = std::env::var_os("SystemRoot").map(|it| ("SystemRoot", it));
        command
            .current_dir(self.tree())
            .env_clear()
            .envs(system_root)
            .env(HOME, self.home())
            .env("PATH", path)
            .envs(self.variables.clone());
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(&self.binary);
        command.args(args);
        command
    }

    pub fn jg(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    pub fn jg_with_stdin(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin
            .write_all(input.as_ref())
            .and_then(|()| stdin.rewind())
            .unwrap();
        Run::of(self.command(args).stdin(stdin))
    }

    /// What `jg` writes when its stdout is a terminal.
    #[cfg(unix)]
    pub fn on_terminal(&self, args: &[&str]) -> String {
        use std::io::Read;

        use rustix::pty;

        let screen = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY).unwrap();
        pty::grantpt(&screen).unwrap();
        pty::unlockpt(&screen).unwrap();
        let name = pty::ptsname(&screen, Vec::new()).unwrap();
        let terminal = fs::File::create(name.to_str().unwrap()).unwrap();
        let child = self.command(args).stdout(terminal).spawn().unwrap();
        let mut written = Vec::new();
        // Linux ends the text with an error, once the other side has closed.
        let _ = fs::File::from(screen).read_to_end(&mut written);
        Run::finish(child).exits(0);
        String::from_utf8(written).unwrap()
    }

    pub fn shell(&self, script: &str) -> Run {
        Run::of(self.program("bash").args(["-eo", "pipefail", "-c", script]))
    }

    /// The JSON report of a search that must exit with `code`, and whose excerpts must be verbatim.
    #[track_caller]
    pub fn search_exiting(&self, code: i32, args: &[&str]) -> Report {
        let report = self.jg(&[&["--json"], args].concat()).exits(code).report();
        report.assert_verbatim(&self.tree());
        report
    }

    #[track_caller]
    pub fn search(&self, args: &[&str]) -> Report {
        self.search_exiting(0, args)
    }

    /// The JSON report of a reading command that must succeed, and whose excerpts must be verbatim.
    #[track_caller]
    pub fn read_json(&self, args: &[&str]) -> Report {
        let args = [&args[..1], &["--json"], &args[1..]].concat();
        let report = self.jg(&args).exits(0).report();
        report.assert_verbatim(&self.tree());
        report
    }

    /// What `jg files --list` names.
    pub fn eligible(&self, args: &[&str]) -> Vec<String> {
        self.jg(&[&["files", "--list"], args].concat())
            .exits(0)
            .stdout
            .lines()
            .map(Into::into)
            .collect()
    }
}

/// A judge that says yes to whatever holds `NEEDLE` or names what does.
pub fn finds_needle(asked: Asked) -> f64 {
    let is_wanted = asked.has("NEEDLE") || asked.has("retry_delay");
    let is_apt = !asked.criterion.starts_with("role_") && asked.criterion != "referenced"
        || asked.criterion == "role_implementation";
    if is_wanted && is_apt { 0.9 } else { 0.1 }
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        Self::finish(command.spawn().unwrap())
    }

    pub fn finish(child: Child) -> Self {
        let Output {
            status,
            stdout,
            stderr,
        } = child.wait_with_output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        let run = Self {
            code: status.code().unwrap_or(-1),
            stdout: text(stdout),
            stderr: text(stderr),
        };
        assert!(
            !run.stderr.contains("panicked") && !run.says(KEY),
            "{run:#?}"
        );
        run
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts exit 1, with nothing on stdout and `cause` on stderr.
    #[track_caller]
    pub fn refuses(self, cause: &str) {
        assert!(
            self.code == 1 && self.stdout.is_empty() && self.stderr.contains(cause),
            "{cause:?}: {self:#?}"
        );
    }

    pub fn says(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }

    pub fn report(&self) -> Report {
        Report(
            serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}")),
        )
    }
}

#[derive(Debug, PartialEq)]
pub struct Report(pub Value);

#[track_caller]
pub fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().expect("a list").iter()
}

pub fn texts<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    each(list)
        .map(|member| member[field].as_str().unwrap())
        .collect()
}

impl Report {
    pub fn paths(&self) -> Vec<&str> {
        texts(&self.0["files"], "path")
    }

    #[track_caller]
    pub fn file(&self, path: &str) -> &Value {
        each(&self.0["files"])
            .find(|file| file["path"] == path)
            .unwrap_or_else(|| panic!("no {path} in {:#}", self.0))
    }

    pub fn declarations(&self) -> impl Iterator<Item = &Value> {
        each(&self.0["files"]).flat_map(|file| each(&file["declarations"]))
    }

    #[track_caller]
    pub fn declaration(&self, name: &str) -> &Value {
        self.declarations()
            .find(|found| found["name"] == name)
            .unwrap_or_else(|| panic!("no {name} in {:#}", self.0))
    }

    /// The names of the declarations, best first whatever their files.
    pub fn names(&self) -> Vec<&str> {
        let mut declarations: Vec<&Value> = self.declarations().collect();
        let score = |found: &Value| found["score"].as_f64().unwrap();
        declarations.sort_by(|a, b| score(b).total_cmp(&score(a)));
        let names = declarations.into_iter().map(|found| &found["name"]);
        names.map(|name| name.as_str().unwrap()).collect()
    }

    #[track_caller]
    pub fn best(&self) -> &str {
        self.names()[0]
    }

    pub fn selected(&self) -> Vec<&str> {
        self.declarations()
            .filter(|found| found["selected"] == true)
            .map(|found| found["name"].as_str().unwrap())
            .collect()
    }

    pub fn source(&self) -> String {
        each(&self.0["files"])
            .flat_map(|file| texts(&file["excerpts"], "text"))
            .collect::<Vec<_>>()
            .join("\n")
    }

    pub fn stat(&self, name: &str) -> u64 {
        self.0["stats"][name].as_u64().unwrap()
    }

    pub fn issues(&self) -> Vec<&str> {
        texts(&self.0["issues"], "kind")
    }

    pub fn warnings(&self) -> Vec<&str> {
        texts(&self.0["warnings"], "kind")
    }

    /// Every excerpt that is not masked equals its place in its file.
    pub fn assert_verbatim(&self, tree: &Path) {
        for file in each(&self.0["files"]) {
            for excerpt in each(&file["excerpts"]).filter(|excerpt| excerpt["masked"] != true) {
                let path = file["path"].as_str().unwrap();
                let Some(bytes) =
                    (!path.contains('\u{fffd}')).then(|| fs::read(tree.join(path)).unwrap())
                else {
                    continue;
                };
                let source = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n");
                let number = |field: &str| excerpt[field].as_u64().unwrap_or(1) as usize;
                let lines = source.split('\n').collect::<Vec<_>>()
                    [number("start") - 1..number("end")]
                    .join("\n");
                let text = excerpt["text"].as_str().unwrap();
                if excerpt["partial"] == true {
                    assert!(
                        lines[number("column") - 1..].starts_with(text),
                        "{path}: {excerpt}"
                    );
                } else {
                    assert!(lines == text, "{path}: {excerpt} is not {lines:?}");
                }
            }
        }
    }
}
