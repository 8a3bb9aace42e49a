//! Secrets that show by their shape alone: issuers' tokens, private keys, and random text.

use memchr::memmem;

use super::certainty::{Certainty, Secret};
use super::values::{MIN_RANDOM_BYTES, is_random};
use crate::lines::Span;
use crate::words::words;

/// The shortest token of any known shape. Shorter runs are names such as `hf_config`.
const MIN_TOKEN_BYTES: usize = 20;

/// How the tokens start that their issuers made recognisable.
#[rustfmt::skip]
const TOKEN_PREFIXES: &[&str] = &[
    "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xoxa-", "xoxb-", "xoxe-",
    "xoxp-", "xoxr-", "xoxs-", "xapp-", "sk-", "sk_live_", "sk_test_", "rk_live_", "rk_test_",
    "whsec_", "AIza", "ya29.", "GOCSPX-", "npm_", "pypi-", "hf_", "gsk_", "xai-", "vck_", "doo_v1_",
    "dop_v1_", "dor_v1_", "shpat_", "shpss_", "lin_api_", "AGE-SECRET-KEY-", "SG.",
    "hooks.slack.com/services/",
];
const AWS_PREFIXES: &[&str] = &["AKIA", "ASIA"];
const AWS_KEY_ID_BYTES: usize = 20;
/// `{"`, in Base64.
const JWT_PREFIX: &str = "eyJ";

/// The lines of an armoured key are 64 or 70 characters long, and few words reach this.
const MIN_KEY_LINE_BYTES: usize = 24;
/// Room for `DEK-Info` lines before the key, and for quotes and indentation between its lines.
const KEY_GAP_BYTES: usize = 160;

/// Issuers' tokens, and random text.
pub(super) fn tokens(text: &str) -> Vec<Secret> {
    let mut secrets = Vec::new();
    for run in long_runs(text.as_bytes()) {
        find_in_run(text, run, &mut secrets);
    }
    secrets
}

pub(super) fn private_keys(text: &str) -> Vec<Secret> {
    let lines = private_key_lines(text).into_iter();
    Vec::from_iter(lines.map(|span| Secret {
        span,
        certainty: Certainty::Sure,
    }))
}

/// A table, since a third of the time that masking takes is spent here.
const TOKEN_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.' | b'/' | b'+');
        byte += 1;
    }
    table
};

fn is_token_byte(byte: u8) -> bool {
    TOKEN_BYTES[usize::from(byte)]
}

/// The runs of token bytes that are long enough to be a token. It looks back from the last byte
/// that one would need, and so skips most of ordinary text.
fn long_runs(text: &[u8]) -> impl Iterator<Item = Span> {
    let mut start = 0;
    std::iter::from_fn(move || {
        loop {
            let window = text.get(start..start + MIN_TOKEN_BYTES)?;
            if let Some(gap) = window.iter().rposition(|&byte| !is_token_byte(byte)) {
                start += gap + 1;
                continue;
            }
            let length = text[start..]
                .iter()
                .take_while(|&&byte| is_token_byte(byte))
                .count();
            start += length;
            return Some(start - length..start);
        }
    })
}

/// A token may start a run, or follow a `/` or `.` in it, as it does in a URL.
fn find_in_run(text: &str, mut run: Span, secrets: &mut Vec<Secret>) {
    if text[..run.start].ends_with('\\') {
        run.start += 1;
    }
    let joints = text[run.clone()].match_indices(['/', '.']);
    let later_starts = joints.map(|(offset, _)| run.start + offset + 1);
    let mut done = 0;
    for start in [run.start].into_iter().chain(later_starts) {
        if start >= done
            && let Some(candidate) = known_token(&text[start..run.end])
        {
            done = start + candidate.len();
            if is_issued(candidate) {
                secrets.push(Secret {
                    span: start..done,
                    certainty: Certainty::Sure,
                });
            }
        }
    }
    // Code has few digits in its long names, and this is much the cheaper test.
    let content = &text[run.clone()];
    if content.bytes().any(|byte| byte.is_ascii_digit()) && is_random(content) {
        secrets.push(Secret {
            span: run,
            certainty: Certainty::Plausible,
        });
    }
}

