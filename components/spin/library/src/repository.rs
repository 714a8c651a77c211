//! One repository of the bundle.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow, ensure};
use inquest_commits::archive::{Archive, SymbolsByFile};
use inquest_commits::{ChangedFile, Deadline, Error, Reader, TicketLinks, as_gap};
use inquest_corpus::bundle::{Bundled, HISTORY};
use inquest_corpus::{CommitFiles, Readable};
use inquest_search::store::manifest::{self, Manifest};
use inquest_search::store::segment::{self, Segment};
use inquest_search::{Secrets, Snapshot};
use tantivy::HasLen;
use tantivy::directory::FileSlice;

use crate::file::File;

pub struct Repository {
    /// In the catalogue.
    place: usize,
    about: Bundled,
    snapshot: Snapshot,
    archive: OnceLock<Result<Archive, String>>,
}

impl Repository {
    pub fn open(place: usize, about: Bundled) -> Result<Self> {
        let manifest = open_file(place, &about, manifest::FILE_NAME)?.whole()?;
        let open_segment = |id| {
            let file =
                open_file(place, &about, &segment::file_name(id)).map_err(inquest_search::Error::damaged)?;
            Segment::open(id, &FileSlice::new(Arc::new(file)))
        };
        let snapshot = Manifest::decode(&manifest, Path::new("the bundle"))
            .and_then(|manifest| Snapshot::load(manifest, None, open_segment));
        let snapshot = snapshot.map_err(|error| match error {
            inquest_search::Error::Damaged(reason) => {
                anyhow!("the index of {} is damaged: {reason}", about.name)
            }
            _ => anyhow!("the index of {} is of another version; build the edge again", about.name),
        })?;
        Ok(Self { place, about, snapshot, archive: OnceLock::new() })
    }

    fn archive(&self) -> Result<&Archive, String> {
        if let Some(reason) = &self.about.without_history {
            return Err(reason.clone());
        }
        let open = || {
            let file = open_file(self.place, &self.about, HISTORY)
                .map_err(|error| Error::unreadable(format!("{error}.")));
            file.and_then(|file| Archive::open(Arc::new(file))).map_err(as_gap)
        };
        self.archive.get_or_init(open).as_ref().map_err(String::clone)
    }
}

fn open_file(place: usize, about: &Bundled, name: &str) -> Result<File> {
    let file = File::open(&format!("{place}/{name}"))?;
    ensure!(
        about.sizes.get(name) == Some(&(file.len() as u64)),
        "the bundle's {place}/{name} is not as it was built; build the edge again"
    );
    Ok(file)
}

/// Its page on a forge. The folder that it was built from is nobody's business.
pub fn location(about: &Bundled) -> &str {
    about.ticket_links.as_ref().map_or("this bundle", |links| &links.web_page)
}

impl Readable for Repository {
    fn name(&self) -> &str {
        &self.about.name
    }

    fn id(&self) -> String {
        self.about.id.clone()
    }

    fn location(&self) -> &str {
        location(&self.about)
    }

    fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    fn secrets(&self) -> Secrets {
        Secrets::Hide
    }

    fn notes(&self) -> &[String] {
        &self.about.notes
    }

    fn has_history(&self) -> bool {
        self.about.without_history.is_none()
    }

    fn history(&self, deadline: Deadline) -> Result<Reader<'_>, String> {
        Ok(Reader::new(self.archive()?, deadline))
    }

    fn ticket_links(&self) -> Option<TicketLinks> {
        self.about.ticket_links.clone()
    }

    fn changed_symbols(&self, commits: &[CommitFiles]) -> Result<Vec<Option<SymbolsByFile>>> {
        let of_commit = |commit: &CommitFiles| {
            let stored = self.archive().ok()?.symbols(&commit.hash)?;
            let of_file = |file: &ChangedFile| stored.iter().find(|(path, _)| *path == file.path).cloned();
            commit.files.iter().map(of_file).collect()
        };
        Ok(commits.iter().map(of_commit).collect())
    }
}
