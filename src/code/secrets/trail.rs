//! A *trail* leads from one secret-like name to the literal that it is given.
//!
//! It knows no syntax in particular. It steps over whatever follows the name, notes what assigns
//! and what ends a statement, and counts the other words: the more of them, the looser the tie.

use super::certainty::{Certainty, Secret, Tie, Value, certainty};
use super::literals::{self, Literal, LongWords};
use super::names::{Holds, SecretName};
use super::values::{Look, look};
use crate::lines::{Span, line_around};
use crate::syntax::{Purpose, Region, RegionKind};
use crate::words::{identifiers, leading_identifier};

/// A value starts within this much of its name.
const REACH_BYTES: usize = 160;
/// With more words than this between them, a name and a value only share a line.
const MAX_NEAR_WORDS: usize = 3;

/// Words that lead to a value and say nothing else.
#[rustfmt::skip]
const CONNECTIVES: &[&str] = &[
    "value", "default", "or", "by", "b", "r", "u", "f", "l", "n", "new", "string", "from", "byte",
    "cdata", "basic",
];
/// Where the name is itself a value, as in `name: DB_PASSWORD`, its own stands under one of these.
const VALUE_KEYS: &[&str] = &["value", "default", "defaultValue", "string", "example"];
const KEYS_OF_NEXT_ITEM: &[&str] = &["name", "key", "variable"];
/// What an `Authorization` header puts before the secret.
const SCHEMES: &[&str] = &["Basic ", "Bearer ", "Token ", "token ", "Bot "];

/// What counts as a literal where a name stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Setting {
    /// Only a string. A bare word is a variable.
    Code,
    /// A bare word too, even with only a space before it.
    Configuration,
    /// A bare word too, in comments, strings and documents, but most of those are just words.
    Prose,
}

/// The text that follows one name, and what has been seen of it.
pub(super) struct Trail<'a> {
    /// It ends where the value must: for a name inside a string, with that string.
    text: &'a str,
    name: &'a SecretName,
    /// What follows the next name is for that one to find.
    next_name: Span,
    long_words: &'a LongWords,
    setting: Setting,
    /// The name is a string of its own, as in `getenv("DB_PASSWORD")`.
    is_name_quoted: bool,
    at: usize,
    /// The words passed since the name, or since it was assigned to.
    words: usize,
    open_brackets: usize,
    has_colon: bool,
    has_equals: bool,
    /// The last thing passed was `=`, `:` or the like.
    expects_value: bool,
    is_on_next_line: bool,
    secrets: Vec<Secret>,
}

/// Whether a trail goes on after a step.
#[derive(PartialEq, Eq)]
enum Step {
    Continue,
    Stop,
}

impl<'a> Trail<'a> {
    pub fn new(
        text: &'a str,
        name: &'a SecretName,
        next_name: Option<Span>,
        purpose: Purpose,
        region: Option<&Region>,
        long_words: &'a LongWords,
    ) -> Self {
        let closing_quote = literals::quote_length(&text[name.span.end..]);
        let at = name.span.end + closing_quote.unwrap_or(0);
        // A name that is a whole string is back in code after it.
        let region = region.filter(|region| at < region.span.end || closing_quote.is_none());
        let (setting, end) = match (purpose, region) {
            (_, Some(region)) if region.kind == RegionKind::String => {
                (Setting::Prose, region.span.end)
            }
            (Purpose::Prose | Purpose::Data, _) | (_, Some(_)) => (Setting::Prose, text.len()),
            (Purpose::Code, None) => (Setting::Code, text.len()),
            _ => (Setting::Configuration, text.len()),
        };
        Self {
            text: &text[..end],
            name,
            next_name: next_name.unwrap_or(text.len()..text.len()),
            long_words,
            setting,
            is_name_quoted: closing_quote.is_some(),
            at,
            words: 0,
            open_brackets: 0,
            has_colon: false,
            has_equals: false,
            expects_value: false,
            is_on_next_line: false,
            secrets: Vec::new(),
        }
    }

    pub fn follow(mut self) -> Vec<Secret> {
        self.walk();
        if self.secrets.is_empty()
            && self.name.holds >= Holds::Token
            && let Some(key_end) = self.value_key_below()
        {
            self.restart_at(key_end);
            self.walk();
        }
        self.secrets
    }

    fn walk(&mut self) {
        let limit = (self.at + REACH_BYTES).min(self.text.len());
        while self.at < limit && self.at <= self.next_name.start && self.step() == Step::Continue {}
    }

