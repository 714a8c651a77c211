//! Lets the map read a snapshot.

use inquest_contract::chunking::{Outline, Reference};
use inquest_map::{Facts, FileId, Source};

use crate::store::schema::Field;
use crate::{Error, Purpose, Snapshot};

impl Source for Snapshot {
    fn file_count(&self) -> usize {
        self.files().len()
    }

    fn path(&self, file: FileId) -> &str {
        &self.files()[file].path
    }

    fn language(&self, file: FileId) -> &str {
        &self.files()[file].language
    }

    fn is_test(&self, file: FileId) -> bool {
        self.files()[file].purpose == Purpose::Test
    }

    fn facts(&self, file: FileId) -> Result<Facts, String> {
        let facts =
            if self.manifest.lacks_facts { self.facts_from_chunks(file) } else { self.stored_facts(file) };
        facts.map_err(|error| error.to_string())
    }

    fn text(&self, file: FileId) -> Result<String, String> {
        Snapshot::text(self, self.path(file))
            .map(Option::unwrap_or_default)
            .map_err(|error| error.to_string())
    }

    fn files_with(&self, key: &str) -> Result<Vec<FileId>, String> {
        let terms = match inquest_map::name_in_key(key) {
            _ if !self.manifest.lacks_facts => vec![(Field::MapKeys, key.to_owned())],
            Some(name) => vec![(Field::Uses, name.to_owned()), (Field::Declares, name.to_lowercase())],
            None => Vec::new(),
        };
        let mut files = Vec::new();
        for (field, term) in terms {
            let found = self.postings(field, &term, |chunk, _| files.push(self.file_of(chunk)));
            found.map_err(|error| error.to_string())?;
        }
        files.sort_unstable();
        files.dedup();
        Ok(files)
    }
}

impl Snapshot {
    /// An index of format 2 holds only names, and not the lines that use them. So it is mapped by name, until
    /// it has been derived again.
    fn facts_from_chunks(&self, file: FileId) -> Result<Facts, Error> {
        let mut outline = Outline::default();
        for chunk in self.chunks_of(file) {
            let record = self.record(chunk)?;
            let mut names: Vec<&str> = record.references.split_whitespace().collect();
            names.sort_unstable();
            names.dedup();
            for (line, text) in (record.start_line..).zip(record.text.lines()) {
                let is_defined_here =
                    |name| record.definitions.iter().any(|it| it.line == line && it.name == name);
                let words = text.split(|letter: char| letter != '_' && !letter.is_alphanumeric());
                for name in words.filter(|word| names.binary_search(word).is_ok() && !is_defined_here(*word))
                {
                    outline.references.push(Reference {
                        name: name.to_owned(),
                        kind: "call".to_owned(),
                        line,
                    });
                }
            }
            outline.definitions.extend(record.definitions);
        }
        Ok(inquest_map::from_outline(&outline))
    }
}
