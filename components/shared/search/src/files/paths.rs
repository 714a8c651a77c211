//! Takes a path apart, and gives the name by which code knows its file.

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Everything before the last part of a path.
pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A file's name without its extension, and the extension.
pub fn stem_and_extension(path: &str) -> (&str, &str) {
    let name = file_name(path);
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((name, ""))
}

/// The name by which code knows a file: its own, or its folder's for `__init__.py` and the like.
pub fn module_stem(path: &str) -> &str {
    match stem_and_extension(path).0 {
        stem if stands_for_folder(stem) => file_name(folder(path)),
        stem => stem,
    }
}

/// A name's letters and digits in lowercase, which is what its spellings have in common.
pub fn folded(name: &str) -> String {
    let mut letters = name.to_lowercase();
    letters.retain(char::is_alphanumeric);
    letters
}

/// Whether a file of this name is imported by its folder's name.
pub fn stands_for_folder(stem: &str) -> bool {
    matches!(stem, "__init__" | "index" | "mod" | "init")
}