    fn step(&mut self) -> Step {
        let rest = &self.text[self.at..];
        let Some(c) = rest.chars().next() else {
            return Step::Stop;
        };
        match c {
            ' ' | '\t' => self.advance(1),
            '\n' | '\r' => self.pass_line_end(),
            _ if literals::quote_length(rest).is_some() => self.read_string(),
            _ if self.starts_bare_word(rest) => self.read_bare_word(),
            _ if self.is_on_next_line => Step::Stop,
            _ if c.is_alphanumeric() || c == '_' => self.pass_word(leading_identifier(rest)),
            _ => self.pass_punctuation(c, rest),
        }
    }

    fn advance(&mut self, bytes: usize) -> Step {
        self.at += bytes;
        Step::Continue
    }

    fn pass_line_end(&mut self) -> Step {
        let before = self.text[..self.at].trim_end_matches([' ', '\t']);
        let next_line = self.text[self.at + 1..].trim_start_matches([' ', '\t']);
        let leads_on = before.ends_with([':', '|', '>', '-', '\\'])
            || before.ends_with(['=', '(', ',']) && literals::quote_length(next_line).is_some();
        if !leads_on || self.is_on_next_line || self.words > 0 && self.open_brackets == 0 {
            return Step::Stop;
        }
        self.is_on_next_line = true;
        self.advance(1)
    }

    fn pass_word(&mut self, word: &str) -> Step {
        // What looks like code may be a kind of string that the lexicon does not know.
        if self.expects_value && self.words == 0 && look(word) >= Look::Strong {
            self.grade(&literals::word_at(self.text, self.at), Certainty::Plausible);
        }
        if !CONNECTIVES.iter().any(|it| word.eq_ignore_ascii_case(it)) {
            self.words += 1;
        }
        self.expects_value = false;
        self.advance(word.len())
    }

    fn pass_punctuation(&mut self, c: char, rest: &str) -> Step {
        let was_expecting = std::mem::take(&mut self.expects_value);
        match c {
            '=' => return self.pass_equals(rest),
            // The default of `${PASSWORD:-…}`.
            ':' if rest.starts_with(":-") => {
                self.expects_value = true;
                self.at += 1;
            }
            ':' if self.is_name_quoted && self.words > 0 => return Step::Stop,
            ':' => {
                self.has_colon = true;
                self.expects_value = true;
            }
            // The end of a tag, or of YAML's mark for a block.
            '>' if !self.text[..self.at].ends_with(['-', '/']) => {
                if self.before_name().ends_with('<') {
                    self.words = 0;
                }
                self.expects_value = true;
            }
            // Markdown's `**Password:** …`.
            '*' if rest.starts_with("**") => {
                self.expects_value = was_expecting;
                self.at += 1;
            }
            '|' | '-' | '\\' => self.expects_value = was_expecting,
            '(' | '[' => self.open_brackets += 1,
            ')' | ']' if self.open_brackets > 0 => self.open_brackets -= 1,
            ')' | ']' if !self.is_name_quoted => self.words += MAX_NEAR_WORDS,
            ',' if self.is_first_argument() => {}
            ',' if self.open_brackets > 0 || self.is_name_quoted && !self.has_colon => {
                self.words += 1
            }
            // The accessors of a C# property stand before its value.
            '{' if rest[1..].trim_start_matches(' ').starts_with("get;") => {
                let accessors = rest.bytes().take(REACH_BYTES).position(|byte| byte == b'}');
                // No trail passes a blank line, so that a file can be searched in sections.
                self.at += accessors
                    .filter(|&end| !rest[..end].contains("\n\n"))
                    .unwrap_or(0);
            }
            // `hasPassword ? "a" : "b"` only tests it. `??` and `?:` give it a default.
            '?' if rest.starts_with("? ")
                && self.text[..self.at].ends_with(' ')
                && !self.has_equals =>
            {
                return Step::Stop;
            }
            ',' | ';' | '{' | '}' | '<' | '#' => return Step::Stop,
            _ => {}
        }
        self.advance(c.len_utf8())
    }

    fn pass_equals(&mut self, rest: &str) -> Step {
        let is_type_before = !self.is_name_quoted && (self.words <= 1 || self.has_colon);
        if !self.has_equals && self.open_brackets == 0 && (self.words == 0 || is_type_before) {
            self.words = 0;
        } else if self.open_brackets == 0 {
            // Some other name is being assigned to.
            return Step::Stop;
        }
        self.has_equals = true;
        self.expects_value = true;
        let operator = ["===", "==", "=>"].iter().find(|it| rest.starts_with(**it));
        self.advance(operator.map_or(1, |operator| operator.len()))
    }

