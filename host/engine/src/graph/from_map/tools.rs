//! Chooses the tool, and answers those that only describe a project.

use anyhow::Result;
use inquest_graph::{Call, Object, Tool, truncate};
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::project::Project;
use super::{architecture, changes, search, trace};
use crate::repositories::{OpenRepository, Status};

const TOOLS: [&str; 9] = [
    "list_projects",
    "index_repository",
    "index_status",
    "search_graph",
    "trace_path",
    "get_code_snippet",
    "get_architecture",
    "search_code",
    "detect_changes",
];
const PROJECTS: usize = 50;
const MOST_SKIPPED: usize = 50;

pub fn is_answered_by_map(tool: &Tool) -> bool {
    TOOLS.contains(&tool.name)
}

/// Any of those tools but `list_projects`. It blocks.
pub fn answer_from_map(opened: &OpenRepository, call: &Call, max_chars: usize) -> Result<Object> {
    let project = Project::new(opened);
    let arguments = Arguments(call.arguments());
    let reply = match call.tool().name {
        "search_graph" => search::graph(&project, &arguments)?,
        "search_code" => search::code(&project, &arguments)?,
        "trace_path" => trace::path(&project, &arguments)?,
        "get_code_snippet" => trace::snippet(&project, &arguments)?,
        "get_architecture" => architecture::describe(&project, &arguments)?,
        "detect_changes" => changes::detect(&project, &arguments)?,
        "index_repository" => status(&project, "indexed")?,
        _ => status(&project, "ready")?,
    };
    let mut reply = signed(reply);
    if !opened.notes.is_empty() {
        reply.insert("warnings".to_owned(), json!(opened.notes));
    }
    truncate(&mut reply, max_chars);
    Ok(reply)
}

/// A remote caller is not told where things are on this machine.
pub fn projects_from_map(all: &[Status], call: &Call, is_local: bool) -> Object {
    let arguments = Arguments(call.arguments());
    let offset = arguments.count("offset").unwrap_or(0);
    let limit = arguments.count("limit").unwrap_or(PROJECTS);
    let project = |status: &Status| {
        let mut project = json!({ "name": status.name, "root_path": if is_local { &status.location } else { &status.name } });
        if arguments.flag("include_details") {
            project["files"] = status.summary.files.into();
            project["lines"] = status.summary.lines.into();
        }
        project
    };
    let projects: Vec<Value> = all.iter().skip(offset).take(limit).map(project).collect();
    signed(json!({
        "total": all.len(), "offset": offset, "limit": limit, "returned": projects.len(),
        "has_more": offset + projects.len() < all.len(), "projects": projects,
    }))
}

fn status(project: &Project, status: &str) -> Result<Value> {
    let [nodes, edges] =
        project.counts(&project.files(|_| true))?.map(|counts| counts.values().sum::<usize>());
    let skipped = project.opened.summary().skipped;
    let shown = &skipped[..skipped.len().min(MOST_SKIPPED)];
    Ok(json!({
        "project": project.opened.name(), "nodes": nodes, "edges": edges, "status": status,
        "skipped_count": skipped.len(),
        "skipped": { "files": shown, "count": skipped.len(), "truncated": shown.len() < skipped.len() },
    }))
}

fn signed(reply: Value) -> Object {
    let Value::Object(mut reply) = reply else { return Object::new() };
    reply.insert(
        "answered_by".to_owned(),
        "Inquest's own map, since codebase-memory-mcp is not installed".into(),
    );
    reply
}
