//! Decides which files a query's paths and languages keep.

use crate::files::language;
use crate::store::manifest::IndexedFile;
use crate::{Error, PathPatterns, Query};

pub struct Filter<'a> {
    paths: PathPatterns,
    languages: Vec<&'a str>,
}

impl<'a> Filter<'a> {
    pub fn new(query: &'a Query) -> Result<Self, Error> {
        let mut languages: Vec<&str> =
            query.languages.iter().map(|name| language::named(name).unwrap_or(name)).collect();
        if languages.contains(&"typescript") {
            languages.push("tsx");
        }
        Ok(Filter { paths: PathPatterns::new(&query.paths)?, languages })
    }

    pub fn keeps(&self, file: &IndexedFile) -> bool {
        (self.languages.is_empty() || self.languages.contains(&file.language.as_str()))
            && self.paths.keeps(&file.path)
    }
}
