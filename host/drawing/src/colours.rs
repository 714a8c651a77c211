//! Says which parts of a text are comments, strings, keywords and so on, by the grammars that `bat` uses.

use std::sync::LazyLock;
use std::time::Instant;

use serde::Deserialize;
use syntect::easy::ScopeRegionIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxReference, SyntaxSet};
use utoipa::ToSchema;

/// A longer line is most likely generated, and could take a grammar a long time.
const LONGEST_LINE: usize = 1_000;

/// The first that fits any scope of a part decides its class, the innermost scope first.
const CLASSES: [(&str, &str); 19] = [
    ("comment", "comment"),
    ("string", "string"),
    ("markup.raw", "string"),
    ("constant.character", "string"),
    ("constant.numeric", "number"),
    ("constant.language", "number"),
    ("keyword.operator.logical.python", "keyword"),
    ("keyword.operator.word", "keyword"),
    ("keyword.operator", ""),
    ("keyword", "keyword"),
    ("storage", "keyword"),
    ("variable.language", "keyword"),
    ("entity.name.function", "call"),
    ("variable.function", "call"),
    ("support.function", "call"),
    ("entity", "type"),
    ("support.type", "type"),
    ("support.class", "type"),
    ("markup.heading", "type"),
];

/// The index's names of languages that the grammars know by another.
const OTHER_NAMES: [(&str, &str); 9] = [
    ("text", "txt"),
    ("csharp", "cs"),
    ("objc", "m"),
    ("shell", "sh"),
    ("console", "sh"),
    ("protobuf", "proto"),
    ("hcl", "tf"),
    ("jsx", "tsx"),
    ("php", "PHP Source"),
];

static GRAMMARS: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);
static SCOPES: LazyLock<Vec<(Scope, &str)>> = LazyLock::new(|| {
    CLASSES.iter().filter_map(|(scope, class)| Some((Scope::new(scope).ok()?, *class))).collect()
});

#[derive(Deserialize, ToSchema)]
pub struct Snippet {
    /// As the index or a fence of Markdown names it, or a file's extension.
    pub language: String,
    pub text: String,
}

/// For each line, the class and the length of each of its parts. Lengths are in UTF-16 units, as a browser counts.
pub type Coloured = Vec<Vec<(&'static str, usize)>>;

/// Lines that were not reached by `deadline` are left out, and so are all those of an unknown language.
pub fn colour(snippet: &Snippet, deadline: Instant) -> Coloured {
    let Some(grammar) = grammar_of(&snippet.language) else { return Vec::new() };
    let mut state = ParseState::new(grammar);
    let mut scopes = ScopeStack::new();
    let lines = snippet.text.split('\n').take_while(|_| Instant::now() < deadline);
    lines.map_while(|line| colour_line(line, &mut state, &mut scopes)).collect()
}

/// The licences of the grammars, as Markdown.
pub fn grammar_licences() -> String {
    two_face::acknowledgement::listing().to_md()
}

fn grammar_of(language: &str) -> Option<&'static SyntaxReference> {
    let renamed = OTHER_NAMES.iter().find(|(ours, _)| language.eq_ignore_ascii_case(ours));
    GRAMMARS.find_syntax_by_token(renamed.map_or(language, |(_, theirs)| theirs))
}

fn colour_line(
    line: &str,
    state: &mut ParseState,
    scopes: &mut ScopeStack,
) -> Option<Vec<(&'static str, usize)>> {
    let mut parts: Vec<(&str, usize)> = Vec::new();
    if line.len() > LONGEST_LINE {
        return Some(parts);
    }
    let line = format!("{line}\n");
    let changes = state.parse_line(&line, &GRAMMARS).ok()?;
    for (text, change) in ScopeRegionIterator::new(&changes, &line) {
        scopes.apply(change).ok()?;
        let length = text.trim_end_matches('\n').encode_utf16().count();
        match (class_of(scopes), parts.last_mut()) {
            _ if length == 0 => {}
            (class, Some(last)) if last.0 == class => last.1 += length,
            (class, _) => parts.push((class, length)),
        }
    }
    Some(parts)
}

fn class_of(scopes: &ScopeStack) -> &'static str {
    let class = |scope: &Scope| SCOPES.iter().find(|(known, _)| known.is_prefix_of(*scope));
    scopes.as_slice().iter().rev().find_map(class).map_or("", |(_, class)| class)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn coloured(language: &str, text: &str) -> Coloured {
        let snippet = Snippet { language: language.to_owned(), text: text.to_owned() };
        colour(&snippet, Instant::now() + Duration::from_secs(600))
    }

    #[test]
    fn a_string_is_followed_across_lines_and_measured_as_a_browser_does() {
        assert_eq!(
            coloured("python", "x = \"\"\"😀\n# if\n\"\"\" # b"),
            [vec![("", 4), ("string", 5)], vec![("string", 4)], vec![("string", 3), ("", 1), ("comment", 3)]]
        );
        assert!(coloured("no-such-language", "if").is_empty());
    }

    #[test]
    fn the_languages_of_the_index_have_grammars() {
        let languages = "bash c cpp csharp dart elixir go haskell hcl java javascript json kotlin lua markdown \
            objc php protobuf python r ruby rust scala sql swift toml tsx typescript yaml zig";
        for language in languages.split_whitespace() {
            assert!(grammar_of(language).is_some(), "{language}");
        }
    }
}
