//! What is in a repository's index, or why it cannot be asked.

use anyhow::{Result, bail};
use inquest_index::Summary;
use inquest_store::Repository;
use serde::Serialize;

use super::handle::Handle;
use super::moved::is_gone;
use super::vectors::coverage;

#[derive(Serialize)]
pub struct Status {
    pub name: String,
    pub location: String,
    pub is_remote: bool,
    /// What a URL is answered from. `None` for a folder, which is answered from as it is.
    pub commit: Option<String>,
    #[serde(flatten)]
    pub summary: Summary,
    /// The share of its chunks that have a vector.
    pub vector_coverage: f32,
    /// Why it cannot be asked on this host.
    pub problem: Option<String>,
    /// Whether that is because its folder has been moved or deleted.
    pub is_gone: bool,
}

impl Status {
    /// It blocks.
    pub(super) fn read(repository: Repository, handle: &Handle) -> Self {
        let is_gone = is_gone(&repository);
        let mut status = match measure(&repository, handle) {
            Ok((summary, vector_coverage)) => Self { summary, vector_coverage, ..Self::empty(repository) },
            Err(error) => Self::with_problem(repository, format!("{error:#}")),
        };
        if is_gone {
            let Self { name, location, .. } = &status;
            status.problem = Some(format!("{location} is gone; index its new place, or remove `{name}`"));
        }
        Self { is_gone, ..status }
    }

    pub(super) fn with_problem(repository: Repository, problem: String) -> Self {
        Self { problem: Some(problem), ..Self::empty(repository) }
    }

    fn empty(Repository { name, location, is_remote, commit, .. }: Repository) -> Self {
        Self {
            name,
            location,
            is_remote,
            commit,
            summary: Summary::default(),
            vector_coverage: 0.0,
            problem: None,
            is_gone: false,
        }
    }
}

/// The index's summary, and the share of its chunks that have a vector.
fn measure(repository: &Repository, handle: &Handle) -> Result<(Summary, f32)> {
    match handle.index.published()? {
        Some(snapshot) => Ok((snapshot.summary(), coverage(&handle.files.vectors_dir(), &snapshot))),
        // The first question fetches it.
        None if repository.is_remote => {
            let as_recorded = Summary {
                files: repository.files as usize,
                chunks: repository.chunks as usize,
                ..Summary::default()
            };
            Ok((as_recorded, 0.0))
        }
        None => bail!("it has no index; index it again"),
    }
}