/// As much of `run` as a token with its prefix would take.
fn known_token(run: &str) -> Option<&str> {
    let mut prefixes = TOKEN_PREFIXES
        .iter()
        .chain(AWS_PREFIXES)
        .chain(&[JWT_PREFIX]);
    let prefix = prefixes.find(|prefix| {
        run.as_bytes().first() == prefix.as_bytes().first() && run.starts_with(**prefix)
    })?;
    let ends: &[char] = match *prefix {
        _ if prefix.ends_with('/') => &['.'],
        _ if prefix.ends_with('.') || *prefix == JWT_PREFIX => &['/'],
        _ => &['/', '.'],
    };
    let rest = run[prefix.len()..].split(ends).next()?;
    Some(run[..prefix.len() + rest.len()].trim_end_matches('.'))
}

/// `npm_config_user_agent` and `sk-learn-compatible-api` start as tokens do, but are words all through.
fn is_issued(token: &str) -> bool {
    if AWS_PREFIXES.iter().any(|prefix| token.starts_with(prefix)) {
        let is_upper = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit();
        return token.len() == AWS_KEY_ID_BYTES && token.bytes().all(is_upper);
    }
    let has_long_word = words(token).any(|word| word.len() >= MIN_RANDOM_BYTES);
    // Any other JSON may be in Base64 too, but only a JWT has parts.
    let has_its_parts = !token.starts_with(JWT_PREFIX) || token.contains('.');
    token.len() >= MIN_TOKEN_BYTES && has_its_parts && (has_long_word || is_random(token))
}

/// The encoded lines after each private key's header. Code that merely names the header has none.
fn private_key_lines(text: &str) -> Vec<Span> {
    let mut lines: Vec<Span> = Vec::new();
    for start in memmem::find_iter(text.as_bytes(), "PRIVATE KEY") {
        let after = &text[start + "PRIVATE KEY".len()..];
        let dashes = after.strip_prefix(" BLOCK").unwrap_or(after);
        let dashes = dashes.strip_prefix(' ').unwrap_or(dashes);
        let before = &text[text.floor_char_boundary(start.saturating_sub(KEY_GAP_BYTES))..start];
        let is_footer = before
            .rsplit('-')
            .next()
            .is_some_and(|it| it.contains("END "));
        let is_inside_key = lines.last().is_some_and(|line| start < line.end);
        if dashes.starts_with("----") && !is_footer && !is_inside_key {
            lines.extend(key_lines(text, text.len() - dashes.len()));
        }
    }
    lines
}

fn key_lines(text: &str, header_end: usize) -> Vec<Span> {
    let mut lines = Vec::new();
    // The last line of a key is short, and counts only if the footer follows it.
    let mut short_runs = Vec::new();
    let mut last_end = header_end;
    let mut at = header_end;
    while let Some(run) = base64_run(text.as_bytes(), at..last_end + KEY_GAP_BYTES) {
        at = run.end;
        let content = &text[run.clone()];
        if content == "END" {
            if !lines.is_empty() {
                lines.extend(short_runs.into_iter().filter(|run: &Span| run.len() >= 4));
            }
            break;
        }
        let may_start_key = is_random(content) || content.len() >= 60;
        if content.len() >= MIN_KEY_LINE_BYTES && (may_start_key || !lines.is_empty()) {
            last_end = run.end;
            lines.push(run);
            short_runs.clear();
        } else {
            short_runs.push(run);
        }
    }
    lines
}

/// The first run of Base64 that starts within `starts`. The `n` of `\n` is no part of one.
fn base64_run(text: &[u8], starts: Span) -> Option<Span> {
    let is_base64 = |at: usize| {
        let is_escape = text[at - 1] == b'\\' && text[at] != b'/';
        !is_escape && (text[at].is_ascii_alphanumeric() || b"+/=".contains(&text[at]))
    };
    let start = (starts.start..starts.end.min(text.len())).find(|&at| is_base64(at))?;
    let end = (start..text.len()).find(|&at| !is_base64(at));
    Some(start..end.unwrap_or(text.len()))
}
