//! Finds out whether files have changed since they were indexed, which no ordinary reply says.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::cli::Cli;
use crate::defaults::MOST_PATHS;
use crate::json::{Object, items, object, text, warn};
use crate::{Call, Error};

const NAMED_IN_WARNING: usize = 5;

impl Cli {
    /// Those of the first 128 `paths` that are in one of these states. `None` if the program cannot say.
    pub async fn files_that_are(
        &self,
        states: &[&str],
        project: &str,
        paths: &[String],
    ) -> Option<Vec<String>> {
        if paths.is_empty() {
            return Some(Vec::new());
        }
        let paths = &paths[..paths.len().min(MOST_PATHS)];
        let arguments = object([("project", project.into()), ("paths", paths.into())]);
        let reply = self.send("check_index_coverage", &arguments).await.ok()?;
        let stale = whole_list(&reply, "paths", "path_has_more")?
            .iter()
            .filter(|file| file["freshness"].as_str().is_some_and(|state| states.contains(&state)));
        Some(stale.filter_map(|file| file["path"].as_str().map(str::to_owned)).collect())
    }

    /// Each check costs a process, so it is made only where a stale graph would go unnoticed: where
    /// today's files are read at the indexed lines, and where the reply is about the index itself.
    pub(crate) async fn review_freshness(&self, call: &Call, reply: &mut Object) -> Result<(), Error> {
        let Some(project) = text(&call.arguments, "project") else { return Ok(()) };
        let paths: Option<Vec<String>> = match call.tool.name {
            "get_code_snippet" => self.file_of_snippet(project, reply).await.map(|path| vec![path]),
            "search_code" if text(&call.arguments, "mode") == Some("full") => files_in_rows(reply),
            "detect_changes" if text(&call.arguments, "scope") != Some("files") => {
                whole_list(reply, "changed_files", "changed_has_more").map(texts)
            }
            "index_status" => self.latest_files(project, reply).await,
            _ => return Ok(()),
        };
        // A file that a change deleted is missing from a fresh graph too.
        let states: &[&str] = if call.tool.name == "index_status" {
            &["metadata_changed", "missing"]
        } else {
            &["metadata_changed"]
        };
        let stale = match paths {
            Some(paths) => self.files_that_are(states, project, &paths).await,
            None => None,
        };
        match stale {
            None => {
                warn(reply, "Freshness could not be checked; after edits, run index_repository.".to_owned())
            }
            Some(stale) if stale.is_empty() => {}
            Some(stale) if call.tool.name == "get_code_snippet" => {
                return Err(Error::Stale(stale.join(", ")));
            }
            Some(stale) => mark_as_stale(reply, stale),
        }
        Ok(())
    }

    /// A snippet gives an absolute path, and the check takes one from the project's root.
    async fn file_of_snippet(&self, project: &str, snippet: &Object) -> Option<String> {
        let file = Path::new(text(snippet, "file_path")?);
        let symbol = text(snippet, "qualified_name")?;
        // A project is usually named after its root, which saves asking for it.
        let names_project = |folder: &&Path| {
            let name = folder.to_string_lossy().trim_start_matches('/').replace('/', "-");
            symbol.strip_prefix(&name).is_some_and(|rest| rest.starts_with('.'))
        };
        let root = match file.ancestors().skip(1).find(names_project) {
            Some(root) => root.to_owned(),
            None => {
                let status = self.send("index_status", &object([("project", project.into())])).await.ok()?;
                PathBuf::from(text(&status, "root_path")?)
            }
        };
        Some(file.strip_prefix(root).ok()?.to_str()?.to_owned())
    }

    /// The graph's files: those that are gone, and then the most recently written.
    async fn latest_files(&self, project: &str, status: &Object) -> Option<Vec<String>> {
        let root = PathBuf::from(text(status, "root_path")?);
        let query =
            object([("project", project.into()), ("query", "MATCH (f:File) RETURN f.file_path".into())]);
        let reply = self.send("query_graph", &query).await.ok()?;
        let mut paths: Vec<String> = whole_list(&reply, "rows", "has_more")?
            .iter()
            .filter_map(|row| row[0].as_str().map(str::to_owned))
            .collect();
        let order = move || {
            let written = |path: &String| root.join(path).metadata().and_then(|file| file.modified()).ok();
            paths.sort_by_cached_key(|path| written(path).map(std::cmp::Reverse));
            paths
        };
        tokio::task::spawn_blocking(order).await.ok()
    }
}

/// `None` if the reply lacks the list, or says under `has_more` that it has only a page of it.
fn whole_list<'a>(reply: &'a Object, key: &str, has_more: &str) -> Option<&'a Vec<Value>> {
    reply.get(key)?.as_array().filter(|_| reply.get(has_more) != Some(&Value::Bool(true)))
}

fn texts<'a>(values: impl IntoIterator<Item = &'a Value>) -> Vec<String> {
    values.into_iter().filter_map(|value| value.as_str().map(str::to_owned)).collect()
}

/// The `file` column of a reply that is a table.
fn files_in_rows(reply: &Object) -> Option<Vec<String>> {
    let column = items(reply, "cols").iter().position(|name| name == "file")?;
    Some(texts(items(reply, "rows").iter().map(|row| &row[column])))
}

fn mark_as_stale(reply: &mut Object, mut files: Vec<String>) {
    files.sort();
    files.dedup();
    let more = if files.len() > NAMED_IN_WARNING { " and more" } else { "" };
    let named = files[..files.len().min(NAMED_IN_WARNING)].join(", ");
    warn(reply, format!("The graph is stale: {named}{more} changed since; run index_repository."));
    reply.insert("stale".to_owned(), true.into());
}
