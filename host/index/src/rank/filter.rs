//! Decides which files a query's paths and languages keep.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::files::language;
use crate::store::manifest::IndexedFile;
use crate::{Error, Query};

pub struct Filter<'a> {
    /// Each pattern is tried as it stands too, since `app/[id]` may well be a folder.
    folders: Vec<&'a str>,
    globs: GlobSet,
    languages: Vec<&'a str>,
}

impl<'a> Filter<'a> {
    pub fn new(query: &'a Query) -> Result<Self, Error> {
        let folders: Vec<&str> =
            query.paths.iter().map(|path| path.trim_start_matches("./").trim_matches('/')).collect();
        let invalid = |error: globset::Error| Error::PathFilter {
            pattern: error.glob().unwrap_or_default().to_owned(),
            reason: error.kind().to_string(),
        };
        let mut globs = GlobSetBuilder::new();
        for pattern in folders.iter().filter(|pattern| pattern.contains(['*', '?', '[', '{'])) {
            // As in .gitignore, a pattern with no slash applies at any depth.
            let anywhere = if pattern.contains('/') { "" } else { "**/" };
            for glob in
                [pattern.to_string(), format!("{anywhere}{pattern}"), format!("{anywhere}{pattern}/**")]
            {
                globs.add(GlobBuilder::new(&glob).literal_separator(true).build().map_err(invalid)?);
            }
        }
        let mut languages: Vec<&str> =
            query.languages.iter().map(|name| language::named(name).unwrap_or(name)).collect();
        if languages.contains(&"typescript") {
            languages.push("tsx");
        }
        Ok(Filter { folders, globs: globs.build().map_err(invalid)?, languages })
    }

    pub fn keeps(&self, file: &IndexedFile) -> bool {
        let under = |folder: &&str| {
            matches!(*folder, "" | ".")
                || file.path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        (self.languages.is_empty() || self.languages.contains(&file.language.as_str()))
            && (self.folders.is_empty() || self.folders.iter().any(under) || self.globs.is_match(&file.path))
    }
}