    fn read_string(&mut self) -> Step {
        let Some(mut literal) = literals::string_at(self.text, self.at) else {
            // In code this may be a lifetime, and in prose an apostrophe.
            return self.advance(1);
        };
        let content = &self.text[literal.content.clone()];
        let scheme = SCHEMES.iter().find(|scheme| content.starts_with(**scheme));
        literal.content.start += scheme.map_or(0, |scheme| scheme.len());

        // `form["password1"]` looks a value up, and `password: "hint": …` is the next key.
        let before = self.text[..self.at].strip_suffix('[');
        let is_index = before.is_some_and(|it| it.ends_with(|c: char| c.is_alphanumeric()));
        if self.text[literal.end..].starts_with(':') && self.open_brackets == 0 {
            return Step::Stop;
        }
        if !is_index && self.grade(&literal, Certainty::Sure) {
            return Step::Stop;
        }
        self.pass_literal(&literal)
    }

    fn starts_bare_word(&self, rest: &str) -> bool {
        let opens_syntax = rest
            .starts_with(['=', ':', '|', '>', '<', '(', '[', '{', '\\', ';', ','])
            || rest.starts_with("# ")
            || rest.starts_with("- ")
            || rest.starts_with("-\n")
            || rest.starts_with("**");
        match self.setting {
            Setting::Code => false,
            _ => rest.starts_with(char::is_alphanumeric) || self.expects_value && !opens_syntax,
        }
    }

    fn read_bare_word(&mut self) -> Step {
        let rest = &self.text[self.at..];
        let identifier = leading_identifier(&rest[..rest.floor_char_boundary(REACH_BYTES)]);
        let after = &rest[identifier.len()..];
        let is_key =
            after.starts_with(": ") || after.starts_with(":\n") || after.starts_with("=\"");
        if is_key && self.is_on_next_line {
            return Step::Stop;
        }
        let is_connective = CONNECTIVES
            .iter()
            .any(|it| identifier.eq_ignore_ascii_case(it))
            && after.starts_with([' ', '=', '"', '\'', '[']);
        if is_key || is_connective || !self.expects_value && after.starts_with('=') {
            return self.pass_word(identifier);
        }

        let literal = literals::word_at(self.text, self.at);
        if literal.content.is_empty() || self.runs_into_next_assignment(&literal) {
            return Step::Stop;
        }
        // In prose, this is code that is being quoted: `password = newPassword1`.
        let names_a_variable = self.setting == Setting::Prose
            && literal.content.len() == identifier.len()
            && identifier.contains("assword")
            && identifier.starts_with(char::is_lowercase);
        let at_most = if names_a_variable {
            Certainty::Plausible
        } else {
            Certainty::Sure
        };
        if self.grade(&literal, at_most) {
            self.doubt_rest_of_line(literal.end);
            return Step::Stop;
        }
        self.pass_literal(&literal)
    }

    fn pass_literal(&mut self, literal: &Literal) -> Step {
        self.words += 1;
        self.expects_value = false;
        self.at = literal.end;
        if self.is_on_next_line {
            Step::Stop
        } else {
            Step::Continue
        }
    }

    /// Records `literal` if it is a secret. Returns whether the search for one is over.
    fn grade(&mut self, literal: &Literal, at_most: Certainty) -> bool {
        let look = look(&self.text[literal.content.clone()]);
        let value = Value {
            tie: self.tie(literal, look),
            is_quoted: literal.is_quoted,
            bytes: literal.content.len(),
            look,
        };
        let Some(certainty) = certainty(self.name, &value) else {
            return false;
        };
        self.secrets.push(Secret {
            span: self.long_words.whole_span(self.text, literal),
            certainty: certainty.min(at_most),
        });
        // A first argument may be only the user, and a first word only a type.
        self.open_brackets == 0 && (look > Look::Word || self.setting == Setting::Configuration)
    }

