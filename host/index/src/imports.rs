//! Finds the files that an import means.
//!
//! Nearly every language names a module after its path, so one rule serves them all: the file
//! whose path ends most like the import, compared without case, `_` or `-`.

use inquest_contract::chunking::Dependency;
use rustc_hash::FxHashMap;

use crate::files::{folded, folder, language, stands_for_folder, stem_and_extension};
use crate::snapshot::FileId;
use crate::store::manifest::IndexedFile;
use crate::store::schema::Field;
use crate::{Error, Snapshot};

/// The files of code that go by each module name.
pub struct Modules(FxHashMap<String, Vec<FileId>>);

/// The parts of the path by which a file is imported, the last first.
fn module_path(file: &IndexedFile) -> impl Iterator<Item = &str> {
    let stem = stem_and_extension(&file.path).0;
    let by_folder = file.language == "go" || stands_for_folder(stem);
    Some(stem).filter(|_| !by_folder).into_iter().chain(folder(&file.path).rsplit('/'))
}

/// The parts of an import, the first first.
fn import_path(module: &str) -> Vec<String> {
    let suffixes =
        [".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".h", ".hpp", ".hh", ".php", ".sh", ".rb", ".zig"];
    let module = suffixes.iter().find_map(|suffix| module.strip_suffix(suffix)).unwrap_or(module);
    let parts =
        module.split(['/', '.', ':', '\\']).filter(|part| !matches!(*part, "crate" | "self" | "super"));
    parts.map(folded).filter(|part| !part.is_empty()).collect()
}

/// The names of the modules that some imports may mean. An imported name may itself be a module,
/// and the last part of an import may be an item in one.
pub fn module_names(imports: &[Dependency]) -> Vec<String> {
    let mut names = Vec::new();
    for import in imports {
        let last_parts = if import.names.is_empty() && import.module.contains("::") { 2 } else { 1 };
        names.extend(import_path(&import.module).into_iter().rev().take(last_parts));
        names.extend(import.names.iter().map(|name| folded(name)));
    }
    names
}

impl Snapshot {
    /// The files that a file imports, in order.
    pub(crate) fn imports_of(&self, file: FileId) -> Result<Vec<FileId>, Error> {
        let mut found = Vec::new();
        for import in self.record(self.chunks_of(file).start)?.imports {
            let path = import_path(&import.module);
            let mut resolved = self.resolve(file, &path);
            if resolved.is_empty() && path.len() > 1 {
                resolved = self.resolve(file, &path[..path.len() - 1]);
            }
            found.extend(resolved);
            for name in &import.names {
                found.extend(self.resolve(file, &[path.as_slice(), &[folded(name)]].concat()));
            }
        }
        found.retain(|other| *other != file);
        found.sort_unstable();
        found.dedup();
        Ok(found)
    }

    /// The files that import a module of this file's name, in order. Some may mean a namesake.
    pub(crate) fn likely_importers(&self, file: FileId) -> Result<Vec<FileId>, Error> {
        let name = folded(module_path(&self.files()[file]).next().unwrap_or_default());
        let chunks = self.chunks_with(Field::Imports, &name)?;
        Ok(chunks.into_iter().map(|chunk| self.file_of(chunk)).filter(|other| *other != file).collect())
    }

    /// Several files only where they share a folder: a Go package, or a header and its source.
    fn resolve(&self, importer: FileId, path: &[String]) -> Vec<FileId> {
        let modules = self.modules.get_or_init(|| Modules::new(self.files()));
        let Some(namesakes) = path.last().and_then(|name| modules.0.get(name)) else { return Vec::new() };
        let from = &self.files()[importer];
        let fit = |&id: &FileId| {
            let file = &self.files()[id];
            let ending =
                module_path(file).zip(path.iter().rev()).take_while(|(a, b)| folded(a) == **b).count();
            let nearness = file.path.split('/').zip(from.path.split('/')).take_while(|(a, b)| a == b).count();
            (ending, nearness, std::cmp::Reverse(file.path.matches('/').count()))
        };
        let Some(best) = namesakes.iter().rev().copied().max_by_key(fit) else { return Vec::new() };
        // `os.path` is not this repository's `path`, unless the folders above agree too.
        if fit(&best).0 < path.len().min(2) && module_path(&self.files()[best]).count() > 2 {
            return Vec::new();
        }
        let home = folder(&self.files()[best].path);
        namesakes.iter().copied().filter(|&id| folder(&self.files()[id].path) == home).collect()
    }
}

impl Modules {
    fn new(files: &[IndexedFile]) -> Modules {
        let mut by_name = FxHashMap::<String, Vec<FileId>>::default();
        for (id, file) in
            files.iter().enumerate().filter(|(_, file)| language::is_programming(&file.language))
        {
            by_name.entry(folded(module_path(file).next().unwrap_or_default())).or_default().push(id);
        }
        Modules(by_name)
    }
}
