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
    let parse = |value: String| value.parse().map_err(|error| anyhow!("{name} cannot be {value:?}: {error}"));
    variable(name).map(parse).transpose()
}
