//! Reads environment variables.

use std::fmt::Display;
use std::str::FromStr;

use anyhow::{Result, anyhow};

/// A variable that is set and not blank.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// A variable's value, or an error that names the variable.
pub fn parsed<T: FromStr<Err: Display>>(name: &str) -> Result<Option<T>> {
    let parse = |value: String| {
        value.parse().map_err(|error: T::Err| {
            anyhow!("{name} cannot be {value:?}: {}", in_plain_words(error.to_string()))
        })
    };
    variable(name).map(parse).transpose()
}

/// The standard library's reasons are for programmers.
fn in_plain_words(reason: String) -> String {
    match reason.as_str() {
        "invalid digit found in string" => "give a whole number from 0 up, with no unit".to_owned(),
        "number too large to fit in target type" => "give a smaller number".to_owned(),
        "number would be zero for non-zero type" => "give 1 or more".to_owned(),
        "provided string was not `true` or `false`" => "give true or false".to_owned(),
        _ => reason,
    }
}
