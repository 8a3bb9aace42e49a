//! Finds the searches in a command that an agent gave to a shell.

/// Whether the command is one search and nothing else: no pipe, list, redirection or substitution.
pub fn is_plain_search(command: &str) -> bool {
    matches!(parts(&script_of(command))[..], [only] if is_search(only))
}

/// How many searches the command has, whatever else it does.
pub fn count_searches(command: &str) -> usize {
    let script = script_of(command);
    parts(&script)
        .into_iter()
        .filter(|it| is_search(it))
        .count()
}

/// The script of `bash -lc SCRIPT`, and any other command as it is.
fn script_of(command: &str) -> String {
    let words = shlex::split(command).unwrap_or_default();
    match &Vec::from_iter(words.iter().map(String::as_str))[..] {
        [shell, "-c" | "-lc", script] if ["bash", "sh", "zsh"].contains(&name_of(shell)) => {
            script.trim().to_owned()
        }
        _ => command.trim().to_owned(),
    }
}

/// Cuts a script at each mark that makes the shell do more than run one program.
fn parts(script: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut quote = None;
    let mut chars = script.char_indices();
    while let Some((at, c)) = chars.next() {
        match (quote, c) {
            (Some(open), c) if c == open => quote = None,
            (Some('\''), _) => {}
            (_, '\\') => drop(chars.next()),
            (None, '\'' | '"') => quote = Some(c),
            (None, '$' | '`' | ';' | '|' | '&' | '<' | '>' | '(' | ')' | '\n') => {
                parts.push(&script[start..at]);
                start = at + 1;
            }
            // A substitution inside quotes is work too, and leaves the words around it together.
            (Some(_), '$' | '`') => parts.push(""),
            _ => {}
        }
    }
    parts.push(&script[start..]);
    parts
}

fn is_search(part: &str) -> bool {
    let words = shlex::split(part).unwrap_or_default();
    words.first().is_some_and(|it| name_of(it) == "jg") && jg::cli::is_search(&words)
}

fn name_of(program: &str) -> &str {
    program.rsplit('/').next().unwrap_or(program)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_search_by_itself_is_plain() {
        for command in [
            "jg 'a; b | c'",
            "/bin/bash -lc 'jg \"why?\" src'",
            "/opt/bin/jg -- auth",
            "jg --json q",
        ] {
            assert!(is_plain_search(command), "{command}");
        }
        for command in [
            "jg q | head",
            "jg q; make",
            "bash -lc 'cd a && jg q'",
            "jg \"$(make)\"",
            "jg q > f",
            "jg 'q",
            "X=1 jg q",
            "jg --hidden files",
            "jg show Pool.open",
            "jg grep -w open",
            "jg q --help",
            "jg q --dry-run",
            "jg",
            "rg jg",
        ] {
            assert!(!is_plain_search(command), "{command}");
        }
    }

    #[test]
    fn searches_are_counted_and_the_reading_commands_are_not() {
        let command = "bash -lc 'cd a && jg -b q | head; jg show f; jg \"$NAME of it\"'";
        assert_eq!(count_searches(command), 2);
    }
}
