//! Tells what a file is for from its path alone, since a file of the past may be in no index.

fn has_part(path: &str, words: &[&str]) -> bool {
    path.split(['/', '.', '_', '-']).any(|part| words.iter().any(|word| part.eq_ignore_ascii_case(word)))
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn is_test(path: &str) -> bool {
    let stem = file_name(path).split('.').next().unwrap_or_default();
    has_part(path, &["test", "tests", "spec", "specs", "testdata"])
        || stem.ends_with("Test")
        || stem.ends_with("Tests")
}

pub fn is_prose(path: &str) -> bool {
    let extension = file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension);
    matches!(extension, "md" | "markdown" | "mdx" | "rst" | "adoc")
        || has_part(path, &["doc", "docs", "readme"])
}

/// Whether it lists what each release changed.
pub fn is_changelog(path: &str) -> bool {
    let (stem, extension) = file_name(path).rsplit_once('.').unwrap_or((file_name(path), ""));
    let is_text = matches!(extension, "" | "md" | "markdown" | "rst" | "txt" | "adoc" | "rdoc");
    let names = ["changelog", "changes", "history", "news", "release", "releases", "releasenotes"];
    is_text && has_part(stem, &names)
}

/// Whether it is neither a test, an example, documentation nor a hidden file of settings.
pub fn is_code(path: &str) -> bool {
    let is_aside = has_part(path, &["example", "examples"]) || path.starts_with('.');
    !(is_aside || is_test(path) || is_prose(path) || is_changelog(path))
}

/// Whether `path` is `place`, lies in that folder, or ends with it.
pub fn is_within(path: &str, place: &str) -> bool {
    let place = place.trim_start_matches("./").trim_matches('/');
    let is_whole = |(at, _): (usize, &str)| {
        (at == 0 || path[..at].ends_with('/'))
            && path[at + place.len()..].chars().next().is_none_or(|c| c == '/')
    };
    place.is_empty() || path.match_indices(place).any(is_whole)
}