    fn tie(&self, literal: &Literal, look: Look) -> Tie {
        let is_flag = self.text[self.name.span.clone()].starts_with('-');
        let is_introduced = literal.is_quoted
            || self.expects_value
            || is_flag
            || self.setting == Setting::Configuration && self.opens_its_line();
        // "Password: reset fails" is a sentence, and `password=postgres` is not.
        let is_in_sentence = self.setting == Setting::Prose
            && look == Look::Word
            && !literal.is_quoted
            && !self.has_equals
            && !self.rest_of_line(literal.end).trim().is_empty();
        match self.words {
            0 if is_introduced && !is_in_sentence => Tie::Direct,
            0..=MAX_NEAR_WORDS => Tie::Near,
            _ => Tie::Far,
        }
    }

    /// In YAML and INI files, a value may go on after a space: `password: correct horse`.
    fn doubt_rest_of_line(&mut self, from: usize) {
        let has_spaced_joint = self.text[self.name.span.end..from].contains([' ', '\t']);
        if self.setting != Setting::Configuration
            || !has_spaced_joint
            || !self.expects_value
            || !self.opens_its_line()
        {
            return;
        }
        let rest = self.rest_of_line(from);
        let value = rest.split(" #").next().unwrap_or_default().trim_end();
        if value.starts_with(' ') {
            self.secrets.push(Secret {
                span: from..from + value.len(),
                certainty: Certainty::Plausible,
            });
        }
    }

    /// Whether a word takes in the next name, and so is not this one's value.
    fn runs_into_next_assignment(&self, word: &Literal) -> bool {
        let after_next = self.text.get(self.next_name.end..).unwrap_or_default();
        self.next_name.start < word.end && (self.words > 0 || after_next.starts_with(['=', ':']))
    }

    /// Where a key such as `value:` or `<value>` ends, in the item that this name is a part of.
    fn value_key_below(&self) -> Option<usize> {
        let start = self.name.span.end;
        let end = (start + REACH_BYTES)
            .min(self.next_name.start)
            .min(self.text.len());
        let near = self.text.get(start..self.text.floor_char_boundary(end))?;
        let ends_item = near.find("\n\n").or(near.find('}')).unwrap_or(near.len());
        for span in identifiers(&near[..ends_item]) {
            let before = &near[..span.start];
            let after = near[span.end..].trim_start_matches(['"', '\'', ' ']);
            let is_key =
                after.starts_with([':', '=']) || after.starts_with('>') && before.ends_with('<');
            let word = &near[span.clone()];
            if !is_key {
                continue;
            } else if VALUE_KEYS.iter().any(|key| word.eq_ignore_ascii_case(key)) {
                return Some(start + near.len() - after.len());
            } else if KEYS_OF_NEXT_ITEM
                .iter()
                .any(|key| word.eq_ignore_ascii_case(key))
            {
                break;
            }
        }
        None
    }

    /// Goes on after a value's key, but only if the name labels an item. Otherwise `value` is just
    /// the next variable.
    fn restart_at(&mut self, key_end: usize) {
        let after_name = self.rest_of_line(self.name.span.end).trim();
        let labels_item = self.is_name_quoted
            || after_name.starts_with('<')
            || self.setting != Setting::Code && matches!(after_name, "" | ":")
            || after_name == ": {";
        self.at = if labels_item {
            key_end
        } else {
            self.text.len()
        };
        self.words = 0;
        self.open_brackets = 0;
        self.has_colon = false;
        self.has_equals = false;
        self.is_on_next_line = false;
    }

    /// Whether this is the comma of `define("DB_PASSWORD", …)`.
    fn is_first_argument(&self) -> bool {
        let before_quote = self
            .before_name()
            .trim_end_matches(|c: char| !"\"'`(".contains(c));
        let before_string = before_quote
            .trim_end_matches(['"', '\'', '`', '\\'])
            .trim_end();
        let takes_next_name = self.next_name.start < self.at + 4;
        self.is_name_quoted
            && self.words == 0
            && !self.has_colon
            && before_string.ends_with('(')
            && !takes_next_name
    }

    /// Whether at most one word, such as `export` or `ENV`, stands before the name.
    fn opens_its_line(&self) -> bool {
        let before = self.before_name();
        before.split_whitespace().count() <= 1 && !before.contains(['#', '"', '\''])
    }

    fn before_name(&self) -> &'a str {
        let start = self.name.span.start;
        &self.text[line_around(self.text, start, REACH_BYTES).start..start]
    }

    fn rest_of_line(&self, from: usize) -> &'a str {
        let rest = &self.text[from..line_around(self.text, from, REACH_BYTES).end];
        rest.split('\r').next().unwrap_or_default()
    }
}
