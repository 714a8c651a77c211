//! A repository that is held in memory, for tests and tools.

use inquest_contract::chunking::SourceFile;
use inquest_contract::mapping::Facts;
use rustc_hash::FxHashMap;

use crate::facts::keys;
use crate::source::{FileId, Source};

pub struct MemorySource {
    files: Vec<(SourceFile, Facts)>,
    by_key: FxHashMap<String, Vec<FileId>>,
}

impl MemorySource {
    pub fn new(mut files: Vec<(SourceFile, Facts)>) -> Self {
        files.sort_by(|a, b| a.0.path.cmp(&b.0.path));
        let mut by_key = FxHashMap::<String, Vec<FileId>>::default();
        for (id, (file, facts)) in files.iter().enumerate() {
            for key in keys(&file.path, &file.language, facts.clone()) {
                by_key.entry(key).or_default().push(id);
            }
        }
        Self { files, by_key }
    }
}

impl Source for MemorySource {
    fn file_count(&self) -> usize {
        self.files.len()
    }

    fn path(&self, file: FileId) -> &str {
        &self.files[file].0.path
    }

    fn language(&self, file: FileId) -> &str {
        &self.files[file].0.language
    }

    fn is_test(&self, file: FileId) -> bool {
        self.path(file).split(['/', '_', '.']).any(|part| matches!(part, "test" | "tests" | "testing"))
    }

    fn facts(&self, file: FileId) -> Result<Facts, String> {
        Ok(self.files[file].1.clone())
    }

    fn text(&self, file: FileId) -> Result<String, String> {
        Ok(self.files[file].0.text.clone())
    }

    fn files_with(&self, key: &str) -> Result<Vec<FileId>, String> {
        Ok(self.by_key.get(key).cloned().unwrap_or_default())
    }
}
