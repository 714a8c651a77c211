//! Lists a folder of the index, and finds files by their paths.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::fault::Fault;
use crate::repository::Readable;

const PAGE: usize = 500;

#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Folder {
    /// Up to 500.
    pub entries: Vec<TreeEntry>,
    pub total: usize,
    /// What a reader should know, such as that the index is stale.
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct TreeEntry {
    pub path: String,
    pub is_folder: bool,
    /// How many are in it, at any depth.
    pub files: usize,
}

/// Its folders come first. The root is the empty path.
pub fn folder(opened: &dyn Readable, path: &str, offset: usize) -> Result<Folder, Fault> {
    let path = opened.relative_path(path);
    let path = path.trim_matches('/');
    let prefix = if path.is_empty() { String::new() } else { format!("{path}/") };
    let mut counts = BTreeMap::<(bool, &str), usize>::new();
    for file in opened.snapshot().paths() {
        let Some(inside) = file.strip_prefix(&prefix) else { continue };
        let entry = inside.find('/').map_or((true, file), |end| (false, &file[..prefix.len() + end]));
        *counts.entry(entry).or_default() += 1;
    }
    if counts.is_empty() {
        let name = opened.name();
        return Err(Fault::not_found(format!("the index of {name} has no folder `{path}`; search for it")));
    }
    let entry = |((is_file, path), files): ((bool, &str), usize)| TreeEntry {
        path: path.to_owned(),
        is_folder: !is_file,
        files,
    };
    let total = counts.len();
    let entries = counts.into_iter().skip(offset).take(PAGE).map(entry).collect();
    Ok(Folder { entries, total, warnings: opened.notes().to_vec() })
}

/// The files whose paths hold every word. Those with the words in their own name come first, and then the shortest.
pub fn files_matching(opened: &dyn Readable, text: &str, offset: usize) -> Folder {
    let text = text.to_lowercase();
    let holds_all = |path: &str| {
        let path = path.to_lowercase();
        text.split_whitespace().all(|word| path.contains(word))
    };
    let mut paths: Vec<&str> = opened.snapshot().paths().filter(|path| holds_all(path)).collect();
    paths.sort_by_cached_key(|path| (!holds_all(path.rsplit('/').next().unwrap_or(path)), path.len()));
    let entry = |path: &&str| TreeEntry { path: (*path).to_owned(), is_folder: false, files: 1 };
    let entries = paths.iter().skip(offset).take(PAGE).map(entry).collect();
    Folder { entries, total: paths.len(), warnings: opened.notes().to_vec() }
}
