//! Masking: secrets are replaced before any text is sliced, sent or shown. Line numbers are kept.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use crate::lines::Span;
use crate::words::words;

/// What stands in a secret's place. It is a valid identifier and string content, so source still parses.
pub const MASK: &str = "__MASKED__";

/// Tokens that their issuers made recognisable.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?: (?:AKIA|ASIA)[0-9A-Z]{16}
            | (?: gh[pousr]_ | github_pat_ | glpat- | xox[abeprs]- | xapp- | sk- | [sr]k_(?:live|test)_ | whsec_
                | AIza | ya29\. | GOCSPX- | npm_ | pypi- | hf_ | gsk_ | xai- | vck_ | do[opr]_v1_ | shp(?:at|ss)_
                | lin_api_ | AGE-SECRET-KEY- ) [\w-]+
            | (?: eyJ | SG\. ) [\w-]+ \. [\w.-]+
            | hooks\.slack\.com/services/ [\w/]+ )",
    )
});

/// The shortest token of any of those shapes. Shorter matches are names such as `hf_config`.
const MIN_TOKEN_BYTES: usize = 20;

/// A password in a URL, or in the arguments of `curl` or `mysql`.
static LOGIN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#":// [^\s:/@"'`]* : ([^\s/"'`]+) @
         | \ (?:-u|--user) [\ =] ["']? [\w.@-]+ : ([^\s"'`]+)
         | mysql [^\n]{0,120}? \ -p ["']? ([^\s"'`]+)"#,
    )
});

static KEY_HEADER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"PRIVATE\ KEY (?:\ BLOCK)? \ ?----"));

/// The telling part of a name that secrets are assigned to.
static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i) pass | pwd | secret | token | key | credential | auth | bearer | basic")
});

/// What follows it: the rest of the name, perhaps a type, an assignment, and a value. Or a header's value.
static ASSIGNED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"\A (?: [\w.-]* ["'\]]* [\ \t]* (?: :[\w\ &'<>]+ | \ \w+\ )?? (?: := | => | [=:] | ["'], | > )
                  [\ \t]* (?: \(? \n [\ \t]* )? | [\ \t]+ )
              (?: [a-z@]? ["'`] ([^\s"'`]+) ["'`] | ([^\s"'`,;<(){}\[\]] (?: [^\s"'`;<]* [^\s"'`,;<(){}\[\]] )?)
                  (?: ["'`<\n] | \ +\# | \z | ;["'\w] ) )"#,
    )
});

/// Names that are about nothing but secrets. Anything random soon after one is masked, whatever the syntax between.
static SURE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i) passw | secret | token | credential | (?:api|access|account|private|signing|encryption) [_-]? key",
    )
});
const NEARBY_BYTES: usize = 80;

/// How far past a name its value may end.
const ASSIGNMENT_BYTES: usize = 4096;
const MIN_RANDOM_BYTES: usize = 16;
const MIN_PASSWORD_BYTES: usize = 8;

/// The lines of an armoured key are 64 or 70 characters long, and few words reach this.
const MIN_KEY_LINE_BYTES: usize = 24;
/// Room for `DEK-Info` lines before the key, and for quotes and indentation between its lines.
const KEY_GAP_BYTES: usize = 160;

fn pattern(source: &str) -> Regex {
    RegexBuilder::new(source)
        .unicode(false)
        .ignore_whitespace(true)
        .build()
        .expect("the pattern is a constant")
}

pub struct Masked {
    pub text: String,
    /// Where the masks stand in `text`, in order.
    pub masks: Vec<Span>,
}

pub fn mask(text: String) -> Masked {
    let mut secrets: Vec<Span> = tokens(&text)
        .chain(logins(&text))
        .chain(private_keys(&text))
        .chain(assigned(&text))
        .chain(nearby(&text))
        .collect();
    if secrets.is_empty() {
        return Masked {
            text,
            masks: secrets,
        };
    }
    secrets.sort_by_key(|secret| secret.start);
    let (mut masked, mut masks, mut copied) = (String::with_capacity(text.len()), Vec::new(), 0);
    for secret in secrets {
        if secret.start >= copied {
            masked.push_str(&text[copied..secret.start]);
            masks.push(masked.len()..masked.len() + MASK.len());
            masked.push_str(MASK);
        }
        copied = copied.max(secret.end);
    }
    masked.push_str(&text[copied..]);
    Masked {
        text: masked,
        masks,
    }
}

