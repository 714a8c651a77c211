//! Matches paths against a list of folders and globs.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::Error;

pub struct PathPatterns {
    /// Each pattern is tried as it stands too, since `app/[id]` may well be a folder.
    folders: Vec<String>,
    globs: GlobSet,
}

impl PathPatterns {
    pub fn new(patterns: &[String]) -> Result<Self, Error> {
        let folders: Vec<String> =
            patterns.iter().map(|path| path.trim_start_matches("./").trim_matches('/').to_owned()).collect();
        let invalid = |error: globset::Error| Error::PathFilter {
            pattern: error.glob().unwrap_or_default().to_owned(),
            reason: error.kind().to_string(),
        };
        let mut globs = GlobSetBuilder::new();
        for pattern in folders.iter().filter(|pattern| pattern.contains(['*', '?', '[', '{'])) {
            // As in .gitignore, a pattern with no slash applies at any depth.
            let anywhere = if pattern.contains('/') { "" } else { "**/" };
            for glob in [pattern.clone(), format!("{anywhere}{pattern}"), format!("{anywhere}{pattern}/**")] {
                globs.add(GlobBuilder::new(&glob).literal_separator(true).build().map_err(invalid)?);
            }
        }
        Ok(Self { folders, globs: globs.build().map_err(invalid)? })
    }

    /// With no patterns, every path is kept.
    pub fn keeps(&self, path: &str) -> bool {
        let under = |folder: &String| {
            matches!(folder.as_str(), "" | ".")
                || path
                    .strip_prefix(folder.as_str())
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        self.folders.is_empty() || self.folders.iter().any(under) || self.globs.is_match(path)
    }
}
