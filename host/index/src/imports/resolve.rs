//! Follows imports from one file of a snapshot to another.

use super::modules::{Modules, module_name, module_path};
use super::names::import_path;
use crate::files::{folded, folder};
use crate::snapshot::FileId;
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

    /// The files that import a module of this file's name, in order. Some may mean a namesake.
    pub(crate) fn likely_importers(&self, file: FileId) -> Result<Vec<FileId>, Error> {
        let name = module_name(&self.files()[file]);
        let chunks = self.chunks_with(Field::Imports, &name)?;
        Ok(chunks.into_iter().map(|chunk| self.file_of(chunk)).filter(|other| *other != file).collect())
    }

    /// Several files only where they share a folder: a Go package, or a header and its source.
    fn resolve(&self, importer: FileId, path: &[String]) -> Vec<FileId> {
        let modules = self.modules.get_or_init(|| Modules::new(self.files()));
        let namesakes = path.last().map_or(&[][..], |name| modules.named(name));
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
