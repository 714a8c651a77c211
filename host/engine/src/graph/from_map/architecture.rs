//! `get_architecture`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use inquest_map::{Edge, Source};
use inquest_pipeline::map::Part;
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::project::{Project, read};

const SUMMARY: [&str; 5] = ["structure", "dependencies", "languages", "packages", "entry_points"];
const FURTHER: [&str; 3] = ["routes", "boundaries", "file_tree"];
/// The aspects that need the program.
const LACKING: [&str; 4] = ["hotspots", "layers", "clusters", "cycles"];

pub(super) fn describe(project: &Project, arguments: &Arguments) -> Result<Value> {
    let folder = arguments.text("path").unwrap_or_default().trim_start_matches("./");
    let is_inside = |path: &str| Path::new(path).starts_with(folder);
    let files = project.files(is_inside);
    let [nodes, edges] = project.counts(&files)?;
    let parts = project.snapshot.parts(folder, true)?;
    let mut reply = json!({
        "project": project.opened.name(),
        "total_nodes": nodes.values().sum::<usize>(),
        "total_edges": edges.values().sum::<usize>(),
    });
    let mut aspects = arguments.texts("aspects");
    if aspects.contains(&"all") {
        aspects = [&SUMMARY[..], &FURTHER, &LACKING].concat();
    } else if aspects.is_empty() || aspects.contains(&"overview") {
        aspects.extend(SUMMARY);
    }
    let labelled = |kind| -> Result<Vec<Edge>> {
        Ok(read(project.map.all_of_kind(kind))?
            .resolved
            .into_iter()
            .filter(|it| is_inside(&it.file_path))
            .collect())
    };
    for aspect in &aspects {
        let (key, columns, rows) = match *aspect {
            "structure" => ("node_labels", json!(["label", "count"]), counted(&nodes)),
            "dependencies" => ("edge_types", json!(["type", "count"]), counted(&edges)),
            "languages" => {
                let mut languages = BTreeMap::new();
                files.iter().for_each(|&file| {
                    *languages.entry(project.snapshot.language(file).to_owned()).or_default() += 1
                });
                ("languages", json!(["language", "files"]), counted(&languages))
            }
            "packages" => {
                ("packages", json!(["name", "nodes", "fan_in", "fan_out"]), packages(project, &parts)?)
            }
            "entry_points" => (
                "entry_points",
                json!(["qn", "file"]),
                entry_points(project, labelled("command")?, is_inside)?,
            ),
            "routes" => (
                "routes",
                json!(["method", "path", "handler"]),
                labelled("route")?.iter().map(|it| route(project, it)).collect(),
            ),
            "boundaries" => {
                let uses =
                    parts.iter().flat_map(|part| part.uses.iter().map(|other| json!([part.path, other])));
                ("boundaries", json!(["from", "to"]), uses.collect())
            }
            "file_tree" => {
                let entry = |it: &Part| {
                    if it.is_folder { json!([it.path, "dir", it.files]) } else { json!([it.path, "file", 0]) }
                };
                ("file_tree", json!(["path", "type", "children"]), parts.iter().map(entry).collect())
            }
            _ => continue,
        };
        reply[key] = json!({ "cols": columns, "rows": rows });
    }
    aspects.retain(|aspect| LACKING.contains(aspect));
    if !aspects.is_empty() {
        reply["not_answered"] = json!(aspects);
    }
    Ok(reply)
}

fn counted(counts: &BTreeMap<String, usize>) -> Vec<Value> {
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
    counts.into_iter().map(|row| json!(row)).collect()
}

fn packages(project: &Project, parts: &[Part]) -> Result<Vec<Value>> {
    let mut rows = Vec::new();
    for part in parts.iter().filter(|part| part.source_lines > 0) {
        let [nodes, _] = project.counts(&project.files(|path| Path::new(path).starts_with(&part.path)))?;
        let users = parts.iter().filter(|other| other.uses.contains(&part.path)).count();
        rows.push(json!([part.path, nodes.values().sum::<usize>(), users, part.uses.len()]));
    }
    Ok(rows)
}

fn entry_points(
    project: &Project,
    commands: Vec<Edge>,
    is_inside: impl Fn(&str) -> bool,
) -> Result<Vec<Value>> {
    let mains = read(project.map.find("main"))?.all.into_iter().map(|target| target.definition());
    let all =
        mains.filter(|it| is_inside(&it.file_path)).chain(commands.into_iter().filter_map(|edge| edge.from));
    Ok(all.map(|it| json!([project.qualified_name(&it), it.file_path])).collect())
}

fn route(project: &Project, edge: &Edge) -> Value {
    let (method, path) = edge.to.symbol.split_once(' ').unwrap_or(("ANY", &edge.to.symbol));
    json!([
        method,
        path,
        edge.from.as_ref().map(|handler| project.qualified_name(handler)).unwrap_or_default()
    ])
}
