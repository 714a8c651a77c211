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
        _ => match text.lines().nth(line - 1).and_then(lookalike) {
            Some(what) => format!("it holds {what}, so type that again as a plain one ({message})"),
            None => message.to_owned(),
        },
    };
    (line, reason)
}

/// What word processors and web pages put in text that is pasted from them.
fn lookalike(line: &str) -> Option<&'static str> {
    line.chars().find_map(|character| match character {
        '\u{a0}' | '\u{202f}' => Some("a no-break space"),
        '‘' | '’' | '“' | '”' => Some("a curly quote"),
        _ => None,
    })
}
