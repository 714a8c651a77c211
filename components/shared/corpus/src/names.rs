//! Finds the names in an answer that the repositories do not have.

use anyhow::Result;

use crate::corpus::Corpus;

/// Those of an answer's identifiers and paths that are nowhere in the repositories.
pub fn unknown_names(corpus: &Corpus, names: Vec<String>) -> Result<Vec<String>> {
    let mut unknown = Vec::new();
    for name in names {
        if !is_known(corpus, name.trim_start_matches("./"))? {
            unknown.push(name);
        }
    }
    Ok(unknown)
}

fn is_known(corpus: &Corpus, name: &str) -> Result<bool> {
    let ends_in_name =
        |path: &str| path.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'));
    if corpus.paths().any(ends_in_name) {
        return Ok(true);
    }
    if name.contains('/') || can_only_be_a_file(corpus, name)? {
        return Ok(false);
    }
    for part in name.split(['.', ':']).filter(|part| !part.is_empty()) {
        if !is_mentioned(corpus, part)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// `policy.py` names a file. `request.json` may not, where the code has something called `json`.
fn can_only_be_a_file(corpus: &Corpus, name: &str) -> Result<bool> {
    let Some((_, ending)) = name.rsplit_once('.') else { return Ok(false) };
    let extension = format!(".{ending}");
    Ok(corpus.paths().any(|path| path.ends_with(&extension))
        && corpus.look_up(1, |snapshot| snapshot.definitions(ending, 1))?.is_empty()
        && corpus.look_up(1, |snapshot| snapshot.references(ending, 1))?.is_empty())
}

fn is_mentioned(corpus: &Corpus, word: &str) -> Result<bool> {
    for opened in corpus.repositories() {
        if opened.snapshot().mentions(word)? {
            return Ok(true);
        }
    }
    Ok(false)
}
