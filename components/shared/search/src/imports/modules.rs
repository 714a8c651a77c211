//! Lists a repository's files by the names that they are imported under.

use rustc_hash::FxHashMap;

use crate::files::{folded, folder, language, stands_for_folder, stem_and_extension};
use crate::store::manifest::IndexedFile;

/// For each module name, the places in the list of files of the code that goes by it.
pub struct Modules(FxHashMap<String, Vec<usize>>);

impl Modules {
    pub fn new(files: &[IndexedFile]) -> Modules {
        let mut by_name = FxHashMap::<String, Vec<usize>>::default();
        for (id, file) in files.iter().enumerate() {
            if language::is_programming(&file.language) {
                by_name.entry(module_name(file)).or_default().push(id);
            }
        }
        Modules(by_name)
    }

    pub fn named(&self, name: &str) -> &[usize] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }
}

pub fn module_name(file: &IndexedFile) -> String {
    folded(module_path(file).next().unwrap_or_default())
}

/// The parts of the path by which a file is imported, from its own name outward.
pub fn module_path(file: &IndexedFile) -> impl Iterator<Item = &str> {
    let stem = stem_and_extension(&file.path).0;
    let by_folder = file.language == "go" || stands_for_folder(stem);
    Some(stem).filter(|_| !by_folder).into_iter().chain(folder(&file.path).rsplit('/'))
}
