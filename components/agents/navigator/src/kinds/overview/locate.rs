//! Finds the folder or the file that an overview is asked of.

use inquest_sdk::{Host, words};

use crate::search::{ALL, Search};
use crate::subject::paths_in;

/// With this chance of being an overview, a question that names no part is about the whole, whatever its words.
const SURELY_OVERVIEW: f32 = 0.8;

pub enum Scope {
    /// The root is the empty path.
    Folder(String),
    File(String),
}

pub fn scope(search: &Search<impl Host>) -> Result<Option<Scope>, String> {
    let subject = search.reading.subject();
    let known = search.host.outline(ALL)?;
    let mut places: Vec<(&str, bool)> = Vec::new();
    for path in &known {
        places.extend(
            path.match_indices('/').map(|(end, _)| (&path[..end], true)).chain([(path.as_str(), false)]),
        );
    }
    let scope = |&(path, is_folder): &(&str, bool)| {
        if is_folder { Scope::Folder(path.to_owned()) } else { Scope::File(path.to_owned()) }
    };

    let mut named = None;
    for written in paths_in(&search.case.question).map(|path| path.trim_start_matches("./").trim_matches('/'))
    {
        let found =
            places.iter().find(|(path, _)| format!("/{path}").ends_with(&format!("/{written}"))).map(scope);
        let is_folder = found.is_none() && !search.host.parts("", written, false)?.is_empty();
        named = named.or(found).or(is_folder.then(|| Scope::Folder(written.to_owned())));
    }

    let names_repository = |word: &str| {
        search.case.repositories.iter().any(|name| words::terms(name).is_superset(&words::terms(word)))
    };
    let own_words = Vec::from_iter(
        subject.split_whitespace().filter(|word| !word.contains('/') && !names_repository(word)),
    );
    let inside = if let Some(Scope::Folder(folder)) = &named { format!("{folder}/") } else { String::new() };
    let is_called = |path: &str, word: &str| {
        let name = path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default();
        path.starts_with(&inside) && words::terms(name) == words::terms(word)
    };
    // A folder wins over a file of its name.
    let by_word = [true, false].into_iter().find_map(|wants_folder| {
        places.iter().find(|(path, is_folder)| {
            *is_folder == wants_folder && own_words.iter().any(|word| is_called(path, word))
        })
    });
    if let Some(Scope::File(_)) = named {
        return Ok(named);
    }
    let is_sure =
        search.reading.chance_of(search.kind) >= SURELY_OVERVIEW && search.reading.symbols().is_empty();
    let is_whole = own_words.is_empty() && paths_in(&search.case.question).next().is_none()
        || is_sure && named.is_none();
    Ok(by_word.map(scope).or(named).or(is_whole.then(|| Scope::Folder(String::new()))))
}
