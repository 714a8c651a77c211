//! A snapshot with some of its files replaced, for the map to read. Nothing is written.

use std::collections::{BTreeMap, HashMap};

use inquest_index::{Purpose, Snapshot};
use inquest_map::{Facts, FileId, Source, keys};

use crate::past::Version;

#[derive(Clone, Copy)]
enum File<'a> {
    Indexed(FileId),
    Replaced(&'a Version),
}

pub(crate) struct Overlay<'a> {
    snapshot: &'a Snapshot,
    /// In the order of their paths.
    files: Vec<File<'a>>,
    /// For each file of the snapshot, its place here.
    places: Vec<Option<FileId>>,
    replaced_by_key: HashMap<String, Vec<FileId>>,
}

impl<'a> Overlay<'a> {
    /// A path with no version is left out. Of two entries for one path, the later counts.
    pub fn new(
        snapshot: &'a Snapshot,
        replaced: impl Iterator<Item = (&'a str, Option<&'a Version>)>,
    ) -> Self {
        let mut by_path: BTreeMap<&str, Option<File>> =
            snapshot.paths().zip((0..).map(|id| Some(File::Indexed(id)))).collect();
        by_path.extend(replaced.map(|(path, version)| (path, version.map(File::Replaced))));
        let files: Vec<File> = by_path.into_values().flatten().collect();
        let mut places = vec![None; snapshot.file_count()];
        let mut replaced_by_key = HashMap::<_, Vec<_>>::new();
        for (place, file) in files.iter().enumerate() {
            match file {
                File::Indexed(id) => places[*id] = Some(place),
                File::Replaced(Version { source, facts, .. }) => {
                    for key in keys(&source.path, &source.language, facts.clone()) {
                        replaced_by_key.entry(key).or_default().push(place);
                    }
                }
            }
        }
        Self { snapshot, files, places, replaced_by_key }
    }
}

impl Source for Overlay<'_> {
    fn file_count(&self) -> usize {
        self.files.len()
    }

    fn path(&self, file: FileId) -> &str {
        match self.files[file] {
            File::Indexed(id) => self.snapshot.path(id),
            File::Replaced(version) => &version.source.path,
        }
    }

    fn language(&self, file: FileId) -> &str {
        match self.files[file] {
            File::Indexed(id) => self.snapshot.language(id),
            File::Replaced(version) => &version.source.language,
        }
    }

    fn is_test(&self, file: FileId) -> bool {
        match self.files[file] {
            File::Indexed(id) => self.snapshot.is_test(id),
            File::Replaced(version) => version.purpose == Purpose::Test,
        }
    }

    fn facts(&self, file: FileId) -> Result<Facts, String> {
        match self.files[file] {
            File::Indexed(id) => self.snapshot.facts(id),
            File::Replaced(version) => Ok(version.facts.clone()),
        }
    }

    fn text(&self, file: FileId) -> Result<String, String> {
        match self.files[file] {
            File::Indexed(id) => Source::text(self.snapshot, id),
            File::Replaced(version) => Ok(version.source.text.clone()),
        }
    }

    fn files_with(&self, key: &str) -> Result<Vec<FileId>, String> {
        let mut files: Vec<FileId> =
            self.snapshot.files_with(key)?.into_iter().filter_map(|id| self.places[id]).collect();
        files.extend(self.replaced_by_key.get(key).into_iter().flatten());
        files.sort_unstable();
        files.dedup();
        Ok(files)
    }
}
