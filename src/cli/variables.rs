//! Environment variables, behind a function, so that what is decided from them can be tested.

use std::env;

/// Gives the value of a variable. An empty variable is not set.
pub(super) type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

/// The variables of this process.
pub(super) fn of_process(name: &str) -> Option<String> {
    let value = env::var_os(name)?.to_string_lossy().into_owned();
    (!value.trim().is_empty()).then_some(value)
}

#[cfg(test)]
pub(super) fn of_pairs(pairs: &[(&str, &str)]) -> impl Fn(&str) -> Option<String> {
    move |name| {
        let (_, value) = pairs.iter().find(|(known, _)| *known == name)?;
        Some((*value).to_owned())
    }
}
