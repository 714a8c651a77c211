//! Follows imports from one file of a snapshot to another.

use std::cmp::Reverse;

use super::modules::{module_name, module_path};
use super::names::import_path;
use crate::files::{folded, folder};
use crate::snapshot::FileId;
use crate::store::manifest::IndexedFile;
use crate::store::schema::Field;
use crate::{Error, Snapshot};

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

    /// The files that import a module of this file's name, in order. Some may mean another file
    /// of that name.
    pub(crate) fn likely_importers(&self, file: FileId) -> Result<Vec<FileId>, Error> {
        let name = module_name(&self.files()[file]);
        let chunks = self.chunks_with(Field::Imports, &name)?;
        Ok(chunks.into_iter().map(|chunk| self.file_of(chunk)).filter(|other| *other != file).collect())
    }

    /// The files that an import's path means. There are several only where they share a folder: a Go package, or a header and its source.
    fn resolve(&self, importer: FileId, path: &[String]) -> Vec<FileId> {
        let namesakes = path.last().map_or(&[][..], |name| self.modules().named(name));
        let from = &self.files()[importer];
        let fit = |id: FileId| Fit::new(&self.files()[id], path, from);
        let Some(best) = namesakes.iter().rev().copied().max_by_key(|&id| fit(id)) else { return Vec::new() };
        // `os.path` is not this repository's `path`, unless the folders above agree too.
        if fit(best).parts_in_common < path.len().min(2) && module_path(&self.files()[best]).count() > 2 {
            return Vec::new();
        }
        let best_folder = folder(&self.files()[best].path);
        namesakes.iter().copied().filter(|&id| folder(&self.files()[id].path) == best_folder).collect()
    }
}

/// How well a file fits an import. Fits compare by these fields, in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// How many of the import's last parts are also the last parts of the file's path.
    parts_in_common: usize,
    folders_shared_with_importer: usize,
    shallowness: Reverse<usize>,
}

impl Fit {
    fn new(file: &IndexedFile, import: &[String], importer: &IndexedFile) -> Fit {
        let from_the_end = module_path(file).zip(import.iter().rev());
        let from_the_root = file.path.split('/').zip(importer.path.split('/'));
        Fit {
            parts_in_common: from_the_end.take_while(|(a, b)| folded(a) == **b).count(),
            folders_shared_with_importer: from_the_root.take_while(|(a, b)| a == b).count(),
            shallowness: Reverse(file.path.matches('/').count()),
        }
    }
}
