//! Finds the name in the text of a path, an import or a decorator.

pub fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

pub fn unquoted(text: &str) -> &str {
    text.trim_matches(['"', '\'', '`'])
}

/// The parts of `a.b`, `a<T>::b` or `a\b`, up to any brackets of another kind.
pub fn parts(path: &str) -> impl Iterator<Item = &str> {
    let path = unquoted(path).split(['(', '[', '{', '|']).next().unwrap_or_default();
    let mut depth = 0;
    let outside_angles = path.split_inclusive(['<', '>']).filter(move |piece| {
        let is_outside = depth == 0;
        depth += i32::from(piece.ends_with('<')) - i32::from(piece.ends_with('>'));
        is_outside
    });
    outside_angles.flat_map(|piece| piece.split(|it| !is_in_name(it))).filter(|part| !part.is_empty())
}

/// `route` for `@app.route("/")`, and `test` for `#[tokio::test]`.
pub fn of_decorator(text: &str) -> &str {
    parts(text.trim_start_matches(['#', '[', '@'])).last().unwrap_or_default()
}

/// The name that an import binds when it gives no alias.
pub fn of_import(text: &str) -> &str {
    if !text.starts_with(['"', '`']) {
        return parts(text).last().unwrap_or_default();
    }
    // By Go's custom, `example.com/go-yaml/v3` and `example.com/yaml.v3` are both the package `yaml`.
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    let mut from_the_end = unquoted(text).rsplit(['/', '.', '-']);
    from_the_end.find(|part| !is_version(part) && *part != "go").unwrap_or_default()
}
