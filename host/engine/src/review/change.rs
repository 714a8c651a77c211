//! A change, with its files parsed on both sides.

use anyhow::{Result, anyhow};
use inquest_corpus::Fault;
use inquest_history::{ChangedFile, Difference};
use inquest_index::{Purpose, Snapshot, with_chunker_stack};
use inquest_map::{Definition, Map, Target};
use tokio_util::sync::CancellationToken;

use super::overlay::Overlay;
use crate::past::{ChangedSymbol, Parser, Version, Versions};
use crate::repositories::OpenRepository;

pub(crate) struct Change {
    pub files: Vec<File>,
    /// The files that the snapshot has edits of that are no part of the change, as they are without those.
    unstaged: Vec<(String, Option<Version>)>,
}

pub(crate) struct File {
    pub path: String,
    pub old_path: String,
    pub versions: Versions,
    pub symbols: Vec<ChangedSymbol>,
}

impl File {
    pub fn purpose(&self) -> Option<Purpose> {
        self.versions.new.as_ref().or(self.versions.old.as_ref()).map(|version| version.purpose)
    }
}

impl Change {
    pub fn parse(
        opened: &OpenRepository,
        difference: &Difference,
        cancellation: &CancellationToken,
    ) -> Result<Change> {
        with_chunker_stack(|| {
            let mut parser = Parser::new(&opened.chunkers)?;
            let is_wanted = |_: &&ChangedFile| !cancellation.is_cancelled();
            let mut files = Vec::new();
            for file in difference.files.iter().take_while(is_wanted) {
                let versions = parser.versions(file);
                let symbols = versions.changed_symbols();
                files.push(File {
                    path: file.path.clone(),
                    old_path: file.old_path.clone(),
                    versions,
                    symbols,
                });
            }
            let unstaged = difference.unstaged.iter().take_while(is_wanted);
            let unstaged = unstaged
                .map(|file| (file.path.clone(), parser.version(&file.path, file.old.as_deref())))
                .collect();
            if cancellation.is_cancelled() {
                return Err(Fault::cancelled().into());
            }
            files.sort_by(|a, b| {
                (a.purpose().is_none(), a.purpose(), &a.path).cmp(&(
                    b.purpose().is_none(),
                    b.purpose(),
                    &b.path,
                ))
            });
            Ok(Change { files, unstaged })
        })?
    }

    /// Those of source files first.
    pub fn symbols(&self) -> impl Iterator<Item = (&File, &ChangedSymbol)> {
        self.files.iter().flat_map(|file| file.symbols.iter().map(move |symbol| (file, symbol)))
    }

    pub fn before<'a>(&'a self, snapshot: &'a Snapshot) -> Overlay<'a> {
        let absent = self.files.iter().map(|file| (file.path.as_str(), None));
        let present = self.files.iter().map(|file| (file.old_path.as_str(), file.versions.old.as_ref()));
        Overlay::new(snapshot, self.without_unstaged().chain(absent).chain(present))
    }

    pub fn after<'a>(&'a self, snapshot: &'a Snapshot) -> Overlay<'a> {
        let absent = self.files.iter().map(|file| (file.old_path.as_str(), None));
        let present = self.files.iter().map(|file| (file.path.as_str(), file.versions.new.as_ref()));
        Overlay::new(snapshot, self.without_unstaged().chain(absent).chain(present))
    }

    fn without_unstaged(&self) -> impl Iterator<Item = (&str, Option<&Version>)> {
        self.unstaged.iter().map(|(path, version)| (path.as_str(), version.as_ref()))
    }

    /// A definition of a changed file, as the map of that side knows it.
    pub fn target(map: &Map, definition: &Definition) -> Result<Option<Target>> {
        let Definition { symbol, file_path, line, .. } = definition;
        for place in [format!("{file_path}:{line}"), format!("{file_path}:{symbol}")] {
            let candidates = map.find(&place).map_err(|error| anyhow!(error))?.all;
            let is_it = |target: &Target| target.definition().symbol == *symbol;
            if let Some(target) = candidates.into_iter().find(is_it) {
                return Ok(Some(target));
            }
        }
        Ok(None)
    }
}