fn tokens(text: &str) -> impl Iterator<Item = Span> {
    TOKEN
        .find_iter(text.as_bytes())
        .map(|found| found.range())
        .filter(|span| {
            let (before, token) = (&text[..span.start], &text[span.clone()]);
            let starts_word =
                !before.ends_with(|c: char| c.is_ascii_alphanumeric()) || before.ends_with("\\n");
            // `npm_config_user_agent` and `sk-learn-compatible-api` are short words all through.
            let is_name = words(token)
                .skip(1)
                .all(|word| word.len() < MIN_RANDOM_BYTES)
                && !is_random(token);
            starts_word && token.len() >= MIN_TOKEN_BYTES && (!is_name || token.starts_with('A'))
        })
}

fn logins(text: &str) -> impl Iterator<Item = Span> {
    let written = LOGIN
        .captures_iter(text.as_bytes())
        .filter_map(|groups| Some(groups.iter().skip(1).flatten().next()?.range()));
    // Go's MySQL driver takes `user:password@tcp(host)`.
    let before_host = memchr::memmem::find_iter(text.as_bytes(), "@tcp(").filter_map(|end| {
        let start = text[..end].rfind(|c: char| c.is_whitespace() || ":\"'`".contains(c))?;
        text[start..].starts_with(':').then_some(start + 1..end)
    });
    written.chain(before_host).filter(|span| {
        let password = text[span.clone()].trim_end_matches(']');
        let is_example = ["password", "pass", "passwd", "pwd"]
            .iter()
            .any(|word| password.eq_ignore_ascii_case(word));
        !is_example && !is_placeholder(password)
    })
}

/// Random values on the line of a sure name, or on the next: `name: DB_PASSWORD` and then `value: …`.
fn nearby(text: &str) -> impl Iterator<Item = Span> {
    let (bytes, mut done) = (text.as_bytes(), 0);
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/_-".contains(byte);
    SURE_NAME.find_iter(bytes).flat_map(move |name| {
        let near = &bytes[name.end()..bytes.len().min(name.end() + NEARBY_BYTES)];
        let limit = name.end()
            + memchr::memchr_iter(b'\n', near)
                .nth(1)
                .unwrap_or(near.len());
        let (mut at, mut found) = (done.max(name.end()), Vec::new());
        while at < limit {
            let span = at..at + bytes[at..].iter().take_while(|byte| is_part(byte)).count();
            at = span.end + 1;
            if span.len() < MIN_RANDOM_BYTES || span.start == name.end() {
                continue;
            }
            // Outside quotes, it takes digits here and there to tell a secret from a terse name.
            let is_quoted = b"\"'`".contains(&bytes[span.start - 1]);
            let numbers = words(&text[span.clone()])
                .filter(|word| word.starts_with(|c: char| c.is_ascii_digit()));
            if bytes.get(span.end) != Some(&b'(')
                && (is_quoted || numbers.count() >= 2)
                && is_random(&text[span.clone()])
            {
                found.push(span);
            }
        }
        done = at;
        found
    })
}

/// The encoded lines after a private key's header. Code that merely names the header has none.
fn private_keys(text: &str) -> impl Iterator<Item = Span> {
    let mut done = 0;
    KEY_HEADER
        .find_iter(text.as_bytes())
        .flat_map(move |header| {
            let (mut lines, mut short_runs, mut last) = (Vec::new(), Vec::new(), header.end());
            if header.start() < done
                || text[..header.start()]
                    .rsplit('-')
                    .next()
                    .is_some_and(|s| s.contains("END "))
            {
                return lines;
            }
            for run in base64_runs(text, header.end()) {
                let content = &text[run.clone()];
                if content == "END" && !lines.is_empty() {
                    lines.append(&mut short_runs);
                }
                if content == "END" || run.start > last + KEY_GAP_BYTES {
                    break;
                }
                if content.len() >= MIN_KEY_LINE_BYTES
                    && (!lines.is_empty() || is_random(content) || content.len() >= 60)
                {
                    last = run.end;
                    lines.push(run);
                    short_runs.clear();
                } else if content.len() >= 4 {
                    short_runs.push(run);
                }
            }
            done = last;
            lines
        })
}

