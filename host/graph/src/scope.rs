//! Works out which project a call means, and keeps a confined caller to its own repositories.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::cli::Cli;
use crate::json::{Object, object, text};
use crate::{Call, Error, signature};

const PAGE: u64 = 50;
/// Ends the listing of a program that always says that there are more.
const MOST_PAGES: usize = 200;

/// A repository that Inquest knows by name.
#[derive(Clone, Debug)]
pub struct Root {
    pub name: String,
    pub path: PathBuf,
}

/// What a caller may reach.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// Their names may stand for a project or a path.
    pub repositories: Vec<Root>,
    /// What a call means when neither it nor the settings name a project.
    pub current: Option<Root>,
    /// Nothing but `repositories` may be reached.
    pub confined: bool,
    pub may_change: bool,
}

impl Scope {
    fn named(&self, name: &str) -> Option<&Root> {
        self.repositories.iter().find(|root| root.name == name || root.path == Path::new(name))
    }

    fn allows(&self, project: &Value) -> bool {
        !self.confined || self.repositories.iter().any(|root| is_of(project, root))
    }

    fn unknown(&self, name: &str) -> Error {
        let names: Vec<&str> = self.repositories.iter().map(|root| root.name.as_str()).collect();
        Error::Invalid(signature::unknown("repository", name, &names))
    }

    /// The details of the program's errors list every project on the machine, which a confined caller must not see.
    pub(crate) fn hide_other_projects(&self, mut error: Error) -> Error {
        if self.confined
            && let Error::Tool { details, .. } = &mut error
        {
            details.clear();
        }
        error
    }
}

fn is_of(project: &Value, root: &Root) -> bool {
    project["root_path"].as_str().is_some_and(|path| Path::new(path) == root.path)
}

fn name_of(project: &Value) -> Option<String> {
    project["name"].as_str().map(str::to_owned)
}

impl Cli {
    pub async fn project_of(&self, root: &Root) -> Result<String, Error> {
        self.project_among(&self.projects(false).await?, root)
    }

    fn project_among(&self, projects: &[Value], root: &Root) -> Result<String, Error> {
        let names = projects.iter().filter(|project| is_of(project, root)).filter_map(name_of);
        names.min_by_key(|name| Some(name) != self.settings.project.as_ref()).ok_or_else(|| {
            Error::NotIndexed {
                name: root.name.clone(),
                arguments: json!({ "repoPath": root.path.to_string_lossy() }).to_string(),
            }
        })
    }

    pub(crate) async fn projects(&self, with_details: bool) -> Result<Vec<Value>, Error> {
        let mut arguments = Object::new();
        if with_details {
            arguments.insert("include_details".to_owned(), true.into());
        }
        let mut all = Vec::new();
        for _ in 0..MOST_PAGES {
            let page = self.send("list_projects", &arguments).await?;
            let listed = self.list_in(&page, "list_projects", "projects", "").await?;
            all.extend_from_slice(listed);
            if page.get("has_more") != Some(&Value::Bool(true)) || listed.is_empty() {
                break;
            }
            arguments.insert("offset".to_owned(), all.len().into());
        }
        Ok(all)
    }

    /// `list_projects`, paged after the projects that are out of reach have been left out.
    pub(crate) async fn list_within(&self, arguments: &Object, scope: &Scope) -> Result<Object, Error> {
        let mut all = self.projects(arguments.get("include_details") == Some(&Value::Bool(true))).await?;
        all.retain(|project| scope.allows(project));
        let number =
            |key: &str, default| arguments.get(key).and_then(Value::as_u64).unwrap_or(default) as usize;
        let offset = number("offset", 0);
        let limit = number("limit", PAGE);
        let total = all.len();
        let page: Vec<Value> = all.into_iter().skip(offset).take(limit).collect();
        let returned = page.len();
        Ok(object([
            ("projects", page.into()),
            ("total", total.into()),
            ("offset", offset.into()),
            ("limit", limit.into()),
            ("returned", returned.into()),
            ("has_more", (offset + returned < total).into()),
        ]))
    }

    /// Fills in or replaces the call's project or path.
    pub(crate) async fn fill_in_project(&self, call: &mut Call, scope: &Scope) -> Result<(), Error> {
        let given = text(&call.arguments, "project");
        let project = match call.tool.name {
            "list_projects" => return Ok(()),
            "index_repository" => return self.fill_in_path(&mut call.arguments, scope).await,
            "delete_project" => self.exact_project(given.unwrap_or_default(), scope).await?,
            // The default may be out of a confined caller's reach, and then its own repository is meant.
            _ if given.is_none()
                && scope.confined
                && let Some(root) = &scope.current =>
            {
                self.project_of(root).await?
            }
            _ => match (given.or(self.settings.project.as_deref()), &scope.current) {
                (Some(name), _) => self.resolve_project(name, scope).await?,
                (None, Some(root)) => self.project_of(root).await?,
                (None, None) => {
                    let advice = "give `project`, with a name from list_projects, or set one under [graph]";
                    return Err(Error::Invalid(format!("{}: {advice}", call.tool.full_name())));
                }
            },
        };
        call.arguments.insert("project".to_owned(), project.into());
        Ok(())
    }

    /// `name` is a project's or a repository's. If it is both, the project is meant.
    async fn resolve_project(&self, name: &str, scope: &Scope) -> Result<String, Error> {
        let root = scope.named(name);
        if root.is_none() && !scope.confined {
            return Ok(name.to_owned());
        }
        let projects = self.projects(false).await?;
        if projects.iter().any(|project| project["name"] == name && scope.allows(project)) {
            return Ok(name.to_owned());
        }
        self.project_among(&projects, root.ok_or_else(|| scope.unknown(name))?)
    }

    /// Refuses anything but a project's whole name. The program would delete any project whose name ends in it.
    async fn exact_project(&self, name: &str, scope: &Scope) -> Result<String, Error> {
        let projects = self.projects(false).await?;
        let names: Vec<String> =
            projects.iter().filter(|project| scope.allows(project)).filter_map(name_of).collect();
        if names.iter().any(|known| known == name) {
            return Ok(name.to_owned());
        }
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let fault = signature::unknown("project with the exact name", name, &names);
        Err(Error::Invalid(format!("nothing was deleted: {fault}")))
    }

    async fn fill_in_path(&self, arguments: &mut Object, scope: &Scope) -> Result<(), Error> {
        let given = text(arguments, "repo_path").unwrap_or_default();
        match scope.named(given) {
            Some(root) => arguments["repo_path"] = root.path.to_string_lossy().into(),
            None if scope.confined => return Err(scope.unknown(given)),
            None => {}
        }
        if !scope.confined {
            return Ok(());
        }
        if arguments.contains_key("name") {
            return Err(Error::Invalid(
                "`name` could replace another project's graph; leave it out".to_owned(),
            ));
        }
        for target in arguments.get_mut("target_projects").and_then(Value::as_array_mut).into_iter().flatten()
        {
            *target = self.resolve_project(target.as_str().unwrap_or_default(), scope).await?.into();
        }
        Ok(())
    }
}
