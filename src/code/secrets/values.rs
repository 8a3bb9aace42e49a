//! Grades a literal by how much it looks like a secret, whatever it is called.

use crate::words::{is_identifier_char, words};

const MIN_MIXED_BYTES: usize = 6;
const MIN_STRONG_BYTES: usize = 8;
pub(super) const MIN_RANDOM_BYTES: usize = 16;
/// A random value this long is one even if it happens to hold the marks of a template.
const UNMISTAKABLY_RANDOM_BYTES: usize = 32;

/// Words that a number follows in the name of a type or a standard: `Uint8Array`, `sha256`.
#[rustfmt::skip]
const NUMBERED_TERMS: &[&str] = &[
    "int", "uint", "float", "u", "i", "f", "utf", "latin", "base", "sha", "md", "crc", "aes", "rsa",
    "hs", "rs", "es", "ed", "pkcs", "pbkdf", "argon", "oauth", "auth", "x", "ipv", "v", "varchar",
];
#[rustfmt::skip]
const NOT_VALUES: &[&str] = &[
    "null", "nil", "none", "undefined", "true", "false", "yes", "no", "on", "off", "string", "str",
    "text", "required", "optional", "__masked__",
];
#[rustfmt::skip]
const SENTENCE_WORDS: &[&str] = &[
    "a", "an", "the", "be", "is", "are", "was", "has", "must", "not", "at", "of", "to", "in", "for",
    "or", "and", "your", "password", "characters",
];
const TEMPLATE_MARKS: &[&str] = &["${", "{{", "#{", "$(", "%(", "<%", "{%", "<?", "%s"];
const PATTERN_MARKS: &[&str] = &["a-z", "A-Z", "0-9]", ".*", "\\w+", "\\d+", "\\s+", "(?"];

/// Ordered from the least like a secret to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Look {
    /// It stands for a value without being one: `$PASSWORD`, `<token>`, `***`, `/run/secrets/db`.
    Reference,
    /// A word or a name: `postgres`, `Uint8Array`.
    Word,
    /// Letters with digits or signs: `hunter22`.
    Mixed,
    /// What a password policy asks for: `Tr0ub4dor`.
    Strong,
    /// A long number or a UUID, which may as well be a hash or an id.
    Hex,
    Random,
}

pub(super) fn look(value: &str) -> Look {
    if PATTERN_MARKS.iter().any(|mark| value.contains(mark)) || value.contains("://") {
        Look::Reference
    } else if is_hex(value) {
        Look::Hex
    } else if is_random(value) && (value.len() >= UNMISTAKABLY_RANDOM_BYTES || !is_template(value))
    {
        Look::Random
    } else if is_reference(value) {
        Look::Reference
    } else if value.contains(' ') {
        look_of_phrase(value)
    } else {
        look_of_word(value)
    }
}

/// Whether `value` changes between letters, capitals and digits as often as chance does. A name
/// changes once a word, and keeps its words apart with `_`, `-` or the like.
pub(super) fn is_random(value: &str) -> bool {
    if value.len() < MIN_RANDOM_BYTES {
        return false;
    }
    let letters = value.bytes().filter(u8::is_ascii_alphanumeric).count();
    let runs = words(value).count();
    let is_separator = |byte: &u8| b"_-./: ,{}\\%".contains(byte) || !byte.is_ascii();
    let changes = runs.saturating_sub(value.bytes().filter(is_separator).count());
    let letters_per_change = if count_numbers(value) >= 3 { 5 } else { 3 };
    changes >= 6 && letters <= changes * letters_per_change
}

fn is_hex(value: &str) -> bool {
    let digits = value.strip_prefix("0x").unwrap_or(value);
    // A shorter number that is written with `0x` is a mask or an address.
    let least = if digits.len() < value.len() { 2 } else { 1 } * MIN_RANDOM_BYTES;
    digits.len() >= least
        && digits
            .bytes()
            .all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
        && digits.bytes().any(|byte| byte.is_ascii_alphabetic())
        && count_numbers(digits) > 1
}