fn base64_runs(text: &str, from: usize) -> impl Iterator<Item = Span> {
    let bytes = text.as_bytes();
    let is_base64 = |at: usize| {
        let escaped = at > 0 && bytes[at - 1] == b'\\' && bytes[at] != b'/';
        !escaped && (bytes[at].is_ascii_alphanumeric() || b"+/=".contains(&bytes[at]))
    };
    let mut end = from;
    std::iter::from_fn(move || {
        let start = (end..bytes.len()).find(|&at| is_base64(at))?;
        end = (start..bytes.len())
            .find(|&at| !is_base64(at))
            .unwrap_or(bytes.len());
        Some(start..end)
    })
}

fn assigned(text: &str) -> impl Iterator<Item = Span> {
    let bytes = text.as_bytes();
    SECRET_NAME.find_iter(bytes).filter_map(move |name| {
        let rest = &bytes[name.end()..bytes.len().min(name.end() + ASSIGNMENT_BYTES)];
        // Finding the groups costs ten times as much as finding that there is no match.
        ASSIGNED
            .find(rest)
            .filter(|found| found.len() > MIN_PASSWORD_BYTES)?;
        let groups = ASSIGNED.captures(rest)?;
        let value = groups.get(1).or(groups.get(2))?;
        let span = name.end() + value.start()..name.end() + value.end();
        let name = text.get(name.start()..span.start)?.to_ascii_lowercase();
        is_secret(&name, text.get(span.clone())?, groups.get(1).is_some()).then_some(span)
    })
}

fn is_secret(name: &str, value: &str, quoted: bool) -> bool {
    let is_code = !quoted
        && (["->", "::", ").", "].", "()"]
            .iter()
            .any(|joint| value.contains(joint))
            || value.starts_with(['&', '*']));
    if is_code
        || is_placeholder(value)
        || value.contains("://")
        || value.contains("\\r\\n")
        || value.starts_with("0x") && value.len() < 34
    {
        return false;
    }
    let has = |class: fn(&u8) -> bool| value.bytes().any(|byte| class(&byte));
    // People choose passwords, so those need not look random: only unlike a name or a sentence.
    let names_password = ["password", "passwd", "pwd"].iter().any(|word| {
        name.strip_prefix(word)
            .is_some_and(|rest| rest.contains([':', '=']) && !rest.contains(char::is_alphabetic))
    });
    let is_snake_case =
        value.contains(['_', '.']) && !(has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase));
    let is_identifier = !quoted
        && (is_snake_case
            || value.contains("pass")
            || value.starts_with("self.")
            || value.starts_with("this."));
    let is_password = names_password && !is_identifier && value.len() >= MIN_PASSWORD_BYTES;
    is_password && has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic) || is_random(value)
}

/// `${PASSWORD}`, `{secret}`, `%s`, `<token>` and their like stand for a value without being one.
fn is_placeholder(value: &str) -> bool {
    let is_variable = value
        .strip_prefix('$')
        .is_some_and(|name| name.bytes().all(|b| b.is_ascii_alphabetic() || b == b'_'));
    is_variable
        || value.contains('{') && value.contains('}')
        || value.contains('<') && value.contains('>') && value.len() < 2 * MIN_RANDOM_BYTES
        || value.starts_with('[')
        || value.starts_with("%(")
        || value == "%s"
        || value.bytes().all(|byte| b"*.x".contains(&byte))
}

/// Whether a long stretch of `value` changes between letters, capitals and digits as often as chance
/// does. Names change once a word, and keep their words apart with `_`, `-`, `.` or `/`.
fn is_random(value: &str) -> bool {
    let (mut letters, mut runs, mut numbers) = (0, 0, 0);
    for word in words(value) {
        letters += word.len();
        runs += 1;
        numbers += usize::from(word.starts_with(|c: char| c.is_ascii_digit()));
    }
    let separators = value.matches(['_', '-', '.', '/', ':']).count();
    let changes = runs - separators.min(runs);
    value.len() >= MIN_RANDOM_BYTES
        && changes >= 6
        && letters <= changes * if numbers >= 3 { 5 } else { 3 }
        || value.len() >= 32
            && numbers > 0
            && value.bytes().all(|byte| byte.is_ascii_hexdigit())
            && runs > 1
}
