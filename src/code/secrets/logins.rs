//! Passwords that are known by their place, in a URL or among a command's arguments.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use memchr::memmem;

use super::certainty::{Certainty, Secret};
use super::literals;
use super::values::{Look, look};
use crate::lines::{Span, clip, line_around};

/// A user's name and password together are no longer than this.
const MAX_LOGIN_BYTES: usize = 200;
/// A flag is sought this far after its program.
const MAX_COMMAND_BYTES: usize = 400;

/// What documentation writes where the password goes.
const EXAMPLES: &[&str] = &["password", "pass", "passwd", "pwd", "secret"];

/// A program that takes a password under a flag too short to be a secret-like name.
struct Command {
    program: &'static str,
    flags: &'static [&'static str],
    form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// `-p SECRET`
    Apart,
    /// `-pSECRET`. With a space, the next word is something else.
    Joined,
    /// `-u user:SECRET`
    AfterUser,
}

#[rustfmt::skip]
const COMMANDS: &[Command] = &[
    Command { program: "curl", flags: &["-u", "--user", "-U", "--proxy-user"], form: Form::AfterUser },
    Command { program: "mysql", flags: &["-p"], form: Form::Joined },
    Command { program: "mariadb", flags: &["-p"], form: Form::Joined },
    Command { program: "sshpass", flags: &["-p"], form: Form::Apart },
    Command { program: "mongo", flags: &["-p"], form: Form::Apart },
    Command { program: " login", flags: &["-p"], form: Form::Apart },
    Command { program: "redis-cli", flags: &["-a"], form: Form::Apart },
    Command { program: "sqlcmd", flags: &["-P"], form: Form::Apart },
    Command { program: "ldap", flags: &["-w"], form: Form::Apart },
];

static PROGRAMS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let mut builder = AhoCorasick::builder();
    let programs = COMMANDS.iter().map(|command| command.program);
    let finder = builder.match_kind(MatchKind::LeftmostFirst).build(programs);
    finder.expect("a few short constants fit any automaton")
});

pub(super) fn find(text: &str) -> Vec<Secret> {
    let bytes = text.as_bytes();
    let in_urls = memmem::find_iter(bytes, "://").filter_map(|at| in_url(text, at + "://".len()));
    let in_data_sources = memmem::find_iter(bytes, "@tcp(").filter_map(|at| before_host(text, at));
    in_urls
        .chain(in_data_sources)
        .chain(in_commands(text))
        .filter_map(|span| grade(text, span))
        .collect()
}

fn grade(text: &str, span: Span) -> Option<Secret> {
    let password = &text[span.clone()];
    let is_example = EXAMPLES.iter().any(|it| password.eq_ignore_ascii_case(it));
    let certainty = match look(password) {
        Look::Reference => return None,
        _ if is_example => Certainty::Plausible,
        _ => Certainty::Sure,
    };
    Some(Secret { span, certainty })
}

fn ends_login(c: char) -> bool {
    c.is_whitespace() || "\"'`".contains(c)
}

/// The password of `user:password@host`, which stands at `start`. It may hold `/` and `@`.
fn in_url(text: &str, start: usize) -> Option<Span> {
    let near = clip(&text[start..], MAX_LOGIN_BYTES);
    let colon = near.find(|c| ends_login(c) || ":/?".contains(c))?;
    let rest = near[colon..].strip_prefix(':')?.split(ends_login).next()?;
    let first_at = rest.find('@')?;
    let after_digits = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_port = after_digits.starts_with(['/', '?', '#']) || rest[..first_at].contains("://");
    let host_end = rest[first_at..]
        .find(['/', '?', ','])
        .map_or(rest.len(), |at| first_at + at);
    let password_start = start + colon + 1;
    (!is_port).then_some(password_start..password_start + rest[..host_end].rfind('@')?)
}

/// The password of `user:password@tcp(host)`, as Go's MySQL driver takes it.
fn before_host(text: &str, end: usize) -> Option<Span> {
    let from = line_around(text, end, MAX_LOGIN_BYTES).start;
    let stops = |byte: &u8| b":( \t\"'`".contains(byte);
    let colon = from + text.as_bytes()[from..end].iter().rposition(stops)?;
    text[colon..].starts_with(':').then_some(colon + 1..end)
}

fn in_commands(text: &str) -> Vec<Span> {
    let mut passwords = Vec::new();
    let mut programs = PROGRAMS.find_iter(text).peekable();
    while let Some(program) = programs.next() {
        let before = &text[..program.start()];
        let is_directory = before.ends_with('/') && !before.ends_with("bin/");
        if is_directory {
            continue;
        }

        let limit = program.end() + MAX_COMMAND_BYTES;
        let command = &COMMANDS[program.pattern().as_usize()];
        let end = end_of_command(text, program.end(), text.floor_char_boundary(limit));
        passwords.extend(password_argument(&text[..end], program.end(), command));
        // One reading of these arguments is enough, however often they name the program.
        while programs
            .next_if(|next| {
                next.pattern() == program.pattern() && next.end() + MAX_LOGIN_BYTES < end
            })
            .is_some()
        {}
    }
    passwords
}

/// The end of its line, unless that line is continued.
fn end_of_command(text: &str, start: usize, limit: usize) -> usize {
    let line_ends = memchr::memchr_iter(b'\n', &text.as_bytes()[start..limit]);
    let mut line_ends = line_ends.map(|offset| start + offset);
    let end = line_ends.find(|&at| !text[..at].ends_with('\\'));
    end.unwrap_or(limit)
}

fn password_argument(text: &str, start: usize, command: &Command) -> Option<Span> {
    let arguments = memmem::find_iter(&text.as_bytes()[start..], "-").map(|at| start + at);
    let mut flags = arguments.filter(|&at| text[..at].ends_with([' ', '\t', '"', '\'']));
    flags.find_map(|at| {
        let mut known = command.flags.iter();
        let after_flag = known.find_map(|flag| text[at..].strip_prefix(flag))?;
        let value = match command.form {
            Form::Joined => after_flag,
            // `--user-agent` is another flag.
            _ if after_flag.starts_with('-') => return None,
            _ => after_flag.trim_start_matches([' ', '=']),
        };
        let value_start = text.len() - value.len();
        let literal = literals::string_at(text, value_start);
        let mut span = literal
            .unwrap_or_else(|| literals::word_at(text, value_start))
            .content;
        if command.form == Form::AfterUser {
            span.start += text[span.clone()].find(':')? + 1;
        }
        // `docker run --name mysql -p3306:3306` publishes a port.
        let is_port = text[span.clone()]
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b":.".contains(&byte))
            && text[span.clone()].contains(':');
        (!span.is_empty() && !is_port).then_some(span)
    })
}
