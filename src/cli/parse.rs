//! Reading the command line, where a question and a command's name compete for the first word.

use std::ffi::{OsStr, OsString};

use clap::{Arg, CommandFactory, Parser, Subcommand};

use super::command::{Cli, Command, SHORT_HELP};

pub(super) fn parse(mut words: Vec<OsString>) -> Result<Cli, clap::Error> {
    if words.len() <= 1 || words[1..] == ["-h"] {
        Cli::command()
            .override_help(SHORT_HELP)
            .try_get_matches_from(&words)?;
    }
    if let Some(at) = misplaced_command(&words) {
        words[1..=at].rotate_right(1);
    }
    let Some(at) = words.iter().position(|word| is_question_with_dash(word)) else {
        return Cli::try_parse_from(words);
    };
    // As it stands it may be a flag's value. If that reading fails, a space hides its dash.
    Cli::try_parse_from(&words).or_else(|error| {
        let mut spaced = OsString::from(" ");
        spaced.push(&words[at]);
        words[at] = spaced;
        let cli = Cli::try_parse_from(words).ok();
        cli.filter(|cli| cli.command.is_none()).ok_or(error)
    })
}

/// No flag has a space in its name, so `--force is ignored` is a question. So is `--size=2G fails`,
/// unless `--size` is one of ours.
fn is_question_with_dash(word: &OsStr) -> bool {
    let word = word.to_string_lossy();
    let name = word.split('=').next().unwrap_or_default();
    let is_own_flag = || {
        let command = Cli::command();
        let mut flags = command.get_arguments().filter_map(Arg::get_long);
        flags.any(|flag| name.strip_prefix("--") == Some(flag))
    };
    word.starts_with('-') && word.contains(' ') && !is_own_flag()
}

/// Where a command's name stands after flags, as in `jg --hidden files`. The parser would take it
/// for the question, and with a key that is a paid search.
fn misplaced_command(words: &[OsString]) -> Option<usize> {
    let starts_with_flag = words.get(1)?.as_encoded_bytes().starts_with(b"-");
    if !starts_with_flag {
        return None;
    }
    let mut before_dashes = (1..words.len()).take_while(|&at| words[at] != "--");
    before_dashes.find(|&at| is_command(&words[at]) && is_question(&words[..=at]))
}

fn is_command(word: &OsStr) -> bool {
    word == "help" || word.to_str().is_some_and(Command::has_subcommand)
}

/// Whether the last of `words` is the first that is neither a flag nor a flag's value.
fn is_question(words: &[OsString]) -> bool {
    has_question(words) && !has_question(&words[..words.len() - 1])
}

fn has_question(words: &[OsString]) -> bool {
    let lenient = Cli::command().ignore_errors(true);
    let parsed = lenient.try_get_matches_from(words);
    parsed.is_ok_and(|matches| matches.contains_id("question"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_search(line: &str) -> bool {
        let words = line.split(' ').map(Into::into).collect();
        parse(words).unwrap().command.is_none()
    }

    #[test]
    fn a_commands_name_is_a_question_only_after_two_dashes() {
        assert!(!is_search("jg --hidden files"));
        assert!(!is_search("jg -g man --json files src"));
        assert!(is_search("jg --hidden -- files"));
        assert!(is_search("jg -g files retry"));
        assert!(is_search("jg --hidden retry files"));
    }
}
