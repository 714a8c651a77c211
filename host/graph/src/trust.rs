//! Keeps the program out of a repository whose git settings would run something.

use std::path::PathBuf;

use serde_json::Value;
use tokio_util::sync::CancellationToken;

use crate::cli::Cli;
use crate::json::text;
use crate::{Call, Error, signature};

impl Cli {
    /// Two tools run plain git in the repository, so its settings could start a program. We cannot turn those
    /// off, since git may be run by the program's daemon. So such a repository is refused.
    pub(crate) async fn refuse_programs(&self, Call { tool, arguments }: &Call) -> Result<(), Error> {
        let folders: Vec<PathBuf> = match (tool.name, text(arguments, "project")) {
            ("index_repository", _) => Vec::from_iter(text(arguments, "repo_path").map(PathBuf::from)),
            ("detect_changes", meant) => self.roots_of(meant.unwrap_or_default()).await?,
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

    /// The folder of each project that the program could take `meant` for: its name, the end of that, or its path.
    /// Where that is not known, its git settings cannot be checked, so that is an error.
    async fn roots_of(&self, meant: &str) -> Result<Vec<PathBuf>, Error> {
        let projects = self.projects(false).await?;
        let folder = dunce::canonicalize(meant).ok();
        let root_of = |project: &Value| {
            project["root_path"].as_str().filter(|root| !root.is_empty()).map(PathBuf::from)
        };
        let is_meant = |project: &&Value| {
            project["name"].as_str().is_some_and(|name| name.ends_with(meant))
                || (folder.is_some() && root_of(project) == folder)
        };
        match projects.iter().filter(is_meant).map(root_of).collect::<Option<Vec<PathBuf>>>() {
            Some(roots) if roots.is_empty() => {
                let names: Vec<&str> =
                    projects.iter().filter_map(|project| project["name"].as_str()).collect();
                Err(Error::Invalid(signature::unknown("project", meant, &names)))
            }
            Some(roots) => Ok(roots),
            None => Err(Error::Untrusted {
                tool: "detect_changes",
                reason: "the git settings cannot be checked, since the program gave no folder".to_owned(),
            }),
        }
    }
}
