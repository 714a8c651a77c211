//! Keeps the program out of a repository whose git settings would run something.

use std::path::PathBuf;

use tokio_util::sync::CancellationToken;

use crate::cli::Cli;
use crate::json::text;
use crate::{Call, Error};

impl Cli {
    /// Two tools run plain git in the repository, so its settings could start a program. We cannot turn those
    /// off, since git may be run by the program's daemon. So such a repository is refused.
    pub(crate) async fn refuse_programs(&self, Call { tool, arguments }: &Call) -> Result<(), Error> {
        let folders: Vec<PathBuf> = match (tool.name, text(arguments, "project")) {
            ("index_repository", _) => Vec::from_iter(text(arguments, "repo_path").map(PathBuf::from)),
            // The program takes a project's name, the end of one, or its path.
            ("detect_changes", Some(meant)) => {
                let projects = self.projects(false).await?;
                let named = projects
                    .iter()
                    .filter(|one| one["name"].as_str().is_some_and(|name| name.ends_with(meant)));
                let roots = named.filter_map(|project| project["root_path"].as_str());
                roots.chain([meant]).map(PathBuf::from).collect()
            }
            _ => return Ok(()),
        };
        // If the caller gives up, this future is dropped, and the guard then stops git.
        let cancel = CancellationToken::new();
        let _guard = cancel.clone().drop_guard();
        let find = move || {
            folders.iter().find_map(|folder| inquest_git::program_of_repository(folder, &cancel).transpose())
        };
        let reason = match tokio::task::spawn_blocking(find).await {
            Ok(None | Some(Err(inquest_git::Error::GitMissing))) => return Ok(()),
            Ok(Some(Ok(program))) => format!("{program} would start a program"),
            Ok(Some(Err(error))) => format!("its git settings cannot be read ({error})"),
            Err(error) => error.to_string(),
        };
        Err(Error::Untrusted { tool: tool.name, reason })
    }
}
