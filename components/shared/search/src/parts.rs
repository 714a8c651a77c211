//! Lists what a folder holds, and which of those parts import which.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use inquest_contract::map::Part;

use crate::files::folded;
use crate::snapshot::FileId;
use crate::{Error, Purpose, Snapshot};

/// The imports of about this many files are read, spread evenly over the parts.
const FILES_READ: usize = 400;
const MOST_PARTS: usize = 500;

impl Snapshot {
    /// In the order of their paths. The root is the empty path.
    pub fn parts(&self, folder: &str, with_uses: bool) -> Result<Vec<Part>, Error> {
        let folder = folder.trim_start_matches("./").trim_matches('/');
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let part_of = |file: FileId| {
            let path = self.files()[file].path.as_str();
            let inside = path.strip_prefix(&prefix)?;
            Some(inside.find('/').map_or(path, |end| &path[..prefix.len() + end]))
        };
        let mut by_part = BTreeMap::<&str, Vec<FileId>>::new();
        for file in self.files().partition_point(|file| file.path < prefix)..self.file_count() {
            let Some(part) = part_of(file) else { break };
            by_part.entry(part).or_default().push(file);
        }

        let crates =
            if with_uses { self.crates(by_part.keys().copied().take(MOST_PARTS))? } else { BTreeMap::new() };

        let read_of_each = if with_uses { FILES_READ.div_ceil(by_part.len().max(1)) } else { 0 };
        let mut parts = Vec::new();
        for (path, files) in by_part.into_iter().take(MOST_PARTS) {
            let mut lines = BTreeMap::<Purpose, u32>::new();
            for file in files.iter().map(|&file| &self.files()[file]) {
                *lines.entry(file.purpose).or_default() += file.lines;
            }
            let sources =
                Vec::from_iter(files.iter().filter(|&&file| self.files()[file].purpose == Purpose::Source));
            let mut imported = BTreeMap::<&str, usize>::new();
            for &&file in sources.iter().step_by(sources.len() / read_of_each.max(1) + 1).take(read_of_each) {
                let mut others = Vec::from_iter(self.imports_of(file)?.into_iter().filter_map(part_of));
                // A crate is reached by its name alone, whatever its modules are called.
                others.retain(|other| crates.values().all(|folder| folder != other));
                others.extend(self.crates_imported(file, &crates)?);
                for other in others.into_iter().filter(|other| *other != path) {
                    *imported.entry(other).or_default() += 1;
                }
            }
            let mut uses = Vec::from_iter(imported.keys().copied());
            uses.sort_by_key(|other| Reverse(imported[other]));
            let purpose =
                lines.iter().max_by_key(|(_, lines)| **lines).map_or(Purpose::Source, |(it, _)| *it);
            parts.push(Part {
                path: path.to_owned(),
                is_folder: self.files()[files[0]].path != path,
                purpose: purpose.as_str().to_owned(),
                files: files.len() as u32,
                source_lines: lines.get(&Purpose::Source).copied().unwrap_or_default(),
                uses: uses.into_iter().map(str::to_owned).collect(),
            });
        }
        Ok(parts)
    }

    /// Those of some folders that are Rust crates, by the folded name of the crate.
    fn crates<'a>(&self, folders: impl Iterator<Item = &'a str>) -> Result<BTreeMap<String, &'a str>, Error> {
        let mut crates = BTreeMap::new();
        for folder in folders {
            let manifest = self.text(&format!("{folder}/Cargo.toml"))?.unwrap_or_default();
            let mut package = manifest.lines().skip_while(|line| line.trim() != "[package]");
            let name = package.find(|line| line.starts_with("name")).and_then(|line| line.split('"').nth(1));
            crates.extend(name.map(|name| (folded(name), folder)));
        }
        Ok(crates)
    }

    /// The folders of the crates that a file imports by name. Such an import names no file.
    fn crates_imported<'a>(
        &self,
        file: FileId,
        crates: &BTreeMap<String, &'a str>,
    ) -> Result<Vec<&'a str>, Error> {
        if crates.is_empty() {
            return Ok(Vec::new());
        }
        let imports = self.record(self.chunks_of(file).start)?.imports;
        let names = imports.iter().map(|import| folded(import.module.split("::").next().unwrap_or_default()));
        Ok(names.filter_map(|name| crates.get(&name).copied()).collect())
    }

    /// Up to `most` files of source in a folder, or the one at that path. The longest comes first.
    pub fn longest_sources(&self, part: &str, most: usize) -> Vec<FileId> {
        let is_inside =
            |path: &str| path.strip_prefix(part).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        let files = self.files().iter().enumerate();
        let mut sources = Vec::from_iter(
            files.filter(|(_, file)| file.purpose == Purpose::Source && is_inside(&file.path)),
        );
        sources.sort_by_key(|(_, file)| Reverse(file.lines));
        sources.into_iter().take(most).map(|(id, _)| id).collect()
    }
}
