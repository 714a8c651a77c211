//! Measures and shortens text for a prompt, and reads the paths in a reply.

/// The host's own estimate, which errs on the high side.
pub fn estimate_tokens(text: &str) -> u32 {
    let ascii = text.bytes().filter(u8::is_ascii).count();
    u32::try_from(ascii.div_ceil(3) + text.chars().count() - ascii).unwrap_or(u32::MAX)
}

/// The first `characters` of a text, with an ellipsis if there were more.
pub fn clip(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The listed path that a model meant. Small ones leave off the first folders or the extension.
pub fn listed_path<'a>(named: &str, listed: &'a [String]) -> Option<&'a str> {
    let ends =
        |path: &str| path.strip_suffix(named).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'));
    let paths = || listed.iter().map(String::as_str);
    paths()
        .find(|path| ends(path))
        .or_else(|| paths().find(|path| path.rsplit_once('.').is_some_and(|(stem, _)| ends(stem))))
}

/// The lines of some source for a prompt: without the indentation that they share, and with half of the rest.
pub fn compact_lines(source: &str, longest: usize) -> Vec<String> {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let indents = || source.lines().filter(|line| !line.trim().is_empty()).map(indent);
    let shared = indents().min().unwrap_or(0);
    let is_wide = indents().all(|indent| indent - shared != 2);
    let compact = |line: &str| {
        let (spaces, code) = line.split_at(indent(line));
        let spaces = spaces.get(shared..).unwrap_or_default();
        let spaces = if is_wide { spaces.replace("    ", "  ") } else { spaces.to_owned() };
        clip(format!("{spaces}{code}").trim_end(), longest)
    };
    source.lines().map(compact).collect()
}