fn is_reference(value: &str) -> bool {
    let is_stand_in = value.chars().all(|c| "*xX.…•#-_?".contains(c));
    let is_path = ["/", "./", "../", "~/"]
        .iter()
        .any(|it| value.starts_with(it))
        || value.starts_with('@') && value.contains('/') && !value.contains(char::is_numeric);
    let is_version = value.starts_with(['^', '~'])
        && value[1..]
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'.');
    // Between the strings of `"password='" + typed + "'"` stands code.
    let is_between_strings = value.starts_with([' ', '+', ',', ')', '.', '"', '\'']);
    let is_call =
        value.ends_with(['(', '[']) || value.contains(['(', '[']) && value.ends_with([')', ']']);
    is_stand_in
        || is_path
        || is_version
        || is_between_strings
        || is_call
        || is_template(value)
        || value.contains("->")
        || value.contains("::")
        || NOT_VALUES.iter().any(|it| value.eq_ignore_ascii_case(it))
}

/// `$NAME`, `${NAME}`, `{name}`, `%NAME%`, `<name>` and their like.
fn is_template(value: &str) -> bool {
    let is_variable = value
        .strip_prefix(['$', '%', '@', ':', '&', '*'])
        .is_some_and(|name| {
            name.trim_end_matches('%').chars().all(is_identifier_char)
                && !is_mixed_case_with_digit(name)
        });
    is_variable
        || TEMPLATE_MARKS.iter().any(|mark| value.contains(mark))
        || value.contains('{') && value.contains('}')
        || value.starts_with(['<', '[']) && value.ends_with(['>', ']'])
}

fn look_of_phrase(value: &str) -> Look {
    let is_sentence = value.ends_with(['.', ':', '?', ' '])
        || words(value).any(|word| {
            SENTENCE_WORDS
                .iter()
                .any(|it| word.eq_ignore_ascii_case(it))
        });
    // A message in another language has none of those words, but starts as a sentence does.
    let may_be_message = value.starts_with(char::is_uppercase) || !value.is_ascii();
    if is_sentence {
        Look::Reference
    } else if may_be_message || count_numbers(value) == 0 || value.contains(['(', '|', '=']) {
        Look::Word
    } else {
        Look::Mixed
    }
}

fn look_of_word(value: &str) -> Look {
    let has_digit = count_numbers(value) > 0;
    let has_sign = value.contains(['!', '@', '#', '$', '%', '^', '&', '*', '+']);
    if value.len() < MIN_MIXED_BYTES || !has_digit && !has_sign || is_name(value) {
        return Look::Word;
    }
    let has_scattered_digits = count_numbers(value) > 1 && !value.contains(['.', '-', ':', '_']);
    let is_varied =
        is_mixed_case_with_digit(value) || has_digit && has_sign || has_scattered_digits;
    if is_varied && value.len() >= MIN_STRONG_BYTES {
        Look::Strong
    } else if value.is_ascii() {
        Look::Mixed
    } else {
        Look::Word
    }
}

/// Whether a value that has digits or signs still reads as a name in code or settings.
fn is_name(value: &str) -> bool {
    let is_dotted_path = value.contains('.')
        && value.split('.').all(|part| {
            part.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_' || c == '$')
                && part
                    .chars()
                    .all(|c| is_identifier_char(c) || "-@$".contains(c))
        });
    let is_list_of_rules = value.contains('|') && !value.contains(char::is_uppercase);
    let is_plain = value.chars().all(|c| is_identifier_char(c) || c == '-');
    let names_a_field = value.contains(['_', '-']) && value.to_ascii_lowercase().contains("passw");
    is_dotted_path
        || is_list_of_rules
        || is_plain && (names_a_field || has_only_numbered_terms(value))
}

fn has_only_numbered_terms(value: &str) -> bool {
    let mut previous = "";
    for word in words(value) {
        let follows_term = NUMBERED_TERMS
            .iter()
            .any(|it| previous.eq_ignore_ascii_case(it));
        if is_number(word) && !follows_term {
            return false;
        }
        previous = word;
    }
    true
}

fn is_mixed_case_with_digit(value: &str) -> bool {
    [
        u8::is_ascii_uppercase,
        u8::is_ascii_lowercase,
        u8::is_ascii_digit,
    ]
    .iter()
    .all(|is_of_class| value.as_bytes().iter().any(is_of_class))
}

fn count_numbers(value: &str) -> usize {
    words(value).filter(|word| is_number(word)).count()
}

fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
}
