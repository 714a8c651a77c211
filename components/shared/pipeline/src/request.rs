//! What every front end accepts from a caller.

/// Room for the longest question with every character escaped.
pub const MOST_BODY_BYTES: usize = 256 << 10;
/// The question that a repository's front page answers.
pub const OVERVIEW: &str = "Give me an overview of this repository.";
/// How many earlier turns of its conversation a question is shown.
pub const TURNS: u32 = 6;

const LONGEST_NAME: usize = 200;

/// Refuses what could be no name or id.
pub fn check_name(what: &str, text: &str) -> Result<(), String> {
    if text.chars().count() > LONGEST_NAME || text.contains(char::is_control) {
        return Err(format!("{what} can have up to {LONGEST_NAME} characters, and no control characters"));
    }
    Ok(())
}

/// Forms send a field that was left out as a blank one.
pub fn given(field: &Option<String>) -> Option<&str> {
    field.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

/// The token in an `Authorization` header.
pub fn bearer(header: Option<&str>) -> Result<&str, &'static str> {
    match header.and_then(|value| value.split_once(' ')) {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => Ok(token.trim()),
        _ => Err("this server needs a token; send the header `Authorization: Bearer TOKEN`"),
    }
}

/// Whether an `Origin` header names the server that was called. The scheme is not compared, since a
/// proxy in front may have taken off the TLS.
pub fn is_same_origin(origin: &str, host: &str) -> bool {
    origin.split_once("://").is_some_and(|(_, authority)| authority.eq_ignore_ascii_case(host))
}
