//! Suggests the word that a user probably meant.

use std::ops::Range;

/// A sentence that offers the closest of `choices`, or lists them all if none is close.
pub fn suggest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let choices: Vec<&str> = choices.into_iter().collect();
    let likeness = |choice: &str| strsim::jaro_winkler(&word.to_lowercase(), &choice.to_lowercase());
    match choices.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(closest) if likeness(closest) > 0.8 => format!("Did you mean `{closest}`?"),
        Some(_) => format!("The choices are `{}`.", choices.join("`, `")),
        None => "There are none.".to_owned(),
    }
}

/// The line, counted from 1, on which a span of `text` starts.
pub fn line_of(text: &str, span: &Range<usize>) -> usize {
    text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1
}

/// The line and the reason of a TOML error, with a suggestion for a misspelt key or value.
pub fn explain_toml(text: &str, error: &toml::de::Error) -> (usize, String) {
    let line = error.span().map_or(1, |span| line_of(text, &span));
    let message = error.message().trim();
    // serde writes: unknown field `word`, expected one of `a`, `b`
    let mut quoted = message.split('`').skip(1).step_by(2);
    let reason = match (message.split(' ').take(2).collect::<Vec<_>>().as_slice(), quoted.next()) {
        (["unknown", "field"], Some(word)) => format!("unknown key `{word}`. {}", suggest(word, quoted)),
        (["unknown", "variant"], Some(word)) => format!("unknown value `{word}`. {}", suggest(word, quoted)),
        (["invalid", "type:" | "value:"], _) => {
            wrong_kind(message, error.span().and_then(|span| text.get(span)))
        }
        _ => match text.lines().nth(line - 1).and_then(lookalike) {
            Some(what) => format!("it holds {what}, so type that again as a plain one ({message})"),
            None => message.to_owned(),
        },
    };
    (line, reason)
}

/// serde writes: invalid type: string "30", expected u64. `value` is as it was written, and may be a key, so it is
/// shown only if it is a number or a truth value in quotes.
fn wrong_kind(message: &str, value: Option<&str>) -> String {
    let expected = message.rsplit_once(", expected ").map_or("", |(_, expected)| expected);
    let is_text = message.starts_with("invalid type: string");
    let unquoted = value.filter(|_| is_text).unwrap_or_default().trim_matches(['"', '\'', ' ']);
    let is_whole = unquoted.parse::<u32>().is_ok();
    let (wanted, fits_unquoted) = match expected {
        "u8" | "u16" | "u32" | "u64" | "usize" => ("a whole number from 0 up", is_whole),
        _ if expected.starts_with("a nonzero") => ("a whole number from 1 up", is_whole),
        "f32" | "f64" => ("a number", unquoted.parse::<f64>().is_ok()),
        "a boolean" => ("true or false", matches!(unquoted, "true" | "false")),
        "a string" | "path string" => ("text in quotes", false),
        "a sequence" => ("a list in square brackets", false),
        _ if expected == "a map" || expected.starts_with("struct ") => {
            ("a table, under a heading such as [name]", false)
        }
        _ => return message.to_owned(),
    };
    if fits_unquoted {
        format!("this takes {wanted}, so write {unquoted} without the quotes")
    } else if message.starts_with("invalid value") {
        format!("this number is out of range; give {wanted}")
    } else {
        format!("this takes {wanted}")
    }
}

/// What word processors and web pages put in text that is pasted from them.
fn lookalike(line: &str) -> Option<&'static str> {
    line.chars().find_map(|character| match character {
        '\u{a0}' | '\u{202f}' => Some("a no-break space"),
        '‘' | '’' | '“' | '”' => Some("a curly quote"),
        _ => None,
    })
}
